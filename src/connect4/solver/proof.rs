//! One thread's search for the answer to one question: is this position worth at least `goal`?
//!
//! An answer of `goal` or more is a lower bound on the value, and a smaller one is an upper bound.
//!
//! A node looks at all of its moves before it searches any, from the cheapest test to the dearest.
//! Each test is a loop over the columns with no branches, which compiles to one pass of vector code.

use std::sync::atomic::Ordering::Relaxed;

use super::follow_up;
use super::table::{Hash, SHORT_PROOF_PLIES, Slots, View};
use super::team::{Busy, Team};
use crate::connect4::bitboard::Bitboard;
use crate::connect4::layout::{Bits, COLUMN_SLOTS, Layout};
use crate::connect4::order::{ATTACK, DEFENCE};
use crate::connect4::value::{Bounds, Value};
use crate::platform::simd::Simd;
use crate::search::worker::Stopped;

/// With fewer plies left to decide the question, a search is faster than a look at the table.
const REMEMBERED_PLIES: i32 = 4;
/// With fewer, a search is too short to share among threads.
const SHARED_PLIES: i32 = SHORT_PROOF_PLIES + 2;

pub(super) type Answer = Result<Value, Stopped>;

pub(super) struct Prover<'a, L, S> {
    layout: &'a L,
    simd: S,
    /// The width, rounded up to whole vectors. It is zero where a vector holds fewer than four
    /// boards, and then moves go one by one.
    lanes: usize,
    table: View<'a>,
    team: &'a Team<'a>,
    nodes: u64,
    /// How many of `nodes` the team has counted.
    published: u64,
    next_check: u64,
}

/// A position with two or more safe moves, and what has been worked out for each column.
struct Node<'b, B> {
    board: &'b Bitboard<B>,
    goal: Value,
    moves: B,
    /// The mover's threats after each move.
    threats: [B; COLUMN_SLOTS],
    /// See [`plies_to_decide`].
    plies: i32,
    /// Where the positions after the moves are remembered, if they are.
    table: Option<Slots<'b>>,
    /// Of the position after each move, if there is a `table`.
    hashes: [Hash; COLUMN_SLOTS],
}

impl<'a, L: Layout, S: Simd> Prover<'a, L, S> {
    /// `vector_bytes` is the size of `simd`'s registers, or 0.
    pub fn new(layout: &'a L, simd: S, vector_bytes: usize, table: View<'a>, team: &'a Team<'a>) -> Self {
        let lanes = match size_of::<L::Bits>() {
            8 if vector_bytes >= 32 => usize::from(layout.size().width).next_multiple_of(vector_bytes / 8),
            _ => 0,
        };
        Prover { layout, simd, lanes, table, team, nodes: 0, published: 0, next_check: 0 }
    }

    pub fn run(mut self, board: &Bitboard<L::Bits>, goal: Value) -> Answer {
        let answer = self.visit(*board, goal, None);
        self.team.nodes.fetch_add(self.nodes - self.published, Relaxed);
        answer
    }

    /// Plays out forced moves, and searches what is left. `tested` is the position's hash, if the
    /// table and the follow-up have just been tried on it.
    #[inline(always)]
    fn visit(&mut self, mut board: Bitboard<L::Bits>, mut goal: Value, mut tested: Option<Hash>) -> Answer {
        let mut sign = 1;
        let answer = loop {
            self.count_node()?;
            if let Some(answer) = board.plain_bounds(self.layout).answer(goal) {
                break answer;
            }
            let moves = board.safe_moves(self.layout);
            if moves.without_first().any() {
                let tested = if let Some(hash) = tested { Err(hash) } else { self.test(&board, goal) };
                break match tested {
                    Ok(answer) => answer,
                    Err(hash) => self.search(&board, goal, hash)?,
                };
            }
            (board, goal, sign, tested) = (board.after(self.layout, moves), goal.opposed(), -sign, None);
        };
        Ok(Value(sign * answer.0))
    }

    /// The answer if the follow-up or the table has it, or else the position's hash.
    #[inline(always)]
    fn test(&self, board: &Bitboard<L::Bits>, goal: Value) -> Result<Value, Hash> {
        let plies = plies_to_decide(board, goal);
        if plies < REMEMBERED_PLIES {
            return Err(Hash::UNUSED);
        }
        let hash = Hash::of::<L>(board.shared_key(self.layout));
        self.table.part(plies).prefetch::<L>(hash);
        match follow_up::most(self.layout, board) {
            most if most < goal => Ok(most),
            _ => self.table.part(plies).probe::<L>(hash).answer(goal).ok_or(hash),
        }
    }

