//! Keeps a second writer away from a file, and lets readers in.
//!
//! On Windows nobody else can read a locked file, so the lock is on an empty file beside the data.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Lasts until it is dropped or the process dies. A lock file that a kill leaves is taken over.
pub(crate) struct WriteLock(Option<(File, PathBuf)>);

impl WriteLock {
    /// Locks the existing file `data`, or gives `None` if another writer has.
    pub fn take(data: &Path) -> Option<WriteLock> {
        let data = data.canonicalize().unwrap_or_else(|_| data.into());
        let name = [".".as_ref(), data.file_name().unwrap_or_default(), ".pentad-lock".as_ref()];
        let path = data.with_file_name(OsString::from_iter(name));
        loop {
            // A folder that takes no new file, like a cluster that has no locks, is no reason to refuse.
            let Ok(file) = File::options().append(true).read(true).create(true).open(&path) else {
                return Some(WriteLock(None));
            };
            match claim(&file, &path) {
                Claim::Held | Claim::NoLocks => return Some(WriteLock(Some((file, path)))),
                Claim::Taken => return None,
                Claim::Removed => {}
            }
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        if let Some((_still_locked, path)) = &self.0 {
            // One that cannot be removed does no harm.
            let _ = fs::remove_file(path);
        }
    }
}

/// What came of trying to lock a file that its holder may remove.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Claim {
    Held,
    Taken,
    /// Its last holder removed it after we had opened it, so our lock keeps nobody out.
    Removed,
    NoLocks,
}

pub(super) fn claim(file: &File, path: &Path) -> Claim {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Claim::Taken,
        Err(TryLockError::Error(_)) => Claim::NoLocks,
        Ok(()) => match (file.try_clone().and_then(Handle::from_file), Handle::from_path(path)) {
            (Ok(ours), Ok(named)) if ours != named => Claim::Removed,
            (_, Err(_)) if !path.exists() => Claim::Removed,
            _ => Claim::Held,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_writers_are_kept_out_and_nothing_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("data");
        fs::write(&data, "games").unwrap();
        let lock = WriteLock::take(&data).unwrap();
        assert!(WriteLock::take(&folder.path().join("./data")).is_none());
        File::open(&data).unwrap().try_lock().unwrap();
        drop(lock);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert!(WriteLock::take(&data).is_some());
    }
}
