//! A strategy as bytes.
//!
//! ```text
//! node:    a number, which is twice the count of answers; then the answers
//!          or a number, 16 * distance + 2 * symmetry + 1, for a node that came before
//! answer:  the reply, the winner's move, and a node
//! ```

use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};

use super::strategy::{Answer, NodeId, Strategy};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Size};

/// A move is 0 for a pass, or else its cell's place from 1. It takes this many bytes, the low one first.
fn move_bytes(size: Size) -> usize {
    if size.cells() <= usize::from(u8::MAX) { 1 } else { 2 }
}

pub(crate) struct Encoder<W> {
    out: W,
    size: Size,
    /// How many nodes with answers have been written to their ends.
    finished: u32,
}

impl<W: Write> Encoder<W> {
    pub fn new(out: W, size: Size) -> Encoder<W> {
        Encoder { out, size, finished: 0 }
    }

    /// Writes `node` with all that follows it, as `symmetry` shows it.
    pub fn strategy(&mut self, strategy: &Strategy, node: NodeId, symmetry: Symmetry) -> io::Result<NodeId> {
        self.copy(strategy, node, symmetry, &mut HashMap::new())
    }

    /// `written` has each node's new name, and the symmetry that it was written in.
    fn copy(
        &mut self,
        strategy: &Strategy,
        node: NodeId,
        symmetry: Symmetry,
        written: &mut HashMap<NodeId, (NodeId, Symmetry)>,
    ) -> io::Result<NodeId> {
        if let Some(&(earlier, then)) = written.get(&node) {
            return self.refer(earlier, then.inverse().then(symmetry)).map(|()| earlier);
        }
        let answers = strategy.answers(node);
        let name = self.node(answers.len(), |encoder| {
            answers.iter().try_for_each(|answer| {
                encoder
                    .answer(answer.reply.map(|reply| symmetry.apply(reply)), symmetry.apply(answer.play))?;
                let symmetry = Symmetry::numbered(encoder.size, answer.symmetry).then(symmetry);
                encoder.copy(strategy, answer.next, symmetry, written).map(drop)
            })
        })?;
        written.extend((name != NodeId::LEAF).then_some((node, (name, symmetry))));
        Ok(name)
    }

    /// Writes a node whose `count` answers, each followed by its node, come from `answers`.
    pub fn node<E: From<io::Error>>(
        &mut self,
        count: usize,
        answers: impl FnOnce(&mut Encoder<W>) -> Result<(), E>,
    ) -> Result<NodeId, E> {
        self.number(2 * count as u64)?;
        answers(self)?;
        self.finished += u32::from(count > 0);
        Ok(if count > 0 { NodeId(self.finished) } else { NodeId::LEAF })
    }

    pub fn answer(&mut self, reply: Option<Point>, play: Point) -> io::Result<()> {
        [reply, Some(play)].into_iter().try_for_each(|point| {
            let place = point.map_or(0, |point| self.size.index(point) + 1);
            self.out.write_all(&place.to_le_bytes()[..move_bytes(self.size)])
        })
    }

    /// Stands for a node that has been written, which `symmetry` lays on the position.
    pub fn refer(&mut self, node: NodeId, symmetry: Symmetry) -> io::Result<()> {
        if node == NodeId::LEAF {
            return self.number(0);
        }
        self.number(16 * u64::from(self.finished - node.0) + 2 * u64::from(symmetry.number()) + 1)
    }

    /// LEB128: seven bits in each byte, the low ones first.
    fn number(&mut self, mut number: u64) -> io::Result<()> {
        while number >= 0x80 {
            self.out.write_all(&[number as u8 | 0x80])?;
            number >>= 7;
        }
        self.out.write_all(&[number as u8])
    }
}

/// Reads one node, with all that follows it. That must take all of `bytes`.
pub(crate) fn decode(bytes: &[u8], size: Size) -> Result<Strategy> {
    let most_answers = bytes.len() / (2 * move_bytes(size) + 1);
    ensure!(u32::try_from(most_answers).is_ok(), "it is too large to be read whole");
    let mut decoder =
        Decoder { bytes, size, strategy: Strategy::with_capacity(most_answers), open: Vec::new() };
    decoder.node(0)?;
    ensure!(decoder.bytes.is_empty(), "{} bytes follow its end", decoder.bytes.len());
    Ok(decoder.strategy)
}

struct Decoder<'a> {
    bytes: &'a [u8],
    size: Size,
    strategy: Strategy,
    /// The answers of the nodes that have not ended yet.
    open: Vec<Answer>,
}

impl Decoder<'_> {
    /// A node and its symmetry, after `depth` moves of the winner.
    fn node(&mut self, depth: usize) -> Result<(NodeId, u8)> {
        ensure!(depth <= self.size.cells(), "a line has more moves than the board has cells");
        let number = self.number()?;
        if number % 2 == 1 {
            let (newest, symmetry) = (u64::from(self.strategy.root().0), (number / 2 % 8) as u8);
            ensure!(number / 16 < newest, "it refers to a position before its first");
            ensure!(
                symmetry < 4 || self.size.width == self.size.height,
                "it turns a board that is not square"
            );
            return Ok((NodeId((newest - number / 16) as u32), symmetry));
        }
        let first = self.open.len();
        for place in 0..number / 2 {
            let (reply, play) = (self.point()?, self.point()?.context("the winner passes")?);
            ensure!(reply.is_some() || place == 0, "a pass is not the first of its position's replies");
            let (next, symmetry) = self.node(depth + 1)?;
            self.open.push(Answer { reply, play, next, symmetry });
        }
        let node = self.strategy.add(&self.open[first..]);
        self.open.truncate(first);
        Ok((node, 0))
    }

    fn point(&mut self) -> Result<Option<Point>> {
        let mut place = 0;
        for byte in 0..move_bytes(self.size) {
            place |= usize::from(self.byte()?) << (8 * byte);
        }
        ensure!(place <= self.size.cells(), "a move is outside the {} board", self.size);
        Ok(place.checked_sub(1).map(|index| self.size.point(index)))
    }

    fn number(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        bail!("a number has more than eight bytes")
    }

    fn byte(&mut self) -> Result<u8> {
        self.bytes.split_off_first().copied().context("it is cut short")
    }
}
