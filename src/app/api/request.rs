//! The fields of a request, and the game that they name.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use encoding_rs::Encoding;
use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::{ClockFields, Entrant, GameFilter, Moves, Reviewed, Word};
use super::tree::GameTree;
use crate::app::json::Side;
use crate::app::opening::OpeningTerms;
use crate::app::scope::{Scope, parse_moves};
use crate::proof::{FORMAT as PROOF_FORMAT, is_of_format};
use crate::records::{Conclusion, Hints, Reader, Record};
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::opening::OpeningRule;
use crate::rules::{Position, Setting, Size, Variant};
use crate::search::{Limits, Stop};

/// In bytes.
pub(crate) const REQUEST_LIMIT: usize = 32 << 20;
const VERSION: u32 = 1;
/// Of the winner's moves in a proof, a tree in JSON gets this many.
const MOST_ANSWERS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    About,
    Position,
    Play,
    Hint,
    #[serde(alias = "analyze")]
    Analyse,
    Evaluate,
    Review,
    Solve,
    Prove,
    Puzzles,
    Judge,
    Read,
    Write,
    Explore,
    Note,
    Games,
    Import,
    Stop,
}

/// Each action reads the fields that it has a use for. A field that no action knows is a slip, and is refused.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "AllFields"))]
#[serde(deny_unknown_fields)]
pub(crate) struct Request {
    #[serde(default)]
    #[cfg_attr(test, ts(skip))]
    pub id: Value,
    #[cfg_attr(test, ts(skip))]
    pub(super) action: Action,
    #[cfg_attr(test, ts(skip))]
    version: Option<u32>,
    /// The id of the request to stop.
    #[cfg_attr(test, ts(skip))]
    target: Option<Value>,

    game: Option<String>,
    rule: Option<Word>,
    size: Option<Word>,
    win_length: Option<u8>,
    first_row: Option<String>,

    moves: Option<Moves>,
    pub(super) tree: Option<GameTree>,
    /// The text of a file, or its bytes in base64, and its name.
    record: Option<String>,
    base64: Option<String>,
    pub(super) name: Option<String>,
    encoding: Option<String>,
    pub(super) number: Option<usize>,
    until: Option<usize>,
    pub(super) format: Option<String>,
    /// Whether the board is only for a file that names none, and that can be played on it.
    #[serde(default)]
    pub(super) assume: bool,
    /// Whether to give a line for each of a file's games.
    #[serde(default)]
    pub(super) index: bool,

    time: Option<f64>,
    pub(super) nodes: Option<u64>,
    depth: Option<u32>,
    pub(super) lines: Option<usize>,
    pub(super) threads: Option<u16>,
    pub(super) progress: Option<bool>,
    pub(super) book: Option<bool>,

    pub(super) method: Option<String>,
    #[serde(default)]
    pub(super) defences: bool,
    #[serde(default)]
    pub(super) all_moves: bool,
    #[serde(default)]
    pub(super) weak: bool,

    pub(super) side: Option<Side>,
    pub(super) r#move: Option<String>,
    pub(super) reviewed: Option<Reviewed>,

    pub(super) players: Option<[Entrant; 2]>,
    pub(super) clock: Option<ClockFields>,
    opening_rule: Option<String>,
    offers: Option<usize>,
    exclude: Option<Moves>,
    only: Option<Moves>,
    balance: Option<usize>,
    #[serde(default)]
    pub(super) acts: Vec<String>,
    #[serde(default)]
    pub(super) think: bool,
    pub(super) level: Option<Word>,
    pub(super) seed: Option<u64>,

    pub(super) text: Option<String>,
    /// Whether an import holds analysis, and no games that were played.
    #[serde(default)]
    pub(super) study: bool,
    /// Which of the database's games to count.
    pub(super) filter: Option<GameFilter>,
}

/// The final event of a request that has failed.
pub(crate) fn failure(id: &Value, why: impl std::fmt::Display) -> Value {
    json!({ "id": id, "final": true, "error": format!("{why:#}") })
}

