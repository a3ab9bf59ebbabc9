//! The optional log of everything said to and by the engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::records::text::printable;

/// A log file that all threads append to.
pub(crate) struct LogFile {
    path: PathBuf,
    file: File,
    opened: Instant,
    failure: OnceLock<io::Error>,
}

impl LogFile {
    pub fn open(path: &Path) -> Result<Arc<LogFile>> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot open the log {}", path.display()))?;
        Ok(Arc::new(LogFile { path: path.into(), file, opened: Instant::now(), failure: OnceLock::new() }))
    }

    /// Reports a failed write. Writers do not, since it is no fault of the engine they serve.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(error) => bail!("cannot write the log {}: {error}", self.path.display()),
            None => Ok(()),
        }
    }
}

/// Logs under one label, or does nothing if there is no log.
#[derive(Clone, Default)]
pub(crate) struct EngineLog {
    pub file: Option<Arc<LogFile>>,
    pub label: String,
}

impl EngineLog {
    pub const SENT: char = '>';
    pub const RECEIVED: char = '<';
    pub const STDERR: char = '!';
    pub const REMARK: char = '#';

    pub fn note(&self, mark: char, text: impl AsRef<[u8]>) {
        let Some(log) = &self.file else { return };
        let seconds = log.opened.elapsed().as_secs_f64();
        for line in String::from_utf8_lossy(text.as_ref()).lines() {
            let entry = printable(&format!("{seconds:.3} {} {mark} {line}", self.label)) + "\n";
            if let Err(error) = (&log.file).write_all(entry.as_bytes()) {
                log.failure.get_or_init(|| error);
            }
        }
    }
}
