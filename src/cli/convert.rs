//! `pentad convert`: games from one format to another, one at a time.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::output::tell;
use super::record_options::{RecordOptions, STANDARD_STREAM, formats};
use super::usage::Usage;
use crate::platform::new_file::NewFile;
use crate::records::{Format, Record};

#[derive(clap::Args)]
#[command(override_usage = "pentad convert [OPTIONS] <IN>... <OUT>")]
pub(super) struct Options {
    /// Each IN is a record, a results file, a folder of records, or - for stdin. OUT is a .sgf, .psq,
    /// .rec, .pos or .offset file, or - for stdout. Several games become numbered psq or rec files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The output's format [default: from its extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    to: Option<Format>,
    /// Take only the Nth game of the file, from 1; of a results file, the game of that number
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Replace files that exist
    #[arg(long, short)]
    force: bool,
    #[command(flatten)]
    input: RecordOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    ensure!(options.files.len() >= 2, Usage("name an input and an output".into()));
    let output = options.output();
    let format = options.to.or(Format::of_path(output)).with_context(|| {
        format!("cannot tell which format {} is to have; end it in .sgf, .psq, .rec, .pos or .offset, or use --to", output.display())
    })?;
    let inputs = options.input_files()?;
    if output == Path::new(STANDARD_STREAM) {
        let mut out = BufWriter::new(io::stdout().lock());
        options.write_stream(&inputs, format, &mut out)?;
        Ok(out.flush()?)
    } else if format.holds_many_games() {
        let mut out = NewFile::create(output, options.force)?;
        options.write_stream(&inputs, format, &mut out)?;
        out.commit()
    } else {
        options.write_files(&inputs, format)
    }
}

impl Options {
    fn output(&self) -> &Path {
        &self.files[self.files.len() - 1]
    }

    fn input_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for input in &self.files[..self.files.len() - 1] {
            if input.is_dir() {
                files.extend(records_in(input).with_context(|| input.display().to_string())?);
            } else {
                files.push(input.clone());
            }
        }
        Ok(files)
    }

    /// Passes on each wanted game, with its number among them from 1.
    fn for_each_game(
        &self,
        inputs: &[PathBuf],
        mut take: impl FnMut(u64, Record) -> Result<()>,
    ) -> Result<()> {
        let mut count = 0;
        for path in inputs {
            let name = || path.display().to_string();
            let mut games = self.input.open(path).with_context(name)?;
            if self.number.is_some() {
                ensure!(inputs.len() == 1, "--number picks a game from one file, not from {}", inputs.len());
                count += 1;
                take(count, games.find(self.number).with_context(name)?)?;
            }
            while self.number.is_none()
                && let Some(record) = games.next_game().with_context(name)?
            {
                count += 1;
                take(count, record)?;
            }
            games.warn(path);
        }
        ensure!(count > 0, "the input holds no game");
        Ok(())
    }

    fn write_stream(&self, inputs: &[PathBuf], format: Format, out: &mut impl Write) -> Result<()> {
        self.for_each_game(inputs, |number, record| {
            ensure!(
                number == 1 || format.holds_many_games(),
                "{} holds one game; pick it with --number",
                format.name()
            );
            format.write(out, &record).with_context(|| format!("cannot write {}", self.output().display()))
        })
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
        self.for_each_game(inputs, |number, record| match held.replace((number, record)) {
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

/// The psq, rec and SGF files directly in `folder`, by name.
fn records_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // macOS leaves a hidden `._name` beside each file that it copies.
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !hidden && matches!(Format::of_path(&entry.path()), Some(Format::Psq | Format::Rec | Format::Sgf))
        {
            files.push(entry.path());
        }
    }
    ensure!(!files.is_empty(), "the folder holds no psq, rec or SGF file");
    files.sort();
    Ok(files)
}
