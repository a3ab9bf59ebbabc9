//! `pentad solve`: proves the value of each position that it reads.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::game_options::GameOptions;
use super::output::{print_json, tell};
use super::record_options::STANDARD_STREAM;
use super::search_options::seconds;
use crate::app::solve::{Question, Verdict};
use crate::engine::{self, Engine, MAX_THREADS};
use crate::platform::lines::{Line, Lines, too_long};
use crate::rules::{Variant, notation};

#[derive(clap::Args)]
#[command(after_help = "\
Each line is one position, as its moves from the empty board: h8i9 in gomoku, 4453 in connect4
(10,4,5 with ten or more columns), 519 or b2a1c3 in tictactoe, and - for no moves. Anything after
a space is ignored.

A score is for the side to move: 0 is a draw, a win is 1 plus the stones that the winner has to
spare, and a loss is the opponent's win with a minus sign.")]
pub(super) struct Options {
    /// Positions, one a line [default: stdin]
    file: Option<PathBuf>,
    /// Solve this position instead of reading any
    #[arg(long, conflicts_with = "file", allow_hyphen_values = true)]
    moves: Option<String>,
    /// Score each column of connect4, or each cell of tictactoe in reading order; - if it is taken
    #[arg(long)]
    all_moves: bool,
    /// Find only who wins, which is faster: scores are 1, 0 and -1
    #[arg(long)]
    weak: bool,
    /// Do without connect4's opening book
    #[arg(long)]
    no_book: bool,
    /// Give up on a position after this long [default: 10 in gomoku, else never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Give up on a position after this many nodes
    #[arg(long)]
    nodes: Option<u64>,
    /// Print one line of JSON for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverOptions,
    #[command(flatten)]
    game: GameOptions,
}

#[derive(clap::Args)]
pub(super) struct SolverOptions {
    /// 0 means all cores
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=MAX_THREADS as i64))]
    threads: u16,
    /// The size of the hash table
    #[arg(long, value_name = "MIB", default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..))]
    hash: u32,
}

impl SolverOptions {
    pub fn engine(&self) -> Engine {
        let (threads, hash_size) = (self.threads.into(), Some(u64::from(self.hash) << 20));
        Engine::new(engine::Options { threads, hash_size, ..engine::Options::default() })
    }
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (setting, question) = (options.game.setting()?, options.question());
    let is_gomoku = matches!(setting.variant(), Variant::Gomoku(_));
    ensure!(!(is_gomoku && options.all_moves), "--all-moves is for tictactoe and connect4; --game names one");
    let mut engine = options.solver.engine();
    if let Some(moves) = &options.moves {
        let moves = moves.split_whitespace().collect::<Vec<_>>().join(";");
        let verdict = question.answer(setting, &moves, &mut engine).context("--moves")?;
        return options.print(&verdict);
    }
    let path = options.file.as_deref().filter(|&path| path != Path::new(STANDARD_STREAM));
    let source = path.map_or("stdin".into(), |path| path.display().to_string());
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).with_context(|| source.clone())?),
        None => Box::new(io::stdin()),
    };
    let mut failures = 0;
    for (number, line) in (1u64..).zip(Lines::new(input)) {
        let line = line.with_context(|| source.clone())?;
        let Some(moves) = moves_in(&line) else { continue };
        let second_word = line.text.split_whitespace().nth(1);
        if second_word.is_some_and(|word| notation::parse_pos(word).is_ok_and(|moves| !moves.is_empty())) {
            tell(&format!("warning: {source}, line {number}: the moves after the first space are ignored"));
        }
        match moves.and_then(|moves| question.answer(setting, moves, &mut engine)) {
            Ok(verdict) => options.print(&verdict)?,
            Err(why) => {
                failures += 1;
                tell(&format!("error: {source}, line {number}: {why:#}"));
            }
        }
    }
    let (game, size) = (setting.variant().name(), setting.size());
    ensure!(failures == 0, "{failures} of the lines could not be read as {game} on {size}");
    Ok(())
}

/// The line's first word, without what a spreadsheet puts round it. `None` for a blank or a comment.
fn moves_in(line: &Line) -> Option<Result<&str>> {
    if line.too_long {
        return Some(Err(anyhow!(too_long())));
    }
    let word = line.text.split_whitespace().next()?.trim_matches(['"', ',', ';']);
    (!word.is_empty() && !word.starts_with('#')).then_some(Ok(word))
}

impl Options {
    fn question(&self) -> Question {
        let Options { all_moves, weak, no_book, time, nodes, .. } = *self;
        Question { all_moves, weak, no_book, time, nodes }
    }

    fn print(&self, verdict: &Verdict) -> Result<()> {
        if self.json { print_json(verdict) } else { Ok(writeln!(io::stdout(), "{verdict}")?) }
    }
}
