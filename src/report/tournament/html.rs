//! The report as one page that needs no network. Its tables work without JavaScript, and its viewer with it.

use anyhow::Result;
use html_escape::encode_text;

use super::sections::{self, Section};
use super::table::Table;
use super::{Replay, Report};
use crate::records::text::printable;

pub(crate) fn render(report: &Report, title: &str, replays: &[Replay]) -> Result<String> {
    let (mut above, mut below) = (String::new(), String::new());
    for section in sections::full(report) {
        // The viewer comes after the standings, and before the long lists.
        match section {
            Section::Lines(lines) => above += &format!("<p>{}</p>\n", elements("span", &lines)),
            Section::Crosstable(table) => above += &crosstable(&table, report),
            Section::List(heading, items) if items.is_empty() => {
                below += &format!("<h2>{heading}</h2>\n<p>None.</p>\n")
            }
            Section::List(heading, items) => {
                below += &format!("<h2>{heading}</h2>\n<ul>{}</ul>\n", elements("li", &items))
            }
            Section::Table(heading, table) => {
                below += &format!("<h2>{heading}</h2>\n{}", grid("", &table, |_, _| None))
            }
        }
    }
    let engines: Vec<_> = report.ranking().iter().map(|engine| printable(&engine.name)).collect();
    // Inside a script, only `<` could begin something that is not data.
    let data = format!(
        r#"{{"engines":{},"games":{}}}"#,
        serde_json::to_string(&engines)?,
        serde_json::to_string(replays)?
    );
    Ok(format!(
        include_str!("page.html"),
        title = encode_text(&printable(title)),
        above = above,
        below = below,
        data = format_args!(
            r#"<script type="application/json" id="data">{}</script>"#,
            data.replace('<', r"\u003c")
        ),
        style = concat!("<style>\n", include_str!("page.css"), "</style>"),
        script = concat!(
            "<script type=\"module\">\n",
            include_str!("drawing.js"),
            include_str!("viewer.js"),
            "</script>"
        ),
    ))
}

fn elements(tag: &str, texts: &[String]) -> String {
    texts.iter().map(|text| format!("<{tag}>{}</{tag}>\n", encode_text(text))).collect()
}

/// Each name and each result links to its games, which the viewer picks by the engines' ranks.
fn crosstable(table: &Table, report: &Report) -> String {
    let (ranking, meetings) = (report.ranking(), report.meetings());
    let first_opponent = table.rows[0].len() - ranking.len();
    let link = |rank: usize, column: usize| {
        let Some(opponent) = column.checked_sub(first_opponent) else {
            return (column == 0).then(|| format!(r##"href="#engine={rank}""##));
        };
        let results = meetings.get(&(&ranking[rank - 1].name, &ranking[opponent].name))?;
        let class = ["behind", "level", "ahead"][(results.wins.cmp(&results.losses) as isize + 1) as usize];
        Some(format!(r##"class="{class}" href="#engine={rank}&amp;opponent={}""##, opponent + 1))
    };
    format!(
        "<h2>Standings</h2>\n{}<p class=\"key\">{}</p>\n",
        grid("crosstable", table, link),
        sections::CROSSTABLE_KEY
    )
}

/// `link` gives the attributes of a link for a row and a column. Row 0 is the heading, which has none.
fn grid(class: &str, table: &Table, link: impl Fn(usize, usize) -> Option<String>) -> String {
    let mut html = format!("<div class=\"scroll\"><table class=\"{class}\">\n");
    for (index, row) in table.rows.iter().enumerate() {
        html += "<tr>";
        for (column, cell) in row.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            let class = if column < table.text_columns { r#" class="text""# } else { "" };
            let cell = match (index > 0).then(|| link(index, column)).flatten() {
                Some(attributes) => format!("<a {attributes}>{}</a>", encode_text(cell)),
                None => encode_text(cell).into_owned(),
            };
            html += &format!("<{tag}{class}>{cell}</{tag}>");
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}
