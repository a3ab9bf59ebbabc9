//! `pentad match`: engines play each other.

mod progress;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use super::options::engine::EngineOptions;
use super::options::game::GameOptions;
use super::options::sprt::SprtOptions;
use super::options::work::ctrl_c;
use super::output::{tell, warn};
use super::report;
use super::usage::Usage;
use crate::arena::{Adjudication, League, MatchSetup, Openings, Plan, Settings, Tournament, books};
use crate::records::read_openings;
use crate::rules::{Setting, Variant};
use crate::system::new_file::{check_not_an_input, is_same_file};
use crate::system::shard::Shard;
use progress::Progress;

const DEFAULT_GAMES: u32 = 100;
/// A test normally ends long before.
const DEFAULT_SPRT_GAMES: u32 = 100_000;
const RANDOM_OPENINGS: usize = 2000;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two or more programs that speak the Gomocup protocol, or commands such as "python3 bot.py"
    #[arg(value_name = "ENGINE", required = true)]
    paths: Vec<PathBuf>,
    /// Games for each pairing [default: 100, or up to 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,
    /// The first engine plays each of the others, instead of all playing all
    #[arg(long)]
    gauntlet: bool,
    /// Use the rule, board, clock, memory and draw limit of a Gomocup league; other flags override it
    #[arg(long, ignore_case = true, value_parser = leagues(), conflicts_with_all = ["game", "win_length"])]
    league: Option<League>,
    /// A file of openings, one a line, in pos or offset notation [default: Pentad's own]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Start every game from the empty board
    #[arg(long, conflicts_with = "openings")]
    no_openings: bool,
    /// Shuffle the openings; 0 keeps their order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Call a game drawn at this many stones; 0 plays on to a full board
    #[arg(long, value_name = "STONES")]
    draw_after: Option<usize>,
    /// End a game when both engines see a lead of SCORE, or `mate`, for MOVES moves each [default MOVES: 3]
    #[arg(long, value_name = "SCORE,MOVES,STONES", value_parser = Adjudication::parse_win)]
    adjudicate_win: Option<Adjudication>,
    /// Draw a game when both engines stay within SCORE of even for MOVES moves each, from STONES stones on
    #[arg(long, value_name = "SCORE,MOVES,STONES", value_parser = Adjudication::parse_draw)]
    adjudicate_draw: Option<Adjudication>,
    /// Give every game new engine processes, as Gomocup does
    #[arg(long)]
    restart: bool,
    /// Let the engines settle the opening and their colours by swap2
    #[arg(long, conflicts_with = "openings")]
    swap2: bool,
    /// Games to play at a time
    #[arg(long, short = 'j', value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Play only the Ith of N shares of the games; `pentad report` merges their files
    #[arg(long, value_name = "I/N", conflicts_with = "sprt")]
    shard: Option<Shard>,
    /// The results file; if it exists, the match resumes [default: named after the match]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Append the dialogue with the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: GameOptions,
    #[command(flatten)]
    engines: EngineOptions,
    #[command(flatten)]
    test: SprtOptions,
}

fn leagues() -> impl TypedValueParser<Value = League> {
    PossibleValuesParser::new(League::ALL.map(|league| league.name)).try_map(|name| {
        let league = League::ALL.into_iter().find(|league| league.name.eq_ignore_ascii_case(&name));
        league.context("unknown league")
    })
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (count, most) = (options.paths.len(), Settings::MOST_ENGINES);
    ensure!(count >= 2, Usage("a match needs two engines; the same one may be named twice".into()));
    ensure!(count <= most, Usage(format!("a match has at most {most} engines")));
    let setup = options.setup()?;
    let out = options.out.clone().map_or_else(|| setup.default_file(), Ok)?;
    options.check_outputs(&out, &setup)?;
    let hypotheses = setup.plan.sprt;
    if hypotheses.is_none() && !options.swaps() {
        warn_of_repeats(setup.plan.games.into(), setup.openings.count());
    }
    let stop = ctrl_c()?;

    let mut tournament = Tournament::open(setup, &out, options.log.as_deref(), &stop)?;
    let (played, remaining) = (tournament.standings().games(), tournament.remaining());
    if played > 0 {
        tell(&format!("{} already holds {played} games; {remaining} remain", out.display()));
    } else if options.out.is_none() {
        tell(&format!("Saving the games in {}", out.display()));
    }
    let progress = Progress::new(played, remaining);
    let finished = tournament.run(options.concurrency.into(), &stop, |event| progress.show(&event));
    drop(progress);
    finished?;
    if tournament.has_run_dry() {
        warn(
            "the test has stopped undecided, because the engines now only repeat their games; give it more --openings",
        );
    }

    report::print(&tournament.standings().report(hypotheses)?, options.json, false)?;
    ensure!(tournament.remaining() == 0, "interrupted; the same command resumes from {}", out.display());
    Ok(())
}

impl Options {
    fn swaps(&self) -> bool {
        self.swap2
            || self.league.is_some_and(|league| league.is_unlimited)
                && self.openings.is_none()
                && !self.no_openings
    }

    fn setup(&self) -> Result<MatchSetup> {
        let league = self.league;
        let rule = self.board.rule.or(league.map(|league| league.rule));
        let size = self.board.size.or(league.map(|league| league.size));
        let board = GameOptions { rule, size, ..self.board }.setting()?;
        ensure!(!self.swap2 || board.variant().is_gomoku(), Usage("--swap2 is for gomoku".into()));

        let sprt = self.test.hypotheses()?;
        ensure!(sprt.is_none() || self.paths.len() == 2, Usage("--sprt compares two engines".into()));
        let games = self.games.unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });

        let (engines, programs) = self.engines.resolve(&self.paths, league)?;
        let openings = self.openings(board)?;
        let settings = Settings {
            board,
            draw_after: self.draw_after.or(league.and_then(League::draw_after)).filter(|&stones| stones > 0),
            gauntlet: self.gauntlet,
            restart: self.restart,
            swap2: self.swaps(),
            adjudicate_win: self.adjudicate_win,
            adjudicate_draw: self.adjudicate_draw,
            seed: self.seed,
            openings: openings.fingerprint(),
            engines,
        };
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(MatchSetup { settings, plan: Plan { games, sprt }, shard, programs, openings })
    }

    fn check_outputs(&self, out: &Path, setup: &MatchSetup) -> Result<()> {
        let log = self.log.as_deref();
        ensure!(!log.is_some_and(|log| is_same_file(log, out)), "--log and --out must be different files");
        let inputs =
            || setup.programs.iter().flat_map(|program| program.files()).chain(self.openings.as_deref());
        [out].into_iter().chain(log).try_for_each(|output| check_not_an_input(output, inputs()))
    }

    fn openings(&self, board: Setting) -> Result<Openings> {
        let list = match (&self.openings, board.variant()) {
            (Some(path), variant) => read_openings(path, variant, board.size())?,
            (None, _) if self.no_openings || self.swaps() => vec![Vec::new()],
            (None, Variant::Gomoku(rule)) => books::openings(rule, board.size()),
            (None, _) => Vec::new(),
        };
        if list.is_empty() {
            return Ok(Openings::random(board, RANDOM_OPENINGS, self.seed));
        }
        Ok(Openings::listed(board, list, self.seed))
    }
}

fn warn_of_repeats(games_each: u64, openings: usize) {
    let fresh_games = 2 * openings as u64;
    if games_each > fresh_games {
        warn(&format!(
            "the openings come round again, mirrored, after {fresh_games} games of a pairing; \
             games that then repeat will not narrow the interval"
        ));
    }
}
