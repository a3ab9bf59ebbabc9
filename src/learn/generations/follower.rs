//! A shard that only plays. It takes the network and the settings from the leader's state.

use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::session::{Event, POLL, Session};
use super::state::{Stage, State};
use crate::learn::selfplay::Totals;

/// Plays on the current rayon pool until the session ends, and says how much.
pub(crate) fn follow(session: &Session) -> Result<Totals> {
    let _lock = session.folder.lock(session.shard.number)?;
    let (mut totals, mut has_waited) = (Totals::default(), false);
    while !session.is_time_up() {
        match session.folder.load()? {
            Some(state) if state.finished().len() >= session.generations => break,
            Some(state) => totals += play(session, &state)?,
            None if has_waited => thread::sleep(POLL),
            None => {
                (session.tell)(Event::Note("waiting for shard 1 to begin the run".into()));
                has_waited = true;
            }
        }
    }
    Ok(totals)
}

/// Fills one file, until the leader asks for other games than `state` did.
fn play(session: &Session, state: &State) -> Result<Totals> {
    let task =
        |state: &State| (state.playing(), state.best(), state.finished().len(), state.settings.clone());
    let (selfplay, path) = session.selfplay(state)?;
    let mut polled = Instant::now();
    selfplay.run_until(&path, |totals| {
        (session.tell)(Event::Progress {
            generation: state.playing(),
            stage: Stage::Playing,
            done: totals.games,
        });
        if polled.elapsed() < POLL {
            return Ok(session.is_time_up());
        }
        polled = Instant::now();
        Ok(session.is_time_up() || session.folder.load()?.as_ref().map(task) != Some(task(state)))
    })
}
