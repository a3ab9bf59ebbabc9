//! `pentad convert`: games from one format to another, one at a time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::options::record::{RecordOptions, encoding};
use super::output::{tell, warn, warn_of};
use super::usage::Usage;
use super::verify::{check, read_proof};
use crate::app::files::folders::{self, Wanted};
use crate::app::files::{Games, NumberedFiles, RecordOutput, STANDARD_STREAM, Sink, check_output};
use crate::learn::export::Export;
use crate::proof::book;
use crate::records::{Format, Record, Style, Writer};

const BOOK: &str = "book";

#[derive(clap::Args)]
#[command(override_usage = "pentad convert [OPTIONS] <IN>... <OUT>")]
pub(super) struct Options {
    /// Each IN is a record, a results file, a self-play file, a folder, or - for stdin. OUT is a .sgf,
    /// .psq, .rec, .lib, .db, .pos or .offset file, or - for stdout. Several games become numbered psq or rec files.
    /// Self-play keeps its scores in a .jsonl or .npy file, and the top of a proof becomes a .book file
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The output's format [default: from its extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = targets())]
    to: Option<Target>,
    /// Take only the Nth game of the file, from 1; of a results file, the game of that number
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// The encoding of a RenLib library's texts, such as gbk for RenLib on Chinese Windows [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    lib_encoding: Option<&'static Encoding>,
    /// About the most bytes of a .book file
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    book_bytes: usize,
    /// Replace files that exist
    #[arg(long, short)]
    force: bool,
    #[command(flatten)]
    input: RecordOptions,
}

#[derive(Clone, Copy)]
enum Target {
    Records(Format),
    Export(Export),
    Book,
}

impl Target {
    fn named(name: &str) -> Option<Target> {
        let book = name.eq_ignore_ascii_case(BOOK).then_some(Target::Book);
        Format::named(name).map(Target::Records).or(Export::named(name).map(Target::Export)).or(book)
    }
}

fn targets() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(
        Format::writable().map(Format::name).chain(Export::ALL.map(Export::name)).chain([BOOK]),
    )
    .try_map(|name| Target::named(&name).context("unknown format"))
}

pub(super) fn run(options: &Options) -> Result<()> {
    ensure!(options.files.len() >= 2, Usage("name an input and an output".into()));
    let output = options.output();
    let target = options.to.or_else(|| Target::named(output.extension()?.to_str()?)).with_context(|| {
        format!(
            "cannot tell which format {} is to have; end it in .sgf, .psq, .rec, .lib, .db, .pos, .offset, .jsonl or \
             .npy, or use --to",
            output.display()
        )
    })?;
    let wanted = if matches!(target, Target::Export(_)) { Wanted::SelfPlay } else { Wanted::Games };
    let inputs = folders::expand(&options.files[..options.files.len() - 1], wanted, Some(output), warn)?;
    check_output(output, &inputs)?;
    match target {
        Target::Book => options.write_book(&inputs),
        Target::Export(export) => options.export(&inputs, export),
        Target::Records(format) if format.holds_many_games() || output == Path::new(STANDARD_STREAM) => {
            let style = Style { first_row: options.input.first_row, encoding: options.lib_encoding };
            let mut out = RecordOutput::create(output, format, style, options.force)?;
            let mut at_stake = options.games_at_stake(format)?;
            options.for_each_record(&inputs, |record| {
                if !at_stake.is_empty() {
                    at_stake.remove(&as_written(&record, format)?);
                }
                out.write(&record)
            })?;
            ensure!(at_stake.is_empty(), options.output_is_an_input());
            out.finish(warn)
        }
        Target::Records(format) => {
            options.games_at_stake(format)?;
            let mut out = NumberedFiles::new(output, format, &inputs, options.force);
            options.for_each_record(&inputs, |record| out.write(record))?;
            if let Some([first, last]) = out.finish(warn)? {
                tell(&format!("Wrote {} to {}", first.display(), last.display()));
            }
            Ok(())
        }
    }
}

/// A game as `format` holds it.
fn as_written(record: &Record, format: Format) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Writer::new(format, Style::default()).write(&mut bytes, Path::new(""), record)?;
    Ok(bytes)
}

impl Options {
    /// The games of an output that lies in an input folder. It is replaced only if each is written again, whole.
    fn games_at_stake(&self, format: Format) -> Result<HashSet<Vec<u8>>> {
        let mut games = HashSet::new();
        if folders::contain(&self.files, self.output()) {
            ensure!(format.holds_many_games() && !format.is_library(), self.output_is_an_input());
            self.input.for_each_game(self.output(), |record, _| {
                games.insert(as_written(&record, format)?);
                Ok(())
            })?;
        }
        Ok(games)
    }

    fn output_is_an_input(&self) -> String {
        format!("cannot write {}: it is among the inputs, with games of its own", self.output().display())
    }

    fn output(&self) -> &Path {
        &self.files[self.files.len() - 1]
    }

    /// Passes on each wanted game.
    fn for_each<G>(
        &self,
        inputs: &[PathBuf],
        next: fn(&mut Games) -> Result<Option<G>>,
        find: fn(&mut Games, u64) -> Result<G>,
        mut take: impl FnMut(G) -> Result<()>,
    ) -> Result<()> {
        let mut has_games = false;
        for path in inputs {
            let name = || path.display().to_string();
            let mut games = self.input.open(path).with_context(name)?;
            if let Some(number) = self.number {
                ensure!(inputs.len() == 1, "--number picks a game from one file, not from {}", inputs.len());
                has_games = true;
                take(find(&mut games, number).with_context(name)?)?;
            }
            while self.number.is_none()
                && let Some(game) = next(&mut games).with_context(name)?
            {
                has_games = true;
                take(game)?;
            }
            warn_of(&games, path);
        }
        ensure!(has_games, "the input holds no game");
        Ok(())
    }

    fn for_each_record(&self, inputs: &[PathBuf], take: impl FnMut(Record) -> Result<()>) -> Result<()> {
        self.for_each(inputs, Games::next_game, |games, number| games.find(Some(number)), take)
    }

    fn write_book(&self, inputs: &[PathBuf]) -> Result<()> {
        let [path] = inputs else { bail!("a book is made of one proof, not of {} files", inputs.len()) };
        let mut out = Sink::create(self.output(), self.force)?;
        let name = || path.display().to_string();
        let (proof, _) = read_proof(path).with_context(name)?;
        let verified = check(&proof, self.input.first_row).with_context(name)?;
        let left = book::write(&proof, &verified.plies_by_node, self.book_bytes, &mut out)?;
        if left > 0 {
            tell(&format!("Each line of the book ends where at most {left} positions of the proof are left"));
        }
        out.commit()
    }

    fn export(&self, inputs: &[PathBuf], export: Export) -> Result<()> {
        let cannot_write = || format!("cannot write {}", self.output().display());
        let mut out = Sink::create(self.output(), self.force)?;
        let mut exporter = export.begin(&mut out).with_context(cannot_write)?;
        self.for_each(inputs, Games::next_played, Games::find_played, |game| {
            exporter.add(&game).with_context(cannot_write)
        })?;
        exporter.finish().with_context(cannot_write)?;
        out.commit()
    }
}
