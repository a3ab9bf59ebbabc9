//! `pentad show`: draws one game.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::output::{print_json, tell};
use super::record_options::{Games, RecordOptions, STANDARD_STREAM};
use crate::arena::results::Winner;
use crate::platform::new_file::NewFile;
use crate::records::text::{Text, printable};
use crate::records::{Conclusion, Record, diagram, svg};
use crate::rules::notation::{letters, parse_game, pos};
use crate::rules::{Ending, Point, Setting, Variant};

const MOVES_IN_A_LINE: usize = 20;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A record, a results file of `pentad match`, a self-play file, or - for stdin
    #[arg(required_unless_present = "moves")]
    file: Option<PathBuf>,
    /// Show these moves instead of a file, as in h8i9j10 or 7,7;8,8
    #[arg(long, conflicts_with_all = ["file", "number"], allow_hyphen_values = true)]
    moves: Option<String>,
    /// Show the Nth game of the file, from 1; of a results file, the game of that number [default: the first]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Stop after this many moves
    #[arg(long, value_name = "MOVES")]
    until: Option<usize>,
    /// Number the stones in the terminal too
    #[arg(long)]
    numbered: bool,
    /// Write a picture to this file, or - for stdout
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    svg: Option<PathBuf>,
    /// Replace the picture if it exists
    #[arg(long, short, requires = "svg")]
    force: bool,
    /// Print the game as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RecordOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let mut record = options.record()?;
    record.truncate(options.until.unwrap_or(usize::MAX));
    match &options.svg {
        Some(path) if path == Path::new(STANDARD_STREAM) => {
            Ok(svg::write(&mut io::stdout().lock(), &record)?)
        }
        Some(path) => {
            let mut file = NewFile::create(path, options.force)?;
            svg::write(&mut file, &record).with_context(|| format!("cannot write {}", path.display()))?;
            file.commit()
        }
        None if options.json => print_json(&Description::new(&record)?),
        None => print(&record, options.numbered),
    }
}

impl Options {
    fn record(&self) -> Result<Record> {
        match &self.file {
            Some(path) => {
                let record = self.input.open(path).and_then(|games| self.pick(games, path));
                record.with_context(|| path.display().to_string())
            }
            None => {
                let text = Text::new(Cursor::new(self.listed_moves().context("--moves")?), None)?;
                self.input.read(text, Path::new(""))?.find(None).context("--moves")
            }
        }
    }

    /// In a file, numbers are offsets from the centre. Here they mean what they do in other commands.
    fn listed_moves(&self) -> Result<String> {
        let moves = self.moves.as_deref().unwrap_or_default().trim();
        if self.input.from.is_some() || !moves.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(moves.into());
        }
        Ok(pos(parse_game(moves, self.input.game.setting()?)?.stones()))
    }

    fn pick(&self, mut games: Games, path: &Path) -> Result<Record> {
        let record = games.find(self.number)?;
        games.warn(path);
        if self.number.is_none() && !matches!(games.next_game(), Ok(None)) {
            tell("The file holds more games; --number picks one");
        }
        Ok(record)
    }
}

fn print(record: &Record, numbered: bool) -> Result<()> {
    let assumed = if record.variant.is_none() { " (assumed; --rule or --game names another)" } else { "" };
    let mut lines = vec![record.players(), format!("{}, {}{assumed}", record.assumed_variant(), record.size)];
    lines.push(String::new());
    lines.extend(diagram::draw(record, numbered));
    lines.push(String::new());
    let name = |point: Point| match record.variant {
        Some(Variant::ConnectFour) => (point.x + 1).to_string(),
        _ => letters(point),
    };
    for (index, chunk) in record.points().chunks(MOVES_IN_A_LINE).enumerate() {
        let moves: Vec<String> = chunk.iter().copied().map(name).collect();
        lines.push(format!("{:>3}. {}", index * MOVES_IN_A_LINE + 1, moves.join(" ")));
    }
    lines.push(format!("Result: {}", record.summary()));
    let mut out = io::stdout().lock();
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
}

/// A game, shaped as `--json` prints it.
#[derive(Serialize)]
struct Description<'a> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    board: Setting,
    /// Whether neither the file nor a flag named the game and rule.
    assumed: bool,
    black: &'a str,
    white: &'a str,
    moves: String,
    length: usize,
    result: Option<Winner>,
    /// What the moves alone show.
    ending: &'static str,
    summary: String,
}

impl Description<'_> {
    fn new(record: &Record) -> Result<Description<'_>> {
        Ok(Description {
            format: "pentad-game",
            version: 1,
            board: Setting::new(record.assumed_variant(), record.size)?,
            assumed: record.variant.is_none(),
            black: &record.names[0],
            white: &record.names[1],
            moves: pos(&record.points()),
            length: record.moves.len(),
            result: record.result().map(|decision| decision.outcome.into()),
            ending: match record.replay().1 {
                Conclusion::Ended(Ending::Row(_)) => "row",
                Conclusion::Ended(Ending::Foul(_)) => "foul",
                Conclusion::Ended(Ending::Full) => "full",
                Conclusion::Illegal(_) => "illegal_move",
                Conclusion::Undecided => "undecided",
                Conclusion::Contradicted { .. } => "contradicted",
            },
            summary: record.summary(),
        })
    }
}
