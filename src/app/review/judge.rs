//! Scores each move of a game, and finds the faults among them.

use anyhow::Result;

use super::cost::{Cost, Fault, HOPELESS};
use crate::app::analysis::Analysis;
use crate::app::opening::{Advice, OpeningTerms, offers_in};
use crate::app::scope::Scope;
use crate::engine::{Engine, Threat};
use crate::records::{MainLine, NodeId, Record};
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::opening::Task;
use crate::rules::{Game, Outcome, Point, Position, Side, Variant};
use crate::search::{Limits, Line, Score};

/// With less of a chance than this, a game counts as lost.
pub(super) const LOST: f64 = 0.2;

/// For each move, if the user sets no limit. The small games search far more nodes in a second.
pub(crate) fn review_nodes(variant: Variant) -> u64 {
    if variant.is_gomoku() { 200_000 } else { 2_000_000 }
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
    /// What the opponent threatened, if the move leaves it standing and loses the sooner for that.
    pub(super) ignored: Option<Threat>,
    /// It is known only once the review is done.
    pub(super) is_turning_point: bool,
}

impl ReviewedMove {
    pub(super) fn cost(&self) -> Cost {
        let played = self.played.score;
        Cost { best: if self.is_opening { played } else { self.best.score }, played }
    }

    pub(super) fn has_better(&self) -> bool {
        self.cost().best > self.played.score
    }

    pub fn fault(&self) -> Option<Fault> {
        let is_mistake = self.has_better() && (self.ignored.is_some() || self.is_turning_point);
        self.cost().fault().or(is_mistake.then_some(Fault::Mistake))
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
    /// Reviews the main line as far as it is legal. `limits` apply to each search. If they set none, each
    /// gets [`review_nodes`], so that one thread gives the same review on every machine.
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
        let mut limits = limits.clone();
        if (limits.turn_time, limits.time_left, limits.nodes, limits.depth) == (None, None, None, None) {
            limits.nodes = Some(review_nodes(record.assumed_variant()));
            engine.forget();
        }
        // A move that a person has marked need not be the best.
        engine.unaided(|engine| Review::judge(terms, record, first_row, engine, &limits, progress))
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
            let ignored = Threat::ignored_by(&position, each.point)
                .filter(|_| played.score.is_loss() && best.score > played.score);
            moves.push(ReviewedMove {
                number,
                side,
                node: each.node,
                played,
                best,
                is_opening,
                advice,
                ignored,
                is_turning_point: false,
            });
            progress(&moves[moves.len() - 1]);
        }
        moves.reverse();
        let mut review = Review { notation: record.notation(first_row), record, moves };
        if let Some(number) = review.find_turning_point() {
            review.moves[number - 1].is_turning_point = true;
        }
        Ok(review)
    }

    /// A review that was stopped cannot say where the game turned.
    fn is_whole(&self) -> bool {
        self.moves.first().is_some_and(|first| first.number == 1)
    }

    /// The side that lost the game, in whatever manner.
    pub(super) fn loser(&self) -> Option<Side> {
        match self.record.result().filter(|_| self.is_whole())?.outcome {
            Outcome::Win(side) => Some(!side),
            Outcome::Draw => None,
        }
    }

    /// The side that is lost on the board when the record ends, unless the game was drawn.
    pub(super) fn trailer(&self) -> Option<Side> {
        let chance = self.moves.last().filter(|_| self.is_whole())?.blacks_chance();
        let is_drawn = self.record.result().is_some_and(|result| result.outcome == Outcome::Draw);
        [(Side::Black, chance), (Side::White, 1.0 - chance)]
            .into_iter()
            .find(|&(_, chance)| chance < LOST && !is_drawn)
            .map(|(side, _)| side)
    }

    /// The moves that a side chose.
    pub(super) fn moves_of(&self, side: Side) -> Vec<&ReviewedMove> {
        self.moves.iter().filter(|each| each.side == side && !each.is_opening).collect()
    }

    /// The number of the costliest move of the side that lost or is behind, from its last fair chance on.
    /// A loser who has made a move always has one, even if no better move is known.
    fn find_turning_point(&self) -> Option<usize> {
        let (side, is_lost) = (self.loser().or(self.trailer())?, self.loser().is_some());
        let theirs = self.moves_of(side);
        let last_chance = theirs.iter().rposition(|each| each.best.score.win_chance() >= LOST);
        let since = last_chance.filter(|_| self.trailer() == Some(side)).unwrap_or(0);
        let costliest = |moves: &[&ReviewedMove]| {
            let harm = |each: &ReviewedMove| (each.fault().is_some(), each.cost().weight());
            let counts = |each: &&&ReviewedMove| {
                each.has_better() && (is_lost || each.fault().is_some() || each.cost().weight() >= HOPELESS)
            };
            let worst = moves
                .iter()
                .filter(counts)
                .max_by(|one, other| harm(one).partial_cmp(&harm(other)).expect("a weight is a number"));
            worst.map(|each| each.number)
        };
        let last_open = theirs.iter().rfind(|each| !each.best.score.is_loss()).or(theirs.first());
        let of_a_loser = || costliest(&theirs).or(last_open.map(|each| each.number)).filter(|_| is_lost);
        costliest(&theirs[since..]).or_else(of_a_loser)
    }

    pub fn turning_point(&self) -> Option<&ReviewedMove> {
        self.moves.iter().find(|each| each.is_turning_point)
    }
}
