//! Starts an engine's process for a game, and says why it cannot be done.

use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail};

use crate::arena::MatchSetup;
use crate::arena::engines::log::EngineLog;
use crate::arena::engines::player::{Interruption, Player};
use crate::arena::engines::process::Process;

/// A new process of the engine with this index. It has not heard START yet.
pub(crate) fn launch<'a>(
    setup: &'a MatchSetup,
    index: usize,
    log: EngineLog,
    stop: &'a AtomicBool,
) -> Result<Player<'a>> {
    Ok(Player::new(Process::spawn(&setup.programs[index], log)?, &setup.settings.engines[index], stop))
}

/// Like [`launch`], but the engine must also accept START. Gives `None` if the match is stopped first.
pub(crate) fn prove_start<'a>(
    setup: &'a MatchSetup,
    index: usize,
    mut log: EngineLog,
    stop: &'a AtomicBool,
) -> Result<Option<Player<'a>>> {
    let name = &setup.settings.engines[index].name;
    log.label = format!("trial {name}");
    let mut player = launch(setup, index, log, stop)?;
    match player.start(setup.settings.board) {
        Ok(()) => Ok(Some(player)),
        Err(Interruption::Stopped) => Ok(None),
        Err(Interruption::Forfeit(forfeit)) => {
            let stderr: String =
                player.process.stderr.tail().iter().map(|it| format!("\n    {it}")).collect();
            let heading = if stderr.is_empty() {
                "; `pentad check` looks for the cause"
            } else {
                "\nIts stderr ends with:"
            };
            bail!("{name} cannot start: it {}{heading}{stderr}", forfeit.reason)
        }
    }
}
