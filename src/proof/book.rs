//! A book: the top of a proof, in a form that is looked up where it lies, with nothing to load.
//!
//! ```text
//! file:    the claim's line of JSON; the nodes; and the offset of the root, in 4 bytes
//! node:    a byte for the count of answers, and one for how many of them have links; the answers; the links
//! answer:  a byte each for the reply, the winner's move, and the plies from that move to the end
//! link:    8 * the offset of the next node + the symmetry that lays it on the position, in 4 bytes
//! ```
//!
//! Moves are numbered as in a proof. The answers with links come first. Offsets count from the first node.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::claim::{Claim, Proof};
use super::strategy::{Answer, NodeId};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Cell, Point, Position, Setting};

pub(crate) const FORMAT: &str = "pentad-book";
const ANSWER_BYTES: usize = 3;
const LINK_BYTES: usize = 4;
/// Of one look-up. A sound book needs a few hundred, and a damaged one must not take for ever.
const MOST_STEPS: usize = 100_000;

/// Writes as much of a verified proof as fits about `most_bytes`. Gives the answers that follow the largest node left out.
pub(crate) fn write(
    proof: &Proof,
    plies_by_node: &[u16],
    most_bytes: usize,
    mut out: impl Write,
) -> Result<u32> {
    let (Proof { claim, strategy }, size) = (proof, proof.claim.position.size());
    ensure!(size.cells() <= u8::MAX.into(), "a book's board has at most 255 cells, and {size} has more");
    let sizes = strategy.sizes();
    let cost = |answers: &[Answer]| 2 + LINK_BYTES + ANSWER_BYTES * answers.len();
    let least = strategy.least_size_within(&sizes, most_bytes, cost).min(sizes[strategy.root().index()]);
    let (mut bytes, mut offsets) = (Vec::new(), HashMap::new());
    for node in (0..).zip(&sizes).filter(|(_, size)| **size >= least).map(|(node, _)| NodeId(node)) {
        let mut answers = strategy.answers(node).to_vec();
        answers.sort_by_key(|answer| !offsets.contains_key(&answer.next));
        let link =
            |answer: &Answer| offsets.get(&answer.next).map(|offset| 8 * offset + u32::from(answer.symmetry));
        let links: Vec<u32> = answers.iter().map_while(link).collect();
        offsets.insert(node, u32::try_from(8 * bytes.len()).context("a book has at most 512 MiB")? / 8);
        bytes.extend([u8::try_from(answers.len())?, links.len() as u8]);
        for Answer { reply, play, next, .. } in answers {
            let [reply, play] =
                [reply, Some(play)].map(|point| point.map_or(0, |point| size.index(point) as u8 + 1));
            bytes.extend([reply, play, u8::try_from(plies_by_node[next.index()] + 1)?]);
        }
        bytes.extend(links.into_iter().flat_map(u32::to_le_bytes));
    }
    bytes.extend(offsets[&strategy.root()].to_le_bytes());
    claim.write_as(FORMAT, &mut out)?;
    out.write_all(&bytes)?;
    Ok(least.saturating_sub(1))
}

pub(crate) struct Book<'a> {
    pub claim: Claim,
    nodes: &'a [u8],
    root: usize,
}

/// A win from a position, if the book was made from a sound proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Win {
    /// The winner's move, and then the longest defence as far as the book has it.
    pub line: Vec<Point>,
    pub plies: usize,
}

/// A node, with the symmetry that lays it on the position.
type Place = (usize, Symmetry);

