//! Adds up the games of one or more files, counting each scheduled game once.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::header::Header;
use super::openings::OpeningTallies;
use super::repeats::{GameKey, Seen};
use super::tally::Tally;
use crate::arena::tournament::settings::differences;
use crate::arena::{EngineSettings, Hypotheses, Schedule, Settings};
use crate::records::results::{Cause, GameNumber, GameResult, Item, Winner};
use crate::records::text::excerpt;
use crate::report::tournament::{Colours, Incidents};
use crate::rules::Setting;
use crate::statistics::PairScore;

/// The refusal to pool games of different boards or engines.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Incomparable(String);

/// What is kept of a game: the engines' indices in order, and the half points of the first.
#[derive(Clone, Copy)]
struct Score {
    engines: [usize; 2],
    half_points: u8,
    key: GameKey,
}

/// What is known of one engine, apart from its score.
#[derive(Default)]
pub(crate) struct Entrant {
    pub name: String,
    /// `None` if it is known only from another manager's games.
    pub settings: Option<EngineSettings>,
    pub about: Option<String>,
    pub forfeits: BTreeMap<Cause, Incidents>,
    pub stray_lines: Incidents,
    /// Its games as black, and as white.
    pub by_colour: [Colours; 2],
}

/// The files with the same settings are one match, and share its game numbers.
struct Match {
    board: Setting,
    /// `None` for the games of other managers.
    settings: Option<Settings>,
    scheduled: u64,
    games: BTreeMap<GameNumber, Score>,
}

impl Match {
    fn pair(&self, pair: u64) -> Option<(PairScore, [GameKey; 2])> {
        let [first, second] = GameNumber::of_pair(pair).map(|number| self.games.get(&number));
        let (first, second) = first.zip(second).filter(|(first, second)| first.engines == second.engines)?;
        Some((PairScore::new(first.half_points + second.half_points), [first.key, second.key]))
    }
}

#[derive(Default)]
pub(crate) struct Standings {
    /// Whether results may be pooled although their games or their engines' settings differ.
    mixed: bool,
    matches: Vec<Match>,
    /// The index of the match that the next game belongs to, and its date.
    current: usize,
    date: Option<String>,
    seen: Seen,
    pub engines: Vec<Entrant>,
    pub tallies: BTreeMap<[usize; 2], Tally>,
    pub duplicates: u64,
    pub colours: Colours,
    pub(super) openings: OpeningTallies,
    /// The first and the last day on which a game is known to have ended.
    pub dates: Option<[String; 2]>,
    /// The test that the last header planned.
    hypotheses: Option<Hypotheses>,
}

impl Standings {
    pub fn new(mixed: bool) -> Standings {
        Standings { mixed, ..Standings::default() }
    }

    pub fn add(&mut self, item: Item<Header>) -> Result<()> {
        match item {
            Item::Header(header) => self.add_header(*header),
            Item::Game(game) => self.add_game(&game).map(drop),
        }
    }

    pub fn add_header(&mut self, header: Header) -> Result<()> {
        let Header { mut settings, plan, date, mut about, .. } = header;
        self.check_board(settings.board)?;
        check_count(settings.engines.len())?;
        for engine in &mut settings.engines {
            // The same program can lie in different places on different machines.
            engine.path.clear();
            let index = self.enter(&engine.name)?;
            let entrant = &mut self.engines[index];
            let known = entrant.settings.get_or_insert_with(|| engine.clone());
            let (name, changes) = (excerpt(&engine.name), differences(known, engine).join("; "));
            let refusal = Incomparable(format!("{name} is not the engine of the earlier games: {changes}"));
            ensure!(self.mixed || changes.is_empty(), refusal);
            known.files.extend(engine.files.clone());
            entrant.about = about.remove(&engine.name).or(entrant.about.take());
        }
        let (board, scheduled) = (settings.board, Schedule::new(&settings, plan).games());
        let is_same = |other: &Settings| differences(other, &settings).is_empty();
        let known = self.matches.iter().position(|other| other.settings.as_ref().is_some_and(is_same));
        let current = self.switch_to(known, board);
        (current.settings, current.scheduled) = (Some(settings), scheduled);
        (self.hypotheses, self.date) = (plan.sprt, date);
        Ok(())
    }

    /// Adds a game of another manager, and gives it the next number among those.
    pub fn add_imported(&mut self, game: &mut GameResult, board: Setting) -> Result<()> {
        self.check_board(board)?;
        self.enter(&game.black)?;
        self.enter(&game.white)?;
        let known = self.matches.iter().position(|other| other.settings.is_none() && other.board == board);
        game.number = GameNumber::after(self.switch_to(known, board).games.len() as u64);
        self.date = None;
        self.add_game(game).map(drop)
    }

    fn switch_to(&mut self, known: Option<usize>, board: Setting) -> &mut Match {
        self.current = known.unwrap_or(self.matches.len());
        if known.is_none() {
            self.matches.push(Match { board, settings: None, scheduled: 0, games: BTreeMap::new() });
        }
        &mut self.matches[self.current]
    }

