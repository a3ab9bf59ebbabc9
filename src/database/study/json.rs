//! How an entry is stored.
//!
//! A stone is two letters as in SGF, which are capitals for white. A pass is `--` for black and `==` for white.
//! Other points are in pos notation. Those outside the nodes lie as the first node has the board.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::node::Node;
use super::route::Route;
use crate::records::{Evaluation, Note, Play, Shape};
use crate::rules::notation::{FirstRow, letters, parse_points, pos};
use crate::rules::{Point, Setting, Side, Size};
use crate::search::{Fact, Score};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct whose fields are left out while they are empty.
macro_rules! sparse {
    ($name:ident { $($(#[$attribute:meta])* $fixed:ident: $fixed_type:ty,)* ; $($field:ident: $type:ty,)* }) => {
        #[derive(Serialize, Deserialize)]
        struct $name {
            $($(#[$attribute])* $fixed: $fixed_type,)*
            $(#[serde(default, skip_serializing_if = "is_default")] $field: $type,)*
        }
    };
}

sparse!(StoredEntry {
    #[serde(flatten)] setting: Setting, nodes: Vec<StoredNode>,;
    search: Option<Evaluation>, line: String, branches: String, rest: Option<(i16, u32)>, backed_up: Option<(i16, u32)>,
});

sparse!(StoredNode {
    order: u64,;
    setup: String, white_first: bool, moves: String, imports: Vec<u32>, evaluation: Option<Evaluation>,
    labels: Vec<(String, String)>, marks: Vec<(String, Shape)>, properties: Vec<(String, String)>, comments: Vec<String>,
});

fn write_plays(plays: impl Iterator<Item = Play>) -> String {
    let letters = |Play { side, point }| match point {
        Some(Point { x, y }) => [x, y].map(|it| b"aA"[side.index()] + it),
        None => [b"-="[side.index()]; 2],
    };
    plays.flat_map(letters).map(char::from).collect()
}

fn read_plays(text: &str, size: Size) -> Result<Vec<Play>> {
    let play = |pair: &[u8]| {
        let side = Side::after((pair[0] == b'=' || pair[0].is_ascii_uppercase()).into());
        let coordinate = |at: usize| pair.get(at)?.checked_sub(b"aA"[side.index()]);
        let point = coordinate(0).zip(coordinate(1)).map(|(x, y)| Point::new(x, y));
        ensure!(
            point.map_or(matches!(pair, b"--" | b"=="), |it| size.contains(it)),
            "a stone is off the board"
        );
        Ok(Play { side, point })
    };
    text.as_bytes().chunks(2).map(play).collect()
}

impl StoredNode {
    fn of(Node { route, order, imports, notes }: &Node) -> StoredNode {
        let mut stored = StoredNode {
            order: *order,
            setup: write_plays(route.setup.iter().map(|&(point, side)| Play { side, point: Some(point) })),
            white_first: route.first == Side::White,
            moves: write_plays(route.plays.iter().copied()),
            imports: imports.clone(),
            evaluation: notes.iter().find_map(Note::as_evaluation),
            labels: Vec::new(),
            marks: Vec::new(),
            properties: Vec::new(),
            comments: Vec::new(),
        };
        for note in notes {
            match note {
                Note::Label(point, text) => stored.labels.push((letters(*point), text.clone())),
                Note::Mark(point, shape) => stored.marks.push((letters(*point), *shape)),
                Note::Other { name, value } => stored.properties.push((name.to_string(), value.to_string())),
                Note::Comment(text) => stored.comments.push(text.clone()),
                _ => {}
            }
        }
        stored
    }

    fn into_node(self, size: Size) -> Result<Node> {
        let point =
            |text: &str| parse_points(text, size, FirstRow::Top)?.pop().context("a note has no point");
        let mut notes = Vec::new();
        for (at, text) in self.labels {
            notes.push(Note::Label(point(&at)?, text));
        }
        notes.extend(self.evaluation.map(Note::Evaluation));
        for (at, shape) in self.marks {
            notes.push(Note::Mark(point(&at)?, shape));
        }
        notes.extend(self.properties.iter().map(|(name, value)| Note::other(name, value)));
        notes.extend(self.comments.into_iter().map(Note::Comment));
        let setup = read_plays(&self.setup, size)?.into_iter().filter_map(|it| Some((it.point?, it.side)));
        let (first, plays) = (Side::after(self.white_first.into()), read_plays(&self.moves, size)?);
        let route = Route { setup: setup.collect(), first, plays };
        Ok(Node { route, order: self.order, imports: self.imports, notes })
    }
}

impl Entry {
    /// It must have a node.
    pub(super) fn into_json(self) -> Result<String> {
        let keys = self.nodes[0].route.keys(self.setting);
        let (entry, pair) = (self.seen_as(keys), |fact: Fact| (fact.score.to_bits(), fact.depth));
        Ok(serde_json::to_string(&StoredEntry {
            setting: entry.setting,
            nodes: entry.nodes.iter().map(StoredNode::of).collect(),
            search: entry.search,
            line: pos(&entry.line),
            branches: pos(&entry.branches),
            rest: entry.rest.map(pair),
            backed_up: entry.backed_up.map(pair),
        })?)
    }

    pub(in crate::database) fn parse(json: &str) -> Result<Entry> {
        let stored: StoredEntry = serde_json::from_str(json).context("a position's entry is unreadable")?;
        let (setting, fact) = (stored.setting, |(bits, depth)| Fact { score: Score::from_bits(bits), depth });
        let nodes = stored.nodes.into_iter().map(|node| node.into_node(setting.size()));
        let nodes = nodes.collect::<Result<Vec<Node>>>()?;
        Ok(Entry {
            setting,
            keys: nodes.first().context("a position's entry has no moves")?.route.keys(setting),
            nodes,
            search: stored.search,
            line: parse_points(&stored.line, setting.size(), FirstRow::Top)?,
            branches: parse_points(&stored.branches, setting.size(), FirstRow::Top)?,
            rest: stored.rest.map(fact),
            backed_up: stored.backed_up.map(fact),
        })
    }
}
