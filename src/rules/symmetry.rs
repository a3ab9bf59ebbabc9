//! The rotations and reflections that leave a game unchanged, and a position key that ignores them.

use super::game::{Point, Side};
use super::grid::{Cell, Size};
use super::position::Position;
use super::setting::Setting;
use super::variant::Variant;

/// A rotation or reflection of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    size: Size,
    mirrors_columns: bool,
    mirrors_rows: bool,
    transposes: bool,
}

impl Symmetry {
    /// The symmetries of a game on a board, starting with the identity.
    ///
    /// A square has eight and any other rectangle four. Connect Four has two, since its stones fall.
    /// Matches take their openings through them in this order, so saved results depend on it.
    pub fn all(variant: Variant, size: Size) -> impl ExactSizeIterator<Item = Symmetry> + Clone {
        let count: u8 = match variant {
            Variant::ConnectFour => 2,
            _ if size.width == size.height => 8,
            _ => 4,
        };
        (0..count).map(move |number| Symmetry::numbered(size, number))
    }

    /// The symmetry at this place in [`Symmetry::all`].
    pub fn numbered(size: Size, number: u8) -> Symmetry {
        let [mirrors_columns, mirrors_rows, transposes] = [1, 2, 4].map(|bit| number & bit != 0);
        Symmetry { size, mirrors_columns, mirrors_rows, transposes }
    }

    pub fn number(self) -> u8 {
        u8::from(self.mirrors_columns) | u8::from(self.mirrors_rows) << 1 | u8::from(self.transposes) << 2
    }

    pub fn identity(size: Size) -> Symmetry {
        Symmetry::numbered(size, 0)
    }

    /// This symmetry, followed by `next`.
    pub fn then(self, next: Symmetry) -> Symmetry {
        let mut mirrors = [next.mirrors_columns, next.mirrors_rows];
        mirrors.rotate_left(self.transposes.into());
        Symmetry {
            size: self.size,
            mirrors_columns: self.mirrors_columns != mirrors[0],
            mirrors_rows: self.mirrors_rows != mirrors[1],
            transposes: self.transposes != next.transposes,
        }
    }

    /// Twice is the identity for all but the quarter turns, and four times for those, so thrice undoes any.
    pub fn inverse(self) -> Symmetry {
        self.then(self).then(self)
    }

    /// Where this symmetry takes a point of the board.
    pub fn apply(self, point: Point) -> Point {
        let x = if self.mirrors_columns { self.size.width - 1 - point.x } else { point.x };
        let y = if self.mirrors_rows { self.size.height - 1 - point.y } else { point.y };
        if self.transposes { Point::new(y, x) } else { Point::new(x, y) }
    }
}

/// A Zobrist key that is the same for every move order and every symmetry of a position.
///
/// It covers the game, its rule, the board's size, each cell and the side to move. With 128 bits, equal
/// keys can be taken for equal positions. Keys are meant to be stored, so their values must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PositionKey(pub u128);

impl PositionKey {
    pub fn of(position: &Position) -> PositionKey {
        Keys::of(position).key()
    }
}

/// A position's Zobrist key under each symmetry, which can follow a game move by move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys {
    setting: Setting,
    turn: Side,
    /// Of the cells alone, in the order of [`Symmetry::all`].
    cells: [u128; 8],
}

impl Keys {
    pub fn of(position: &Position) -> Keys {
        let empty = Keys::of_stones(Setting::of(position), [], position.turn());
        let taken = position.size().points().filter(|&point| position.cell(point) != Cell::Empty);
        taken.fold(empty, |keys, point| keys.toggled(point, position.cell(point)))
    }

    pub fn of_stones(setting: Setting, stones: impl IntoIterator<Item = (Point, Side)>, turn: Side) -> Keys {
        let empty = Keys { setting, turn, cells: [0; 8] };
        stones.into_iter().fold(empty, |keys, (point, side)| keys.toggled(point, Cell::Stone(side)))
    }

    /// After a move on `point`.
    pub fn after(self, point: Point) -> Keys {
        Keys { turn: !self.turn, ..self.toggled(point, Cell::Stone(self.turn)) }
    }

    /// After a move on a point, or else a pass.
    pub fn after_move_or_pass(self, point: Option<Point>) -> Keys {
        point.map_or(Keys { turn: !self.turn, ..self }, |point| self.after(point))
    }

