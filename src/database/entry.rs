//! All that has been found out or noted about one position, and how it is stored.

use anyhow::{Context, Result, ensure};
use redb::{ReadableTable, Table};
use serde::{Deserialize, Serialize};

use crate::records::positions::Diagram;
use crate::records::{Evaluation, Note};
use crate::rules::notation::{FirstRow, letters, parse_points, pos};
use crate::rules::symmetry::{Keys, Symmetry};
use crate::rules::{Cell, Point, Position, Setting, Side};
use crate::search::Score;

pub(super) type Entries<'a> = Table<'a, u128, &'static str>;

/// It is stored in the position's canonical form, and handed out in the orientation that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub setting: Setting,
    pub diagram: Diagram,
    /// The best line of the search that gave the evaluation.
    pub line: Vec<Point>,
    /// The moves that the opening tree has here. It has none until it has grown past this position.
    pub(super) branches: Vec<Point>,
    /// The score that follows from the ends of those branches.
    pub backed_up: Option<Score>,
}

/// Points are in pos notation.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    setting: Setting,
    stones: [String; 2],
    white_to_move: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evaluation: Option<Evaluation>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    line: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    branches: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    backed_up: Option<i16>,
}

impl Entry {
    pub(super) fn new(setting: Setting, diagram: Diagram) -> Entry {
        Entry { setting, diagram, line: Vec::new(), branches: Vec::new(), backed_up: None }
    }

    pub(super) fn blank(position: &Position) -> Entry {
        let stone = |&point: &Point| {
            if let Cell::Stone(side) = position.cell(point) { Some((point, side)) } else { None }
        };
        let stones = position.stones().iter().filter_map(stone).collect();
        Entry::new(Setting::of(position), Diagram { stones, to_move: position.turn(), notes: Vec::new() })
    }

    pub fn evaluation(&self) -> Option<Evaluation> {
        self.diagram.notes.iter().find_map(Note::as_evaluation)
    }

    /// The best guess for the side to move: a proof, or else the opening tree's score, or else the search's.
    pub fn score(&self) -> Option<Score> {
        let searched = self.evaluation().and_then(Evaluation::score);
        searched.filter(|score| score.plies_to_end().is_some()).or(self.backed_up).or(searched)
    }

    /// Empty if there is none.
    pub fn comment(&self) -> &str {
        self.diagram.notes.iter().find_map(Note::as_comment).unwrap_or_default()
    }

    pub fn labels(&self) -> impl Iterator<Item = (Point, &str)> {
        self.diagram.notes.iter().filter_map(|note| match note {
            Note::Label(point, text) => Some((*point, text.as_str())),
            _ => None,
        })
    }

    /// Keeps an evaluation and its line, if it says more than the present one.
    pub(super) fn improve(&mut self, evaluation: Evaluation, line: &[Point]) {
        if self.evaluation().is_none_or(|old| evaluation.outranks(old)) {
            self.diagram.merge(vec![Note::Evaluation(evaluation)]);
            self.line = line.to_vec();
        }
    }

    fn under(mut self, symmetry: Symmetry) -> Entry {
        self.line.iter_mut().chain(&mut self.branches).for_each(|point| *point = symmetry.apply(*point));
        Entry { diagram: self.diagram.under(symmetry), ..self }
    }

    pub(super) fn load(table: &impl ReadableTable<u128, &'static str>, keys: &Keys) -> Result<Option<Entry>> {
        let (key, symmetry) = keys.canonical();
        table.get(key.0)?.map(|json| Ok(Entry::parse(json.value())?.under(symmetry.inverse()))).transpose()
    }

    /// Changes the stored entry of this one's position, or else stores this one with the change.
    pub(super) fn update(self, table: &mut Entries, change: impl FnOnce(&mut Entry)) -> Result<()> {
        let keys = self.diagram.keys(self.setting);
        let stored = Entry::load(table, &keys)?;
        let mut entry = stored.clone().unwrap_or(self);
        change(&mut entry);
        if stored.as_ref() != Some(&entry) {
            let (key, symmetry) = keys.canonical();
            table.insert(key.0, entry.under(symmetry).to_json()?.as_str())?;
        }
        Ok(())
    }

    fn to_json(&self) -> Result<String> {
        let of_side =
            |side| self.diagram.stones.iter().filter(|it| it.1 == side).map(|it| letters(it.0)).collect();
        Ok(serde_json::to_string(&Stored {
            setting: self.setting,
            stones: Side::BOTH.map(of_side),
            white_to_move: self.diagram.to_move == Side::White,
            evaluation: self.evaluation(),
            line: pos(&self.line),
            comment: self.comment().into(),
            labels: self.labels().map(|(point, text)| (letters(point), text.into())).collect(),
            branches: pos(&self.branches),
            backed_up: self.backed_up.map(Score::to_bits),
        })?)
    }

    pub(super) fn parse(json: &str) -> Result<Entry> {
        let stored: Stored = serde_json::from_str(json).context("a position's entry is damaged")?;
        let points = |text: &str| parse_points(text, stored.setting.size(), FirstRow::Top);
        let to_move = Side::after(stored.white_to_move.into());
        let mut diagram = Diagram { stones: Vec::new(), to_move, notes: Vec::new() };
        for (side, text) in Side::BOTH.into_iter().zip(&stored.stones) {
            diagram.stones.extend(points(text)?.into_iter().map(|point| (point, side)));
        }
        diagram.notes.extend(stored.evaluation.map(Note::Evaluation));
        diagram.notes.extend((!stored.comment.is_empty()).then_some(Note::Comment(stored.comment)));
        for (point, text) in stored.labels {
            let point = points(&point)?;
            ensure!(point.len() == 1, "a position's label is damaged");
            diagram.notes.push(Note::Label(point[0], text));
        }
        let (line, branches) = (points(&stored.line)?, points(&stored.branches)?);
        let backed_up = stored.backed_up.map(Score::from_bits);
        Ok(Entry { setting: stored.setting, diagram, line, branches, backed_up })
    }
}
