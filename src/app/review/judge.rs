//! Scores each move of a game, and finds the faults among them.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::app::analysis::Analysis;
use crate::app::opening::{Advice, OpeningTerms, offers_in};
use crate::app::scope::Scope;
use crate::engine::Engine;
use crate::records::{MainLine, NodeId, Record};
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::opening::Task;
use crate::rules::{Game, Outcome, Point, Position, Side};
use crate::search::{Limits, Line, Score};

/// The time for each move, if the user sets no limit.
pub(crate) const REVIEW_TIME: Duration = Duration::from_millis(500);
/// A move that gives away this much win chance is a mistake, or a blunder.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// With less of a chance than this, a game counts as lost.
const LOST: f64 = 0.2;
/// With less of a chance than this, there is nothing left to give away.
const HOPELESS: f64 = 0.05;
/// A win within this many plies should be seen, however good the position stays without it.
const SHORT_WIN: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Fault {
    Mistake,
    Blunder,
    #[strum(serialize = "missed win")]
    MissedWin,
}

/// One move. Scores are for its player.
pub(crate) struct ReviewedMove {
    /// From 1.
    pub number: usize,
    pub side: Side,
    pub(super) node: NodeId,
    /// The move, and best play after it.
    pub played: Line,
    /// The same as `played`, unless the search has found a better move.
    pub best: Line,
    /// A prescribed move is nobody's fault.
    pub(super) is_opening: bool,
    /// What an opening rule leaves to decide before the move.
    pub advice: Option<Advice>,
}

impl ReviewedMove {
    fn chance_lost(&self) -> f64 {
        if self.is_opening { 0.0 } else { self.best.score.win_chance() - self.played.score.win_chance() }
    }

    /// Whether the move turns a game that still had hope into a forced loss.
    pub fn allows_win(&self) -> bool {
        self.played.score.is_loss() && self.chance_lost() >= HOPELESS
    }

    pub fn fault(&self) -> Option<Fault> {
        let misses_short_win =
            self.best.score >= Score::win_in(SHORT_WIN) && !self.played.score.is_win() && !self.is_opening;
        match self.chance_lost() {
            loss if misses_short_win || loss >= MISTAKE && self.best.score.is_win() => Some(Fault::MissedWin),
            loss if loss >= BLUNDER => Some(Fault::Blunder),
            loss => (loss >= MISTAKE || self.allows_win()).then_some(Fault::Mistake),
        }
    }

    /// Black's win chance after the move.
    pub fn blacks_chance(&self) -> f64 {
        if self.side == Side::Black { self.played.score } else { -self.played.score }.win_chance()
    }
}

/// The best line. That is `played`, with the score that the rest of the game gave it, unless the search
/// finds a better move.
fn best_against(engine: &mut Engine, position: &Position, limits: &Limits, played: &Line) -> Result<Line> {
    let mut report = engine.search(position, limits, |_| {})?;
    // The played move is known to lose, but others may not. If the search still favours it, ask for a second line.
    if played.score.is_loss() && !report.score().is_loss() && report.best_move() == played.moves[0] {
        report = engine.search(position, &Limits { lines: Some(2), ..limits.clone() }, |_| {})?;
    }
    let is_better = |rival: &Line| rival.moves[0] != played.moves[0] && rival.score > played.score;
    Ok(report.lines.into_iter().find(is_better).unwrap_or_else(|| played.clone()))
}

/// The swaps and offers that are due at `position`, if there are any.
fn advise(
    terms: OpeningTerms,
    record: &Record,
    position: &Position,
    engine: &mut Engine,
    limits: &Limits,
) -> Result<Option<Advice>> {
    let stones = position.stones().len();
    // No swap follows a fifth move that was kept, or an opening that ended sooner.
    let is_over =
        stones == 5 && (offers_in(record).or(terms.offers).is_some() || (1..5).contains(&record.opening));
    let opening =
        terms.at(record, position)?.filter(|it| !is_over && !matches!(it.task(), Some(Task::Place { .. })));
    if opening.is_none() {
        return Ok(None);
    }
    Ok(Analysis::of(position, &Scope { opening, ..Scope::default() }, FirstRow::Top, engine, limits, |_| {})?
        .advice)
}

/// Whether fifth moves were offered, as far as the record or best play tells.
fn is_offered(advice: &Advice, record: &Record) -> bool {
    offers_in(record).is_some() || advice.decisions.iter().any(|it| matches!(it.task, Task::Offer { .. }))
}

/// How many moves a book or an opening rule placed. A book's moves take no time.
fn prescribed(record: &Record, line: &MainLine) -> usize {
    let instant = line.moves.iter().take_while(|each| each.time_ms == Some(0)).count();
    let by_rule: usize = match record.opening_rule.as_str() {
        "" => 0,
        "swap" | "swap2" | "pro" | "long-pro" => 3,
        _ => 5,
    };
    let inferred = if instant < line.moves.len() { instant } else { 0 };
    if record.opening > 0 { record.opening } else { inferred.max(by_rule.saturating_sub(line.setup.len())) }
}

