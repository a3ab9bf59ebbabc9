//! The shard that takes each generation through its stages, and keeps the state.

use std::fs::File;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::census::Census;
use super::curves;
use super::gating::{self, Gating};
use super::plan::Outlook;
use super::session::{Event, POLL, Session};
use super::settings::Settings;
use super::start;
use super::state::{Stage, State};
use super::training::{rehearse, train_candidate};
use crate::gomoku::nnue::Network;
use crate::learn::selfplay::Totals;
use crate::learn::{random_stream, replace_file};

/// A kill loses at most this much of a test, and of the record of time spent.
const SAVE_EVERY: Duration = Duration::from_secs(5);
/// Training is timed on so many positions. A short session makes do with what this share of it plays.
const REHEARSAL_POSITIONS: u64 = 30_000;
const REHEARSAL_SHARE: f64 = 0.05;
/// Fewer games may hold no position to train on.
const FEWEST_GAMES: u64 = 8;
/// A test runs into overtime until it has the first number of pairs, and beyond it for the second.
const WANTED_PAIRS: u64 = 100;
const FEWEST_PAIRS: u64 = 10;

pub(crate) struct Leader<'a> {
    session: &'a Session<'a>,
    state: State,
    saved: Instant,
    /// The current generation's games.
    census: Census,
    /// In the files from elsewhere.
    given_positions: u64,
    /// The generations that earlier sessions finished.
    finished_before: usize,
    costs: Costs,
    _lock: File,
}

/// In seconds. Each session measures its own, since it may have another machine or other threads.
#[derive(Default)]
struct Costs {
    selfplay_game: f64,
    /// In one epoch.
    training_position: Option<f64>,
    test_game: Option<f64>,
}

