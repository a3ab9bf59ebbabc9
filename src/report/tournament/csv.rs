//! The standings and the crosstable as CSV, with a row for each engine.

use anyhow::Result;

use super::{EngineReport, Report};
use crate::records::text::printable;

const HEADING: &str =
    "rank,engine,rating,rating_low,rating_high,games,points,wins,losses,draws,forfeits,stray_lines,about";

pub(crate) fn render(report: &Report) -> Result<String> {
    let (ranking, meetings) = (report.ranking(), report.meetings());
    let mut writer = csv::Writer::from_writer(Vec::new());
    // The crosstable holds points, since a spreadsheet would take `3-1-0` for a date.
    let opponents = ranking.iter().map(|opponent| text(&format!("points against {}", opponent.name)));
    writer.write_record(HEADING.split(',').map(String::from).chain(opponents))?;
    for (rank, engine) in (1u32..).zip(&ranking) {
        let EngineReport { name, results, .. } = engine;
        let forfeits = engine.forfeits.values().map(|forfeits| forfeits.count).sum();
        let mut row = vec![rank.to_string(), text(name)];
        row.extend([engine.rating, engine.rating_low, engine.rating_high].map(rating));
        row.extend([results.games().to_string(), results.points().to_string()]);
        let counts = [results.wins, results.losses, results.draws, forfeits, engine.stray_lines.count];
        row.extend(counts.map(|count| count.to_string()));
        row.push(text(engine.about.as_deref().unwrap_or_default()));
        let points =
            |opponent: &&EngineReport| Some(meetings.get(&(name, &opponent.name))?.points().to_string());
        row.extend(ranking.iter().map(|opponent| points(opponent).unwrap_or_default()));
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn rating(value: f64) -> String {
    if value.is_finite() { format!("{value:.1}") } else { String::new() }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn text(cell: &str) -> String {
    let cell = printable(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
