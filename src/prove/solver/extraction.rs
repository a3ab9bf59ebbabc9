//! Spells out a win that the search has found, as a strategy that the checker accepts.
//!
//! The search takes short cuts: static wins, and lists of the replies to a threat. Here every position
//! gets a pass and the replies in its zone, exactly as the checker will ask for them.

use super::extracted::Extracted;
use super::search::{Interrupted, Search};
use super::zone::FastZone;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Verdict;
use crate::proof::{Answer, NodeId};
use crate::prove::cost::{DISPROVED, PROVED};

/// A node with fewer answers below it is spelled out again when it recurs, since a zone takes 512 bytes.
const WORTH_KEEPING: usize = 4;
/// For a position that the short cuts took for won. They are right, so it needs only a few.
const GAP_NODES: u64 = 100_000;

/// What the winner does in a position.
pub(super) enum Play {
    Five,
    Move(Square, NodeId),
    /// He does not win.
    None,
}

impl Search<'_> {
    /// With the winner to move. Adds the win's zone to `zone`.
    pub fn extract_move(&mut self, zone: &mut FastZone) -> Result<Play, Interrupted> {
        if self.cursor.add_zone_of_five(zone) {
            return Ok(Play::Five);
        }
        let Some(square) = self.winning_move()? else { return Ok(Play::None) };
        self.cursor.add_zone_of_move(square, zone);
        self.cursor.play(square);
        let next = self.extract_replies(zone);
        self.cursor.undo();
        Ok(Play::Move(square, next?))
    }

    fn winning_move(&mut self) -> Result<Option<Square>, Interrupted> {
        if let Verdict::Win { square, .. } = self.cursor.verdict() {
            return Ok(Some(square));
        }
        let index = self.here();
        let deadline = std::mem::replace(&mut self.deadline, self.cursor.nodes + GAP_NODES);
        let searched = self.deepen(index, DISPROVED);
        self.deadline = deadline;
        searched?;
        let winning = self.graph.edges_of(index).iter().find(|edge| self.graph.cost_of(edge) == PROVED);
        Ok(winning.map(|edge| edge.square))
    }

    fn extract_replies(&mut self, zone: &mut FastZone) -> Result<NodeId, Interrupted> {
        let key = self.cursor.board.key();
        if let Some(&place) = self.extracted.places.get(&key) {
            let (node, known) = &self.extracted.nodes[place];
            zone.merge(known);
            return Ok(*node);
        }
        let (first, before) = (self.extracted.open.len(), self.extracted.strategy.all_answers().len());
        let answered = self.answer_replies();
        let Extracted { strategy, places, nodes, open } = &mut *self.extracted;
        let node = answered.is_ok().then(|| strategy.add(&open[first..]));
        open.truncate(first);
        let (own, node) = (answered?, node.expect("it was answered"));
        zone.merge(&own);
        if strategy.all_answers().len() - before >= WORTH_KEEPING {
            places.insert(key, nodes.len());
            nodes.push((node, own));
        }
        Ok(node)
    }

    fn answer_replies(&mut self) -> Result<FastZone, Interrupted> {
        let mut pass = FastZone::default();
        if !self.answer(Square::PASS, &mut pass)? {
            pass = FastZone::WHOLE_BOARD;
        }
        let (mut zone, mut replies) = (pass.before_pass(), *self.cursor.board.empty());
        replies &= pass.cells();
        for reply in replies.iter() {
            if self.cursor.is_foul(reply) {
                self.cursor.add_zone_of_foul(reply, &mut zone);
            } else if !self.answer(reply, &mut zone)? {
                return Err(Interrupted);
            }
        }
        Ok(zone)
    }

    /// Whether the winner has an answer.
    fn answer(&mut self, reply: Square, zone: &mut FastZone) -> Result<bool, Interrupted> {
        self.cursor.play(reply);
        let play = self.extract_move(zone);
        self.cursor.undo();
        let play = play?;
        if let Play::Move(square, next) = play {
            let reply = (reply != Square::PASS).then(|| reply.into());
            self.extracted.open.push(Answer { reply, play: square.into(), next, symmetry: 0 });
        }
        Ok(!matches!(play, Play::None))
    }
}
