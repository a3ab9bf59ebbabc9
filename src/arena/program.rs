//! Finds an engine's program, and tells one build of it from another.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail};
use which::which;

/// An engine's program file.
pub(crate) struct Program {
    pub(super) file: PathBuf,
    /// Engines look for their weights beside themselves. One found on PATH runs where we do.
    pub(super) folder: Option<PathBuf>,
}

impl Program {
    /// Takes `path` literally. A bare name that is no program here is looked up on PATH.
    pub fn find(path: &Path) -> Result<Program> {
        if let Some(file) = path::absolute(path).ok().and_then(|here| which(here).ok()) {
            return Ok(Program { folder: file.parent().map(Path::to_owned), file });
        }
        let cause = match which(path) {
            Ok(file) => return Ok(Program { file, folder: None }),
            Err(_) if path.is_dir() => "it is a folder",
            Err(_) if path.is_file() => "it is not executable",
            Err(_) => "there is no such file",
        };
        bail!("cannot start {}: {cause}", path.display())
    }

    /// The file's CRC-32, or "unreadable": a program can be executable and no more.
    pub fn checksum(&self) -> String {
        let compute = || -> io::Result<u32> {
            let mut reader = BufReader::with_capacity(64 << 10, File::open(&self.file)?);
            let mut hasher = crc32fast::Hasher::new();
            while let chunk @ [_, ..] = reader.fill_buf()? {
                let length = chunk.len();
                hasher.update(chunk);
                reader.consume(length);
            }
            Ok(hasher.finalize())
        };
        compute().map_or("unreadable".to_owned(), |checksum| format!("{checksum:08x}"))
    }
}
