//! `pentad verify`: checks a proof.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::output::{print_json, print_lines};
use crate::app::files::STANDARD_STREAM;
use crate::proof::{Claim, Proof};
use crate::report::counted;
use crate::rules::notation::{FirstRow, Notation};
use crate::verify::{Verified, verify};

#[derive(clap::Args)]
#[command(after_help = "The exit status is 0 only for a whole, sound proof.")]
pub(super) struct Options {
    /// A file from `pentad prove`, or - for stdin
    file: PathBuf,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Where row 1 is, in the moves that are printed: at the top, or at the bottom as players count
    #[arg(long, value_name = "top|bottom", env = "PENTAD_FIRST_ROW", default_value = "top")]
    first_row: FirstRow,
}

/// A claim's fields in the JSON of `verify` and of `prove`.
#[derive(Default, Serialize)]
pub(super) struct ClaimJson {
    rule: Option<String>,
    size: Option<String>,
    moves: Option<String>,
    winner: Option<String>,
}

impl ClaimJson {
    pub fn new(claim: &Claim, first_row: FirstRow) -> ClaimJson {
        let setting = claim.setting();
        ClaimJson {
            rule: Some(setting.rule().to_string()),
            size: Some(setting.size().to_string()),
            moves: Some(Notation::new(setting, first_row).pos(claim.position.stones())),
            winner: Some(claim.winner_name()),
        }
    }
}

/// What there is to say of a sound proof.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Figures {
    positions: Option<usize>,
    plies: Option<usize>,
    bytes: Option<usize>,
}

impl Figures {
    pub fn new(proof: &Proof, verified: &Verified, bytes: usize) -> Figures {
        Figures {
            positions: Some(proof.strategy.all_answers().len()),
            plies: Some(verified.plies),
            bytes: Some(bytes),
        }
    }

    pub fn describe(self) -> Option<String> {
        let Figures { positions, plies, bytes } = self;
        let (positions, plies) = (counted(positions? as u64, "position"), plies?);
        Some(format!("The game ends within {plies} plies. The proof has {positions} in {} bytes.", bytes?))
    }
}

#[derive(Default, Serialize)]
struct Json {
    format: &'static str,
    version: u32,
    valid: bool,
    #[serde(flatten)]
    claim: ClaimJson,
    #[serde(flatten)]
    figures: Figures,
    /// The moves from the empty board to the hole.
    hole: Option<Vec<String>>,
    error: Option<String>,
}

/// As in `black wins after h8 i9 (freestyle, 15x15)`.
pub(super) fn describe_claim(claim: &Claim, first_row: FirstRow) -> String {
    let (setting, winner) = (claim.setting(), claim.winner_name());
    let start = match Notation::new(setting, first_row).line(claim.position.stones()) {
        moves if moves.is_empty() => "from the empty board".to_owned(),
        moves => format!("after {moves}"),
    };
    format!("{winner} wins {start} ({}, {})", setting.rule(), setting.size())
}

/// A proof, and the bytes of its file.
pub(super) fn read_proof(path: &Path) -> Result<(Proof, usize)> {
    let mut bytes = Vec::new();
    match path == Path::new(STANDARD_STREAM) {
        true => _ = io::stdin().read_to_end(&mut bytes)?,
        false => bytes = fs::read(path)?,
    }
    Ok((Proof::from_bytes(&bytes)?, bytes.len()))
}

pub(super) fn check(proof: &Proof, first_row: FirstRow) -> Result<Verified> {
    verify(proof).map_err(|hole| anyhow!(hole.describe(Notation::new(proof.claim.setting(), first_row))))
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (mut json, first_row) =
        (Json { format: "pentad-verification", version: 1, ..Json::default() }, options.first_row);
    let checked = read_proof(&options.file).and_then(|(proof, bytes)| {
        let notation = Notation::new(proof.claim.setting(), first_row);
        json.claim = ClaimJson::new(&proof.claim, first_row);
        let verified = verify(&proof).map_err(|hole| {
            json.hole = Some(hole.line.iter().map(|&point| notation.name_or_pass(point)).collect());
            anyhow!(hole.describe(notation))
        })?;
        json.figures = Figures::new(&proof, &verified, bytes);
        Ok(format!("Verified: {}.", describe_claim(&proof.claim, first_row)))
    });
    (json.valid, json.error) = (checked.is_ok(), checked.as_ref().err().map(|why| format!("{why:#}")));
    let printed = match &checked {
        _ if options.json => print_json(&json),
        Ok(verdict) => print_lines([verdict.clone()].into_iter().chain(json.figures.describe())),
        Err(_) => Ok(()),
    };
    // A closed pipe must not turn a refusal into a success.
    checked.with_context(|| options.file.display().to_string()).and(printed)
}
