//! A second try is right if a review would find no fault with it, and it is clearly better than the move played.

use anyhow::Result;

use super::examiner::{Examiner, Judgement, Ruling};
use crate::app::review::{Cost, HOPELESS, moves_to_end, review_nodes};
use crate::rules::{Point, Position};
use crate::search::{Line, Score};

/// A second try may give away this much of a win chance, which is about half of what a mistake does.
const TOLERANCE: f64 = 0.08;

/// What a review has said of a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mistake {
    pub played: Point,
    pub best: Point,
    /// The plies in which `played` is proven to lose. The rest of the game may have shown more than a search does.
    pub loses_in: Option<usize>,
}

impl Examiner<'_> {
    /// Judges `point` in the position before the mistake. `progress` hears of each round that leaves it undecided.
    pub fn judge_retry(
        &mut self,
        position: &Position,
        mistake: Mistake,
        point: Point,
        mut progress: impl FnMut(&Judgement),
    ) -> Result<Judgement> {
        self.check(position, point)?;
        [mistake.played, mistake.best].into_iter().try_for_each(|point| position.check(point))?;
        let (name, first) = (self.notation.name(point), review_nodes(position.variant()));
        if point == mistake.played {
            return Ok(Ruling::Wrong.because(format!("{name} is the move that was played")));
        }
        self.engine.forget();
        let mut judgement = Ruling::Undecided.because(format!("{name} is undecided"));
        for nodes in self.rounds(first, 4 * first) {
            let (tried, _) = self.line_after(position, point, nodes)?;
            let played = self.line_after(position, mistake.played, nodes)?.0.score;
            let played = mistake.loses_in.map_or(played, |plies| played.min(Score::loss_in(plies)));
            let best = match point == mistake.best {
                true => tried.score,
                false => self.line_after(position, mistake.best, nodes)?.0.score.max(tried.score),
            };
            if self.stop.is_raised() {
                break;
            }
            judgement = self.compare(position, &tried, Cost { best, played }, mistake, nodes > first);
            if judgement.ruling != Ruling::Undecided {
                break;
            }
            progress(&judgement);
        }
        Ok(judgement)
    }

    /// `old` is what the move that was played cost.
    fn compare(
        &self,
        position: &Position,
        tried: &Line,
        old: Cost,
        mistake: Mistake,
        is_deep: bool,
    ) -> Judgement {
        let (new, score) = (Cost { best: old.best, played: tried.score }, tried.score);
        let [name, played] = [tried.moves[0], mistake.played].map(|point| self.notation.name(point));
        let percent = |score: Score| (100.0 * score.win_chance()).round();
        // A win that takes long to prove must not pass for a mistake meanwhile.
        let may_win = new.best.is_win() && score.win_chance() > 0.5;
        // A loss that is not proven yet may be as fast as the old one.
        let may_lose = old.played.is_loss() && !score.is_loss() && score.win_chance() < HOPELESS && !is_deep;
        let is_advised = tried.moves[0] == mistake.best && !old.played.is_proven();
        let is_better = is_advised || score > old.played && new.weight() <= old.weight() / 2.0;
        if old.played.is_loss() && score <= old.played {
            Ruling::Wrong
                .because(format!("{name} is no better than {played}: {}", self.refutation(position, tried)))
        } else if new.misses_short_win() && !score.is_loss() {
            Ruling::Wrong.because(format!("{name} also misses the win in {}", moves_to_end(new.best)))
        } else if score.is_win() {
            Ruling::Right.because(format!("Yes, {name} wins"))
        } else if score.is_loss() && (new.fault().is_some() || !is_better) {
            Ruling::Wrong.because(format!("{name} is not good enough: {}", self.refutation(position, tried)))
        } else if new.fault().is_some() && !may_win {
            let (before, after) = (percent(new.best), percent(score));
            Ruling::Wrong.because(format!(
                "{name} is not good enough: the win chance falls from {before}% to {after}%"
            ))
        } else if !is_better || new.chance() > TOLERANCE || new.best.is_win() || may_lose {
            Ruling::Undecided
                .because(format!("{name} is undecided: Pentad cannot yet show that it mends {played}"))
        } else if score.win_chance() < HOPELESS {
            Ruling::Right.because(format!("Yes, {name} holds out longer than {played}"))
        } else {
            Ruling::Right.because(format!("Yes, {name} is a good move"))
        }
    }
}
