//! What the standings know of one engine, apart from its score.

use std::collections::BTreeMap;

use super::EngineSettings;
use super::forfeit::Cause;
use super::schedule::GameNumber;

pub(super) struct Entrant {
    pub name: String,
    /// `None` if it is known only from another manager's games.
    pub settings: Option<EngineSettings>,
    pub about: Option<String>,
    pub forfeits: BTreeMap<Cause, Incidents>,
    pub stray_lines: Incidents,
}

impl Entrant {
    pub fn new(name: &str) -> Entrant {
        let (forfeits, stray_lines) = Default::default();
        Entrant { name: name.to_owned(), settings: None, about: None, forfeits, stray_lines }
    }
}

/// How often something happened, and its first time in the schedule.
#[derive(Clone, Default)]
pub(crate) struct Incidents {
    pub count: u64,
    pub first: Option<(GameNumber, String)>,
}

impl Incidents {
    pub(super) fn add(&mut self, count: u64, game: GameNumber, text: &str) {
        self.count = self.count.saturating_add(count);
        let this = (game, text.to_owned());
        if self.first.as_ref().is_none_or(|first| this < *first) {
            self.first = Some(this);
        }
    }
}