    /// Before the last move, which was on `point` or else a pass.
    pub fn before(self, point: Option<Point>) -> Keys {
        Keys { turn: !self.turn, ..point.map_or(self, |point| self.toggled(point, Cell::Stone(!self.turn))) }
    }

    pub fn key(&self) -> PositionKey {
        self.canonical().0
    }

    /// The position's key, and a symmetry that takes it to its canonical form, which all its images share.
    pub fn canonical(&self) -> (PositionKey, Symmetry) {
        /// The least of several keys tends to begin with zeros. Multiplying by a large odd number evens
        /// its bits out again, and keeps different keys different.
        const SPREAD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;

        let empty_board = game_key(self.setting.variant(), self.setting.size(), self.turn);
        let keys = self.cells.iter().map(|cells| cells ^ empty_board).zip(self.symmetries());
        let (least, symmetry) = keys.min_by_key(|key| key.0).expect("the identity is a symmetry");
        (PositionKey(least.wrapping_mul(SPREAD)), symmetry)
    }

    pub fn is_same_image(&self, other: &Keys) -> bool {
        (self.cells[0], self.turn) == (other.cells[0], other.turn)
    }

    /// The symmetry that lays this image of a position on `other`. It is the identity if the two are the same.
    pub fn onto(&self, other: &Keys) -> Symmetry {
        self.canonical().1.then(other.canonical().1.inverse())
    }

    /// The points that are the same as `point` in this position, by row and then by column. It is among them.
    pub fn images(&self, point: Point) -> Vec<Point> {
        let keeping = self.symmetries().zip(self.cells).filter(|&(_, cells)| cells == self.cells[0]);
        let mut images: Vec<Point> = keeping.map(|(symmetry, _)| symmetry.apply(point)).collect();
        images.sort_unstable_by_key(|point| (point.y, point.x));
        images.dedup();
        images
    }

    fn symmetries(&self) -> impl Iterator<Item = Symmetry> + use<> {
        Symmetry::all(self.setting.variant(), self.setting.size())
    }

    fn toggled(mut self, point: Point, cell: Cell) -> Keys {
        for (symmetry, key) in self.symmetries().zip(&mut self.cells) {
            *key ^= cell_key(symmetry.apply(point), cell);
        }
        self
    }
}

/// The key of everything but the cells. The first byte keeps these features apart from those of cells.
fn game_key(variant: Variant, size: Size, turn: Side) -> u128 {
    let (game, rule) = match variant {
        Variant::Gomoku(rule) => (0, rule.bits() as u8),
        Variant::TicTacToe { win_length } => (1, win_length),
        Variant::ConnectFour => (2, 0),
    };
    feature_key([1, game, rule, size.width, size.height, u8::from(turn == Side::White), 0, 0])
}

fn cell_key(point: Point, cell: Cell) -> u128 {
    let contents = match cell {
        Cell::Empty => return 0,
        Cell::Stone(Side::Black) => 0,
        Cell::Stone(Side::White) => 1,
        Cell::Dead => 2,
    };
    feature_key([2, contents, point.x, point.y, 0, 0, 0, 0])
}

