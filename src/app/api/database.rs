//! The actions that use the database.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::fields::GameFilter;
use super::request::{Action, Request};
use crate::app::explorer::{self, StoredGame};
use crate::app::json::objects;
use crate::database::{Database, Filter, Imported, Importer};
use crate::rules::symmetry::PositionKey;

objects! {
    StoredGames { games: Vec<StoredGame> }
    Import { games: u64, known: u64, studied: u64, warnings: Vec<String> }
}

pub(super) fn answer(database: &Database, request: &Request) -> Result<Value> {
    if request.action == Action::Import {
        return Ok(json!(import(database, request)?));
    }
    let ((record, position), first_row) = (request.position()?, request.first_row()?);
    let mut filter = request.filter.as_ref().map(filter_of).transpose()?.unwrap_or_default();
    if request.action == Action::Games {
        let mut games = Vec::new();
        filter.reaching = (request.games_named() > 0).then(|| PositionKey::of(&position));
        if database.exists() {
            database.for_each_game(&filter, |number, game| {
                games.push(explorer::stored_game(number, &game, first_row));
                Ok(())
            })?;
        }
        return Ok(json!(StoredGames { games }));
    } else if request.action == Action::Note {
        database.set_comment(&position, request.text.as_ref().context("a note needs a text")?)?;
    }
    let found = if database.exists() { database.explore(&position, &filter)? } else { Default::default() };
    Ok(json!(explorer::json(&found, &position, record.notation(first_row))))
}

/// The whole file is read first, so that one which is damaged adds nothing.
fn import(database: &Database, request: &Request) -> Result<Import> {
    let (mut reader, mut importer) = (request.reader()?.0, Importer::new(database, request.first_row()?));
    let records = std::iter::from_fn(|| reader.next_game().transpose()).collect::<Result<Vec<_>>>()?;
    let is_played = !request.study && !reader.format().is_library();
    importer.begin(request.name.as_deref().unwrap_or("a request"));
    records.into_iter().try_for_each(|record| importer.add(record, is_played))?;
    let (Imported { games, known, studied }, left_out) = importer.finish()?;
    let warnings = reader.warnings().iter().map(ToString::to_string).chain(left_out).collect();
    Ok(Import { games, known, studied, warnings })
}

fn filter_of(fields: &GameFilter) -> Result<Filter> {
    let name = |text: &Option<String>| text.as_deref().map(str::parse).transpose();
    Ok(Filter {
        player: name(&fields.player)?,
        names: [name(&fields.black)?, name(&fields.white)?],
        event: name(&fields.event)?,
        dates: fields.date.as_deref().map(str::parse).transpose()?,
        result: fields.result.as_deref().map(str::parse).transpose()?,
        ..Filter::default()
    })
}
