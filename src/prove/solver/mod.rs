//! The lower level of the proof search, which settles one position in a bounded number of nodes.
//!
//! `search` finds a win, on a `cursor` and with a `graph` of what it has seen. `extraction` then spells
//! the win out, with the `zone` of each line.

mod cursor;
mod extracted;
mod extraction;
mod graph;
mod search;
mod zone;

use std::sync::Arc;

use super::cost::{self, Cost, DISPROVED, LEAST, MOST, PROVED};
use super::job::{Candidate, Finding, JOB_NODES};
use crate::engine::{Engine, Options};
use crate::gomoku::board::square::Square;
use crate::gomoku::nnue::{Network, Prepared};
use crate::proof::encoding::Encoder;
use crate::proof::{Answer, NodeId};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Position, Rule, Side};
use crate::search::{Limits, Report, Stop};
use cursor::Cursor;
use extracted::Extracted;
use extraction::Play;
use graph::{Graph, Index};
use search::Search;
use zone::FastZone;

const ENGINE_HASH_BYTES: u64 = 16 << 20;
/// How much harder each move that the engine has not scored is taken to be than the one before.
const UNSCORED_STEP: f32 = 1.5;

/// One thread's solver, for one rule, one board and one winner.
pub(super) struct Solver {
    weights: Prepared,
    pub winner: Side,
    /// In bytes. A job that begins within them may add about a hundred for each of its nodes.
    memory: usize,
    engine: Engine,
    graph: Graph,
    extracted: Extracted,
    /// The moves that all its jobs have made.
    pub nodes: u64,
}

impl Solver {
    pub fn new(network: &Arc<Network>, rule: Rule, winner: Side, memory: usize) -> Solver {
        let mut engine = Engine::new(Options::default().with_hash_size(ENGINE_HASH_BYTES).with_book(false));
        engine.use_network(network.clone());
        let weights = network.prepare(rule);
        Solver {
            weights,
            winner,
            memory,
            engine,
            graph: Graph::default(),
            extracted: Extracted::default(),
            nodes: 0,
        }
    }

    /// Estimates each reply in the defender's position. In the winner's, it searches for about `nodes`,
    /// and if that fails, has the engine rate the moves.
    pub fn run(&mut self, position: &Position, [nodes, rating_nodes]: [u64; 2], stop: &Stop) -> Finding {
        if position.turn() != self.winner {
            return self.search(position, nodes, stop, estimate_replies);
        }
        let mut finding = self.solve(position, nodes, stop);
        if let Finding::Open(moves) = &mut finding {
            self.rate(position, moves, rating_nodes, stop);
        }
        finding
    }

    /// Gives the winner's moves their difficulties, from the engine's search, which looks much further ahead.
    /// Those that it has not scored come after, in the solver's own order.
    fn rate(&mut self, position: &Position, moves: &mut [Candidate], nodes: u64, stop: &Stop) {
        let is_long = nodes > JOB_NODES;
        if is_long {
            // What it has kept from the lines of one move would hide the others.
            self.engine.forget();
        }
        let limits = &Limits::default()
            .with_nodes(nodes)
            .with_lines(if is_long { 4 } else { 2 })
            .with_stop(stop.clone());
        // The engine's scores hardly tell first moves apart, and the centre has the most room and symmetry.
        let report = match position.stones() {
            [] => self.engine.search_among(position, &[position.size().centre()], limits, &mut |_| {}),
            _ => self.engine.search(position, limits, |_| {}),
        };
        let Report { lines, nodes, .. } = report.expect("an open position has a move");
        self.nodes += nodes;
        moves.sort_by(|first, second| first.cost.total_cmp(&second.cost));
        let last = lines.iter().map(|line| cost::difficulty(line.score)).fold(LEAST, Cost::max);
        let mut unscored = if position.stones().is_empty() { MOST } else { last };
        for candidate in moves {
            candidate.cost = match lines.iter().find(|line| Some(line.moves[0]) == candidate.point) {
                Some(line) => cost::difficulty(line.score),
                None => {
                    unscored = cost::weighted(unscored, UNSCORED_STEP);
                    unscored
                }
            };
        }
    }

    /// Searches the winner's position for about `nodes`. Another call goes on from there.
    pub fn solve(&mut self, position: &Position, nodes: u64, stop: &Stop) -> Finding {
        self.search(position, nodes, stop, solve)
    }

    /// Whether the winner, who is to move, wins. It is `None` if about `nodes` do not tell.
    pub fn wins(&mut self, position: &Position, nodes: u64, stop: &Stop) -> Option<bool> {
        self.search(position, nodes, stop, |search, root| {
            search.deepen(root, DISPROVED).ok().map(|()| search.graph.node(root).cost == PROVED)
        })
    }

    fn search<T>(
        &mut self,
        position: &Position,
        nodes: u64,
        stop: &Stop,
        job: fn(&mut Search, Index) -> T,
    ) -> T {
        if self.graph.bytes() + self.extracted.bytes() > self.memory {
            (self.graph, self.extracted) = Default::default();
        }
        let cursor = Cursor::new(&self.weights, position, self.winner);
        let (graph, extracted) = (&mut self.graph, &mut self.extracted);
        let mut search = Search { cursor, graph, extracted, deadline: nodes, stop };
        let root = search.here();
        let done = job(&mut search, root);
        self.nodes += search.cursor.nodes;
        done
    }
}

fn solve(search: &mut Search, root: Index) -> Finding {
    let mut zone = FastZone::default();
    let answer = match search.deepen(root, DISPROVED).and_then(|()| search.extract_move(&mut zone)) {
        Ok(Play::None) => return Finding::Disproved,
        Ok(Play::Five) => None,
        Ok(Play::Move(square, next)) => Some(Answer { reply: None, play: square.into(), next, symmetry: 0 }),
        Err(_) => return list_moves(search, root),
    };
    let (size, mut strategy) = (search.cursor.board.size(), Vec::new());
    let first: NodeId = search.extracted.strategy.add(answer.as_slice());
    (Encoder::new(&mut strategy, size).strategy(&search.extracted.strategy, first, Symmetry::identity(size)))
        .expect("a vector takes any bytes");
    Finding::Won { strategy, tolerances: zone.tolerances(size) }
}

fn list_moves(search: &mut Search, root: Index) -> Finding {
    while search.graph.edges_of(root).last().is_none_or(|edge| edge.square == Square::PASS) {
        search.widen(root);
    }
    let edges = search.graph.edges_of(root).iter().filter(|edge| search.graph.cost_of(edge) != DISPROVED);
    let candidate = |edge: &graph::Edge| {
        let cost = cost::weighted(search.graph.cost_of(edge), edge.weight);
        Candidate { point: Some(edge.square.into()), cost }
    };
    Finding::Open(edges.map(candidate).collect())
}

fn estimate_replies(search: &mut Search, root: Index) -> Finding {
    if search.graph.node(root).cost == DISPROVED {
        return Finding::Disproved;
    }
    let mut replies = Vec::new();
    for point in { *search.cursor.board.empty() }.iter().map(Point::from).map(Some).chain([None]) {
        let square = point.map_or(Square::PASS, Square::from);
        if !search.cursor.is_foul(square) {
            search.cursor.play(square);
            let child = search.here();
            search.cursor.undo();
            let cost = search.graph.node(child).cost.max(LEAST);
            replies.push(Candidate {
                point,
                cost: cost::weighted(cost, cost::weight_of_reply(point.is_none())),
            });
        }
    }
    Finding::Open(replies)
}
