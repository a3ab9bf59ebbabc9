//! The files of games that a folder among a command's arguments stands for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::output::tell;
use crate::records::Format;
use crate::system::new_file::is_same_file;

/// What a file's extension says of it. A folder stands for its files of the first kind that it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cli) enum Kind {
    Record,
    SelfPlay,
    /// These extensions are common, so a file that has one may hold no game at all.
    Text,
}

fn kind_of(path: &Path) -> Option<Kind> {
    let has_extension = |name| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
    match Format::of_path(path) {
        // Windows leaves a `Thumbs.db` in folders of pictures.
        _ if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("thumbs.db")) => None,
        Some(format) if format.is_move_list() => Some(Kind::Text),
        Some(_) => Some(Kind::Record),
        None if has_extension("games") => Some(Kind::SelfPlay),
        None => has_extension("xml").then_some(Kind::Text),
    }
}

/// Replaces each folder by the files directly in it, by name. The command's own `output` is not among them.
pub(in crate::cli) fn expand(
    inputs: &[PathBuf],
    only: Option<Kind>,
    output: Option<&Path>,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for input in inputs {
        if input.is_dir() {
            files.extend(files_in(input, only, output).with_context(|| input.display().to_string())?);
        } else {
            files.push(input.clone());
        }
    }
    Ok(files)
}

/// Whether `output` is a file that one of the folders among `inputs` would stand for.
pub(in crate::cli) fn contain(inputs: &[PathBuf], output: &Path) -> bool {
    let is_in =
        |folder: &PathBuf| output.file_name().is_some_and(|name| is_same_file(&folder.join(name), output));
    output.is_file() && kind_of(output).is_some() && inputs.iter().any(is_in)
}

fn files_in(folder: &Path, only: Option<Kind>, output: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        // macOS leaves a hidden `._name` beside each file that it copies.
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if !is_hidden && path.is_file() && output.is_none_or(|output| !is_same_file(output, &path)) {
            found.extend(
                kind_of(&path).filter(|&kind| only.is_none_or(|only| only == kind)).map(|kind| (kind, path)),
            );
        }
    }
    found.sort();
    let wanted =
        if only == Some(Kind::SelfPlay) { ".games file" } else { "file with the extension of a record" };
    ensure!(!found.is_empty(), "the folder holds no {wanted}");
    let others = found.split_off(found.partition_point(|file| file.0 == found[0].0));
    if let [(_, first), ..] = &others[..] {
        let (count, first) = (others.len(), first.display());
        tell(&format!(
            "warning: {count} files such as {first} were passed over; name them to have them read"
        ));
    }
    Ok(found.into_iter().map(|(_, path)| path).collect())
}
