//! What the shared root asks of gomoku: its moves, how deep to scout each, and a win by VCT.

use super::movepick::Ranked;
use super::node::{Kind, Node};
use super::parameters::SIXTEENTHS;
use super::searcher::{Prospect, Searcher};
use crate::gomoku::board::shape::Force;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::platform::simd::Simd;
use crate::rules::Point;
use crate::search::worker::{Searched, Stopped, Worker};
use crate::search::{Depth, NodeSearch, PLY, Score, Window, retain_unless_all_go};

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
        for (rank, Ranked { square, surprise }) in
            self.ranked(&likely, self.root_threat).into_iter().enumerate()
        {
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
        // The database may know better than the policy.
        for &square in &moves {
            if self.stored.is_some_and(|stored| stored.fact([square.into()]).is_some()) {
                self.prospects[square.index()] = Prospect::Ranked { rank: 0, surprise: 0 };
            }
        }
        retain_unless_all_go(&mut moves, |&square| !self.board.is_foul(square, us));
        retain_unless_all_go(&mut moves, |&square| !self.excluded.contains(square));
        moves.into_iter().map(Point::from).collect()
    }

    fn search_move(&mut self, worker: &mut Worker, point: Point, depth: Depth, window: Window) -> Searched {
        let (square, us) = (Square::from(point), self.board.turn());
        self.pv.clear(1);
        if self.board.force(square, us) >= Force::FIVE {
            return worker.count_node(0).map(|()| Score::win_in(1));
        }
        if self.board.is_foul(square, us) {
            return Ok(Score::loss_in(1));
        }
        self.try_move(worker, square, if window.is_null() { Kind::Cut } else { Kind::Pv }, depth, window)
    }

    fn earlier_win(&self) -> Option<(Point, Score)> {
        self.earlier_win
    }

    fn find_win(&mut self, worker: &mut Worker, estimate: Score) -> Result<Option<(Point, Score)>, Stopped> {
        if estimate.value() < self.parameters.vct_floor {
            return Ok(None);
        }
        let nodes = worker.nodes() * self.parameters.vct_share as u64 / 1000;
        Ok(self.vct(worker, nodes)?.map(|(square, score)| (square.into(), score)))
    }

    fn aspiration_window(&self) -> i32 {
        self.parameters.aspiration_window
    }

    fn pv(&self) -> &[Point] {
        self.pv.line(1)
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
        // Late move pruning.
        if !forcing
            && rank as i32 * SIXTEENTHS * SIXTEENTHS
                > self.parameters.lmp_root_factor * self.usual_move_limit(depth + PLY)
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
            self.late_move_reduction(&node, Ranked { square, surprise }, rank) + self.parameters.lmr_at_root;
        Some(depth - reduction.clamp(0, depth))
    }
}
