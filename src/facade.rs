//! What the public interface adds for programs such as a game server: moves as text, records and reviews.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use crate::app::api::{Request, Service};
use crate::app::review::Review;
use crate::engine::Engine;
use crate::gomoku::nnue::Network;
use crate::proof::Proof;
use crate::records::{Hints, Reader, Record, to_sgf};
use crate::rules::notation::{self, FirstRow, Notation};
use crate::rules::{Outcome, Point, Position, Setting, Side, Size, Variant};
use crate::search::{Limits, Line, Stop};
use crate::verify::verify;

impl Position {
    /// The position after moves such as `h8i9`, `7,7;8,8` or Connect Four's `4453`.
    pub fn parse(variant: Variant, size: Size, moves: &str, first_row: FirstRow) -> Result<Position> {
        notation::parse_game(moves.trim(), Notation::new(Setting::new(variant, size)?, first_row))
    }

    /// The point of one move that a person has typed. It may still be taken.
    pub fn parse_move(&self, text: &str, first_row: FirstRow) -> Result<Point> {
        let point = notation::parse_move(text, self, first_row)?.filter(|&point| self.size().contains(point));
        point.with_context(|| format!("{text:?} is not a move on the {} board", self.size()))
    }

    /// A move as people write it: `h8`, or a Connect Four column from 1.
    pub fn move_name(&self, point: Point, first_row: FirstRow) -> String {
        Notation::new(Setting::of(self), first_row).name(point)
    }
}

/// A game as a file holds it, with its players, variations and notes.
#[derive(Clone, Debug)]
pub struct GameRecord(Record);

impl GameRecord {
    /// The record of a game, with the names of black and white.
    pub fn new(game: &Position, names: [&str; 2]) -> GameRecord {
        let moves = Record::new(Some(game.variant()), game.size(), game.stones());
        let record = if moves.replay().0 == *game { moves } else { Record::of_diagram(game) };
        GameRecord(Record { names: names.map(String::from), ..record })
    }

    /// The record of a game whose oldest `set_up` stones were a diagram.
    pub fn after_diagram(game: &Position, set_up: usize) -> GameRecord {
        let (mut start, moves) = (game.clone(), game.stones().get(set_up..).unwrap_or_default());
        moves.iter().for_each(|_| _ = start.take_back());
        let mut record = GameRecord::new(&start, ["", ""]).0;
        if !start.stones().is_empty() {
            record = Record::of_diagram(&start);
        }
        record.extend(moves.iter().map(|&point| (point, None)));
        GameRecord(record)
    }

    /// The line to the position that a request of the JSON interface names.
    pub fn of_request(request: &str) -> Result<GameRecord> {
        let refusal = |event: serde_json::Value| anyhow!("{}", event["error"].as_str().unwrap_or_default());
        Ok(GameRecord(Request::parse(request).map_err(refusal)?.legal_position()?.0))
    }

    /// Every game of a file in any format that Pentad reads. Its `name` may be empty.
    pub fn read_all(bytes: &[u8], name: &Path) -> Result<Vec<GameRecord>> {
        GameRecord::read_with(bytes, name, Hints::default())
    }

    /// The same, with the game and the size for the records that name none.
    pub fn read_all_as(bytes: &[u8], name: &Path, variant: Variant, size: Size) -> Result<Vec<GameRecord>> {
        let hints =
            Hints { variant: Some(variant), size: Some(size), keeps_stated_rule: true, ..Hints::default() };
        GameRecord::read_with(bytes, name, hints)
    }

    fn read_with(bytes: &[u8], name: &Path, hints: Hints) -> Result<Vec<GameRecord>> {
        let mut reader = Reader::open(Cursor::new(bytes.to_vec()), name, hints)?;
        std::iter::from_fn(|| reader.next_game().transpose()).map(|record| record.map(GameRecord)).collect()
    }

    /// The whole record as SGF.
    pub fn to_sgf(&self) -> String {
        to_sgf(&self.0)
    }

    /// A picture of the end of the main line.
    pub fn to_svg(&self, first_row: FirstRow) -> String {
        crate::report::board::svg(&self.0, first_row)
    }

    /// The same as lines of text.
    pub fn to_diagram(&self, first_row: FirstRow) -> String {
        crate::report::diagram::draw(&self.0, false, first_row).join("\n")
    }

    /// How many stones are on the board before the first move.
    pub fn set_up_stones(&self) -> usize {
        self.0.main_line().setup.len()
    }

    /// Black's name and white's, which are empty if unknown.
    pub fn names(&self) -> [&str; 2] {
        self.0.names.each_ref().map(String::as_str)
    }

    /// The position at the end of the main line, as far as that is legal.
    pub fn position(&self) -> Position {
        self.0.replay().0
    }

