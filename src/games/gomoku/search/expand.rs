//! A node's move loop: which moves are searched, and how deeply.

use super::moves::{Ranked, log2};
use super::node::{Kind, Node};
use super::{HOPELESS, Searcher};
use crate::games::gomoku::eval::BIT;
use crate::games::gomoku::shape::Force;
use crate::games::gomoku::simd::Simd;
use crate::games::gomoku::square::{Square, SquareSet};
use crate::games::gomoku::threats::Threat;
use crate::search::table::{Bound, Entry};
use crate::search::worker::{Searched, Stopped, Worker};
use crate::search::{Depth, PLY, SCORE_PER_LOGIT, Score, Window};

/// The moves of a node whose history is marked down when a later one cuts off.
const REMEMBERED: usize = 8;

/// The state of a move loop.
struct Progress {
    window: Window,
    best: Score,
    best_move: Option<Square>,
    searched: usize,
    first_moves: [Square; REMEMBERED],
}

impl Progress {
    fn new(window: Window, best: Score) -> Progress {
        Progress { window, best, best_move: None, searched: 0, first_moves: Default::default() }
    }

    fn is_cut(&self) -> bool {
        self.best >= self.window.beta
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Searches the node's moves, and stores the result.
    pub(super) fn expand(&mut self, worker: &mut Worker, node: Node, entry: Option<Entry>) -> Searched {
        self.simd.enter(
            #[inline(always)]
            || {
                let (ply, us) = (self.board.ply(), self.board.turn());
                let replies = self.board.replies(self.simd, node.threat);
                // A move that ignores the threat loses this soon; with no legal move, black must foul.
                let floor =
                    Score::loss_in(ply + if replies.is_some() { node.threat.plies_to_loss() } else { 1 });
                let mut progress = Progress::new(node.window, floor);
                let mut moves = replies.unwrap_or(*self.board.empty());

                let stored = entry.and_then(|entry| entry.best).map(|index| Square::from_index(index.into()));
                let stored =
                    stored.filter(|&square| moves.contains(square) && !self.board.is_foul(square, us));
                if let Some((square, entry)) = stored.zip(entry) {
                    moves.remove(square);
                    let rivals = self.best_rival(worker, &node, &entry, &moves, replies.is_some())?;
                    if let Some(Rivals::Reach(score)) = rivals
                        && score >= node.window.beta
                    {
                        return Ok(score);
                    }
                    let extension = if rivals == Some(Rivals::FallShort) {
                        self.parameters.singular_extension
                    } else {
                        0
                    };
                    let node = Node { depth: node.depth + extension, ..node };
                    self.search_move_of(worker, &node, Ranked { square, surprise: 0 }, &mut progress)?;
                }
                if !progress.is_cut() {
                    self.search_moves(worker, &node, &moves, replies.is_some(), &mut progress)?;
                }

                if let Some(best) = progress.best_move.filter(|_| progress.is_cut()) {
                    self.reward(best, &progress.first_moves[..progress.searched.min(REMEMBERED)], node.depth);
                }
                let entry = Entry {
                    score: progress.best,
                    bound: Bound::of(progress.best, node.window),
                    depth: node.depth,
                    evaluation: Some(node.evaluation),
                    best: progress.best_move.or(stored).map(|square| square.index() as u16),
                };
                worker.table.store(self.board.key(), ply, entry);
                Ok(progress.best)
            },
        )
    }

    /// Searches `moves`. Unless they are `forced`, those far from the stones come last, for a proof only.
    fn search_moves(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        moves: &SquareSet,
        forced: bool,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        self.simd.enter(
            #[inline(always)]
            || {
                let mut batch = *moves;
                if !forced {
                    batch &= &self.board.candidates();
                }
                let mut rest = Some(moves.without(&batch));
                loop {
                    let mark = self.ordering.mark();
                    let searched = self.search_batch(worker, node, &batch, progress);
                    self.ordering.release(mark);
                    searched?;
                    match rest.take() {
                        Some(far) if progress.best.is_loss() && !progress.is_cut() && !far.is_empty() => {
                            batch = far
                        }
                        _ => return Ok(()),
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn search_batch(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        moves: &SquareSet,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        let (p, us) = (self.parameters, self.board.turn());
        let width = self.width(node.depth);
        let surprise_limit = p.surprise_limit + p.surprise_limit_per_ply * node.depth / PLY;
        let mut list = self.rank_moves(moves, node.threat);
        while !progress.is_cut() {
            let is_losing = progress.best.is_loss();
            let searched = progress.searched as i32 * 16;
            if !is_losing && searched >= width {
                break;
            }
            let Some(ranked) = self.ordering.next(&mut list) else { break };
            if !is_losing && ranked.surprise > surprise_limit {
                break;
            }
            // Proving a loss takes every move. Unless the window asks for proof, many are enough.
            if is_losing
                && node.window.alpha >= HOPELESS
                && searched >= width + p.width_when_losing.max(0)
                && node.threat == Threat::None
            {
                progress.best = HOPELESS;
                break;
            }
            if !self.board.is_foul(ranked.square, us) {
                self.search_move_of(worker, node, ranked, progress)?;
            }
        }
        Ok(())
    }

    /// How many moves deserve a search at `depth`, in sixteenths.
    #[inline(always)]
    pub(super) fn width(&self, depth: Depth) -> i32 {
        let p = self.parameters;
        p.width + p.width_per_ply * depth / PLY + p.width_per_ply_squared * depth * depth / (PLY * PLY)
    }

    /// Principal variation search: later moves get a shallower look, and a full one only if they pass it.
    #[inline(always)]
    fn search_move_of(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        ranked: Ranked,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        let (square, window) = (ranked.square, progress.window);
        let depth = node.depth - self.cost(node.threat, square);
        let (is_late, is_pv) = (progress.searched > 0, node.kind == Kind::Pv);
        let score = 'score: {
            let scout = Window::above(window.alpha);
            let reduction =
                if is_late { self.reduction(node, ranked, progress.searched).min(depth) } else { 0 };
            if reduction > 0 {
                let score = self.try_move(worker, square, Kind::Cut, depth - reduction, scout)?;
                if score <= window.alpha || score.is_win() && !is_pv {
                    break 'score score;
                }
            }
            if is_late && is_pv {
                let score = self.try_move(worker, square, Kind::Cut, depth, scout)?;
                if score <= window.alpha {
                    break 'score score;
                }
            }
            self.try_move(worker, square, node.kind.first_child(), depth, window)?
        };

        progress.first_moves[progress.searched.min(REMEMBERED - 1)] = square;
        progress.searched += 1;
        progress.best = progress.best.max(score);
        if score > window.alpha {
            (progress.window.alpha, progress.best_move) = (score, Some(square));
            if node.kind == Kind::Pv {
                self.lines.extend(self.board.ply(), square);
            }
        }
        Ok(())
    }

    /// The depth that a move uses up. Forcing play has few branches, so it costs less than a ply.
    #[inline(always)]
    fn cost(&self, threat: Threat, square: Square) -> Depth {
        let (p, force) = (self.parameters, self.board.force(square, self.board.turn()));
        match (threat, force) {
            (Threat::Three, force) if force < Force::FOUR => p.defence_cost,
            (Threat::Three, _) => PLY,
            (_, force) if force >= Force::FOUR => p.four_cost,
            (_, force) if force >= Force::THREE => p.three_cost,
            _ => PLY,
        }
        .max(2)
    }

    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node, ranked: Ranked, rank: usize) -> Depth {
        let p = self.parameters;
        let doublings = log2((node.depth + PLY) as u32, 16) - log2(PLY as u32, 16);
        let per_bit = p.reduction_per_bit + p.reduction_per_bit_by_depth * doublings / 16;
        let by_rank = p.reduction_by_rank_and_depth * log2(rank as u32 + 1, 16) * doublings / (16 * 16);
        let by_kind = match node.kind {
            Kind::Pv => p.reduction_at_pv_node,
            Kind::Cut => p.reduction_at_cut_node,
            Kind::All => 0,
        };
        let by_move = match self.board.force(ranked.square, self.board.turn()) {
            force if force >= Force::FOUR && node.threat == Threat::Three => p.reduction_of_delay,
            force if force >= Force::FOUR => p.reduction_of_four,
            force if force >= Force::THREE => p.reduction_of_three,
            _ => 0,
        };
        let behind = (node.window.alpha.value() - node.evaluation.value())
            .clamp(-SCORE_PER_LOGIT, 3 * SCORE_PER_LOGIT);
        let by_score = p.reduction_when_behind * behind / SCORE_PER_LOGIT;
        p.reduction + (per_bit * ranked.surprise / BIT + by_rank) / 16 + by_kind + by_move + by_score
    }

    /// At depth, tests by a shallow search whether any of `others` comes near the stored move's score.
    #[inline(always)]
    fn best_rival(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        entry: &Entry,
        others: &SquareSet,
        forced: bool,
    ) -> Result<Option<Rivals>, Stopped> {
        let trusted = entry.bound != Bound::Upper && entry.depth >= node.depth - 3 * PLY;
        if node.depth < self.parameters.singular_depth.max(2 * PLY)
            || !trusted
            || entry.score.value().abs() > 1_000
        {
            return Ok(None);
        }
        let target = entry.score - self.parameters.singular_margin.max(0) * node.depth / (16 * PLY);
        let window = Window::above(target - 1);
        let kind = if node.kind == Kind::Cut { Kind::Cut } else { Kind::All };
        let mut progress = Progress::new(window, -Score::INFINITE);
        self.search_moves(
            worker,
            &Node { kind, window, depth: node.depth / 2, ..*node },
            others,
            forced,
            &mut progress,
        )?;
        Ok(Some(if progress.is_cut() { Rivals::Reach(target) } else { Rivals::FallShort }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rivals {
    /// Another move reaches this score too.
    Reach(Score),
    FallShort,
}
