//! `pentad report`: the statistics of finished games, for a terminal, a program or publication.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::sprt::SprtOptions;
use super::output::{print_json, warn};
use super::usage::Usage;
use crate::app::files::folders::{self, Wanted};
use crate::app::files::{STANDARD_STREAM, Sink, check_output};
use crate::arena::{Collection, Standings, Unusable};
use crate::records::results::ResultsReader;
use crate::report::counted;
use crate::report::tournament::{Report, csv, html, markdown, text, usual_title};
use crate::rules::Rule;
use crate::system::new_file::is_same_file;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Results files of `pentad match`, psq or SGF games of other managers, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Pool results even if their games differ, or engines of one name had different settings
    #[arg(long)]
    mix: bool,
    /// The rule of psq and SGF games [default: what each says, or else freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// Measure the ratings from this engine, which gets RATING or else 0
    #[arg(long, value_name = "NAME[=RATING]", value_parser = anchor)]
    anchor: Option<(String, f64)>,
    /// Also print the results of each opening
    #[arg(long)]
    by_opening: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Write the report as Markdown; - is stdout
    #[arg(long, value_name = "OUT")]
    markdown: Option<PathBuf>,
    /// Write the standings and the crosstable as CSV; - is stdout
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    /// Write one page with the report and a viewer for every game; - is stdout
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// The heading of the Markdown and of the page [default: the engines' names, or their number]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Replace output files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    test: SprtOptions,
}

fn anchor(text: &str) -> Result<(String, f64)> {
    let rated =
        text.rsplit_once('=').and_then(|(name, rating)| Some((name, rating.trim().parse::<f64>().ok()?)));
    let (name, rating) = rated.unwrap_or((text, 0.0));
    ensure!(rating.abs() <= 1e6, "a rating is a number such as 2000");
    Ok((name.into(), rating))
}

pub(super) fn run(options: &Options) -> Result<()> {
    let asked = options.test.hypotheses()?;
    let inputs = folders::expand(&options.files, Wanted::Results, None, warn)?;
    let paths = [&options.markdown, &options.csv, &options.html];
    let mut taken = Vec::from_iter(options.json.then_some(Path::new(STANDARD_STREAM)));
    // Every output is refused or opened before any work.
    let mut outputs = Vec::new();
    for path in paths.map(Option::as_deref) {
        if let Some(path) = path {
            let is_taken = taken.iter().any(|other| is_same_file(other, path));
            ensure!(
                !is_taken,
                Usage(format!("two forms of the report cannot both go to {}", path.display()))
            );
            check_output(path, &inputs)?;
            taken.push(path);
        }
        outputs.push(path.map(|path| Sink::create(path, options.force)).transpose()?);
    }
    let mut games = Collection::new(Standings::new(options.mix), options.rule, options.html.is_some());
    for path in &inputs {
        games.add_file(path).with_context(|| path.display().to_string())?;
    }
    warn_of_gaps(&games);
    let report =
        games.standings.anchored_report(asked.or(games.standings.planned_test()), options.anchor.as_ref())?;
    ensure!(!report.engines.is_empty(), "there are no results in {}", options.files[0].display());

    let title = options.title.clone().unwrap_or_else(|| usual_title(&report));
    let mut replays = games.replays.unwrap_or_default();
    replays.sort_by_key(|replay| replay.number);
    let forms =
        [markdown::render(&report, &title), csv::render(&report)?, html::render(&report, &title, &replays)?];
    let mut wanted: Vec<_> =
        outputs.into_iter().zip(forms).filter_map(|(out, text)| Some((out?, text))).collect();
    // The files come first, so that a closed pipe costs none of them.
    wanted.sort_by_key(|(out, _)| matches!(out, Sink::Stdout(_)));
    wanted.into_iter().try_for_each(|(out, text)| out.save(text.as_bytes()))?;
    let is_piped = paths.into_iter().flatten().any(|path| path == Path::new(STANDARD_STREAM));
    if is_piped { Ok(()) } else { print(&report, options.json, options.by_opening) }
}

pub(super) fn print(report: &Report, json: bool, by_opening: bool) -> Result<()> {
    if json {
        print_json(report)
    } else {
        Ok(io::stdout().write_all(text::render(report, by_opening).as_bytes())?)
    }
}

fn warn_of_gaps(games: &Collection) {
    for path in &games.torn {
        warn(&format!("{}: {}", path.display(), ResultsReader::TORN));
    }
    if games.assumed > 0 {
        let count = counted(games.assumed, "game");
        warn(&format!("no rule is stated for {count}, so freestyle is assumed; --rule names another"));
    }
    for (why, (count, first)) in &games.left_out {
        let advice = if *why == Unusable::OtherRule { "; --rule names another" } else { "" };
        let (count, first) = (counted(*count, "game"), first.display());
        warn(&format!("left out {count} in which {why}, first in {first}{advice}"));
    }
}
