//! Adds games and libraries. Each batch is one transaction, so a game is in the database whole or not at all.

use std::collections::HashMap;

use anyhow::{Context, Result};
use redb::{ReadableTable, WriteTransaction};
use twox_hash::XxHash3_128;

use super::entry::Entry;
use super::store::{Database, ENTRIES, GAME_IDS, GAMES, TALLIES, Tally, result_index};
use crate::records::{Note, Record, Visit, positions, to_sgf};
use crate::rules::symmetry::Keys;
use crate::rules::{Cell, Outcome, Side};

/// A batch ends at this many moves or games. Its positions are sorted, so that each page is written once.
const BATCH_MOVES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Imported {
    pub games: u64,
    /// Games that the database had already.
    pub known: u64,
    /// Positions of libraries, variations and notes.
    pub studied: u64,
}

/// A game, as far as the tallies need it.
struct Game {
    id: u128,
    sgf: String,
    outcome: Option<Outcome>,
    positions: Vec<u128>,
}

pub(crate) struct Importer<'a> {
    database: &'a Database,
    games: Vec<Game>,
    studies: Vec<Record>,
    moves: usize,
    /// How often each game has come in this file. Its second copy there is a game of its own.
    copies: HashMap<u128, u32>,
    imported: Imported,
}

impl Importer<'_> {
    pub fn new(database: &Database) -> Importer<'_> {
        let (games, studies, copies, imported) = Default::default();
        Importer { database, games, studies, moves: 0, copies, imported }
    }

    pub fn begin_file(&mut self) {
        self.copies.clear();
    }

    /// With `is_played`, the main line counts as a game. Variations and notes are kept in any case.
    pub fn add(&mut self, record: Record, is_played: bool) -> Result<()> {
        let tree = &record.tree;
        self.moves += 1 + tree.count_plays();
        if is_played {
            let hash = contents_hash(&record);
            let copies = self.copies.entry(hash).or_default();
            let id = hash.wrapping_add(std::mem::replace(copies, *copies + 1).into());
            let outcome = record.result().map(|result| result.outcome);
            self.games.push(Game { id, sgf: to_sgf(&record), outcome, positions: position_keys(&record) });
        }
        let is_annotation =
            |note: &Note| matches!(note, Note::Comment(_) | Note::Label(..) | Note::Evaluation(_));
        let is_studied = |node| tree.is_variation(node) || tree.notes(node).iter().any(is_annotation);
        if !is_played || tree.preorder().any(is_studied) {
            self.studies.push(record);
        }
        if self.moves >= BATCH_MOVES { self.commit() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Imported> {
        self.commit()?;
        Ok(self.imported)
    }

    fn commit(&mut self) -> Result<()> {
        let (games, studies) = (std::mem::take(&mut self.games), std::mem::take(&mut self.studies));
        self.moves = 0;
        let mut imported = self.imported;
        self.database.write(|transaction| {
            add_games(transaction, games, &mut imported)?;
            studies.iter().try_for_each(|record| add_study(transaction, record, &mut imported))
        })?;
        self.imported = imported;
        Ok(())
    }
}

fn add_games(transaction: &WriteTransaction, games: Vec<Game>, imported: &mut Imported) -> Result<()> {
    let (mut texts, mut ids) = (transaction.open_table(GAMES)?, transaction.open_table(GAME_IDS)?);
    let mut number = texts.last()?.map_or(0, |(number, _)| number.value());
    let mut visits = Vec::new();
    for game in games {
        if ids.insert(game.id, ())?.is_some() {
            imported.known += 1;
            continue;
        }
        imported.games += 1;
        number = number.checked_add(1).context("the database holds the most games that it can")?;
        texts.insert(number, game.sgf.as_str())?;
        visits.extend(game.positions.into_iter().map(|key| (key, number, game.outcome)));
    }
    visits.sort_unstable_by_key(|&(key, number, _)| (key, number));
    let mut tallies = transaction.open_table(TALLIES)?;
    for visits in visits.chunk_by(|one, other| one.0 == other.0) {
        let with_visits = |mut tally: Tally| {
            visits.iter().for_each(|&(_, number, outcome)| tally.add(number, outcome));
            <[u32; 7]>::from(tally)
        };
        // Most positions are new, and then one look at the table is enough.
        let old = tallies.insert(visits[0].0, with_visits(Tally::default()))?.map(|old| old.value());
        if let Some(old) = old {
            tallies.insert(visits[0].0, with_visits(old.into()))?;
        }
    }
    Ok(())
}

fn add_study(transaction: &WriteTransaction, record: &Record, imported: &mut Imported) -> Result<()> {
    let mut entries = transaction.open_table(ENTRIES)?;
    positions::for_each(record, |_, mut diagram| {
        imported.studied += 1;
        let notes = std::mem::take(&mut diagram.notes);
        Entry::new(record.setting(), diagram).update(&mut entries, |entry| {
            for evaluation in notes.iter().filter_map(Note::as_evaluation) {
                entry.improve(evaluation, &[]);
            }
            entry.diagram.merge(notes);
        })
    })
}

/// The keys of the main line's positions, up to a move onto a stone.
pub(super) fn position_keys(record: &Record) -> Vec<u128> {
    let line = record.main_line();
    let mut keys = Keys::of_stones(record.setting(), line.setup.iter().copied(), line.side_at(0));
    let (mut found, mut taken) =
        (vec![keys.canonical().0.0], Vec::from_iter(line.setup.iter().map(|it| it.0)));
    for point in line.points() {
        if taken.contains(&point) {
            break;
        }
        taken.push(point);
        keys = keys.after(point);
        found.push(keys.canonical().0.0);
    }
    found
}

/// The same for a game from any file or format that has the same details and moves. Stored ids depend
/// on these bytes, so they must never change.
fn contents_hash(record: &Record) -> u128 {
    let mut bytes = Keys::of_stones(record.setting(), [], Side::Black).canonical().0.0.to_le_bytes().to_vec();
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
