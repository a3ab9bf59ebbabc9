//! Makes a record of an SGF game's main line.

use anyhow::{Context, Result, bail, ensure};

use super::syntax::{Progress, Scanner, Token};
use super::values::{OPENING_MOVE, VERSION};
use crate::records::record::PsqDetails;
use crate::records::text::{Text, excerpt};
use crate::records::{Decision, Manner, Move, Record};
use crate::rules::{Outcome, Point, Rule, Side, Size, Variant};

pub(crate) fn read(text: &mut Text, progress: &mut Progress) -> Result<Option<Record>> {
    let mut game = Draft::new();
    let mut scanner = Scanner::new(text, progress);
    let mut scan = || -> Result<bool> {
        let found = scanner.find_game()?;
        if found {
            scanner.scan_game(|token| game.take(token))?;
            game.end_node()?;
        }
        Ok(found)
    };
    let found = scan().with_context(|| format!("line {}", progress.line()))?;
    progress.skipped_annotations |= game.has_comments;
    Ok(found.then(|| game.finish()))
}

/// A game being read. A node's properties come in any order, so some wait for its end.
struct Draft {
    record: Record,
    /// The rule of `RU`, which our own property outranks.
    rule: Option<Rule>,
    psq_values: Vec<String>,
    /// Black's and white's stones from `AB` and `AW` in this node.
    setup: [Vec<Point>; 2],
    comment: String,
    moves_before_node: usize,
    passed: bool,
    has_comments: bool,
}

impl Draft {
    fn new() -> Draft {
        Draft {
            record: Record::new(None, Variant::default().classic_size(), &[]),
            rule: None,
            psq_values: Vec::new(),
            setup: Default::default(),
            comment: String::new(),
            moves_before_node: 0,
            passed: false,
            has_comments: false,
        }
    }

    fn take(&mut self, token: Token) -> Result<()> {
        let Token::Value { name, value } = token else { return self.end_node() };
        let value = value.trim();
        let record = &mut self.record;
        match name {
            "B" => self.play(Side::Black, value)?,
            "W" => self.play(Side::White, value)?,
            "AB" => self.set_up(Side::Black, value)?,
            "AW" => self.set_up(Side::White, value)?,
            "AE" if !value.is_empty() => bail!("AE removes stones, which a list of moves cannot do"),
            "SZ" if self.moves_before_node > 0 => bail!("SZ comes after the first move"),
            "SZ" => record.size = value.replace(':', "x").parse()?,
            "PB" => record.names[0] = value.to_owned(),
            "PW" => record.names[1] = value.to_owned(),
            "GN" => record.title = value.to_owned(),
            "EV" => record.event = value.to_owned(),
            "DT" => record.date = value.to_owned(),
            // c-gomoku-cli gives the reason for the result in TE.
            "GC" | "TE" if record.moves.is_empty() => record.remark = value.to_owned(),
            "RE" => record.decision = parse_result(value),
            "RU" => self.rule = parse_rule(value),
            "C" => self.comment = value.to_owned(),
            "PENTAD" => record.variant = Some(parse_variant(value)?),
            "PSQ" if self.psq_values.len() < 4 => self.psq_values.push(value.to_owned()),
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, side: Side, value: &str) -> Result<()> {
        self.place_setup()?;
        let point = if value.is_empty() { None } else { Some(parse_point(value)?) };
        let old_style_pass = value == "tt" && point.is_some_and(|point| !self.record.size.contains(point));
        let Some(point) = point.filter(|_| !old_style_pass) else {
            self.passed = true;
            return Ok(());
        };
        let number = self.record.moves.len() + 1;
        ensure!(!self.passed, "move {number} follows a pass, which these games do not have");
        ensure!(
            side == Side::after(number - 1),
            "move {number} is {side}'s, but the sides take turns from black"
        );
        self.push(point)
    }

    fn push(&mut self, point: Point) -> Result<()> {
        ensure!(self.record.moves.len() < Record::MOST_MOVES, Record::TOO_MANY_MOVES);
        self.record.moves.push(Move { point, time_ms: None });
        Ok(())
    }

    /// Takes a point, or a rectangle such as `aa:cc`.
    fn set_up(&mut self, side: Side, value: &str) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let (first, last) = (parse_point(first)?, parse_point(last)?);
        let stones = &mut self.setup[side.index()];
        stones.extend((first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Point::new(x, y))));
        ensure!(
            stones.len() <= Size::square(Size::MAX_SIDE).cells(),
            "more stones are set up than any board holds"
        );
        Ok(())
    }

    /// Turns set-up stones into an opening.
    fn place_setup(&mut self) -> Result<()> {
        let [black, white] = std::mem::take(&mut self.setup);
        let counts = format_args!("{} black and {} white stones", black.len(), white.len());
        let (total, mut stones) = (black.len() + white.len(), [black.iter(), white.iter()]);
        for _ in 0..total {
            let stone = stones[Side::after(self.record.moves.len()).index()].next();
            self.push(
                *stone.with_context(|| format!("{counts} are set up, which taking turns cannot give"))?,
            )?;
            self.record.opening = self.record.moves.len();
        }
        Ok(())
    }

    fn end_node(&mut self) -> Result<()> {
        self.place_setup()?;
        let Record { moves, size, opening, .. } = &mut self.record;
        let count = moves.len();
        let new_moves = &mut moves[self.moves_before_node..];
        for (number, each) in (self.moves_before_node + 1..).zip(&*new_moves) {
            ensure!(size.contains(each.point), "move {number} is outside the {size} board");
        }
        let mut comment = std::mem::take(&mut self.comment);
        if let Some(last) = new_moves.last_mut() {
            if let Some(rest) = comment.strip_prefix(OPENING_MOVE) {
                (*opening, comment) = (count, rest.trim_start_matches([',', ' ']).to_owned());
            }
            last.time_ms = comment.strip_suffix("ms").and_then(|number| number.parse().ok());
        }
        self.has_comments |=
            !comment.is_empty() && new_moves.last().is_none_or(|last| last.time_ms.is_none());
        self.moves_before_node = count;
        Ok(())
    }

    fn finish(mut self) -> Record {
        self.record.variant = self.record.variant.or(self.rule.map(Variant::Gomoku));
        if let [version, lines @ ..] = &self.psq_values[..]
            && version == VERSION
        {
            self.record.psq = PsqDetails::from_lines(lines);
        }
        self.record
    }
}

