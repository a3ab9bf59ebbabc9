//! `pentad experiment`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::options::work::{ThreadsOption, ctrl_c, progress_bar};
use super::output::{print_json, warn};
use crate::learn::experiment::{self, Effect, Experiment, MOST_PAIRS, Progress, Results, Summary};
use crate::records::text::printable;
use crate::statistics::{Sprt, Verdict};
use crate::system::shard::Shard;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The TOML file that describes the experiment; experiments/ has examples
    #[arg(required_unless_present = "report", requires = "out")]
    file: Option<PathBuf>,
    /// The results file. The same command resumes it, or extends it with more pairs
    #[arg(long, short, value_name = "RESULTS")]
    out: Option<PathBuf>,
    /// Pairs of games to play, in all shards together [default: as FILE says]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=MOST_PAIRS))]
    pairs: Option<u64>,
    /// Play only the Ith of N shares of the pairs; --report merges their files
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Play nothing, and report these results files together
    #[arg(long, value_name = "RESULTS", num_args = 1.., conflicts_with_all = ["file", "out", "pairs", "shard"])]
    report: Vec<PathBuf>,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (results, is_finished) = match options.file.as_ref().zip(options.out.as_ref()) {
        Some((file, out)) => play(&experiment::read(file, options.pairs)?, out, options)?,
        None => (Results::read(&options.report)?, true),
    };
    let summary = Summary::of(&results);
    if options.json { print_json(&summary) } else { print(&summary) }?;
    ensure!(is_finished, "interrupted; the same command resumes");
    Ok(())
}

fn play(experiment: &Experiment, out: &Path, options: &Options) -> Result<(Results, bool)> {
    experiment.warnings().iter().for_each(|warning| warn(warning));
    let (stop, bar) = (ctrl_c()?, progress_bar(0));
    let show = |progress: &Progress| {
        if bar.is_hidden() {
            return;
        }
        let is_first = bar.length() == Some(0);
        bar.set_length(progress.wanted_games);
        bar.set_position(progress.games);
        bar.set_message(standing(progress));
        if is_first {
            // The games of earlier runs say nothing about the speed.
            bar.reset_eta();
        }
    };
    options.threads.on_pool(|| experiment.run(out, options.shard, &stop, show))
}

fn standing(Progress { time_losses, pentanomial, sprt, .. }: &Progress) -> String {
    let parts = [
        Some("games".to_owned()),
        (pentanomial.pairs() > 0).then(|| format!("Elo {:+.0}", pentanomial.elo())),
        sprt.as_ref().map(|test| format!("LLR {:.2}", test.llr)),
        (*time_losses > 0).then(|| format!("{time_losses} lost on time")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

fn print(summary: &Summary) -> Result<()> {
    let Summary { pairs, games, time_losses, nodes_per_move, effects, .. } = summary;
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{pairs} pairs from {games} games, {nodes_per_move} nodes a move, {time_losses} lost on time"
    )?;
    if *pairs == 0 {
        return Ok(());
    }
    let subject = |Effect { name, level, baseline, pairs, .. }: &Effect| match summary.values.get(name) {
        Some(tuned) => format!("{} -> {:.1}", tuned.start, tuned.value),
        None if summary.kind == "test" => format!("{pairs} pairs"),
        None => format!("{level} against {baseline}"),
    };
    match (summary.kind, effects.first()) {
        ("test", Some(all)) => {
            writeln!(out, "{}", printable(&format!("{} against {}", all.level, all.baseline)))?
        }
        ("spsa", _) => {
            writeln!(out, "Each Elo is that of a step up against a step down, over the whole run")?
        }
        _ => {}
    }
    let width = effects.iter().map(|effect| printable(&effect.name).chars().count()).max().unwrap_or(0);
    writeln!(out, "\n{:width$}  {:>7}  {:>18}", "", "Elo", "95% interval")?;
    for effect @ &Effect { elo, interval: [low, high], .. } in effects {
        let verdict = match () {
            () if low > 0.0 => "better",
            () if high < 0.0 => "worse",
            () => "no clear effect",
        };
        // The subject comes last, because a level with many keys is wider than a terminal.
        let (name, subject) = (printable(&effect.name), printable(&subject(effect)));
        writeln!(out, "{name:width$}  {elo:+7.1}  {low:+7.1} to {high:+7.1}  {verdict:15}  {subject}")?;
    }
    if let Some(test @ Sprt { hypotheses, llr, lower, upper, verdict, .. }) = &summary.sprt {
        let verdict = match verdict {
            Some(Verdict::H1) => "passed",
            Some(Verdict::H0) => "failed",
            None => "undecided",
        };
        let (elo0, elo1, pairs) = (hypotheses.elo0, hypotheses.elo1, test.pairs());
        writeln!(
            out,
            "\nSPRT [{elo0}, {elo1}]: {verdict} after the first {pairs} pairs, LLR {llr:.2} ({lower:.2}, {upper:.2})"
        )?;
    }
    Ok(())
}
