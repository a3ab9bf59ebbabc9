//! The `pentad` command line: one file for each command.

mod analyse;
mod convert;
mod engine_options;
mod game_options;
mod learning;
mod matches;
mod output;
mod play;
mod record_options;
mod report;
mod search_options;
mod show;
mod sprt_options;
mod tournaments;
mod work_options;

use std::fmt;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Gomoku, tic-tac-toe and Connect Four: play, analyse, run tournaments and train.
#[derive(Parser)]
#[command(name = "pentad", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play(play::Options),
    /// Show the best lines of a position, or review a game
    #[command(alias = "analyze")]
    Analyse(analyse::Options),
    #[command(flatten)]
    Tournaments(tournaments::Command),
    #[command(flatten)]
    Learning(learning::Command),
}

/// Wrong usage that clap cannot see. It ends the program with clap's status, 2.
#[derive(Debug)]
struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Runs the `pentad` program on this process's arguments.
pub fn run() -> ExitCode {
    env_logger::init();
    let result = match Arguments::parse().command {
        Command::Play(options) => play::run(&options),
        Command::Analyse(options) => analyse::run(&options),
        Command::Tournaments(command) => command.run(),
        Command::Learning(command) => command.run(),
    };
    match result {
        Err(error) if !reader_left(&error) => {
            output::tell(&format!("error: {error:#}"));
            if error.is::<Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A closed pipe, as after `| head`, is no failure of ours.
fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
