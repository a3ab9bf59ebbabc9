//! The positions that the games of a match start from.

use std::collections::HashSet;

use fastrand::Rng;

use crate::rules::notation::pos;
use crate::rules::{Point, Position, Setting, Side, Size, Variant};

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
                && seen.insert(canonical(board, &opening))
            {
                list.push(opening);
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
        let lines: Vec<String> = self.list.iter().map(|opening| pos(opening)).collect();
        format!("{} with checksum {:08x}", self.count(), crc32fast::hash(lines.join("\n").as_bytes()))
    }

    pub(super) fn get(&self, round: u64) -> Vec<Point> {
        let count = self.count() as u64;
        let symmetry = (round / count % u64::from(symmetries(self.board))) as u8;
        let opening = &self.list[(round % count) as usize];
        opening.iter().map(|&point| transform(point, self.board.size(), symmetry)).collect()
    }
}

/// A few stones near the centre, or `None` if someone is then a move from winning.
fn random_opening(board: Setting, random: &mut Rng) -> Option<Vec<Point>> {
    const REACH: u8 = 3;
    let falls = board.variant() == Variant::ConnectFour;
    let stones = match board.size().cells() {
        _ if falls => 4,
        ..=9 => 1,
        10..=25 => 2,
        _ => 3,
    };
    let centre = board.size().centre();
    let mut position = board.empty_position();
    let mut near =
        |middle: u8, side: u8| random.u8(middle.saturating_sub(REACH)..side.min(middle + REACH + 1));
    while position.stones().len() < stones {
        let point = Point::new(near(centre.x, board.size().width), near(centre.y, board.size().height));
        let point = if falls { position.landing(point.x)? } else { point };
        if position.check(point).is_ok() && position.place(point) != Ok(None) {
            return None;
        }
    }
    // Only very short rows can be a move from completion so early.
    let short_rows = matches!(board.variant(), Variant::TicTacToe { win_length: ..=3 });
    (!(short_rows && can_end_at_once(&position))).then(|| position.stones().to_vec())
}

fn can_end_at_once(position: &Position) -> bool {
    position.open_points().any(|point| position.clone().place(point) != Ok(None))
}

fn symmetries(board: Setting) -> u8 {
    match board.variant() {
        Variant::ConnectFour => 2,
        _ if board.size().width == board.size().height => 8,
        _ => 4,
    }
}

/// The bits of `symmetry` mirror left to right, mirror top to bottom, and transpose.
fn transform(point: Point, size: Size, symmetry: u8) -> Point {
    let x = if symmetry & 1 == 0 { point.x } else { size.width - 1 - point.x };
    let y = if symmetry & 2 == 0 { point.y } else { size.height - 1 - point.y };
    if symmetry & 4 == 0 { Point::new(x, y) } else { Point::new(y, x) }
}

/// The same value for all move orders and mirror images of one position.
pub(crate) fn canonical(board: Setting, opening: &[Point]) -> Vec<(Side, Point)> {
    let image = |symmetry| {
        let stone = |(ply, &point)| (Side::after(ply), transform(point, board.size(), symmetry));
        let mut stones: Vec<_> = opening.iter().enumerate().map(stone).collect();
        stones.sort_unstable();
        stones
    };
    (0..symmetries(board)).map(image).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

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
