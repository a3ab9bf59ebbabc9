//! One built-in check.

use super::dialogue::Dialogue;
use super::finding::Checked;
use super::mistake::EVERY_MANAGER;

/// The checks that must not have failed, for a check that only starts a game, that sends TURN, or BOARD.
pub(super) const STARTS: &[&str] = &["start"];
pub(super) const TURNS: &[&str] = &["start", "coordinates", "turn"];
pub(super) const BOARDS: &[&str] = &["start", "board", "coordinates"];
pub(super) const BOTH: &[&str] = &["start", "board", "coordinates", "turn"];
/// For a check that counts on the engine keeping to its time for a move.
pub(super) const TIMED: &[&str] = &["start", "board", "coordinates", "turn-time"];

#[derive(Clone, Copy)]
pub(super) struct Check {
    pub name: &'static str,
    /// What an engine that passes does.
    pub title: &'static str,
    pub needs: &'static [&'static str],
    /// The managers that send what this check sends.
    pub senders: &'static [&'static str],
    pub run: fn(&mut Dialogue) -> Checked,
}

impl Check {
    pub const fn new(
        name: &'static str,
        title: &'static str,
        needs: &'static [&'static str],
        run: fn(&mut Dialogue) -> Checked,
    ) -> Check {
        Check { name, title, needs, senders: EVERY_MANAGER, run }
    }

    pub const fn sent_by(self, senders: &'static [&'static str]) -> Check {
        Check { senders, ..self }
    }
}
