//! A file of games that a command writes, or stdout.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::games::STANDARD_STREAM;
use crate::records::{Format, Record, Style, Writer};
use crate::system::new_file::{NewFile, check_not_an_input};

/// Refuses an output that is one of the inputs. Stdout is not stdin, though both are `-`.
pub(crate) fn check_output(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    if output == Path::new(STANDARD_STREAM) { Ok(()) } else { check_not_an_input(output, inputs) }
}

/// A file appears only when it is committed, and then whole.
pub(crate) enum Sink {
    Stdout(BufWriter<io::Stdout>),
    File(NewFile),
}

impl Sink {
    pub fn create(path: &Path, overwrite: bool) -> Result<Sink> {
        if path == Path::new(STANDARD_STREAM) {
            return Ok(Sink::Stdout(BufWriter::new(io::stdout())));
        }
        NewFile::create(path, overwrite).map(Sink::File)
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Sink::Stdout(mut out) => Ok(out.flush()?),
            Sink::File(file) => file.commit(),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Sink::Stdout(out) => out,
            Sink::File(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}

pub(crate) struct RecordOutput {
    path: PathBuf,
    format: Format,
    sink: Sink,
    writer: Writer,
    pub games: u64,
}

impl RecordOutput {
    pub fn create(path: &Path, format: Format, style: Style, overwrite: bool) -> Result<RecordOutput> {
        let is_writable = Format::writable().any(|writable| writable == format);
        ensure!(is_writable, "Pentad reads {}, but does not write it", format.name());
        let (sink, writer) = (Sink::create(path, overwrite)?, Writer::new(format, style));
        Ok(RecordOutput { path: path.into(), format, sink, writer, games: 0 })
    }

    pub fn write(&mut self, record: &Record) -> Result<()> {
        let format = self.format;
        ensure!(
            self.games == 0 || format.holds_many_games(),
            "{} holds one game; choose a format for many, or let pentad convert pick one with --number",
            format.name()
        );
        self.games += 1;
        let written = self.writer.write(&mut self.sink, &self.path, record);
        written.with_context(|| format!("cannot write game {} to {}", self.games, self.path.display()))
    }

    /// Commits the file, and passes on what its format left out.
    pub fn finish(mut self, warn: fn(&str)) -> Result<()> {
        let dropped = self
            .writer
            .finish(&mut self.sink)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        self.sink.commit()?;
        dropped.inspect(|dropped| warn(&dropped.to_string()));
        Ok(())
    }
}
