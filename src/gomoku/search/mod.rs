//! Gomoku's node search: selective, built on threats, and steered by the network's policy.

mod correction;
mod expand;
mod history;
mod movepick;
mod node;
mod parameters;
mod reductions;
mod vcf;
mod vct;

pub(crate) use parameters::Parameters;

use super::board::shape::Force;
use super::board::square::{SQUARES, Square, SquareSet};
use super::board::threats::{Threat, Verdict};
use super::board::{Board, MAX_PLY};
use super::nnue::{Evaluator, LARGEST_VALUE, Prepared};
use crate::platform::simd::Simd;
use crate::rules::{Point, Position};
use crate::search::worker::{Searched, Stopped, Worker};
use crate::search::{Depth, NodeSearch, PLY, Score, Window};
use correction::Corrections;
use history::History;
use movepick::{Ordering, Ranked};
use node::{Kind, Node};
use parameters::SIXTEENTHS;

/// The score of a position in which many moves have lost and none has held, short of a proof.
const HOPELESS: Score = Score::estimate(-LARGEST_VALUE - 1_000);

/// How a root move is first looked at.
#[derive(Clone, Copy, Default)]
enum Prospect {
    /// Far from the stones: searched only if all others lose.
    #[default]
    Remote,
    /// It ignores a threat, and one node will show that.
    Refuted,
    Ranked {
        rank: u16,
        surprise: i16,
    },
}

/// One thread's search. It takes all its memory when it is made.
pub(crate) struct Searcher<'a, S: Simd> {
    simd: S,
    parameters: &'a Parameters,
    board: Board,
    evaluator: Evaluator<'a>,
    ordering: Ordering,
    history: History,
    corrections: Corrections,
    /// By ply, the evaluation of the last node that had one.
    evaluations: [Score; MAX_PLY],
    lines: BestLines,
    /// The worker's node count at which the current search for fours gives up.
    fours_deadline: u64,
    /// The same for threats.
    threats_deadline: u64,
    excluded: SquareSet,
    root_threat: Threat,
    prospects: [Prospect; SQUARES],
}

impl<'a, S: Simd> Searcher<'a, S> {
    pub fn new(
        simd: S,
        weights: &'a Prepared,
        parameters: &'a Parameters,
        position: &Position,
        excluded: &[Point],
    ) -> Searcher<'a, S> {
        let board = Board::new(weights.rule, position);
        Searcher {
            simd,
            parameters,
            evaluator: Evaluator::new(simd, weights, &board),
            ordering: Ordering::new(position.size().cells()),
            board,
            history: History::new(),
            corrections: Corrections::new(),
            evaluations: [Score::DRAW; MAX_PLY],
            lines: BestLines::new(),
            fours_deadline: 0,
            threats_deadline: 0,
            excluded: excluded.iter().map(|&point| point.into()).collect(),
            root_threat: Threat::None,
            prospects: [Prospect::Remote; SQUARES],
        }
    }

    #[inline(always)]
    fn undo(&mut self) {
        self.board.undo();
        self.evaluator.undone(&self.board);
    }

    /// `moves`, best policy first.
    fn ranked(&mut self, moves: &SquareSet) -> Vec<Ranked> {
        let mut list = self.simd.enter(
            #[inline(always)]
            || self.rank_moves(moves, self.root_threat),
        );
        let ranked = std::iter::from_fn(|| {
            self.simd.enter(
                #[inline(always)]
                || self.ordering.next(&mut list),
            )
        })
        .collect();
        self.ordering.release(0);
        ranked
    }
}

