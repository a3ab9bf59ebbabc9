//! A bound with no search: what the side that has just moved gets by answering in the same column.
//!
//! With an even number of empty cells, that *follower* can claim every cell that has an even number
//! above it, unless it is playable now. Those playable ones come in pairs, so when the mover takes
//! one the follower takes another, and never runs out of answers. This is Allis' claimeven.
//!
//! With an odd number, the follower needs a threat on one of the other cells. In that column it
//! claims the other cells instead, and the game ends before the odd one out, on top, is reached.

use crate::connect4::bitboard::Bitboard;
use crate::connect4::layout::{Bits, Layout, rows_within};
use crate::connect4::value::Value;

/// The most that the side to move can get; infinite if following up does not stop it.
/// Free of branches, so that it can be worked out for all moves at once.
#[inline(always)]
pub(super) fn most<L: Layout>(layout: &L, board: &Bitboard<L::Bits>) -> Value {
    let waiting = layout.cells() & !board.filled() & !layout.playable(board.filled());
    let odd_threats = board.other_threats & waiting & !layout.even_cells();
    let odd = board.empty % 2 != 0;
    let switch = if odd { odd_threats ^ odd_threats.without_first() } else { L::Bits::NONE };
    let switched_guard = (layout.cells() + switch) & layout.guards();
    let claimed = waiting & (layout.even_cells() ^ (switched_guard - (switched_guard >> layout.height())));

    let (follower, threats) = (board.other | claimed, board.other_threats & claimed);
    let mover = layout.cells() & layout.up_to(threats) & !follower;
    let [level, rising, falling] = layout.crossing_steps();
    // A row of the mover's comes too late if the follower has one right below it.
    let in_time = |step| rows_within(mover, step) & layout.up_to(rows_within(follower, step));
    let mover_rows = rows_within(mover, 1) | in_time(level) | in_time(rising) | in_time(falling);

    // The cells above the follower's row are still empty when it wins, and so are its other threats.
    let by_left_end = rows_within(follower, level) | rows_within(follower, falling);
    let highest_cells = by_left_end | rows_within(follower, rising) << 3;
    let has_room = |room| i32::from((highest_cells & layout.with_room_above(room)).any());
    let from_below_threats = threats >> 1 | layout.cells() & !layout.up_to(threats >> 1);
    let win = (has_room(0) + has_room(2) + has_room(4)).max(from_below_threats.count() >> 1);

    if mover_rows.any() | (odd & !switch.any()) { Value::INFINITE } else { Value(-win) }
}
