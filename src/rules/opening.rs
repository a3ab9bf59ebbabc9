//! Opening rules, by which two players agree on the first stones and on who plays which colour.
//!
//! A rule is a table of steps. At each step one player makes one of a few choices. Taking a colour
//! ends the opening, and offering stones leads to the next step.

use anyhow::{Context, Result, ensure};

use super::game::Side;
use super::variant::Variant;

/// One way to act at a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// Place this many stones, in alternating colours, and let the opponent choose.
    Offer(usize),
    /// Play black from here on.
    TakeBlack,
    /// Play white from here on, and place white's next stone at once.
    TakeWhite,
}

impl Choice {
    /// What a player means who answers with `count` stones and nothing else.
    pub fn of_stones(count: usize) -> Choice {
        if count == 1 { Choice::TakeWhite } else { Choice::Offer(count) }
    }

    /// The colour that the chooser takes, unless it leaves that to its opponent.
    pub fn colour(self) -> Option<Side> {
        match self {
            Choice::Offer(_) => None,
            Choice::TakeBlack => Some(Side::Black),
            Choice::TakeWhite => Some(Side::White),
        }
    }
}

/// One decision in an opening.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// The number of stones on the board when the step begins.
    pub stones: usize,
    /// Who decides. Until a colour is taken, the player who opened has black's seat.
    pub seat: Side,
    choices: &'static [Choice],
}

impl Step {
    pub fn allows(&self, choice: Choice) -> bool {
        self.choices.contains(&choice)
    }

    /// Whether a colour may be taken at this step.
    pub fn allows_colour(&self) -> bool {
        self.choices.iter().any(|choice| choice.colour().is_some())
    }

    /// How many stones may be offered at this step, if any.
    pub fn offer(&self) -> Option<usize> {
        self.choices.iter().find_map(|choice| match choice {
            Choice::Offer(count) => Some(*count),
            _ => None,
        })
    }
}

/// A named table of steps, in the order in which they come.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct OpeningRule {
    pub name: &'static str,
    pub steps: &'static [Step],
}

pub(crate) const SWAP2: &OpeningRule = &OpeningRule {
    name: "swap2",
    steps: &[
        Step { stones: 0, seat: Side::Black, choices: &[Choice::Offer(3)] },
        Step {
            stones: 3,
            seat: Side::White,
            choices: &[Choice::TakeBlack, Choice::TakeWhite, Choice::Offer(2)],
        },
        Step { stones: 5, seat: Side::Black, choices: &[Choice::TakeBlack, Choice::TakeWhite] },
    ],
};

impl OpeningRule {
    /// Opening rules even out gomoku's first move. The other games have none.
    pub fn applies_to(&self, variant: Variant) -> bool {
        matches!(variant, Variant::Gomoku(_))
    }

    /// The step that begins with `stones` on the board. Refuses a board with nothing to decide.
    pub fn step_at(&self, variant: Variant, stones: usize) -> Result<&'static Step> {
        ensure!(self.applies_to(variant), "{} is an opening of gomoku", self.name);
        self.steps.iter().find(|step| step.stones == stones).with_context(|| {
            let mut counts: Vec<String> = self.steps.iter().map(|step| step.stones.to_string()).collect();
            let last = counts.pop().unwrap_or_default();
            format!("{} decides at {} or {last} stones, not at {stones}", self.name, counts.join(", "))
        })
    }

    /// The step that is under way with `stones` on the board: the last one to have begun.
    pub fn step_under_way(&self, stones: usize) -> &'static Step {
        self.steps.iter().rfind(|step| step.stones <= stones).expect("the first step has no stones")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_offer_leads_to_the_opponents_step_and_the_last_step_settles_the_colours() {
        for pair in SWAP2.steps.windows(2) {
            assert_eq!(pair[0].offer(), Some(pair[1].stones - pair[0].stones));
            assert_eq!(pair[1].seat, !pair[0].seat);
        }
        let last = SWAP2.steps.last().unwrap();
        assert!(last.offer().is_none() && last.allows_colour());
    }

    #[test]
    fn swap2_allows_these_answers_and_no_others() {
        let answers = SWAP2.steps.iter().flat_map(|step| {
            (0..6).filter(|&count| step.allows(Choice::of_stones(count))).map(|count| (step.stones, count))
        });
        assert_eq!(answers.collect::<Vec<_>>(), [(0, 3), (3, 1), (3, 2), (5, 1)]);
        assert!(!SWAP2.steps[0].allows(Choice::TakeBlack));
    }

    #[test]
    fn a_board_with_nothing_to_decide_is_refused() {
        let refusal = |variant, stones| SWAP2.step_at(variant, stones).unwrap_err().to_string();
        assert_eq!(refusal(Variant::default(), 4), "swap2 decides at 0, 3 or 5 stones, not at 4");
        assert_eq!(refusal(Variant::ConnectFour, 0), "swap2 is an opening of gomoku");
    }
}