    fn search(&mut self, board: &Bitboard<L::Bits>, goal: Value, hash: Hash) -> Answer {
        self.simd.enter(
            #[inline(always)]
            || {
                let plies = plies_to_decide(board, goal);
                let mut node = Node {
                    board,
                    goal,
                    moves: board.safe_moves(self.layout),
                    threats: [L::Bits::NONE; COLUMN_SLOTS],
                    hashes: [Hash::UNUSED; COLUMN_SLOTS],
                    plies,
                    table: if plies > REMEMBERED_PLIES { Some(self.table.part(plies - 1)) } else { None },
                };
                if let Some(table) = node.table {
                    self.hash_moves(&mut node, table);
                }
                if self.wins_in_three(&mut node) {
                    return Ok(Value::win_in(3, board.empty));
                }
                if Value::win_in(5, board.empty) < goal {
                    return Ok(Value::win_in(5, board.empty));
                }
                if let Some(answer) = self.wins_by_following_up(&node) {
                    return Ok(answer);
                }
                let nodes_before = self.nodes;
                let answer = self.search_moves(&node, hash)?;
                if plies >= REMEMBERED_PLIES {
                    self.table.part(plies).store::<L>(
                        hash,
                        Bounds::from_answer(answer, goal),
                        self.nodes - nodes_before,
                    );
                }
                Ok(answer)
            },
        )
    }

    /// Calls `look` with each move's column and cell. Vector code also passes empty sets of cells.
    #[inline(always)]
    fn for_each_move(&self, mut moves: L::Bits, mut look: impl FnMut(usize, L::Bits)) {
        if self.lanes > 0 {
            // The count is hidden from the compiler, which would otherwise unroll the loop and not vectorise it.
            for column in 0..self.lanes.min(L::MOST_LANES) {
                look(column, moves & self.layout.columns()[column]);
            }
        } else {
            while moves.any() {
                look(self.layout.column_of(moves) % COLUMN_SLOTS, moves ^ moves.without_first());
                moves = moves.without_first();
            }
        }
    }

    /// Whether a move leaves the opponent no safe one. Works out the threats after each.
    #[inline(always)]
    fn wins_in_three(&self, node: &mut Node<L::Bits>) -> bool {
        let (layout, mut winning) = (self.layout, L::Bits::NONE);
        self.for_each_move(
            node.moves,
            #[inline(always)]
            |column, cell| {
                let after = node.board.after(layout, cell);
                node.threats[column] = after.other_threats;
                winning = winning | if after.safe_moves(layout).any() { L::Bits::NONE } else { cell };
            },
        );
        winning.any()
    }

    /// Starts loading each move's slots, and drops moves that only mirror another.
    #[inline(always)]
    fn hash_moves(&self, node: &mut Node<L::Bits>, table: Slots) {
        let layout = self.layout;
        // A move adds its cell to the key that the opponent would have now.
        let key = node.board.after_known(L::Bits::NONE, L::Bits::NONE).key(layout);
        let (mirrored_key, mirrored_moves) = (layout.mirror(key), layout.mirror(node.moves));
        let mut moves = node.moves;
        while moves.any() {
            let (column, cell) = (layout.column_of(moves) % COLUMN_SLOTS, moves ^ moves.without_first());
            let opposite = (usize::from(layout.size().width) - 1 - column) % COLUMN_SLOTS;
            let mirrored = mirrored_key + (mirrored_moves & layout.columns()[opposite]);
            node.hashes[column] = Hash::of::<L>((key + cell).min(mirrored));
            table.prefetch::<L>(node.hashes[column]);
            if key == mirrored_key && column > opposite {
                node.moves = node.moves ^ cell;
            }
            moves = moves ^ cell;
        }
    }

    #[inline(always)]
    fn wins_by_following_up(&self, node: &Node<L::Bits>) -> Option<Value> {
        let (layout, mut least) = (self.layout, -Value::INFINITE.0);
        self.for_each_move(
            node.moves,
            #[inline(always)]
            |column, cell| {
                let most = follow_up::most(layout, &node.board.after_known(cell, node.threats[column]));
                least = least.max(if cell.any() { -most.0 } else { -Value::INFINITE.0 });
            },
        );
        Some(Value(least)).filter(|&least| least >= node.goal)
    }

