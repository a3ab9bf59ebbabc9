//! In a puzzle, any move that wins is right.

use anyhow::{Result, ensure};

use super::examiner::{Examiner, Judgement, Ruling};
use crate::proof::Claim;
use crate::prove::{Attempt, Outcome};
use crate::records::{NodeId, Record};
use crate::report::counted;
use crate::rules::{Game, Point, Position};
use crate::search::Score;

const FIRST_NODES: u64 = 4_000;
/// The most for a round if the user sets no limit, and the same for a move whose chance is under `HOPEFUL`.
const USUAL_NODES: u64 = 1_024_000;
const NODES_WITHOUT_HOPE: u64 = 64_000;
const HOPEFUL: f64 = 0.6;
/// From this round on, the prover gets as many nodes as the search. It finds wins that begin quietly.
const PROVER_NODES: u64 = 256_000;
const DEFENCE_NODES: u64 = 64_000;
/// When all first moves are tried, each later round has this many nodes for the most hopeful of them.
const ROUND_NODES: u64 = 3_072_000;

/// A puzzle is a diagram, whose moves are its solution, or else the end of a game.
pub(crate) fn start_of_puzzle(puzzle: &Record) -> Result<Position> {
    let line = puzzle.main_line();
    let position = if line.setup.is_empty() { puzzle.replay().0 } else { puzzle.start_of(&line)? };
    ensure!(position.ending().is_none(), "the puzzle is a finished game");
    Ok(position)
}

/// The puzzle's own solution. Another program's main line may show a wrong try, so it counts only if it ends in
/// the solver's win.
fn solution(puzzle: &Record) -> Vec<Point> {
    let line = puzzle.main_line();
    let is_sound = puzzle.is_puzzle() || puzzle.replay().0.winner() == Some(line.side_at(0));
    if is_sound && !line.setup.is_empty() { line.points() } else { Vec::new() }
}

/// Whether the puzzle itself says that the last of these moves wins.
fn is_known(puzzle: &Record, moves: &[Point]) -> bool {
    let is_proved = |node| {
        puzzle.tree.play(node).is_some_and(|play| play.point.as_slice() == moves)
            && puzzle.tree.evaluation(node).is_some_and(|evaluation| evaluation.verdict() == Some('w'))
    };
    solution(puzzle).starts_with(moves)
        || puzzle.is_puzzle() && puzzle.tree.children(NodeId::ROOT).any(is_proved)
}

impl Examiner<'_> {
    /// Judges `point` after the `earlier` moves of both sides. `progress` hears of each round that leaves it undecided.
    pub fn judge_in_puzzle(
        &mut self,
        puzzle: &Record,
        earlier: &[Point],
        point: Point,
        mut progress: impl FnMut(&Judgement),
    ) -> Result<Judgement> {
        let mut position = start_of_puzzle(puzzle)?;
        earlier.iter().try_for_each(|&point| position.place(point).map(drop))?;
        self.check(&position, point)?;
        let (name, mut after) = (self.notation.name(point), position.clone());
        after.play(point);
        if after.winner() == Some(position.turn()) {
            let (taken, needed) = (earlier.len() / 2 + 1, solution(puzzle).len().div_ceil(2));
            let remark = format!(" in {}, though {needed} would have done", counted(taken as u64, "move"));
            return Ok(Ruling::Right
                .because(format!("Solved{}", if (1..taken).contains(&needed) { &remark } else { "" })));
        } else if is_known(puzzle, &[earlier, &[point]].concat()) {
            return Ok(Ruling::Right.because(format!("{name} is right")));
        }
        self.engine.forget();
        let mut judgement = Ruling::Undecided.because(format!("{name} is undecided"));
        for nodes in self.rounds(FIRST_NODES, USUAL_NODES) {
            let (found, score) = self.look(&position, point, nodes)?;
            if self.stop.is_raised() {
                break;
            }
            judgement = found;
            let is_hopeless = self.nodes.is_none() && score.win_chance() < HOPEFUL;
            if judgement.ruling != Ruling::Undecided || is_hopeless && nodes >= NODES_WITHOUT_HOPE {
                break;
            } else if nodes >= NODES_WITHOUT_HOPE {
                progress(&judgement);
            }
        }
        Ok(judgement)
    }

    /// The stoutest reply to a move that was right.
    pub fn defence(&mut self, position: &Position) -> Result<Point> {
        self.engine.forget();
        Ok(self.search(position, DEFENCE_NODES)?.best_move())
    }

    /// The moves that are shown to win within about ten seconds.
    pub fn winning_moves(&mut self, position: &Position) -> Result<Vec<Point>> {
        let legal = position.open_points().filter(|&point| position.foul(point).is_none());
        let (mut open, mut wins): (Vec<_>, _) =
            (legal.map(|point| (point, Score::DRAW)).collect(), Vec::new());
        self.engine.forget();
        for nodes in self.rounds(FIRST_NODES, USUAL_NODES) {
            open.sort_by_key(|&(point, score)| (-score, point));
            open.retain(|(_, score)| nodes == FIRST_NODES || score.win_chance() >= 1.0 - HOPEFUL);
            let mut left = ROUND_NODES / nodes;
            for (point, _) in std::mem::take(&mut open) {
                if left == 0 || self.stop.is_raised() {
                    break;
                }
                match self.look(position, point, nodes)? {
                    (Judgement { ruling: Ruling::Right, .. }, _) => wins.push(point),
                    (Judgement { ruling: Ruling::Wrong, .. }, _) => {}
                    (_, score) => {
                        open.push((point, score));
                        left -= 1;
                    }
                }
            }
        }
        Ok(wins)
    }

    /// One round, and the search's score for the move's player.
    fn look(&mut self, position: &Position, point: Point, nodes: u64) -> Result<(Judgement, Score)> {
        let (line, is_exact) = self.line_after(position, point, nodes)?;
        let (name, score) = (self.notation.name(point), line.score);
        let has_hope = score.win_chance() >= HOPEFUL || nodes > USUAL_NODES;
        let outcome = match () {
            () if score.is_win() => Outcome::Proved,
            () if score.is_loss() || is_exact => Outcome::Disproved,
            () if position.variant().is_gomoku() && nodes >= PROVER_NODES && has_hope => {
                self.prove(position, point, nodes)?
            }
            () => Outcome::Unknown,
        };
        let judgement = match outcome {
            Outcome::Proved => Ruling::Right.because(format!("{name} is right")),
            Outcome::Disproved if score.is_loss() => {
                Ruling::Wrong.because(format!("{name} is wrong: {}", self.refutation(position, &line)))
            }
            Outcome::Disproved => {
                Ruling::Wrong.because(format!("{name} is wrong: the opponent can hold a draw"))
            }
            Outcome::Unknown => {
                let reply = self.notation.name(line.moves[1]);
                Ruling::Undecided
                    .because(format!("{name} is undecided: Pentad finds no win so far against {reply}"))
            }
        };
        Ok((judgement, score))
    }

    fn prove(&mut self, position: &Position, point: Point, nodes: u64) -> Result<Outcome> {
        let mut after = position.clone();
        after.play(point);
        let mut attempt = Attempt::new(Claim::new(after, position.turn())?, &self.engine.gomoku().network());
        while attempt.outcome() == Outcome::Unknown && attempt.nodes() < nodes && !self.stop.is_raised() {
            attempt.advance(&self.stop)?;
        }
        Ok(attempt.outcome())
    }
}
