//! Makes a record of an SGF game, with every node and every property.

use anyhow::{Context, Result, ensure};

use super::syntax::{Property, Scanner, Token};
use super::values::*;
use crate::records::formats::renlib::TITLE_END;
use crate::records::note::Note;
use crate::records::record::{PsqDetails, Record};
use crate::records::rule_names;
use crate::records::tree::{NodeId, Play, Tree};
use crate::rules::{Point, Rule, Side, Variant};

pub(crate) fn read(scanner: &mut Scanner) -> Result<Option<Record>> {
    let mut game = Draft::new();
    let found = scanner.scan_game(|token| game.take(token));
    Ok(found.with_context(|| format!("line {}", scanner.line()))?.then(|| game.finish()))
}

/// The node that is being read, and how many moves lead to it.
#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    plies: usize,
}

struct Draft {
    record: Record,
    here: Place,
    /// Where each open variation began.
    forks: Vec<Place>,
    has_root: bool,
    is_on_main_line: bool,
    notes: usize,
    /// The rule of `RU`, which our own property outranks.
    rule: Option<Rule>,
    psq_values: Vec<String>,
}

impl Draft {
    fn new() -> Draft {
        Draft {
            record: Record::new(None, Variant::default().classic_size(), &[]),
            here: Place { node: NodeId::ROOT, plies: 0 },
            forks: Vec::new(),
            has_root: false,
            is_on_main_line: true,
            notes: 0,
            rule: None,
            psq_values: Vec::new(),
        }
    }

    fn take(&mut self, token: Token) -> Result<()> {
        match token {
            Token::Node(properties) => return self.take_node(properties),
            Token::Open => self.forks.push(self.here),
            Token::Close => {
                (self.here, self.is_on_main_line) = (self.forks.pop().unwrap_or(self.here), false)
            }
        }
        Ok(())
    }

    /// Properties come in any order. A node with several moves becomes a line of nodes.
    fn take_node(&mut self, properties: &mut Vec<Property>) -> Result<()> {
        for size in properties.iter().filter(|property| property.name == "SZ") {
            let size = size.value.replace(':', "x").parse()?;
            ensure!(!self.has_points() || size == self.record.size, "SZ comes after the first move");
            self.record.size = size;
        }
        let is_move = |property: &Property| matches!(property.name.as_str(), "B" | "W");
        if std::mem::replace(&mut self.has_root, true) {
            match properties.iter().position(is_move) {
                Some(index) => properties[..=index].rotate_right(1),
                None => self.here.node = self.record.tree.add(self.here.node, None)?,
            }
        }
        for property in properties.drain(..) {
            if is_move(&property) {
                let side = if property.name == "B" { Side::Black } else { Side::White };
                self.play(side, property.value.trim())?;
            } else if !(self.is_on_main_line && self.take_detail(&property.name, property.value.trim())?) {
                self.take_note(property)?;
            }
        }
        Ok(())
    }

    /// Whether anything has been read that depends on the board's size.
    fn has_points(&self) -> bool {
        let has_point = |note: &Note| matches!(note, Note::Setup(..) | Note::Label(..) | Note::Mark(..));
        let tree = &self.record.tree;
        self.has_root
            && tree.preorder().any(|node| tree.play(node).is_some() || tree.notes(node).iter().any(has_point))
    }

    fn play(&mut self, side: Side, value: &str) -> Result<()> {
        let (size, plies) = (self.record.size, self.here.plies + 1);
        let is_pass = value.is_empty() || value == "tt" && !size.contains(Point::new(19, 19));
        let point = if is_pass { None } else { Some(parse_point(value)?) };
        ensure!(point.is_none_or(|point| size.contains(point)), "move {plies} is outside the {size} board");
        ensure!(plies <= Record::MOST_MOVES, Record::TOO_MANY_MOVES);
        self.here = Place { node: self.record.tree.add(self.here.node, Some(Play { side, point }))?, plies };
        Ok(())
    }