pub(crate) struct Review {
    pub record: Record,
    pub notation: Notation,
    /// In the order in which they were played.
    pub moves: Vec<ReviewedMove>,
}

impl Review {
    /// Reviews the main line as far as it is legal. `limits` apply to each search.
    ///
    /// It works back from the last move, so that each search knows what the later ones found.
    /// `progress` hears of each move in that order. Once stopped, it leaves the earlier moves out.
    pub fn of(
        record: Record,
        first_row: FirstRow,
        engine: &mut Engine,
        limits: &Limits,
        progress: impl FnMut(&ReviewedMove),
    ) -> Result<Review> {
        Review::under(OpeningTerms::default(), record, first_row, engine, limits, progress)
    }

    /// The same, with what the user has said of the opening rule.
    pub fn under(
        terms: OpeningTerms,
        mut record: Record,
        first_row: FirstRow,
        engine: &mut Engine,
        limits: &Limits,
        progress: impl FnMut(&ReviewedMove),
    ) -> Result<Review> {
        record.opening_rule = terms.rule.map_or(record.opening_rule, |rule| rule.name.into());
        // A move that a person has marked need not be the best.
        engine.unaided(|engine| Review::judge(terms, record, first_row, engine, limits, progress))
    }

    fn judge(
        terms: OpeningTerms,
        record: Record,
        first_row: FirstRow,
        engine: &mut Engine,
        limits: &Limits,
        mut progress: impl FnMut(&ReviewedMove),
    ) -> Result<Review> {
        let limits = &Limits { analysis: true, lines: Some(1), ..limits.clone() };
        let (line, (mut position, _)) = (record.main_line(), record.replay());
        let (mut score, mut sequel): (Score, Vec<Point>) = match position.outcome() {
            Some(outcome) => (Score::of_outcome(outcome, position.turn(), 0), Vec::new()),
            None => {
                engine.search(&position, limits, |_| {}).map(|it| (it.score(), it.lines[0].moves.clone()))?
            }
        };
        let (opening, legal) = (prescribed(&record, &line), position.stones().len() - line.setup.len());
        let mut moves = Vec::new();
        for (ply, each) in line.moves[..legal].iter().enumerate().rev() {
            position.take_back();
            let played = Line { score: (-score).delayed(1), moves: [vec![each.point], sequel].concat() };
            let best = best_against(engine, &position, limits, &played)?;
            let advice = advise(terms, &record, &position, engine, limits)?;
            if limits.stop.is_raised() {
                break;
            }
            (score, sequel) = (best.score, best.moves.clone());
            // Black does not get its best fifth move, but the worst that it offers.
            if let Some(&(point, worst)) =
                advice.as_ref().filter(|it| is_offered(it, &record)).and_then(|it| it.fifths.last())
            {
                (score, sequel) = (worst, vec![point]);
            }
            let (number, side, is_opening) = (ply + 1, position.turn(), ply < opening);
            moves.push(ReviewedMove { number, side, node: each.node, played, best, is_opening, advice });
            progress(&moves[moves.len() - 1]);
        }
        moves.reverse();
        Ok(Review { notation: record.notation(first_row), record, moves })
    }

    /// The side that is lost on the board when the record ends, unless the game was drawn. A review that
    /// was stopped has none, since it cannot say where the game turned.
    pub(super) fn trailer(&self) -> Option<Side> {
        self.moves.first().filter(|first| first.number == 1)?;
        let chance = self.moves.last()?.blacks_chance();
        let is_drawn = self.record.result().is_some_and(|result| result.outcome == Outcome::Draw);
        [(Side::Black, chance), (Side::White, 1.0 - chance)]
            .into_iter()
            .find(|&(_, chance)| chance < LOST && !is_drawn)
            .map(|(side, _)| side)
    }

    /// The trailing side's move that changed the most, from its last fair chance on.
    pub fn turning_point(&self) -> Option<&ReviewedMove> {
        let trailer = self.trailer()?;
        let theirs: Vec<_> =
            self.moves.iter().filter(|each| each.side == trailer && !each.is_opening).collect();
        let last_chance = theirs.iter().rposition(|each| each.best.score.win_chance() >= LOST);
        let weight =
            |each: &&ReviewedMove| each.chance_lost() + if each.allows_win() { MISTAKE } else { 0.0 };
        let since = theirs[last_chance.unwrap_or(0)..].iter().copied();
        let worst =
            since.filter(|each| weight(each) >= HOPELESS).max_by(|a, b| weight(a).total_cmp(&weight(b)));
        worst.or(last_chance.map(|index| theirs[index]))
    }

    /// Whether the trailing side did lose the game.
    pub(super) fn is_lost(&self) -> bool {
        let outcome = self.record.result().map(|result| result.outcome);
        self.trailer().is_some_and(|side| outcome == Some(Outcome::Win(!side)))
    }
}
