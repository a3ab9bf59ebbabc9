//! The opening rules, each as a table of steps.
//!
//! At each step one player makes one of a few choices. The next step follows if the board then has its
//! count of stones, and otherwise the opening is over. It is also over once white has kept a fifth move.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::rules::game::Side::{self, Black, White};
use crate::rules::rule::Rule;
use crate::rules::variant::Variant;
use Choice::{Declare, Offer, Place, TakeBlack, TakeWhite};

/// One way to act at a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// Place this many stones, in alternating colours.
    Place(usize),
    TakeBlack,
    TakeWhite,
    /// Say how many fifth moves are to be offered, from 1 to this many.
    Declare(usize),
    /// Offer this many fifth moves, or else as many as were declared. White keeps one.
    Offer(Option<usize>),
}

impl Choice {
    /// What a swap2 player means who answers with `count` stones and nothing else.
    pub fn of_stones(count: usize) -> Choice {
        if count == 1 { TakeWhite } else { Place(count) }
    }

    /// The colour that the chooser takes, unless it leaves that to its opponent.
    pub fn colour(self) -> Option<Side> {
        match self {
            TakeBlack => Some(Black),
            TakeWhite => Some(White),
            _ => None,
        }
    }
}

/// One decision in an opening.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// The number of stones on the board when the step begins.
    pub stones: usize,
    /// The colour that the player who decides holds for now. The player who opens holds black.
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

    /// The choice that takes no colour, if there is one.
    pub(super) fn other_choice(&self) -> Option<Choice> {
        self.choices.iter().copied().find(|choice| choice.colour().is_none())
    }

    pub(super) fn declares(&self) -> bool {
        matches!(self.other_choice(), Some(Declare(_)))
    }

    /// How many stones may be placed at this step, if any.
    pub fn placing(&self) -> Option<usize> {
        if let Some(Place(count)) = self.other_choice() { Some(count) } else { None }
    }
}

/// A named table of steps, in the order in which they come.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct OpeningRule {
    pub name: &'static str,
    pub steps: &'static [Step],
    /// How many of the first moves must lie near the centre: the first on it, and each within one more cell.
    central_moves: usize,
}

const fn step(stones: usize, seat: Side, choices: &'static [Choice]) -> Step {
    Step { stones, seat, choices }
}

const SWAP: &[Choice] = &[TakeBlack, TakeWhite];

pub(crate) const SWAP2: &OpeningRule = &OpeningRule {
    name: "swap2",
    central_moves: 0,
    steps: &[
        step(0, Black, &[Place(3)]),
        step(3, White, &[TakeBlack, TakeWhite, Place(2)]),
        step(5, Black, SWAP),
    ],
};

const RIF: &OpeningRule = &OpeningRule {
    name: "rif",
    central_moves: 3,
    steps: &[
        step(0, Black, &[Place(3)]),
        step(3, White, SWAP),
        step(3, White, &[Place(1)]),
        step(4, Black, &[Offer(Some(2))]),
    ],
};

/// The rule itself sets no limit to the declared number.
const YAMAGUCHI: &OpeningRule = &OpeningRule {
    name: "yamaguchi",
    central_moves: 3,
    steps: &[
        step(0, Black, &[Place(3)]),
        step(3, Black, &[Declare(16)]),
        step(3, White, SWAP),
        step(3, White, &[Place(1)]),
        step(4, Black, &[Offer(None)]),
    ],
};

pub(crate) const SOOSYRV: &OpeningRule = &OpeningRule {
    name: "soosyrv-8",
    central_moves: 3,
    steps: &[
        step(0, Black, &[Place(3)]),
        step(3, White, SWAP),
        step(3, White, &[Place(1)]),
        step(4, White, &[Declare(8)]),
        step(4, Black, SWAP),
        step(4, Black, &[Offer(None)]),
    ],
};

const TARAGUCHI: &OpeningRule = &OpeningRule {
    name: "taraguchi-10",
    central_moves: 5,
    steps: &[
        step(0, Black, &[Place(1)]),
        step(1, White, SWAP),
        step(1, White, &[Place(1)]),
        step(2, Black, SWAP),
        step(2, Black, &[Place(1)]),
        step(3, White, SWAP),
        step(3, White, &[Place(1)]),
        step(4, Black, &[TakeBlack, TakeWhite, Offer(Some(10))]),
        step(4, Black, &[Place(1)]),
        step(5, White, SWAP),
    ],
};

impl OpeningRule {
    pub const ALL: [&OpeningRule; 5] = [SWAP2, RIF, YAMAGUCHI, SOOSYRV, TARAGUCHI];

    /// Reads a name in any letter case.
    pub fn named(text: &str) -> Result<&'static OpeningRule> {
        let name = text.trim().to_lowercase().replace(['õ', 'ö'], "y").replace("soosorv", "soosyrv");
        // Without their numbers, these names belong to older rules.
        for (older, offers, rule) in [("soosyrv", 4, SOOSYRV), ("taraguchi", 5, TARAGUCHI)] {
            let ours = rule.name;
            ensure!(
                name != older,
                "which do you mean: {older}, which has {offers} offers, or {ours}? Pentad plays only {ours}"
            );
        }
        let is_named = |rule: &&OpeningRule| rule.name.replace('-', "") == name.replace(['-', '_', ' '], "");
        let names = OpeningRule::ALL.map(|rule| rule.name).join(", ");
        let rule = OpeningRule::ALL.into_iter().find(is_named);
        rule.with_context(|| format!("unknown opening rule {text:?}; they are {names}"))
    }

    /// Whether tournaments play renju with it.
    pub fn is_for_renju(&self) -> bool {
        self.central_moves > 0
    }

    /// Of the boards on which it can be played.
    pub fn least_side(&self) -> u8 {
        if self.is_for_renju() { 9 } else { 1 }
    }

    /// The rule that goes with it in `game`, or in gomoku if none is named.
    pub fn implied_rule(&self, game: Option<Variant>) -> Option<Rule> {
        (self.is_for_renju() && game.is_none_or(|game| game.is_gomoku())).then_some(Rule::Renju)
    }

    /// How far from the centre the move of this number may be placed, if that is limited.
    pub fn reach(&self, number: usize) -> Option<u8> {
        (number <= self.central_moves).then(|| number as u8 - 1)
    }

    /// The most fifth moves that it asks for without a declaration.
    pub fn fixed_offers(&self) -> Option<usize> {
        self.steps
            .iter()
            .find_map(|step| if let Some(Offer(count)) = step.other_choice() { count } else { None })
    }

    /// The most fifth moves that can be declared, if the rule has a declaration.
    pub fn most_declared(&self) -> Option<usize> {
        self.steps
            .iter()
            .find_map(|step| if let Some(Declare(most)) = step.other_choice() { Some(most) } else { None })
    }

    /// The first step that begins with `stones` on the board. Refuses a board with nothing to decide.
    pub fn step_at(&self, variant: Variant, stones: usize) -> Result<&'static Step> {
        // Opening rules even out gomoku's first move. The other games have none.
        ensure!(variant.is_gomoku(), "{} is an opening of gomoku", self.name);
        self.steps.iter().find(|step| step.stones == stones).with_context(|| {
            let mut counts = self.steps.iter().map(|step| step.stones.to_string()).dedup().collect_vec();
            let last = counts.pop().unwrap_or_default();
            format!("{} decides at {} or {last} stones, not at {stones}", self.name, counts.join(", "))
        })
    }
}
