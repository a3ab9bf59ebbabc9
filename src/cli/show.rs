//! `pentad show`: draws one game.

use std::path::PathBuf;

use anyhow::Result;

use super::options::record::RecordOptions;
use super::output::{print_json, print_lines, tell};
use crate::app::description::Description;
use crate::app::files::{Sink, check_output};
use crate::records::{NodeId, Record};
use crate::report::{board, diagram};
use crate::rules::notation::{FirstRow, side_name};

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
    let (mut record, first_row) = (options.record()?, options.input.first_row);
    if let Some(until) = options.until {
        record = record.up_to(record.node_after(until).unwrap_or(record.last_node()))?;
    } else if record.main_line().is_cut {
        tell("The main line goes on after a pass or a further set-up; --until shows a later position");
    }
    match &options.svg {
        Some(path) => {
            check_output(path, &options.file)?;
            Sink::create(path, options.force)?.save(board::svg(&record, first_row).as_bytes())
        }
        None if options.json => print_json(&Description::new(&record, first_row)),
        None => print(&record, options.numbered, first_row),
    }
}

impl Options {
    /// In a file, numbers are offsets from the centre. After `--moves` they mean what they do in other commands.
    fn record(&self) -> Result<Record> {
        match (&self.file, self.moves.as_deref().unwrap_or_default().trim()) {
            (Some(path), _) => self.input.pick(path, self.number),
            (None, moves)
                if self.input.from.is_none() && moves.starts_with(|first: char| first.is_ascii_digit()) =>
            {
                Ok(Record { variant: self.input.game.variant()?, ..self.input.game_of(moves)? })
            }
            (None, moves) => self.input.read_text(moves),
        }
    }
}

fn print(record: &Record, numbered: bool, first_row: FirstRow) -> Result<()> {
    let (line, notation, tree) = (record.main_line(), record.notation(first_row), &record.tree);
    let assumed = if record.variant.is_none() { " (assumed; --rule or --game names another)" } else { "" };
    let opening =
        if record.opening_rule.is_empty() { String::new() } else { format!(", {}", record.opening_rule) };
    let mut lines = vec![record.players(), format!("{}{opening}{assumed}", notation.setting), String::new()];
    lines.extend(diagram::draw(record, numbered, first_row));
    lines.push(String::new());
    for (index, chunk) in line.points().chunks(MOVES_IN_A_LINE).enumerate() {
        lines.push(format!("{:>3}. {}", index * MOVES_IN_A_LINE + 1, notation.line(chunk)));
    }
    if !line.setup.is_empty() && record.replay().0.ending().is_none() {
        lines.push(format!("To move: {}", side_name(record.assumed_variant(), line.to_move())));
    }
    let last = line.moves.last().map_or(NodeId::ROOT, |each| each.node);
    lines.extend(tree.comment(last).trim().lines().map(|text| format!("Note: {text}")));
    if tree.preorder().any(|node| tree.is_variation(node)) {
        lines.push(format!(
            "With its variations it has {} moves; `pentad play --load` steps through them",
            tree.count_plays()
        ));
    }
    lines.push(format!("Result: {}", record.summary(first_row)));
    print_lines(lines)
}
