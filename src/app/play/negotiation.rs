//! An opening rule being followed one stone at a time.

use anyhow::{Result, ensure};

use crate::rules::opening::{OpeningRule, Step};
use crate::rules::{Position, Side};

/// An opening in which the colours are not chosen yet.
///
/// The number of stones on the board tells which step is under way, so each method takes that number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Negotiation {
    pub rule: &'static OpeningRule,
    /// The last step at which the player declined the colours and chose to add stones.
    declined: Option<&'static Step>,
}

impl Negotiation {
    /// Fails unless a step of the rule begins in `position`.
    pub fn new(rule: &'static OpeningRule, position: &Position) -> Result<Negotiation> {
        rule.step_at(position.variant(), position.stones().len())?;
        Ok(Negotiation { rule, declined: None })
    }

    /// The seat of the player who is to act.
    pub fn seat(self, stones: usize) -> Side {
        self.rule.step_under_way(stones).seat
    }

    /// Whether the player may take a colour now.
    pub fn is_choosing(self, stones: usize) -> bool {
        let step = self.rule.step_under_way(stones);
        step.allows_colour() && self.declined != Some(step)
    }

    /// Declines both colours, so that the next stones are an offer.
    pub fn add_stones(&mut self, stones: usize) -> Result<()> {
        let step = self.rule.step_under_way(stones);
        let may_add = step.stones == stones && step.allows_colour() && step.offer().is_some();
        ensure!(may_add, "two stones can be added only after the first three");
        self.declined = Some(step);
        Ok(())
    }

    /// What the player who is to act may do.
    pub fn prompt(self, stones: usize) -> String {
        match (self.is_choosing(stones), self.rule.step_under_way(stones).offer()) {
            (true, None) => "move to take white, or type black".into(),
            (true, Some(_)) => "move to take white, or type black, or add for two more stones".into(),
            (false, _) => format!("place opening stone {} ({})", stones + 1, Side::after(stones)),
        }
    }
}
