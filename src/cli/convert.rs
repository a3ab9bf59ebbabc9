//! `pentad convert`: games from one format to another, one at a time.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::tell;
use super::record_options::{Games, RecordOptions, STANDARD_STREAM};
use super::usage::Usage;
use crate::learn::export::Export;
use crate::platform::new_file::NewFile;
use crate::records::{Format, Record};

#[derive(clap::Args)]
#[command(override_usage = "pentad convert [OPTIONS] <IN>... <OUT>")]
pub(super) struct Options {
    /// Each IN is a record, a results file, a self-play file, a folder, or - for stdin. OUT is a .sgf,
    /// .psq, .rec, .pos or .offset file, or - for stdout. Several games become numbered psq or rec files.
    /// Self-play keeps its scores in a .jsonl or .npy file
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The output's format [default: from its extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = targets())]
    to: Option<Target>,
    /// Take only the Nth game of the file, from 1; of a results file, the game of that number
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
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
}

impl Target {
    fn named(name: &str) -> Option<Target> {
        Format::named(name).map(Target::Records).or(Export::named(name).map(Target::Export))
    }
}

fn targets() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Format::ALL.map(Format::name).into_iter().chain(Export::ALL.map(Export::name)))
        .try_map(|name| Target::named(&name).context("unknown format"))
}

pub(super) fn run(options: &Options) -> Result<()> {
    ensure!(options.files.len() >= 2, Usage("name an input and an output".into()));
    let output = options.output();
    let target = options.to.or_else(|| Target::named(output.extension()?.to_str()?)).with_context(|| {
        format!(
            "cannot tell which format {} is to have; end it in .sgf, .psq, .rec, .pos, .offset, .jsonl or \
             .npy, or use --to",
            output.display()
        )
    })?;
    let inputs = options.input_files(target)?;
    if output == Path::new(STANDARD_STREAM) {
        let mut out = BufWriter::new(io::stdout().lock());
        options.write_stream(&inputs, target, &mut out)?;
        Ok(out.flush()?)
    } else if let Target::Records(format) = target
        && !format.holds_many_games()
    {
        options.write_files(&inputs, format)
    } else {
        let mut out = NewFile::create(output, options.force)?;
        options.write_stream(&inputs, target, &mut out)?;
        out.commit()
    }
}

impl Options {
    fn output(&self) -> &Path {
        &self.files[self.files.len() - 1]
    }

    fn input_files(&self, target: Target) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for input in &self.files[..self.files.len() - 1] {
            if input.is_dir() {
                files.extend(files_in(input, target).with_context(|| input.display().to_string())?);
            } else {
                files.push(input.clone());
            }
        }
        Ok(files)
    }

    /// Passes on each wanted game, with its number among them from 1.
    fn for_each<G>(
        &self,
        inputs: &[PathBuf],
        next: fn(&mut Games) -> Result<Option<G>>,
        find: fn(&mut Games, u64) -> Result<G>,
        mut take: impl FnMut(u64, G) -> Result<()>,
    ) -> Result<()> {
        let mut count = 0;
        for path in inputs {
            let name = || path.display().to_string();
            let mut games = self.input.open(path).with_context(name)?;
            if let Some(number) = self.number {
                ensure!(inputs.len() == 1, "--number picks a game from one file, not from {}", inputs.len());
                count += 1;
                take(count, find(&mut games, number).with_context(name)?)?;
            }
            while self.number.is_none()
                && let Some(game) = next(&mut games).with_context(name)?
            {
                count += 1;
                take(count, game)?;
            }
            games.warn(path);
        }
        ensure!(count > 0, "the input holds no game");
        Ok(())
    }

    fn for_each_record(&self, inputs: &[PathBuf], take: impl FnMut(u64, Record) -> Result<()>) -> Result<()> {
        self.for_each(inputs, Games::next_game, |games, number| games.find(Some(number)), take)
    }

    fn write_stream(&self, inputs: &[PathBuf], target: Target, out: &mut impl Write) -> Result<()> {
        let cannot_write = || format!("cannot write {}", self.output().display());
        match target {
            Target::Records(format) => self.for_each_record(inputs, |number, record| {
                ensure!(
                    number == 1 || format.holds_many_games(),
                    "{} holds one game; pick it with --number",
                    format.name()
                );
                format.write(out, &record).with_context(cannot_write)
            }),
            Target::Export(export) => {
                let mut exporter = export.begin(out).with_context(cannot_write)?;
                self.for_each(inputs, Games::next_played, Games::find_played, |_, game| {
                    exporter.add(&game).with_context(cannot_write)
                })?;
                exporter.finish().with_context(cannot_write)
            }
        }
    }

    /// One game goes to OUT itself. Several go to `OUT-000001.psq` and so on.
    fn write_files(&self, inputs: &[PathBuf], format: Format) -> Result<()> {
        let save = |path: &Path, record: &Record| {
            let mut file = NewFile::create(path, self.force)?;
            format.write(&mut file, record).with_context(|| format!("cannot write {}", path.display()))?;
            file.commit()
        };
        // Each game is held back until it is known whether another follows.
        let mut held = None;
        self.for_each_record(inputs, |number, record| match held.replace((number, record)) {
            Some((number, record)) => save(&numbered(self.output(), number), &record),
            None => Ok(()),
        })?;
        match held {
            Some((last @ 2.., record)) => {
                let path = numbered(self.output(), last);
                save(&path, &record)?;
                tell(&format!("Wrote {} to {}", numbered(self.output(), 1).display(), path.display()));
                Ok(())
            }
            only => only.map_or(Ok(()), |(_, record)| save(self.output(), &record)),
        }
    }
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:06}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

/// The files directly in `folder`, by name: its psq, rec and SGF files, or else its self-play files.
fn files_in(folder: &Path, target: Target) -> Result<Vec<PathBuf>> {
    let (mut records, mut selfplay) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        // macOS leaves a hidden `._name` beside each file that it copies.
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if matches!(Format::of_path(&path), Some(Format::Psq | Format::Rec | Format::Sgf)) {
            records.push(path);
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("games")) {
            selfplay.push(path);
        }
    }
    let (mut files, wanted) = match target {
        Target::Export(_) => (selfplay, ".games"),
        Target::Records(_) => {
            (if records.is_empty() { selfplay } else { records }, "psq, rec, SGF or .games")
        }
    };
    ensure!(!files.is_empty(), "the folder holds no {wanted} file");
    files.sort();
    Ok(files)
}