impl Request {
    /// The error is the request's final event.
    pub fn parse(line: &str) -> Result<Request, Value> {
        #[derive(Deserialize)]
        struct Named {
            id: Value,
        }
        if line.len() > REQUEST_LIMIT {
            return Err(failure(&Value::Null, "the request is longer than the limit of 32 MiB"));
        }
        let line = line.trim_start_matches('\u{feff}').trim_start();
        if !line.starts_with('{') {
            return Err(failure(&Value::Null, "a request is a JSON object on one line"));
        }
        let id = || serde_json::from_str::<Named>(line).map_or(Value::Null, |named| named.id);
        let request: Request =
            serde_json::from_str(line).map_err(|why| failure(&id(), Request::fault_in(line, &why)))?;
        match request.version {
            None | Some(VERSION) => Ok(request),
            Some(other) => {
                Err(failure(&request.id, format!("this Pentad speaks version {VERSION}, not {other}")))
            }
        }
    }

    /// Names the field that has a wrong value. A place in the line would mean nothing to the user of a package.
    fn fault_in(line: &str, why: &serde_json::Error) -> String {
        let traced =
            serde_path_to_error::deserialize::<_, Request>(&mut serde_json::Deserializer::from_str(line));
        let text = traced.err().filter(|_| why.is_data()).map(|it| it.to_string());
        let place = format!(" at line {} column {}", why.line(), why.column());
        text.map_or(why.to_string(), |text| text.replace(&place, ""))
    }

    /// Whether it makes the engine think. The others are answered at once.
    pub fn is_search(&self) -> bool {
        use Action::{Analyse, Hint, Prove, Puzzles, Review, Solve};
        matches!(self.action, Analyse | Hint | Prove | Puzzles | Review | Solve)
            || self.action == Action::Judge && self.r#move.is_some()
            || self.action == Action::Play && self.think
    }

    /// Whether it stops the request of this id. A stop with no target stops all.
    pub fn stops(&self, id: &Value) -> bool {
        self.action == Action::Stop && self.target.as_ref().is_none_or(|target| target == id)
    }

    pub(super) fn first_row(&self) -> Result<FirstRow> {
        self.first_row.as_deref().unwrap_or_default().parse()
    }

    pub(super) fn variant(&self) -> Result<Option<Variant>> {
        let game = self.game.as_deref().map(str::parse).transpose()?;
        let rule = self.rule.as_ref().map(|rule| rule.to_string().parse()).transpose()?;
        let rule = rule.or(self.opening_terms()?.rule.and_then(|it| it.implied_rule(game)));
        Variant::of_parts(game, rule, self.win_length)
            .context("rule is for gomoku only, and win_length for tictactoe only")
    }

    pub(super) fn opening_terms(&self) -> Result<OpeningTerms> {
        let rule = self.opening_rule.as_deref().map(OpeningRule::named).transpose()?;
        Ok(OpeningTerms { rule, offers: self.offers })
    }

    /// What to analyse in `position`, which is the request's.
    pub(super) fn scope(&self, position: &Position) -> Result<Scope> {
        let notation = Notation::new(Setting::of(position), self.first_row()?);
        let points = |moves: &Option<Moves>| match moves {
            None => Ok(Vec::new()),
            Some(Moves::Text(text)) => parse_moves(text, position, notation),
            Some(Moves::List(words)) => parse_moves(&words.join(" "), position, notation),
        };
        ensure!(
            !matches!(&self.only, Some(Moves::List(moves)) if moves.is_empty()),
            "only leaves no move to analyse"
        );
        // An opening is over long before a record grows large.
        let may_be_open = position.stones().len() <= 5;
        Ok(Scope {
            only: points(&self.only).context("only")?,
            excluded: points(&self.exclude).context("exclude")?,
            opening: if may_be_open { self.opening_terms()?.at(&self.record()?, position)? } else { None },
            balance: self.balance,
        })
    }

    fn size(&self) -> Result<Option<Size>> {
        self.size.as_ref().map(|size| size.to_string().parse()).transpose()
    }

    pub(super) fn setting(&self) -> Result<Setting> {
        let variant = self.variant()?.unwrap_or_default();
        Setting::new(variant, self.size()?.unwrap_or(variant.classic_size()))
    }

    pub(super) fn hints(&self) -> Result<Hints> {
        let known = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
        let encoding = self.encoding.as_deref().map(|it| known(it).context("the encoding is unknown"));
        Ok(Hints {
            encoding: encoding.transpose()?,
            variant: self.variant()?,
            size: self.size()?,
            first_row: self.first_row()?,
            most_answers: Some(MOST_ANSWERS),
            keeps_stated_rule: self.assume,
            ..Hints::default()
        })
    }

