//! `pentad analyse`: the best lines of a position, or a review of a whole game.

mod bulk;
mod graph;
mod lines;
mod review;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::record::{RecordOptions, final_position};
use super::options::search::SearchOptions;
use super::options::work::progress_bar;
use super::output::{print_json, warn};
use crate::app::analysis::POSITION_TIME;
use crate::app::bulk::Job;
use crate::app::files::{RecordOutput, STANDARD_STREAM, Sink, check_output, open_database};
use crate::app::review::{REVIEW_TIME, Review};
use crate::engine::Engine;
use crate::records::{Format, Record, Style};
use crate::search::Limits;

#[derive(clap::Args)]
#[command(after_help = "\
A position gets 5 seconds, and each move of a review half a second, unless a limit is given.
Scores are for the side to move: 200 is a win chance of 73%, and +M7 a proven win in 7 plies.")]
#[command(group = clap::ArgGroup::new("written").multiple(true))]
pub(super) struct Options {
    /// A game to review: a record, a results file of `pentad match`, or - for stdin
    #[arg(required_unless_present = "moves")]
    file: Option<PathBuf>,
    /// Analyse the position after these moves, as in h8i9j10 or 4453
    #[arg(long, conflicts_with_all = ["file", "number"], allow_hyphen_values = true)]
    moves: Option<String>,
    /// Review the game that --moves gives, or with --all unfinished games too
    #[arg(long, conflicts_with = "until")]
    review: bool,
    /// Take every game or position of the file or folder, one to a core, and print a line for each
    #[arg(long, requires = "file", conflicts_with_all = ["number", "written", "database", "opening"])]
    all: bool,
    /// Use the Nth game of the file [default: the first]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Analyse the game's position after this many moves, instead of reviewing it
    #[arg(long, value_name = "MOVES")]
    until: Option<usize>,
    /// How many lines to show for a position
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// In a review, this many first moves were prescribed, and are nobody's fault [default: as the record shows]
    #[arg(long, value_name = "MOVES")]
    opening: Option<usize>,
    /// Write a review's graph to this file, or with - print it instead of the review
    #[arg(long, value_name = "FILE", group = "written")]
    svg: Option<PathBuf>,
    /// Write the reviewed game with its comments and better lines to this file, or with - print it instead
    #[arg(long, value_name = "FILE", group = "written")]
    sgf: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long, short, requires = "written")]
    force: bool,
    /// Show what this database has on the position, and store the analysis there if it is deeper
    #[arg(long, value_name = "DB")]
    database: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RecordOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let position_limits =
        Limits { lines: Some(options.lines.into()), ..options.search.limits_or(POSITION_TIME) };
    if let Some(path) = options.file.as_ref().filter(|_| options.all) {
        let job = Job {
            always_reviews: options.review,
            until: options.until,
            first_row: options.input.first_row,
            position_limits,
            review_limits: options.search.limits_or(REVIEW_TIME),
        };
        return bulk::run(path, &options.input, &options.search, &job, options.json);
    }
    let mut record = match &options.file {
        Some(path) => options.input.pick(path, options.number)?,
        None => options.input.game_of(options.moves.as_deref().unwrap_or_default())?,
    };
    // A diagram has no moves to review.
    let is_diagram = record.is_puzzle() || record.points().is_empty();
    let is_review = options.review || options.file.is_some() && options.until.is_none() && !is_diagram;
    if !is_review {
        record = record.at(options.until)?;
    }
    let position = final_position(&record)?;
    let mut engine = options.search.engine()?;
    let database = options.database.as_deref().map(open_database).transpose()?;
    if is_review {
        ensure!(database.is_none(), "--database is for one position; --until picks it");
        record.opening = options.opening.unwrap_or(record.opening);
        return options.review(record, &mut engine);
    }
    ensure!(
        options.svg.is_none() && options.sgf.is_none(),
        "--svg and --sgf write the review of a game, not a position"
    );
    let first_row = options.input.first_row;
    let summary = record.summary(first_row);
    ensure!(position.ending().is_none(), "the game is over ({summary}); --review looks back on it");
    let analysis = lines::search(&mut engine, &position, first_row, position_limits)?;
    let stored = database.as_ref().map(|database| database.entry(&position)).transpose()?.flatten();
    lines::print(&analysis, stored.as_ref(), options.json)?;
    database.map_or(Ok(()), |database| database.add_analysis(&position, &analysis.report))
}

impl Options {
    fn review(&self, record: Record, engine: &mut Engine) -> Result<()> {
        let paths = || self.svg.iter().chain(&self.sgf);
        let piped = paths().filter(|path| path.as_os_str() == STANDARD_STREAM).count();
        ensure!(
            piped + usize::from(self.json) <= 1,
            "only one of --svg -, --sgf - and --json can have the output"
        );
        paths().try_for_each(|path| check_output(path, &self.file))?;
        if record.main_line().is_cut {
            warn("the review ends at the game's first pass or further set-up");
        }
        // A file that cannot be written is refused now, rather than after the work.
        let svg = self.svg.as_deref().map(|path| Sink::create(path, self.force)).transpose()?;
        let create = |path| RecordOutput::create(path, Format::Sgf, Style::default(), self.force);
        let sgf = self.sgf.as_deref().map(create).transpose()?;
        let bar = progress_bar(record.points().len() as u64).with_message("moves");
        let limits = self.search.limits_or(REVIEW_TIME);
        let review = Review::of(record, self.input.first_row, engine, &limits, |_| bar.inc(1))?;
        bar.finish_and_clear();
        svg.map_or(Ok(()), |out| out.save(graph::svg(&review).as_bytes()))?;
        if let Some(mut out) = sgf {
            out.write(&review.annotated()?)?;
            out.finish(warn)?;
        }
        match piped {
            0 if self.json => print_json(&review.json()),
            0 => review::print(&review),
            _ => Ok(()),
        }
    }
}
