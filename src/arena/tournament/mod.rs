//! Runs a schedule on several threads, and records what comes back.

pub(crate) mod books;
pub(super) mod folders;
pub(super) mod league;
pub(super) mod openings;
pub(super) mod results_file;
pub(super) mod schedule;
pub(super) mod settings;
pub(super) mod setup;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result};

use crate::arena::engines::log::LogFile;
use crate::arena::engines::player::{Handshake, MOST_NOTICES};
use crate::arena::referee::Referee;
use crate::arena::referee::launch::Launcher;
use crate::arena::results::header::Header;
use crate::arena::results::repeats::Seen;
use crate::arena::{MatchSetup, Schedule, Sprt, Standings};
use crate::records::results::GameResult;
use crate::search::Stop;
use folders::EngineFolders;
use results_file::ResultsFile;
use schedule::ScheduledGame;

pub(crate) enum Event<'a> {
    /// A game has been recorded.
    Game { game: &'a GameResult, standings: &'a Standings, sprt: Option<&'a Sprt> },
    /// An engine has said something new about its set-up, such as that it ignored an argument.
    Notice { engine: &'a str, text: &'a str },
}

/// A match that is ready to be played or resumed.
pub(crate) struct Tournament {
    setup: MatchSetup,
    schedule: Schedule,
    handshakes: Vec<Handshake>,
    log: Option<Arc<LogFile>>,
    scorer: Scorer,
    folders: EngineFolders,
}

/// Keeps the score on disk and in memory.
struct Scorer {
    file: ResultsFile,
    standings: Standings,
    test: Option<RunningTest>,
}

/// A sequential test that is fed in schedule order, so that it does not favour games that end quickly.
struct RunningTest {
    sprt: Sprt,
    next_pair: u64,
    seen: Seen,
    /// How many of the latest pairs in a row held a repeated game.
    stale_pairs: usize,
    /// After so many, the engines have nothing new to show.
    patience: usize,
}

impl RunningTest {
    /// Even with few openings, a pair can repeat by chance.
    const LEAST_PATIENCE: usize = 20;

    fn advance(&mut self, standings: &Standings) {
        while !self.is_over()
            && let Some((score, games)) = standings.pair(self.next_pair)
        {
            self.next_pair += 1;
            self.stale_pairs += 1;
            if self.seen.are_new(games) {
                self.stale_pairs = 0;
                self.sprt.add(score);
            }
        }
    }

    fn has_run_dry(&self) -> bool {
        self.stale_pairs >= self.patience
    }

    fn is_over(&self) -> bool {
        self.sprt.verdict.is_some() || self.has_run_dry()
    }
}

impl Scorer {
    fn advance_test(&mut self) {
        if let Some(test) = &mut self.test {
            test.advance(&self.standings);
        }
    }

    fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(RunningTest::is_over)
    }
}

impl Tournament {
    /// Checks that every engine accepts START, and only then opens the results.
    pub fn open(setup: MatchSetup, results: &Path, log: Option<&Path>, stop: &Stop) -> Result<Tournament> {
        let log = log.map(LogFile::open).transpose()?;
        let folders = EngineFolders::beside(results, &setup.settings.engines)?;
        let launcher = Launcher { setup: &setup, folders: &folders, log: log.as_ref(), stop };
        let introduce = |index| {
            let mut player = launcher.prove_start(index)?.context("interrupted")?;
            let handshake = player.introduce();
            player.process.end();
            Ok(handshake)
        };
        let handshakes: Vec<_> = (0..setup.programs.len()).map(introduce).collect::<Result<_>>()?;
        let engines = setup.settings.engines.iter().zip(&handshakes);
        let about = engines.filter_map(|(engine, it)| Some((engine.name.clone(), it.about.clone()?)));
        let header = Header::new(setup.settings.clone(), setup.plan, about.collect());

        let mut standings = Standings::default();
        let file = ResultsFile::open(results, header, &mut standings)?;
        let test = setup.plan.sprt.map(|hypotheses| RunningTest {
            sprt: Sprt::new(hypotheses),
            next_pair: 0,
            seen: Seen::default(),
            stale_pairs: 0,
            patience: setup.openings.count().max(RunningTest::LEAST_PATIENCE),
        });
        let mut scorer = Scorer { file, standings, test };
        scorer.advance_test();
        let schedule = Schedule::new(&setup.settings, setup.plan);
        Ok(Tournament { schedule, setup, handshakes, log, scorer, folders })
    }

    /// Whether a sequential test has stopped undecided, because the engines only repeat their games.
    pub fn has_run_dry(&self) -> bool {
        self.scorer.test.as_ref().is_some_and(RunningTest::has_run_dry)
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

    /// Plays until the schedule ends, the test decides, or `stop` is raised.
    pub fn run(&mut self, concurrency: usize, stop: &Stop, watch: impl Fn(Event) + Sync) -> Result<()> {
        let referees = self.remaining().min(concurrency as u64);
        // A game holds eight pipes open. If the limit cannot be raised, starting an engine will say so.
        let _ = rlimit::increase_nofile_limit(64 + 16 * referees);
        let (setup, folders, log) = (&self.setup, &self.folders, self.log.as_ref());
        let told = Mutex::new(vec![BTreeSet::new(); setup.programs.len()]);
        let pass_on = |engine: usize, text: String| {
            let told = &mut told.lock().expect("no referee panics")[engine];
            if told.len() < MOST_NOTICES && told.insert(text.clone()) {
                watch(Event::Notice { engine: &setup.settings.engines[engine].name, text: &text });
            }
        };
        let shared = Mutex::new((self.schedule.games_of(setup.shard), &mut self.scorer));
        let lock = || shared.lock().expect("no referee panics");
        let next_game = || -> Option<ScheduledGame> {
            let (games, scorer) = &mut *lock();
            games.find(|scheduled| !scorer.standings.has(scheduled.number))
        };
        let work = || {
            let mut referee =
                Referee::new(Launcher { setup, folders, log, stop }, &self.handshakes, &pass_on);
            while !stop.is_raised()
                && let Some(scheduled) = next_game()
                && let Some(game) = referee.play(scheduled)?
            {
                let (_, scorer) = &mut *lock();
                scorer.file.record(&game, &mut scorer.standings)?;
                scorer.advance_test();
                let sprt = scorer.test.as_ref().map(|test| &test.sprt);
                watch(Event::Game { game: &game, standings: &scorer.standings, sprt });
                if scorer.is_decided() {
                    stop.raise();
                }
                log.map_or(Ok(()), |log| log.check())?;
            }
            Ok(())
        };
        in_parallel(referees, stop, work)?;
        drop(shared);
        self.scorer.file.journal.sync()
    }
}

/// Runs `work` on `count` threads. The first failure raises `stop` for the others.
fn in_parallel(count: u64, stop: &Stop, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    let give_up = |_: &anyhow::Error| stop.raise();
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || work().inspect_err(give_up));
        let threads: Result<Vec<_>, _> = (0..count).map(spawn).collect();
        let threads = threads.context("cannot start a thread").inspect_err(give_up)?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("no referee panics"))
    })
}