    /// Each move's merit, with its column in the low bits.
    #[inline(always)]
    fn rank_moves(&self, node: &Node<L::Bits>) -> [i32; COLUMN_SLOTS] {
        let (layout, mut ranks) = (self.layout, [0; COLUMN_SLOTS]);
        let weights = if node.goal > Value::DRAW { &ATTACK } else { &DEFENCE };
        self.for_each_move(
            node.moves,
            #[inline(always)]
            |column, cell| {
                let after = node.board.after_known(cell, node.threats[column]);
                ranks[column] =
                    weights.merit(layout, column, cell, &after) * COLUMN_SLOTS as i32 + column as i32;
            },
        );
        ranks
    }

    #[inline(always)]
    fn search_moves(&mut self, node: &Node<L::Bits>, hash: Hash) -> Answer {
        // Ranking comes first, to give the table's slots time to arrive.
        let ranks = self.rank_moves(node);
        let (mut best, mut moves, mut open) = (-Value::INFINITE, node.moves, MoveList::EMPTY);
        while moves.any() {
            let column = self.layout.column_of(moves) % COLUMN_SLOTS;
            let known = match node.table {
                Some(table) => -table.probe::<L>(node.hashes[column]),
                None => Bounds::UNKNOWN,
            };
            match known.answer(node.goal) {
                Some(answer) if answer >= node.goal => return Ok(answer),
                Some(answer) => best = best.max(answer),
                None => open.push(ranks[column]),
            }
            moves = moves.without_first();
        }
        if let Some(busy) = &self.team.busy
            && node.plies >= SHARED_PLIES
        {
            return Ok(best.max(self.share_moves(node, hash, open, busy)?));
        }
        while best < node.goal
            && let Some(column) = open.take_best()
        {
            best = best.max(self.try_move(node, column, Some(node.hashes[column]))?);
        }
        Ok(best)
    }

    /// Searches the favourite, and then first those moves that no other thread is inside (ABDADA).
    #[inline(never)]
    fn share_moves(&mut self, node: &Node<L::Bits>, hash: Hash, mut open: MoveList, busy: &Busy) -> Answer {
        let (mut best, mut put_off, mut is_favourite) = (-Value::INFINITE, MoveList::EMPTY, true);
        while best < node.goal {
            let column = match open.take_best() {
                Some(column) if !is_favourite && busy.contains(node.hashes[column]) => {
                    put_off.push(open.len as i32 * COLUMN_SLOTS as i32 + column as i32);
                    continue;
                }
                next => match next.or_else(|| put_off.take_best()) {
                    Some(column) => column,
                    None => break,
                },
            };
            if let Some(answer) = self.table.part(node.plies).probe::<L>(hash).answer(node.goal) {
                return Ok(answer);
            }
            busy.insert(node.hashes[column]);
            best = best.max(self.try_move(node, column, None)?);
            busy.remove(node.hashes[column]);
            is_favourite = false;
        }
        Ok(best)
    }

    #[inline(always)]
    fn try_move(&mut self, node: &Node<L::Bits>, column: usize, tested: Option<Hash>) -> Answer {
        let after = node.board.after_known(node.moves & self.layout.columns()[column], node.threats[column]);
        Ok(-self.visit(after, node.goal.opposed(), tested)?)
    }

    #[inline(always)]
    fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes == self.next_check {
            let fresh = self.nodes - std::mem::replace(&mut self.published, self.nodes);
            self.next_check += self.team.allowance(fresh)?;
        }
        self.nodes += 1;
        Ok(())
    }
}

/// The plies within which the side that needs a win must get it.
#[inline(always)]
fn plies_to_decide<B>(board: &Bitboard<B>, goal: Value) -> i32 {
    let needed = if goal > Value::DRAW { goal } else { goal - 1 };
    needed.plies_to_end(board.empty)
}

/// Ranks, each with its column in the low bits. Most nodes need only the best, so none are sorted.
struct MoveList {
    ranks: [i32; COLUMN_SLOTS],
    len: usize,
}

impl MoveList {
    const EMPTY: MoveList = MoveList { ranks: [0; COLUMN_SLOTS], len: 0 };

    #[inline(always)]
    fn push(&mut self, rank: i32) {
        self.ranks[self.len % COLUMN_SLOTS] = rank;
        self.len += 1;
    }

    /// The column of the highest rank.
    #[inline(always)]
    fn take_best(&mut self) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        let mut best = self.ranks[self.len % COLUMN_SLOTS];
        for rank in &mut self.ranks[..self.len] {
            (*rank, best) = (best.min(*rank), best.max(*rank));
        }
        Some(best.rem_euclid(COLUMN_SLOTS as i32) as usize)
    }
}
