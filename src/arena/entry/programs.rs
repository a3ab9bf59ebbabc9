//! The programs of an entry: what each one needs, and which the judge takes for each league.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use object::read::pe::{ImageNtHeaders, PeFile, PeFile32, PeFile64};
use object::{Architecture, Object};

use crate::arena::League;
use crate::arena::check::claims_in_name;
use crate::rules::Rule;

/// How the names of compilers' run-time libraries begin. Windows does not come with them.
const RUN_TIMES: [&str; 9] =
    ["vcruntime", "msvcp1", "msvcr1", "vcomp", "concrt", "lib", "cyg", "msys-", "python"];

pub(crate) struct EntryProgram {
    /// Within the entry.
    pub path: PathBuf,
    /// `None` if it is no Windows program.
    pub bits: Option<u8>,
    pub is_for_x86: bool,
    /// The run-time libraries that it imports, in lower case.
    pub libraries: Vec<String>,
    /// Those for which the judge would take it.
    pub leagues: Vec<League>,
}

/// The name of a file, in lower case.
pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_of(league: League, rule: Rule) -> bool {
    rule == league.rule || rule.is_caro() && league.rule.is_caro()
}

fn imports<Pe: ImageNtHeaders>(file: PeFile<Pe>) -> object::Result<Vec<String>> {
    let Some(table) = file.import_table()? else { return Ok(Vec::new()) };
    let (mut names, mut descriptors) = (Vec::new(), table.descriptors()?);
    while let Some(descriptor) = descriptors.next()? {
        let name = table.name(descriptor.name.get(object::LittleEndian))?;
        names.push(String::from_utf8_lossy(name).to_lowercase());
    }
    Ok(names)
}

impl EntryProgram {
    pub fn read(folder: &Path, path: &Path) -> Result<EntryProgram> {
        let bytes = &fs::read(folder.join(path))?[..];
        let wide = PeFile64::parse(bytes).and_then(imports).map(|names| (64, names));
        let found = wide.or_else(|_| PeFile32::parse(bytes).and_then(imports).map(|names| (32, names))).ok();
        let (bits, names) = found.unzip();
        let machine =
            object::File::parse(bytes).ok().filter(|_| bits.is_some()).map(|file| file.architecture());
        let is_for_x86 = machine.is_none_or(|it| matches!(it, Architecture::I386 | Architecture::X86_64));
        let is_run_time = |name: &String| RUN_TIMES.iter().any(|start| name.starts_with(start));
        let libraries = names.into_iter().flatten().filter(is_run_time).collect();
        Ok(EntryProgram { path: path.into(), bits, is_for_x86, libraries, leagues: Vec::new() })
    }

    pub fn plays(&self, rule: Rule) -> bool {
        self.leagues.iter().any(|&league| is_of(league, rule))
    }

    /// The judge ranks a name's rule above its size, and both above a 64. `None` if the name claims another league.
    fn rank(&self, league: League) -> Option<(bool, bool, bool)> {
        let (rule, size) = claims_in_name(&self.path);
        let fits = rule.is_none_or(|rule| is_of(league, rule)) && size.is_none_or(|size| size == league.size);
        fits.then(|| (rule.is_some(), size.is_some(), name_of(&self.path).contains("64")))
    }
}

/// Gives each league to the program that the judge would take. Of equals, that is the first.
pub(super) fn assign_leagues(programs: &mut [EntryProgram]) {
    let leagues =
        League::ALL.into_iter().filter(|league| !league.is_unlimited && !league.name.ends_with("-div2"));
    for league in leagues {
        let fitting = programs.iter_mut().rev().filter(|program| program.rank(league).is_some());
        fitting.max_by_key(|program| program.rank(league)).into_iter().for_each(|it| it.leagues.push(league));
    }
}
