//! `pentad report`: the statistics of finished games, for a terminal, a program or publication.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::sprt::SprtOptions;
use super::output::{print_json, warn};
use super::usage::Usage;
use crate::app::files::folders::{self, Wanted};
use crate::arena::{Collection, Standings, Unusable};
use crate::records::results::ResultsReader;
use crate::report::tournament::{Report, counted, csv, html, markdown, text, usual_title};
use crate::rules::Rule;
use crate::system::new_file::{NewFile, check_not_an_input, is_same_file};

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

#[derive(Clone, Copy)]
enum Form {
    Markdown,
    Csv,
    Html,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let asked = options.test.hypotheses()?;
    let inputs = folders::expand(&options.files, Wanted::Results, None, warn)?;
    let outputs = options.outputs(&inputs)?;
    let mut games = Collection::new(Standings::new(options.mix), options.rule, options.html.is_some());
    for path in &inputs {
        games.add_file(path).with_context(|| path.display().to_string())?;
    }
    warn_of_gaps(&games);
    let report = games.standings.report(asked.or(games.standings.planned_test()))?;
    ensure!(!report.engines.is_empty(), "there are no results in {}", options.files[0].display());

    let title = options.title.clone().unwrap_or_else(|| usual_title(&report));
    let mut replays = games.replays.unwrap_or_default();
    replays.sort_by_key(|replay| replay.number);
    let mut for_stdout = None;
    for (form, path, file) in outputs {
        let contents = match form {
            Form::Markdown => markdown::render(&report, &title),
            Form::Csv => csv::render(&report)?,
            Form::Html => html::render(&report, &title, &replays)?,
        };
        match file {
            Some(mut file) => {
                file.write_all(contents.as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
                file.commit()?;
            }
            None => for_stdout = Some(contents),
        }
    }
    match for_stdout {
        Some(contents) => Ok(io::stdout().write_all(contents.as_bytes())?),
        None => print(&report, options.json),
    }
}

pub(super) fn print(report: &Report, json: bool) -> Result<()> {
    if json { print_json(report) } else { Ok(io::stdout().write_all(text::render(report).as_bytes())?) }
}

impl Options {
    /// Each output with its file, or with `None` for stdout. All are refused or opened before any work.
    fn outputs(&self, inputs: &[PathBuf]) -> Result<Vec<(Form, &Path, Option<NewFile>)>> {
        let forms = [(Form::Markdown, &self.markdown), (Form::Csv, &self.csv), (Form::Html, &self.html)];
        let mut outputs: Vec<(Form, &Path, _)> = Vec::new();
        for (form, path) in forms.into_iter().filter_map(|(form, path)| Some((form, path.as_deref()?))) {
            let is_stdout = path == Path::new("-");
            let is_taken =
                (is_stdout && self.json) || outputs.iter().any(|other| is_same_file(other.1, path));
            ensure!(
                !is_taken,
                Usage(format!("two forms of the report cannot both go to {}", path.display()))
            );
            check_not_an_input(path, inputs)?;
            outputs.push((form, path, (!is_stdout).then(|| NewFile::create(path, self.force)).transpose()?));
        }
        Ok(outputs)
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
