//! One process's part in a run: its folder, its shard and its time.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::folder::Folder;
use super::plan::OVERTIME;
use super::state::{Generation, Stage, State};
use crate::gomoku::nnue::Network;
use crate::learn::random_stream;
use crate::learn::selfplay::{DEFAULT_FULL_EVERY, Effort, SelfPlay};
use crate::search::Stop;
use crate::system::shard::Shard;

/// How often a shard looks at what the others have written.
pub(super) const POLL: Duration = Duration::from_millis(500);

pub(crate) struct Session<'a> {
    pub folder: Folder,
    pub shard: Shard,
    pub started: Instant,
    /// The time allowed. It may be infinite.
    pub seconds: f64,
    /// The session ends once the run has finished this many generations.
    pub generations: usize,
    pub stop: Stop,
    pub tell: &'a (dyn Fn(Event) + Sync),
}

pub(crate) enum Event<'a> {
    /// Something that the user may not expect.
    Note(String),
    /// `done` counts games, or positions in training.
    Progress { generation: usize, stage: Stage, done: u64 },
    /// The generation has reached a new stage.
    Advanced(&'a Generation),
}

impl Session<'_> {
    pub(super) fn seconds_left(&self) -> f64 {
        self.seconds - self.started.elapsed().as_secs_f64()
    }

    pub(super) fn is_time_up(&self) -> bool {
        self.stop.is_raised() || self.seconds_left() <= 0.0
    }

    /// Whether even the overtime is used up.
    pub(super) fn is_overdue(&self) -> bool {
        self.stop.is_raised() || self.seconds_left() <= -OVERTIME * self.seconds
    }

    /// Endless self-play by the best network, and a new file for it.
    pub(super) fn selfplay(&self, state: &State) -> Result<(SelfPlay, PathBuf)> {
        let (generation, shard) = (state.playing(), self.shard.number);
        let (part, path) = self.folder.new_games(generation, shard);
        let branch = |seed, index| random_stream(seed, index).u64(..);
        let selfplay = SelfPlay {
            settings: state.settings.boards()?,
            network: Arc::new(Network::read(&self.folder.network(state.best()))?),
            parameters: state.settings.parameters()?,
            effort: Effort { nodes: state.settings.nodes, full_every: DEFAULT_FULL_EVERY },
            seed: [generation as u64, shard.into(), part].into_iter().fold(state.settings.seed, branch),
            games: u64::MAX,
            shard: Shard::WHOLE,
        };
        Ok((selfplay, path))
    }
}