    fn check_board(&self, new: Setting) -> Result<()> {
        let old = self.matches.first().filter(|_| !self.mixed).map_or(new, |first| first.board);
        ensure!(old == new, Incomparable(format!("these games are {new}, but earlier ones are {old}")));
        Ok(())
    }

    /// The index of the engine of this name, which may be new.
    fn enter(&mut self, name: &str) -> Result<usize> {
        self.engine_named(name).or_else(|_| {
            check_count(self.engines.len() + 1)?;
            self.engines.push(Entrant { name: name.to_owned(), ..Entrant::default() });
            Ok(self.engines.len() - 1)
        })
    }

    fn engine_named(&self, name: &str) -> Result<usize> {
        let index = self.engines.iter().position(|engine| engine.name == name);
        index.with_context(|| format!("the header names no engine {}", excerpt(name)))
    }

    /// Says whether the game counts, which it does not if it has been added before.
    pub fn add_game(&mut self, game: &GameResult) -> Result<bool> {
        let (black, white) = (self.engine_named(&game.black)?, self.engine_named(&game.white)?);
        ensure!(black != white, "{} plays itself", excerpt(&game.black));
        if self.has(game.number) {
            self.duplicates += 1;
            return Ok(false);
        }
        let engines = [black.min(white), black.max(white)];
        let half_points = match game.result {
            Winner::Draw => 1,
            winner if (winner == Winner::Black) == (black < white) => 2,
            _ => 0,
        };
        let current = &mut self.matches[self.current];
        self.colours.add(game.result);
        self.engines[black].by_colour[0].add(game.result);
        self.engines[white].by_colour[1].add(game.result);
        self.openings.add(game, current.board, [black, white]);
        let key = GameKey::of(game, current.board);
        current.games.insert(game.number, Score { engines, half_points, key });
        let tally = self.tallies.entry(engines).or_default();
        tally.results.add(half_points);
        tally.repeats += u64::from(!self.seen.are_new([key]));
        if current.settings.is_none() {
            tally.samples.add(PairScore::new(2 * half_points));
        } else if let Some((score, _)) = current.pair(game.number.pair()) {
            tally.pairs.add(score);
            tally.samples.add(score);
        }
        if let Some(date) = self.date.clone() {
            let [first, last] = self.dates.take().unwrap_or([date.clone(), date.clone()]);
            self.dates = Some([first.min(date.clone()), last.max(date)]);
        }
        self.add_incidents(game)?;
        Ok(true)
    }

    fn add_incidents(&mut self, game: &GameResult) -> Result<()> {
        if let Some((name, cause)) = game.forfeit() {
            let (index, reason) = (self.engine_named(name)?, game.reason.as_deref().unwrap_or_default());
            self.engines[index].forfeits.entry(cause).or_default().add(1, game.number, reason);
        }
        for (name, lines) in &game.stray_lines {
            let index = self.engine_named(name)?;
            self.engines[index].stray_lines.add(lines.count, game.number, &lines.first);
        }
        Ok(())
    }

    /// Whether the current match has this game.
    pub fn has(&self, number: GameNumber) -> bool {
        self.matches[self.current].games.contains_key(&number)
    }

    /// The board and the date of the game that was added last.
    pub fn occasion(&self) -> (Setting, Option<&str>) {
        (self.matches[self.current].board, self.date.as_deref())
    }

    /// One of the current match's pairs, once both its games are in.
    pub fn pair(&self, pair: u64) -> Option<(PairScore, [GameKey; 2])> {
        self.matches[self.current].pair(pair)
    }

    /// The scores of the whole pairs in schedule order, without those that repeat an earlier game.
    pub fn new_pair_scores(&self) -> impl Iterator<Item = PairScore> {
        let pairs = self.matches.iter().flat_map(|each| {
            let openers =
                each.games.keys().filter(|&&number| GameNumber::of_pair(number.pair())[0] == number);
            openers.filter_map(|number| each.pair(number.pair()))
        });
        let mut seen = Seen::default();
        pairs.filter_map(move |(score, games)| seen.are_new(games).then_some(score))
    }

    pub fn has_imported_games(&self) -> bool {
        self.matches.iter().any(|each| each.settings.is_none())
    }

    /// The test that the results were played for, as long as they are still just those of two engines.
    pub fn planned_test(&self) -> Option<Hypotheses> {
        self.hypotheses.filter(|_| self.engines.len() == 2 && !self.has_imported_games())
    }

    pub fn games(&self) -> u64 {
        self.matches.iter().map(|each| each.games.len() as u64).sum()
    }

    pub fn scheduled(&self) -> u64 {
        self.matches.iter().map(|each| each.scheduled.max(each.games.len() as u64)).sum()
    }

    /// The board, if all the games share one.
    pub fn board(&self) -> Option<Setting> {
        let board = self.matches.first()?.board;
        self.matches.iter().all(|each| each.board == board).then_some(board)
    }
}

fn check_count(engines: usize) -> Result<()> {
    let most = Settings::MOST_ENGINES;
    ensure!(engines <= most, "{engines} engines are more than the limit of {most}");
    Ok(())
}