impl<S: Simd> NodeSearch for Searcher<'_, S> {
    type Move = Point;

    /// All legal moves, so that a loss at the root is proven too; if there is none, the fouls.
    fn root_moves(&mut self) -> Vec<Point> {
        let (us, empty) = (self.board.turn(), *self.board.empty());
        let winner = match self.board.verdict(self.simd) {
            Verdict::Win { square, .. } => Some(square),
            Verdict::Open(threat) => {
                self.root_threat = threat;
                None
            }
        };
        let replies = self.board.replies(self.simd, self.root_threat);
        let likely = replies.unwrap_or(self.board.candidates());
        let mut moves = Vec::from_iter(winner);
        for (rank, Ranked { square, surprise }) in self.ranked(&likely).into_iter().enumerate() {
            self.prospects[square.index()] =
                Prospect::Ranked { rank: rank as u16, surprise: surprise.min(2_000) as i16 };
            moves.extend(Some(square).filter(|&square| Some(square) != winner));
        }
        // When lost, the threat's own cells still hold out longest against an opponent who errs.
        let mut others: Vec<Square> = empty.without(&likely).iter().collect();
        others.sort_by_key(|&square| std::cmp::Reverse(self.board.force(square, !us)));
        if replies.is_some() {
            others.iter().for_each(|square| self.prospects[square.index()] = Prospect::Refuted);
        }
        moves.extend(others);
        retain_unless_all_go(&mut moves, |&square| !self.board.is_foul(square, us));
        retain_unless_all_go(&mut moves, |&square| !self.excluded.contains(square));
        moves.into_iter().map(Point::from).collect()
    }

    fn search_move(&mut self, worker: &mut Worker, point: Point, depth: Depth, window: Window) -> Searched {
        let (square, us) = (Square::from(point), self.board.turn());
        self.lines.clear(1);
        if self.board.force(square, us) >= Force::FIVE {
            return worker.count_node(0).map(|()| Score::win_in(1));
        }
        if self.board.is_foul(square, us) {
            return Ok(Score::loss_in(1));
        }
        self.try_move(worker, square, if window.is_null() { Kind::Cut } else { Kind::Pv }, depth, window)
    }

    fn find_win(&mut self, worker: &mut Worker, estimate: Score) -> Result<Option<(Point, Score)>, Stopped> {
        if estimate.value() < self.parameters.threats_floor {
            return Ok(None);
        }
        let nodes = worker.nodes() * self.parameters.threats_share.max(0) as u64 / 1000;
        Ok(self.win_by_threats(worker, nodes)?.map(|(square, score)| (square.into(), score)))
    }

    fn aspiration(&self) -> i32 {
        self.parameters.aspiration.max(1)
    }

    fn continuation(&self) -> &[Point] {
        &self.lines.0[1]
    }

    fn scout_depth(&self, point: Point, depth: Depth) -> Option<Depth> {
        let square = Square::from(point);
        let (rank, surprise) = match self.prospects[square.index()] {
            Prospect::Remote => return None,
            Prospect::Refuted => return Some(0),
            Prospect::Ranked { rank, surprise } => (usize::from(rank), surprise.into()),
        };
        let forcing =
            self.root_threat != Threat::None || self.board.force(square, self.board.turn()) >= Force::THREE;
        if !forcing
            && rank as i32 * SIXTEENTHS * SIXTEENTHS
                > self.parameters.root_widening * self.usual_width(depth + PLY)
        {
            return None;
        }
        let window = Window::above(Score::DRAW);
        let node = Node {
            kind: Kind::Pv,
            depth: depth + PLY,
            window,
            threat: self.root_threat,
            value: Score::DRAW,
            evaluation: Score::DRAW,
            gain: 0,
        };
        let reduction =
            self.reduction(&node, Ranked { square, surprise }, rank) + self.parameters.reduction_at_root;
        Some(depth - reduction.clamp(0, depth))
    }
}

fn retain_unless_all_go(moves: &mut Vec<Square>, mut keep: impl FnMut(&Square) -> bool) {
    if moves.iter().any(&mut keep) {
        moves.retain(keep);
    }
}

/// For each ply, the best line found from there.
struct BestLines(Vec<Vec<Point>>);

impl BestLines {
    fn new() -> BestLines {
        BestLines((0..=MAX_PLY).map(|ply| Vec::with_capacity(MAX_PLY - ply)).collect())
    }

    #[inline(always)]
    fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line at `ply` out of `square` and the line after it.
    fn extend(&mut self, ply: usize, square: Square) {
        let (upper, lower) = self.0.split_at_mut(ply + 1);
        upper[ply].clear();
        upper[ply].push(square.into());
        upper[ply].extend_from_slice(&lower[0]);
    }
}
