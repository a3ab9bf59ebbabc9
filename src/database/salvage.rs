//! Saves what can still be read of a damaged database.
//!
//! A table that is whole is copied. Of any other, the way to the rows may be lost while they are still there, so the
//! file's bytes are searched for them. That may also find some that had been replaced or deleted.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use redb::ReadableTable;

use super::file::{Database, Import, LAST_IMPORT, Old, add_old_entries, readable_bytes, set_counter};
use super::filter::Filter;
use super::import::Importer;
use super::study::{ENTRIES, Entries, Entry};
use crate::records::{from_sgf, to_sgf};
use crate::rules::notation::FirstRow;

/// The name of the one import that the new database has.
const IMPORT: &str = "salvage";
/// How each game and each entry begins, in every version.
const GAME_START: &[u8] = b"(;FF[4]GM[4]CA[UTF-8]";
const ENTRY_START: &[u8] = b"{\"game\":\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Salvaged {
    pub games: u64,
    pub studied: u64,
    /// Whether the games and the studied positions were all there, so that nothing is lost.
    pub is_whole: bool,
}

impl Database {
    /// Fills the `new` database, and leaves this one as it is.
    pub fn salvage(&self, new: &Database) -> Result<Salvaged> {
        ensure!(!new.exists(), "{} exists; choose another name", new.path().display());
        let (name, mut old) = (self.path().display().to_string(), self.clone());
        old.is_read_only = true;
        let file = std::fs::read(self.path()).context(name.clone())?;
        // Version 1 has no checksums, and a file whose first bytes are lost may be of either version.
        let bytes =
            Some(readable_bytes(file.clone())).filter(|it| it.iter().any(|&byte| byte > 0)).unwrap_or(file);

        let mut games = Vec::new();
        let has_all_games = {
            let keep = |_, game| {
                games.push(game);
                Ok(())
            };
            old.for_each_game(&Filter::default(), keep).is_ok()
        };
        if !has_all_games {
            let mut seen: HashSet<String> = games.iter().map(to_sgf).collect();
            let found = starts(&bytes, GAME_START).filter_map(|rest| from_sgf(sgf_at(rest)?).ok());
            games.extend(found.filter(|game| seen.insert(to_sgf(game))));
        }
        let whole = old.read(|transaction| {
            transaction.open_table(ENTRIES)?.iter()?.map(|row| Entry::parse(row?.1.value())).collect()
        });
        let (is_whole, mut older) = (has_all_games && whole.is_ok(), Vec::new());
        let entries: Vec<Entry> = whole.unwrap_or_else(|_| {
            let found = starts(&bytes, ENTRY_START).filter_map(json_at).filter_map(|json| {
                let entry = Entry::parse(json).ok();
                older.extend(serde_json::from_str::<Old>(json).ok().and_then(|old| old.split().ok()));
                entry
            });
            found.collect()
        });
        ensure!(
            is_whole || games.len() + entries.len() + older.len() > 0,
            "{name}: nothing in it can be read"
        );

        let imported = entries.iter().flat_map(|entry| &entry.nodes).filter(|node| node.is_imported());
        let imported = imported.map(|node| node.order).collect::<HashSet<_>>().len() as u64;
        new.study(|table| {
            add_old_entries(table, older, &games)?;
            add_entries(table, entries)
        })?;
        let mut importer = Importer::new(new, FirstRow::Top);
        importer.begin(IMPORT);
        games.into_iter().for_each(|mut game| importer.add_game(&mut game));
        importer.finish()?;
        let import = new.imports()?.remove(&1).unwrap_or_else(|| Import::named(IMPORT));
        new.write(|transaction| {
            set_counter(transaction, LAST_IMPORT, 1)?;
            Import { studied: imported, ..import }.save(transaction, 1)
        })?;
        let [games, _, studied] = new.census()?;
        Ok(Salvaged { games, studied, is_whole })
    }
}

/// The bytes from each place where `start` stands.
fn starts<'a>(bytes: &'a [u8], start: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    (0..bytes.len())
        .filter(|&at| bytes[at] == start[0] && bytes[at..].starts_with(start))
        .map(|at| &bytes[at..])
}

fn sgf_at(bytes: &[u8]) -> Option<&str> {
    let (mut depth, mut is_in_value, mut is_escaped) = (0, false, false);
    let end = bytes.iter().take_while(|&&byte| byte >= b'\t').position(|&byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'[' | b']' => is_in_value = byte == b'[',
            b'(' | b')' if !is_in_value => depth += if byte == b'(' { 1 } else { -1 },
            _ => {}
        }
        depth == 0
    })?;
    str::from_utf8(&bytes[..=end]).ok()
}

fn json_at(bytes: &[u8]) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok()?;
    str::from_utf8(&bytes[..values.byte_offset()]).ok()
}

/// Several states of one position are merged, since nothing tells which was the last. All count as one import.
fn add_entries(table: &mut Entries, found: Vec<Entry>) -> Result<()> {
    let mut keys = Vec::new();
    for mut entry in found {
        table.last_order = entry.nodes.iter().map(|node| node.order).fold(table.last_order, u64::max);
        let mut nodes = std::mem::take(&mut entry.nodes);
        nodes.iter_mut().for_each(|node| node.imports = Vec::from_iter(node.is_imported().then_some(1)));
        if let Some(other) = table.get(entry.keys.key())?.map(|other| other.seen_as(entry.keys)) {
            if other.search.is_some_and(|it| entry.search.is_none_or(|ours| it.outranks(ours))) {
                (entry.search, entry.line) = (other.search, other.line);
            }
            other.branches.into_iter().for_each(|point| entry.add_branch(point));
            (entry.nodes, entry.rest) = (other.nodes, entry.rest.or(other.rest));
        }
        entry.absorb(nodes);
        keys.extend((!entry.branches.is_empty()).then(|| entry.keys.key()));
        table.put(entry)?;
    }
    table.back_up(keys).map(drop)
}
