//! The network's own answer for a position, with no search.

use std::thread;

use anyhow::{Result, bail, ensure};

use crate::engine::engine::Engine;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::gomoku::nnue::{BIT, Evaluator};
use crate::platform::simd::{Simd, with_simd};
use crate::platform::threads::cores;
use crate::rules::{Game, Point, Position, Setting, Variant};
use crate::search::Score;

/// A thread takes as long to start as a few positions do.
const LEAST_SHARE: usize = 64;

/// What the network makes of a position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// For the side to move.
    pub value: Score,
    /// The chance that each move is the best, in no order. The moves that are left out have none.
    pub policy: Vec<(Point, f32)>,
}

impl Engine {
    /// Evaluates gomoku positions of one rule and size, on the engine's threads.
    ///
    /// The network has never seen a position that is won in a few moves or has a four to block. The first gets its
    /// proven score and its winning move, and the second the value after the block.
    pub fn evaluate(&mut self, positions: &[&Position]) -> Result<Vec<Evaluation>> {
        let Some(first) = positions.first() else { return Ok(Vec::new()) };
        let Variant::Gomoku(rule) = first.variant() else { bail!("the network is for gomoku only") };
        ensure!(
            positions.iter().all(|it| Setting::of(it) == Setting::of(first)),
            "the positions must have one rule and one size"
        );
        let threads = if self.options.threads == 0 { cores() } else { self.options.threads };
        let (gomoku, share) = (self.gomoku(), positions.len().div_ceil(threads).max(LEAST_SHARE));
        let (instruction_set, weights) = (gomoku.instruction_set, gomoku.weights(rule));
        let of_share = |share: &[&Position]| -> Vec<Evaluation> {
            // Making these takes as long as an evaluation does.
            let mut board = Board::new(rule, first);
            with_simd!(instruction_set, |simd| {
                let mut evaluator = Evaluator::new(simd, weights, &board);
                share.iter().map(|position| evaluate(simd, &mut board, &mut evaluator, position)).collect()
            })
        };
        if positions.len() <= share {
            return Ok(of_share(positions));
        }
        // A pool would hang in a forked process, and Python's data loaders fork.
        thread::scope(|scope| {
            let spawn = |share| thread::Builder::new().spawn_scoped(scope, move || of_share(share));
            let threads = positions.chunks(share).map(spawn).collect::<Result<Vec<_>, _>>()?;
            Ok(threads.into_iter().flat_map(|thread| thread.join().expect("no thread panics")).collect())
        })
    }
}

fn evaluate(
    simd: impl Simd,
    board: &mut Board,
    evaluator: &mut Evaluator,
    position: &Position,
) -> Evaluation {
    if let Some(outcome) = position.outcome() {
        return Evaluation { value: Score::of_outcome(outcome, position.turn(), 0), policy: Vec::new() };
    }
    board.set_position(position);
    let threat = match board.verdict(simd) {
        Verdict::Win { square, plies } => {
            return Evaluation { value: Score::win_in(plies), policy: vec![(square.into(), 1.0)] };
        }
        Verdict::Open(threat) => threat,
    };
    let likely = board.replies(simd, threat).unwrap_or_else(|| board.candidates());
    let mut squares = Vec::with_capacity(position.empty_cells());
    squares.extend(likely.iter().filter(|&square| !board.is_foul(square, position.turn())));
    if squares.is_empty() {
        squares
            .extend(position.open_points().filter(|&point| position.foul(point).is_none()).map(Square::from));
        let value = if threat == Threat::None { Score::DRAW } else { Score::loss_in(threat.plies_to_loss()) };
        return Evaluation { value, policy: chances(&squares, &vec![0; squares.len()]) };
    }
    let mut policies = vec![0; squares.len()];
    let value = if threat == Threat::Four {
        let after = |&square: &Square| {
            let mut after = position.clone();
            after.play(square.into());
            (-evaluate(simd, board, evaluator, &after).value).delayed(1)
        };
        squares.iter().map(after).max().unwrap_or_default()
    } else {
        evaluator.move_to(simd, board);
        let value = evaluator.value(simd, board);
        evaluator.policy(simd, board, threat, &squares, &mut policies);
        value
    };
    Evaluation { value, policy: chances(&squares, &policies) }
}

fn chances(squares: &[Square], policies: &[i32]) -> Vec<(Point, f32)> {
    let best = policies.iter().copied().max().unwrap_or_default();
    let odds =
        |(&square, &policy): (&Square, &i32)| (square.into(), ((policy - best) as f32 / BIT as f32).exp2());
    let mut chances: Vec<(Point, f32)> = squares.iter().zip(policies).map(odds).collect();
    let sum: f32 = chances.iter().map(|chance| chance.1).sum();
    chances.iter_mut().for_each(|chance| chance.1 /= sum);
    chances
}
