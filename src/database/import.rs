//! Adds games and libraries. Each batch is one transaction, so a game is in the database whole or not at all.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use redb::{ReadableTable, Table, WriteTransaction};

use super::file::*;
use super::study::{Entries, Entry, Node, for_each_node};
use crate::records::{DeadEnds, NodeId, Note, Record, from_sgf, join_comments, to_sgf};
use crate::rules::notation::FirstRow;
use crate::rules::symmetry::PositionKey;
use crate::rules::{Outcome, Setting};

/// A batch ends at this many moves or games. Its positions are sorted, so that each page is written once. They are
/// spread over the whole table, so each batch rewrites most of it, and larger ones are faster but take more memory.
const BATCH_MOVES: usize = 4_000_000;
/// Studied positions are sorted and written this many at a time.
const BATCH_NODES: usize = 200_000;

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
    has_remark: bool,
    outcome: Option<Outcome>,
    positions: Vec<u128>,
}

/// One file or folder, with what waits for the next batch.
struct Source {
    /// Given by its first batch.
    number: Option<u32>,
    import: Import,
    games: Vec<Game>,
    studies: Vec<Record>,
}

pub(crate) struct Importer<'a> {
    database: &'a Database,
    /// The last is the one being read.
    sources: Vec<Source>,
    moves: usize,
    /// How often each game has come in this file. Its second copy there is a game of its own.
    copies: HashMap<u128, u32>,
    imported: Imported,
    /// For naming what is left out.
    first_row: FirstRow,
    dead_ends: DeadEnds,
}

impl Importer<'_> {
    pub fn new(database: &Database, first_row: FirstRow) -> Importer<'_> {
        let (sources, copies, imported, dead_ends) = Default::default();
        Importer { database, sources, moves: 0, copies, imported, first_row, dead_ends }
    }

    /// Begins a file or a folder, which can be taken out again as one.
    pub fn begin(&mut self, name: &str) {
        self.sources.push(Source {
            number: None,
            import: Import::named(name),
            games: Vec::new(),
            studies: Vec::new(),
        });
        self.begin_file();
    }

    /// Begins the next file of a folder.
    pub fn begin_file(&mut self) {
        self.copies.clear();
    }

    /// With `is_played`, the main line counts as a game. Variations and notes are kept in any case.
    pub fn add(&mut self, mut record: Record, is_played: bool) -> Result<()> {
        self.moves += 1 + record.tree.count_plays();
        if is_played {
            self.add_game(&mut record);
        }
        if !is_played || record.is_annotated() {
            self.source().studies.push(record);
        }
        if self.moves >= BATCH_MOVES { self.commit() } else { Ok(()) }
    }

    /// The game takes its remark with it, so that this is no note on the empty board.
    pub(super) fn add_game(&mut self, record: &mut Record) {
        let hash = contents_hash(record);
        let copies = self.copies.entry(hash).or_default();
        let id = hash.wrapping_add(std::mem::replace(copies, *copies + 1).into());
        let (sgf, outcome) = (to_sgf(record), record.result().map(|result| result.outcome));
        let has_remark = !record.take_opening_comment().is_empty() || !record.remark.is_empty();
        self.source().games.push(Game { id, sgf, has_remark, outcome, positions: position_keys(record) });
    }

    fn source(&mut self) -> &mut Source {
        self.sources.last_mut().expect("an import has begun")
    }

    /// Also says what could not be stored.
    pub fn finish(mut self) -> Result<(Imported, Option<String>)> {
        self.commit()?;
        Ok((self.imported, self.dead_ends.warning()))
    }

    fn commit(&mut self) -> Result<()> {
        self.moves = 0;
        self.database.write(|transaction| {
            add_games(transaction, &mut self.sources, &mut self.imported)?;
            let mut nodes = Nodes::default();
            for source in
                self.sources.iter_mut().filter(|it| !it.import.games.is_empty() || !it.studies.is_empty())
            {
                let number = source.number.map_or_else(|| next_number(transaction, LAST_IMPORT), Ok)?;
                source.number = Some(number);
                with_entries(transaction, |entries| {
                    for record in source.studies.drain(..) {
                        let dead_ends = for_each_node(&record, |route, notes| {
                            (source.import.studied, self.imported.studied) =
                                (source.import.studied + 1, self.imported.studied + 1);
                            let node = Node { notes, ..entries.node(route, vec![number]) };
                            nodes.add(entries, record.setting(), node)
                        })?;
                        self.dead_ends.add(&record, &dead_ends, self.first_row);
                    }
                    Ok(())
                })?;
                source.import.save(transaction, number)?;
            }
            with_entries(transaction, |entries| nodes.write(entries))
        })?;
        self.sources.drain(..self.sources.len().saturating_sub(1));
        Ok(())
    }
}

