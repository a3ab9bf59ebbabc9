//! Runs a schedule on several threads, and records what comes back.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result};

use super::journal::Journal;
use super::process::Process;
use super::referee::Referee;
use super::results::{GameResult, Header, Item};
use super::schedule::ScheduledGame;
use super::transcript::{EngineLog, Transcript};
use super::{MatchSetup, Schedule, Sprt, Standings};

/// A game has been recorded.
pub(crate) struct Event<'a> {
    pub game: &'a GameResult,
    pub standings: &'a Standings,
    pub sprt: Option<&'a Sprt>,
}

/// A match that is ready to be played or resumed.
pub(crate) struct Tournament {
    setup: MatchSetup,
    schedule: Schedule,
    transcript: Option<Arc<Transcript>>,
    scorer: Scorer,
}

/// Keeps the score on disk and in memory.
struct Scorer {
    journal: Journal,
    standings: Standings,
    sprt: Option<Sprt>,
}

impl Scorer {
    fn record(&mut self, game: &GameResult) -> Result<()> {
        self.journal.append(game)?;
        self.standings.add(Item::Game(game.clone()))?;
        self.advance_test();
        Ok(())
    }

    /// Feeds the test in schedule order, so that it does not favour games that end quickly.
    fn advance_test(&mut self) {
        while let Some(sprt) = &mut self.sprt
            && sprt.verdict.is_none()
            && let Some(score) = self.standings.pair_score(sprt.pairs())
        {
            sprt.add(score);
        }
    }

    fn is_decided(&self) -> bool {
        self.sprt.as_ref().is_some_and(|sprt| sprt.verdict.is_some())
    }
}

impl Tournament {
    /// Checks that every engine can be started, and only then opens the files.
    pub fn open(setup: MatchSetup, results: &Path, log: Option<&Path>) -> Result<Tournament> {
        for (program, engine) in setup.programs.iter().zip(&setup.settings.engines) {
            Process::spawn(program, engine, EngineLog { transcript: None, label: String::new() })?;
        }
        let transcript = log.map(Transcript::open).transpose()?;
        let mut standings = Standings::default();
        let journal =
            Journal::open(results, &Header::new(setup.settings.clone(), setup.plan), &mut standings)?;
        let mut scorer = Scorer { journal, standings, sprt: setup.plan.sprt.map(Sprt::new) };
        scorer.advance_test();
        Ok(Tournament { schedule: Schedule::new(&setup.settings, setup.plan), setup, transcript, scorer })
    }

    pub fn standings(&self) -> &Standings {
        &self.scorer.standings
    }

    /// The number of games still to be played, at most.
    pub fn remaining(&self) -> u64 {
        let games = self.schedule.games_of(self.setup.shard);
        let unplayed = games.filter(|scheduled| !self.standings().has(scheduled.number));
        if self.scorer.is_decided() { 0 } else { unplayed.count() as u64 }
    }

    /// Plays until the schedule ends, the test decides, or `stop` is set.
    pub fn run(&mut self, concurrency: usize, stop: &AtomicBool, watch: impl Fn(Event) + Sync) -> Result<()> {
        let referees = self.remaining().min(concurrency as u64);
        // A game holds eight pipes open. If the limit cannot be raised, starting an engine will say so.
        let _ = rlimit::increase_nofile_limit(64 + 16 * referees);
        let (setup, transcript) = (&self.setup, &self.transcript);
        let shared = Mutex::new((self.schedule.games_of(setup.shard), &mut self.scorer));
        let lock = || shared.lock().expect("no referee panics");
        let next_game = || -> Option<ScheduledGame> {
            let (games, scorer) = &mut *lock();
            games.find(|scheduled| !scorer.standings.has(scheduled.number))
        };
        let work = || {
            let mut referee = Referee::new(setup, transcript.clone(), stop);
            while !stop.load(Ordering::Relaxed)
                && let Some(scheduled) = next_game()
                && let Some(game) = referee.play(scheduled)?
            {
                let (_, scorer) = &mut *lock();
                scorer.record(&game)?;
                watch(Event { game: &game, standings: &scorer.standings, sprt: scorer.sprt.as_ref() });
                stop.fetch_or(scorer.is_decided(), Ordering::Relaxed);
                transcript.as_deref().map_or(Ok(()), Transcript::check)?;
            }
            Ok(())
        };
        in_parallel(referees, stop, work)?;
        drop(shared);
        self.scorer.journal.sync()
    }
}

/// Runs `work` on `count` threads. The first failure sets `stop` for the others.
fn in_parallel(count: u64, stop: &AtomicBool, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    let give_up = |_: &anyhow::Error| stop.store(true, Ordering::Relaxed);
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || work().inspect_err(give_up));
        let threads: Result<Vec<_>> =
            (0..count).map(spawn).collect::<Result<_, _>>().context("cannot start a thread");
        threads
            .inspect_err(give_up)?
            .into_iter()
            .try_for_each(|thread| thread.join().expect("no referee panics"))
    })
}
