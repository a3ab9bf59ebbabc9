//! The files that a folder among a command's arguments stands for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::records::Format;
use crate::system::new_file::is_same_file;

/// Which of a folder's files are meant.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Games,
    SelfPlay,
    /// Those that name their players and results.
    Results,
    Transcripts,
}

impl Wanted {
    /// `None` for a file that is not wanted. A folder stands for its files of the lowest rank that it has.
    fn rank(self, path: &Path) -> Option<u8> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        match (self, &*extension, Format::of_path(path)) {
            (Wanted::Results, "jsonl" | "psq" | "rec" | "sgf", _) | (Wanted::Transcripts, "txt", _) => {
                Some(0)
            }
            (Wanted::Games | Wanted::SelfPlay, "games", _) => Some(1),
            // Windows leaves a `Thumbs.db` in folders of pictures.
            _ if path.file_name()?.eq_ignore_ascii_case("thumbs.db") => None,
            (Wanted::Games, _, Some(format)) if !format.is_move_list() => Some(0),
            // These extensions are common, so a file that has one may hold no game at all.
            (Wanted::Games, "xml", _) | (Wanted::Games, _, Some(_)) => Some(2),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Wanted::Games => "file with the extension of a record",
            Wanted::SelfPlay => ".games file",
            Wanted::Results => "results file, and no psq, rec or SGF file",
            Wanted::Transcripts => ".txt file",
        }
    }
}

/// Replaces each folder by the files directly in it, by name. The command's own `output` is not among them.
pub(crate) fn expand(
    inputs: &[PathBuf],
    wanted: Wanted,
    output: Option<&Path>,
    warn: fn(&str),
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for input in inputs {
        if input.is_dir() {
            files.extend(files_in(input, wanted, output, warn).with_context(|| input.display().to_string())?);
        } else {
            files.push(input.clone());
        }
    }
    Ok(files)
}

/// Whether `output` is a file that one of the folders among `inputs` would stand for.
pub(crate) fn contain(inputs: &[PathBuf], output: &Path) -> bool {
    let is_in =
        |folder: &PathBuf| output.file_name().is_some_and(|name| is_same_file(&folder.join(name), output));
    output.is_file() && Wanted::Games.rank(output).is_some() && inputs.iter().any(is_in)
}

fn files_in(folder: &Path, wanted: Wanted, output: Option<&Path>, warn: fn(&str)) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        // macOS leaves a hidden `._name` beside each file that it copies.
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if !is_hidden && path.is_file() && output.is_none_or(|output| !is_same_file(output, &path)) {
            found.extend(wanted.rank(&path).map(|rank| (rank, path)));
        }
    }
    found.sort();
    ensure!(!found.is_empty(), "the folder holds no {}", wanted.name());
    let others = found.split_off(found.partition_point(|file| file.0 == found[0].0));
    if let [(_, first), ..] = &others[..] {
        let (count, first) = (others.len(), first.display());
        warn(&format!("{count} files such as {first} were passed over; name them to have them read"));
    }
    Ok(found.into_iter().map(|(_, path)| path).collect())
}
