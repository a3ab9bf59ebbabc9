//! Begins a run in a new folder, or takes up the one that a folder holds.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::to_value;

use super::census::Census;
use super::folder::Folder;
use super::session::{Event, Session};
use super::settings::Settings;
use super::state::{Results, State};
use crate::gomoku::nnue::Network;
use crate::learn::{differences, replace_file};

/// The state to go on from, and the number of positions in the files from elsewhere.
/// No file is replaced until the settings and those files have proved sound.
pub(super) fn open(
    session: &Session,
    first_network: Option<Network>,
    adjust: impl FnOnce(Settings) -> Settings,
) -> Result<(State, u64)> {
    let folder = &session.folder;
    let held = folder.load()?;
    let settings = adjust(held.as_ref().map(|state| state.settings.clone()).unwrap_or_default());
    settings.check()?;
    let given_positions = Census::default().count(&settings.data)?.positions;
    let state = match held {
        Some(state) => resume(session, state, first_network, settings)?,
        None => {
            let name = folder.0.display();
            ensure!(!folder.network(1).exists(), "{name} holds a run's networks but not its learn.json");
            replace_file(&folder.network(0), &first_bytes(folder, first_network)?)?;
            State::new(settings)
        }
    };
    folder.publish(&state)?;
    folder.save(&state)?;
    Ok((state, given_positions))
}

/// The network that was given, or else one that lies in the folder already, or else the built-in one.
fn first_bytes(folder: &Folder, given: Option<Network>) -> Result<Vec<u8>> {
    let best = folder.best();
    if !best.exists() {
        return Ok(given.map_or_else(|| Network::embedded().to_bytes(), |network| network.to_bytes()));
    }
    let checksum = Network::read(&best)?.checksum();
    let agrees = given.is_none_or(|network| network.checksum() == checksum);
    ensure!(agrees, "{} is another network than the one given; move it away", best.display());
    fs::read(&best).with_context(|| format!("cannot read {}", best.display()))
}

fn resume(session: &Session, mut state: State, given: Option<Network>, settings: Settings) -> Result<State> {
    let (folder, name) = (&session.folder, session.folder.0.display());
    if let Some(given) = given {
        let (held, given) = (Network::read(&folder.network(0))?.checksum(), given.checksum());
        ensure!(
            held == given,
            "{name} began with the network {held:08x}, not {given:08x}; give another folder"
        );
    }
    for difference in differences(&to_value(&state.settings)?, &to_value(&settings)?) {
        (session.tell)(Event::Note(format!("{name} had {difference}; it goes on with the new setting")));
    }
    let test = |it: &Settings| (it.boards.clone(), it.parameters.clone(), it.test_nodes, it.seed);
    if test(&settings) != test(&state.settings) {
        state.current_mut().test = Results::default();
    }
    state.settings = settings;
    Ok(state)
}
