//! A file that appears whole or not at all.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// The refusal to replace a file.
#[derive(Debug)]
pub(crate) struct FileExists(PathBuf);

impl fmt::Display for FileExists {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} exists", self.0.display())
    }
}

/// Written beside its destination, which stays as it was until [`NewFile::commit`].
pub(crate) struct NewFile {
    writer: BufWriter<File>,
    /// `None` for a device or a pipe, which is written directly.
    draft: Option<TempPath>,
    destination: PathBuf,
    overwrite: bool,
}

impl NewFile {
    /// Refuses to replace a file unless `overwrite` is set.
    pub fn create(path: &Path, overwrite: bool) -> Result<NewFile> {
        ensure!(overwrite || !path.is_file(), FileExists(path.into()));
        let open = || -> io::Result<NewFile> {
            if path.exists() && !path.is_file() {
                return Ok(NewFile {
                    writer: BufWriter::new(File::create(path)?),
                    draft: None,
                    destination: path.into(),
                    overwrite,
                });
            }
            // A symbolic link stays, and its target is replaced.
            let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let folder = destination.parent().unwrap_or(&destination);
            // Unlike an ordinary temporary file, this one gets the usual permissions.
            let (file, draft) =
                tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts();
            Ok(NewFile { writer: BufWriter::new(file), draft: Some(draft), destination, overwrite })
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Waits until what has been written would outlast a power cut.
    pub fn sync(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.writer.get_ref().sync_all()
    }

    pub fn commit(self) -> Result<()> {
        let NewFile { mut writer, draft, destination, overwrite } = self;
        let finish = || -> io::Result<()> {
            writer.flush()?;
            drop(writer);
            // It may have appeared while this one was being made.
            if !overwrite && destination.is_file() {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            Ok(draft.map_or(Ok(()), |draft| draft.persist(&destination))?)
        };
        finish().with_context(|| format!("cannot write {}", destination.display()))
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
