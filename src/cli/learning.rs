//! The commands that measure and improve the engine.

mod bench;
mod book;
mod openings;
mod selfplay;
mod solve;
mod train;
mod tune;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Prove who wins: exactly in tictactoe and connect4, and by a forced win in gomoku
    Solve(solve::Options),
    /// Generate Connect Four's opening book
    Book(book::Options),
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
            Command::Solve(options) => solve::run(&options),
            Command::Book(options) => book::run(&options),
            Command::Openings(options) => openings::run(&options),
            Command::Selfplay(options) => selfplay::run(&options),
            Command::Train(options) => train::run(&options),
            Command::Tune(options) => tune::run(&options),
            Command::Bench(options) => bench::run(&options),
        }
    }
}
