//! The positions that the games of a match start from.

use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::rules::notation::pos;
use crate::rules::scatter::{point_near, scatter};
use crate::rules::symmetry::{PositionKey, Symmetry};
use crate::rules::{Point, Position, Setting, Variant};

/// A list of legal openings that never runs out: each further lap is turned or mirrored.
pub(crate) struct Openings {
    board: Setting,
    list: Vec<Vec<Point>>,
}

impl Openings {
    /// Takes `list` in order if `seed` is 0, and shuffles it otherwise. An empty list is the empty board.
    pub fn listed(board: Setting, mut list: Vec<Vec<Point>>, seed: u64) -> Openings {
        let mut random = Rng::with_seed(seed);
        if seed != 0 {
            // Unlike `Rng::shuffle`, this gives the same order on 32-bit and 64-bit machines.
            list.sort_by_cached_key(|_| random.u64(..));
        }
        if list.is_empty() {
            list.push(Vec::new());
        }
        Openings { board, list }
    }

    /// Up to `count` short random openings, distinct up to symmetry. A longer list extends a shorter.
    pub fn random(board: Setting, count: usize, seed: u64) -> Openings {
        /// So many failures in a row mean that the board has hardly any more to give.
        const PATIENCE: usize = 200;
        let mut random = Rng::with_seed(seed);
        let (mut list, mut seen, mut failures) = (Vec::new(), HashSet::new(), 0);
        while list.len() < count && failures < PATIENCE {
            failures += 1;
            if let Some(opening) = random_opening(board, &mut random)
                && seen.insert(PositionKey::of(&opening))
            {
                list.push(opening.stones().to_vec());
                failures = 0;
            }
        }
        Openings::listed(board, list, 0)
    }

    /// How many there are before they come round again.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Tells this list from any other in a few characters.
    pub fn fingerprint(&self) -> String {
        let lines = self.list.iter().map(|opening| pos(opening)).join("\n");
        format!("{} with checksum {:08x}", self.count(), crc32fast::hash(lines.as_bytes()))
    }

    pub fn get(&self, round: u64) -> Vec<Point> {
        let count = self.count() as u64;
        let symmetries: Vec<Symmetry> = Symmetry::all(self.board.variant(), self.board.size()).collect();
        let symmetry = symmetries[(round / count % symmetries.len() as u64) as usize];
        self.list[(round % count) as usize].iter().map(|&point| symmetry.apply(point)).collect()
    }
}

/// A few stones near the centre, or `None` if someone is then a move from winning.
fn random_opening(board: Setting, random: &mut Rng) -> Option<Position> {
    const REACH: u8 = 3;
    let falls = board.variant() == Variant::ConnectFour;
    let stones = match board.size().cells() {
        _ if falls => 4,
        ..=9 => 1,
        10..=25 => 2,
        _ => 3,
    };
    let position = scatter(board.empty_position(), stones, |position| {
        let point = point_near(board.size().centre(), REACH, board.size(), random);
        if falls { position.landing(point.x) } else { Some(point) }
    })?;
    // Only very short rows can be a move from completion so early.
    let short_rows = matches!(board.variant(), Variant::TicTacToe { win_length: ..=3 });
    (!(short_rows && can_end_at_once(&position))).then_some(position)
}

fn can_end_at_once(position: &Position) -> bool {
    position.open_points().any(|point| position.clone().place(point) != Ok(None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Size;

    fn board(game: &str, size: &str) -> Setting {
        Setting::new(game.parse().unwrap(), size.parse().unwrap()).unwrap()
    }

    #[test]
    fn random_openings_are_legal_on_every_lap() {
        for (game, size) in [("gomoku", "15"), ("gomoku", "5x9"), ("c4", "7x6"), ("c4", "4"), ("ttt", "3x7")]
        {
            let board = board(game, size);
            let openings = Openings::random(board, 30, 1);
            assert!(openings.count() >= 20, "{board}");
            for round in 0..300 {
                let position = Position::from_moves(board.variant(), board.size(), &openings.get(round));
                assert_eq!(position.unwrap().ending(), None);
            }
        }
    }

    #[test]
    fn tic_tac_toe_starts_in_a_corner_on_an_edge_or_in_the_centre() {
        assert_eq!(Openings::random(board("ttt", "3"), 100, 0).count(), 3);
    }

    #[test]
    fn a_game_with_no_quiet_opening_starts_from_the_empty_board() {
        let board = Setting::new(Variant::TicTacToe { win_length: 1 }, Size::square(3)).unwrap();
        assert_eq!(Openings::random(board, 100, 0).list, [[]]);
    }

    #[test]
    fn eight_laps_give_eight_different_games() {
        let openings = Openings::listed(board("gomoku", "15"), vec![vec![Point::new(1, 2)]], 0);
        assert_eq!((0..16).map(|round| openings.get(round)).collect::<HashSet<_>>().len(), 8);
    }
}