    /// Takes a property that describes the whole game, and says whether it was one.
    fn take_detail(&mut self, name: &str, value: &str) -> Result<bool> {
        let record = &mut self.record;
        match name {
            "FF" | "GM" | "CA" | "SZ" => {}
            "PB" => record.names[0] = value.to_owned(),
            "PW" => record.names[1] = value.to_owned(),
            "GN" => record.title = value.to_owned(),
            "EV" => record.event = value.to_owned(),
            "DT" => record.date = value.to_owned(),
            // c-gomoku-cli gives the reason for the result in TE.
            "GC" | "TE" if self.here.plies == 0 && record.remark.is_empty() => {
                record.remark = value.to_owned()
            }
            "RE" => {
                record.decision = parse_result(value);
                self.keep_spelling(name, value, self.record.decision.map(result_value));
            }
            "RU" => {
                let (rule, opening_rule) = rule_names::parse(value).unzip();
                (self.rule, record.opening_rule) = (rule, opening_rule.unwrap_or_default());
                let ours = Some(record.opening_rule.clone()).filter(|name| !name.is_empty());
                self.keep_spelling(name, value, ours.or(rule.map(|rule| rule.to_string())));
            }
            "PENTAD" => record.variant = Some(parse_variant(value)?),
            "PSQ" => self.psq_values.extend((self.psq_values.len() < 4).then(|| value.to_owned())),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn keep_spelling(&mut self, name: &str, value: &str, ours: Option<String>) {
        if ours.unwrap_or_default() != value {
            self.record.tree.annotate(NodeId::ROOT, Note::other(name, value));
        }
    }

    fn take_note(&mut self, Property { name, value }: Property) -> Result<()> {
        let size = self.record.size;
        let on_board = |points: &Vec<Point>| points.iter().all(|&point| size.contains(point));
        if let Some((_, cell)) = SETUPS.into_iter().find(|setup| setup.0 == name) {
            let points = if value.trim().is_empty() { Vec::new() } else { parse_points(&value)? };
            ensure!(on_board(&points), "{name}[{}] is outside the {size} board", value.trim());
            return points.into_iter().try_for_each(|point| self.annotate(Note::Setup(point, cell)));
        }
        if let Some((_, shape)) = MARKS.into_iter().find(|mark| mark.0 == name)
            && let Some(points) = parse_points(&value).ok().filter(on_board)
        {
            return points.into_iter().try_for_each(|point| self.annotate(Note::Mark(point, shape)));
        }
        let understood = match name.as_str() {
            "C" => return self.take_comment(&value),
            "PL" => parse_side(&value).map(Note::ToMove),
            "SCORE" => parse_evaluation(&value).map(Note::Evaluation),
            "LB" => value.split_once(':').and_then(|(point, text)| {
                Some(Note::Label(parse_point(point).ok().filter(|&point| size.contains(point))?, text.into()))
            }),
            _ => None,
        };
        self.annotate(understood.unwrap_or_else(|| Note::other(&name, &value)))
    }

    /// On a move, the first line may say that it was prescribed, and how long it took. An empty line keeps a
    /// comment from being read so.
    fn take_comment(&mut self, mut comment: &str) -> Result<()> {
        let (first_line, others) = comment.split_once('\n').unwrap_or((comment, ""));
        let after_mark = first_line.trim().strip_prefix(OPENING_MOVE).filter(|_| self.is_on_main_line);
        let time = after_mark.map_or(first_line.trim(), |rest| rest.trim_start_matches([',', ' ']));
        let time_ms = time.strip_suffix("ms").and_then(|number| number.parse().ok());
        if self.record.tree.play(self.here.node).is_some() && (time_ms.is_some() || after_mark == Some("")) {
            self.record.opening = after_mark.map_or(self.record.opening, |_| self.here.plies);
            time_ms.map_or(Ok(()), |time| self.annotate(Note::Time(time)))?;
            comment = others;
        } else if first_line.is_empty() && could_be_header(others) {
            comment = others;
        }
        // Converters from RenLib leave in the byte that ends a comment's title.
        let comment = comment.replace(TITLE_END, "\n");
        if comment.is_empty() { Ok(()) } else { self.annotate(Note::Comment(comment)) }
    }

    fn annotate(&mut self, note: Note) -> Result<()> {
        self.notes += 1;
        ensure!(self.notes <= Tree::MOST_NODES, "the game has more than the limit of 20 million notes");
        self.record.tree.annotate(self.here.node, note);
        Ok(())
    }

    fn finish(mut self) -> Record {
        // One server names the rule only in the title: `A-B(B) : RIF rule`.
        let in_title = self.record.title.rsplit_once(':').and_then(|(_, end)| end.strip_suffix(" rule"));
        if let Some((rule, opening_rule)) =
            in_title.filter(|_| self.rule.is_none()).and_then(rule_names::parse)
        {
            (self.rule, self.record.opening_rule) = (Some(rule), opening_rule);
        }
        self.record.variant = self.record.variant.or(self.rule.map(Variant::Gomoku));
        if let [version, lines @ ..] = &self.psq_values[..]
            && version == VERSION
        {
            self.record.psq = PsqDetails::from_lines(lines);
        }
        self.record
    }
}
