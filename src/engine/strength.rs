//! Weaker play that errs as a beginner does: it looks less far ahead, misjudges moves that are
//! nearly as good as the best, and now and then overlooks a stone.

use fastrand::Rng;

use super::levels::{MAX_STRENGTH, NAMED_LEVELS};
use super::tactics::can_win_at_once;
use crate::gomoku::nnue::LARGEST_VALUE;
use crate::rules::{Cell, Position, Variant};
use crate::search::{Limits, Report, Score};

/// From this level up, a four is always seen.
const SEES_FOURS: u8 = NAMED_LEVELS[1].1;
/// The skill at every 15th level, which the weaknesses below depend on. A point of skill is worth 8 Elo at
/// the bottom and 25 in the middle, so these were measured to make the steps between named levels even.
const SKILLS: [u32; 8] = [0, 26, 45, 55, 62, 75, 88, 107];
const LEVELS_PER_STEP: u32 = 15;
/// From this skill up, no stone is overlooked.
const ATTENTIVE: u32 = 60;
/// How many of the opponent's newest stones can be overlooked.
const RECENT_STONES: usize = 4;
/// Skill 0 chooses among this many moves, and higher skills among fewer.
const MOST_LINES: usize = 6;
const SKILL_PER_LINE: u32 = 25;
/// In hundredths of a ply, the depth is this least plus the skill squared over the divisor.
const LEAST_DEPTH: u32 = 175;
const DEPTH_DIVISOR: u32 = 9;
/// A score is misjudged by up to the square of the skill short of full, over this.
const ERROR_DIVISOR: i32 = 30;

/// From 0 to 99, for the levels short of full strength.
fn skill(level: u32) -> u32 {
    let (step, rest) = ((level / LEVELS_PER_STEP) as usize, level % LEVELS_PER_STEP);
    SKILLS[step] + (SKILLS[step + 1] - SKILLS[step]) * rest / LEVELS_PER_STEP
}

/// The weaknesses of one move.
pub(super) struct Handicap {
    skill: u32,
    rng: Rng,
    sees_fours: bool,
    overlooked: bool,
}

impl Handicap {
    /// `None` at full strength. With a seed, a position always gets the same weaknesses.
    pub fn new(strength: u8, seed: Option<u64>, position: &Position) -> Option<Handicap> {
        let mix = |seed: u64, value: u64| Rng::with_seed(seed ^ value).u64(..);
        let stones = position.stones().iter().map(|point| u64::from(point.x) << 8 | u64::from(point.y));
        let rng = seed.map_or_else(Rng::new, |seed| Rng::with_seed(stones.fold(mix(seed, 0), mix)));
        (strength < MAX_STRENGTH).then(|| Handicap {
            skill: skill(strength.into()),
            rng,
            sees_fours: strength >= SEES_FOURS,
            overlooked: false,
        })
    }

    /// How many moves are considered.
    pub fn lines(&self) -> usize {
        MOST_LINES - (self.skill / SKILL_PER_LINE) as usize
    }

    /// From under two plies to thirteen. A fraction of a ply is the chance of a whole one.
    pub fn shorten(&mut self, limits: &Limits) -> Limits {
        let depth = (LEAST_DEPTH + self.skill.pow(2) / DEPTH_DIVISOR + self.rng.u32(..100)) / 100;
        Limits { depth: Some(limits.depth.map_or(depth, |most| most.min(depth))), ..limits.clone() }
    }

    /// The position as the player sees it. An overlooked stone takes its cell, but is part of no row.
    ///
    /// Only gomoku needs this: its search sees threes and fours at any depth.
    pub fn perceive(&mut self, position: &Position) -> Position {
        let is_distracted = self.rng.u32(..2 * ATTENTIVE) < ATTENTIVE.saturating_sub(self.skill);
        let theirs = position
            .stones()
            .iter()
            .rev()
            .filter(|&&point| position.cell(point) == Cell::Stone(!position.turn()));
        let missed = self.rng.choice(theirs.take(RECENT_STONES).collect::<Vec<_>>());
        let may_miss = || !self.sees_fours || !can_win_at_once(position, !position.turn());
        let Some(&missed) = missed
            .filter(|_| is_distracted && matches!(position.variant(), Variant::Gomoku(_)) && may_miss())
        else {
            return position.clone();
        };
        self.overlooked = true;
        let dead = position.size().points().filter(|&point| position.cell(point) == Cell::Dead);
        let seen = |point| (point, if point == missed { Cell::Dead } else { position.cell(point) });
        let cells: Vec<_> = dead.chain(position.stones().iter().copied()).map(seen).collect();
        Position::from_diagram(position.variant(), position.size(), &cells, position.turn())
            .expect("the cells are those of a position")
    }

    /// Keeps the `lines` that seem best once each score has been misjudged.
    pub fn choose(&mut self, mut report: Report, lines: usize) -> Report {
        let error = (u32::from(MAX_STRENGTH) - self.skill).pow(2) as i32 / ERROR_DIVISOR;
        // In quarters, so that even the highest levels break ties by chance. Proofs are never misjudged.
        let mut misjudge = |score: Score| {
            4 * score.value() + self.rng.i32(0..4 + score.plies_to_end().map_or(4 * error, |_| 0))
        };
        report.lines.sort_by_cached_key(|line| -misjudge(line.score));
        report.lines.truncate(lines.max(1));
        if self.overlooked {
            // What was proved, was proved of another position.
            report.lines.iter_mut().for_each(|line| {
                line.score = Score::estimate(line.score.value().clamp(-LARGEST_VALUE, LARGEST_VALUE))
            });
        }
        report
    }
}
