//! The folders in which the engines may keep files from game to game, which `INFO folder` names.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::arena::EngineSettings;

/// They lie beside the results, so that a match which is resumed finds them again.
pub(crate) struct EngineFolders {
    /// By engine.
    paths: Vec<PathBuf>,
    /// Those that were not there before, the outermost first. They go again if they stay empty.
    made: Vec<PathBuf>,
}

/// A name as a part of a file's name.
pub(super) fn plain(name: &str) -> String {
    name.chars().take(30).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
}

impl EngineFolders {
    pub fn beside(results: &Path, engines: &[EngineSettings]) -> Result<EngineFolders> {
        let parent = path::absolute(results)?.with_extension("folders");
        let paths = (1..)
            .zip(engines)
            .map(|(number, engine)| parent.join(format!("{number}-{}", plain(&engine.name))));
        let mut folders = EngineFolders { paths: paths.collect(), made: Vec::new() };
        for path in [&parent].into_iter().chain(&folders.paths).filter(|path| !path.is_dir()) {
            fs::create_dir(path).with_context(|| format!("cannot make {}", path.display()))?;
            folders.made.push(path.clone());
        }
        Ok(folders)
    }

    /// `None` if a line of the protocol cannot hold its path.
    pub fn of(&self, engine: usize) -> Option<&str> {
        self.paths[engine].to_str().filter(|path| !path.contains(['\n', '\r']))
    }
}

impl Drop for EngineFolders {
    fn drop(&mut self) {
        self.made.iter().rev().for_each(|path| drop(fs::remove_dir(path)));
    }
}
