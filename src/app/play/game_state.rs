//! One game between two players: whose turn it is, what they may do, and how it ended.

use anyhow::{Context, Result, bail, ensure};

use super::seats::Seats;
use crate::records::{Conclusion, NodeId, Play, Record};
use crate::rules::notation::{FirstRow, Notation, side_name};
use crate::rules::opening::{Act, Opening, OpeningRule, Task};
use crate::rules::{Ending, Foul, IllegalMove, Outcome, Point, Position, Setting, Side};

/// Each method that changes the game says what happened, in a sentence. After an error nothing has changed.
#[derive(Clone, Debug)]
pub(crate) struct GameState {
    /// The moves and their variations. Its `opening` counts moves that are nobody's to take back.
    pub(super) record: Record,
    /// The node on the board, and its position.
    pub(super) node: NodeId,
    pub position: Position,
    pub seats: Seats,
    pub(super) first_row: FirstRow,
    /// Who resigned, and where.
    pub(super) resigned: Option<(Side, NodeId)>,
    /// The opening, until it is over.
    pub opening: Option<Opening>,
    /// Whether a person has stepped back to look. The engine then waits.
    pub(super) is_browsing: bool,
    /// Whether the record is of other people's game. Its names and its main line then stay as they are.
    pub(super) is_foreign: bool,
}

impl GameState {
    pub fn new(setting: Setting, seats: Seats, first_row: FirstRow) -> GameState {
        GameState {
            record: Record::new(Some(setting.variant()), setting.size(), &[]),
            node: NodeId::ROOT,
            position: setting.empty_position(),
            seats,
            first_row,
            resigned: None,
            opening: None,
            is_browsing: false,
            is_foreign: false,
        }
    }

    pub fn notation(&self) -> Notation {
        self.record.notation(self.first_row)
    }

    /// The comment on the position.
    pub fn comment(&self) -> &str {
        self.record.tree.comment(self.node).trim()
    }

    /// The plain game that leads to the position on the board.
    pub fn line(&self) -> Result<Record> {
        self.record.up_to(self.node)
    }

    pub(super) fn task(&self) -> Option<Task> {
        self.opening.as_ref()?.task()
    }

    /// The seat of the player who is to act. In an opening, that need not be the colour of the next stone.
    pub fn seat_to_act(&self) -> Side {
        self.opening.as_ref().map_or(self.position.turn(), Opening::seat)
    }

    fn resigner(&self) -> Option<Side> {
        self.resigned.filter(|&(_, node)| node == self.node).map(|(side, _)| side)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.resigner().map(|side| Outcome::Win(!side)).or(self.position.ending().map(Ending::outcome))
    }

