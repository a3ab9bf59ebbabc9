//! Lists games and imports, and takes them out again.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};
use rayon::prelude::*;
use redb::{ReadableTable, WriteTransaction};

use super::file::*;
use super::filter::Filter;
use super::study::Entry;
use crate::records::{Record, from_sgf};

/// Games are read this many bytes at a time, so that a slow reader of them keeps no writer waiting.
const CHUNK_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Removed {
    pub games: u64,
    /// Of those, the games whose notes and variations stay as studied positions.
    pub annotated: u64,
    /// Games that stay, because another import has them too.
    pub shared: u64,
    pub studied: u64,
}

impl Database {
    /// Passes on the games that match, with their numbers, in the order of their import.
    pub fn for_each_game(
        &self,
        filter: &Filter,
        mut take: impl FnMut(u32, Record) -> Result<()>,
    ) -> Result<()> {
        filter.check()?;
        let mut next = Some(0);
        while let Some(first) = next.take() {
            let texts = self.read(|transaction| {
                let (mut texts, mut bytes) = (Vec::new(), 0);
                for row in transaction.open_table(GAMES)?.range(first..)? {
                    let (number, text) = row?;
                    if bytes > CHUNK_BYTES {
                        next = Some(number.value());
                        break;
                    }
                    if filter.may_match(text.value()) {
                        bytes += text.value().len();
                        texts.push((number.value(), text.value().to_owned()));
                    }
                }
                Ok(texts)
            })?;
            let parsed = texts.into_par_iter().map(|(number, text)| Ok((number, from_sgf(&text)?)));
            let games = parsed.filter(|game| game.as_ref().map_or(true, |game| filter.matches(&game.1)));
            games
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .try_for_each(|(number, game)| take(number, game))?;
        }
        Ok(())
    }

    /// By their numbers.
    pub fn imports(&self) -> Result<BTreeMap<u32, Import>> {
        self.read(|transaction| imports_in(&transaction.open_table(IMPORTS)?))
    }

    /// Fails, and removes nothing, if one of the games is not there.
    pub fn remove_games(&self, numbers: &[u32]) -> Result<Removed> {
        self.write(|transaction| remove_games(transaction, &numbers.iter().copied().collect()))
    }

    /// Takes out the games and the studied positions that only these imports have brought.
    pub fn remove_imports(&self, numbers: &[u32]) -> Result<Removed> {
        self.write(|transaction| {
            let (mut imports, mut games) = (imports_in(&transaction.open_table(IMPORTS)?)?, HashSet::new());
            for number in HashSet::<&u32>::from_iter(numbers) {
                games.extend(
                    imports.remove(number).with_context(|| format!("there is no import {number}"))?.games(),
                );
                transaction.open_table(IMPORTS)?.remove(number)?;
            }
            let shared =
                imports.values().flat_map(Import::games).filter(|game| games.remove(game)).count() as u64;
            let studied = remove_nodes(transaction, numbers)?;
            Ok(Removed { annotated: 0, shared, studied, ..remove_games(transaction, &games)? })
        })
    }
}

fn imports_in(table: &impl ReadableTable<u32, &'static str>) -> Result<BTreeMap<u32, Import>> {
    let parsed = table.iter()?.map(|row| {
        let (number, json) = row?;
        Ok((number.value(), serde_json::from_str(json.value())?))
    });
    parsed.collect()
}

fn remove_games(transaction: &WriteTransaction, numbers: &HashSet<u32>) -> Result<Removed> {
    let (mut texts, mut tallies) = (transaction.open_table(GAMES)?, transaction.open_table(TALLIES)?);
    let (mut removed, mut visits) =
        (Removed { games: numbers.len() as u64, ..Removed::default() }, Vec::new());
    for number in numbers {
        let mut game =
            from_sgf(texts.remove(number)?.with_context(|| format!("there is no game {number}"))?.value())?;
        let result = result_index(game.result().map(|result| result.outcome));
        visits.extend(position_keys(&game).into_iter().map(|key| (key, result)));
        game.take_opening_comment();
        removed.annotated += u64::from(game.is_annotated());
    }
    visits.sort_unstable();
    // The tallies that must find other games to name.
    let mut short: BTreeMap<u128, Tally> = BTreeMap::new();
    for visits in visits.chunk_by(|one, other| one.0 == other.0) {
        let Some(mut tally) = tallies.remove(visits[0].0)?.map(|tally| Tally::from(tally.value())) else {
            continue;
        };
        visits.iter().for_each(|&(_, result)| tally.take(result));
        if tally.games() > 0 && tally.newest.iter().any(|number| numbers.contains(number)) {
            short.insert(visits[0].0, Tally { newest: [0; 3], ..tally });
        } else if tally.games() > 0 {
            tallies.insert(visits[0].0, <[u32; 7]>::from(tally))?;
        }
    }
    let mut rows = texts.iter()?.rev();
    while let Some(row) = rows.next().filter(|_| !short.is_empty()) {
        let (number, text) = row?;
        for key in position_keys(&from_sgf(text.value())?) {
            if short.get_mut(&key).is_some_and(|tally| tally.name_older(number.value())) {
                tallies.insert(key, <[u32; 7]>::from(short.remove(&key).unwrap_or_default()))?;
            }
        }
    }
    for (key, tally) in short {
        tallies.insert(key, <[u32; 7]>::from(tally))?;
    }
    transaction.open_table(GAME_IDS)?.retain(|_, number| !numbers.contains(&number))?;
    let imports = imports_in(&transaction.open_table(IMPORTS)?)?;
    for (number, old) in imports.into_iter().filter(|(_, it)| it.games().any(|game| numbers.contains(&game)))
    {
        let mut import = Import { games: Vec::new(), ..old.clone() };
        old.games().filter(|game| !numbers.contains(game)).for_each(|game| import.add_game(game));
        import.save(transaction, number)?;
    }
    Ok(removed)
}

/// Gives the count of the positions that are gone.
fn remove_nodes(transaction: &WriteTransaction, imports: &[u32]) -> Result<u64> {
    with_entries(transaction, |entries| {
        let is_affected =
            |entry: &Entry| entry.nodes.iter().flat_map(|it| &it.imports).any(|it| imports.contains(it));
        let mut affected = Vec::new();
        for row in entries.table.iter()? {
            affected.extend(
                Some(Entry::parse(row?.1.value())?).filter(is_affected).map(|entry| entry.keys.key()),
            );
        }
        let (mut gone, mut changed) = (0, Vec::new());
        for key in affected {
            let Some(mut entry) = entries.get(key)? else { continue };
            let before = entry.own_value();
            entry.nodes.retain_mut(|node| {
                let was_imported = node.is_imported();
                node.imports.retain(|import| !imports.contains(import));
                node.is_imported() == was_imported
            });
            gone += u64::from(entry.nodes.is_empty());
            changed.extend((entry.own_value() != before).then_some(key));
            entries.put(entry)?;
        }
        entries.back_up(changed).map(|_| gone)
    })
}
