//! The steps of a game, as the checks play it. Each move is checked against the stones on the board.

use std::time::Duration;

use itertools::Itertools;

use super::dialogue::Dialogue;
use super::finding::Checked;
use super::mistake::Mistake;
use crate::arena::League;
use crate::arena::engines::reply::Reply;
use crate::arena::engines::requests::{board_request, start_request};
use crate::rules::{Point, Rule, Size};

/// The limits of a check that is not about limits.
pub(super) const TURN_MS: u64 = 200;
pub(super) const MATCH_MS: u64 = 120_000;
pub(super) const MEMORY: u64 = (League::MEMORY as u64) << 20;

impl Dialogue<'_> {
    /// The rule for a check that is not about rules.
    pub fn rule(&self) -> Rule {
        self.tested.claims.first().copied().unwrap_or_default()
    }

    pub fn start(&mut self, size: Size) -> Checked {
        self.size = size;
        self.stones.clear();
        self.send(&start_request(size))?;
        self.expect_ok()?;
        self.linger()
    }

    /// The INFO lines that begin a game. `changes` replace the usual values, or add to them.
    ///
    /// They leave out `max_memory`, since an engine that fills it at once would spend its time on that.
    pub fn settings(&self, changes: &[(&str, i64)]) -> String {
        let usual = [
            ("timeout_turn", TURN_MS),
            ("timeout_match", MATCH_MS),
            ("rule", self.rule().bits().into()),
            ("time_left", MATCH_MS),
        ];
        let kept = usual.into_iter().filter(|(key, _)| changes.iter().all(|(changed, _)| changed != key));
        let all = kept.map(|(key, value)| (key, value as i64)).chain(changes.iter().copied());
        all.map(|(key, value)| format!("INFO {key} {value}\n")).collect()
    }

    /// Sends INFO lines. An engine that is known to reply to them gets a moment to do so.
    pub fn inform(&mut self, lines: &str) -> Checked {
        self.send(lines)?;
        if self.known.answers_info {
            self.listen(Duration::from_millis(100))?;
        }
        Ok(())
    }

    pub fn new_game(&mut self, changes: &[(&str, i64)]) -> Checked {
        self.new_game_on(self.tested.size, changes)
    }

    pub fn new_game_on(&mut self, size: Size, changes: &[(&str, i64)]) -> Checked {
        self.start(size)?;
        self.inform(&self.settings(changes))
    }

    /// Gives the opponent's move, without waiting for the answer.
    pub fn send_turn(&mut self, point: Point) -> Checked {
        self.stones.insert(point, Mistake::ForgetsTurn);
        self.send(&format!("TURN {point}"))
    }

    pub fn turn(&mut self, point: Point) -> Checked<Point> {
        self.send_turn(point)?;
        self.expect_move()
    }

    /// An empty point for the opponent, near the centre so that the engine has something to think about.
    pub fn central_point(&self) -> Point {
        let centre = self.size.centre();
        let distance = |point: &Point| point.x.abs_diff(centre.x) + point.y.abs_diff(centre.y);
        self.empty_points().into_iter().min_by_key(distance).unwrap_or(centre)
    }

    /// Plays on for this many of the engine's moves.
    pub fn play(&mut self, moves: usize) -> Checked {
        (0..moves).try_for_each(|_| self.turn(self.central_point()).map(drop))
    }

    /// Sets up the position after `moves`, without waiting for the answer.
    pub fn send_board(&mut self, moves: &[Point]) -> Checked {
        self.stones = moves.iter().map(|&point| (point, Mistake::IgnoresBoard)).collect();
        self.send(&board_request(moves))
    }

    pub fn board(&mut self, moves: &[Point]) -> Checked<Point> {
        self.send_board(moves)?;
        self.expect_move()
    }

    pub fn expect_move(&mut self) -> Checked<Point> {
        let reply = self.expect_reply(self.tested.patience)?;
        let point = self.place(reply)?;
        self.linger()?;
        Ok(point)
    }

    /// Puts the engine's stone on the board, if the point is empty.
    pub fn place(&mut self, reply @ Reply(x, y): Reply) -> Checked<Point> {
        let (mistake, found) = match reply.on_board(self.size) {
            Some(point) => match self.stones.get(&point) {
                Some(&mistake) => (mistake, "which is occupied".to_owned()),
                None => {
                    self.stones.insert(point, Mistake::ForgetsOwnMove);
                    return Ok(point);
                }
            },
            None => {
                let is_just_outside = x == i64::from(self.size.width) || y == i64::from(self.size.height);
                let mistake = if is_just_outside { Mistake::CountsFromOne } else { Mistake::OffBoard };
                (mistake, format!("which is outside the {} board", self.size))
            }
        };
        Err(self.fault(mistake, self.empty_points_in_words(), format!("{x},{y}, {found}")))
    }

    pub fn empty_points(&self) -> Vec<Point> {
        self.size.points().filter(|point| !self.stones.contains_key(point)).collect()
    }

    fn empty_points_in_words(&self) -> String {
        match &self.empty_points()[..] {
            few if few.len() <= 6 => format!("an empty point: {}", one_of(few)),
            _ => "an empty point".to_owned(),
        }
    }
}

/// As `6,7 or 11,7`.
pub(super) fn one_of(points: &[Point]) -> String {
    points.iter().join(" or ")
}
