//! Runs jobs on every thread until a claim is settled, and keeps each one's finding on disk.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::job::{Finding, JOB_NODES, Line, position_after};
use super::journal::{Entry, Journal};
use super::solver::Solver;
use super::tree::{Book, Defences, Index, Outcome, Place, Selected, Selection, Tree};
use crate::gomoku::nnue::Network;
use crate::proof::Claim;
use crate::search::Stop;
use crate::system::shard::Shard;

/// How often the other shards' work is read, and progress is told.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// What a thread needs besides its solver's tables: the engine, the network, and the job in hand.
const THREAD_BYTES: usize = 48 << 20;
/// A solver gains little from more, since a job's neighbours are soon done.
const MOST_SOLVER_BYTES: usize = 256 << 20;

#[derive(Clone)]
pub(crate) struct Budget {
    pub deadline: Option<Instant>,
    /// For this run. It is looked at between jobs.
    pub nodes: Option<u64>,
    /// In bytes.
    pub memory: usize,
    pub shard: Shard,
    pub stop: Stop,
}

/// What ended a run before its goals were settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Limit {
    Time,
    Nodes,
    Memory,
    Stopped,
}

/// What all runs and all shards have spent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub nodes: u64,
    /// Added over the threads.
    pub seconds: f64,
}

impl Work {
    fn add(&mut self, entry: &Entry) {
        *self = Work { nodes: self.nodes + entry.nodes, seconds: self.seconds + f64::from(entry.seconds) };
    }
}

/// The tree, with the work that went into it.
struct Findings {
    tree: Tree,
    work: Work,
}

impl Findings {
    fn take(&mut self, entry: Entry, place: Place) -> Result<()> {
        self.work.add(&entry);
        self.tree.record(&entry.line, entry.finding, place)
    }
}

pub(crate) struct Prover {
    findings: Findings,
    journal: Journal,
    network: Arc<Network>,
    budget: Budget,
    /// Of this process alone.
    nodes: u64,
}

/// Hears of the claim's defences, and of the work so far.
pub(crate) type Progress<'a> = &'a (dyn Fn(&Defences, Work) + Sync);

impl Prover {
    /// Goes on from whatever `folder` holds.
    pub fn open(claim: Claim, folder: &Path, network: Arc<Network>, budget: Budget) -> Result<Prover> {
        let mut findings = Findings { tree: Tree::new(claim.clone()), work: Work::default() };
        let journal =
            Journal::open(folder, &claim, budget.shard.number, |entry, place| findings.take(entry, place))?;
        Ok(Prover { findings, journal, network, budget, nodes: 0 })
    }

    pub fn work(&self) -> Work {
        self.findings.work
    }

    /// What is known of the position after `line`, as that line sees the board.
    pub fn status(&mut self, line: &Line) -> (Outcome, Defences) {
        let tree = &mut self.findings.tree;
        let (index, symmetry) = tree.node_after(line);
        let mut defences = tree.defences(index);
        let points = defences.open.iter_mut().chain(&mut defences.holding);
        points.for_each(|point| *point = symmetry.inverse().apply(*point));
        (tree.outcome(index), defences)
    }

    /// Searches until the claim is settled, on the threads of the current pool.
    pub fn prove(&mut self, book: Option<&dyn Book>, progress: Progress) -> Result<Option<Limit>> {
        self.run(vec![Tree::ROOT], book, false, progress)
    }

    /// Follows the book from the claim's position and from the end of each of `lines`. Wherever it ends, one job is run.
    pub fn check(&mut self, book: &dyn Book, lines: &[Line], progress: Progress) -> Result<Option<Limit>> {
        let goals = lines.iter().rev().map(|line| self.findings.tree.node_after(line).0);
        let goals = goals.chain([Tree::ROOT]).collect();
        self.run(goals, Some(book), true, progress)
    }

    fn run(
        &mut self,
        goals: Vec<Index>,
        book: Option<&dyn Book>,
        keeps_to_book: bool,
        progress: Progress,
    ) -> Result<Option<Limit>> {
        let Budget { memory, shard: Shard { number, count }, .. } = self.budget;
        let threads = rayon::current_num_threads().min(memory / 2 / THREAD_BYTES).max(1);
        // The tree gets a quarter at least. A solver's tables may double before it notices.
        let solver_bytes =
            ((memory / 4 * 3 / threads).saturating_sub(THREAD_BYTES) / 2).min(MOST_SOLVER_BYTES);
        let (rule, winner) = (self.findings.tree.claim.setting().rule(), self.findings.tree.claim.winner);
        let solvers: Vec<_> =
            (0..threads).map(|_| Solver::new(&self.network, rule, winner, solver_bytes)).collect();
        let team = Team {
            selection: Selection { book, keeps_to_book, shard: (number - 1, count) },
            tree_bytes: memory.saturating_sub(threads * (THREAD_BYTES + 2 * solver_bytes)),
            halt: Stop::default(),
            changed: Condvar::new(),
            shared: Mutex::new(Shared { prover: self, goals, end: None }),
        };
        thread::scope(|scope| {
            scope.spawn(|| team.supervise(progress));
            solvers.into_par_iter().with_max_len(1).for_each(|solver| team.work(solver));
        });
        team.shared.into_inner().expect("no thread has panicked").end.unwrap_or(Ok(None))
    }

    /// Writes the proof of a claim that is proved.
    pub fn write_proof(&self, out: impl Write) -> Result<()> {
        self.findings.tree.write_proof(out, |place| self.journal.strategy_at(place))
    }

