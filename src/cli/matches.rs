//! `pentad match`: engines play each other.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::engine_options::EngineOptions;
use super::game_options::GameOptions;
use super::output::tell;
use super::report;
use super::sprt_options::SprtOptions;
use super::usage::Usage;
use crate::arena::{Event, League, MatchSetup, Openings, Plan, Program, Report, Settings, Tournament, books};
use crate::platform::shard::Shard;
use crate::records::read_openings;
use crate::records::text::printable;
use crate::rules::{Setting, Variant};

const DEFAULT_GAMES: u32 = 100;
/// A test normally ends long before.
const DEFAULT_SPRT_GAMES: u32 = 100_000;
const RANDOM_OPENINGS: usize = 2000;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two or more programs that speak the Gomocup protocol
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
        League::ALL
            .into_iter()
            .find(|league| league.name.eq_ignore_ascii_case(&name))
            .context("unknown league")
    })
}

pub(super) fn run(options: &Options) -> Result<()> {
    static STOP: AtomicBool = AtomicBool::new(false);
    ensure!(
        options.paths.len() >= 2,
        Usage("a match needs two engines; the same one may be named twice".into())
    );
    let most = Settings::MOST_ENGINES;
    ensure!(options.paths.len() <= most, Usage(format!("a match has at most {most} engines")));
    let setup = options.setup()?;
    let out = options.out.clone().map_or_else(|| default_file(&setup), Ok)?;
    ensure!(options.log.as_ref() != Some(&out), "--log and --out must be different files");
    let (hypotheses, openings) = (setup.plan.sprt, Some(setup.openings.count()).filter(|_| !options.swap2));
    if hypotheses.is_none() {
        warn_of_repeats(setup.plan.games.into(), openings);
    }
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?;

    let mut tournament = Tournament::open(setup, &out, options.log.as_deref())?;
    let (played, remaining) = (tournament.standings().games(), tournament.remaining());
    if played > 0 {
        tell(&format!("{} already holds {played} games; {remaining} remain", out.display()));
    } else if options.out.is_none() {
        tell(&format!("Saving the games in {}", out.display()));
    }
    let bar = progress_bar(played, remaining)?;
    let finished = tournament.run(options.concurrency.into(), &STOP, |event| show_progress(&bar, &event));
    bar.finish_and_clear();
    finished?;
    // Only now is the length of a test known.
    if hypotheses.is_some() {
        warn_of_repeats(tournament.standings().games(), openings);
    }

    report::print(&Report::new(tournament.standings(), hypotheses)?, options.json)?;
    ensure!(tournament.remaining() == 0, "interrupted; the same command resumes from {}", out.display());
    Ok(())
}

impl Options {
    fn setup(&self) -> Result<MatchSetup> {
        let league = self.league;
        let rule = self.board.rule.or(league.map(|league| league.rule));
        let size = self.board.size.or(league.map(|league| league.size));
        let board = GameOptions { rule, size, ..self.board }.setting()?;
        let variant = board.variant();
        ensure!(!self.swap2 || matches!(variant, Variant::Gomoku(_)), Usage("--swap2 is for gomoku".into()));

        let sprt = self.test.hypotheses()?;
        ensure!(sprt.is_none() || self.paths.len() == 2, Usage("--sprt compares two engines".into()));
        let games = self.games.unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });

        let programs: Vec<_> = self.paths.iter().map(|path| Program::find(path)).collect::<Result<_>>()?;
        let openings = self.openings(board)?;
        let settings = Settings {
            board,
            draw_after: self.draw_after.or(league.and_then(League::draw_after)).filter(|&stones| stones > 0),
            gauntlet: self.gauntlet,
            restart: self.restart,
            swap2: self.swap2,
            seed: self.seed,
            openings: openings.fingerprint(),
            engines: self.engines.resolve(&self.paths, &programs, league)?,
        };
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(MatchSetup { settings, plan: Plan { games, sprt }, shard, programs, openings })
    }

    fn openings(&self, board: Setting) -> Result<Openings> {
        let list = match (&self.openings, board.variant()) {
            (Some(path), variant) => read_openings(path, variant, board.size())?,
            (None, _) if self.no_openings || self.swap2 => vec![Vec::new()],
            (None, Variant::Gomoku(rule)) => books::openings(rule, board.size()),
            (None, _) => Vec::new(),
        };
        if list.is_empty() {
            return Ok(Openings::random(board, RANDOM_OPENINGS, self.seed));
        }
        Ok(Openings::listed(board, list, self.seed))
    }
}

/// A name that the same command finds again, and that other settings do not.
fn default_file(setup: &MatchSetup) -> Result<PathBuf> {
    let plain = |name: &str| -> String {
        name.chars().take(30).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
    };
    let title = match &setup.settings.engines[..] {
        [first, second] => format!("{}-vs-{}", plain(&first.name), plain(&second.name)),
        engines => format!("{}-engines", engines.len()),
    };
    let checksum = crc32fast::hash(&serde_json::to_vec(&setup.settings)?);
    Ok(PathBuf::from(match setup.shard {
        Shard::WHOLE => format!("{title}-{checksum:08x}.jsonl"),
        Shard { number, count } => format!("{title}-{checksum:08x}-{number}of{count}.jsonl"),
    }))
}

/// Under swap2 there is no number of openings.
fn warn_of_repeats(games_each: u64, openings: Option<usize>) {
    let fresh_games = openings.map_or(u64::MAX, |openings| 2 * openings as u64);
    if games_each > fresh_games {
        tell(&format!(
            "warning: the openings come round again, mirrored, after {fresh_games} games of a pairing; \
             engines that repeat themselves make the interval too narrow"
        ));
    }
}

/// It draws nothing unless stderr is a terminal.
fn progress_bar(played: u64, remaining: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len}, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::new(played + remaining).with_style(style).with_position(played);
    bar.reset_eta();
    bar.tick();
    Ok(bar)
}

fn show_progress(bar: &ProgressBar, event: &Event) {
    if bar.is_hidden() {
        return;
    }
    if let Some((name, _)) = event.game.forfeit() {
        let reason = event.game.reason.as_deref().unwrap_or_default();
        bar.println(printable(&format!("Game {}: {name} {reason}", event.game.number)));
    }
    let tally = event.standings.first_engine();
    let mut score = format!("+{} -{} ={}", tally.wins, tally.losses, tally.draws);
    if let Some(sprt) = event.sprt {
        score += &format!("  LLR {:.2}", sprt.llr);
    }
    if tally.pairs.pairs() > 0 {
        let [low, high] = tally.pairs.elo_interval();
        score += &format!("  Elo {:+.0} ({low:+.0} to {high:+.0})", tally.pairs.elo());
    }
    bar.set_message(score);
    bar.inc(1);
}
