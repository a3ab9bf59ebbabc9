//! A file that appears whole or not at all, and never in the place of an input.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use super::write_lock::{Claim, claim};

const DRAFT_START: &str = ".pentad-";
const DRAFT_END: &str = ".draft";

/// The refusal to replace a file.
#[derive(Debug, thiserror::Error)]
#[error("{} exists", .0.display())]
pub(crate) struct FileExists(PathBuf);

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
        let open = || -> io::Result<_> {
            if path.exists() && !path.is_file() {
                return Ok((File::create(path)?, None, path.into()));
            }
            // A symbolic link stays, and its target is replaced.
            let destination = true_path(path)?;
            let folder = destination.parent().unwrap_or(&destination);
            clear_dead_drafts(folder);
            let mut names = tempfile::Builder::new();
            let (file, draft) =
                names.prefix(DRAFT_START).suffix(DRAFT_END).make_in(folder, create_draft)?.into_parts();
            // A private file stays private.
            destination.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok((file, Some(draft), destination))
        };
        let (file, draft, destination) =
            open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(NewFile { writer: BufWriter::new(file), draft, destination, overwrite })
    }

    /// The draft itself, for a writer that must also read and seek.
    pub fn file(&self) -> io::Result<File> {
        self.writer.get_ref().try_clone()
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

/// Unlike an ordinary temporary file, a draft gets the usual permissions. Its lock shows that it is in use.
fn create_draft(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    match claim(&file, path) {
        Claim::Held | Claim::NoLocks => Ok(file),
        // Another program took it for a dead one. This error makes `tempfile` try another name.
        Claim::Taken | Claim::Removed => Err(io::ErrorKind::AlreadyExists.into()),
    }
}

/// Removes the drafts of programs that were killed. Each folder is read once, however many files go into it.
fn clear_dead_drafts(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    // Held to the end, since on NFS a lock does not keep out the other threads of its own process.
    let mut cleared = CLEARED.lock().unwrap_or_else(PoisonError::into_inner);
    if !cleared.insert(folder.into()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        if name.to_str().is_some_and(|name| name.starts_with(DRAFT_START) && name.ends_with(DRAFT_END))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(&path)
            && claim(&file, &path) == Claim::Held
        {
            // One that cannot be removed does no harm.
            let _ = fs::remove_file(&path);
        }
    }
}

/// The path with its links followed, whether or not the file exists yet.
fn true_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let path = std::path::absolute(path)?;
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        Ok(folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)))
    })
}

/// Whether two paths name one ordinary file, by any spelling or link. The file need not exist yet.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.metadata(), second.metadata()) {
        (Ok(one), Ok(other)) => {
            one.is_file() && other.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
        }
        (Err(_), Err(_)) => true_path(first).is_ok_and(|path| true_path(second).is_ok_and(|it| it == path)),
        _ => false,
    }
}

/// Refuses an output that would replace one of `inputs`, or add to it.
pub(crate) fn check_not_an_input(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    for input in inputs {
        let (written, read) = (output.display(), input.as_ref().display());
        ensure!(!is_same_file(output, input.as_ref()), "cannot write {written}: it is the input {read}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_draft_is_cleared_and_a_living_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [dead, living, foreign] =
            [".pentad-a.draft", ".pentad-b.draft", "my.draft"].map(|name| folder.path().join(name));
        let _writer = create_draft(&living).unwrap();
        for path in [&dead, &foreign] {
            fs::write(path, "half").unwrap();
        }
        NewFile::create(&folder.path().join("new"), false).unwrap().commit().unwrap();
        assert_eq!([dead, living, foreign].map(|path| path.exists()), [false, true, true]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    #[cfg(unix)]
    fn a_replacement_has_the_permissions_of_the_old_file() {
        use std::os::unix::fs::PermissionsExt;
        let old = tempfile::NamedTempFile::new().unwrap();
        fs::set_permissions(&old, fs::Permissions::from_mode(0o600)).unwrap();
        NewFile::create(old.path(), true).unwrap().commit().unwrap();
        assert_eq!(old.path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_file_is_known_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("sub")).unwrap();
        assert!(is_same_file(&path("a"), &path("sub/../a")) && !is_same_file(&path("a"), &path("b")));
        fs::write(path("a"), "").unwrap();
        fs::write(path("b"), "").unwrap();
        fs::hard_link(path("a"), path("link")).unwrap();
        assert!(check_not_an_input(&path("link"), [path("b"), path("a")]).is_err());
        assert!(check_not_an_input(&path("link"), [path("b"), path("absent")]).is_ok());
    }
}
