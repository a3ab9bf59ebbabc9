//! A node's move loop: singular extension, multi-cut, late move pruning and late move reductions.

use super::movepick::{MoveList, Ranked};
use super::node::{HOPELESS, Kind, Node, is_proof};
use super::parameters::SIXTEENTHS;
use super::searcher::Searcher;
use crate::gomoku::board::square::{Square, SquareSet};
use crate::gomoku::board::threats::Threat;
use crate::platform::simd::Simd;
use crate::search::transposition::{Bound, Entry};
use crate::search::worker::{Searched, Stopped, Worker};
use crate::search::{PLY, Score, Window};

/// The moves of a node whose history is marked down when a later one cuts off.
const REMEMBERED: usize = 8;

/// A node's moves.
#[derive(Clone, Copy)]
struct Moves<'a> {
    all: &'a SquareSet,
    /// It is searched by itself, before the others are ranked.
    tt_move: Option<Square>,
    /// Whether they are the replies to a threat.
    are_forced: bool,
}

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
                self.cutoffs[ply + 2] = 0;
                let all = replies.unwrap_or(*self.board.empty());

                // The TT move comes first, after the test for a singular extension or a multi-cut.
                let tt_move =
                    entry.and_then(|entry| entry.best).map(|index| Square::from_index(index.into()));
                let tt_move =
                    tt_move.filter(|&square| all.contains(square) && !self.board.is_foul(square, us));
                let moves = Moves { all: &all, tt_move, are_forced: replies.is_some() };
                if let Some((square, entry)) = tt_move.zip(entry) {
                    let extension = match self.singularity(worker, &node, &entry, moves)? {
                        Singularity::MultiCut(score) => return Ok(score),
                        Singularity::Singular => self.parameters.singular_extension,
                        Singularity::Ordinary => 0,
                    };
                    let node = Node { depth: node.depth + extension, ..node };
                    self.search_move_of(worker, &node, Ranked { square, surprise: 0 }, &mut progress)?;
                }
                if !progress.is_cut() {
                    self.search_moves(worker, &node, moves, &mut progress)?;
                }

                // A proof stands even if this search has missed it.
                if let Some(proof) =
                    entry.filter(|entry| is_proof(entry) && !matches_proof(progress.best, entry.score))
                {
                    self.pv.clear(ply);
                    return Ok(proof.score);
                }
                self.remember(worker, &node, entry, tt_move, &progress);
                Ok(progress.best)
            },
        )
    }

    /// Gives a node's result to the history, the correction history and the TT, which had `entry`.
    #[inline(always)]
    fn remember(
        &mut self,
        worker: &Worker,
        node: &Node,
        entry: Option<Entry>,
        tt_move: Option<Square>,
        progress: &Progress,
    ) {
        if let Some(best) = progress.best_move.filter(|_| progress.is_cut()) {
            self.cutoffs[self.board.ply()] = self.cutoffs[self.board.ply()].saturating_add(1);
            let tried = &progress.first_moves[..progress.searched.min(REMEMBERED)];
            self.history.reward(self.parameters, &self.board, node.threat, best, tried, node.depth);
        }
        let bound = Bound::of(progress.best, node.window);
        let error = progress.best.value() - node.evaluation.value();
        // A bound shows an error only on its own side.
        if bound != if error > 0 { Bound::Upper } else { Bound::Lower } {
            self.corrections.learn(self.parameters, &self.board, error, node.depth);
        }
        let is_outranked =
            entry.is_some_and(|entry| entry.depth > node.depth + self.parameters.tt_depth_kept);
        if is_outranked && bound != Bound::Exact && progress.best.plies_to_end().is_none() {
            return;
        }
        let new = Entry {
            score: progress.best,
            bound,
            depth: node.depth,
            evaluation: Some(node.value),
            best: progress.best_move.or(tt_move).map(|square| square.index() as u16),
        };
        // Only a proof replaces a proof. "No faster win here" is none.
        if is_proof(&new) || entry.is_none_or(|entry| !is_proof(&entry)) {
            worker.tt.store(self.board.key(), self.board.ply(), new);
        }
    }

    /// Searches all but the TT move. Unless they are forced, those far from the stones come last, for a proof.
    fn search_moves(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        moves: Moves,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        self.simd.enter(
            #[inline(always)]
            || {
                let mut batch = *moves.all;
                if !moves.are_forced {
                    batch &= &self.board.candidates();
                }
                let mut rest = Some(moves.all.without(&batch));
                loop {
                    let mark = self.ordering.mark();
                    let searched = self.search_batch(worker, node, &batch, moves.tt_move, progress);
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
        tt_move: Option<Square>,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        let (p, us) = (self.parameters, self.board.turn());
        let (move_limit, mut untried) = (self.move_limit(node), *moves);
        tt_move.into_iter().for_each(|square| untried.remove(square));
        if untried.is_empty() {
            return Ok(());
        }
        let surprise_limit = self.surprise_limit(node);
        let mut list = self.rank_moves(moves, tt_move, node.threat);
        while !progress.is_cut() {
            let is_losing = progress.best.is_loss();
            let searched = progress.searched as i32 * SIXTEENTHS;
            // Late move pruning, by count and then by policy. It waits until some move does not lose.
            let is_disappointed = progress.best.value() < node.evaluation.value() - p.lmp_disappointment;
            if !is_losing && searched >= move_limit + i32::from(is_disappointed) * p.lmp_when_disappointed {
                break;
            }
            let Some(ranked) = self.next_move(node, progress, &mut list, &untried) else { break };
            untried.remove(ranked.square);
            if !is_losing && ranked.surprise > surprise_limit {
                break;
            }
            // Proving a loss takes every move. Unless the window asks for proof, many are enough.
            if is_losing
                && node.window.alpha >= HOPELESS
                && searched >= move_limit + p.lmp_when_losing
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

    /// The best of the `untried` moves. After a rout, that is often the point from which it came.
    #[inline(always)]
    fn next_move(
        &self,
        node: &Node,
        progress: &Progress,
        list: &mut MoveList,
        untried: &SquareSet,
    ) -> Option<Ranked> {
        let (p, refutation) = (self.parameters, self.history.refutations[self.board.ply() + 1]);
        let is_routed =
            progress.searched > 0 && progress.best.value() < node.window.alpha.value() - p.refutation_gap;
        if is_routed && untried.contains(refutation) {
            return Some(Ranked { square: refutation, surprise: p.refutation_surprise });
        }
        loop {
            let ranked = self.ordering.next(list)?;
            if untried.contains(ranked.square) {
                return Some(ranked);
            }
        }
    }

    /// Principal variation search (PVS) with late move reductions (LMR): a late move gets a shallow
    /// null-window search, and a full one only if that beats alpha.
    #[inline(always)]
    fn search_move_of(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        ranked: Ranked,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        let (square, window) = (ranked.square, progress.window);
        let (is_late, is_pv) = (progress.searched > 0, node.kind == Kind::Pv);
        let mut depth = node.depth - self.cost(node.threat, ranked, is_late);
        let score = 'score: {
            let scout = Window::above(window.alpha);
            let reduction = if is_late {
                (self.late_move_reduction(node, ranked, progress.searched) + self.cutoff_reduction())
                    .min(depth)
            } else {
                0
            };
            if reduction > 0 {
                let score = self.try_move(worker, square, Kind::Cut, depth - reduction, scout)?;
                if score <= window.alpha || score.is_win() && !is_pv {
                    break 'score score;
                }
                depth = self.research_depth(node, depth, score.value() - window.alpha.value());
            }
            if is_late && is_pv {
                let score = self.try_move(worker, square, Kind::Cut, depth, scout)?;
                if score <= window.alpha {
                    break 'score score;
                }
            }
            self.try_move(worker, square, node.kind.first_child(), depth, window)?
        };

        self.pattern_history.learn(self.parameters, &self.board, square, is_late, score > window.alpha);
        progress.first_moves[progress.searched.min(REMEMBERED - 1)] = square;
        progress.searched += 1;
        progress.best = progress.best.max(score);
        if score > window.alpha {
            (progress.window.alpha, progress.best_move) = (score, Some(square));
            if node.kind == Kind::Pv {
                self.pv.extend(self.board.ply(), square);
            }
        }
        Ok(())
    }

    /// At depth, tests by a shallow search whether any other of `moves` comes near the TT move's score.
    #[inline(always)]
    fn singularity(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        entry: &Entry,
        moves: Moves,
    ) -> Result<Singularity, Stopped> {
        let trusted =
            entry.bound != Bound::Upper && entry.depth >= node.depth - self.parameters.singular_shortfall;
        if node.depth < self.parameters.singular_depth
            || !trusted
            || entry.score.value().abs() > self.parameters.singular_score_limit
        {
            return Ok(Singularity::Ordinary);
        }
        let target = entry.score - self.parameters.singular_margin * node.depth / (SIXTEENTHS * PLY);
        let window = Window::above(target - 1);
        let kind = if node.kind == Kind::Cut { Kind::Cut } else { Kind::All };
        let mut progress = Progress::new(window, -Score::INFINITE);
        self.search_moves(
            worker,
            &Node { kind, window, depth: node.depth / 2, ..*node },
            moves,
            &mut progress,
        )?;
        Ok(match progress.is_cut() {
            false => Singularity::Singular,
            true if target >= node.window.beta => Singularity::MultiCut(target),
            true => Singularity::Ordinary,
        })
    }
}

/// Whether `score` has the result of `proof`, and comes at least as soon.
#[inline(always)]
fn matches_proof(score: Score, proof: Score) -> bool {
    if proof.is_win() { score >= proof } else { score <= proof }
}

/// How the TT move compares with the node's other moves.
enum Singularity {
    /// No other move comes near its score, so it earns an extension.
    Singular,
    /// Another move reaches this score too, and that is enough for a cutoff.
    MultiCut(Score),
    Ordinary,
}
