//! What the organisers ask of an entry's files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use tempfile::TempDir;

use super::archive::unpack;
use super::programs::{EntryProgram, assign_leagues, name_of};
use crate::arena::Program;
use crate::arena::check::{Finding, Group, Status};
use crate::records::text::printable;
use crate::rules::Rule;

const MOST_BYTES: u64 = 8 << 20;

/// An entry, unpacked into a temporary folder.
pub(crate) struct Entry {
    name: String,
    bytes: u64,
    folder: TempDir,
    files: Vec<PathBuf>,
    pub programs: Vec<EntryProgram>,
}

fn is_program(path: &Path) -> bool {
    name_of(path).ends_with(".exe")
}

fn list<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Option<String> {
    Some(paths.map(|path| path.display()).join(", ")).filter(|text| !text.is_empty())
}

impl Entry {
    pub fn open(path: &Path) -> Result<Entry> {
        let folder = TempDir::with_prefix("pentad-entry-")?;
        let files = unpack(path, folder.path()).with_context(|| path.display().to_string())?;
        let engines =
            files.iter().filter(|path| is_program(path) && name_of(path).starts_with("pbrain")).sorted();
        let mut programs: Vec<_> =
            engines.map(|path| EntryProgram::read(folder.path(), path)).try_collect()?;
        assign_leagues(&mut programs);
        Ok(Entry { name: name_of(path), bytes: path.metadata()?.len(), folder, files, programs })
    }

    /// How to run one of its programs here. Away from Windows, a Windows program needs Wine.
    pub fn runnable(&self, program: &EntryProgram, args: &[String]) -> Result<Option<Program>> {
        let file = self.folder.path().join(&program.path);
        if program.bits.is_none() || cfg!(windows) {
            return Program::find(&file, args, None).map(Some);
        }
        let args = [&[file.display().to_string()], args].concat();
        which::which("wine").ok().map(|wine| Program::find(&wine, &args, file.parent())).transpose()
    }

    /// `claims` are the rules that it is entered for.
    pub fn findings(&self, claims: &[Rule]) -> Vec<Finding> {
        let unplayed =
            claims.iter().filter(|&&rule| !self.programs.iter().any(|it| it.plays(rule))).join(", ");
        let those = |is_it: fn(&EntryProgram) -> bool| {
            list(self.programs.iter().filter(|it| is_it(it)).map(|it| &it.path))
        };
        let is_packed = |program: &EntryProgram, library: &str| {
            self.files.iter().any(|file| file.parent() == program.path.parent() && name_of(file) == library)
        };
        let missing =
            self.programs.iter().flat_map(|it| it.libraries.iter().filter(|name| !is_packed(it, name)));
        let missing = Some(missing.unique().join(", ")).filter(|names| !names.is_empty());
        let others =
            list(self.files.iter().filter(|path| is_program(path) && !name_of(path).starts_with("pbrain")));
        let misplaced = match self.programs.is_empty() {
            true => Some("there is none".into()),
            false => {
                those(|it| it.path.components().count() > 1 || !name_of(&it.path).starts_with("pbrain-"))
                    .map(|names| format!("not so {names}"))
            }
        };
        let misnamed =
            those(|it| it.bits.is_some_and(|bits| (bits == 64) != name_of(&it.path).contains("64")));
        let (fail, warn) = (Status::Failed, Status::Warned);
        let checks = [
            (
                "zip-size",
                "is at most 8 MB",
                fail,
                (self.bytes > MOST_BYTES).then(|| format!("it has {} bytes", self.bytes)),
            ),
            (
                "zip-name",
                "is not named pbrain-, as only its program is",
                warn,
                self.name.starts_with("pbrain-").then(|| "rename it".into()),
            ),
            ("program", "has its programs at its top, as pbrain-NAME.exe", fail, misplaced),
            ("no-others", "has no other program, which Piskvork might take", warn, others),
            (
                "windows",
                "has Windows programs",
                warn,
                those(|it| it.bits.is_none()).map(|names| format!("Gomocup cannot run {names}")),
            ),
            (
                "bits",
                "has 64 in the names of its 64-bit programs, and of no other",
                fail,
                misnamed.map(|names| format!("not so {names}")),
            ),
            (
                "libraries",
                "has the DLLs that Windows lacks",
                fail,
                missing.map(|names| format!("add {names}, or link statically")),
            ),
            (
                "all-used",
                "has a league for each program",
                warn,
                those(|it| it.leagues.is_empty()).map(|names| format!("the judge never takes {names}")),
            ),
            ("x86", "has no program for another processor", fail, those(|it| !it.is_for_x86)),
            (
                "leagues",
                "has a program for each rule that it claims",
                fail,
                (!unplayed.is_empty()).then(|| format!("none is for {unplayed}")),
            ),
        ];
        let finding = |(name, title, status, note): (&str, &str, Status, Option<String>)| Finding {
            name: name.into(),
            group: Group::Entry,
            title: title.into(),
            status: if note.is_some() { status } else { Status::Passed },
            note: note.as_deref().map(printable),
            fault: None,
        };
        checks.map(finding).into()
    }
}
