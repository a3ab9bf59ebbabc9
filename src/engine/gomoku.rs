//! Searches gomoku.

use crate::games::{Position, Rule};
use crate::search::Report;
use crate::search::driver::Driver;

#[derive(Default)]
pub(super) struct Player;

impl Player {
    pub fn search(
        &mut self,
        _: Rule,
        position: &Position,
        driver: Driver,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        super::small_games::search(position, driver, progress)
    }
}