    /// Also says whether the file's first game names no rule, and is read under one that is assumed.
    pub(super) fn reader(&self) -> Result<(Reader, bool)> {
        let bytes = match (&self.record, &self.base64) {
            (_, Some(packed)) => BASE64_STANDARD.decode(packed).context("base64")?,
            (text, None) => text.clone().context("record or base64 must hold the file")?.into_bytes(),
        };
        let (bytes, hints) = (Arc::<[u8]>::from(bytes), self.hints()?);
        let name = Path::new(self.name.as_deref().unwrap_or_default());
        let open = |hints| Reader::open(Cursor::new(Arc::clone(&bytes)), name, hints);
        let plain = Hints { variant: None, size: None, ..hints };
        let first_game = |hints| open(hints).ok()?.next_game().ok()?;
        // A proof states its rule, and takes too long to read twice.
        if !self.assume || is_of_format(PROOF_FORMAT, &bytes) {
            return Ok((open(hints)?, false));
        }
        let Some(as_it_is) = first_game(plain) else { return Ok((open(hints)?, true)) };
        let fits = first_game(hints).is_some_and(|game| {
            let is_legal = matches!(game.replay().1, Conclusion::Undecided | Conclusion::Ended(_));
            game.assumed_variant().is_gomoku() || is_legal && Some(game.size) == hints.size
        });
        Ok((open(if fits { hints } else { plain })?, as_it_is.variant.is_none()))
    }

    /// The game of the request's `number`, or else the first.
    fn game_of_file(&self) -> Result<Record> {
        let (mut reader, number) = (self.reader()?.0, self.number.unwrap_or(1));
        let mut games = std::iter::from_fn(|| reader.next_game().transpose());
        let found = (1..=number).try_fold(None, |_, _| {
            games.next().with_context(|| format!("there is no game {number}"))?.map(Some)
        })?;
        found.context("games are numbered from 1")
    }

    /// How many fields name a game.
    pub(super) fn games_named(&self) -> usize {
        usize::from(self.tree.is_some())
            + usize::from(self.moves.is_some())
            + [&self.record, &self.base64].into_iter().flatten().count()
    }

    /// The whole game that the request names. With no field for one, that is the empty board.
    pub(super) fn record(&self) -> Result<Record> {
        ensure!(self.games_named() <= 1, "only one of moves, tree, record and base64 can name the game");
        if let Some(tree) = &self.tree {
            return tree.to_record(self.first_row()?).context("tree");
        } else if self.record.is_some() || self.base64.is_some() {
            return self.game_of_file();
        }
        let setting = self.setting()?;
        let notation = Notation::new(setting, self.first_row()?);
        let position = self.moves.as_ref().map_or(Ok(setting.empty_position()), |moves| moves.game(notation));
        Ok(Record::new(Some(setting.variant()), setting.size(), position.context("moves")?.stones()))
    }

    /// The whole game, or its main line as far as `until`.
    pub(super) fn record_until(&self) -> Result<Record> {
        if self.until.is_some() { self.record()?.at(self.until) } else { self.record() }
    }

    /// The plain game that leads to the position in question, and that position.
    pub(super) fn position(&self) -> Result<(Record, Position)> {
        let record = self.record()?.at(self.until)?;
        match record.replay() {
            (position, Conclusion::Contradicted { legal, why }) => {
                bail!("as {}, at move {} {why}", position.variant(), legal + 1)
            }
            (position, _) => Ok((record, position)),
        }
    }

    /// The same, unless the game ends in an impossible move. A record may, as a forfeit, but no board shows that.
    pub fn legal_position(&self) -> Result<(Record, Position)> {
        let (record, position) = self.position()?;
        if let Conclusion::Illegal(why) = record.replay().1 {
            bail!("at move {} {why}", record.main_line().moves.len());
        }
        Ok((record, position))
    }

    pub(super) fn time(&self) -> Result<Option<Duration>> {
        self.time.map(Duration::try_from_secs_f64).transpose().context("time")
    }

    /// The limits asked for, or else the `usual` ones.
    pub(super) fn limits(&self, usual: Limits, stop: &Stop) -> Result<Limits> {
        ensure!(self.depth != Some(0) && self.lines != Some(0), "depth and lines are at least 1");
        let asked =
            Limits { turn_time: self.time()?, nodes: self.nodes, depth: self.depth, ..Limits::default() };
        let is_asked = self.time.is_some() || self.nodes.is_some() || self.depth.is_some();
        Ok(Limits { stop: stop.clone(), ..if is_asked { asked } else { usual } })
    }
}
