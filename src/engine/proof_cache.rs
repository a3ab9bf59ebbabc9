//! Sees to it that a win, once proved, is won: it keeps the proof, and starts later searches from it.
//!
//! Its nodes are not counted among a search's. It spends none in a game that has no proved win.

use crate::gomoku::search::{ProofStore, Searcher};
use crate::platform::simd::Simd;
use crate::rules::{Point, Position, Side, Size, Variant};
use crate::search::clock::Clock;
use crate::search::driver::Driver;
use crate::search::worker::{Control, Worker};
use crate::search::{Limits, Report, Score};

/// For each node of a search, the nodes that keeping its proofs may take.
const NODES_PER_NODE_SEARCHED: u64 = 4;
/// Besides those: even a short search can end in a large proof, most of which it found in the TT.
const SPARE_NODES: u64 = 50_000;
/// The nodes that are spent on a win even when the time is up, in a millisecond or two.
const GRACE_NODES: u64 = 2_000;

#[derive(Default)]
pub(super) struct ProofCache {
    pub store: ProofStore,
    /// What the store's keys belong to.
    game: Option<(Variant, Size)>,
    /// By side, whether its last search ended in a win.
    was_winning: [bool; 2],
    /// The side to move in the current search, and the nodes spent on its proofs.
    mover: Option<Side>,
    spent: u64,
}

impl ProofCache {
    /// Begins a search of `position`, and gives the win that earlier searches have proved there.
    pub fn recall<S: Simd>(
        &mut self,
        searcher: &mut Searcher<S>,
        position: &Position,
        driver: Driver,
    ) -> Option<(Point, Score)> {
        let game = Some((position.variant(), position.size()));
        if self.game != game {
            *self = ProofCache { game, ..ProofCache::default() };
        }
        (self.mover, self.spent) = (Some(position.turn()), 0);
        let known = searcher.recall_win(driver.tt, &self.store);
        if known.is_some() || !self.was_winning[position.turn().index()] {
            return known;
        }
        // The proof was too large for its time or for the store, and the TT has lost this part.
        in_grace(driver, |worker| searcher.regain_win(worker))
    }

    /// Keeps the proof of a report's win while the search's time lasts. Says whether all of it is kept.
    pub fn keep<S: Simd>(&mut self, searcher: &mut Searcher<S>, report: &Report, driver: Driver) -> bool {
        let Some(mover) = self.mover.filter(|_| report.score().is_win()) else { return false };
        if self.was_winning == [false; 2] && self.store.is_half_full() {
            self.store = ProofStore::default();
        }
        self.was_winning[mover.index()] = true;
        let nodes = report.nodes.saturating_mul(NODES_PER_NODE_SEARCHED).saturating_add(SPARE_NODES);
        let (nodes, stop) = (Some(nodes.saturating_sub(self.spent)), driver.limits.stop.clone());
        let limits = Limits { nodes, stop, ..Limits::default() };
        let control = Control::new(&limits, driver.clock);
        let mut worker = Worker::new(driver.tt, &control);
        let kept = searcher.keep_win(&mut worker, &mut self.store, (report.best_move(), report.score()));
        self.spent += worker.nodes();
        kept.is_ok()
    }

    /// Ends a search. If its win cannot be kept, it gives a slower win that has been.
    pub fn finish<S: Simd>(
        &mut self,
        searcher: &mut Searcher<S>,
        report: &Report,
        driver: Driver,
    ) -> Option<(Point, Score)> {
        let win = (report.best_move(), report.score());
        if !win.1.is_win() {
            self.was_winning[self.mover?.index()] = false;
            return None;
        }
        let is_kept = self.keep(searcher, report, driver)
            || in_grace(driver, |worker| searcher.keep_win(worker, &mut self.store, win).is_ok());
        searcher.kept_win(&self.store).filter(|_| !is_kept)
    }
}

/// Runs `work` for [`GRACE_NODES`], whatever the search's limits.
fn in_grace<T>(driver: Driver, work: impl FnOnce(&mut Worker) -> T) -> T {
    let limits = Limits { nodes: Some(GRACE_NODES), ..Limits::default() };
    work(&mut Worker::new(driver.tt, &Control::new(&limits, Clock::new(&limits, 1))))
}
