//! Reads what a search can use: the values and marks of the positions within a few moves.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use redb::ReadableTable;

use super::file::Database;
use super::study::{ENTRIES, Entry, load};
use crate::engine::Probe;
use crate::records::Evaluation;
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Position};
use crate::search::Stop;
use crate::search::stored::{Known, Mark, STORED_PLIES, Stored};

/// The most positions whose moves are looked up. Those nearest to the root come first, and of those the best.
const MOST_OPENED: usize = 300;

struct Found {
    keys: Keys,
    moves: Vec<Point>,
    known: Known,
    /// Moves, with the places of their positions in the list.
    children: Vec<(Point, usize)>,
}

impl Probe for Database {
    fn probe(&self, position: &Position, time: Option<Duration>, stop: &Stop) -> Result<Stored> {
        let (started, mut stored) = (Instant::now(), Stored::new(Keys::of(position)));
        if !self.exists() {
            return Ok(stored);
        }
        let mut database = self.clone();
        database.patience = time.map_or(self.patience, |time| time.min(self.patience));
        let is_late = || stop.is_raised() || time.is_some_and(|time| started.elapsed() > time);
        let (root, mut found) = database.read(|transaction| {
            let table = transaction.open_table(ENTRIES)?;
            Ok((load(&table, &Keys::of(position))?, look_ahead(&table, position, is_late)?))
        })?;
        // The root's own search speaks for its best move too.
        if let Some(root) = &root
            && let (Some(fact), [best, sequel @ ..]) = (root.own_value(), root.own_line())
        {
            stored.of_root = Some((fact, *best));
            let keys = root.keys.after(*best);
            let index = found.iter().position(|it| it.keys.key() == keys.key()).unwrap_or_else(|| {
                found.push(Found { keys, moves: vec![*best], known: Known::default(), children: Vec::new() });
                found.len() - 1
            });
            let (Found { keys: as_found, known, .. }, fact) = (&mut found[index], fact.after_move());
            if known.fact.is_none_or(|old| {
                !old.score.is_proven() && (fact.score.is_proven() || fact.depth > old.depth)
            }) {
                (known.fact, known.line) = (Some(fact), turned(sequel, &keys, as_found));
            }
        }
        pass_wins_up(&mut found);
        for Found { keys, known, .. } in found.into_iter().skip(1) {
            if known.fact.is_some() || known.mark.is_some() {
                stored.insert(&keys, known);
            }
        }
        Ok(stored)
    }
}

fn turned(line: &[Point], from: &Keys, to: &Keys) -> Vec<Point> {
    line.iter().map(|&point| from.onto(to).apply(point)).collect()
}

fn known_of(entry: &Entry) -> Known {
    let mark = match entry.evaluation().and_then(Evaluation::mark) {
        Some('!') => Some(Mark::Forced),
        Some('x') => Some(Mark::Blocked),
        _ => None,
    };
    let line = if entry.backed_up.is_none() { entry.own_line().to_vec() } else { Vec::new() };
    Known { fact: entry.value(), line, mark, is_from_book: false }
}

/// The root, and then each stored position after those that lead to it.
fn look_ahead(
    table: &impl ReadableTable<u128, &'static str>,
    position: &Position,
    is_late: impl Fn() -> bool,
) -> Result<Vec<Found>> {
    let root =
        Found { keys: Keys::of(position), moves: Vec::new(), known: Known::default(), children: Vec::new() };
    let (mut found, mut places, mut opened) = (vec![root], HashMap::<PositionKey, usize>::new(), 0);
    for index in 0.. {
        let Some(parent) = found.get(index).filter(|it| it.moves.len() < STORED_PLIES) else { break };
        if opened == MOST_OPENED || index > 0 && is_late() {
            break;
        } else if parent.known.fact.is_some_and(|fact| fact.score.is_proven())
            && !parent.known.line.is_empty()
        {
            continue;
        }
        opened += 1;
        let (keys, moves, mut board) = (parent.keys, parent.moves.clone(), position.clone());
        let is_open = moves.iter().all(|&point| board.place(point) == Ok(None));
        let mut children = Vec::new();
        for point in board.open_points().filter(|_| is_open) {
            if let Some(&place) = places.get(&keys.after(point).key()) {
                found[index].children.push((point, place));
            } else if let Some(child) =
                load(table, &keys.after(point))?.filter(|_| board.foul(point).is_none())
            {
                children.push((point, child.keys, known_of(&child)));
            }
        }
        children.sort_by_key(|(.., known)| known.fact.map(|fact| fact.score));
        for (point, keys, known) in children {
            let place = *places.entry(keys.key()).or_insert(found.len());
            found[index].children.push((point, place));
            if place == found.len() {
                found.push(Found {
                    keys,
                    moves: [&moves[..], &[point]].concat(),
                    known,
                    children: Vec::new(),
                });
            }
        }
    }
    Ok(found)
}

/// A position with a stored winning move is won, even if nobody has said so of it. A value that was backed up gets
/// the line that it has come from.
fn pass_wins_up(found: &mut [Found]) {
    for index in (1..found.len()).rev() {
        let (Found { keys, known, children, .. }, all) = (&found[index], &*found);
        let valued = children
            .iter()
            .filter_map(|&(point, place)| Some((all[place].known.fact?.for_mover(), point, place)));
        let Some((best, point, place)) = valued.max_by_key(|(fact, ..)| fact.score) else { continue };
        let own = known.fact.map(|fact| fact.score);
        if best.score.is_win() && own.is_none_or(|own| own < best.score)
            || own == Some(best.score) && known.line.is_empty()
        {
            let sequel = turned(&all[place].known.line, &all[place].keys, &keys.after(point));
            let fact = known.fact.filter(|fact| fact.score == best.score).unwrap_or(best);
            found[index].known =
                Known { fact: Some(fact), line: [vec![point], sequel].concat(), ..known.clone() };
        }
    }
}
