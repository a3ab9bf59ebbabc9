//! The results of each opening.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::records::results::{GameNumber, GameResult};
use crate::report::tournament::{Colours, OpeningReport};
use crate::rules::notation::{parse_pos, pos};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Position, Setting};

#[derive(Default)]
struct Opening {
    /// Its first game in the schedule, and its moves there.
    first: Option<(GameNumber, String)>,
    colours: Colours,
    /// The engines that have had black and white in it.
    seatings: HashSet<[usize; 2]>,
}

#[derive(Default)]
pub(super) struct OpeningTallies {
    openings: HashMap<PositionKey, Opening>,
}

impl OpeningTallies {
    /// `seating` has the engines of black and white. A game from the empty board has no opening.
    pub fn add(&mut self, game: &GameResult, board: Setting, seating: [usize; 2]) {
        let moves = parse_pos(&game.moves).unwrap_or_default();
        let Some(moves @ [_, ..]) = moves.get(..game.opening) else { return };
        let Ok(position) = Position::from_moves(board.variant(), board.size(), moves) else { return };
        let opening = self.openings.entry(PositionKey::of(&position)).or_default();
        opening.first = opening.first.take().into_iter().chain([(game.number, pos(moves))]).min();
        opening.colours.add(game.result);
        opening.seatings.insert(seating);
    }

    pub fn report(&self) -> Vec<OpeningReport> {
        let report = |Opening { first, colours, seatings }: &Opening| {
            let kinds =
                [colours.black, colours.white, colours.draws].into_iter().filter(|&count| count > 0).count();
            let has_pair = seatings.iter().any(|&[black, white]| seatings.contains(&[white, black]));
            OpeningReport {
                moves: first.clone().map(|first| first.1).unwrap_or_default(),
                colours: *colours,
                decides_nothing: kinds == 1 && has_pair,
            }
        };
        self.openings.values().sorted_by_key(|opening| &opening.first).map(report).collect()
    }
}
