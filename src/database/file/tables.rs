//! The tables of games and their counts, and the values in them.

use std::ops::RangeInclusive;

use anyhow::Result;
use redb::{ReadableTable, TableDefinition, WriteTransaction};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::database::study::{ENTRIES, Entries};
use crate::records::{Note, Record, Visit};
use crate::rules::symmetry::Keys;
use crate::rules::{Cell, Outcome, Side};

pub(in crate::database) const VERSION_KEY: &str = "pentad-database";
/// The last number that was given to a game, an import or a node. None is given twice.
pub(in crate::database) const LAST_GAME: &str = "last-game";
pub(in crate::database) const LAST_IMPORT: &str = "last-import";
const LAST_NODE: &str = "last-node";

pub(in crate::database) const META: TableDefinition<&str, u64> = TableDefinition::new("meta");
/// Each game as SGF, by its number from 1.
pub(in crate::database) const GAMES: TableDefinition<u32, &str> = TableDefinition::new("games");
/// Each game's number by its [`contents_hash`], to which the number of its earlier copies is added.
pub(in crate::database) const GAME_IDS: TableDefinition<u128, u32> = TableDefinition::new("game_ids");
/// A [`Tally`] for each position that a game reaches, by its `PositionKey`.
pub(in crate::database) const TALLIES: TableDefinition<u128, [u32; 7]> = TableDefinition::new("tallies");
/// An [`Import`] as JSON, by its number from 1.
pub(in crate::database) const IMPORTS: TableDefinition<u32, &str> = TableDefinition::new("imports");

/// A number of [`META`], which is 0 until it is set.
pub(in crate::database) fn counter(transaction: &WriteTransaction, name: &str) -> Result<u64> {
    Ok(transaction.open_table(META)?.get(name)?.map_or(0, |value| value.value()))
}

pub(in crate::database) fn set_counter(transaction: &WriteTransaction, name: &str, value: u64) -> Result<()> {
    Ok(transaction.open_table(META)?.insert(name, value).map(drop)?)
}

pub(in crate::database) fn with_entries<T>(
    transaction: &WriteTransaction,
    job: impl FnOnce(&mut Entries) -> Result<T>,
) -> Result<T> {
    let mut entries =
        Entries { table: transaction.open_table(ENTRIES)?, last_order: counter(transaction, LAST_NODE)? };
    let done = job(&mut entries)?;
    set_counter(transaction, LAST_NODE, entries.last_order)?;
    Ok(done)
}

/// One file or folder that has been imported.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Import {
    pub name: String,
    /// In seconds since 1970.
    pub time: u64,
    /// The numbers of its games, with those that the database had already.
    pub(in crate::database) games: Vec<RangeInclusive<u32>>,
    /// The nodes that it has brought.
    pub studied: u64,
}

impl Import {
    pub(in crate::database) fn named(name: &str) -> Import {
        let time = std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        Import { name: name.into(), time, ..Import::default() }
    }

    pub fn games(&self) -> impl Iterator<Item = u32> + '_ {
        self.games.iter().cloned().flatten()
    }

    pub(in crate::database) fn add_game(&mut self, number: u32) {
        let run = self.games.pop_if(|run| *run.end() == number - 1);
        self.games.push(run.map_or(number, |run| *run.start())..=number);
    }

    pub(in crate::database) fn save(&self, transaction: &WriteTransaction, number: u32) -> Result<()> {
        Ok(transaction
            .open_table(IMPORTS)?
            .insert(number, serde_json::to_string(self)?.as_str())
            .map(drop)?)
    }
}

/// The games that reach one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Black's wins, white's wins, draws, and games with no result.
    pub results: [u32; 4],
    /// The numbers of the last games to be imported, newest first. 0 is no game.
    pub(in crate::database) newest: [u32; 3],
}

impl Tally {
    pub fn games(&self) -> u32 {
        self.results.iter().sum()
    }

    pub(in crate::database) fn add(&mut self, game: u32, outcome: Option<Outcome>) {
        self.results[result_index(outcome)] += 1;
        self.newest.rotate_right(1);
        self.newest[0] = game;
    }

    /// Takes out a game whose result has this [`result_index`].
    pub(in crate::database) fn take(&mut self, result: usize) {
        // An earlier release may have seen no result where one is seen now.
        let index = [result, 3, 0, 1, 2].into_iter().find(|&index| self.results[index] > 0);
        index.into_iter().for_each(|index| self.results[index] -= 1);
    }

    /// Names a game that is older than those named so far, and says whether no more are needed.
    pub(in crate::database) fn name_older(&mut self, game: u32) -> bool {
        let named = self.newest.iter().take_while(|&&number| number > 0).count();
        self.newest[named] = game;
        named + 1 >= self.newest.len().min(self.games() as usize)
    }

    /// The share of the points that `side` took, in the games that have a result.
    pub fn share(&self, side: Side) -> Option<f64> {
        let decided = self.games() - self.results[3];
        let points = f64::from(self.results[side.index()]) + f64::from(self.results[2]) / 2.0;
        (decided > 0).then(|| points / f64::from(decided))
    }
}

/// An outcome's place in [`Tally::results`].
pub(in crate::database) fn result_index(outcome: Option<Outcome>) -> usize {
    match outcome {
        Some(Outcome::Win(side)) => side.index(),
        Some(Outcome::Draw) => 2,
        None => 3,
    }
}

impl From<[u32; 7]> for Tally {
    fn from([black, white, draws, unknown, newest @ ..]: [u32; 7]) -> Tally {
        Tally { results: [black, white, draws, unknown], newest }
    }
}

impl From<Tally> for [u32; 7] {
    fn from(Tally { results: [black, white, draws, unknown], newest: [a, b, c] }: Tally) -> [u32; 7] {
        [black, white, draws, unknown, a, b, c]
    }
}

/// The keys of the main line's positions, up to a move onto a stone.
pub(in crate::database) fn position_keys(record: &Record) -> Vec<u128> {
    let line = record.main_line();
    let mut keys = Keys::of_stones(record.setting(), line.setup.iter().copied(), line.side_at(0));
    let (mut found, mut taken) = (vec![keys.key().0], Vec::from_iter(line.setup.iter().map(|it| it.0)));
    for point in line.points() {
        if taken.contains(&point) {
            break;
        }
        taken.push(point);
        keys = keys.after(point);
        found.push(keys.key().0);
    }
    found
}

/// The same for a game from any file or format that has the same details and moves. Stored ids depend
/// on these bytes, so they must never change.
pub(in crate::database) fn contents_hash(record: &Record) -> u128 {
    let mut bytes = Keys::of_stones(record.setting(), [], Side::Black).key().0.to_le_bytes().to_vec();
    bytes.push(result_index(record.result().map(|result| result.outcome)) as u8);
    for text in [&record.names[0], &record.names[1], &record.title, &record.event, &record.date] {
        bytes.extend(text.bytes().chain([0xff]));
    }
    for visit in record.tree.walk() {
        let Visit::Enter(node) = visit else { break };
        for note in record.tree.notes(node) {
            if let Note::Setup(point, Cell::Stone(side)) = *note {
                bytes.extend([2 + side.index() as u8, point.x, point.y]);
            }
        }
        if let Some(play) = record.tree.play(node) {
            bytes.push(play.side.index() as u8);
            bytes.extend(play.point.map_or([0xff; 2], |point| [point.x, point.y]));
        }
    }
    XxHash3_128::oneshot(&bytes)
}
