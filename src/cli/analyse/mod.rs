//! `pentad analyse`: the best lines of a position, or a review of a whole game.

mod bulk;
mod graph;
mod lines;
mod review;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::options::opening::OpeningOptions;
use super::options::record::{RecordOptions, final_position};
use super::options::search::{SearchOptions, hours};
use super::options::work::progress_bar;
use super::output::{print_json, warn};
use crate::app::analysis::POSITION_TIME;
use crate::app::bulk::Job;
use crate::app::files::{RecordOutput, STANDARD_STREAM, Sink, check_output, open_database};
use crate::app::review::Review;
use crate::app::scope::{Scope, parse_moves};
use crate::engine::Engine;
use crate::records::{Format, Record, Style};
use crate::rules::Position;
use crate::search::Limits;

#[derive(clap::Args)]
#[command(after_help = "\
A position gets 5 seconds, and each move of a review 200,000 nodes, unless a limit is given.
Scores are for the side to move: 200 is a win chance of 73%, and +M7 a proven win in 7 plies.")]
#[command(group = clap::ArgGroup::new("written").multiple(true))]
#[command(group = clap::ArgGroup::new("scope").multiple(true).conflicts_with("review"))]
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
    #[arg(long, requires = "file", conflicts_with_all = ["number", "written", "database", "opening", "scope", "hours"])]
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
    /// Leave these first moves out, with those that mirror them, as in h9,i10
    #[arg(long, value_name = "POINTS", group = "scope")]
    exclude: Option<String>,
    /// Consider only these first moves
    #[arg(long, value_name = "POINTS", group = "scope")]
    only: Option<String>,
    /// Find the one move, or the two, that leave the position most even
    #[arg(long, value_name = "1|2", group = "scope", value_parser = clap::value_parser!(u8).range(1..=2))]
    balance: Option<u8>,
    /// Hours for the position, or for a whole review
    #[arg(long, value_parser = hours, conflicts_with = "time")]
    hours: Option<Duration>,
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
    /// Use what this database knows, and store the analysis there if it is deeper
    #[arg(long, value_name = "DB")]
    database: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RecordOptions,
    #[command(flatten)]
    opening_rule: OpeningOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (input, terms) = (options.opening_rule.imply(options.input), options.opening_rule.terms());
    let position_limits = Limits {
        lines: Some(options.lines.into()),
        ..options.within_hours(options.search.limits_or(POSITION_TIME), 1)
    };
    if let Some(path) = options.file.as_ref().filter(|_| options.all) {
        let job = Job {
            always_reviews: options.review,
            until: options.until,
            terms,
            first_row: input.first_row,
            position_limits,
            review_limits: options.search.limits().unwrap_or_default(),
        };
        return bulk::run(path, &input, &options.search, &job, options.json);
    }
    let mut whole = match &options.file {
        Some(path) => input.pick(path, options.number)?,
        None => input.game_of(options.moves.as_deref().unwrap_or_default())?,
    };
    // A diagram has no moves to review.
    let is_diagram = whole.is_puzzle() || whole.points().is_empty();
    let mut engine = options.search.engine()?;
    let database = options.database.as_deref().map(open_database).transpose()?;
    if options.review || options.file.is_some() && options.until.is_none() && !is_diagram {
        final_position(&whole)?;
        ensure!(database.is_none(), "--database is for one position; --until picks it");
        ensure!(
            options.exclude.is_none() && options.only.is_none() && options.balance.is_none(),
            "--exclude, --only and --balance are for one position; --until picks it"
        );
        whole.opening = options.opening.unwrap_or(whole.opening);
        return options.review(whole, &mut engine);
    }
    ensure!(
        options.svg.is_none() && options.sgf.is_none(),
        "--svg and --sgf write the review of a game, not a position"
    );
    let record = whole.at(options.until)?;
    let (position, summary) = (final_position(&record)?, record.summary(input.first_row));
    ensure!(position.ending().is_none(), "the game is over ({summary}); --review looks back on it");
    let scope = options.scope(&whole, &position)?;
    engine.database = database.clone().map(|database| Arc::new(database) as _);
    let question = lines::Question { position, scope, database, first_row: input.first_row };
    question.answer(&mut engine, position_limits, options.json)
}

impl Options {
    /// For each of this many searches.
    fn within_hours(&self, limits: Limits, searches: usize) -> Limits {
        Limits { turn_time: self.hours.map(|hours| hours / searches as u32).or(limits.turn_time), ..limits }
    }

    fn scope(&self, record: &Record, position: &Position) -> Result<Scope> {
        let notation = record.notation(self.input.first_row);
        let points =
            |text: &Option<String>| parse_moves(text.as_deref().unwrap_or_default(), position, notation);
        Ok(Scope {
            only: points(&self.only).context("--only")?,
            excluded: points(&self.exclude).context("--exclude")?,
            opening: self.opening_rule.terms().at(record, position)?,
            balance: self.balance.map(usize::from),
        })
    }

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
        let limits = self.within_hours(self.search.limits().unwrap_or_default(), record.points().len() + 1);
        let review =
            Review::under(self.opening_rule.terms(), record, self.input.first_row, engine, &limits, |_| {
                bar.inc(1)
            })?;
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
