//! A best-first search for the cheapest proof, by thresholds as in df-pn.
//!
//! Against a threat, it tries the replies that the board lists. In a quiet position it tries a pass and
//! the likeliest replies, and once the pass is proved, the replies in that proof's zone.

use std::num::NonZero;

use super::cursor::Cursor;
use super::extracted::Extracted;
use super::graph::{Edge, Graph, Index, Node};
use super::zone::FastZone;
use crate::gomoku::board::square::{Square, SquareSet};
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::prove::cost::{self, Cost, DISPROVED, LEAST, MOST, PROVED, weighted};
use crate::search::Stop;

/// In bits, of a move far from all stones. The network has not learned to judge those.
const REMOTE_SURPRISE: f32 = 20.0;
/// The winner's moves that a node begins with. Each widening about triples them.
const FIRST_MOVES: usize = 4;
/// The search stays with a move until it costs this many times the next best.
const LOYALTY: f32 = 1.1;

/// The search has used its nodes, or was stopped. The cursor is left where that happened.
#[derive(Debug)]
pub(super) struct Interrupted;

pub(super) struct Search<'a> {
    pub cursor: Cursor<'a>,
    pub graph: &'a mut Graph,
    pub extracted: &'a mut Extracted,
    /// The cursor's count of nodes at which the search gives up.
    pub deadline: u64,
    pub stop: &'a Stop,
}

