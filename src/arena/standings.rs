//! Adds up the games of one or more results files, counting each scheduled game once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use super::results::{Cause, GameResult, Header, Item, Winner};
use super::schedule::GameNumber;
use super::settings::differences;
use super::{EngineSettings, Hypotheses, Schedule, Settings};
use crate::records::text::excerpt;
use crate::rules::Setting;
use crate::statistics::{PairScore, Pentanomial};

/// The refusal to pool games of different boards or engines.
#[derive(Debug)]
pub(crate) struct Incomparable(String);

impl fmt::Display for Incomparable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The games between two engines, seen from the one that was listed first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub pairs: Pentanomial,
}

/// One engine's forfeits for one cause.
pub(super) struct Forfeits {
    pub count: u64,
    pub first: (GameNumber, String),
}

/// What is kept of a game: the engines' indices in order, and the half points of the first.
#[derive(Clone, Copy)]
struct Score {
    engines: [usize; 2],
    half_points: u8,
}

/// The files with the same settings are one match, and share its game numbers.
struct Match {
    settings: Settings,
    scheduled: u64,
    games: BTreeMap<GameNumber, Score>,
}

impl Match {
    fn pair_score(&self, pair: u64) -> Option<PairScore> {
        let [first, second] = GameNumber::of_pair(pair).map(|number| self.games.get(&number));
        let (first, second) = first.zip(second).filter(|(first, second)| first.engines == second.engines)?;
        Some(PairScore::new(first.half_points + second.half_points))
    }
}

#[derive(Default)]
pub(crate) struct Standings {
    /// Whether results may be pooled although their games or their engines' settings differ.
    mixed: bool,
    matches: Vec<Match>,
    /// The index of the match that the last header named.
    current: usize,
    pub(super) engines: Vec<EngineSettings>,
    pub(super) tallies: BTreeMap<[usize; 2], Tally>,
    pub(super) forfeits: BTreeMap<(usize, Cause), Forfeits>,
    pub(super) duplicates: u64,
    /// The test that the last header planned.
    hypotheses: Option<Hypotheses>,
}

impl Standings {
    pub fn new(mixed: bool) -> Standings {
        Standings { mixed, ..Standings::default() }
    }

    pub fn add(&mut self, item: Item) -> Result<()> {
        match item {
            Item::Header(header) => self.add_header(*header),
            Item::Game(game) => self.add_game(&game),
        }
    }

    fn add_header(&mut self, Header { mut settings, plan, .. }: Header) -> Result<()> {
        // The same program can lie in different places on different machines.
        settings.engines.iter_mut().for_each(|engine| engine.path.clear());
        if !self.mixed {
            self.check_comparable(&settings)?;
        }
        for engine in &settings.engines {
            if self.engine_named(&engine.name).is_err() {
                self.engines.push(engine.clone());
            }
        }
        let (engines, most) = (self.engines.len().max(settings.engines.len()), Settings::MOST_ENGINES);
        ensure!(engines <= most, "{engines} engines are more than the limit of {most}");
        let scheduled = Schedule::new(&settings, plan).games();
        let known = self.matches.iter().position(|other| other.settings == settings);
        self.current = known.unwrap_or(self.matches.len());
        match self.matches.get_mut(self.current) {
            Some(known) => known.scheduled = scheduled,
            None => self.matches.push(Match { settings, scheduled, games: BTreeMap::new() }),
        }
        self.hypotheses = plan.sprt;
        Ok(())
    }

    fn check_comparable(&self, settings: &Settings) -> Result<()> {
        if let Some(Match { settings: first, .. }) = self.matches.first() {
            let (old, new) = (first.board, settings.board);
            ensure!(old == new, Incomparable(format!("these games are {new}, but earlier ones are {old}")));
        }
        for engine in &settings.engines {
            if let Ok(index) = self.engine_named(&engine.name)
                && self.engines[index] != *engine
            {
                let changes = differences(&self.engines[index], engine).join("; ");
                let name = excerpt(&engine.name);
                bail!(Incomparable(format!("{name} is not the engine of the earlier games: {changes}")));
            }
        }
        Ok(())
    }

    fn engine_named(&self, name: &str) -> Result<usize> {
        let index = self.engines.iter().position(|engine| engine.name == name);
        index.with_context(|| format!("the header names no engine {}", excerpt(name)))
    }

    fn add_game(&mut self, game: &GameResult) -> Result<()> {
        let (black, white) = (self.engine_named(&game.black)?, self.engine_named(&game.white)?);
        ensure!(black != white, "{} plays itself", excerpt(&game.black));
        let engines = [black.min(white), black.max(white)];
        let half_points = match game.result {
            Winner::Draw => 1,
            winner if (winner == Winner::Black) == (black < white) => 2,
            _ => 0,
        };
        let current = &mut self.matches[self.current];
        let Entry::Vacant(place) = current.games.entry(game.number) else {
            self.duplicates += 1;
            return Ok(());
        };
        place.insert(Score { engines, half_points });
        let tally = self.tallies.entry(engines).or_default();
        *[&mut tally.losses, &mut tally.draws, &mut tally.wins][usize::from(half_points)] += 1;
        if let Some(score) = current.pair_score(game.number.pair()) {
            tally.pairs.add(score);
        }
        self.add_forfeit(game)
    }

    fn add_forfeit(&mut self, game: &GameResult) -> Result<()> {
        let Some((name, cause)) = game.forfeit() else { return Ok(()) };
        let this = (game.number, game.reason.clone().unwrap_or_default());
        let key = (self.engine_named(name)?, cause);
        let forfeits = self.forfeits.entry(key).or_insert(Forfeits { count: 0, first: this.clone() });
        forfeits.count += 1;
        if this < forfeits.first {
            forfeits.first = this;
        }
        Ok(())
    }

    /// Whether the current match has this game.
    pub(super) fn has(&self, number: GameNumber) -> bool {
        self.matches[self.current].games.contains_key(&number)
    }

    /// The score of one of the current match's pairs, once both its games are in.
    pub(super) fn pair_score(&self, pair: u64) -> Option<PairScore> {
        self.matches[self.current].pair_score(pair)
    }

    /// The scores of all whole pairs, in schedule order.
    pub(super) fn pair_scores(&self) -> impl Iterator<Item = PairScore> {
        self.matches.iter().flat_map(|each| {
            let openers =
                each.games.keys().filter(|&&number| GameNumber::of_pair(number.pair())[0] == number);
            openers.filter_map(|number| each.pair_score(number.pair()))
        })
    }

    /// The test that the results were played for, as long as they are still those of two engines.
    pub fn planned_test(&self) -> Option<Hypotheses> {
        self.hypotheses.filter(|_| self.engines.len() == 2)
    }

    pub fn games(&self) -> u64 {
        self.matches.iter().map(|each| each.games.len() as u64).sum()
    }

    pub(super) fn scheduled(&self) -> u64 {
        self.matches.iter().map(|each| each.scheduled.max(each.games.len() as u64)).sum()
    }

    /// The board, if all the games share one.
    pub(super) fn board(&self) -> Option<Setting> {
        let board = self.matches.first()?.settings.board;
        self.matches.iter().all(|each| each.settings.board == board).then_some(board)
    }

    /// The first engine's games against all the others.
    pub fn first_engine(&self) -> Tally {
        let mut total = Tally::default();
        for (_, tally) in self.tallies.range([0, 0]..[1, 0]) {
            total.wins += tally.wins;
            total.losses += tally.losses;
            total.draws += tally.draws;
            total.pairs.merge(tally.pairs);
        }
        total
    }
}
