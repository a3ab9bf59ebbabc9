//! A player's library of sure wins, as the prover follows it: a set of positions, in any order of moves.

use std::collections::HashSet;

use anyhow::Result;

use crate::proof::Claim;
use crate::prove::{Book, Line};
use crate::records::positions::for_each;
use crate::records::{Evaluation, NodeId, Record};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Game, Point, Position, Setting, Side};

#[derive(Default)]
pub(crate) struct Library {
    positions: HashSet<PositionKey>,
    /// Those whose last move the library calls lost, drawn or blocked.
    rejected: HashSet<PositionKey>,
}

impl Library {
    /// Takes in the positions of a record, as positions of `setting`.
    pub fn add(&mut self, record: &Record, setting: Setting) -> Result<()> {
        for_each(record, |node, diagram| {
            let key = diagram.keys(setting).key();
            let is_rejected =
                |it: Evaluation| it.mark() == Some('x') || matches!(it.verdict(), Some('l' | 'd'));
            self.rejected.extend(record.tree.evaluation(node).is_some_and(is_rejected).then_some(key));
            self.positions.insert(key);
            Ok(())
        })
        .map(drop)
    }

    /// The moves with which every line of `records` begins.
    pub fn trunk(records: &[Record]) -> Vec<Point> {
        let trunk = |Record { tree, .. }: &Record| {
            let unbranched = tree.line_from(NodeId::ROOT).take_while(|&node| !tree.is_variation(node));
            let plays = (0..).zip(unbranched.filter_map(|node| tree.play(node)));
            plays
                .map_while(|(ply, play)| play.point.filter(|_| play.side == Side::after(ply)))
                .collect::<Vec<_>>()
        };
        let shared = |one: Vec<Point>, other: Vec<Point>| {
            one.into_iter().zip(other).map_while(|(one, other)| (one == other).then_some(one)).collect()
        };
        records.iter().map(trunk).reduce(shared).unwrap_or_default()
    }

    /// A line to each of the winner's moves that the library has after the claim's position.
    pub fn lines(&self, claim: &Claim) -> Vec<Line> {
        let (mut lines, mut seen) = (Vec::new(), HashSet::new());
        let mut open = vec![(claim.position.clone(), Line::new())];
        while let Some((position, line)) = open.pop() {
            let (keys, is_the_winners) = (Keys::of(&position), position.turn() == claim.winner);
            let moves: Line = match is_the_winners {
                true => self.moves(&position).into_iter().map(Some).collect(),
                false => position.open_points().map(Some).chain([None]).collect(),
            };
            for point in moves.into_iter().rev() {
                let key = keys.after_move_or_pass(point).key();
                if self.positions.contains(&key) && seen.insert(key) {
                    let mut after =
                        position.reopened(if point.is_some() { position.turn() } else { claim.winner });
                    point.into_iter().for_each(|point| after.play(point));
                    open.extend(after.ending().is_none().then(|| (after, [&line[..], &[point]].concat())));
                }
            }
            lines.extend((!is_the_winners && !line.is_empty()).then_some(line));
        }
        lines
    }
}

impl Book for Library {
    fn moves(&self, position: &Position) -> Vec<Point> {
        let keys = Keys::of(position);
        let is_listed = |key| self.positions.contains(&key) && !self.rejected.contains(&key);
        position.open_points().filter(|&point| is_listed(keys.after(point).key())).collect()
    }
}