#[derive(Clone, Copy)]
struct Entry {
    reply: Option<Point>,
    play: Point,
    plies: usize,
    next: Option<Place>,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Book<'a>> {
        let (claim, rest) = Claim::read_as(FORMAT, bytes)?;
        let (nodes, root) = rest.split_last_chunk().context("the book is cut short")?;
        let book = Book { claim, nodes, root: u32::from_le_bytes(*root) as usize };
        let root = book.node((book.root, Symmetry::identity(book.claim.position.size())));
        ensure!(root.is_some_and(|(_, end)| end == nodes.len()), "the book is cut short or damaged");
        Ok(book)
    }

    /// The fastest win that the book has for the winner, who is to move. The stones may have come in any order.
    pub fn win(&self, position: &Position) -> Option<Win> {
        let Claim { position: start, winner } = &self.claim;
        (Setting::of(position) == Setting::of(start) && position.turn() == *winner).then_some(())?;
        let size = position.size();
        size.points().all(|point| position.cell(point) != Cell::Dead).then_some(())?;
        let mut search = Lookup { book: self, position, steps: 0, best: None };
        for symmetry in Symmetry::all(position.variant(), size) {
            if start.stones().iter().all(|&point| position.cell(symmetry.apply(point)) == start.cell(point)) {
                let is_new = |point: &&Point| start.cell(symmetry.inverse().apply(**point)) == Cell::Empty;
                let stones = position.stones().iter().filter(is_new);
                let (own, replies): (Vec<Point>, Vec<Point>) =
                    stones.partition(|&&point| position.cell(point) == Cell::Stone(*winner));
                // The replies that are missing are passes. One comes first if the winner begins.
                let mut replies: Vec<_> = replies.into_iter().map(Some).collect();
                if replies.len() + usize::from(start.turn() == *winner) <= own.len() + 1 {
                    replies.resize(own.len() + 1, None);
                    search.follow((self.root, symmetry), &replies, &own, start.turn() == *winner);
                }
            }
        }
        let first = search.best?;
        let (mut line, mut next) = (vec![first.play], first.next);
        while let Some(entry) = next.and_then(|place| self.longest_defence(place, position)) {
            line.extend([entry.reply?, entry.play]);
            next = entry.next.filter(|_| line.len() < first.plies);
        }
        Some(Win { line, plies: first.plies })
    }

    fn longest_defence(&self, place: Place, position: &Position) -> Option<Entry> {
        let is_possible =
            |entry: &Entry| entry.reply.is_some_and(|reply| position.cell(reply) == Cell::Empty);
        self.node(place)?.0.into_iter().filter(is_possible).max_by_key(|entry| entry.plies)
    }

    /// A node's answers and its end, unless it is damaged.
    fn node(&self, (offset, symmetry): Place) -> Option<(Vec<Entry>, usize)> {
        let size = self.claim.position.size();
        let (&[count, linked], rest) = self.nodes.get(offset..)?.split_first_chunk()?;
        let (answers, rest) = rest.split_at_checked(ANSWER_BYTES * usize::from(count))?;
        let links = rest.get(..LINK_BYTES * usize::from(linked))?;
        let mut next = links.as_chunks().0.iter().map(|&link| u32::from_le_bytes(link));
        let turns = if size.width == size.height { 8 } else { 4 };
        let point = |place: u8| {
            let index = usize::from(place).checked_sub(1).filter(|&index| index < size.cells())?;
            Some(symmetry.apply(size.point(index)))
        };
        let entry = |&[reply, play, plies]: &[u8; ANSWER_BYTES]| {
            let next = next.next().map(|link| {
                (link as usize / 8, Symmetry::numbered(size, (link % turns) as u8).then(symmetry))
            });
            Some(Entry { reply: point(reply), play: point(play)?, plies: plies.into(), next })
        };
        let entries = answers.as_chunks().0.iter().map(entry).collect::<Option<_>>()?;
        Some((entries, offset + 2 + answers.len() + links.len()))
    }
}

/// Looks for an order of the stones in which the winner has played by the book.
struct Lookup<'a> {
    book: &'a Book<'a>,
    position: &'a Position,
    steps: usize,
    best: Option<Entry>,
}

impl Lookup<'_> {
    /// `replies` and the winner's `own` stones are still to be played, and there is one reply more.
    fn follow(&mut self, place: Place, replies: &[Option<Point>], own: &[Point], must_pass: bool) {
        self.steps += 1;
        let Some((entries, _)) = self.book.node(place).filter(|_| self.steps <= MOST_STEPS) else { return };
        let listed = |reply| entries.iter().find(|entry| entry.reply == reply);
        for (index, &reply) in replies.iter().enumerate() {
            let is_allowed = !(replies[..index].contains(&reply) || must_pass && reply.is_some());
            // A reply that is not listed is outside the zone of the pass.
            let Some(&entry) = listed(reply).or(listed(None)).filter(|_| is_allowed) else { continue };
            if own.is_empty() && self.position.cell(entry.play) == Cell::Empty {
                self.best = self.best.filter(|best| best.plies <= entry.plies).or(Some(entry));
            } else if let Some(next) = entry.next.filter(|_| own.contains(&entry.play)) {
                let own: Vec<Point> = own.iter().copied().filter(|&point| point != entry.play).collect();
                self.follow(next, &[&replies[..index], &replies[index + 1..]].concat(), &own, false);
            }
        }
    }
}
