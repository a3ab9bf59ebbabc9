//! `pentad train`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cli::options::work::{ThreadsOption, progress_bar};
use crate::cli::output::{print_json, tell};
use crate::gomoku::nnue::Network;
use crate::learn::train::{Epoch, Event, Recipe, Start, Training, Yardstick};

pub(in crate::cli) const LOSS_HEADINGS: &str =
    "epoch   value (validation)   policy (validation)   best move found";

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// Files from `pentad selfplay`. They replace a recipe's own games
    #[arg(required_unless_present = "recipe", value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// The network to write. FILE.checkpoint is kept beside it, and the same command resumes from that
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A TOML file that states the run. Each flag below replaces its key of the same name
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Start from the weights of a network, or of another run's checkpoint
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the games [default: 1 with --from, or else 6]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The highest learning rate [default: 0.0006 with --from, or else 0.01]
    #[arg(long)]
    rate: Option<f32>,
    /// The share of each value target that comes from later in the game [default: 0.8 with --from, or else 0.7]
    #[arg(long)]
    lookahead: Option<f32>,
    /// The same seed gives the same random choices [default: 1]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadsOption,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = self.recipe.as_deref().map(Recipe::read).transpose()?.unwrap_or_default();
        if !self.data.is_empty() {
            (recipe.data, recipe.selfplay) = (self.data.clone(), None);
        }
        let has_games = !recipe.data.is_empty() || recipe.selfplay.is_some();
        ensure!(has_games, "the recipe has neither `data` nor `[selfplay]`, so name some files of games");
        Ok(Recipe {
            from: self.from.clone().map(Start::File).or(recipe.from),
            epochs: self.epochs.or(recipe.epochs),
            rate: self.rate.or(recipe.rate),
            lookahead: self.lookahead.or(recipe.lookahead),
            seed: self.seed.unwrap_or(recipe.seed),
            ..recipe
        })
    }

    fn beside_out(&self, extension: &str) -> PathBuf {
        let mut name = self.out.clone().into_os_string();
        name.push(extension);
        name.into()
    }
}

pub(in crate::cli) fn run(options: &Options) -> Result<()> {
    let (recipe, checkpoint) = (options.recipe()?, options.beside_out(".checkpoint"));
    let training = Training::new(&recipe)?;
    let is_anothers = options.out.exists() && !checkpoint.exists();
    ensure!(!is_anothers, "{} exists, and is not from this run; give another --out", options.out.display());

    let mut played = Vec::new();
    if let Some(selfplay) = training.selfplay()? {
        let (bar, path) = (progress_bar(selfplay.games).with_message("games"), options.beside_out(".games"));
        options.threads.on_pool(|| selfplay.run(&path, |totals| bar.set_position(totals.games)))?;
        played.push(path);
    }

    let bar = progress_bar(0).with_message("positions");
    // A closed stdout is no reason to lose hours of training.
    let print =
        |text: String| drop((!options.json).then(|| bar.suspend(|| writeln!(io::stdout(), "{text}"))));
    let listen = |event: Event| match event {
        Event::Loaded { games, repeats, training, validation } => {
            if repeats > 0 {
                let note =
                    format!("note: {repeats} games stand in the files more than once; each counts once");
                bar.suspend(|| tell(&note));
            }
            let validation = match validation {
                0 => "and too few to validate on; ignore those columns".into(),
                _ => format!("{validation} for validation"),
            };
            print(format!("{games} games: {training} positions for training, {validation}\n{LOSS_HEADINGS}"));
        }
        Event::Progress(done, total) => {
            bar.set_length(total);
            bar.set_position(done);
        }
        Event::Finished(epoch) => print(loss_row(epoch)),
    };
    let epochs = options.threads.on_pool(|| training.run(&played, &options.out, &checkpoint, listen))?;
    drop(bar);
    let measures =
        options.threads.on_pool(|| Ok(Yardstick::built_in().measure(&Network::read(&options.out)?)))?;
    if options.json {
        return print_json(&json!({ "epochs": epochs, "yardstick": measures }));
    }
    Ok(writeln!(io::stdout(), "\n{}", super::yardstick::table(&measures))?)
}

pub(in crate::cli) fn loss_row(epoch: &Epoch) -> String {
    let value = format!("{:.5}  ({:.5})", epoch.training_value, epoch.validation_value);
    let policy = format!("{:.4}     ({:.4})", epoch.training_policy, epoch.validation_policy);
    format!("{:5}   {value}   {policy}   {:14.1}%", epoch.epoch, 100.0 * epoch.validation_accuracy)
}
