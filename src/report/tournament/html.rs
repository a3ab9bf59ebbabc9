//! The report as one page that needs no network. Its tables work without JavaScript, and its viewer with it.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::sections::{self, Section};
use super::table::Table;
use super::{Replay, Report};
use crate::records::text::printable;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const STYLE: &str = concat!(
    include_str!("page.css"),
    include_str!("../../../web/page/style/board.css"),
    include_str!("../../../web/page/style/graph.css"),
);
/// The viewer draws with the modules of `pentad web`. Without their imports, they run as one.
const MODULES: &str = concat!(
    include_str!("../../../web/page/state/points.js"),
    include_str!("../../../web/page/views/dom.js"),
    include_str!("../../../web/page/views/drawing.js"),
    include_str!("../../../web/page/views/graph.js"),
    include_str!("viewer.js"),
);

pub(crate) fn render(report: &Report, title: &str, replays: &[Replay]) -> Result<String> {
    // The viewer comes after the standings, and before the long lists.
    let (above, below): (Vec<_>, Vec<_>) = sections::full(report)
        .into_iter()
        .partition(|it| matches!(it, Section::Lines(_) | Section::Crosstable(_)));
    let engines: Vec<_> = report.ranking().iter().map(|engine| printable(&engine.name)).collect();
    let (engines, games) = (serde_json::to_string(&engines)?, serde_json::to_string(replays)?);
    // Inside a script, only `<` could begin something that is not data.
    let data = format!(r#"{{"engines":{engines},"games":{games}}}"#).replace('<', r"\u003c");
    let script: String = MODULES.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (printable(title)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (printable(title)) }
                @for each in &above { (section(each, report)) }
                (viewer())
                @for each in &below { (section(each, report)) }
                script type="application/json" id="data" { (PreEscaped(data)) }
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    Ok(page.into_string() + "\n")
}

fn section(section: &Section, report: &Report) -> Markup {
    html! {
        @match section {
            Section::Lines(lines) => p { @for line in lines { span { (line) } "\n" } },
            Section::List(heading, items) => {
                h2 { (heading) }
                @if items.is_empty() { p { "None." } } @else { ul { @for item in items { li { (item) } } } }
            }
            Section::Table(heading, table) => { h2 { (heading) } (grid(table, |_, _, cell| html! { (cell) })) }
            Section::Crosstable(table) => {
                h2 { "Standings" }
                (crosstable(table, report))
                p.key { (sections::CROSSTABLE_KEY) }
            }
        }
    }
}

/// Each name and each result links to its games, which the viewer picks by the engines' ranks.
fn crosstable(table: &Table, report: &Report) -> Markup {
    let (ranking, meetings) = (report.ranking(), report.meetings());
    let first_opponent = table.rows[0].len() - ranking.len();
    grid(table, |rank, column, cell| {
        let meeting = column.checked_sub(first_opponent).and_then(|opponent| {
            Some((opponent + 1, meetings.get(&(&ranking[rank - 1].name, &ranking[opponent].name))?))
        });
        html! {
            @if let Some((opponent, results)) = meeting {
                @let class = ["behind", "level", "ahead"][(results.wins.cmp(&results.losses) as isize + 1) as usize];
                a class={ "result " (class) } href={ "#engine=" (rank) "&opponent=" (opponent) } { (cell) }
            } @else if column == 0 { a href={ "#engine=" (rank) } { (cell) } } @else { (cell) }
        }
    })
}

/// `content` is given each cell below the heading, after its row and its column.
fn grid(table: &Table, content: impl Fn(usize, usize, &str) -> Markup) -> Markup {
    html! {
        div.scroll { table { @for (index, row) in table.rows.iter().enumerate() {
            tr { @for (column, cell) in row.iter().enumerate() {
                @let class = (column < table.text_columns).then_some("text");
                @if index == 0 { th class=[class] { (cell) } }
                @else { td class=[class] { (content(index, column, cell)) } }
            } }
        } } }
    }
}

/// The parts that viewer.js fills.
fn viewer() -> Markup {
    let button = |id: &str, label: &str| html! { button type="button" id=(id) { (label) } };
    html! {
        h2 #games { "Games" }
        noscript { p { "The viewer needs JavaScript." } }
        div #viewer hidden {
            div #chooser {
                div.controls { label { "Engine " select #engine {} } label { "Opponent " select #opponent {} } }
                div #list {}
                div.controls { (button("earlier", "Earlier")) span #range {} (button("later", "Later")) }
            }
            div #game {
                h3 #players {}
                p #outcome {}
                div #board role="img" aria-label="The board" {}
                div.controls {
                    (button("first", "Start")) (button("back", "Back"))
                    input #slider type="range" min="0" aria-label="Move";
                    (button("forward", "Next")) (button("last", "End"))
                }
                p id="move" aria-live="polite" {}
                div #scores {
                    div #chart {}
                    p.key { "Each engine's own scores, as dots of its colour. Higher is better for black." }
                }
                p.key { "The left and right arrow keys step through the game." }
            }
        }
    }
}