    /// The stated result, or else the one that the moves give.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.result().map(|decision| decision.outcome)
    }
}

/// One move of a review. Scores are for its player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MoveReview {
    /// The move, and best play after it.
    pub played: Line,
    /// The same as `played`, unless there is a better move.
    pub best: Line,
    /// What was wrong with the move, in sentences, if it was a mistake.
    pub lesson: Option<String>,
}

impl Engine {
    /// Plays gomoku with the network in `bytes`, which are a file from `pentad train`, from now on.
    pub fn load_network(&mut self, bytes: &[u8]) -> Result<()> {
        self.use_network(Arc::new(Network::from_bytes(bytes)?));
        Ok(())
    }

    /// Judges each move of the main line, in order. `limits` apply to each move.
    pub fn review(
        &mut self,
        game: &GameRecord,
        limits: &Limits,
        first_row: FirstRow,
    ) -> Result<Vec<MoveReview>> {
        let review = Review::of(game.0.clone(), first_row, self, limits, |_| {})?;
        let moves = review.moves.iter().map(|each| MoveReview {
            played: each.played.clone(),
            best: each.best.clone(),
            lesson: each.fault().map(|_| review.comment(each).join(" ")),
        });
        Ok(moves.collect())
    }

    /// Answers one request of the JSON interface, and gives `emit` each event. `stop` ends a search early.
    pub fn answer_json(&mut self, request: &str, stop: &Stop, emit: impl FnMut(String)) {
        let mut service = JsonService::new(std::mem::take(self));
        service.answer(request, stop, emit);
        *self = service.0.engine;
    }
}

/// The JSON interface with an engine and perhaps a database, as `pentad api` serves it.
pub struct JsonService(Service);

impl JsonService {
    /// One that has no database.
    pub fn new(engine: Engine) -> JsonService {
        JsonService(Service {
            engine,
            #[cfg(feature = "native")]
            database: None,
        })
    }

    /// Uses the database at `path` from now on. The first write makes it, if it is not there.
    #[cfg(feature = "native")]
    pub fn use_database(&mut self, path: &Path) -> Result<()> {
        let database = crate::app::files::database_at(path);
        if database.exists() {
            database.check()?;
        }
        self.0.database = Some(database);
        Ok(())
    }

    /// The engine that answers.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.0.engine
    }

    /// Answers one request, and gives `emit` each event. `stop` ends a search early.
    pub fn answer(&mut self, request: &str, stop: &Stop, mut emit: impl FnMut(String)) {
        let mut emit = |event: serde_json::Value| emit(event.to_string());
        match Request::parse(request) {
            Ok(request) => self.0.answer(&request, stop, &mut emit),
            Err(event) => emit(event),
        }
    }
}

/// Checks the file of a proof without the engine, and gives its position and the side that wins.
pub fn verify_proof(bytes: &[u8]) -> Result<(Position, Side)> {
    let proof = Proof::from_bytes(bytes)?;
    verify(&proof)
        .map_err(|hole| anyhow!(hole.describe(Notation::new(proof.claim.setting(), FirstRow::Top))))?;
    Ok((proof.claim.position, proof.claim.winner))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Cell;

    #[test]
    fn a_game_and_a_diagram_are_saved_and_reviewed() {
        let variant = Variant::TICTACTOE;
        let mut game = Position::parse(variant, Size::square(3), "a1", FirstRow::Bottom).unwrap();
        let reply = game.parse_move("b1", FirstRow::Bottom).unwrap();
        assert_eq!((reply, game.move_name(reply, FirstRow::Top).as_str()), (Point::new(1, 2), "b3"));
        game.place(reply).unwrap();
        let diagram =
            Position::from_diagram(variant, game.size(), &[(reply, Cell::Stone(Side::White))], Side::White);
        for position in [&game, &diagram.unwrap()] {
            let sgf = GameRecord::new(position, ["Ann", "Bob"]).to_sgf();
            let saved = GameRecord::read_all(sgf.as_bytes(), Path::new("")).unwrap().remove(0);
            assert_eq!((&saved.position(), saved.names()), (position, ["Ann", "Bob"]));
        }
        let (record, limits) = (GameRecord::new(&game, ["", ""]), Limits::default().with_depth(9));
        let review = Engine::default().review(&record, &limits, FirstRow::Top).unwrap();
        assert!(review[0].lesson.is_none() && review[1].lesson.as_ref().unwrap().contains("Better is b2"));
        #[cfg(feature = "serde")]
        assert_eq!(serde_json::from_value::<Vec<MoveReview>>(serde_json::json!(review)).unwrap(), review);
        assert!(Engine::default().load_network(b"not a network").is_err());
    }
}
