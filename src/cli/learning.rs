//! The commands that measure and improve the engine.

mod bench;
mod openings;
mod selfplay;
mod train;
mod tune;
mod work_options;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Generate balanced gomoku openings
    Openings(openings::Options),
    /// Play the engine against itself, for training
    Selfplay(selfplay::Options),
    /// Train a network on self-play games
    Train(train::Options),
    /// Tune the search's parameters by self-play
    Tune(tune::Options),
    /// Measure the search's speed, and print its node signature
    Bench(bench::Options),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Openings(options) => openings::run(&options),
            Command::Selfplay(options) => selfplay::run(&options),
            Command::Train(options) => train::run(&options),
            Command::Tune(options) => tune::run(&options),
            Command::Bench(options) => bench::run(&options),
        }
    }
}
