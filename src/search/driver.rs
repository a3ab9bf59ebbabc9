//! Iterative deepening on any number of threads, for any [`NodeSearch`].
//!
//! Threads follow Lazy SMP: each searches the whole root, and they meet only in the transposition table.

use std::sync::Mutex;

use super::clock::Clock;
use super::limits::Limits;
use super::node_search::NodeSearch;
use super::parameters::DriverParameters;
use super::report::{Line, Report};
use super::root::Root;
use super::stability::Stability;
use super::transposition::TranspositionTable;
use super::worker::{Control, Worker};
use crate::platform::panics::recover;
use crate::platform::threads::ThreadPool;

pub(crate) const DEEPEST_ITERATION: u32 = 250;

/// Hears of each finished iteration.
type Progress<'a, M> = &'a mut dyn FnMut(&Report<M>);
/// The same, but it may also use the leading thread's search, which is then at the root.
type OnIteration<'a, N> = &'a mut dyn FnMut(&mut N, Report<<N as NodeSearch>::Move>);

/// All that a search needs besides the position.
#[derive(Clone, Copy)]
pub(crate) struct Driver<'a> {
    pub limits: &'a Limits,
    pub clock: Clock,
    pub parameters: &'a DriverParameters,
    pub tt: &'a TranspositionTable,
    /// Runs the threads after the first.
    pub helpers: Option<&'a ThreadPool>,
    /// How many best lines to find.
    pub multi_pv: usize,
    /// Whether the node search prunes by guesswork, so that no depth is sure to give the shortest proof.
    pub selective: bool,
}

impl Driver<'_> {
    pub fn threads(&self) -> usize {
        1 + self.helpers.map_or(0, ThreadPool::current_num_threads)
    }

    /// Searches with one thread for each of `searches`, which all hold the same position.
    /// Even after a panic that is recovered from, the report holds a legal move.
    pub fn run<N: NodeSearch>(self, searches: &mut [N], progress: Progress<N::Move>) -> Report<N::Move> {
        self.run_with(searches, &mut |_, report| progress(&report))
    }

    /// The same as [`Driver::run`], for a caller with work of its own to do between iterations.
    pub fn run_with<N: NodeSearch>(self, searches: &mut [N], progress: OnIteration<N>) -> Report<N::Move> {
        let control = Control::new(self.limits, self.clock);
        let (main, others) = searches.split_first_mut().expect("there is a search for each thread");
        let moves = main.root_moves();
        let helper_reports = Mutex::new(Vec::new());
        let mut lead = || {
            let found = self.deepen(main, &moves, &control, Some(&mut *progress));
            control.finished.raise();
            found
        };
        let (mut report, lost) = match self.helpers {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for search in others {
                    let (control, reports, moves) = (&control, &helper_reports, moves.clone());
                    scope.spawn(move |_| {
                        if !control.finished.is_raised() {
                            search.root_moves();
                            let (report, _) = self.deepen(search, &moves, control, None);
                            reports.lock().expect("pushing does not panic").push(report);
                        }
                    });
                }
                lead()
            }),
        };
        for other in helper_reports.into_inner().expect("pushing does not panic") {
            let is_refuted = lost.contains(&other.best_move()) && !other.score().is_loss();
            if !is_refuted && is_better(&other, &report) {
                report = other;
            }
        }
        Report { nodes: control.nodes(), elapsed: self.clock.elapsed(), ..report }
    }

    /// One thread's iterations, and the moves that they have proved to lose.
    /// The thread with `progress` leads: it alone plans the time.
    fn deepen<N: NodeSearch>(
        &self,
        search: &mut N,
        moves: &[N::Move],
        control: &Control,
        mut progress: Option<OnIteration<N>>,
    ) -> (Report<N::Move>, Vec<N::Move>) {
        let (mut worker, p) = (Worker::new(self.tt, control), self.parameters);
        let mut root = Root::new(search, moves, self.multi_pv, p);
        let mut stability = Stability::default();
        let (mut depth, mut before) = (0, root.best());
        // The panic hook has told of the fault. What the finished searches found still stands.
        recover(|| {
            while depth < self.limits.depth.unwrap_or(u32::MAX).clamp(1, DEEPEST_ITERATION) {
                before = root.best();
                let Ok(exact) = root.deepen(&mut worker, depth + 1) else { return };
                depth += 1;
                stability.record(p, before, root.best(), root.proven_plies().is_some());
                if let Some(progress) = &mut progress {
                    let report = self.report(&mut worker, depth, root.lines());
                    progress(root.search(), report);
                    let forced = root.is_forced() && !self.limits.analysis && self.multi_pv == 1;
                    let is_scored = worker.nodes() >= p.nodes_when_forced as u64
                        || self.clock.has_used(p.time_when_forced);
                    if forced && is_scored
                        || self.limits.stop.is_raised()
                        || self.clock.has_used(stability.percent_of_aim(p, root.best_move_percent()))
                    {
                        return;
                    }
                }
                let shortest_known = root.proven_plies().is_some_and(|plies| plies <= depth as usize);
                if exact
                    || shortest_known
                    || self.selective && stability.proven_iterations > p.iterations_after_proof
                {
                    break;
                }
            }
            control.finished.raise();
        });
        root.settle_loss(before.1);
        let report = self.report(&mut worker, depth, root.lines());
        (Report { root_nodes: root.nodes_by_move(), ..report }, root.lost_moves())
    }

    fn report<M>(&self, worker: &mut Worker, depth: u32, lines: Vec<Line<M>>) -> Report<M> {
        let (nodes, elapsed) = (worker.publish_nodes(), self.clock.elapsed());
        Report { selective_depth: worker.deepest_ply as u32, nodes, ..Report::new(lines, depth, elapsed) }
    }
}

/// A faster proven win outranks all else, and any proof an estimate; otherwise the deeper search does.
fn is_better<M: Copy>(candidate: &Report<M>, current: &Report<M>) -> bool {
    let rank = |report: &Report<M>| {
        let score = report.score();
        (score.is_win().then_some(score), score.is_loss(), report.depth)
    };
    rank(candidate) > rank(current)
}