impl<'a> Leader<'a> {
    /// Begins or resumes a run. `adjust` is given the run's settings, or the defaults if it is new.
    pub fn open(
        session: &'a Session<'a>,
        first_network: Option<Network>,
        adjust: impl FnOnce(Settings) -> Settings,
    ) -> Result<Leader<'a>> {
        let lock = session.folder.lock(session.shard.number)?;
        let (state, given_positions) = start::open(session, first_network, adjust)?;
        Ok(Leader {
            session,
            finished_before: state.finished().len(),
            state,
            saved: Instant::now(),
            census: Census::default(),
            given_positions,
            costs: Costs::default(),
            _lock: lock,
        })
    }

    /// Works on the current rayon pool until the session ends.
    pub fn run(mut self) -> Result<State> {
        while self.state.finished().len() < self.session.generations {
            match self.state.current().stage {
                Stage::Playing if !self.session.is_time_up() => self.play()?,
                Stage::Training if !self.session.is_overdue() => self.train()?,
                Stage::Testing if !self.session.stop.is_raised() => self.test()?,
                _ => break,
            }
            self.save()?;
            replace_file(&self.session.folder.curves(), curves::draw(&self.state).as_bytes())?;
        }
        Ok(self.state)
    }

    /// Fills one file. A session's first is short, and serves to time the trainer.
    fn play(&mut self) -> Result<()> {
        let session = self.session;
        self.count_games()?;
        let (wanted, held) = (self.state.settings.games, self.state.current().games);
        let (mut selfplay, path) = session.selfplay(&self.state)?;
        if wanted > 0 {
            selfplay.games = wanted.saturating_sub(held);
        }
        let needs_plan = wanted == 0 || session.seconds.is_finite();
        let must_rehearse = needs_plan && self.costs.training_position.is_none();
        let (began, before, mut polled) =
            (Instant::now(), self.state.current().seconds.playing, Instant::now());
        let is_rehearsal_due = |own: Totals| {
            let is_late = began.elapsed().as_secs_f64() >= REHEARSAL_SHARE * session.seconds;
            must_rehearse && own.games >= FEWEST_GAMES && (own.positions >= REHEARSAL_POSITIONS || is_late)
        };
        let mut is_complete = false;
        let own = selfplay.run_until(&path, |own| {
            let seconds = began.elapsed().as_secs_f64();
            self.state.current_mut().seconds.playing = before + seconds;
            if own.games > 0 {
                self.costs.selfplay_game = seconds / own.games as f64;
            }
            // Counting opens every shard's files, and holds up the games meanwhile.
            if polled.elapsed() >= POLL * session.shard.count.div_ceil(4) {
                polled = Instant::now();
                self.count_games()?;
                self.save_now_and_then()?;
            }
            let generation = self.state.current();
            let done = generation.games.max(held + own.games);
            (session.tell)(Event::Progress { generation: generation.number, stage: Stage::Playing, done });
            is_complete |= self.has_played_enough();
            Ok(is_complete || session.is_time_up() || is_rehearsal_due(own))
        })?;
        self.count_games()?;
        if !session.stop.is_raised() && (is_complete || self.has_played_enough()) {
            return self.advance(Stage::Training);
        }
        if is_rehearsal_due(own)
            && !session.is_time_up()
            && let Some(trained) = rehearse(session, &self.state, path)?
        {
            self.costs.training_position = trained.seconds_per_epoch.map(|time| time / own.positions as f64);
            if let Some(outlook) = self.outlook().filter(|outlook| !outlook.can_finish()) {
                let hours = outlook.overhead() / 3600.0;
                let note =
                    format!("training and testing need about {hours:.3} hours, so this session only plays");
                (session.tell)(Event::Note(note));
            }
        }
        Ok(())
    }

    fn has_played_enough(&self) -> bool {
        let (games, wanted) = (self.state.current().games, self.state.settings.games);
        let is_planned = |outlook: Outlook| {
            games >= FEWEST_GAMES
                && outlook.is_time_to_train()
                && (wanted == 0 || outlook.left <= outlook.overhead())
        };
        (1..=games).contains(&wanted) || self.outlook().is_some_and(is_planned)
    }

    /// `None` until the trainer has been timed.
    fn outlook(&self) -> Option<Outlook> {
        let (settings, generation) = (&self.state.settings, self.state.current());
        let by_nodes = self.costs.selfplay_game * settings.test_nodes as f64 / settings.nodes as f64;
        Some(Outlook {
            allowed: self.session.seconds,
            left: self.session.seconds_left(),
            played: generation.seconds.playing,
            shards: self.session.shard.count.into(),
            new_positions: generation.positions as f64,
            old_positions: self.positions() - generation.positions as f64,
            window: settings.window as f64,
            training_per_position: self.costs.training_position? * f64::from(settings.epochs),
            longest_test: self.costs.test_game.unwrap_or(by_nodes) * settings.test_games as f64,
            is_first: self.state.finished().len() == self.finished_before,
            is_last: generation.number == self.session.generations,
        })
    }

    fn train(&mut self) -> Result<()> {
        let began = Instant::now();
        if self.session.shard.count > 1 {
            // The other shards finish their games, and move on to the next generation.
            thread::sleep(2 * POLL);
        }
        self.count_games()?;
        let trained = train_candidate(self.session, &self.state)?;
        self.state.current_mut().seconds.training += began.elapsed().as_secs_f64();
        let Some(trained) = trained else { return Ok(()) };
        self.costs.training_position = trained.seconds_per_epoch.map(|time| time / self.positions());
        let generation = self.state.current_mut();
        (generation.epochs, generation.training_positions) = (trained.epochs, trained.positions);
        self.advance(Stage::Testing)
    }

    fn test(&mut self) -> Result<()> {
        let (session, settings, before) = (self.session, &self.state.settings, self.state.current().clone());
        session.folder.remove_checkpoints(before.number)?;
        let read = |generation| Network::read(&session.folder.network(generation)).map(Arc::new);
        let gating = Gating {
            networks: [read(before.number)?, read(before.parent)?],
            boards: settings.boards()?,
            parameters: settings.parameters()?,
            nodes: settings.test_nodes,
            most_pairs: settings.test_games.div_ceil(2),
            seed: random_stream(!settings.seed, before.number as u64).u64(..),
        };
        let (began, mut results) = (Instant::now(), before.test.clone());
        gating.run(&mut results, |results| {
            let (pairs, seconds) = (results.total().pairs(), began.elapsed().as_secs_f64());
            let generation = self.state.current_mut();
            (generation.test, generation.seconds.testing) =
                (results.clone(), before.seconds.testing + seconds);
            self.costs.test_game = Some(seconds / (2 * (pairs - before.test.total().pairs())) as f64);
            self.save_now_and_then()?;
            (session.tell)(Event::Progress {
                generation: before.number,
                stage: Stage::Testing,
                done: 2 * pairs,
            });
            let enough = if session.is_overdue() { FEWEST_PAIRS } else { WANTED_PAIRS };
            Ok(session.stop.is_raised() || session.is_time_up() && pairs >= enough)
        })?;
        if gating.is_over(&results) || !session.stop.is_raised() {
            self.state.conclude(gating::verdict(&results));
            self.census = Census::default();
            self.save()?;
            session.folder.publish(&self.state)?;
            (session.tell)(Event::Advanced(&self.state.generations[before.number - 1]));
        }
        Ok(())
    }

    /// All that training would read.
    fn positions(&self) -> f64 {
        let own: f64 = self.state.window().iter().map(|generation| generation.positions as f64).sum();
        own + self.given_positions as f64
    }

    fn count_games(&mut self) -> Result<()> {
        let generation = self.state.current_mut();
        let totals = self.census.count(&self.session.folder.games(generation.number)?)?;
        (generation.games, generation.positions) = (totals.games, totals.positions);
        Ok(())
    }

    fn advance(&mut self, stage: Stage) -> Result<()> {
        self.state.current_mut().stage = stage;
        self.save()?;
        (self.session.tell)(Event::Advanced(self.state.current()));
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.saved = Instant::now();
        self.session.folder.save(&self.state)
    }

    fn save_now_and_then(&mut self) -> Result<()> {
        if self.saved.elapsed() >= SAVE_EVERY { self.save() } else { Ok(()) }
    }
}
