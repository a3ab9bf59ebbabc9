//! The way to a position, as it was written.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::records::{NodeId, Note, Play, Tree};
use crate::rules::symmetry::{Keys, Symmetry};
use crate::rules::{Cell, Point, Position, Setting, Side};

/// A diagram, which is usually the empty board, and then moves and passes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::database) struct Route {
    pub setup: Vec<(Point, Side)>,
    /// Who is to move in the diagram.
    pub first: Side,
    pub plays: Vec<Play>,
}

impl Route {
    pub const EMPTY_BOARD: Route = Route { setup: Vec::new(), first: Side::Black, plays: Vec::new() };

    /// The position's stones as moves if they came in turns, and else as a diagram.
    pub fn of(position: &Position) -> Route {
        let side_of =
            |point| if position.cell(point) == Cell::Stone(Side::Black) { Side::Black } else { Side::White };
        let stones: Vec<_> = position.stones().iter().map(|&point| (point, side_of(point))).collect();
        let sides = stones.iter().map(|stone| stone.1).chain([position.turn()]);
        if sides.enumerate().all(|(ply, side)| side == Side::after(ply)) {
            let plays = stones.into_iter().map(|(point, side)| Play { side, point: Some(point) });
            return Route { plays: plays.collect(), ..Route::EMPTY_BOARD };
        }
        Route { setup: stones, first: position.turn(), plays: Vec::new() }
    }

    pub fn to_move(&self) -> Side {
        self.plays.last().map_or(self.first, |play| !play.side)
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Side)> + '_ {
        self.setup.iter().copied().chain(self.plays.iter().filter_map(|play| Some((play.point?, play.side))))
    }

    pub fn keys(&self, setting: Setting) -> Keys {
        Keys::of_stones(setting, self.stones(), self.to_move())
    }

    pub fn position(&self, setting: Setting) -> Result<Position> {
        let (mut earlier, last) = (self.clone(), self.plays.last().and_then(|play| play.point));
        // The last move is played, so that it can end the game.
        let last = last.and_then(|point| Some((point, earlier.plays.pop()?.side)));
        let cells: Vec<_> = earlier.stones().map(|(point, side)| (point, Cell::Stone(side))).collect();
        let turn = last.map_or(self.to_move(), |(_, side)| side);
        let mut position = Position::from_diagram(setting.variant(), setting.size(), &cells, turn)?;
        last.map(|(point, _)| position.place(point)).transpose()?;
        Ok(position)
    }

    pub fn then(&self, point: Point) -> Route {
        let play = Play { side: self.to_move(), point: Some(point) };
        Route { plays: [&self.plays[..], &[play]].concat(), ..self.clone() }
    }

    /// The route as far as this many plays.
    pub fn start(&self, plays: usize) -> Route {
        Route { setup: self.setup.clone(), first: self.first, plays: self.plays[..plays].to_vec() }
    }

    /// Each start of the route, from its diagram to the whole.
    pub fn starts(&self) -> impl Iterator<Item = Route> + '_ {
        (0..=self.plays.len()).map(|plays| self.start(plays))
    }

    pub fn under(mut self, symmetry: Symmetry) -> Route {
        let played = self.plays.iter_mut().filter_map(|play| play.point.as_mut());
        played
            .chain(self.setup.iter_mut().map(|stone| &mut stone.0))
            .for_each(|it| *it = symmetry.apply(*it));
        self
    }

    /// The route's node in `tree`, which is added if need be. A diagram is set up under the root.
    pub fn place_in(&self, tree: &mut Tree, diagrams: &mut Diagrams) -> Result<NodeId> {
        let mut node = NodeId::ROOT;
        if !self.setup.is_empty() || self.first != Side::Black {
            let key = (self.setup.clone(), self.first);
            node = diagrams.get(&key).map_or_else(|| tree.add(NodeId::ROOT, None), |&node| Ok(node))?;
            if diagrams.insert(key, node).is_none() {
                let setup = self.setup.iter().map(|&(point, side)| Note::Setup(point, Cell::Stone(side)));
                tree.notes_mut(node).extend(setup.chain([Note::ToMove(self.first)]));
            }
        }
        self.plays.iter().try_fold(node, |node, &play| tree.find_or_add(node, play))
    }
}

/// The nodes of one tree that set a diagram up.
pub(in crate::database) type Diagrams = BTreeMap<(Vec<(Point, Side)>, Side), NodeId>;
