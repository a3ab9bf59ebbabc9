//! The flags of the sequential test, shared by `match` and `report`.

use anyhow::{Context, Result};

use crate::arena::Hypotheses;
use crate::cli::usage::Usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Sequential test")]
pub(in crate::cli) struct SprtOptions {
    /// Test whether the first engine is ELO0 or ELO1 ahead of the second, as in 0,10
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = bounds)]
    sprt: Option<[f64; 2]>,
    /// The chance of accepting ELO1 when ELO0 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The chance of accepting ELO0 when ELO1 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

fn bounds(text: &str) -> Result<[f64; 2]> {
    let (elo0, elo1) = text.split_once(',').context("write two Elo differences, as in 0,10")?;
    Ok([elo0.trim().parse()?, elo1.trim().parse()?])
}

impl SprtOptions {
    pub fn hypotheses(&self) -> Result<Option<Hypotheses>> {
        let hypotheses = self.sprt.map(|bounds| Hypotheses::new(bounds, self.alpha, self.beta));
        hypotheses.transpose().context(Usage("--sprt".into()))
    }
}
