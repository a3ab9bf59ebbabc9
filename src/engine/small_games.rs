//! Searches tic-tac-toe and Connect Four.

use crate::games::Position;
use crate::search::Report;
use crate::search::alphabeta::AlphaBeta;
use crate::search::driver::Driver;

pub(super) fn search(position: &Position, driver: Driver, progress: &mut dyn FnMut(&Report)) -> Report {
    let mut searches: Vec<_> = (0..driver.threads()).map(|_| AlphaBeta::new(position.clone())).collect();
    driver.run(&mut searches, progress)
}
