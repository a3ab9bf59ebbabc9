//! The action `prove`.

use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::request::Request;
use super::tree::GameTree;
use crate::app::json::{self, objects};
use crate::engine::Engine;
use crate::platform::time::Instant;
use crate::proof::Claim;
use crate::prove::{Attempt, Defences, Outcome, position_after};
use crate::records::unfold_proof;
use crate::rules::notation::Notation;
use crate::rules::{Point, Side};
use crate::search::{Limits, Stop};

const USUAL_TIME: Duration = Duration::from_secs(60);
const PROGRESS_GAP: Duration = Duration::from_millis(200);
const MOST_BYTES: usize = 256 << 20;

objects! {
    ProofSearch {
        result: Outcome, winner: json::Side, nodes: u64,
        /// The defences are those after these moves.
        after: Vec<String>,
        lost: Vec<String>, open: Vec<String>, holding: Option<String>,
    }
    ProofResult {
        #[serde(flatten)] search: ProofSearch, limit: Option<&'static str>,
        tree: Option<GameTree>, base64: Option<String>, warnings: Vec<String>,
    }
}

pub(super) fn prove(
    request: &Request,
    engine: &mut Engine,
    stop: &Stop,
    mut progress: impl FnMut(ProofSearch),
) -> Result<ProofResult> {
    let ((record, position), first_row) = (request.position()?, request.first_row()?);
    let usual_winner = if position.stones().is_empty() { Side::Black } else { !position.turn() };
    let claim = Claim::new(position, request.side.map_or(usual_winner, Side::from))?;
    let limits = request.limits(Limits::default().with_turn_time(USUAL_TIME), stop)?;
    let (mut attempt, notation) =
        (Attempt::new(claim.clone(), &engine.gomoku().network()), record.notation(first_row));
    let (started, mut told) = (Instant::now(), None::<Instant>);
    let limit = loop {
        let reached = [
            ("stopped", stop.is_raised()),
            ("time", limits.turn_time.is_some_and(|time| started.elapsed() >= time)),
            ("nodes", limits.nodes.is_some_and(|nodes| attempt.nodes() >= nodes)),
            ("memory", attempt.bytes() > MOST_BYTES),
        ];
        if attempt.outcome() != Outcome::Unknown {
            break None;
        } else if let Some((limit, _)) = reached.into_iter().find(|limit| limit.1) {
            break Some(limit);
        } else if told.is_none_or(|told| told.elapsed() >= PROGRESS_GAP) {
            told = Some(Instant::now());
            progress(describe(&attempt, &claim, notation));
        }
        attempt.advance(stop)?;
    };
    let (mut tree, mut base64, mut warnings) = (None, None, Vec::new());
    if attempt.outcome() == Outcome::Proved {
        let (proof, file) = attempt.proof()?;
        base64 = record.name_of_moves(first_row).map(|_| BASE64_STANDARD.encode(file));
        tree =
            Some(GameTree::of(&unfold_proof(&proof, record, &request.hints()?, &mut warnings)?, first_row));
    }
    let warnings = warnings.iter().map(ToString::to_string).collect();
    Ok(ProofResult { search: describe(&attempt, &claim, notation), limit, tree, base64, warnings })
}

fn describe(attempt: &Attempt, claim: &Claim, notation: Notation) -> ProofSearch {
    let Defences { line, closed, open, holding } = attempt.defences();
    let position = position_after(claim, &line);
    let is_lost = |point: &Point| closed > 0 && !open.contains(point) && position.foul(*point).is_none();
    ProofSearch {
        result: attempt.outcome(),
        winner: claim.winner.into(),
        nodes: attempt.nodes(),
        after: line.iter().flatten().map(|&point| notation.name(point)).collect(),
        lost: notation.names(&position.open_points().filter(is_lost).collect::<Vec<_>>()),
        open: notation.names(&open),
        holding: holding.map(|point| notation.name(point)),
    }
}
