//! What a node of a game tree can hold besides its move.

use serde::{Deserialize, Serialize};

use crate::rules::{Cell, Point, Side};
use crate::search::Score;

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

/// What is known of a position's value, in the terms of Yixin's database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Evaluation {
    /// For the side to move, on the scale of [`Score`].
    pub value: i16,
    /// In plies.
    pub depth: i16,
    /// 0 if there is no value, 1 for an upper bound, 2 for a lower bound, and 3 if it is exact.
    pub bound: u8,
    /// For the side that has just moved: `w` won, `l` lost, `d` drawn, `!` forced or `x` blocked.
    pub label: Option<char>,
}

impl Note {
    pub fn other(name: &str, value: &str) -> Note {
        Note::Other { name: name.into(), value: value.into() }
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

impl Evaluation {
    pub const EXACT: u8 = 3;

    /// The result of a search.
    pub fn of(score: Score, depth: u32) -> Evaluation {
        let label = score.plies_to_end().map(|_| if score.is_win() { 'l' } else { 'w' });
        Evaluation { value: score.to_bits(), depth: depth.min(8000) as i16, bound: Evaluation::EXACT, label }
    }

    /// The score for the side to move, if it is exact or proven. A proof of unknown length counts as long.
    pub fn score(self) -> Option<Score> {
        const LONG: usize = 499;
        let score = Score::from_bits(self.value.clamp(-30_000, 30_000));
        match self.label {
            Some('l') => Some(if score.is_win() { score } else { Score::win_in(LONG) }),
            Some('w') => Some(if score.is_loss() { score } else { Score::loss_in(LONG) }),
            Some('d') => Some(Score::DRAW),
            _ => (self.bound == Evaluation::EXACT).then_some(score),
        }
    }

    /// Whether it says more than `other`: a proof beats an estimate, and then the shorter or deeper wins.
    pub fn outranks(self, other: Evaluation) -> bool {
        let rank = |evaluation: Evaluation| {
            let score = evaluation.score();
            let brevity = score.and_then(Score::plies_to_end).map(std::cmp::Reverse);
            (brevity, evaluation.label == Some('d'), score.is_some(), evaluation.depth)
        };
        rank(self) > rank(other)
    }
}
