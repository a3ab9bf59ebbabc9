//! The history heuristic, with continuation history and counter moves. Moves that have cut off
//! earlier in this search get a higher policy.

use super::parameters::{Parameters, SIXTEENTHS};
use crate::gomoku::board::square::{SQUARES, Square};
use crate::gomoku::board::threats::Threat;
use crate::gomoku::board::{Board, MAX_PLY};
use crate::search::{Depth, PLY};

/// Records lie within this of zero.
pub(super) const RECORD_LIMIT: i32 = 1 << 10;
/// Squares sixteen apart share their records, which keeps the tables in cache.
const PLACES: usize = 16 * 16;
/// Off every board.
const NOWHERE: Square = Square::from_index(SQUARES - 1);

/// By place, how well a move has done.
type Records = [i16; PLACES];

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct SideHistory {
    anywhere: Records,
    /// By whether the move answered a threat.
    by_threat: [Records; 2],
    /// By the place of the opponent's last move.
    replies: [Records; PLACES],
    /// Likewise, the one move that last cut off.
    counters: [Square; PLACES],
}

pub(super) struct History {
    sides: Box<[SideHistory; 2]>,
    /// By ply, the move that last cut off or won.
    pub refutations: [Square; MAX_PLY + 1],
}

impl History {
    pub fn new() -> History {
        let mut sides: Box<[SideHistory; 2]> = bytemuck::zeroed_box();
        sides.iter_mut().for_each(|side| side.counters.fill(NOWHERE));
        History { sides, refutations: [NOWHERE; MAX_PLY + 1] }
    }

    /// Adds to each square's policy.
    #[inline(always)]
    pub fn adjust(
        &self,
        p: &Parameters,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) {
        let (ours, theirs) = (&self.sides[board.turn().index()], &self.sides[(!board.turn()).index()]);
        let last = last_place(board);
        let (by_threat, replies) =
            (&ours.by_threat[usize::from(threat != Threat::None)], &ours.replies[last]);
        let counter = ours.counters[last];
        for (policy, &square) in policies.iter_mut().zip(squares) {
            let at = place(square);
            let learned = i32::from(ours.anywhere[at]) * p.history_bonus
                + i32::from(theirs.anywhere[at]) * p.their_history_bonus
                + i32::from(by_threat[at]) * p.threat_history_bonus
                + i32::from(replies[at]) * p.reply_history_bonus;
            *policy +=
                (learned >> RECORD_LIMIT.ilog2()) + if square == counter { p.counter_bonus } else { 0 };
        }
    }

    /// Learns that `best` cut off at `depth`, and that the others that were `tried` had failed to.
    #[inline(always)]
    pub fn reward(
        &mut self,
        p: &Parameters,
        board: &Board,
        threat: Threat,
        best: Square,
        tried: &[Square],
        depth: Depth,
    ) {
        let (ours, last) = (&mut self.sides[board.turn().index()], last_place(board));
        (self.refutations[board.ply()], ours.counters[last]) = (best, best);
        let bonus = (p.history_step + p.history_step_per_ply * depth / PLY).max(0);
        for &square in tried {
            let (at, change) =
                (place(square), if square == best { bonus } else { -bonus * p.history_penalty / SIXTEENTHS });
            nudge(&mut ours.anywhere[at], change);
            nudge(&mut ours.by_threat[usize::from(threat != Threat::None)][at], change);
            nudge(&mut ours.replies[last][at], change * p.reply_history_rate / SIXTEENTHS);
        }
    }
}

/// Moves a record by `change`, less and less as it nears its limit.
#[inline(always)]
pub(super) fn nudge(record: &mut i16, change: i32) {
    let change = change.clamp(-RECORD_LIMIT / 4, RECORD_LIMIT / 4);
    *record += (change - i32::from(*record) * change.abs() / RECORD_LIMIT) as i16;
}

#[inline(always)]
fn place(square: Square) -> usize {
    square.y() % 16 * 16 + square.x() % 16
}

#[inline(always)]
fn last_place(board: &Board) -> usize {
    place(board.last_moves()[0].unwrap_or(NOWHERE))
}
