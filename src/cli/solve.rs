//! `pentad solve`: proves the value of each position that it reads.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::options::record::{RecordOptions, final_position};
use super::options::search::seconds;
use super::options::work::ParameterOption;
use super::output::{print_json, tell, warn, warn_of};
use crate::app::files::{Games, STANDARD_STREAM};
use crate::app::solve::{Question, Verdict};
use crate::engine::{self, Engine, MAX_THREADS};
use crate::rules::Position;
use crate::rules::notation::{self, NO_MOVES, Notation};
use crate::system::lines::{Lines, too_long};

#[derive(clap::Args)]
#[command(after_help = "\
Each line is one position, as its moves from the empty board: h8i9 in gomoku, 4453 in connect4
(10,4,5 with ten or more columns), 519 or b2a1c3 in tictactoe, and - for no moves. A score or other
words after the moves are ignored. In a game record, each game's last position is solved.

A score is for the side to move: 0 is a draw, a win is 1 plus the stones that the winner has to
spare, and a loss is the opponent's win with a minus sign.")]
pub(super) struct Options {
    /// Positions, one a line, or a game record in any format [default: stdin]
    file: Option<PathBuf>,
    /// Solve this position instead of reading any
    #[arg(long, conflicts_with = "file", allow_hyphen_values = true)]
    moves: Option<String>,
    /// Solve only the Nth game of a record
    #[arg(long, short, value_name = "N", conflicts_with = "moves", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Solve a record's position after this many moves; 0 is a puzzle's diagram
    #[arg(long, value_name = "MOVES", conflicts_with = "moves")]
    until: Option<usize>,
    /// What gomoku's attacker may play
    #[arg(long, value_enum, ignore_case = true, default_value_t = Method::Any)]
    method: Method,
    /// In gomoku, show the opponent's threat and the moves that answer it
    #[arg(long, visible_alias = "defenses")]
    defences: bool,
    /// Show best play to the end of the game after a score, as gomoku always does
    #[arg(long, conflicts_with_all = ["all_moves", "weak"])]
    line: bool,
    /// Score each column of connect4, or each cell of tictactoe in reading order; - if it is taken
    #[arg(long)]
    all_moves: bool,
    /// Find only who wins, which is faster: scores are 1, 0 and -1
    #[arg(long)]
    weak: bool,
    /// Do without the built-in books of gomoku and connect4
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
    parameters: ParameterOption,
    #[command(flatten)]
    input: RecordOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Method {
    /// Any move
    Any,
    /// Only fours
    Vcf,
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
    let mut engine = options.solver.engine();
    engine.options.book = !options.no_book;
    engine.set_parameters(&options.parameters.assignments);
    if let Some(moves) = &options.moves {
        let (position, _) = options.input.game_of(moves)?.replay();
        return options.solve(position, &moves.split_whitespace().collect::<Vec<_>>().join(";"), &mut engine);
    }
    let path = options.file.as_deref().filter(|&path| path != Path::new(STANDARD_STREAM));
    let source = path.map_or("stdin".into(), |path| path.display().to_string());
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).with_context(|| source.clone())?),
        None => Box::new(io::stdin()),
    };
    // Only what has come so far is looked at, since a program may wait for the answer to each line.
    let mut input = BufReader::new(input);
    let (start, path) =
        (input.fill_buf().with_context(|| source.clone())?.to_vec(), path.unwrap_or(Path::new("")));
    if options.is_record(start, path)? {
        let games = Games::of(Box::new(input), path, options.input.hints()?);
        games.and_then(|games| options.solve_games(games, Path::new(&source), &mut engine)).context(source)
    } else {
        options.solve_lines(Lines::new(input), &source, &mut engine)
    }
}

