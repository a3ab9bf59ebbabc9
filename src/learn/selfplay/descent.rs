//! Descent (Cohen-Solal and Cazenave): a best-first minimax tree, each of whose lines is followed to the end of
//! the game. Every inner node is a position to learn from, with its backed-up value.

use crate::gomoku::board::square::Square;
use crate::gomoku::nnue::Prepared;
use crate::gomoku::search::{Experience, Parameters, Searcher};
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use crate::records::played_game::{PlayedGame, SearchedMove};
use crate::rules::{Outcome, Point, Position, Setting};
use crate::search::clock::Clock;
use crate::search::transposition::TranspositionTable;
use crate::search::worker::{Control, Worker};
use crate::search::{Limits, Score};

const WIDTH: usize = 6;
const DEEPEST: usize = 70;

struct Node {
    square: Square,
    /// For the side that has played `square`.
    score: Score,
    children: Vec<Node>,
}

/// The root moves on after each `descents`.
pub(super) fn play(weights: &Prepared, setting: Setting, position: &Position, descents: u64, number: u64) -> Vec<PlayedGame> {
    let mut parameters = Parameters::default();
    *parameters.field("smoothing").expect("that is a parameter") = 0;
    let (limits, tt) = (Limits::default(), TranspositionTable::new(1 << 18));
    let control = Control::new(&limits, Clock::new(&limits, 1));
    let mut worker = Worker::new(&tt, &control);
    let mut root = Node { square: Square::default(), score: Score::DRAW, children: Vec::new() };
    with_simd!(InstructionSet::default(), |simd| {
        let mut searcher = Searcher::new(simd, weights, &parameters, position, &[], Experience::default());
        let mut path = Vec::new();
        loop {
            (0..descents).for_each(|_| root.descend(&mut searcher, &mut worker, &path, 0));
            let node = path.iter().fold(&root, |node, &at: &usize| &node.children[at]);
            if node.children.is_empty() || node.score.plies_to_end().is_some() || path.len() > 40 {
                break;
            }
            path.push(node.best());
        }
    });
    let (mut games, opening) = (Vec::new(), position.stones().to_vec());
    let game = PlayedGame { number, setting, opening, moves: Vec::new(), outcome: Outcome::Draw };
    root.list(game, 0, &mut games);
    games
}

impl Node {
    fn best(&self) -> usize {
        (0..self.children.len()).rev().max_by_key(|&at| self.children[at].score).unwrap_or(0)
    }

    fn descend<S: Simd>(&mut self, searcher: &mut Searcher<S>, worker: &mut Worker, path: &[usize], ply: usize) {
        if ply >= DEEPEST || ply >= path.len() && self.score.plies_to_end().is_some() {
            return;
        }
        if self.children.is_empty() {
            let leaf = |(square, score)| Node { square, score, children: Vec::new() };
            self.children.extend(searcher.children(worker, WIDTH).into_iter().map(leaf));
        }
        if self.children.is_empty() {
            self.score = Score::win_in(ply + 1);
            return;
        }
        let at = path.get(ply).copied().unwrap_or_else(|| self.best());
        searcher.enter(self.children[at].square);
        self.children[at].descend(searcher, worker, path, ply + 1);
        searcher.leave();
        self.score = -self.children[self.best()].score;
    }

    /// The best line goes on in `game`, and every other begins a game of its own.
    fn list(&self, mut game: PlayedGame, ply: usize, games: &mut Vec<PlayedGame>) {
        let Some(best) = self.children.get(self.best()) else {
            games.extend(Some(game).filter(|game| !game.moves.is_empty()));
            return;
        };
        for other in self.children.iter().filter(|other| other.square != best.square && !other.children.is_empty()) {
            let opening = game.stones().chain([other.square.into()]).collect();
            other.list(PlayedGame { opening, moves: Vec::new(), ..game }, ply + 1, games);
        }
        let (point, score) = (Point::from(best.square), best.score.delayed(-(ply as i32)));
        game.moves.push(SearchedMove { played: point, best: point, score, distribution: Vec::new() });
        best.list(game, ply + 1, games);
    }
}
