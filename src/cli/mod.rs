//! The `pentad` command line: one file for each command.

mod advice;
mod analyse;
mod api;
mod bench;
mod book;
mod check;
mod convert;
mod database;
mod experiment;
mod learn;
mod matches;
mod openings;
mod options;
mod output;
mod params;
mod play;
mod prove;
mod puzzles;
mod report;
mod show;
mod solve;
mod training;
mod tune;
mod usage;
mod verify;
mod web;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::platform::threads::on_deep_stack;
use training::{selfplay, train, yardstick};

/// Gomoku, tic-tac-toe and Connect Four: play, analyse, run tournaments and train.
#[derive(Parser)]
#[command(name = "pentad", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play, analyse and study in a browser
    Web(web::Options),
    /// Play a game in the terminal
    Play(play::Options),
    /// Show the best lines of a position, or review a game
    #[command(alias = "analyze")]
    Analyse(analyse::Options),
    /// Prove who wins: exactly in tictactoe and connect4, and by a forced win in gomoku
    Solve(solve::Options),
    /// Search for a proof that one side wins a gomoku position, for minutes or for days
    Prove(prove::Options),
    /// Check a proof, without the engine
    Verify(verify::Options),
    /// Draw a game in the terminal, or as SVG
    Show(show::Options),
    /// Convert game records between formats
    Convert(convert::Options),
    /// Take forced wins from games, as puzzles
    Puzzles(puzzles::Options),
    /// Keep games, analysis and notes by position
    Database(database::Options),
    /// Answer JSON requests on stdin, for programs
    Api(api::Options),
    /// Test whether an engine speaks the Gomocup protocol as managers expect, or check a Gomocup entry
    Check(check::Options),
    /// Play engines against each other, and say which is stronger
    Match(Box<matches::Options>),
    /// Rate the engines of results files or game records, and publish the tables
    Report(report::Options),
    /// Generate balanced gomoku openings
    Openings(openings::Options),
    /// Make the network stronger: play, train, test and repeat
    Learn(Box<learn::Options>),
    /// Play the engine against itself, for training
    Selfplay(selfplay::Options),
    /// Train a network on self-play games
    Train(train::Options),
    /// Measure networks against positions that long searches have scored
    Yardstick(yardstick::Options),
    /// List the tunable numbers of the search and the clock
    Params(params::Options),
    /// Measure parameters and networks in games, as a TOML file describes
    Experiment(experiment::Options),
    /// Tune the search's parameters by self-play
    Tune(tune::Options),
    /// Generate Connect Four's opening book
    Book(book::Options),
    /// Measure the search's speed, and print its node signature
    Bench(bench::Options),
}

/// Runs the `pentad` program on this process's arguments.
pub fn run() -> ExitCode {
    run_with(std::env::args_os().collect()).into()
}

/// Runs the `pentad` program on these arguments, of which the first is its name, and gives its exit status.
pub fn run_with(arguments: Vec<OsString>) -> u8 {
    env_logger::init();
    let command = Arguments::parse_from(arguments).command;
    let done = on_deep_stack(|| execute(command)).unwrap_or_else(|error| Err(error.into()));
    done.map_or_else(|error| output::fail(&error), |()| 0)
}

fn execute(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Web(options) => web::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Analyse(options) => analyse::run(&options),
        Command::Solve(options) => solve::run(&options),
        Command::Prove(options) => prove::run(&options),
        Command::Verify(options) => verify::run(&options),
        Command::Show(options) => show::run(&options),
        Command::Convert(options) => convert::run(&options),
        Command::Puzzles(options) => puzzles::run(&options),
        Command::Database(options) => database::run(&options),
        Command::Api(options) => api::run(&options),
        Command::Check(options) => check::run(&options),
        Command::Match(options) => matches::run(&options),
        Command::Report(options) => report::run(&options),
        Command::Openings(options) => openings::run(&options),
        Command::Learn(options) => learn::run(&options),
        Command::Selfplay(options) => selfplay::run(&options),
        Command::Train(options) => train::run(&options),
        Command::Yardstick(options) => yardstick::run(&options),
        Command::Params(options) => params::run(&options),
        Command::Experiment(options) => experiment::run(&options),
        Command::Tune(options) => tune::run(&options),
        Command::Book(options) => book::run(&options),
        Command::Bench(options) => bench::run(&options),
    }
}
