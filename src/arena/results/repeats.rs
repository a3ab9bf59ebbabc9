//! Tells a game that has been played before, which is no further evidence.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::records::results::GameResult;
use crate::rules::Setting;
use crate::rules::notation::parse_pos;
use crate::rules::symmetry::Symmetry;

/// Equal for games of the same players, colours, moves and result, however they are turned or mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GameKey(u64);

impl GameKey {
    pub fn of(game: &GameResult, board: Setting) -> GameKey {
        let (variant, size) = (board.variant(), board.size());
        let mut hasher = DefaultHasher::new();
        (variant, size.width, size.height, &game.black, &game.white, game.result as u8).hash(&mut hasher);
        match parse_pos(&game.moves) {
            Ok(moves) if moves.iter().all(|&point| size.contains(point)) => {
                let image = |symmetry: Symmetry| {
                    moves.iter().map(move |&point| symmetry.apply(point)).map(|point| (point.x, point.y))
                };
                let least = Symmetry::all(variant, size).min_by(|&one, &other| image(one).cmp(image(other)));
                least.into_iter().flat_map(image).for_each(|point| point.hash(&mut hasher));
            }
            _ => game.moves.hash(&mut hasher),
        }
        GameKey(hasher.finish())
    }
}

/// The games that have been seen so far.
#[derive(Default)]
pub(crate) struct Seen(HashSet<GameKey>);

impl Seen {
    /// Notes these games, and says whether every one of them is new.
    pub fn are_new(&mut self, games: impl IntoIterator<Item = GameKey>) -> bool {
        games.into_iter().filter(|&game| !self.0.insert(game)).count() == 0
    }
}
