//! `pentad puzzles`: takes forced wins from games.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::record::RecordOptions;
use super::options::search::SearchOptions;
use super::options::work::{counter, ctrl_c};
use super::output::{print_json, tell, warn};
use super::usage::Usage;
use crate::app::files::folders::{self, Wanted};
use crate::app::files::{RecordOutput, STANDARD_STREAM, check_output};
use crate::app::puzzles::{Finder, PUZZLE_NODES};
use crate::records::{Format, Style};
use crate::search::Limits;

#[derive(clap::Args)]
#[command(after_help = "\
Each position gets 30,000 nodes, unless a limit is given. Ctrl-C keeps what has been found.
`pentad play --puzzles FILE` sets the puzzles.")]
pub(super) struct Options {
    /// Records, results files, folders, or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The SGF file to write [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, short)]
    force: bool,
    /// The fewest moves that the winner makes
    #[arg(long, value_name = "MOVES", default_value_t = 3)]
    shortest: usize,
    /// The most moves that the winner makes
    #[arg(long, value_name = "MOVES", default_value_t = 10)]
    longest: usize,
    /// Also prove which other first moves win, in about ten seconds for each puzzle
    #[arg(long)]
    prove: bool,
    /// Print one line of JSON for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RecordOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    ensure!(options.shortest <= options.longest, Usage("--shortest is more than --longest".into()));
    let inputs = folders::expand(&options.files, Wanted::Games, options.out.as_deref(), warn)?;
    if let Some(out) = options.out.as_ref().filter(|out| folders::contain(&options.files, out)) {
        options.input.for_each_game(out, |record, _| {
            let out = out.display();
            ensure!(record.is_puzzle(), "cannot write {out}: it is among the inputs, with games of its own");
            Ok(())
        })?;
    }
    let path = options.out.clone().unwrap_or(STANDARD_STREAM.into());
    check_output(&path, &inputs)?;
    let wants_sgf = options.out.is_some() || !options.json;
    let mut out = wants_sgf
        .then(|| RecordOutput::create(&path, Format::Sgf, Style::default(), options.force))
        .transpose()?;
    let limits = options.search.limits().unwrap_or(Limits { nodes: Some(PUZZLE_NODES), ..Limits::default() });
    let limits = Limits { stop: ctrl_c()?, ..limits };
    let mut finder = Finder {
        moves: options.shortest..=options.longest,
        limits,
        seen: HashSet::new(),
        proves_all: options.prove,
    };
    let (mut engine, bar) = (options.search.engine()?, counter("games"));
    for input in &inputs {
        options.input.for_each_game(input, |record, _| {
            for puzzle in finder.find(&record, &mut engine)? {
                out.as_mut().map_or(Ok(()), |out| out.write(&puzzle.record()))?;
                if options.json {
                    print_json(&puzzle.json(options.input.first_row))?;
                }
            }
            bar.inc(u64::from(!finder.limits.stop.is_raised()));
            Ok(())
        })?;
    }
    bar.finish_and_clear();
    tell(&format!("Found {} puzzles in {} games", finder.seen.len(), bar.position()));
    out.map_or(Ok(()), |out| out.finish(warn))
}