    pub fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.is_over() && !self.is_browsing && self.seats.is_engine(self.seat_to_act())
    }

    /// Whether a person has begun this game and not finished it, and so may want to come back to it.
    pub fn is_unfinished(&self) -> bool {
        let is_begun =
            self.last_move_of_a_person().is_some() || self.record.opening > 0 && self.seats.has_person();
        is_begun && !self.is_over()
    }

    /// A player's name with the colour: `Ann (black)`.
    pub fn title(&self, side: Side) -> String {
        format!("{} ({})", self.seats.player(side).name(), side_name(self.position.variant(), side))
    }

    /// Whose turn it is, or the result.
    pub fn status(&self) -> String {
        let seat = self.seat_to_act();
        match (self.outcome(), self.prompt()) {
            (None, None) if self.is_browsing && self.seats.is_engine(seat) => {
                format!("{} to move; type go to let it", self.title(seat))
            }
            (None, None) => format!("{} to move", self.title(seat)),
            (None, Some(prompt)) => format!("{}: {prompt}", self.name(seat)),
            (Some(Outcome::Draw), _) => "The game is a draw".into(),
            (Some(Outcome::Win(side)), _) => match (self.resigner(), self.position.ending()) {
                (Some(_), _) => format!("{} wins by resignation", self.name(side)),
                (_, Some(Ending::Foul(foul))) => format!("{} wins by a foul ({foul})", self.name(side)),
                _ => format!("{} wins", self.name(side)),
            },
        }
    }

    /// Lets `rule` settle the first stones and the colours. Black's seat opens.
    pub(super) fn open_by(&mut self, rule: &'static OpeningRule) -> Result<()> {
        self.opening = Some(Opening::new(rule, &self.position)?);
        self.record.opening_rule = rule.name.into();
        Ok(())
    }

    pub(super) fn play(&mut self, point: Point) -> Result<String> {
        self.check(point)?;
        match self.task() {
            // A move says which colour its player wants.
            Some(Task::Choose { .. }) => {
                let mut next = self.clone();
                let said = format!("{}; {}", next.act(Act::Take(self.position.turn()))?, next.play(point)?);
                *self = next;
                Ok(said)
            }
            Some(_) => self.act(Act::Stone(point)),
            None => {
                let said =
                    format!("{} plays {}", self.name(self.position.turn()), self.notation().name(point));
                self.note_move(self.position.turn(), point)?;
                self.position.place(point).expect("the move was checked");
                Ok(said)
            }
        }
    }

    /// Adds a move to the record. In a game of our own, the line that was played last is the main line.
    pub(super) fn note_move(&mut self, side: Side, point: Point) -> Result<()> {
        if self.node == self.record.last_node() {
            self.record.decision = None;
        }
        self.node = self.record.tree.find_or_add(self.node, Play { side, point: Some(point) })?;
        self.is_browsing = false;
        if !self.is_foreign {
            self.record.tree.promote(self.node);
        }
        Ok(())
    }

    /// Resigns for the player who is to act, or for the other if that is the engine.
    pub(super) fn resign(&mut self) -> Result<String> {
        ensure!(!self.is_over() && self.seats.has_person(), "there is no game to resign");
        let seat = self.seat_to_act();
        let side = if self.seats.is_engine(seat) { !seat } else { seat };
        self.resigned = Some((side, self.node));
        Ok(format!("{} resigns", self.name(side)))
    }

    /// Takes back a resignation, or else the last move of a person with the engine's answer to it.
    /// A move stays in the record if it has notes or other moves after it.
    pub(super) fn undo(&mut self) -> Result<String> {
        if self.resigned.take_if(|(_, node)| *node == self.node).is_some() {
            self.record.decision = None;
            return Ok("The game goes on".into());
        }
        let first = self.last_move_of_a_person().context("there is no move to take back")?;
        let path = self.record.tree.path_to(self.node);
        let (kept, undone) =
            path.split_at(path.iter().position(|&node| node == first).expect("it is on the path"));
        self.go_to(kept[kept.len() - 1])?;
        self.is_browsing = false;
        let tree = &mut self.record.tree;
        let points: Vec<Point> = undone.iter().filter_map(|&node| tree.play(node)?.point).collect();
        for &node in undone.iter().rev() {
            if tree.first_child(node).is_none() && tree.notes(node).is_empty() {
                tree.remove(node);
                self.record.decision = None;
            }
        }
        Ok(format!("Took back {}", self.notation().names(&points).join(" and ")))
    }

    /// Puts the position of `node` on the board. A last move that is illegal is left off.
    pub(super) fn go_to(&mut self, node: NodeId) -> Result<()> {
        let (position, conclusion) = self.record.up_to(node)?.replay();
        match conclusion {
            Conclusion::Contradicted { legal, why } => bail!("at move {}, {why}", legal + 1),
            Conclusion::Illegal(_) => self.go_to(self.record.tree.parent(node).unwrap_or(NodeId::ROOT)),
            _ => {
                (self.node, self.position) = (node, position);
                Ok(())
            }
        }
    }

    /// Refuses what makes sense only once the opening is over.
    pub(super) fn check_opening_is_over(&self) -> Result<()> {
        ensure!(self.opening.is_none(), "the opening must be settled first");
        Ok(())
    }

    /// Refuses a hint or an analysis that is not possible now.
    pub fn check_can_advise(&self) -> Result<()> {
        ensure!(!self.is_over(), "the game is over");
        Ok(())
    }

    /// A foul is refused like any other slip, unless there is nothing else to play.
    fn check(&self, point: Point) -> Result<()> {
        ensure!(!self.is_over(), "the game is over; type again for another, or undo");
        let name = self.notation().name(point);
        match self.position.check(point) {
            Err(IllegalMove::Occupied) => bail!("{name} is occupied"),
            checked => checked?,
        }
        if let Some(foul) = self.position.foul(point) {
            let is_cornered = self.position.open_points().all(|point| self.position.foul(point).is_some());
            let article = if foul == Foul::Overline { "an" } else { "a" };
            ensure!(is_cornered, "{name} is forbidden: it makes {article} {foul}");
        }
        Ok(())
    }

    /// The last move on the board that a person made after the opening.
    fn last_move_of_a_person(&self) -> Option<NodeId> {
        let tree = &self.record.tree;
        let plays =
            tree.path_to(self.node).into_iter().filter_map(|node| Some((node, tree.play(node)?.side)));
        let by_person = plays.skip(self.record.opening).filter(|&(_, side)| !self.seats.is_engine(side));
        by_person.last().map(|(node, _)| node).filter(|_| self.opening.is_none())
    }

    /// A player's name. The colour is added only if both players have the same name.
    pub(super) fn name(&self, side: Side) -> String {
        let name = self.seats.player(side).name();
        if name == self.seats.player(!side).name() { self.title(side) } else { name.into() }
    }
}
