//! `pentad learn`

mod summary;

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, value_parser};
use indicatif::{HumanCount, ProgressBar, ProgressFinish};

use super::options::work::{ParameterOption, ThreadsOption, ctrl_c, nodes, share};
use super::output::tell;
use super::training::selfplay::print_totals;
use super::usage::Usage;
use crate::engine::parameters::non_default;
use crate::gomoku::nnue::Network;
use crate::learn::generations::{Event, Folder, Leader, Session, Settings, Stage, follow};
use crate::rules::Setting;
use crate::system::shard::Shard;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("end").required(true).multiple(true).args(["hours", "generations"])))]
pub(super) struct Options {
    /// The run's folder. Its best network is FOLDER/best.nn, and the same command resumes it
    folder: PathBuf,
    /// The time to use, such as 0.5; 0 only shows the run so far
    #[arg(long, value_name = "H", value_parser = hours)]
    hours: Option<f64>,
    /// Stop once the folder holds this many finished generations
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    /// The network that a new run begins with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Be one of N processes that share the folder. The first trains and tests, and the others only play
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings, which the folder remembers")]
struct SettingsOptions {
    /// The rules and sizes to play in turn, as RULE:SIZE [default: those of `pentad selfplay`]
    #[arg(long, value_delimiter = ',', value_parser = Setting::parse_gomoku)]
    boards: Option<Vec<Setting>>,
    /// About how many nodes a full search of self-play takes [default: 2400]
    #[arg(long, value_parser = nodes())]
    nodes: Option<u64>,
    /// Games in each generation; 0 plans them from the time and the data so far [default: 0]
    #[arg(long)]
    games: Option<u64>,
    /// Other files of self-play games to train on; with no file, forget the earlier ones
    #[arg(long, value_name = "FILE", num_args = 0..)]
    data: Option<Vec<PathBuf>>,
    /// Train on older generations too, until there are this many positions [default: 100000000]
    #[arg(long, value_name = "POSITIONS")]
    window: Option<u64>,
    /// Passes over the games for each candidate [default: 1]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The highest learning rate [default: 0.0006]
    #[arg(long, value_parser = share)]
    rate: Option<f64>,
    /// The share of each value target that comes from later in the game [default: 0.8]
    #[arg(long, value_parser = share)]
    lookahead: Option<f64>,
    /// Nodes to search for each move of a test [default: 10000]
    #[arg(long, value_name = "NODES", value_parser = nodes())]
    test_nodes: Option<u64>,
    /// The most games of a test [default: 4000]
    #[arg(long, value_name = "GAMES", value_parser = value_parser!(u64).range(2..))]
    test_games: Option<u64>,
    /// Seeds the random choices [default: 1]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    parameters: ParameterOption,
}

fn hours(text: &str) -> Result<f64> {
    text.parse().ok().filter(|hours| *hours >= 0.0).context("write a number of hours, such as 12 or 0.5")
}

pub(super) fn run(options: &Options) -> Result<()> {
    let Options { hours, shard, json, .. } = *options;
    let folder = Folder(options.folder.clone());
    if hours == Some(0.0) {
        let state = folder.load()?.with_context(|| format!("{} holds no run", folder.0.display()))?;
        return summary::print(&state, &folder, json);
    }
    ensure!(shard.number == 1 || hours.is_some(), Usage("a shard that only plays needs --hours".into()));

    let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let session = Session {
        folder,
        shard,
        started: Instant::now(),
        seconds: hours.map_or(f64::INFINITY, |hours| hours * 3600.0),
        generations: options.generations.unwrap_or(usize::MAX),
        stop: ctrl_c()?,
        tell: &|event| show(&bar, &event, json),
    };
    if shard.number == 1 {
        let network = options.network.as_deref().map(Network::read).transpose()?;
        let leader = Leader::open(&session, network, options.settings.adjustment()?)?;
        let state = options.threads.on_pool(|| leader.run())?;
        bar.finish_and_clear();
        summary::print(&state, &session.folder, json)?;
    } else {
        let totals = options.threads.on_pool(|| follow(&session))?;
        bar.finish_and_clear();
        print_totals(totals, json)?;
    }
    ensure!(!session.stop.is_raised(), "interrupted; the same command resumes {}", options.folder.display());
    Ok(())
}

impl SettingsOptions {
    /// Replaces the settings that have a flag, and keeps the others.
    fn adjustment(&self) -> Result<impl FnOnce(Settings) -> Settings> {
        let names =
            |boards: &Vec<Setting>| boards.iter().map(|board| board.gomoku_name()).collect::<Vec<_>>();
        // The run may be resumed from another working directory.
        let data =
            self.data.as_ref().map(|files| files.iter().map(path::absolute).collect::<io::Result<_>>());
        let data = data.transpose()?;
        Ok(move |held: Settings| Settings {
            boards: self.boards.as_ref().map_or(held.boards, |boards| names(boards).join(",")),
            nodes: self.nodes.unwrap_or(held.nodes),
            games: self.games.unwrap_or(held.games),
            data: data.unwrap_or(held.data),
            window: self.window.unwrap_or(held.window),
            epochs: self.epochs.unwrap_or(held.epochs),
            rate: self.rate.unwrap_or(held.rate),
            lookahead: self.lookahead.unwrap_or(held.lookahead),
            test_nodes: self.test_nodes.unwrap_or(held.test_nodes),
            test_games: self.test_games.unwrap_or(held.test_games),
            seed: self.seed.unwrap_or(held.seed),
            parameters: match &self.parameters.assignments[..] {
                [] => held.parameters,
                given => non_default(given).into_iter().map(|(name, value)| (name.into(), value)).collect(),
            },
        })
    }
}

fn show(bar: &ProgressBar, event: &Event, json: bool) {
    match *event {
        Event::Note(ref note) => bar.suspend(|| tell(&format!("note: {note}"))),
        Event::Progress { generation, stage, done } => {
            let unit = if stage == Stage::Training { "positions" } else { "games" };
            bar.set_message(format!("Generation {generation} is {stage}: {} {unit}", HumanCount(done)));
        }
        Event::Advanced(_) if json => {}
        // A closed stdout is no reason to lose hours of learning.
        Event::Advanced(generation) => {
            drop(bar.suspend(|| writeln!(io::stdout(), "{}", summary::news(generation))))
        }
    }
}
