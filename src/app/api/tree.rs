//! A whole record as JSON. Its nodes are a flat list, since a deep tree would overflow a parser's stack.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::app::json::{self, Winner};
use crate::records::{Decision, Evaluation, NodeId, Note, Play, Reason, Record, Shape};
use crate::rules::notation::{FirstRow, Notation, parse_points};
use crate::rules::{Cell, Point, Setting, Side};

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Tree"))]
#[cfg_attr(test, ts(type = "Setting & Partial<Details> & { nodes: Array<Partial<Node>> }"))]
pub(crate) struct GameTree {
    #[serde(flatten)]
    board: Setting,
    #[serde(flatten)]
    details: Details,
    /// The root is first, and each other node comes after its parent and its elder siblings.
    nodes: Vec<Node>,
}

#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub(super) struct Details {
    /// Whether nothing named the game and its rule.
    assumed: bool,
    opening_rule: String,
    opening: usize,
    black: String,
    white: String,
    title: String,
    event: String,
    date: String,
    remark: String,
    result: Option<Winner>,
    manner: Option<Reason>,
}

#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Node {
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    /// With no `point`, that side passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<json::Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    setup: BTreeMap<String, Content>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<json::Side>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    marks: BTreeMap<String, Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<Evaluation>,
    /// Other SGF properties, as pairs of a name and a value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, String)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Content {
    Black,
    White,
    Empty,
}

/// In the order of [`Content`].
const CELLS: [(Content, Cell); 3] = [
    (Content::Black, Cell::Stone(Side::Black)),
    (Content::White, Cell::Stone(Side::White)),
    (Content::Empty, Cell::Empty),
];

impl GameTree {
    pub fn of(record: &Record, first_row: FirstRow) -> GameTree {
        let (tree, notation) = (&record.tree, record.notation(first_row));
        let places: HashMap<NodeId, usize> = tree.preorder().zip(0..).collect();
        let node =
            |id| Node { parent: tree.parent(id).map(|it| places[&it]), ..Node::of(record, id, notation) };
        let [black, white] = record.names.clone();
        let details = Details {
            assumed: record.variant.is_none(),
            opening_rule: record.opening_rule.clone(),
            opening: record.opening,
            black,
            white,
            title: record.title.clone(),
            event: record.event.clone(),
            date: record.date.clone(),
            remark: record.remark.clone(),
            result: record.decision.map(|decision| decision.outcome.into()),
            manner: record.decision.map(|decision| decision.reason).filter(|&it| it != Reason::Play),
        };
        GameTree { board: record.setting(), details, nodes: tree.preorder().map(node).collect() }
    }

    pub fn to_record(&self, first_row: FirstRow) -> Result<Record> {
        let it = &self.details;
        let mut record = Record::new(Some(self.board.variant()), self.board.size(), &[]);
        let unstated = Record::new(None, self.board.size(), &[]).assumed_variant();
        record.variant.take_if(|variant| it.assumed && *variant == unstated);
        (record.opening, record.names) = (it.opening, [it.black.clone(), it.white.clone()]);
        [record.opening_rule, record.title, record.event, record.date, record.remark] =
            [&it.opening_rule, &it.title, &it.event, &it.date, &it.remark].map(String::clone);
        let reason = it.manner.unwrap_or(Reason::Play);
        record.decision = it.result.map(|winner| Decision { outcome: winner.into(), reason });
        let (notation, mut ids) = (Notation::new(self.board, first_row), Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            ids.push(node.add_to(&mut record, &ids, notation).with_context(|| format!("node {index}"))?);
        }
        record.start_of(&record.main_line())?;
        Ok(record)
    }
}

impl Node {
    fn of(record: &Record, id: NodeId, notation: Notation) -> Node {
        let play = record.tree.play(id);
        let (side, point) =
            (play.map(|it| it.side.into()), play.and_then(|it| it.point).map(|it| notation.letters(it)));
        let mut node = Node { side, point, ..Node::default() };
        for note in record.tree.notes(id) {
            match note {
                Note::Setup(point, cell) => {
                    let content = CELLS.iter().find(|row| row.1 == *cell);
                    node.setup.extend(content.map(|row| (notation.letters(*point), row.0)));
                }
                Note::Mark(point, shape) => node.marks.extend([(notation.letters(*point), *shape)]),
                Note::Label(point, text) => node.labels.extend([(notation.letters(*point), text.clone())]),
                Note::ToMove(side) => node.to_move = Some((*side).into()),
                Note::Comment(text) => node.comment.clone_from(text),
                Note::Time(time) => node.time_ms = Some(*time),
                Note::Evaluation(evaluation) => node.evaluation = Some(*evaluation),
                Note::Other { name, value } => node.properties.push((name.to_string(), value.to_string())),
            }
        }
        node
    }

    /// `earlier` has the place and the depth of each node before this one.
    fn add_to(
        &self,
        record: &mut Record,
        earlier: &[(NodeId, usize)],
        notation: Notation,
    ) -> Result<(NodeId, usize)> {
        let point = |text: &str| -> Result<Point> {
            match parse_points(text, notation.setting.size(), notation.first_row)?[..] {
                [point] => Ok(point),
                _ => bail!("{text:?} is not one point"),
            }
        };
        let play = match (self.side.map(Side::from), &self.point) {
            (Some(side), at) => Some(Play { side, point: at.as_deref().map(point).transpose()? }),
            (None, None) => None,
            (None, Some(_)) => bail!("a move needs a side"),
        };
        let (id, depth) = match self.parent.and_then(|parent| earlier.get(parent)) {
            Some(&(parent, depth)) => (record.tree.add(parent, play)?, depth + 1),
            None if earlier.is_empty() && play.is_none() => (NodeId::ROOT, 0),
            None => bail!("the first node is the root and has no move, and each other follows its parent"),
        };
        ensure!(depth <= Record::MOST_MOVES, Record::TOO_MANY_MOVES);
        let mut notes = Vec::new();
        for (at, cell) in &self.setup {
            notes.push(Note::Setup(point(at)?, CELLS[*cell as usize].1));
        }
        for (at, shape) in &self.marks {
            notes.push(Note::Mark(point(at)?, *shape));
        }
        for (at, text) in &self.labels {
            notes.push(Note::Label(point(at)?, text.clone()));
        }
        for (name, value) in &self.properties {
            let is_name = !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
            ensure!(is_name, "{name:?} is not the name of an SGF property");
            notes.push(Note::other(name, value));
        }
        notes.extend(self.to_move.map(Side::from).map(Note::ToMove));
        notes.extend((!self.comment.is_empty()).then(|| Note::Comment(self.comment.replace("\r\n", "\n"))));
        notes.extend(self.time_ms.map(Note::Time).into_iter().chain(self.evaluation.map(Note::Evaluation)));
        notes.into_iter().for_each(|note| record.tree.annotate(id, note));
        Ok((id, depth))
    }
}
