//! Training positions: which positions of a game are used, and what the network should say of them.

use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::inputs::Style;
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use crate::records::played_game::{LISTED_MOVES, PlayedGame, SearchedMove};
use crate::rules::{Cell, Outcome, Rule, Setting, Side, Size};
use crate::search::SCORE_PER_LOGIT;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub game: u32,
    /// How many of the game's stones are on the board.
    pub stones: u16,
    pub threat: Threat,
    /// Whether either of the last two moves was not the search's best.
    pub follows_exploring: bool,
    /// The search's move. A lost position has none worth learning.
    pub best: Option<Square>,
    /// The root's distribution over moves; the shares are all zero if it is unknown.
    pub rivals: [Square; LISTED_MOVES],
    pub shares: [u8; LISTED_MOVES],
    /// The mover's expected result, from 0 to 1.
    pub target: f32,
}

/// Positions in memory, with the games that they come from.
#[derive(Default)]
pub(super) struct Samples {
    games: Vec<(Setting, Vec<Square>)>,
    pub list: Vec<Sample>,
}

impl Samples {
    /// Leaves out static wins and forced blocks, which the search never evaluates.
    /// `lookahead` is the share of each target that comes from the next position's target.
    pub fn add(&mut self, game: &PlayedGame, board: &mut Board, lookahead: f32) {
        with_simd!(InstructionSet::default(), |simd| simd.enter(
            #[inline(always)]
            || self.add_with(simd, game, board, lookahead)
        ));
    }

    #[inline(always)]
    fn add_with(&mut self, simd: impl Simd, game: &PlayedGame, board: &mut Board, lookahead: f32) {
        let stones: Vec<Square> = game.stones().map(Square::from).collect();
        set_up(board, game.setting, &stones[..game.opening.len()]);
        let mut explored = [false; 2];
        for ((searched, target), count) in
            game.moves.iter().zip(targets(game, lookahead)).zip(game.opening.len()..)
        {
            if let Some(threat) = board.verdict(simd).evaluated_threat() {
                let sample = Sample::new(self.games.len() as u32, count as u16, threat, searched, target);
                self.list.push(Sample { follows_exploring: explored.contains(&true), ..sample });
            }
            explored[count % 2] = searched.played != searched.best;
            board.play(searched.played.into());
        }
        self.games.push((game.setting, stones));
    }

    pub fn append(&mut self, other: Samples) {
        let first = self.games.len() as u32;
        self.list.extend(other.list.iter().map(|&sample| Sample { game: first + sample.game, ..sample }));
        self.games.extend(other.games);
    }

    pub fn style(&self, sample: &Sample) -> Style {
        Style::of(self.games[sample.game as usize].0.rule(), Side::after(sample.stones.into()))
    }

    #[inline(always)]
    pub fn show(&self, sample: &Sample, board: &mut Board) {
        let (setting, stones) = &self.games[sample.game as usize];
        set_up(board, *setting, &stones[..sample.stones.into()]);
    }
}

impl Sample {
    fn new(game: u32, stones: u16, threat: Threat, searched: &SearchedMove, target: f32) -> Sample {
        let best = (!searched.score.is_loss()).then(|| searched.best.into());
        let (rivals, shares) = Default::default();
        let mut sample =
            Sample { game, stones, threat, follows_exploring: false, best, rivals, shares, target };
        // A winning move has no rivals, however many nodes the others took.
        for (at, &(point, share)) in
            searched.distribution.iter().enumerate().filter(|_| !searched.score.is_win())
        {
            (sample.rivals[at], sample.shares[at]) = (point.into(), share);
        }
        sample
    }
}

/// A board for [`Samples`] to show its positions on.
pub(super) fn scratch_board() -> Board {
    let setting = Setting::gomoku(Rule::Freestyle, Size::square(15)).expect("that is the usual board");
    Board::new(setting.rule(), &setting.empty_position())
}

#[inline(always)]
fn set_up(board: &mut Board, setting: Setting, stones: &[Square]) {
    let cells = stones.iter().enumerate().map(|(ply, &square)| (square, Cell::Stone(Side::after(ply))));
    let newest = stones.iter().rev().copied();
    board.set_up(setting.rule(), setting.size(), cells, Side::after(stones.len()), newest);
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Each search's score, blended with those that followed it and at last with the result: TD(λ).
/// What follows an exploring move says nothing about best play, and nothing improves on a proof. A
/// position that the opponent has proved a win over is lost, whether or not its own search saw that.
fn targets(game: &PlayedGame, lookahead: f32) -> Vec<f32> {
    let mut next = match game.outcome {
        Outcome::Draw => 0.5,
        Outcome::Win(side) => f32::from(side == Side::after(game.opening.len() + game.moves.len())),
    };
    let mut targets = vec![0.0; game.moves.len()];
    for (at, searched) in game.moves.iter().enumerate().rev() {
        let own = sigmoid(searched.score.value() as f32 / SCORE_PER_LOGIT as f32);
        let stands_alone = searched.played != searched.best || searched.score.plies_to_end().is_some();
        let is_beaten =
            game.moves[..at].last().is_some_and(|last| last.score.is_win() && last.played == last.best);
        next = match () {
            _ if is_beaten => 0.0,
            _ if stands_alone => own,
            _ => own + lookahead * (1.0 - next - own),
        };
        targets[at] = next;
    }
    targets
}
