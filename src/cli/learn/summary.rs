//! A run's generations, as tables and as JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json, to_value};

use crate::cli::output::print_json;
use crate::cli::training::train::{LOSS_HEADINGS, loss_row};
use crate::learn::generations::{Folder, Generation, Stage, State};
use crate::statistics::Pentanomial;

const GAIN_HEADINGS: &str =
    "generation      games    positions    hours   test games   Elo (95%)              result";

pub(super) fn print(state: &State, folder: &Folder, json: bool) -> Result<()> {
    if json {
        return print_json(&describe(state)?);
    }
    let mut lines: Vec<String> = state.generations.iter().flat_map(loss_rows).collect();
    if !lines.is_empty() {
        lines.insert(0, format!("generation  {LOSS_HEADINGS}"));
        lines.push(String::new());
    }
    lines.push(GAIN_HEADINGS.into());
    lines.extend(state.generations.iter().filter(|generation| generation.games > 0).map(gain_row));
    let origin = match state.best() {
        0 => "the network that the run began with".into(),
        number => format!("generation {number}"),
    };
    lines.push(format!(
        "\n{} is {origin}. The curves are in {}",
        folder.best().display(),
        folder.curves().display()
    ));
    if let Generation { number, stage: Stage::Training | Stage::Testing, .. } = state.current() {
        lines.push(format!("Generation {number} is unfinished; the next run goes on with it"));
    }
    Ok(writeln!(io::stdout(), "{}", lines.join("\n"))?)
}

/// What a generation has just done.
pub(super) fn news(generation: &Generation) -> String {
    let Generation { number, games, positions, training_positions, seconds, .. } = generation;
    let deed = match generation.stage {
        Stage::Playing | Stage::Training => {
            format!("played {games} games with {positions} positions in {:.0} s", seconds.playing)
        }
        Stage::Testing => format!("trained on {training_positions} positions in {:.0} s", seconds.training),
        verdict => {
            let rules =
                generation.test.0.iter().map(|(rule, &pairs)| format!("\n  {rule:14}{}", gain(pairs)));
            let (pairs, rules) = (generation.test.total(), rules.collect::<String>());
            let games = 2 * pairs.pairs();
            format!(
                "{verdict}, with {} Elo over {games} games in {:.0} s{rules}",
                gain(pairs),
                seconds.testing
            )
        }
    };
    format!("Generation {number}: {deed}")
}

fn loss_rows(generation: &Generation) -> impl Iterator<Item = String> {
    generation.epochs.iter().map(|epoch| format!("{:10}  {}", generation.number, loss_row(epoch)))
}

fn gain_row(generation: &Generation) -> String {
    let Generation { number, games, positions, seconds, .. } = generation;
    let hours = (seconds.playing + seconds.training + seconds.testing) / 3600.0;
    let (pairs, stage) = (generation.test.total(), generation.stage);
    format!(
        "{number:10} {games:10} {positions:12} {hours:8.2} {:12}   {:22} {stage}",
        2 * pairs.pairs(),
        gain(pairs)
    )
}

fn gain(pairs: Pentanomial) -> String {
    let [low, high] = pairs.elo_interval();
    if pairs.pairs() == 0 { String::new() } else { format!("{:+.0} ({low:+.0} to {high:+.0})", pairs.elo()) }
}

/// The state, with what follows from it. An Elo that is infinite or unknown is `null`.
fn describe(state: &State) -> Result<Value> {
    let mut value = to_value(state)?;
    value["best"] = json!(state.best());
    for (index, generation) in state.generations.iter().enumerate() {
        let (pairs, entry) = (generation.test.total(), &mut value["generations"][index]);
        entry["test_games"] = json!(2 * pairs.pairs());
        entry["elo"] = json!(pairs.elo());
        entry["elo_interval"] = json!(pairs.elo_interval());
    }
    Ok(value)
}
