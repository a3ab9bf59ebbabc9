//! A plain board, which counts the stones in each window: each five cells in a row.

use super::zone::Zone;
use crate::rules::grid::{DIRECTIONS, Grid};
use crate::rules::{Cell, Point, Position, Rule, Setting, Side, renju};

#[derive(Clone)]
pub(crate) struct Board {
    rule: Rule,
    winner: Side,
    grid: Grid,
    /// Each window's cells, by their places in reading order.
    windows: Vec<[usize; 5]>,
    /// Each window's stones, by side.
    counts: Vec<[u8; 2]>,
    /// By cell, the windows that hold it.
    through: Vec<Vec<usize>>,
}

impl Board {
    pub fn new(position: &Position, winner: Side) -> Board {
        let size = position.size();
        let (mut windows, mut through) = (Vec::new(), vec![Vec::new(); size.cells()]);
        for (first, direction) in size.points().flat_map(|point| DIRECTIONS.map(|way| (point, way))) {
            let points = (0..5).filter_map(|steps| size.step(first, direction, steps));
            let open = points.filter(|&point| position.cell(point) != Cell::Dead);
            if let Ok(cells) = <[usize; 5]>::try_from(Vec::from_iter(open.map(|point| size.index(point)))) {
                cells.iter().for_each(|&cell| through[cell].push(windows.len()));
                windows.push(cells);
            }
        }
        let (rule, counts) = (Setting::of(position).rule(), vec![[0; 2]; windows.len()]);
        let mut board = Board { rule, winner, grid: Grid::new(size), windows, counts, through };
        size.points().for_each(|point| board.set(point, position.cell(point)));
        board
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn set(&mut self, point: Point, cell: Cell) {
        for (cell, change) in [(self.grid.get(point), -1), (cell, 1)] {
            let Cell::Stone(side) = cell else { continue };
            for &window in &self.through[self.grid.size().index(point)] {
                let count = &mut self.counts[window][side.index()];
                *count = count.wrapping_add_signed(change);
            }
        }
        self.grid.set(point, cell);
    }

    /// Whether a stone of `side` on the empty `point` wins the game.
    pub fn is_five(&self, point: Point, side: Side) -> bool {
        DIRECTIONS.into_iter().any(|direction| self.rule.wins_along(&self.grid, point, side, direction))
    }

    /// The stones that are harmless to this zone give the defender no five on the board as it stands.
    fn zone_of_no_five(&self) -> Zone {
        let mut zone = Zone::new(self.grid.size(), Zone::MOST);
        for (cells, counts) in self.windows.iter().zip(&self.counts) {
            let (own, theirs) = (counts[self.winner.index()], counts[(!self.winner).index()]);
            if own == 0 && theirs > 0 {
                cells.iter().for_each(|&cell| zone.limit(cell, Zone::MOST.saturating_sub(theirs)));
            }
        }
        zone
    }

    /// If the winner is to move and has a five, the zone of making it.
    ///
    /// Every five counts, so that the zone is the same whichever way the board is turned.
    pub fn zone_of_five(&self) -> Option<Zone> {
        let (size, mut needed) = (self.grid.size(), Vec::new());
        let fours =
            self.windows.iter().zip(&self.counts).filter(|(_, counts)| counts[self.winner.index()] == 4);
        for point in fours.flat_map(|(cells, _)| cells.map(|cell| size.point(cell))) {
            for direction in DIRECTIONS.into_iter().filter(|_| self.grid.get(point) == Cell::Empty) {
                if self.rule.wins_along(&self.grid, point, self.winner, direction) {
                    // In caro, stones at its ends could close the five.
                    let run = self.grid.run(point, self.winner, direction);
                    let ends = [run.first - 1, run.last + 1].into_iter().filter(|_| self.rule.is_caro());
                    needed.extend(ends.filter_map(|steps| size.step(point, direction, steps)).chain([point]));
                }
            }
        }
        let mut zone = (!needed.is_empty()).then(|| self.zone_of_no_five())?;
        zone.reserve(needed);
        Some(zone)
    }

    /// The zone of the winner's move on the empty `point`, before what follows it. A foul has none.
    pub fn zone_of_move(&mut self, point: Point) -> Option<Zone> {
        let mut zone = self.zone_of_no_five();
        zone.reserve([point]);
        if self.rule.has_fouls(self.winner) {
            renju::foul(&mut self.grid, point).is_none().then_some(())?;
            // A white stone can make a false three real, by lifting the foul that made it false.
            if renju::looks_like_double_three(&mut self.grid, point) {
                zone.reserve(renju::deciding_points(&mut self.grid, point));
            }
        }
        Some(zone)
    }

    /// If the defender's reply on the empty `point` is a foul, the points that keep it so while they stay empty.
    pub fn points_of_foul(&mut self, point: Point) -> Option<Vec<Point>> {
        let is_foul = self.rule.has_fouls(!self.winner) && renju::foul(&mut self.grid, point).is_some();
        is_foul.then(|| renju::deciding_points(&mut self.grid, point))
    }
}
