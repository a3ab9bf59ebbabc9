//! `pentad train`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::options::work::{WorkOptions, progress_bar};
use super::output::{print_json, tell};
use crate::learn::train::{Epoch, Event, Training};

const HEADINGS: &str = "epoch   value (validation)   policy (validation)   best move found";

#[derive(clap::Args)]
pub(super) struct Options {
    /// Files from `pentad selfplay`
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// The network to write. FILE.checkpoint is kept beside it, and the same command resumes from that
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from the weights of a network, or of another run's checkpoint
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Change a network from version 1 to the squared activation. It takes millions of positions to adapt
    #[arg(long, requires = "from")]
    squared: bool,
    /// Passes over the games
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.01)]
    rate: f32,
    /// The share of each value target that comes from later in the game, from 0 to 1
    #[arg(long, default_value_t = 0.7)]
    lookahead: f32,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let Options { squared, epochs, rate, lookahead, .. } = *options;
    ensure!((0.0..=1.0).contains(&rate), "--rate must be from 0 to 1");
    ensure!((0.0..=1.0).contains(&lookahead), "--lookahead must be from 0 to 1");
    let (data, start) = (options.data.clone(), options.from.clone());
    let training = Training { data, start, squared, epochs, rate, lookahead, seed: options.work.seed };
    let mut checkpoint = options.out.clone().into_os_string();
    checkpoint.push(".checkpoint");
    let is_anothers = options.out.exists() && !Path::new(&checkpoint).exists();
    ensure!(!is_anothers, "{} exists, and is not from this run; give another --out", options.out.display());

    let bar = progress_bar(0).with_message("positions");
    // A closed stdout is no reason to lose hours of training.
    let print =
        |text: String| drop((!options.work.json).then(|| bar.suspend(|| writeln!(io::stdout(), "{text}"))));
    let listen = |event: Event| match event {
        Event::Loaded { games, repeats, training, validation } => {
            if repeats > 0 {
                bar.suspend(|| {
                    tell(&format!(
                        "note: {repeats} games stand in the files more than once; each counts once"
                    ))
                });
            }
            let validation = match validation {
                0 => "and too few to validate on; ignore those columns".into(),
                _ => format!("{validation} for validation"),
            };
            print(format!("{games} games: {training} positions for training, {validation}\n{HEADINGS}"));
        }
        Event::Progress(done, total) => {
            bar.set_length(total);
            bar.set_position(done);
        }
        Event::Finished(epoch) => print(table_row(epoch)),
    };
    let epochs = options.work.on_pool(|| training.run(&options.out, checkpoint.as_ref(), listen))?;
    drop(bar);
    if options.work.json { print_json(&json!({ "epochs": epochs })) } else { Ok(()) }
}

fn table_row(epoch: &Epoch) -> String {
    let Epoch {
        epoch,
        training_value,
        training_policy,
        validation_value,
        validation_policy,
        validation_accuracy,
    } = epoch;
    format!(
        "{epoch:5}   {training_value:.5}  ({validation_value:.5})   {training_policy:.4}     ({validation_policy:.4})   {:14.1}%",
        100.0 * validation_accuracy
    )
}