fn next_number(transaction: &WriteTransaction, name: &str) -> Result<u32> {
    let number = counter(transaction, name)? + 1;
    set_counter(transaction, name, number)?;
    Ok(number.try_into()?)
}

fn add_games(transaction: &WriteTransaction, sources: &mut [Source], imported: &mut Imported) -> Result<()> {
    let (mut texts, mut ids) = (transaction.open_table(GAMES)?, transaction.open_table(GAME_IDS)?);
    let (mut number, mut visits) = (u32::try_from(counter(transaction, LAST_GAME)?)?, Vec::new());
    for Source { import, games, .. } in sources {
        for game in games.drain(..) {
            if let Some(known) = ids.get(game.id)?.map(|number| number.value()) {
                imported.known += 1;
                if known > 0 {
                    import.add_game(known);
                    add_remarks(&mut texts, known, &game)?;
                }
                continue;
            }
            imported.games += 1;
            number = number.checked_add(1).context("the database holds the most games that it can")?;
            ids.insert(game.id, number)?;
            texts.insert(number, game.sgf.as_str())?;
            import.add_game(number);
            visits.extend(game.positions.into_iter().map(|key| (key, number, game.outcome)));
        }
    }
    set_counter(transaction, LAST_GAME, number.into())?;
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

/// Another copy of a stored game may say more about it.
fn add_remarks(texts: &mut Table<u32, &str>, number: u32, game: &Game) -> Result<()> {
    let stored = if game.has_remark { texts.get(number)?.map(|text| text.value().to_owned()) } else { None };
    let Some(stored) = stored.filter(|stored| *stored != game.sgf) else { return Ok(()) };
    let (mut old, mut new) = (from_sgf(&stored)?, from_sgf(&game.sgf)?);
    let joined = |texts: [&str; 2]| join_comments(texts.into_iter().filter(|text| !text.is_empty()));
    old.remark = joined([&old.remark, &new.remark]);
    let comment = joined([&old.take_opening_comment(), &new.take_opening_comment()]);
    if !comment.is_empty() {
        old.tree.annotate(NodeId::ROOT, Note::Comment(comment));
    }
    Ok(texts.insert(number, to_sgf(&old).as_str()).map(drop)?)
}

/// Nodes that wait to be written, so that a position which many records reach is written once.
#[derive(Default)]
struct Nodes {
    by_position: BTreeMap<PositionKey, (Setting, Vec<Node>)>,
    count: usize,
}

impl Nodes {
    fn add(&mut self, entries: &mut Entries, setting: Setting, node: Node) -> Result<()> {
        let key = node.route.keys(setting).key();
        self.by_position.entry(key).or_insert_with(|| (setting, Vec::new())).1.push(node);
        self.count += 1;
        if self.count >= BATCH_NODES { self.write(entries) } else { Ok(()) }
    }

    fn write(&mut self, entries: &mut Entries) -> Result<()> {
        let mut changed = Vec::new();
        for (key, (setting, nodes)) in std::mem::take(self).by_position {
            let stored = entries.get(key)?;
            let before = stored.as_ref().map(Entry::own_value);
            let mut entry = stored.unwrap_or_else(|| Entry::new(setting, nodes[0].route.keys(setting)));
            entry.absorb(nodes);
            // A new position is nobody's branch.
            changed.extend(before.filter(|&before| before != entry.own_value()).map(|_| key));
            entries.put(entry)?;
        }
        entries.back_up(changed).map(drop)
    }
}
