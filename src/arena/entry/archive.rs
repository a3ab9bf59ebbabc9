//! Unpacks an entry into a folder of its own, and nowhere else.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::records::text::excerpt;

const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 1_000;
const TOO_LARGE: &str = "it unpacks to more than the limit of 256 MiB";

/// Gives the files, by their paths within `folder`. Each may be run, since a ZIP from Windows has no modes.
pub(super) fn unpack(path: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= MOST_BYTES, TOO_LARGE);
    let mut archive = ZipArchive::new(file).context("it is no ZIP file, or is damaged")?;
    ensure!(archive.len() <= MOST_FILES, "it has more than the limit of 1,000 files");
    ensure!(archive.decompressed_size().is_none_or(|bytes| bytes <= MOST_BYTES.into()), TOO_LARGE);
    let (mut files, mut room) = (Vec::new(), MOST_BYTES);
    for index in 0..archive.len() {
        let member = archive.by_index(index)?;
        let name = member.name()?.into_owned();
        let inside = path_within(&name).filter(|_| !member.is_symlink());
        let inside =
            inside.with_context(|| format!("{} is a link, or leads out of the folder", excerpt(&name)))?;
        let target = folder.join(&inside);
        if name.ends_with(['/', '\\']) {
            fs::create_dir_all(target)?;
            continue;
        }
        // The sizes that a ZIP states may be false.
        let written = write(member.take(room + 1), &target)
            .with_context(|| format!("cannot unpack {}", excerpt(&name)))?;
        room = room.checked_sub(written).context(TOO_LARGE)?;
        files.push(inside);
    }
    Ok(files)
}

/// The name as Windows would read it, unless it could lead out of the folder on any system.
fn path_within(name: &str) -> Option<PathBuf> {
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let is_plain = |part: &str| !part.trim_end_matches(['.', ' ']).is_empty() && !part.contains([':', '\0']);
    (!name.starts_with(['/', '\\']) && parts.clone().all(is_plain)).then(|| parts.collect())
}

fn write(mut contents: impl Read, target: &Path) -> io::Result<u64> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    io::copy(&mut contents, &mut options.write(true).create_new(true).open(target)?)
}
