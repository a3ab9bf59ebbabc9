//! Starts an engine's process for a game, and says why it cannot be done.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::arena::MatchSetup;
use crate::arena::engines::log::{EngineLog, LogFile};
use crate::arena::engines::player::{Interruption, Player};
use crate::arena::engines::process::Process;
use crate::arena::tournament::folders::EngineFolders;
use crate::search::Stop;

/// What all the referees of a match start its engines with.
#[derive(Clone, Copy)]
pub(crate) struct Launcher<'a> {
    pub setup: &'a MatchSetup,
    pub folders: &'a EngineFolders,
    pub log: Option<&'a Arc<LogFile>>,
    pub stop: &'a Stop,
}

impl<'a> Launcher<'a> {
    /// A new process of the engine with this index. It has not heard START yet.
    pub fn launch(self, index: usize, label: String) -> Result<Player<'a>> {
        let process =
            Process::spawn(&self.setup.programs[index], EngineLog { file: self.log.cloned(), label })?;
        Ok(Player::new(process, &self.setup.settings.engines[index], self.folders.of(index), self.stop))
    }

    /// Like [`Launcher::launch`], but the engine must also accept START. Gives `None` if the match is stopped first.
    pub fn prove_start(self, index: usize) -> Result<Option<Player<'a>>> {
        let name = &self.setup.settings.engines[index].name;
        let mut player = self.launch(index, format!("trial {name}"))?;
        let reason = match player.start(self.setup.settings.board) {
            Ok(()) => return Ok(Some(player)),
            Err(Interruption::Stopped) => return Ok(None),
            Err(Interruption::Failed(why)) => return Err(why),
            Err(Interruption::Forfeit(forfeit)) => forfeit.reason,
        };
        let stderr = player.process.stderr.tail().join("\n    ");
        ensure!(stderr.is_empty(), "{name} cannot start: it {reason}\nIts stderr ends with:\n    {stderr}");
        bail!("{name} cannot start: it {reason}; `pentad check` looks for the cause")
    }
}
