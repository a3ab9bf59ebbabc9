//! `pentad params`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::output::print_json;
use crate::engine::parameters;
use crate::search::Parameter;

const UNITS: &str = "Depths are in sixteenths of a ply, scores in two-hundredths of a logit, and policy and \
                     surprise in sixty-fourths of a bit.";

#[derive(clap::Args)]
#[command(after_help = UNITS)]
pub(super) struct Options {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    if options.json {
        return print_json(&json!({ "parameters": Vec::from_iter(parameters::all()) }));
    }
    let mut out = io::stdout().lock();
    writeln!(out, "{:30} {:>6} {:>6} {:>7} {:>5}", "name", "value", "min", "max", "step")?;
    for Parameter { name, value, min, max, step, description } in parameters::all() {
        writeln!(out, "{name:30} {value:6} {min:6} {max:7} {step:5}  {description}")?;
    }
    Ok(writeln!(out, "\n{UNITS}")?)
}
