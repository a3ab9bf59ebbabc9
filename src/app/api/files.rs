//! Records that come inside a request, and go out inside an event.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::request::Request;
use super::tree::GameTree;
use crate::app::description::Description;
use crate::app::json::objects;
use crate::records::{Format, Style, Writer};
use crate::report::board;

/// `read` lists this many of a file's games, and counts the rest.
const MOST_LISTED: usize = 1_000;
/// A larger tree would take gigabytes as JSON.
const MOST_MOVES: usize = 500_000;

objects! {
    Opened { source: &'static str, count: usize, games: Vec<Description>, tree: GameTree, warnings: Vec<String>,
        /// For each game, the names of black and white, the event, the date and the summary.
        index: Option<Vec<[String; 5]>> }
    #[cfg_attr(test, ts(optional_fields))]
    Written {
        #[serde(skip_serializing_if = "Option::is_none")] text: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] base64: Option<String>,
        warnings: Vec<String>,
    }
}

/// One game as a tree, and a list of the others.
pub(super) fn read(request: &Request) -> Result<Opened> {
    let ((mut reader, is_assumed), first_row, number) =
        (request.reader()?, request.first_row()?, request.number.unwrap_or(1));
    let (mut count, mut games, mut wanted) = (0, Vec::new(), None);
    let mut index = request.index.then(Vec::new);
    while let Some(record) = reader.next_game()? {
        if let Some(index) = &mut index {
            let [black, white] = record.names.clone();
            index.push([black, white, record.event.clone(), record.date.clone(), record.summary(first_row)]);
        }
        count += 1;
        games.extend((count <= MOST_LISTED).then(|| Description::new(&record, first_row)));
        wanted = wanted.or((count == number).then_some(record));
    }
    let record = wanted.with_context(|| format!("there is no game {number} among its {count}"))?;
    let moves = record.tree.count_plays();
    ensure!(moves <= MOST_MOVES, "the tree has more than the limit of 500,000 moves for JSON");
    let mut warnings: Vec<_> = reader.warnings().iter().map(ToString::to_string).collect();
    warnings.extend(is_assumed.then(|| format!("it names no rule, so it is read as {}", record.setting())));
    let tree = GameTree::of(&record, first_row);
    Ok(Opened { source: reader.format().name(), count, games, tree, warnings, index })
}

pub(super) fn write(request: &Request) -> Result<Written> {
    let (record, first_row, mut bytes) = (request.record_until()?, request.first_row()?, Vec::new());
    let name = request.format.as_deref().unwrap_or("sgf");
    if name == "svg" {
        return Ok(Written {
            text: Some(board::svg(&record, first_row)),
            base64: None,
            warnings: Vec::new(),
        });
    }
    let names = || Format::writable().map(Format::name).collect::<Vec<_>>().join(", ");
    let format = Format::writable()
        .find(|it| it.name() == name)
        .with_context(|| format!("the formats are svg, {}", names()))?;
    let mut writer = Writer::new(format, Style { first_row, encoding: None });
    writer.write(&mut bytes, Path::new(request.name.as_deref().unwrap_or_default()), &record)?;
    let warnings = Vec::from_iter(writer.finish(&mut bytes)?);
    Ok(match format.is_library() {
        true => Written { text: None, base64: Some(BASE64_STANDARD.encode(bytes)), warnings },
        false => Written { text: Some(String::from_utf8(bytes)?), base64: None, warnings },
    })
}
