//! `pentad analyse`: the best lines of a position, or a review of a whole game.

mod graph;
mod lines;
mod review;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::output::print_json;
use super::record_options::RecordOptions;
use super::search_options::SearchOptions;
use super::work_options::progress_bar;
use crate::app::analysis::POSITION_TIME;
use crate::app::review::{REVIEW_TIME, Review};
use crate::engine::Engine;
use crate::records::{Conclusion, Record};
use crate::rules::notation::{self, NO_MOVES};
use crate::search::Limits;
use graph::GraphOptions;

#[derive(clap::Args)]
#[command(after_help = "\
A position gets 5 seconds, and each move of a review half a second, unless a limit is given.
Scores are for the side to move: 200 is a win chance of 73%, and +M7 a proven win in 7 plies.")]
pub(super) struct Options {
    /// A game to review: a record, a results file of `pentad match`, or - for stdin
    #[arg(required_unless_present = "moves")]
    file: Option<PathBuf>,
    /// Analyse the position after these moves, as in h8i9j10 or 4453
    #[arg(long, conflicts_with_all = ["file", "number"], allow_hyphen_values = true)]
    moves: Option<String>,
    /// Review the game that --moves gives
    #[arg(long, conflicts_with = "until")]
    review: bool,
    /// Use the Nth game of the file [default: the first]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Analyse the game's position after this many moves, instead of reviewing it
    #[arg(long, value_name = "MOVES")]
    until: Option<usize>,
    /// How many lines to show for a position
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    #[command(flatten)]
    graph: GraphOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RecordOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let mut record = options.record()?;
    if let Some(until) = options.until {
        ensure!(until <= record.moves.len(), "the game has only {} moves", record.moves.len());
        record.truncate(until);
    }
    let (position, conclusion) = record.replay();
    if let Conclusion::Contradicted { legal, why } = conclusion {
        bail!("as {}, at move {} {why}; --rule names another rule", position.variant(), legal + 1);
    }
    let mut engine = options.search.engine()?;
    if options.review || options.file.is_some() && options.until.is_none() {
        return options.review(record, position.stones().len(), &mut engine);
    }
    ensure!(options.graph.svg.is_none(), "--svg draws the review of a game, not a position");
    ensure!(
        position.ending().is_none(),
        "the game is over ({}); --review looks back on it",
        record.summary()
    );
    let limits = Limits { lines: Some(options.lines.into()), ..options.limits(POSITION_TIME) };
    lines::run(&mut engine, &position, &limits, options.json)
}

impl Options {
    fn limits(&self, usual_time: Duration) -> Limits {
        self.search.limits().unwrap_or(Limits { turn_time: Some(usual_time), ..Limits::default() })
    }

    fn review(&self, record: Record, legal_moves: usize, engine: &mut Engine) -> Result<()> {
        ensure!(!(self.graph.is_piped() && self.json), "--svg - and --json cannot share the output");
        // A file that cannot be written is refused now, rather than after the work.
        let svg = self.graph.create_file()?;
        let bar = progress_bar(legal_moves as u64).with_message("moves");
        let review = Review::of(record, engine, &self.limits(REVIEW_TIME), |_| bar.inc(1))?;
        bar.finish_and_clear();
        if self.graph.is_piped() {
            return Ok(graph::write_svg(&mut std::io::stdout().lock(), &review)?);
        }
        if let Some(mut file) = svg {
            graph::write_svg(&mut file, &review)?;
            file.commit()?;
        }
        if self.json { print_json(&review.json()) } else { review::print(&review) }
    }

    fn record(&self) -> Result<Record> {
        if let Some(path) = &self.file {
            let record = self
                .input
                .open(path)
                .and_then(|mut games| games.find(self.number).inspect(|_| games.warn(path)));
            return record.with_context(|| path.display().to_string());
        }
        let setting = self.input.game.setting()?;
        let moves =
            self.moves.as_deref().map(str::trim).filter(|&moves| moves != NO_MOVES).unwrap_or_default();
        let position = notation::parse_game(moves, setting).context("--moves")?;
        Ok(Record::new(Some(setting.variant()), setting.size(), position.stones()))
    }
}