impl Search<'_> {
    /// The node of the cursor's position.
    pub fn here(&mut self) -> Index {
        let key = self.cursor.board.key();
        if let Some(index) = self.graph.find(key) {
            return index;
        }
        let winner_is_to_move = self.cursor.winner_is_to_move();
        let node = match self.cursor.verdict() {
            Verdict::Win { .. } => {
                Node::new(if winner_is_to_move { PROVED } else { DISPROVED }, Threat::None)
            }
            Verdict::Open(threat) if self.cursor.board.is_full() => Node::new(DISPROVED, threat),
            Verdict::Open(Threat::Four) => return self.add_forced(key),
            Verdict::Open(threat) if !self.cursor.can_evaluate() => Node::new(MOST, threat),
            Verdict::Open(threat) => {
                Node::new(cost::estimate(winner_is_to_move, threat, self.cursor.logit()), threat)
            }
        };
        self.graph.add(key, node)
    }

    /// The network does not judge a position with a four, so the blocks are played at once.
    fn add_forced(&mut self, key: u64) -> Index {
        let index = self.graph.add(key, Node::new(LEAST, Threat::Four));
        let blocks = self.cursor.replies(Threat::Four).unwrap_or_default();
        self.set_replies(index, blocks.iter());
        for edge in self.graph.node(index).edges() {
            self.visit(edge);
            self.cursor.undo();
        }
        self.update(index);
        index
    }

    /// Plays an edge, and gives its child.
    pub fn visit(&mut self, edge: usize) -> Index {
        let Edge { square, child, .. } = self.graph.edges[edge];
        self.cursor.play(square);
        let child = child.map_or_else(|| self.here(), NonZero::get);
        self.graph.edges[edge].child = NonZero::new(child);
        child
    }

    /// Searches the cursor's node until it is settled or costs more than `threshold`, but for one step at least.
    pub fn deepen(&mut self, index: Index, threshold: Cost) -> Result<(), Interrupted> {
        if [PROVED, DISPROVED].contains(&self.graph.node(index).cost) {
            return Ok(());
        }
        if !self.cursor.can_evaluate() {
            self.graph.node(index).cost = MOST;
            return self.check_limits();
        }
        if !self.graph.node(index).is_expanded {
            if self.cursor.winner_is_to_move() { self.widen(index) } else { self.list_replies(index) }
        }
        let mut next = self.update(index);
        while let Some(Step { edge, others }) = next {
            let stepped = self.check_limits().and_then(|()| match self.cursor.winner_is_to_move() {
                true => self.try_move(index, edge, (threshold - cost::MOVE).min(others * LOYALTY)),
                false => self.try_reply(index, edge, threshold - others),
            });
            next = self.update(index).filter(|_| self.graph.node(index).cost <= threshold);
            stepped?;
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<(), Interrupted> {
        if self.cursor.nodes >= self.deadline || self.stop.is_raised() { Err(Interrupted) } else { Ok(()) }
    }

    fn try_move(&mut self, index: Index, edge: usize, threshold: Cost) -> Result<(), Interrupted> {
        if self.graph.edges[edge].square == Square::PASS {
            self.widen(index);
            return Ok(());
        }
        self.follow(edge, threshold, true)
    }

    fn try_reply(&mut self, index: Index, edge: usize, threshold: Cost) -> Result<(), Interrupted> {
        let pass = self.graph.edges[edge];
        let replies = match self.graph.cost_of(&pass) {
            PROVED if pass.square == Square::PASS => {
                let mut zone = FastZone::default();
                self.cursor.play(Square::PASS);
                let extracted = self.extract_move(&mut zone);
                self.cursor.undo();
                extracted?;
                zone
            }
            // A reply may still lose where a pass would not.
            DISPROVED => FastZone::WHOLE_BOARD,
            _ => return self.follow(edge, threshold, false),
        };
        let mut squares = *self.cursor.board.empty();
        squares &= replies.cells();
        self.set_replies(index, squares.iter());
        Ok(())
    }

    /// A new child is searched only if it `may_go_on`, and its estimate is within the threshold.
    fn follow(&mut self, edge: usize, threshold: Cost, may_go_on: bool) -> Result<(), Interrupted> {
        let Edge { weight, child: known, .. } = self.graph.edges[edge];
        let (child, threshold) = (self.visit(edge), threshold / weight);
        let goes_on = known.is_some() || may_go_on && self.graph.node(child).cost <= threshold;
        let searched = if goes_on { self.deepen(child, threshold) } else { Ok(()) };
        self.cursor.undo();
        searched
    }

    /// Works out the cost of the cursor's node from its edges, and gives the edge to search next.
    fn update(&mut self, index: Index) -> Option<Step> {
        let (cost, step) = if self.cursor.winner_is_to_move() {
            self.cheapest_move(index)
        } else {
            self.hardest_reply(index)
        };
        self.graph.node(index).cost = cost;
        step
    }

    fn cheapest_move(&self, index: Index) -> (Cost, Option<Step>) {
        let (mut least, mut second, mut best) = (DISPROVED, DISPROVED, None);
        for edge in self.graph.nodes[index as usize].edges() {
            let cost = weighted(self.graph.cost_of(&self.graph.edges[edge]), self.graph.edges[edge].weight);
            if cost < least {
                (second, least, best) = (least, cost, Some(edge));
            } else {
                second = second.min(cost);
            }
        }
        if least == PROVED {
            return (PROVED, None);
        }
        (least + cost::MOVE, best.map(|edge| Step { edge, others: second }))
    }

    /// The hardest reply is the likeliest to refute the move before it. New replies are looked at first.
    fn hardest_reply(&self, index: Index) -> (Cost, Option<Step>) {
        let node = &self.graph.nodes[index as usize];
        let (mut sum, mut most, mut hardest, mut urgent) = (0.0, 0.0, None, None);
        for place in node.edges() {
            let edge = &self.graph.edges[place];
            let cost = weighted(self.graph.cost_of(edge), edge.weight);
            if edge.square == Square::PASS && [PROVED, DISPROVED].contains(&cost) {
                urgent = urgent.or(Some(place));
                sum += LEAST;
                continue;
            }
            if cost == DISPROVED {
                return (DISPROVED, None);
            }
            urgent = urgent.or(edge.child.is_none().then_some(place));
            sum += cost;
            if cost > most {
                (most, hardest) = (cost, Some(place));
            }
        }
        (sum.min(MOST), urgent.or(hardest).map(|edge| Step { edge, others: sum - most }))
    }

    /// Lists more of the winner's moves, best policy first.
    pub fn widen(&mut self, index: Index) {
        let Node { threat, estimate, .. } = *self.graph.node(index);
        let mut edges = self.graph.edges_of(index).to_vec();
        edges.pop();
        let listed: SquareSet = edges.iter().map(|edge| edge.square).collect();
        let replies = self.cursor.replies(threat);
        let likely = replies.unwrap_or_else(|| self.cursor.board.candidates());
        let mut moves = self.cursor.surprises(&likely, threat);
        moves.retain(|&(square, _)| !listed.contains(square));
        let wanted = FIRST_MOVES + 2 * edges.len();
        if moves.len() <= wanted && replies.is_none() {
            let remote = self.cursor.board.empty().without(&likely).without(&listed);
            moves.extend(remote.iter().map(|square| (square, REMOTE_SURPRISE)));
        }
        for (place, &(square, surprise)) in least_surprising(&mut moves, wanted + 1).iter().enumerate() {
            let square = if place == wanted { Square::PASS } else { square };
            let guess =
                if self.cursor.is_foul(square) { DISPROVED } else { cost::untried(estimate, surprise) };
            edges.push(Edge { square, weight: cost::weight_of_move(surprise), guess, child: None });
        }
        self.graph.set_edges(index, edges);
    }

    fn list_replies(&mut self, index: Index) {
        let threat = self.graph.node(index).threat;
        let replies = self.cursor.replies(threat);
        let mut moves =
            self.cursor.surprises(&replies.unwrap_or_else(|| self.cursor.board.candidates()), threat);
        let wanted = if replies.is_some() { usize::MAX } else { cost::FIRST_REPLIES };
        let squares = least_surprising(&mut moves, wanted).iter().map(|&(square, _)| square);
        self.set_replies(index, squares.chain(replies.is_none().then_some(Square::PASS)));
    }

    /// Gives a node the moves on `squares`, but for fouls.
    fn set_replies(&mut self, index: Index, squares: impl Iterator<Item = Square>) {
        let weight = |square| cost::weight_of_reply(square == Square::PASS);
        let legal = squares.filter(|&square| !self.cursor.is_foul(square));
        self.graph.set_edges(
            index,
            legal.map(|square| Edge { square, weight: weight(square), guess: LEAST, child: None }),
        );
    }
}

struct Step {
    edge: usize,
    /// The cost of the winner's next best move, or of all the defender's other replies.
    others: Cost,
}

/// The first `count` moves by their surprise.
fn least_surprising(moves: &mut [(Square, f32)], count: usize) -> &[(Square, f32)] {
    let order = |first: &(Square, f32), second: &(Square, f32)| first.1.total_cmp(&second.1);
    let best = if count < moves.len() { moves.select_nth_unstable_by(count, order).0 } else { moves };
    best.sort_unstable_by(order);
    best
}
