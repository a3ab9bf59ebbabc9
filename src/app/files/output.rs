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
    File(NewFile, PathBuf),
}

impl Sink {
    pub fn create(path: &Path, overwrite: bool) -> Result<Sink> {
        if path == Path::new(STANDARD_STREAM) {
            return Ok(Sink::Stdout(BufWriter::new(io::stdout())));
        }
        Ok(Sink::File(NewFile::create(path, overwrite)?, path.into()))
    }

    /// Writes all the contents, and commits them.
    pub fn save(mut self, contents: &[u8]) -> Result<()> {
        match &mut self {
            Sink::Stdout(out) => out.write_all(contents)?,
            Sink::File(file, path) => {
                file.write_all(contents).with_context(|| format!("cannot write {}", path.display()))?
            }
        }
        self.commit()
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Sink::Stdout(mut out) => Ok(out.flush()?),
            Sink::File(file, _) => file.commit(),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Sink::Stdout(out) => out,
            Sink::File(file, _) => file,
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
        let finished = self.writer.finish(&mut self.sink);
        let dropped = finished.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.sink.commit()?;
        dropped.inspect(|dropped| warn(&dropped.to_string()));
        Ok(())
    }
}

/// The output of a format that holds one game. One game goes to `path` itself, and several to `PATH-000001.psq` and so on.
pub(crate) struct NumberedFiles<'a> {
    path: &'a Path,
    inputs: &'a [PathBuf],
    overwrite: bool,
    writer: Writer,
    /// Each game is held back until it is known whether another follows.
    held: Option<Record>,
    games: u64,
}

impl<'a> NumberedFiles<'a> {
    pub fn new(path: &'a Path, format: Format, inputs: &'a [PathBuf], overwrite: bool) -> Self {
        let writer = Writer::new(format, Style::default());
        NumberedFiles { path, inputs, overwrite, writer, held: None, games: 0 }
    }

    pub fn write(&mut self, record: Record) -> Result<()> {
        self.save_held(&self.numbered(self.games))?;
        (self.held, self.games) = (Some(record), self.games + 1);
        Ok(())
    }

    /// Gives the first and the last file, if there are several.
    pub fn finish(mut self, warn: fn(&str)) -> Result<Option<[PathBuf; 2]>> {
        let range = (self.games > 1).then(|| [1, self.games].map(|number| self.numbered(number)));
        self.save_held(range.as_ref().map_or(self.path, |[_, last]| last))?;
        self.writer.finish(&mut io::sink())?.inspect(|dropped| warn(&dropped.to_string()));
        Ok(range)
    }

    fn save_held(&mut self, path: &Path) -> Result<()> {
        let Some(record) = self.held.take() else { return Ok(()) };
        if path.exists() {
            check_output(path, self.inputs)?;
        }
        let mut file = NewFile::create(path, self.overwrite)?;
        let written = self.writer.write(&mut file, path, &record);
        written.with_context(|| format!("cannot write {}", path.display()))?;
        file.commit()
    }

    fn numbered(&self, number: u64) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:06}"));
        if let Some(extension) = self.path.extension() {
            name.push(".");
            name.push(extension);
        }
        self.path.with_file_name(name)
    }
}
