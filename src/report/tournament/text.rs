//! The report for a terminal, and the short forms of it that a running match shows.

use itertools::Itertools;

use super::sections::{self, Section, elo, interval, percentage};
use super::table::Table;
use super::{Report, Results};
use crate::records::text::printable;
use crate::statistics::Sprt;

pub(crate) fn render(report: &Report, by_opening: bool) -> String {
    let paragraph = |section: Section| match section {
        Section::Lines(lines) => lines.join("\n"),
        Section::List(heading, items) if items.is_empty() => format!("{heading}: none"),
        Section::List(heading, items) => format!("{heading}:\n  {}", items.join("\n  ")),
        Section::Table(_, table) | Section::Crosstable(table) => lines_of(&table).join("\n"),
    };
    let openings = sections::by_opening(report).filter(|_| by_opening);
    sections::brief(report).into_iter().chain(openings).map(paragraph).join("\n\n") + "\n"
}

fn lines_of(table: &Table) -> Vec<String> {
    table.aligned().iter().map(|row| row.join("  ")).collect()
}

/// How the match stands, in one line: the first engine's score, or among many the leader's.
pub(crate) fn live_score(report: &Report, sprt: Option<&Sprt>) -> String {
    let mut line = match (&report.pairings[..], report.ranking().first()) {
        ([pairing], _) if report.engines.len() == 2 => {
            let Results { wins, losses, draws } = pairing.results;
            let mut line = format!("{} +{wins} -{losses} ={draws}", pairing.first);
            if !pairing.elo.is_nan() {
                line +=
                    &format!(", Elo {} ({})", elo(pairing.elo), interval(pairing.elo_low, pairing.elo_high));
            }
            line
        }
        (_, Some(leader)) => format!("{} leads with {}", leader.name, percentage(leader.results)),
        (_, None) => String::new(),
    };
    line.extend(sprt.map(|sprt| format!(", LLR {:.2} ({:.2} to {:.2})", sprt.llr, sprt.lower, sprt.upper)));
    line.extend((report.repeats > 0).then(|| format!(", {} repeated", report.repeats)));
    printable(&line)
}

/// How the match stands, best first.
pub(crate) fn live_standings(report: &Report, sprt: Option<&Sprt>) -> Vec<String> {
    if report.engines.len() == 2 {
        vec![live_score(report, sprt)]
    } else {
        lines_of(&sections::standings(report))
    }
}
