//! The board as the protocol sees it: our stones and theirs, with no colours and no turn.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::arguments::{Field, Target};
use crate::rules::{Cell, Ending, IllegalMove, Point, Position, Setting, Side, Size, Variant};

/// What gives the stones their meaning. Managers may change it between any two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Setup {
    pub setting: Setting,
    /// The continuous game: the stones of a five or a foul turn dead, and play goes on.
    pub continuous: bool,
}

#[derive(Default)]
pub(super) struct StoneList {
    /// Oldest first.
    stones: Vec<Stone>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stone {
    point: Point,
    placed_as: Field,
    /// In the continuous game, the move that turned it dead.
    killed_by: Option<Point>,
}

impl Stone {
    fn field(self) -> Field {
        if self.killed_by.is_some() { Field::Dead } else { self.placed_as }
    }
}

impl StoneList {
    /// The stones that a BOARD block lists.
    pub fn from_cells(setup: Setup, cells: &[(Point, Field)]) -> Result<StoneList> {
        let (size, most) = (setup.setting.size(), setup.setting.size().cells());
        ensure!(cells.len() <= most, "BOARD has more lines than the {most} cells of the {size} board");
        let has_dead_cells = cells.iter().any(|cell| cell.1 == Field::Dead);
        ensure!(
            setup.setting.variant().is_gomoku() || !has_dead_cells,
            "only gomoku has dead cells (field 3)"
        );
        let stones = cells.iter().map(|&(point, placed_as)| Stone { point, placed_as, killed_by: None });
        let list = StoneList { stones: stones.collect() };
        list.position(setup, Field::Ours)?;
        Ok(list)
    }

    pub fn is_empty(&self) -> bool {
        self.stones.is_empty()
    }

    /// The position with `mover` to move. Rows already on the board end nothing.
    pub fn position(&self, setup: Setup, mover: Field) -> Result<Position> {
        let turn = self.colour_to_move(mover);
        let cell = |stone: &Stone| match stone.field() {
            Field::Dead => (stone.point, Cell::Dead),
            field => (stone.point, Cell::Stone(if field == mover { turn } else { !turn })),
        };
        let cells: Vec<_> = self.stones.iter().map(cell).collect();
        Position::from_diagram(setup.setting.variant(), setup.setting.size(), &cells, turn)
    }

    /// The position as it would be drawn: with whoever did not place the newest stone to move.
    pub fn picture(&self, setup: Setup) -> Result<Position> {
        let we_moved_last = self.stones.last().is_some_and(|stone| stone.placed_as == Field::Ours);
        self.position(setup, if we_moved_last { Field::Theirs } else { Field::Ours })
    }

    /// Colour is never sent. It follows from the counts, or in a diagram from the first stone.
    fn colour_to_move(&self, mover: Field) -> Side {
        let count = |field| self.stones.iter().filter(|stone| stone.field() == field).count();
        let (own, all) = (count(mover), self.stones.len());
        if count(Field::Dead) > 0 || own == all / 2 {
            Side::after(all)
        } else if self.stones[0].field() == mover {
            Side::Black
        } else {
            Side::White
        }
    }

    /// Places a stone for `mover`. Gives its point, and the ending that it brings about.
    pub fn place(&mut self, setup: Setup, mover: Field, target: Target) -> Result<(Point, Option<Ending>)> {
        let mut position = self.position(setup, mover)?;
        let point = match target {
            Target::Point(point) => point,
            Target::Column(x) => {
                check_column(position.variant(), position.size(), x)?;
                position.landing(x).with_context(|| format!("column {x} is full"))?
            }
        };
        let ending = position.place(point).map_err(|why| match (why, position.landing(point.x)) {
            (IllegalMove::Floating, Some(landing)) => anyhow!("{point}: {why}; a stone lands on {landing}"),
            _ => anyhow!("{point}: {why}"),
        })?;
        self.stones.push(Stone { point, placed_as: mover, killed_by: None });
        if setup.continuous && matches!(ending, Some(Ending::Row(_) | Ending::Foul(_))) {
            let row = position.winning_row();
            for stone in
                self.stones.iter_mut().filter(|stone| stone.point == point || row.contains(&stone.point))
            {
                stone.killed_by = Some(point);
            }
        }
        Ok((point, ending))
    }

    /// Removes a stone of either side, and revives what it had turned dead.
    ///
    /// This works even while the manager's settings name a game that does not fit the board.
    pub fn take_back(&mut self, variant: Variant, size: Size, target: Target) -> Result<()> {
        let top_of = |x| self.stones.iter().map(|stone| stone.point).filter(|point| point.x == x).min();
        let point = match target {
            Target::Point(point) => point,
            Target::Column(x) => {
                check_column(variant, size, x)?;
                top_of(x).with_context(|| format!("column {x} is empty"))?
            }
        };
        ensure!(size.contains(point), "{point}: {}", IllegalMove::OffBoard(size));
        let Some(index) = self.stones.iter().position(|stone| stone.point == point) else {
            bail!("{point}: the point is empty");
        };
        let covered = variant == Variant::ConnectFour && top_of(point.x) != Some(point);
        ensure!(!covered, "{point}: another stone lies on top of it");
        self.stones.remove(index);
        for stone in &mut self.stones {
            stone.killed_by.take_if(|killer| *killer == point);
        }
        Ok(())
    }
}

fn check_column(variant: Variant, size: Size, x: u8) -> Result<()> {
    ensure!(variant == Variant::ConnectFour, "\"{x}\" is not a point x,y");
    ensure!(x < size.width, "column {x} is outside the {size} board");
    Ok(())
}
