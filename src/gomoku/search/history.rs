//! The history heuristic, with continuation history and counter moves. Moves that have cut off
//! earlier in this game get a higher policy.

use super::parameters::{Parameters, SIXTEENTHS};
use crate::gomoku::board::square::{SQUARES, STRIDE, Square};
use crate::gomoku::board::threats::Threat;
use crate::gomoku::board::{Board, MAX_PLY};
use crate::platform::simd::{LANES, Row, Simd};
use crate::search::{Depth, PLY};

/// Records lie within this of zero.
pub(super) const RECORD_LIMIT: i32 = 1 << 10;
/// Squares sixteen apart share their records, which keeps the tables in cache.
const SIDE: usize = 16;
const PLACES: usize = SIDE * SIDE;
/// Off every board.
const NOWHERE: Square = Square::from_index(SQUARES - 1);

/// By place, how well a move has done.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Records([Row; PLACES / LANES]);

impl Records {
    #[inline(always)]
    fn nudge(&mut self, place: usize, change: i32) {
        nudge(&mut self.0[place / LANES].0[place % LANES], change);
    }
}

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
    /// Room for what [`History::adjust`] adds, by square. Lower rows share it with the first [`SIDE`].
    bonuses: [i16; SIDE * STRIDE],
    /// By ply, the move that last cut off or won.
    pub refutations: [Square; MAX_PLY + 1],
}

impl History {
    pub fn new() -> History {
        let mut sides: Box<[SideHistory; 2]> = bytemuck::zeroed_box();
        sides.iter_mut().for_each(|side| side.counters.fill(NOWHERE));
        History { sides, bonuses: [0; _], refutations: [NOWHERE; MAX_PLY + 1] }
    }

    /// Adds to each square's policy.
    #[inline(always)]
    pub fn adjust(
        &mut self,
        simd: impl Simd,
        p: &Parameters,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) {
        let (ours, last) = (&self.sides[board.turn().index()], last_place(board));
        let (by_threat, replies) =
            (&ours.by_threat[usize::from(threat != Threat::None)], &ours.replies[last]);
        // Weighing every record by vectors costs less than weighing those of the squares one by one.
        for (at, rows) in self.bonuses.as_chunks_mut::<{ 2 * STRIDE }>().0.iter_mut().enumerate() {
            let mut bonuses = simd.splat([0; 2]);
            for (records, weight) in [
                (&ours.anywhere, p.history_bonus),
                (by_threat, p.threat_history_bonus),
                (replies, p.reply_history_bonus),
            ] {
                let records = simd.shift_left::<4>(simd.load(&records.0[at]));
                bonuses = simd.add(bonuses, simd.mul_high(records, simd.splat([2 * weight as i16; 2])));
            }
            let [upper, lower]: [[i16; SIDE]; 2] = bytemuck::cast(simd.store(bonuses));
            *rows = bytemuck::cast([upper, upper, lower, lower]);
        }
        self.bonuses[ours.counters[last].index() % (SIDE * STRIDE)] += p.counter_bonus as i16;
        for (policy, &square) in policies.iter_mut().zip(squares) {
            *policy += i32::from(self.bonuses[square.index() % (SIDE * STRIDE)]);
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
        let bonus = p.history_step + p.history_step_per_ply * depth / PLY;
        for &square in tried {
            let (at, change) =
                (place(square), if square == best { bonus } else { -bonus * p.history_penalty / SIXTEENTHS });
            ours.anywhere.nudge(at, change);
            ours.by_threat[usize::from(threat != Threat::None)].nudge(at, change);
            ours.replies[last].nudge(at, change * p.reply_history_rate / SIXTEENTHS);
        }
    }
}

/// Moves a record by `change`, less and less as it nears its limit.
#[inline(always)]
pub(super) fn nudge(record: &mut i16, change: i32) {
    let change = change.clamp(-RECORD_LIMIT / 4, RECORD_LIMIT / 4);
    *record += (change - i32::from(*record) * change.abs() / RECORD_LIMIT) as i16;
}

/// Fibonacci hashing, to below `slots`, which is a power of two.
#[inline(always)]
pub(super) fn hash(key: u64, slots: usize) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - slots.ilog2())) as usize
}

#[inline(always)]
fn place(square: Square) -> usize {
    square.y() % SIDE * SIDE + square.x() % SIDE
}

#[inline(always)]
fn last_place(board: &Board) -> usize {
    place(board.last_moves()[0].unwrap_or(NOWHERE))
}
