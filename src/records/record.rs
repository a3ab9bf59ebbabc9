//! One game, whatever format it came in.

use anyhow::{Context, Result};

use super::main_line::MainLine;
use super::note::{Note, join_comments};
use super::tree::{NodeId, Play, Tree};
use crate::rules::notation::{FirstRow, NO_MOVES, Notation, side_name};
use crate::rules::{Cell, Ending, IllegalMove, Outcome, Point, Position, Setting, Side, Size, Variant};

/// A game with its variations. Its moves are on the board, but need not be legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// `None` if the file does not say.
    pub variant: Option<Variant>,
    /// A name such as `soosyrv-8`, which need not be of a rule that Pentad plays. Empty if there is none.
    pub opening_rule: String,
    pub size: Size,
    pub tree: Tree,
    /// How many moves of the main line were prescribed.
    pub opening: usize,
    /// Black's and white's. Like the other texts, empty if unknown.
    pub names: [String; 2],
    /// The result that the file states.
    pub decision: Option<Decision>,
    pub remark: String,
    pub title: String,
    pub event: String,
    pub date: String,
    pub psq: Option<PsqDetails>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decision {
    pub outcome: Outcome,
    pub reason: Reason,
}

impl From<Outcome> for Decision {
    fn from(outcome: Outcome) -> Decision {
        Decision { outcome, reason: Reason::Play }
    }
}

/// How a result came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reason {
    /// On the board, or in a way that the file does not name.
    #[serde(skip)]
    Play,
    Time,
    Forfeit,
    Resignation,
}

/// What only Piskvork and Gomocup's judge care about, kept so that a file can be written back as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PsqDetails {
    /// Each player's speed class; 0 is a human.
    pub levels: [u8; 2],
    /// Whether the player who is named second has black.
    pub swapped: bool,
    pub status: Option<i32>,
    /// 0 for a draw, or 1 or 2 for a winner counted from the end of the opening; and the league.
    pub judgement: Option<(u8, String)>,
}

/// What the rules make of a record's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Undecided,
    /// The last move ended the game.
    Ended(Ending),
    /// The last move was illegal, and lost.
    Illegal(IllegalMove),
    /// More moves follow after this many legal ones, so the record is of some other rule.
    Contradicted {
        legal: usize,
        why: IllegalMove,
    },
}

impl Record {
    /// Far more than any board has cells. It bounds the memory that a broken file can claim.
    pub const MOST_MOVES: usize = 100_000;
    pub const TOO_MANY_MOVES: &str = "the game has more than the limit of 100,000 moves";

    /// A game of which only the moves are known.
    pub fn new(variant: Option<Variant>, size: Size, points: &[Point]) -> Record {
        let mut record = Record {
            variant,
            opening_rule: String::new(),
            size,
            tree: Tree::default(),
            opening: 0,
            names: Default::default(),
            decision: None,
            remark: String::new(),
            title: String::new(),
            event: String::new(),
            date: String::new(),
            psq: None,
        };
        record.extend(points.iter().map(|&point| (point, None)));
        record
    }

    /// A game that begins with the stones of `position` set up.
    pub fn of_diagram(position: &Position) -> Record {
        let mut record = Record::new(Some(position.variant()), position.size(), &[]);
        let setup = position.stones().iter().map(|&point| Note::Setup(point, position.cell(point)));
        record.tree.notes_mut(NodeId::ROOT).extend(setup.chain([Note::ToMove(position.turn())]));
        record
    }

    /// Adds moves to the end of the main line, each with its time in milliseconds if that is known.
    pub fn extend(&mut self, moves: impl IntoIterator<Item = (Point, Option<i64>)>) {
        let mut node = self.last_node();
        let mut side = MainLine::to(&self.tree, node).to_move();
        for (point, time_ms) in moves {
            let play = Play { side, point: Some(point) };
            node = self.tree.add(node, Some(play)).expect("one line is far shorter than the largest tree");
            time_ms.into_iter().for_each(|time| self.tree.annotate(node, Note::Time(time)));
            side = !side;
        }
    }

    /// The end of the main line.
    pub fn last_node(&self) -> NodeId {
        self.tree.line_from(NodeId::ROOT).last().unwrap_or(NodeId::ROOT)
    }

    /// The node of the main line that shows the game after `count` moves and passes, if it has that many.
    pub fn node_after(&self, count: usize) -> Option<NodeId> {
        let mut plays = 0;
        let line = self.tree.line_from(NodeId::ROOT).take_while(|&node| {
            plays += usize::from(self.tree.play(node).is_some());
            plays <= count
        });
        line.last().filter(|_| plays >= count)
    }

    pub fn main_line(&self) -> MainLine {
        MainLine::of(&self.tree)
    }

