//! The oracles. They know the plain rules, and nothing of zones or threats.

use std::collections::HashMap;

use crate::proof::{Answer, NodeId, Proof};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Cell, Game, Point, Position, Side};

/// Playing a strategy out gives up after this many moves.
const MOST_MOVES: usize = 100_000;

#[derive(Default)]
pub struct Oracle(HashMap<Vec<Cell>, bool>);

impl Oracle {
    pub fn wins(&mut self, position: &mut Position, winner: Side) -> bool {
        if position.ending().is_some() {
            return position.winner() == Some(winner);
        }
        let cells: Vec<Cell> = position.size().points().map(|point| position.cell(point)).collect();
        if let Some(&wins) = self.0.get(&cells) {
            return wins;
        }
        let (mut points, is_to_move) =
            (Vec::from_iter(position.open_points()).into_iter(), position.turn() == winner);
        let wins_after = |point| after(position, point, |position| self.wins(position, winner));
        let wins = if is_to_move { points.any(wins_after) } else { points.all(wins_after) };
        self.0.insert(cells, wins);
        wins
    }
}

fn after(position: &mut Position, point: Point, look: impl FnOnce(&mut Position) -> bool) -> bool {
    position.play(point);
    let seen = look(position);
    position.undo(point);
    seen
}

pub fn has_five(position: &Position) -> bool {
    let (mover, mut board) = (position.turn(), position.clone());
    position.open_points().any(|point| after(&mut board, point, |board| board.winner() == Some(mover)))
}

/// Whether the strategy wins within `plies` against every reply. It is `None` if there are too many to try.
pub fn strategy_wins(proof: &Proof, plies: usize) -> Option<bool> {
    let mut player = Player { proof, moves: 0 };
    let (mut position, root) = (proof.claim.position.clone(), proof.strategy.root());
    let symmetry = Symmetry::identity(position.size());
    let wins = match position.turn() == proof.claim.winner {
        true => player.wins_by(&mut position, proof.strategy.answers(root).first(), symmetry, plies),
        false => player.beats_every_reply(&mut position, root, symmetry, plies),
    };
    (player.moves <= MOST_MOVES).then_some(wins)
}

struct Player<'a> {
    proof: &'a Proof,
    moves: usize,
}

impl Player<'_> {
    fn wins_by(
        &mut self,
        position: &mut Position,
        answer: Option<&Answer>,
        symmetry: Symmetry,
        plies: usize,
    ) -> bool {
        self.moves += position.empty_cells();
        if position.ending().is_some() || self.moves > MOST_MOVES {
            return position.winner() == Some(self.proof.claim.winner);
        }
        plies > 0
            && (has_five(position)
                || answer.is_some_and(|answer| {
                    let next = Symmetry::numbered(position.size(), answer.symmetry).then(symmetry);
                    let point = symmetry.apply(answer.play);
                    position.check(point).is_ok()
                        && after(position, point, |position| {
                            self.beats_every_reply(position, answer.next, next, plies - 1)
                        })
                }))
    }

    fn beats_every_reply(
        &mut self,
        position: &mut Position,
        node: NodeId,
        symmetry: Symmetry,
        plies: usize,
    ) -> bool {
        let answers = self.proof.strategy.answers(node);
        let answer_to =
            |reply| answers.iter().find(|answer| answer.reply.map(|point| symmetry.apply(point)) == reply);
        position.ending().is_none()
            && plies > 0
            && Vec::from_iter(position.open_points()).into_iter().all(|reply| {
                let answer = answer_to(Some(reply)).or(answer_to(None));
                after(position, reply, |position| self.wins_by(position, answer, symmetry, plies - 1))
            })
    }
}
