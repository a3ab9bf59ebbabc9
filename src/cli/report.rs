//! `pentad report`: the statistics of results files.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_width::UnicodeWidthStr;

use super::output::{print_json, tell};
use super::sprt_options::SprtOptions;
use crate::arena::results::ResultsReader;
use crate::arena::{PairingReport, Report, Sprt, Standings, Verdict};
use crate::records::text::{Text, printable};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Results files of `pentad match`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Pool results even if their games differ, or engines of one name had different settings
    #[arg(long)]
    mix: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    test: SprtOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let asked = options.test.hypotheses()?;
    let mut standings = Standings::new(options.mix);
    for path in &options.files {
        add_file(&mut standings, path).with_context(|| path.display().to_string())?;
    }
    let report = Report::new(&standings, asked.or(standings.planned_test()))?;
    ensure!(!report.engines.is_empty(), "there are no results in {}", options.files[0].display());
    print(&report, options.json)
}

fn add_file(standings: &mut Standings, path: &Path) -> Result<()> {
    let mut reader = ResultsReader::new(Text::new(File::open(path)?, None)?);
    reader.for_each(|item| standings.add(item))?;
    if reader.torn {
        tell(&format!("warning: {}: {}", path.display(), ResultsReader::TORN));
    }
    Ok(())
}

pub(super) fn print(report: &Report, json: bool) -> Result<()> {
    if json {
        return print_json(report);
    }
    let mut sections = vec![vec![title(report)]];
    match &report.pairings[..] {
        [] => {}
        [pairing] if report.engines.len() == 2 => sections.push(duel(pairing)),
        pairings => sections.extend([cross_table(report), pairing_table(pairings)]),
    }
    sections.extend(report.sprt.as_ref().map(|sprt| vec![test_line(sprt)]));
    sections.push(forfeits(report));
    let paragraph = |lines: &Vec<String>| lines.iter().map(|line| printable(line) + "\n").collect::<String>();
    Ok(io::stdout().write_all(sections.iter().map(paragraph).collect::<Vec<_>>().join("\n").as_bytes())?)
}

fn title(report: &Report) -> String {
    let board = report.board.map_or("mixed games".to_owned(), |board| board.to_string());
    let decided = report.sprt.as_ref().is_some_and(|sprt| sprt.verdict.is_some());
    let mut title = format!("{board}: {}", report.games);
    if report.games < report.scheduled && !decided {
        title += &format!(" of {}", report.scheduled);
    }
    title += if report.scheduled == 1 { " game" } else { " games" };
    if report.duplicates > 0 {
        title += &format!(" (duplicates left out: {})", report.duplicates);
    }
    title
}

fn elo(value: f64) -> String {
    // Adding zero turns -0 into 0.
    if value.is_nan() { "?".to_owned() } else { format!("{:+.1}", (value * 10.0).round() / 10.0 + 0.0) }
}

fn interval(pairing: &PairingReport) -> String {
    format!("{} to {}", elo(pairing.elo_low), elo(pairing.elo_high))
}

fn percentage(points: f64, games: u64) -> String {
    format!("{:.1}%", 100.0 * points / games.max(1) as f64)
}

fn duel(pairing: &PairingReport) -> Vec<String> {
    let PairingReport { first, second, results, pentanomial, .. } = pairing;
    let score = percentage(results.points(), results.games());
    vec![
        format!("{first} against {second}"),
        format!("Wins {}, losses {}, draws {}: {score}", results.wins, results.losses, results.draws),
        format!(
            "Pairs scoring 0, 0.5, 1, 1.5, 2: {}",
            pentanomial.0.map(|count| count.to_string()).join(", ")
        ),
        format!("Elo {} (95%: {})", elo(pairing.elo), interval(pairing)),
    ]
}

/// The engines by rating, each with its wins, losses and draws against every other.
fn cross_table(report: &Report) -> Vec<String> {
    let mut ranked: Vec<_> = report.engines.iter().collect();
    ranked.sort_by(|a, b| b.rating.unwrap_or(0.0).total_cmp(&a.rating.unwrap_or(0.0)));
    let against = |engine: &str, opponent: &str| {
        let results = report.pairings.iter().find_map(|pairing| match (&*pairing.first, &*pairing.second) {
            names if names == (engine, opponent) => Some(pairing.results),
            names if names == (opponent, engine) => Some(pairing.results.reversed()),
            _ => None,
        });
        results.map_or(".".to_owned(), |it| format!("{}-{}-{}", it.wins, it.losses, it.draws))
    };
    let heading = ["Engine", "Rating", "Games", "Score"].map(String::from).into_iter();
    let mut rows = vec![heading.chain((1..=ranked.len()).map(|rank| rank.to_string())).collect()];
    for (rank, engine) in (1..).zip(&ranked) {
        let games = engine.results.games();
        let mut row = vec![
            format!("{rank}. {}", engine.name),
            elo(engine.rating.unwrap_or(f64::NAN)),
            games.to_string(),
            percentage(engine.results.points(), games),
        ];
        row.extend(ranked.iter().map(|opponent| against(&engine.name, &opponent.name)));
        rows.push(row);
    }
    table(&rows)
}

fn pairing_table(pairings: &[PairingReport]) -> Vec<String> {
    let mut rows = vec![["Pairing", "Wins", "Losses", "Draws", "Elo", "95%"].map(String::from).to_vec()];
    for pairing @ PairingReport { first, second, results, .. } in pairings {
        let mut row = vec![format!("{first} against {second}")];
        row.extend([results.wins, results.losses, results.draws].map(|count| count.to_string()));
        row.extend([elo(pairing.elo), interval(pairing)]);
        rows.push(row);
    }
    table(&rows)
}

/// Aligns the first column to the left and the others to the right.
fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |cell: &str| printable(cell).width();
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    let align = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - width(cell));
        if column == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(align).collect()).collect()
}

fn test_line(sprt: &Sprt) -> String {
    let Sprt { hypotheses, llr, lower, upper, .. } = sprt;
    let verdict = match sprt.verdict {
        Some(Verdict::H0) => "H0 accepted",
        Some(Verdict::H1) => "H1 accepted",
        None => "undecided",
    };
    format!(
        "SPRT of Elo {} (H0) against {} (H1): {verdict} at pair {}, LLR {llr:.2} ({lower:.2} to {upper:.2})",
        hypotheses.elo0,
        hypotheses.elo1,
        sprt.pairs()
    )
}

fn forfeits(report: &Report) -> Vec<String> {
    let mut lines = vec!["Forfeits:".to_owned()];
    for engine in &report.engines {
        for ((cause, count), (game, reason)) in engine.forfeits.iter().zip(engine.examples.values()) {
            lines.push(format!("  {}: {count} by {cause} (in game {game} it {reason})", engine.name));
        }
    }
    if lines.len() == 1 {
        lines[0] += " none";
    }
    lines
}
