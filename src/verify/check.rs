//! Plays a strategy out against every reply that could matter. Each node is checked once.

use std::collections::HashMap;

use super::board::Board;
use super::zone::Zone;
use crate::proof::{Answer, NodeId, Proof, Strategy};
use crate::rules::notation::Notation;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Cell, Point, Side};

/// What is known of a sound proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verified {
    /// The game ends within this many moves.
    pub plies: usize,
    /// The same for each node, from its position.
    pub plies_by_node: Vec<u16>,
}

/// Where a proof fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hole {
    /// The moves from the empty board. `None` is a pass.
    pub line: Vec<Option<Point>>,
    pub fault: Fault,
}

impl Hole {
    pub fn describe(&self, notation: Notation) -> String {
        format!("the proof fails after {}: {}", notation.line_with_passes(&self.line), self.fault)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Fault {
    #[strum(to_string = "the winner has no move here")]
    Unanswered,
    #[strum(to_string = "the last move is on an occupied point")]
    Occupied,
    #[strum(to_string = "the last move is a foul")]
    Foul,
    #[strum(to_string = "the last move wins for the defender")]
    DefenderWins,
    #[strum(to_string = "the board is full")]
    Full,
    #[strum(to_string = "the proof goes on as in another position")]
    OtherPosition,
}

pub(crate) fn verify(Proof { claim, strategy }: &Proof) -> Result<Verified, Hole> {
    let mut uses = vec![0_u32; strategy.nodes()];
    let nodes = strategy.all_answers().iter().map(|answer| answer.next).filter(|&node| node != NodeId::LEAF);
    nodes.for_each(|node| uses[node.index()] = uses[node.index()].saturating_add(1));
    let mut checker = Checker {
        strategy,
        winner: claim.winner,
        board: Board::new(&claim.position, claim.winner),
        line: claim.position.stones().iter().copied().map(Some).collect(),
        uses,
        checked: HashMap::new(),
        plies_by_node: vec![0; strategy.nodes()],
    };
    let win = match claim.position.turn() == claim.winner {
        true => checker.winner_moves(strategy.answers(strategy.root()).first()),
        false => checker.defender_moves(strategy.root()),
    };
    match win {
        Ok(Win { plies, .. }) => Ok(Verified { plies, plies_by_node: checker.plies_by_node }),
        Err(fault) => Err(Hole { line: checker.line, fault }),
    }
}

/// The strategy wins within `plies` from the board, also with any extra stones that are harmless to `zone`.
#[derive(Clone)]
struct Win {
    zone: Zone,
    plies: usize,
}

struct Checker<'a> {
    strategy: &'a Strategy,
    winner: Side,
    board: Board,
    /// The moves on the board. A fault leaves them there.
    line: Vec<Option<Point>>,
    /// By node, how many answers have yet to lead to it.
    uses: Vec<u32>,
    /// The nodes that will be met again, with their stones.
    checked: HashMap<NodeId, (Vec<(Point, Cell)>, Win)>,
    plies_by_node: Vec<u16>,
}

impl Checker<'_> {
    /// Without an answer, the winner must have a five.
    fn winner_moves(&mut self, answer: Option<&Answer>) -> Result<Win, Fault> {
        let Some(answer) = answer else {
            return self.board.zone_of_five().map(|zone| Win { zone, plies: 1 }).ok_or(Fault::Unanswered);
        };
        self.line.push(Some(answer.play));
        self.check_empty(answer.play)?;
        let mut zone = self.board.zone_of_move(answer.play).ok_or(Fault::Foul)?;
        self.board.set(answer.play, Cell::Stone(self.winner));
        let next = self.next_node(answer)?;
        self.board.set(answer.play, Cell::Empty);
        self.line.pop();
        zone.merge(&next.zone);
        Ok(Win { zone, plies: next.plies + 1 })
    }

    fn defender_moves(&mut self, node: NodeId) -> Result<Win, Fault> {
        let mut unanswered: Vec<Point> = self.board.grid().empty_points().collect();
        if unanswered.is_empty() {
            return Err(Fault::Full);
        }
        let (pass, answers) = match self.strategy.answers(node) {
            [first, others @ ..] if first.reply.is_none() => (Some(self.after(None, Some(first))?), others),
            all => (self.board.zone_of_five().map(|zone| Win { zone, plies: 1 }), all),
        };
        // Where no pass is answered, every reply must be, and no extra stone is known to be harmless.
        let pass = pass.unwrap_or_else(|| Win { zone: Zone::new(self.board.grid().size(), 0), plies: 0 });
        unanswered.retain(|&reply| pass.zone.contains(reply));
        unanswered.retain(|&reply| answers.iter().all(|answer| answer.reply != Some(reply)));

        let (mut zone, mut plies) = (pass.zone.before_pass(), pass.plies);
        let listed = answers.iter().filter_map(|answer| Some((answer.reply?, Some(answer))));
        for (reply, answer) in listed.chain(unanswered.into_iter().map(|reply| (reply, None))) {
            if answer.is_none()
                && let Some(points) = self.board.points_of_foul(reply)
            {
                zone.reserve(points);
                continue;
            }
            let win = self.after(Some(reply), answer)?;
            zone.merge(&win.zone);
            plies = plies.max(win.plies);
        }
        // The leaf stands for many positions.
        self.plies_by_node[node.index()] = self.plies_by_node[node.index()].max(plies as u16 + 1);
        Ok(Win { zone, plies: plies + 1 })
    }

    /// The win after the defender's reply or pass.
    fn after(&mut self, reply: Option<Point>, answer: Option<&Answer>) -> Result<Win, Fault> {
        self.line.push(reply);
        if let Some(point) = reply {
            self.check_empty(point)?;
            if self.board.is_five(point, !self.winner) {
                return Err(Fault::DefenderWins);
            }
            self.board.set(point, Cell::Stone(!self.winner));
        }
        let win = self.winner_moves(answer)?;
        reply.into_iter().for_each(|point| self.board.set(point, Cell::Empty));
        self.line.pop();
        Ok(win)
    }

    /// Checks the node that `answer` leads to, unless that was done in an image of the same position.
    fn next_node(&mut self, &Answer { next, symmetry, .. }: &Answer) -> Result<Win, Fault> {
        if next == NodeId::LEAF {
            return self.defender_moves(next);
        }
        self.uses[next.index()] -= 1;
        let is_last_use = self.uses[next.index()] == 0;
        let Some((stones, win)) = self.checked.get(&next) else {
            let win = self.defender_moves(next)?;
            if !is_last_use {
                self.checked.insert(next, (self.stones(), win.clone()));
            }
            return Ok(win);
        };
        let (grid, symmetry) = (self.board.grid(), Symmetry::numbered(self.board.grid().size(), symmetry));
        let is_there = |&(point, stone): &(Point, Cell)| grid.get(symmetry.apply(point)) == stone;
        if stones.len() != self.stones().len() || !stones.iter().all(is_there) {
            return Err(Fault::OtherPosition);
        }
        let win = Win { zone: win.zone.transformed(symmetry), plies: win.plies };
        if is_last_use {
            self.checked.remove(&next);
        }
        Ok(win)
    }

    fn stones(&self) -> Vec<(Point, Cell)> {
        let grid = self.board.grid();
        grid.size()
            .points()
            .map(|point| (point, grid.get(point)))
            .filter(|cell| cell.1 != Cell::Empty)
            .collect()
    }

    fn check_empty(&self, point: Point) -> Result<(), Fault> {
        if self.board.grid().get(point) == Cell::Empty { Ok(()) } else { Err(Fault::Occupied) }
    }
}