    /// The moves of the main line.
    pub fn points(&self) -> Vec<Point> {
        self.main_line().points()
    }

    /// Whether the record is a diagram whose moves are its solution.
    pub fn is_puzzle(&self) -> bool {
        self.tree.notes(NodeId::ROOT).iter().any(|note| note.value_of("PUZZLE").is_some())
    }

    /// Whether it has variations, comments, labels or scores.
    pub fn is_annotated(&self) -> bool {
        let tree = &self.tree;
        tree.preorder()
            .any(|node| tree.is_variation(node) || tree.notes(node).iter().any(Note::is_annotation))
    }

    /// Leaves the main line, with none of those.
    pub fn strip_annotations(&mut self) {
        for node in self.tree.line_from(NodeId::ROOT).collect::<Vec<_>>() {
            self.tree.notes_mut(node).retain(|note| !note.is_annotation());
            while let Some(variation) = self.tree.next_sibling(node) {
                self.tree.remove(variation);
            }
        }
    }

    /// Takes out the comment on the empty board, which is about the game and not about a position.
    pub fn take_opening_comment(&mut self) -> String {
        let tree = &mut self.tree;
        let is_empty = |&node: &NodeId| {
            tree.play(node).is_none() && !tree.notes(node).iter().any(|note| matches!(note, Note::Setup(..)))
        };
        let nodes = tree.line_from(NodeId::ROOT).take_while(is_empty);
        let nodes: Vec<NodeId> = nodes.filter(|&node| !tree.comment(node).is_empty()).collect();
        let comment = join_comments(nodes.iter().map(|&node| tree.comment(node)));
        nodes.into_iter().for_each(|node| tree.notes_mut(node).retain(|note| note.as_comment().is_none()));
        comment
    }

    pub fn setting(&self) -> Setting {
        Setting::new(self.assumed_variant(), self.size).expect("readers check the size")
    }

    pub fn notation(&self, first_row: FirstRow) -> Notation {
        Notation::new(self.setting(), first_row)
    }

    /// The stated game. Failing that it is freestyle gomoku, or tic-tac-toe on a board too small for it.
    pub fn assumed_variant(&self) -> Variant {
        let fits = Variant::default().check_size(self.size).is_ok();
        self.variant.unwrap_or(if fits { Variant::default() } else { Variant::TICTACTOE })
    }

    /// The position before the moves of `line`. Fails if the game cannot use the board or the set-up.
    pub fn start_of(&self, line: &MainLine) -> Result<Position> {
        let cells: Vec<_> = line.setup.iter().map(|&(point, side)| (point, Cell::Stone(side))).collect();
        Position::from_diagram(self.assumed_variant(), self.size, &cells, line.side_at(0))
    }

    /// Plays the main line as far as it is legal.
    pub fn replay(&self) -> (Position, Conclusion) {
        let line = self.main_line();
        let mut position = self.start_of(&line).expect("readers check the size and the set-up");
        for (legal, each) in line.moves.iter().enumerate() {
            if let Err(why) = position.place(each.point) {
                let loses = legal + 1 == line.moves.len() && position.ending().is_none();
                let why = if position.ending().is_some() { IllegalMove::GameOver } else { why };
                let conclusion =
                    if loses { Conclusion::Illegal(why) } else { Conclusion::Contradicted { legal, why } };
                return (position, conclusion);
            }
        }
        if line.moves.is_empty() {
            position.end_by_standing_row();
        }
        let conclusion = position.ending().map_or(Conclusion::Undecided, Conclusion::Ended);
        (position, conclusion)
    }

    /// The stated result, or else the one that the moves give.
    pub fn result(&self) -> Option<Decision> {
        self.decision.or_else(|| match self.replay().1 {
            Conclusion::Ended(ending) => Some(ending.outcome().into()),
            Conclusion::Illegal(_) => {
                Some(Decision { outcome: Outcome::Win(self.main_line().to_move()), reason: Reason::Forfeit })
            }
            Conclusion::Undecided | Conclusion::Contradicted { .. } => None,
        })
    }

    /// The node after `until` moves, or else the last. A puzzle's own position is its first.
    pub fn node_at(&self, until: Option<usize>) -> Result<NodeId> {
        let until = until.or(self.is_puzzle().then_some(0));
        until.map_or(Some(self.last_node()), |count| self.node_after(count)).with_context(|| {
            let moves = self.tree.line_from(NodeId::ROOT).filter_map(|node| self.tree.play(node)).count();
            format!("the game has only {moves} moves")
        })
    }

    /// The plain game that leads to [`Record::node_at`].
    pub fn at(&self, until: Option<usize>) -> Result<Record> {
        self.up_to(self.node_at(until)?)
    }

