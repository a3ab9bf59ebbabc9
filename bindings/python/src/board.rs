//! A position, whose moves are made without a request.

use anyhow::anyhow;
use pentad::{Cell, FirstRow, Game, GameRecord, Outcome, Point, Position, Side};
use pyo3::prelude::*;

use crate::error;

#[pyclass(eq, from_py_object, module = "pentad._native")]
#[derive(Clone, PartialEq)]
pub struct Board {
    pub position: Position,
    /// How many of its stones were a diagram.
    set_up: usize,
    first_row: FirstRow,
}

impl Board {
    pub fn of(record: &GameRecord, first_row: FirstRow) -> Board {
        Board { position: record.position(), set_up: record.set_up_stones(), first_row }
    }

    fn name(&self, point: Point) -> String {
        self.position.move_name(point, self.first_row)
    }

    fn record(&self) -> GameRecord {
        GameRecord::after_diagram(&self.position, self.set_up)
    }

    /// A foul is no legal move, unless there is nothing else to play.
    fn legal_points(&self) -> Vec<Point> {
        let legal: Vec<_> =
            self.position.open_points().filter(|&point| self.position.foul(point).is_none()).collect();
        if legal.is_empty() { self.position.open_points().collect() } else { legal }
    }
}

#[pymethods]
impl Board {
    #[new]
    fn new(request: &str, first_row: &str) -> PyResult<Board> {
        Ok(Board::of(&GameRecord::of_request(request).map_err(error)?, first_row.parse().map_err(error)?))
    }

    fn copy(&self) -> Board {
        self.clone()
    }

    fn size(&self) -> (u8, u8) {
        (self.position.size().width, self.position.size().height)
    }

    fn to_move(&self) -> String {
        self.position.turn().to_string()
    }

    fn result(&self) -> Option<String> {
        self.position.outcome().map(|outcome| match outcome {
            Outcome::Win(side) => side.to_string(),
            Outcome::Draw => "draw".into(),
        })
    }

    fn stones(&self) -> Vec<String> {
        self.position.stones().iter().map(|&point| self.name(point)).collect()
    }

    /// Each with the index of its cell, in reading order.
    fn legal_moves(&self) -> Vec<(String, usize)> {
        let width = usize::from(self.position.size().width);
        let index = |point: Point| usize::from(point.y) * width + usize::from(point.x);
        self.legal_points().into_iter().map(|point| (self.name(point), index(point))).collect()
    }

    fn fouls(&self) -> Vec<(String, String)> {
        let foul = |point| Some((self.name(point), self.position.foul(point)?.to_string()));
        self.position.open_points().filter_map(foul).collect()
    }

    fn push(&mut self, text: &str, allow_foul: bool) -> PyResult<()> {
        let point = self.position.parse_move(text, self.first_row).map_err(error)?;
        self.position.check(point).map_err(|why| error(anyhow!("{text}: {why}")))?;
        match self.position.foul(point).filter(|_| !allow_foul && !self.legal_points().contains(&point)) {
            Some(foul) => Err(error(anyhow!("{text} is forbidden: {foul}"))),
            None => self.position.place(point).map(drop).map_err(error),
        }
    }

    fn pop(&mut self) -> Option<String> {
        let point = self.position.take_back()?;
        self.set_up = self.set_up.min(self.position.stones().len());
        Some(self.name(point))
    }

    fn sgf(&self) -> String {
        self.record().to_sgf()
    }

    fn svg(&self) -> String {
        self.record().to_svg(self.first_row)
    }

    fn diagram(&self) -> String {
        self.record().to_diagram(self.first_row)
    }
}

/// The cells of each board in reading order: 1 for black, 0 for none, and for white -1 as a signed byte.
#[pyfunction]
pub fn cells(boards: Vec<PyRef<Board>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Board { position, .. } in boards.iter().map(|board| &**board) {
        let size = position.size();
        let points = (0..size.height).flat_map(|y| (0..size.width).map(move |x| Point::new(x, y)));
        bytes.extend(points.map(|point| match position.cell(point) {
            Cell::Stone(Side::Black) => 1,
            Cell::Stone(Side::White) => u8::MAX,
            _ => 0,
        }));
    }
    bytes
}