/// Two outputs of the SplitMix64 generator, which stand in for a table of random numbers.
fn feature_key(feature: [u8; 8]) -> u128 {
    let output = |index: u64| {
        let mut bits = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        u128::from(bits ^ (bits >> 31))
    };
    let index = 2 * u64::from_le_bytes(feature);
    (output(index) << 64) | output(index + 1)
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::notation::parse_game;
    use crate::rules::{Game, Rule};

    /// Every game and rule, on square and oblong boards.
    fn empty_boards() -> Vec<Position> {
        let others = [Variant::TICTACTOE, Variant::TicTacToe { win_length: 4 }, Variant::ConnectFour];
        let sizes = [Size::square(5), Size::square(8), Size::new(7, 6), Size::new(6, 7)];
        let variants = Rule::ALL.map(Variant::Gomoku).into_iter().chain(others);
        variants.flat_map(|variant| sizes.map(|size| Position::new(variant, size).unwrap())).collect()
    }

    /// Random games, some of them finished.
    fn games() -> impl Strategy<Value = Position> {
        let play_out = |(mut game, picks): (Position, Vec<Index>)| {
            for pick in picks {
                let open: Vec<Point> = game.open_points().collect();
                if !open.is_empty() {
                    game.play(*pick.get(&open));
                }
            }
            game
        };
        (select(empty_boards()), prop::collection::vec(any::<Index>(), 0..40)).prop_map(play_out)
    }

    fn cells(position: &Position) -> Vec<(Point, Cell)> {
        position.size().points().map(|point| (point, position.cell(point))).collect()
    }

    fn diagram_key(like: &Position, cells: &[(Point, Cell)], turn: Side) -> PositionKey {
        PositionKey::of(&Position::from_diagram(like.variant(), like.size(), cells, turn).unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_image_of_a_game_is_legal_and_has_its_ending_and_key(game in games()) {
            for symmetry in Symmetry::all(game.variant(), game.size()) {
                let moves: Vec<Point> = game.stones().iter().map(|&point| symmetry.apply(point)).collect();
                let image = Position::from_moves(game.variant(), game.size(), &moves).unwrap();
                prop_assert_eq!(image.outcome(), game.outcome());
                prop_assert_eq!(PositionKey::of(&image), PositionKey::of(&game));
            }
        }

        #[test]
        fn keys_follow_a_game_and_symmetries_compose(game in games(), point: Index) {
            let empty = Keys::of(&Setting::of(&game).empty_position());
            let keys = game.stones().iter().fold(empty, |keys, &point| keys.after(point));
            prop_assert_eq!(keys.canonical().0, PositionKey::of(&game));
            let point = *point.get(&game.size().points().collect::<Vec<_>>());
            for first in keys.symmetries() {
                prop_assert_eq!(first.inverse().apply(first.apply(point)), point);
                for next in keys.symmetries() {
                    prop_assert_eq!(first.then(next).apply(point), next.apply(first.apply(point)));
                }
            }
        }

        #[test]
        fn the_key_sees_the_side_to_move_but_not_the_move_order(game in games()) {
            prop_assert_eq!(diagram_key(&game, &cells(&game), game.turn()), PositionKey::of(&game));
            prop_assert_ne!(diagram_key(&game, &cells(&game), !game.turn()), PositionKey::of(&game));
        }

        #[test]
        fn the_key_sees_what_stands_on_each_point(game in games(), pick: Index) {
            prop_assume!(!game.stones().is_empty());
            let changed = *pick.get(game.stones());
            let keys = [Cell::Stone(Side::Black), Cell::Stone(Side::White), Cell::Dead].map(|contents| {
                let mut cells = cells(&game);
                cells.retain(|&(point, _)| point != changed);
                cells.push((changed, contents));
                diagram_key(&game, &cells, game.turn())
            });
            prop_assert_eq!(HashSet::from(keys).len(), 3);
        }
    }

    #[test]
    fn every_game_rule_and_size_has_its_own_key() {
        let keys: HashSet<PositionKey> = empty_boards().iter().map(PositionKey::of).collect();
        assert_eq!(keys.len(), empty_boards().len());
    }

    /// The keys of all positions that a game of tic-tac-toe can reach.
    fn tic_tac_toe_keys() -> Vec<PositionKey> {
        let mut seen = HashMap::new();
        let mut waiting = vec![Setting::classic(Variant::TICTACTOE).empty_position()];
        while let Some(position) = waiting.pop() {
            if seen.insert(cells(&position), PositionKey::of(&position)).is_none() {
                waiting.extend(position.open_points().map(|point| {
                    let mut next = position.clone();
                    next.play(point);
                    next
                }));
            }
        }
        seen.into_values().collect()
    }

    #[test]
    fn the_5478_positions_of_tic_tac_toe_have_765_keys_with_even_bits() {
        let keys = tic_tac_toe_keys();
        let distinct: HashSet<&PositionKey> = keys.iter().collect();
        assert_eq!((keys.len(), distinct.len()), (5478, 765));
        for bit in 0..u128::BITS {
            let ones = distinct.iter().filter(|key| (key.0 >> bit) & 1 == 1).count();
            // This allows five standard deviations either way.
            assert!((313..=452).contains(&ones), "bit {bit} is set in {ones} keys");
        }
    }

    #[test]
    fn keys_never_change() {
        let key = |variant, moves| PositionKey::of(&parse_game(moves, Setting::classic(variant)).unwrap()).0;
        assert_eq!(key(Variant::Gomoku(Rule::Renju), "h8i7j10"), 0xf61e_8bc0_371f_edbd_f3e4_cafc_8260_9982);
        assert_eq!(key(Variant::TICTACTOE, ""), 0xbcf0_5f1b_f10c_4d78_a3c3_d97a_1784_3841);
        assert_eq!(key(Variant::ConnectFour, "22"), 0x087c_a712_a22b_1824_f8c6_13a7_f1e5_848e);
    }
}
