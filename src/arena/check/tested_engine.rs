//! The engine under test, and what the checks so far have learnt about it.

use std::path::Path;
use std::time::Duration;

use super::finding::Fault;
use crate::arena::Program;
use crate::rules::{Rule, Size};

pub(crate) struct TestedEngine {
    pub program: Program,
    /// The rules that it claims to play. The first is used wherever a check needs just any.
    pub claims: Vec<Rule>,
    pub size: Size,
    /// How long a reply may take, where the clock is not what is being checked.
    pub patience: Duration,
}

/// What one check tells the later ones, so that one mistake is reported once.
#[derive(Default)]
pub(super) struct Knowledge {
    pub about: Option<String>,
    /// Whether lines are sent with LF alone, and not with the protocol's CRLF.
    pub sends_lf: bool,
    pub answers_info: bool,
    /// The first fault of each kind that a lenient manager overlooks, and that so ends no dialogue.
    pub slips: Vec<Fault>,
}

/// The rule and the size that Gomocup's judge reads in a name such as `pbrain-x_renju-15.exe`.
pub(crate) fn claims_in_name(program: &Path) -> (Option<Rule>, Option<Size>) {
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.trim_end_matches(".exe").trim_end_matches("64").trim_end_matches(['_', '-']);
    let suffix = name.rsplit_once('_').map_or("", |(_, suffix)| suffix);
    let (rule, side) = suffix.split_once('-').unwrap_or((suffix, suffix));
    let rule =
        ["freestyle", "standard", "renju", "caro"].contains(&rule).then(|| rule.parse().ok()).flatten();
    (rule, ["15", "20"].contains(&side).then(|| side.parse().ok()).flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_can_claim_a_rule_and_a_size() {
        let (renju, fifteen) = (Some(Rule::Renju), Some(Size::square(15)));
        for (name, claims) in [
            ("a_b/pbrain-x_Renju-1564.exe", (renju, fifteen)),
            ("pbrain-x_renju", (renju, None)),
            ("pbrain-x_15.exe", (None, fifteen)),
            ("pbrain-x_4", (None, None)),
            ("pbrain-renju", (None, None)),
        ] {
            assert_eq!(claims_in_name(name.as_ref()), claims, "{name}");
        }
    }
}
