//! Black's win chance through a game, as text and as SVG.

use std::io::{self, Write};

use crate::app::review::{Review, ReviewedMove};
use crate::records::text::printable;
use crate::report::board::escape;
use crate::rules::Side;
use crate::rules::notation::side_name;

const TEXT_ROWS: usize = 8;
const TEXT_COLUMNS: usize = 72;
/// By eighths of a row.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The plot's place in the picture, in pixels.
const LEFT: f64 = 50.0;
const TOP: f64 = 50.0;
const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 200.0;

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

pub(super) fn write_svg(out: &mut impl Write, review: &Review) -> io::Result<()> {
    let count = review.moves.len().max(1);
    let x = |number: usize| LEFT + WIDTH * number as f64 / count as f64;
    let y = |chance: f64| TOP + HEIGHT * (1.0 - chance);
    let (width, height, right, bottom) =
        (LEFT + WIDTH + 20.0, TOP + HEIGHT + 40.0, LEFT + WIDTH, TOP + HEIGHT);
    let title = escape(&printable(&review.record.players()));
    let first = side_name(review.record.assumed_variant(), Side::Black);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="{LEFT}" y="20" font-weight="bold">{title}</text>
<text x="{LEFT}" y="38">The win chance of {first} after each move; dots are mistakes</text>"##
    )?;
    let curve: String = review
        .moves
        .iter()
        .map(|each| format!("{:.1},{:.1} ", x(each.number), y(each.blacks_chance())))
        .collect();
    writeln!(out, r##"<polygon points="{:.1},{bottom} {curve}{right},{bottom}" fill="#555"/>"##, x(1))?;
    for percent in [0, 50, 100] {
        let y = y(f64::from(percent) / 100.0);
        writeln!(out, r##"<path d="M{LEFT} {y}H{right}" stroke="#aaa"/>"##)?;
        writeln!(out, r#"<text x="{}" y="{}" text-anchor="end">{percent}%</text>"#, LEFT - 6.0, y + 4.0)?;
    }
    for number in (0..=count).step_by(count.div_ceil(100) * 10).skip(1) {
        writeln!(
            out,
            r#"<text x="{:.1}" y="{}" text-anchor="middle">{number}</text>"#,
            x(number),
            bottom + 18.0
        )?;
    }
    if let Some(each) = review.turning_point() {
        writeln!(
            out,
            r##"<path d="M{:.1} {TOP}V{bottom}" stroke="#d21f1f" stroke-dasharray="4"/>"##,
            x(each.number)
        )?;
    }
    for each in review.moves.iter().filter(|each| each.fault().is_some()) {
        let (x, y, number) = (x(each.number), y(each.blacks_chance()), each.number);
        writeln!(
            out,
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="#d21f1f"><title>move {number}</title></circle>"##
        )?;
    }
    writeln!(out, "</svg>")
}