/// The moves on a line, and whether words that look like more moves were ignored. `None` for a blank or a comment.
///
/// An answer can be read again, so what follows the first word is ignored, unless every word is one move.
fn moves_in(line: &str, notation: Notation) -> Option<(String, bool)> {
    let words = line.split_whitespace().map(|word| word.trim_matches(['"', ',', ';']));
    let words: Vec<&str> = words.take_while(|word| !word.starts_with('#')).collect();
    let first = *words.first().filter(|word| !word.is_empty())?;
    let length = |word: &&str| notation::parse_game(word, notation).map_or(0, |it| it.stones().len());
    let is_score =
        |word: &str| word.parse().is_ok_and(|score: usize| 2 * score <= notation.setting.size().cells());
    Some(match words[1..] {
        [score] if is_score(score) => (first.into(), length(&first) == 1 && length(&score) == 1),
        [_, ..] if words.iter().all(|word| length(word) == 1) => (words.join(";"), false),
        _ => (first.into(), words.get(1).is_some_and(|word| length(word) > 0)),
    })
}

impl Options {
    /// Whether the input is in a format of its own, rather than positions one a line.
    fn is_record(&self, start: Vec<u8>, path: &Path) -> Result<bool> {
        let is_numbered = String::from_utf8_lossy(&start)
            .trim_start_matches(['\u{feff}', ' ', '\r', '\n'])
            .starts_with("1.");
        let is_asked_for = self.input.from.is_some() || self.number.is_some() || self.until.is_some();
        let games = Games::of(Box::new(Cursor::new(start)), path, self.input.hints()?);
        Ok(is_numbered
            || is_asked_for
            || !games.is_ok_and(|games| games.format().is_some_and(|it| it.is_move_list())))
    }

    fn solve_games(&self, mut games: Games, source: &Path, engine: &mut Engine) -> Result<()> {
        let (mut number, mut next) = (self.number.unwrap_or(1), Some(games.find(self.number)?));
        while let Some(record) = next {
            let line = record.main_line();
            if self.until.is_none() && !record.is_puzzle() && !line.setup.is_empty() && !line.moves.is_empty()
            {
                tell(&format!("note: game {number} is solved after its moves; --until 0 solves its diagram"));
            }
            let which = || format!("game {number}");
            let record = record.at(self.until).with_context(which)?;
            let name = record.name_of_moves(self.input.first_row).unwrap_or_else(|| format!("game-{number}"));
            self.solve(final_position(&record).with_context(which)?, &name, engine)?;
            (number, next) = (number + 1, if self.number.is_none() { games.next_game()? } else { None });
        }
        warn_of(&games, source);
        Ok(())
    }

    fn solve_lines(&self, lines: Lines<impl Read>, source: &str, engine: &mut Engine) -> Result<()> {
        let (notation, mut failures) = (self.input.notation()?, 0);
        for (number, line) in (1u64..).zip(lines) {
            let line = line.with_context(|| source.to_owned())?;
            let Some((moves, has_more)) = moves_in(&line.text, notation) else { continue };
            if has_more {
                warn(&format!(
                    "{source}, line {number}: the moves after the first space are ignored; commas join them"
                ));
            }
            let listed = if moves == NO_MOVES { "" } else { &moves };
            let parsed =
                if line.too_long { Err(anyhow!(too_long())) } else { notation::parse_game(listed, notation) };
            match parsed {
                Ok(position) => self.solve(position, &moves, engine)?,
                Err(why) => {
                    failures += 1;
                    tell(&format!("error: {source}, line {number}: {why:#}"));
                }
            }
        }
        let (game, size) = (notation.setting.variant().name(), notation.setting.size());
        ensure!(failures == 0, "{failures} of the lines could not be read as {game} on {size}");
        Ok(())
    }

    fn solve(&self, position: Position, name: &str, engine: &mut Engine) -> Result<()> {
        let is_gomoku = position.variant().is_gomoku();
        ensure!(
            !(is_gomoku && self.all_moves),
            "--all-moves is for tictactoe and connect4; --game names one"
        );
        ensure!(
            is_gomoku || self.method == Method::Any && !self.defences,
            "--method and --defences are for gomoku"
        );
        let question = Question {
            all_moves: self.all_moves,
            weak: self.weak,
            no_book: self.no_book,
            fours_only: self.method == Method::Vcf,
            defences: self.defences,
            whole_line: self.line,
            first_row: self.input.first_row,
            stop: Default::default(),
            time: self.time,
            nodes: self.nodes,
        };
        let verdict: Verdict = question.answer(position, name, engine)?;
        if self.json { print_json(&verdict) } else { Ok(writeln!(io::stdout(), "{verdict}")?) }
    }
}
