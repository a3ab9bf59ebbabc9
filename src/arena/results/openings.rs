//! The results of each opening.

use std::collections::{HashMap, HashSet};

use crate::records::results::GameResult;
use crate::report::tournament::{Colours, OpeningReport};
use crate::rules::notation::{parse_pos, pos};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Position, Setting};

#[derive(Default)]
struct Opening {
    moves: String,
    colours: Colours,
    /// The engines that have had black and white in it.
    seatings: HashSet<[usize; 2]>,
}

#[derive(Default)]
pub(super) struct OpeningTallies {
    openings: Vec<Opening>,
    places: HashMap<PositionKey, usize>,
}

impl OpeningTallies {
    /// `seating` has the engines of black and white. A game from the empty board has no opening.
    pub fn add(&mut self, game: &GameResult, board: Setting, seating: [usize; 2]) {
        let moves = parse_pos(&game.moves).unwrap_or_default();
        let Some(moves @ [_, ..]) = moves.get(..game.opening) else { return };
        let Ok(position) = Position::from_moves(board.variant(), board.size(), moves) else { return };
        let place = *self.places.entry(PositionKey::of(&position)).or_insert_with(|| {
            self.openings.push(Opening { moves: pos(moves), ..Opening::default() });
            self.openings.len() - 1
        });
        self.openings[place].colours.add(game.result);
        self.openings[place].seatings.insert(seating);
    }

    pub fn report(&self) -> Vec<OpeningReport> {
        let report = |Opening { moves, colours, seatings }: &Opening| {
            let kinds =
                [colours.black, colours.white, colours.draws].into_iter().filter(|&count| count > 0).count();
            let has_pair = seatings.iter().any(|&[black, white]| seatings.contains(&[white, black]));
            OpeningReport { moves: moves.clone(), colours: *colours, decides_nothing: kinds == 1 && has_pair }
        };
        self.openings.iter().map(report).collect()
    }
}