    /// Frees the memory, and gives what deletes the work on disk.
    pub fn close(self) -> impl FnOnce() -> Result<()> {
        let Prover { journal, .. } = self;
        || journal.remove()
    }

    fn limit_reached(&self, tree_bytes: usize) -> Option<Limit> {
        let Budget { deadline, nodes, stop, .. } = &self.budget;
        let limits = [
            (Limit::Stopped, stop.is_raised()),
            (Limit::Time, deadline.is_some_and(|deadline| Instant::now() >= deadline)),
            (Limit::Nodes, nodes.is_some_and(|most| self.nodes >= most)),
            (Limit::Memory, self.findings.tree.bytes() > tree_bytes),
        ];
        limits.into_iter().find_map(|(limit, is_reached)| is_reached.then_some(limit))
    }
}

struct Team<'a> {
    selection: Selection<'a>,
    tree_bytes: usize,
    /// Ends the run, and the jobs in hand.
    halt: Stop,
    changed: Condvar,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    prover: &'a mut Prover,
    /// The nodes that are still to be settled, the first one last.
    goals: Vec<Index>,
    /// The limit or the error that has halted the run.
    end: Option<Result<Option<Limit>>>,
}

type Guard<'s, 'a> = MutexGuard<'s, Shared<'a>>;

/// When one thread leaves, even by a panic, the others must not wait for it.
struct HaltOnDrop<'a>(&'a Stop, &'a Condvar);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
        self.1.notify_all();
    }
}

impl<'a> Team<'a> {
    fn lock(&self) -> Guard<'_, 'a> {
        self.shared.lock().expect("no thread has panicked")
    }

    fn wait<'s>(&self, shared: Guard<'s, 'a>) -> Guard<'s, 'a> {
        self.changed.wait_timeout(shared, POLL_INTERVAL).expect("no thread has panicked").0
    }

    /// Reads the other shards' work, tells of the progress and watches the limits, however long the jobs take.
    fn supervise(&self, progress: Progress) {
        let _halt = HaltOnDrop(&self.halt, &self.changed);
        let mut polled = Instant::now();
        while !self.halt.is_raised() {
            thread::sleep(POLL_INTERVAL / 25);
            let mut shared = self.lock();
            if let Some(limit) = shared.prover.limit_reached(self.tree_bytes) {
                shared.end.get_or_insert(Ok(Some(limit)));
                return;
            } else if polled.elapsed() >= POLL_INTERVAL {
                let Prover { findings, journal, .. } = &mut *shared.prover;
                if let Err(why) = journal.catch_up(|entry, place| findings.take(entry, place)) {
                    shared.end = Some(Err(why));
                    return;
                }
                progress(&findings.tree.defences(Tree::ROOT), findings.work);
                polled = Instant::now();
            }
        }
    }

    fn work(&self, mut solver: Solver) {
        let _halt = HaltOnDrop(&self.halt, &self.changed);
        let mut shared = self.lock();
        while shared.end.is_none() && !self.halt.is_raised() {
            if let Some(limit) = shared.prover.limit_reached(self.tree_bytes) {
                shared.end = Some(Ok(Some(limit)));
            } else if let Some(index) = self.next_job(&mut shared) {
                shared = self.run_job(shared, index, &mut solver);
            } else if shared.goals.is_empty() {
                return;
            } else {
                shared = self.wait(shared);
            }
        }
    }

    fn next_job(&self, shared: &mut Shared) -> Option<Index> {
        for place in (0..shared.goals.len()).rev() {
            match shared.prover.findings.tree.select(shared.goals[place], self.selection) {
                Selected::Done => _ = shared.goals.remove(place),
                Selected::Wait => {}
                Selected::Job(index) => return Some(index),
            }
        }
        None
    }

    /// Lets go of the lock while it searches.
    fn run_job<'s>(&'s self, shared: Guard<'s, 'a>, index: Index, solver: &mut Solver) -> Guard<'s, 'a> {
        let Prover { findings: Findings { tree, .. }, budget, nodes: spent, .. } = &*shared.prover;
        let (line, wanted) = (tree.line(index), [JOB_NODES, tree.rating_nodes(index)]);
        let nodes = wanted.map(|nodes| budget.nodes.map_or(nodes, |most| nodes.min(most - spent)));
        let position = position_after(&tree.claim, &line);
        drop(shared);

        let (started, before) = (Instant::now(), solver.nodes);
        let finding = solver.run(&position, nodes, &self.halt);
        let has_failed = matches!(finding, Finding::Open(_)) && position.turn() == solver.winner;
        // Moves that were rated in haste would mislead the next run.
        let is_cut_short = has_failed && (self.halt.is_raised() || nodes != wanted);
        let entry =
            Entry { line, finding, nodes: solver.nodes - before, seconds: started.elapsed().as_secs_f32() };

        let mut shared = self.lock();
        let is_dropped = is_cut_short || matches!(shared.end, Some(Err(_)));
        let Prover { findings, journal, nodes, .. } = &mut *shared.prover;
        *nodes += entry.nodes;
        if is_dropped {
            findings.tree.release(index);
            findings.work.add(&entry);
        } else if let Err(why) = journal.append(&entry).and_then(|place| findings.take(entry, place)) {
            shared.end = Some(Err(why));
        }
        self.changed.notify_all();
        shared
    }
}
