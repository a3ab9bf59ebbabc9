//! Stepping back and forth through a game and its variations.

use anyhow::{Context, Result};

use super::game_state::GameState;
use crate::records::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// This many moves, or as many as there are.
    Back(usize),
    Forward(usize),
    /// To the next alternative to the last move, and from the last one round to the first.
    Across,
}

impl GameState {
    pub(super) fn step(&mut self, direction: Direction) -> Result<String> {
        self.check_opening_is_over()?;
        let tree = &self.record.tree;
        let is_stop = |&node: &NodeId| {
            tree.play(node).is_some() || tree.first_child(node).is_none_or(|child| tree.play(child).is_some())
        };
        let target = match direction {
            Direction::Back(count) => {
                let earlier = tree.path_to(self.node).into_iter().rev().skip(1);
                earlier.filter(is_stop).take(count).last().context("this is the first position")?
            }
            Direction::Forward(count) => {
                let later = tree.line_from(self.node).skip(1);
                later.filter(is_stop).take(count).last().context("this line ends here")?
            }
            Direction::Across => {
                let parent = tree.parent(self.node).filter(|_| tree.is_variation(self.node));
                let first = parent.and_then(|parent| tree.first_child(parent));
                tree.next_sibling(self.node).or(first).context("the last move has no alternative")?
            }
        };
        self.go_to(target)?;
        let tree = &self.record.tree;
        self.is_browsing = self.is_browsing || tree.first_child(self.node).is_some();
        let number = tree.path_to(self.node).into_iter().filter_map(|node| tree.play(node)).count();
        Ok(match tree.play(self.node).map(|play| play.point) {
            None => "The start".into(),
            Some(None) => format!("Move {number}: a pass"),
            Some(Some(point)) => format!("Move {number}: {}", self.notation().name(point)),
        })
    }

    /// Gives the position a comment, or with an empty one takes its comment away.
    pub(super) fn set_comment(&mut self, text: String) -> String {
        let notes = self.record.tree.notes_mut(self.node);
        notes.retain(|note| note.as_comment().is_none());
        let said = if text.is_empty() { "The position has no note" } else { "Noted" };
        notes.extend((!text.is_empty()).then_some(crate::records::Note::Comment(text)));
        said.into()
    }
}