    /// The main line as one word that reads back, unless the game begins with a diagram.
    pub fn name_of_moves(&self, first_row: FirstRow) -> Option<String> {
        let line = self.main_line();
        let separator =
            if self.variant == Some(Variant::ConnectFour) && self.size.width > 9 { "," } else { "" };
        let moves = Some(self.notation(first_row).names(&line.points()).join(separator));
        let moves = moves.filter(|_| line.setup.is_empty() && line.side_at(0) == Side::Black)?;
        Some(if moves.is_empty() { NO_MOVES.into() } else { moves })
    }

    /// The plain game that leads to `node`, with that node's comment. Fails if its set-up is impossible.
    pub fn up_to(&self, node: NodeId) -> Result<Record> {
        let line = MainLine::to(&self.tree, node);
        let start = self.start_of(&line)?;
        let is_usual_start = line.setup.is_empty() && start.turn() == Side::Black;
        let mut record =
            self.with_tree(if is_usual_start { Tree::default() } else { Record::of_diagram(&start).tree });
        record.extend(line.moves.iter().map(|each| (each.point, each.time_ms)));
        record.opening = if is_usual_start { self.opening.min(line.moves.len()) } else { 0 };
        if node != self.last_node() {
            (record.decision, record.psq, record.remark) = (None, None, String::new());
        }
        if let Some(comment) = self.tree.notes(node).iter().find(|note| note.as_comment().is_some()) {
            record.tree.annotate(record.last_node(), comment.clone());
        }
        Ok(record)
    }

    /// The main line as moves by turns from black on the empty board, which is all that some formats hold.
    pub fn in_turns(&self) -> Result<Record> {
        let line = self.main_line();
        let fits = line.moves.is_empty() || line.side_at(0) == Side::after(line.setup.len());
        let setup = line.setup_in_turns().filter(|_| fits).with_context(|| {
            let [black, white] = Side::BOTH.map(|side| line.set_up_by(side).len());
            let first = line.side_at(0);
            format!("taking turns cannot give {black} black and {white} white stones with {first} to move")
        })?;
        let mut record = Record { opening: self.opening + setup.len(), ..self.with_tree(Tree::default()) };
        let played = line.moves.iter().map(|each| (each.point, each.time_ms));
        record.extend(setup.into_iter().map(|point| (point, None)).chain(played));
        Ok(record)
    }

    fn with_tree(&self, tree: Tree) -> Record {
        let Record { variant, size, opening, decision, .. } = *self;
        let texts = [&self.opening_rule, &self.remark, &self.title, &self.event, &self.date];
        let [opening_rule, remark, title, event, date] = texts.map(String::clone);
        let (names, psq) = (self.names.clone(), self.psq.clone());
        Record {
            variant,
            opening_rule,
            size,
            tree,
            opening,
            names,
            decision,
            remark,
            title,
            event,
            date,
            psq,
        }
    }

    /// Who played: `Ann (black) against Bob (white)`.
    pub fn players(&self) -> String {
        let [black, white] = Side::BOTH.map(|side| {
            let colour = side_name(self.assumed_variant(), side);
            match self.names[side.index()].as_str() {
                "" => colour.to_owned(),
                name => format!("{name} ({colour})"),
            }
        });
        format!("{black} against {white}")
    }

    /// How the game ended, in words.
    pub fn summary(&self, first_row: FirstRow) -> String {
        let (_, conclusion) = self.replay();
        let verdict = match self.result() {
            None => "no result".to_owned(),
            Some(Decision { outcome: Outcome::Draw, .. }) => "a draw".to_owned(),
            Some(Decision { outcome: Outcome::Win(side), reason }) => {
                let reason = match reason {
                    Reason::Play => "",
                    Reason::Time => " on time",
                    Reason::Forfeit => " by forfeit",
                    Reason::Resignation => " by resignation",
                };
                format!("{} wins{reason}", side_name(self.assumed_variant(), side))
            }
        };
        let (points, notation) = (self.points(), self.notation(first_row));
        let name = |index: usize| format!("move {} ({})", index + 1, notation.letters(points[index]));
        let detail = match conclusion {
            Conclusion::Ended(Ending::Foul(foul)) => {
                format!("{} is a foul ({foul})", name(points.len() - 1))
            }
            Conclusion::Illegal(why) => format!("{} is illegal: {why}", name(points.len() - 1)),
            Conclusion::Contradicted { legal, why } => format!("under this rule, at {} {why}", name(legal)),
            Conclusion::Ended(_) | Conclusion::Undecided => self.remark.clone(),
        };
        if detail.is_empty() { verdict } else { format!("{verdict}; {detail}") }
    }
}
