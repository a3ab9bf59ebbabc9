//! `pentad book`: generates the Connect Four opening book.

use std::fs::OpenOptions;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::solve::SolverOptions;
use crate::connect4::book::{Book, HEADER};
use crate::connect4::book_builder::Builder;
use crate::rules::{Setting, Variant};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The book for 7x6. If it exists, its lines are kept and the missing ones are added
    file: PathBuf,
    /// Solve every position of up to this many stones
    #[arg(long, value_name = "STONES", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=10))]
    full: u8,
    /// Follow the wins of those with fewer stones than this, against every reply
    #[arg(long, value_name = "STONES", default_value_t = 2)]
    wins: u8,
    /// Stop following a win once the solver finds it in this many nodes
    #[arg(long, value_name = "NODES", default_value_t = 200_000)]
    quick: u64,
    #[command(flatten)]
    solver: SolverOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    extend(options).with_context(|| options.file.display().to_string())
}

fn extend(options: &Options) -> Result<()> {
    let mut file =
        OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&options.file)?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    if text.is_empty() {
        text = format!("{HEADER}\n");
        file.write_all(text.as_bytes())?;
    }
    // An interrupted run may have left half a line, which the next one overwrites.
    let whole_lines = text.rfind('\n').map_or(text.len(), |end| end + 1);
    let book = Book::parse(&text[..whole_lines])?;
    file.seek(SeekFrom::Start(whole_lines as u64))?;
    file.set_len(whole_lines as u64)?;
    if !text[..whole_lines].ends_with('\n') {
        writeln!(file)?;
    }

    let progress = ProgressBar::new_spinner();
    let mut record = |line: &str| {
        progress.inc(1);
        progress.set_message(format!("{} new positions; the last is {line}", progress.position()));
        Ok(file.write_all(format!("{line}\n").as_bytes())?)
    };
    let mut engine = options.solver.engine();
    let solver = engine.connect4_solver(&Setting::classic(Variant::ConnectFour).empty_position());
    let (full_plies, winning_plies) = (options.full.into(), options.wins.into());
    Builder { full_plies, winning_plies, quick_nodes: options.quick, book, solver, record: &mut record }
        .run()?;
    progress.finish_and_clear();
    Ok(())
}
