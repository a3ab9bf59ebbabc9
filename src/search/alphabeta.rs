//! Alpha-beta for any [`Game`]. It prunes nothing that could matter, so it returns minimax's value.

use super::clock::Clock;
use super::depth::{Depth, PLY};
use super::driver::Driver;
use super::limits::Limits;
use super::node_search::NodeSearch;
use super::parameters::DriverParameters;
use super::score::{Score, Window};
use super::transposition::{Bound, Entry, TranspositionTable};
use super::worker::{Searched, Worker};
use crate::rules::Game;

const TABLE_BYTES: usize = 16 << 20;
/// The stored depth of a score that rests on finished games alone, and so holds at any depth.
const SOLVED: Depth = Entry::MAX_DEPTH;

/// The best move and its score, looking `depth` plies ahead; `None` if the game is over.
///
/// It takes the fastest win and the slowest loss. Depth runs from 1 to 250, and the search
/// ends early once the game is solved.
pub fn best_move<G: Game>(game: &G, depth: u32) -> Option<(G::Move, Score)> {
    if game.outcome().is_some() {
        return None;
    }
    let limits = Limits { depth: Some(depth), analysis: true, ..Limits::default() };
    let table = TranspositionTable::new(if game.key().is_some() { TABLE_BYTES } else { 0 });
    let (clock, parameters) = (Clock::new(&limits, 1), &DriverParameters::DEFAULT);
    let driver = Driver {
        limits: &limits,
        clock,
        parameters,
        tt: &table,
        helpers: None,
        multi_pv: 1,
        selective: false,
    };
    let report = driver.run(&mut [AlphaBeta::new(game.clone())], &mut |_| {});
    Some((report.best_move(), report.score()))
}

pub(crate) struct AlphaBeta<G: Game> {
    game: G,
    /// The legal moves of each node on the current path, end to end.
    moves: Vec<G::Move>,
    /// For each ply, the principal variation from there.
    pvs: Vec<Vec<G::Move>>,
    /// How many scores have rested on the evaluation.
    guesses: u64,
    /// Root moves that are left out. At least one legal move must remain.
    pub excluded: Vec<G::Move>,
}

impl<G: Game> AlphaBeta<G> {
    pub fn new(game: G) -> AlphaBeta<G> {
        let (moves, pvs) = (Vec::with_capacity(1 << 12), vec![Vec::new(); 256]);
        AlphaBeta { game, moves, pvs, guesses: 0, excluded: Vec::new() }
    }

    /// The score for the mover at `ply` of playing `mv`.
    fn try_move(
        &mut self,
        worker: &mut Worker,
        mv: G::Move,
        ply: usize,
        depth: Depth,
        window: Window,
    ) -> Searched {
        worker.count_node(ply)?;
        self.game.play(mv);
        let score = self.search(worker, ply + 1, depth, -window);
        self.game.undo(mv);
        Ok(-score?)
    }

    fn search(&mut self, worker: &mut Worker, ply: usize, depth: Depth, window: Window) -> Searched {
        self.pvs[ply].clear();
        if let Some(outcome) = self.game.outcome() {
            return Ok(Score::of_outcome(outcome, self.game.turn(), ply));
        }
        if depth <= 0 {
            self.guesses += 1;
            return Ok(Score::estimate(self.game.evaluate()));
        }
        // Mate distance pruning.
        if window.alpha >= Score::win_in(ply + 1) {
            return Ok(window.alpha);
        }
        let key = self.game.key();
        let entry = key.and_then(|key| worker.tt.probe(key, ply));
        // TT cutoff. A deeper estimate would be better play, but it would not be minimax's value.
        if let Some(entry) = entry
            && window.is_null()
            && (entry.depth == depth || entry.depth == SOLVED)
            && entry.cuts_off(window)
        {
            self.guesses += u64::from(entry.depth != SOLVED);
            return Ok(entry.score);
        }

        let (first, guesses_before) = (self.moves.len(), self.guesses);
        self.game.legal_moves(&mut self.moves);
        let tt_move = entry.and_then(|entry| entry.best).map_or(0, usize::from);
        let searched = self.search_moves(worker, first, tt_move, ply, depth, window);
        self.moves.truncate(first);
        let (score, index) = searched?;
        if let Some(key) = key {
            let depth = if self.guesses == guesses_before { SOLVED } else { depth };
            let best = u16::try_from(index).ok().filter(|&index| index < Entry::MOVES);
            let bound = Bound::of(score, window);
            worker.tt.store(key, ply, Entry { score, bound, depth, evaluation: None, best });
        }
        Ok(score)
    }

    /// Principal variation search over `moves[first..]`, beginning with `tt_move`. Gives the best score
    /// and the index of its move.
    fn search_moves(
        &mut self,
        worker: &mut Worker,
        first: usize,
        tt_move: usize,
        ply: usize,
        depth: Depth,
        mut window: Window,
    ) -> Result<(Score, usize), super::worker::Stopped> {
        let count = self.moves.len() - first;
        assert!(count > 0, "an unfinished game has a legal move");
        let tt_move = tt_move.min(count - 1);
        let mut best = (-Score::INFINITE, tt_move);
        for index in [tt_move].into_iter().chain((0..count).filter(|&index| index != tt_move)) {
            let mv = self.moves[first + index];
            let scout = if index == tt_move { window } else { Window::above(window.alpha) };
            let mut score = self.try_move(worker, mv, ply, depth - PLY, scout)?;
            if scout != window && score > window.alpha && score < window.beta {
                score = self.try_move(worker, mv, ply, depth - PLY, window)?;
            }
            best.0 = best.0.max(score);
            if score > window.alpha {
                (window.alpha, best.1) = (score, index);
                if score >= window.beta {
                    break;
                }
                let (upper, lower) = self.pvs.split_at_mut(ply + 1);
                upper[ply].clear();
                upper[ply].push(mv);
                upper[ply].extend_from_slice(&lower[0]);
            }
        }
        Ok(best)
    }
}

impl<G: Game> NodeSearch for AlphaBeta<G> {
    type Move = G::Move;

    fn root_moves(&mut self) -> Vec<G::Move> {
        let mut moves = Vec::new();
        self.game.legal_moves(&mut moves);
        moves.retain(|mv| !self.excluded.contains(mv));
        moves
    }

    fn search_move(&mut self, worker: &mut Worker, mv: G::Move, depth: Depth, window: Window) -> Searched {
        self.try_move(worker, mv, 0, depth, window)
    }

    fn pv(&self) -> &[G::Move] {
        &self.pvs[1]
    }

    fn take_exactness(&mut self) -> bool {
        std::mem::take(&mut self.guesses) == 0
    }
}
