//! What `pentad prove` prints.

use std::time::Duration;

use serde::Serialize;

use crate::cli::verify::{ClaimJson, Figures, describe_claim};
use crate::proof::Claim;
use crate::prove::{Book, Defences, Limit, Line, Outcome, Prover, Work, position_after};
use crate::report::counted;
use crate::rules::notation::Notation;
use crate::rules::{Game, Point};

/// Its fields are those of the JSON form.
#[derive(Serialize)]
pub(super) struct Summary {
    format: &'static str,
    version: u32,
    pub result: Outcome,
    #[serde(flatten)]
    claim: ClaimJson,
    #[serde(flatten)]
    pub figures: Figures,
    limit: Option<String>,
    defences: Option<DefencesJson>,
    #[serde(flatten)]
    pub library: Option<LibraryReport>,
    nodes: u64,
    processor_seconds: f64,
    #[serde(skip)]
    claim_in_words: String,
}

#[derive(Serialize)]
struct DefencesJson {
    /// From the empty board.
    after: String,
    closed: usize,
    open: Vec<String>,
    holding: Option<String>,
}

/// What is wrong with a library. Lines are from the empty board.
#[derive(Default, Serialize)]
pub(super) struct LibraryReport {
    holes: Vec<Holes>,
    unproved: Vec<Unproved>,
}

/// The defences after a line that the library does not answer, and that one job does not beat.
#[derive(Serialize)]
struct Holes {
    after: String,
    defences: Vec<String>,
}

#[derive(Serialize)]
struct Unproved {
    /// It ends with the library's move.
    line: String,
    result: Outcome,
    holding: Option<String>,
}

/// Names the moves of one claim.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub claim: &'a Claim,
    pub notation: Notation,
}

impl Names<'_> {
    fn line(self, line: &Line) -> String {
        let start = self.claim.position.stones().iter().copied().map(Some);
        self.notation.line_with_passes(&start.chain(line.iter().copied()).collect::<Line>())
    }

    fn holding(self, defences: &Defences) -> Option<String> {
        defences.holding.map(|point| self.notation.name(point))
    }

    /// For the progress bar.
    pub fn progress(self, defences: &Defences, work: Work) -> String {
        let hardest =
            defences.open.first().map(|&point| format!(", and the hardest is {}", self.notation.name(point)));
        let (after, hardest) = (self.line(&defences.line), hardest.unwrap_or_default());
        format!("defences to {after} are closed{hardest}; {} M nodes", work.nodes / 1_000_000)
    }
}

impl LibraryReport {
    /// `lines` lead to the library's moves.
    pub fn new(prover: &mut Prover, library: &dyn Book, lines: &[Line], names: Names) -> LibraryReport {
        let (mut report, claim) = (LibraryReport::default(), names.claim);
        let start = (claim.position.turn() != claim.winner).then(Line::new);
        for line in start.iter().chain(lines) {
            let (result, defences) = prover.status(line);
            let mut position = position_after(claim, line);
            let mut is_unanswered = |&point: &Point| {
                position.play(point);
                let is_unanswered = position.ending().is_some() || library.moves(&position).is_empty();
                position.undo(point);
                is_unanswered
            };
            let holes: Vec<Point> =
                defences.open.iter().chain(&defences.holding).copied().filter(&mut is_unanswered).collect();
            if !holes.is_empty() {
                report.holes.push(Holes { after: names.line(line), defences: names.notation.names(&holes) });
            }
            if result != Outcome::Proved && !line.is_empty() {
                report.unproved.push(Unproved {
                    line: names.line(line),
                    result,
                    holding: names.holding(&defences),
                });
            }
        }
        report
    }

    fn text(&self) -> Vec<String> {
        let holes = self
            .holes
            .iter()
            .map(|it| format!("The book has no answer after {} to {}", it.after, it.defences.join(" ")));
        let unproved =
            self.unproved.iter().map(|Unproved { line, result, holding }| match (result, holding) {
                (_, Some(holding)) => format!("The book's {line} does not win: {holding} holds"),
                (Outcome::Disproved, _) => format!("The book's {line} does not win"),
                _ => format!("The book's {line} is not proved"),
            });
        holes.chain(unproved).collect()
    }
}

impl Summary {
    pub fn new(
        names: Names,
        (result, defences): (Outcome, Defences),
        limit: Option<Limit>,
        work: Work,
    ) -> Summary {
        let has_defences = defences.closed > 0 || !defences.open.is_empty() || defences.holding.is_some();
        Summary {
            format: "pentad-proof-search",
            version: 1,
            result,
            claim: ClaimJson::new(names.claim, names.notation.first_row),
            figures: Figures::default(),
            limit: limit.filter(|_| result == Outcome::Unknown).map(|limit| limit.to_string()),
            defences: has_defences.then(|| DefencesJson {
                after: names.line(&defences.line),
                closed: defences.closed,
                open: names.notation.names(&defences.open),
                holding: names.holding(&defences),
            }),
            library: None,
            nodes: work.nodes,
            processor_seconds: work.seconds,
            claim_in_words: describe_claim(names.claim, names.notation.first_row),
        }
    }

    pub fn text(&self) -> Vec<String> {
        let mut lines = self.library.as_ref().map(LibraryReport::text).unwrap_or_default();
        let (claim, result) = (&self.claim_in_words, self.result);
        lines.push(match (result, &self.limit) {
            (Outcome::Proved, _) => format!("{result}: {claim}."),
            (Outcome::Disproved, _) => format!("{result}: it is false that {claim}."),
            (Outcome::Unknown, Some(limit)) => format!("{result}: whether {claim}. The limit was {limit}."),
            (Outcome::Unknown, None) => {
                format!("{result}: whether {claim}. --fill searches beyond the book.")
            }
        });
        match &self.defences {
            Some(DefencesJson { holding: Some(holding), .. }) => {
                lines.push(format!("The defence {holding} holds."))
            }
            Some(DefencesJson { after, closed, open, .. }) if !open.is_empty() => {
                let all = counted((closed + open.len()) as u64, "defence");
                lines.push(format!(
                    "After {after}, {closed} of {all} are closed. Open, the hardest first: {}",
                    open.join(" ")
                ));
            }
            _ => {}
        }
        lines.extend(self.figures.describe());
        let time = humantime::format_duration(Duration::from_secs(self.processor_seconds.round() as u64));
        lines
            .extend((self.nodes > 0).then(|| {
                format!("The search has taken {} nodes, and {time} of processor time.", self.nodes)
            }));
        lines
    }
}
