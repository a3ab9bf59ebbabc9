//! Black's win chance through a game, as text and as SVG.

use crate::app::review::{Review, ReviewedMove};
use crate::report::chart::{self, Chart, GREY, RED, Series, Style};
use crate::rules::Side;
use crate::rules::notation::side_name;

const TEXT_ROWS: usize = 8;
const TEXT_COLUMNS: usize = 72;
/// By eighths of a row.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// One column for each move, or for each few of a long game.
pub(super) fn text(review: &Review) -> Vec<String> {
    let step = review.moves.len().div_ceil(TEXT_COLUMNS).max(1);
    let columns: Vec<&ReviewedMove> = review.moves.chunks(step).filter_map(<[_]>::last).collect();
    let row = |row: usize| {
        let label = [(TEXT_ROWS - 1, "100%"), (TEXT_ROWS / 2 - 1, "50%"), (0, "0%")]
            .into_iter()
            .find(|label| label.0 == row);
        let bar = |each: &&ReviewedMove| {
            let eighths = (each.blacks_chance() * (8 * TEXT_ROWS) as f64).round() as usize;
            BARS[eighths.saturating_sub(8 * row).min(8)]
        };
        let bars: String = columns.iter().map(bar).collect();
        format!("{:>4} |{}", label.map_or("", |label| label.1), bars.trim_end())
    };
    let ticks: String = columns.iter().step_by(10).map(|each| format!("{:<10}", each.number)).collect();
    (0..TEXT_ROWS).rev().map(row).chain([format!("      {}", ticks.trim_end())]).collect()
}

pub(super) fn svg(review: &Review) -> String {
    let point = |each: &ReviewedMove| (each.number as f64, 100.0 * each.blacks_chance());
    let faults = review.moves.iter().filter(|each| each.fault().is_some());
    let turn =
        review.turning_point().into_iter().flat_map(|each| [0.0, 100.0].map(|y| (each.number as f64, y)));
    let first = side_name(review.record.assumed_variant(), Side::Black);
    let title = format!("The win chance of {first} after each move, in percent; dots are mistakes");
    chart::svg(&[Chart {
        titles: vec![review.record.players(), title],
        x: 0.0..review.moves.last().map_or(1, |each| each.number) as f64,
        y: Some(0.0..100.0),
        series: vec![
            Series { style: Style::Area, colour: GREY, points: review.moves.iter().map(point).collect() },
            Series { style: Style::Dashed, colour: RED, points: turn.collect() },
            Series { style: Style::Numbered, colour: RED, points: faults.map(point).collect() },
        ],
    }])
}
