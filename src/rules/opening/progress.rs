//! An opening rule being followed, one act at a time.

use anyhow::{Result, bail, ensure};

use super::fifths::are_alike;
use super::table::{Choice, OpeningRule, Step};
use crate::rules::game::{Point, Side};
use crate::rules::position::Position;
use crate::rules::setting::Setting;

#[derive(Debug, thiserror::Error)]
#[error("under {0}, the count of offers has been declared by now, and is not known")]
pub(crate) struct OffersUnknown(&'static str);

/// What the player who is to act must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    /// Take a colour, or decline both for the other choice, if there is one.
    Choose { other: Option<Choice> },
    /// Place stones until the board has this many.
    Place { until: usize },
    /// Say how many fifth moves are to be offered.
    Declare { most: usize },
    /// Offer fifth moves until there are this many.
    Offer { count: usize },
    /// Keep one of the offered moves.
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    /// Place, offer or keep a stone.
    Stone(Point),
    Take(Side),
    Decline,
    Declare(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Opening {
    pub rule: &'static OpeningRule,
    /// The step under way, and those after it. None are left once the opening is over.
    steps: &'static [Step],
    has_declined: bool,
    declared: usize,
    /// Whether that count was given beforehand, so that nobody declares one.
    is_count_fixed: bool,
    offers: Vec<Point>,
}

impl Opening {
    /// Begins at the first step of `rule` that has the stones of `position`.
    pub fn new(rule: &'static OpeningRule, position: &Position) -> Result<Opening> {
        let size = position.size();
        let least = rule.least_side();
        ensure!(
            size.width.min(size.height) >= least,
            "{} needs a board of at least {least}x{least}, not {size}",
            rule.name
        );
        let first = rule.step_at(position.variant(), position.stones().len())?;
        let index = rule.steps.iter().position(|step| step == first).expect("the step is the rule's");
        let steps = &rule.steps[index..];
        Ok(Opening {
            rule,
            steps,
            has_declined: false,
            declared: 1,
            is_count_fixed: false,
            offers: Vec::new(),
        })
    }

    /// The opening as it stands once the stones of `position` are placed, or `None` if it is over by then.
    /// `offers` is the count of fifth moves, if that is known.
    pub fn at(
        rule: &'static OpeningRule,
        position: &Position,
        offers: Option<usize>,
    ) -> Result<Option<Opening>> {
        let (name, stones) = (rule.name, position.stones().len());
        let mut opening = Opening::new(rule, &Setting::of(position).empty_position())?;
        match (offers, rule.most_declared()) {
            (Some(count), Some(most)) => {
                ensure!((1..=most).contains(&count), "{name} has from 1 to {most} offers, not {count}");
                (opening.declared, opening.is_count_fixed) = (count, true);
            }
            (Some(count), None) => {
                ensure!(offers == rule.fixed_offers(), "{name} does not have {count} offers")
            }
            (None, _) => {}
        }
        let is_under_way =
            |step: &Step| (step.stones..step.stones + step.placing().unwrap_or(1)).contains(&stones);
        let Some(index) = rule.steps.iter().position(is_under_way) else { return Ok(None) };
        let (past, steps) = rule.steps.split_at(index);
        ensure!(offers.is_some() || !past.iter().any(Step::declares), OffersUnknown(name));
        (opening.steps, opening.has_declined) = (steps, steps[0].stones < stones);
        opening.skip_declaration(position);
        Ok(Some(opening))
    }

    /// `None` once the opening is over.
    pub fn task(&self) -> Option<Task> {
        let step = self.steps.first()?;
        Some(match step.other_choice() {
            other if step.allows_colour() && !self.has_declined => Task::Choose { other },
            Some(Choice::Place(count)) => Task::Place { until: step.stones + count },
            Some(Choice::Declare(most)) => Task::Declare { most },
            Some(Choice::Offer(count)) => match count.unwrap_or(self.declared) {
                count if self.offers.len() < count => Task::Offer { count },
                _ => Task::Keep,
            },
            _ => unreachable!("a step has a choice"),
        })
    }

    /// The colour that the player who is to act holds for now. The player who opens holds black.
    pub fn seat(&self) -> Side {
        self.steps.first().filter(|_| self.task() != Some(Task::Keep)).map_or(Side::White, |step| step.seat)
    }

    /// The fifth moves that have been offered. They are not on the board.
    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    /// Takes as offered what another referee has accepted, whose idea of symmetry may be narrower.
    pub fn accept_offers(&mut self, position: &Position, offers: &[Point]) -> Result<()> {
        offers.iter().try_for_each(|&point| position.check(point))?;
        self.offers = offers.to_vec();
        Ok(())
    }

    /// Refuses a point that this step may not place, offer or keep.
    pub fn check(&self, position: &Position, point: Point) -> Result<()> {
        position.check(point)?;
        let (number, centre) = (position.stones().len() + 1, position.size().centre());
        match (self.task(), self.rule.reach(number)) {
            (Some(Task::Place { .. }), Some(0)) => ensure!(point == centre, "move 1 is at the centre"),
            (Some(Task::Place { .. }), Some(reach)) => {
                let (distance, side) = (point.distance(centre), 2 * reach + 1);
                ensure!(distance <= reach, "move {number} must lie in the central {side}x{side} square");
            }
            (Some(Task::Place { .. }), None) => {}
            (Some(Task::Offer { .. }), _) => ensure!(
                !self.offers.iter().any(|&offer| are_alike(position, offer, point)),
                "that move or its mirror image has been offered already"
            ),
            (Some(Task::Keep), _) => ensure!(self.offers.contains(&point), "that move was not offered"),
            (Some(Task::Declare { most }), _) => bail!("first declare from 1 to {most} fifth moves"),
            (Some(Task::Choose { .. }) | None, _) => bail!("no stone of the opening is due"),
        }
        Ok(())
    }

    /// The points that [`Opening::check`] accepts.
    pub fn points(&self, position: &Position) -> Vec<Point> {
        position.open_points().filter(|&point| self.check(position, point).is_ok()).collect()
    }

    /// How many fifth moves are still to be offered, or may be at most, before the next stone is placed.
    pub fn fifths(&self) -> Option<usize> {
        let mut count = self.declared;
        for step in self.steps.iter().take_while(|step| step.stones == self.steps[0].stones) {
            match step.other_choice() {
                Some(Choice::Declare(most)) if !self.is_count_fixed => count = most,
                Some(Choice::Offer(fixed)) => return Some(fixed.unwrap_or(count) - self.offers.len()),
                _ => {}
            }
        }
        None
    }

    /// The most fifth moves that this opening can come to have.
    pub fn most_offers(&self) -> usize {
        let declarable = self.rule.most_declared().filter(|_| !self.is_count_fixed);
        self.rule.fixed_offers().or(declarable).unwrap_or(self.declared)
    }

    /// The points that the next stone may take, whatever is decided before it. Offers are one of each kind.
    pub fn next_points(&self, position: &Position) -> Vec<Point> {
        let (mut opening, mut position) = (self.clone(), position.clone());
        loop {
            let act = match opening.task() {
                Some(Task::Choose { other: Some(Choice::Offer(_)) }) => Act::Decline,
                Some(Task::Choose { .. }) => Act::Take(opening.seat()),
                Some(Task::Declare { .. }) => Act::Declare(1),
                Some(Task::Offer { .. }) => return opening.distinct_points(&position),
                Some(Task::Place { .. } | Task::Keep) => return opening.points(&position),
                None => return position.open_points().collect(),
            };
            opening.act(&mut position, act).expect("the task allows the act");
        }
    }

    /// One of each kind among the [`Opening::points`].
    pub fn distinct_points(&self, position: &Position) -> Vec<Point> {
        let mut points = self.points(position);
        // Of two alike, the one nearer to the centre has more room.
        let centre = position.size().centre();
        points.sort_by_key(|point| point.x.abs_diff(centre.x) + point.y.abs_diff(centre.y));
        let mut distinct: Vec<Point> = Vec::new();
        for point in points {
            let is_new = !distinct
                .iter()
                .any(|&seen| may_be_alike(position, seen, point) && are_alike(position, seen, point));
            distinct.extend(is_new.then_some(point));
        }
        distinct
    }

    /// Carries out an act, and says whether the players exchange colours. After an error nothing has changed.
    pub fn act(&mut self, position: &mut Position, act: Act) -> Result<bool> {
        let (seat, task) = (self.seat(), self.task());
        match (act, task) {
            (Act::Take(_), Some(Task::Choose { .. })) => self.next_step(position),
            (Act::Take(_), _) => bail!("there is no colour to choose now"),
            (Act::Decline, Some(Task::Choose { other: Some(_) })) => self.has_declined = true,
            (Act::Decline, _) => bail!("stones cannot be added or offered now"),
            (Act::Declare(count), Some(Task::Declare { most })) => {
                ensure!((1..=most).contains(&count), "from 1 to {most} fifth moves can be declared");
                self.declared = count;
                self.next_step(position);
            }
            (Act::Declare(_), _) => bail!("there is nothing to declare now"),
            (Act::Stone(point), Some(Task::Offer { .. })) => {
                self.check(position, point)?;
                self.offers.push(point);
            }
            (Act::Stone(point), _) => {
                self.check(position, point)?;
                position.place(point)?;
                if task == Some(Task::Keep) {
                    (self.steps, self.offers) = (&[], Vec::new());
                } else if task == Some(Task::Place { until: position.stones().len() }) {
                    self.next_step(position);
                }
            }
        }
        Ok(matches!(act, Act::Take(colour) if colour != seat))
    }

    fn next_step(&mut self, position: &Position) {
        let later = &self.steps[1..];
        let goes_on = later.first().is_some_and(|step| step.stones == position.stones().len());
        (self.steps, self.has_declined) = (if goes_on { later } else { &[] }, false);
        self.skip_declaration(position);
    }

    fn skip_declaration(&mut self, position: &Position) {
        if self.is_count_fixed && self.steps.first().is_some_and(Step::declares) {
            self.next_step(position);
        }
    }
}

/// A quick test that most pairs fail: points that are alike are as far from the stones.
fn may_be_alike(position: &Position, one: Point, other: Point) -> bool {
    let distance = |from: Point| -> u32 {
        let squared =
            |to: &Point| u32::from(from.x.abs_diff(to.x)).pow(2) + u32::from(from.y.abs_diff(to.y)).pow(2);
        position.stones().iter().map(squared).sum()
    };
    distance(one) == distance(other)
}
