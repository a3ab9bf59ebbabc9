//! Searches gomoku, with the network laid out for the rule and the fastest instruction set.

pub(super) mod evaluation;

use std::iter::repeat_with;
use std::sync::Arc;

use super::proof_cache::ProofCache;
use crate::gomoku::nnue::{Network, Prepared};
use crate::gomoku::search::{Experience, Parameters, Searcher};
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use crate::rules::{Game, Point, Position, Rule};
use crate::search::clock::Clock;
use crate::search::driver::Driver;
use crate::search::stored::Stored;
use crate::search::{Limits, Line, Report};

/// The nodes for each further step of a proven line. The TT knows most of it already.
const PLAY_OUT_NODES: u64 = 10_000;

/// What a search is told besides the position.
#[derive(Clone, Copy, Default)]
pub(super) struct Given<'a> {
    /// Points not to play, unless there is no other.
    pub excluded: &'a [Point],
    pub stored: Option<&'a Stored>,
}

#[derive(Default)]
pub(crate) struct GomokuEngine {
    pub instruction_set: InstructionSet,
    pub parameters: Parameters,
    /// Replaces the embedded network.
    network: Option<Arc<Network>>,
    /// For the rule last played.
    weights: Option<Prepared>,
    proofs: ProofCache,
    /// The position last searched, and what each thread had learned by then.
    searched: Option<Position>,
    experiences: Vec<Experience>,
}

impl GomokuEngine {
    pub(super) fn use_network(&mut self, network: Arc<Network>) {
        (self.network, self.weights) = (Some(network), None);
    }

    pub fn network(&mut self) -> Arc<Network> {
        self.network.get_or_insert_with(Network::embedded).clone()
    }

    fn weights(&mut self, rule: Rule) -> &Prepared {
        let weights = self.take_weights(rule);
        self.weights.insert(weights)
    }

    fn take_weights(&mut self, rule: Rule) -> Prepared {
        self.weights
            .take()
            .filter(|weights| weights.rule == rule)
            .unwrap_or_else(|| self.network().prepare(rule))
    }

    pub(super) fn forget(&mut self) {
        (self.proofs, self.searched) = (ProofCache::default(), None);
    }

    pub(super) fn search(
        &mut self,
        rule: Rule,
        position: &Position,
        given: Given,
        driver: Driver,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        // Twice as deep as the board has room leaves nothing to find, reductions and all.
        let depth = driver.limits.depth.unwrap_or(u32::MAX).min(2 * position.empty_cells() as u32);
        let driver = Driver { limits: &Limits { depth: Some(depth), ..driver.limits.clone() }, ..driver };
        let weights = self.take_weights(rule);
        if !self.searched.replace(position.clone()).is_some_and(|earlier| leads_to(&earlier, position)) {
            self.experiences.clear();
        }
        let mut report = self.run(&weights, position, given, driver, progress);
        for line in report.lines.iter_mut().filter(|_| driver.limits.analysis) {
            // A short search could not follow a stored proof.
            if given.stored.is_none_or(|stored| stored.source_of(line, 0).is_none()) {
                self.play_out(&weights, position, driver, line);
            }
        }
        self.weights = Some(weights);
        report
    }

    fn run(
        &mut self,
        weights: &Prepared,
        position: &Position,
        Given { excluded, stored }: Given,
        driver: Driver,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        with_simd!(self.instruction_set, |simd| {
            let searcher = |experience| {
                Searcher::new(simd, weights, &self.parameters, position, excluded, experience)
                    .with_stored(stored)
            };
            let experiences = self.experiences.drain(..).chain(repeat_with(Experience::default));
            let mut searchers: Vec<_> = experiences.take(driver.threads()).map(searcher).collect();
            let report =
                run_searchers(&mut searchers, &mut self.proofs, excluded, position, driver, progress);
            self.experiences.extend(searchers.into_iter().map(Searcher::into_experience));
            report
        })
    }

    /// A proven line ends where the search saw the win coming. People want to see the five.
    fn play_out(&mut self, weights: &Prepared, position: &Position, driver: Driver, line: &mut Line) {
        let Some(plies) = line.score.known_length() else { return };
        let stop = driver.limits.stop.clone();
        let limits = &Limits { nodes: Some(PLAY_OUT_NODES), analysis: true, stop, ..Limits::default() };
        let driver = Driver { limits, clock: Clock::new(limits, 1), helpers: None, multi_pv: 1, ..driver };
        let mut position = position.clone();
        line.moves.iter().for_each(|&point| position.play(point));
        while position.outcome().is_none() && line.moves.len() < plies {
            let point = self.run(weights, &position, Given::default(), driver, &mut |_| {}).best_move();
            if limits.stop.is_raised() {
                break;
            }
            position.play(point);
            line.moves.push(point);
        }
    }
}

/// Whether `later` is of the same game as `earlier`: it has all the same stones, and perhaps more.
fn leads_to(earlier: &Position, later: &Position) -> bool {
    (earlier.variant(), earlier.size()) == (later.variant(), later.size())
        && earlier.stones().iter().all(|&point| earlier.cell(point) == later.cell(point))
}

/// Runs the driver from the win that is already known, if any. Keeps new wins, and completes short lines.
fn run_searchers<S: Simd>(
    searchers: &mut [Searcher<S>],
    proofs: &mut ProofCache,
    excluded: &[Point],
    position: &Position,
    driver: Driver,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    let earlier_win = proofs.recall(&mut searchers[0], position, driver);
    searchers.iter_mut().for_each(|searcher| searcher.earlier_win = earlier_win);
    let mut report = driver.run_with(searchers, &mut |searcher, mut report| {
        // At once, since the search for a faster win may use up the time.
        proofs.keep(searcher, &report, driver);
        for line in &mut report.lines {
            searcher.complete_line(driver.tt, &proofs.store, line, report.depth);
        }
        progress(&report);
    });
    let searcher = &mut searchers[0];
    if !searcher.is_at_root() {
        return report;
    }
    // In a game, a win that is sure to be followed is worth more than a faster one.
    if let Some((point, score)) = proofs.finish(searcher, &report, driver)
        && !driver.limits.analysis
        && report.lines.len() == 1
        && !excluded.contains(&point)
    {
        report.lines[0] = Line { score, moves: vec![point] };
    }
    let plays_out = driver.limits.analysis && !driver.limits.stop.is_raised();
    for line in report.lines.iter_mut().filter(|line| !plays_out || line.score.plies_to_end().is_none()) {
        searcher.complete_line(driver.tt, &proofs.store, line, report.depth);
    }
    report
}
