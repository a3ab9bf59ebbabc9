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
    /// The search's move. A lost position has none worth learning.
    pub best: Option<Square>,
    /// What the policy's loss counts for.
    pub weight: f32,
    /// The root's distribution over moves; the shares are all zero if it is unknown.
    pub rivals: [Square; LISTED_MOVES],
    pub shares: [u8; LISTED_MOVES],
    /// The mover's expected result, from 0 to 1.
    pub target: f32,
}

/// How a game's searches become targets.
#[derive(Clone, Copy, Default)]
pub(super) struct Labels {
    /// The share of each value target that comes from the next position's target.
    pub lookahead: f32,
    /// The quick searches for each full one. They are those with no distribution.
    pub quick_per_full: f32,
    /// What the move of a quick search counts for.
    pub quick_weight: f32,
}

impl Labels {
    /// Full searches make up what the quick ones lack. A proved win is as good from either, and must not
    /// count for more than other positions do, or the policy would learn to attack always.
    fn policy_weight(self, searched: &SearchedMove) -> f32 {
        match () {
            _ if self.quick_per_full == 0.0 || searched.score.is_win() => 1.0,
            _ if searched.distribution.is_empty() => self.quick_weight,
            _ => 1.0 + self.quick_per_full * (1.0 - self.quick_weight),
        }
    }
}

/// Positions in memory, with the games that they come from.
#[derive(Default)]
pub(super) struct Samples {
    games: Vec<(Setting, Vec<Square>)>,
    pub list: Vec<Sample>,
}

impl Samples {
    /// Leaves out static wins and forced blocks, which the search never evaluates.
    pub fn add(&mut self, game: &PlayedGame, board: &mut Board, labels: Labels) {
        with_simd!(InstructionSet::default(), |simd| simd.enter(
            #[inline(always)]
            || self.add_with(simd, game, board, labels)
        ));
    }

    #[inline(always)]
    fn add_with(&mut self, simd: impl Simd, game: &PlayedGame, board: &mut Board, labels: Labels) {
        let stones: Vec<Square> = game.stones().map(Square::from).collect();
        set_up(board, game.setting, &stones[..game.opening.len()]);
        for ((searched, target), count) in
            game.moves.iter().zip(targets(game, labels.lookahead)).zip(game.opening.len()..)
        {
            if let Some(threat) = board.verdict(simd).evaluated_threat() {
                let sample = Sample::new(self.games.len() as u32, count as u16, threat, searched, target);
                let weight = labels.policy_weight(searched);
                self.list.push(Sample { best: sample.best.filter(|_| weight > 0.0), weight, ..sample });
            }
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
        let mut sample = Sample { game, stones, threat, best, weight: 1.0, rivals, shares, target };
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
    let mut newest = stones.iter().rev().copied();
    board.set_up(
        setting.rule(),
        setting.size(),
        cells,
        Side::after(stones.len()),
        [newest.next(), newest.next()],
    );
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
