//! Searches tic-tac-toe and Connect Four by alpha-beta.

use crate::connect4::ConnectFour;
use crate::rules::{Game, Point, Position};
use crate::search::Report;
use crate::search::alphabeta::AlphaBeta;
use crate::search::driver::Driver;
use crate::tictactoe::TicTacToe;

/// The `excluded` points are not considered. At least one other must be empty.
pub(super) fn search_tictactoe(
    position: &Position,
    excluded: &[Point],
    driver: Driver,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    search(&TicTacToe::try_from(position).expect("the game is tic-tac-toe"), excluded, driver, progress)
}

/// The `excluded` columns are not considered. At least one other must have room.
pub(super) fn search_connect4(
    position: &Position,
    excluded: &[u8],
    driver: Driver,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    // Only the plain rules know dead cells.
    let Ok(game) = ConnectFour::try_from(position) else {
        let landings: Vec<Point> =
            position.open_points().filter(|point| excluded.contains(&point.x)).collect();
        return search(position, &landings, driver, progress);
    };
    let with_points = |report: &Report<u8>| {
        report.map_lines(|columns| {
            let mut game = game.clone();
            let land = |&column| game.landing(column).inspect(|_| game.play(column));
            columns.iter().map_while(land).collect()
        })
    };
    with_points(&search(&game, excluded, driver, &mut |report| progress(&with_points(report))))
}

fn search<G: Game>(
    game: &G,
    excluded: &[G::Move],
    driver: Driver,
    progress: &mut dyn FnMut(&Report<G::Move>),
) -> Report<G::Move> {
    let mut searches: Vec<_> = (0..driver.threads()).map(|_| AlphaBeta::new(game.clone())).collect();
    searches.iter_mut().for_each(|search| search.excluded = excluded.to_vec());
    driver.run(&mut searches, progress)
}