fn parse_point(text: &str) -> Result<Point> {
    match text.to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(Point::new(x - b'a', y - b'a')),
        _ => bail!("{} is not a point such as hh", excerpt(text)),
    }
}

/// `None` for a void or unknown result.
fn parse_result(text: &str) -> Option<Decision> {
    let text = text.to_ascii_uppercase();
    let (winner, margin) = text.split_once('+').unwrap_or((&text, ""));
    let outcome = match winner.trim() {
        "B" | "BLACK" => Outcome::Win(Side::Black),
        "W" | "WHITE" => Outcome::Win(Side::White),
        "0" | "D" | "DRAW" => Outcome::Draw,
        _ => return None,
    };
    let manner = match margin.trim().chars().next().filter(|_| outcome != Outcome::Draw) {
        Some('T') => Manner::Time,
        Some('F') => Manner::Forfeit,
        Some('R') => Manner::Resignation,
        _ => Manner::Play,
    };
    Some(Decision { outcome, manner })
}

/// `None` for other games' rules, which Go editors fill in unasked.
fn parse_rule(text: &str) -> Option<Rule> {
    text.parse().ok().or(text.eq_ignore_ascii_case("RIF").then_some(Rule::Renju))
}

fn parse_variant(text: &str) -> Result<Variant> {
    let words: Vec<&str> = text.split_whitespace().take(4).collect();
    let [VERSION, game, rule @ ..] = &words[..] else {
        bail!("this Pentad reads version {VERSION} of the PENTAD property, not {}", excerpt(text));
    };
    Ok(match (game.parse()?, rule) {
        (Variant::Gomoku(_), [rule]) => Variant::Gomoku(rule.parse()?),
        (Variant::TicTacToe { .. }, [length]) => {
            Variant::TicTacToe { win_length: length.parse().context("the length of a winning row")? }
        }
        (usual, []) => usual,
        _ => bail!("{} does not name a game and its rule", excerpt(text)),
    })
}
