//! What a node of a game tree can hold besides its move.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::evaluation::Evaluation;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Cell, Point, Side};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// Puts a stone on a point, or empties it. No stone is played by this, so none can win or be a foul.
    Setup(Point, Cell),
    ToMove(Side),
    /// Its lines end in LF.
    Comment(String),
    Label(Point, String),
    Mark(Point, Shape),
    /// What the move took, in milliseconds.
    Time(i64),
    Evaluation(Evaluation),
    /// One value of any other SGF property, kept so that it can be written back.
    Other {
        name: Box<str>,
        value: Box<str>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    Triangle,
    Square,
    Circle,
    Cross,
}

impl Note {
    pub fn other(name: &str, value: &str) -> Note {
        Note::Other { name: name.into(), value: value.into() }
    }

    /// Whether it says something of a position.
    pub fn is_annotation(&self) -> bool {
        matches!(self, Note::Comment(_) | Note::Label(..) | Note::Evaluation(_))
    }

    pub fn as_comment(&self) -> Option<&str> {
        if let Note::Comment(text) = self { Some(text) } else { None }
    }

    pub fn as_label(&self) -> Option<(Point, &str)> {
        if let Note::Label(point, text) = self { Some((*point, text)) } else { None }
    }

    pub fn as_evaluation(&self) -> Option<Evaluation> {
        if let Note::Evaluation(evaluation) = self { Some(*evaluation) } else { None }
    }

    /// The same note, with its point on a turned or mirrored board.
    pub fn under(self, symmetry: Symmetry) -> Note {
        match self {
            Note::Setup(point, cell) => Note::Setup(symmetry.apply(point), cell),
            Note::Label(point, text) => Note::Label(symmetry.apply(point), text),
            Note::Mark(point, shape) => Note::Mark(symmetry.apply(point), shape),
            other => other,
        }
    }

    /// The value, if this is the SGF property of that name.
    pub fn value_of(&self, wanted: &str) -> Option<&str> {
        match self {
            Note::Other { name, value } if &**name == wanted => Some(value),
            _ => None,
        }
    }

    /// Adds the note to those of one node. A further comment is joined to the first, unless one of them
    /// has the other's lines already.
    pub fn add_to(self, notes: &mut Vec<Note>) {
        let has = |whole: &str, part: &str| {
            part.is_empty() || format!("\n{whole}\n").contains(&format!("\n{part}\n"))
        };
        let earlier =
            self.as_comment().and_then(|_| notes.iter_mut().find(|note| note.as_comment().is_some()));
        match (earlier, self) {
            (Some(Note::Comment(text)), Note::Comment(more)) if has(text, &more) => {}
            (Some(Note::Comment(text)), Note::Comment(more)) if has(&more, text) => *text = more,
            (Some(Note::Comment(text)), Note::Comment(more)) => text.extend(["\n", &more]),
            (_, note) => notes.push(note),
        }
    }
}

/// Takes in the notes on the same position from elsewhere. Doing so twice changes nothing.
pub(crate) fn merge_notes(notes: &mut Vec<Note>, more: impl IntoIterator<Item = Note>) {
    for note in more {
        let rival = notes.iter_mut().find(|old| match (&**old, &note) {
            (Note::Label(here, _), Note::Label(there, _)) => here == there,
            (Note::Evaluation(_), Note::Evaluation(_)) => true,
            (old, new) => old == new,
        });
        match (rival, note) {
            (Some(Note::Evaluation(old)), Note::Evaluation(new)) => *old = old.merged(new),
            (Some(old), new) => *old = new,
            (None, new) => new.add_to(notes),
        }
    }
}

/// Many comments as one, in linear time. One whose lines have all come before is left out.
pub(crate) fn join_comments<'a>(comments: impl IntoIterator<Item = &'a str>) -> String {
    let (mut joined, mut seen) = (String::new(), HashSet::new());
    for comment in comments {
        if comment.split('\n').fold(false, |is_new, line| seen.insert(line) || is_new) {
            let extends = comment.strip_prefix(&joined).is_some_and(|rest| rest.starts_with('\n'));
            if joined.is_empty() || extends {
                joined = comment.into();
            } else {
                joined.extend(["\n", comment]);
            }
        }
    }
    joined
}
