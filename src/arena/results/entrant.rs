//! What the standings know of one engine, apart from its score.

use std::collections::BTreeMap;

use crate::arena::EngineSettings;
use crate::records::results::Cause;
use crate::report::tournament::Incidents;

pub(crate) struct Entrant {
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
