//! Play in plain lines, for pipes and screen readers: one action a line, and no escape codes.

use std::io::{self, Write};

use anyhow::Result;

use super::action::{Action, example};
use super::marks::{Mark, column_label, row_label};
use super::sitting::Sitting;
use crate::platform::lines::Lines;
use crate::records::text::printable;
use crate::rules::{Point, Side};
use crate::search::Stop;

pub(super) fn run(sitting: &mut Sitting) -> Result<()> {
    let position = &sitting.position;
    let players = Side::BOTH.map(|side| sitting.title(side)).join(" against ");
    say(&format!("{players}: {}, on {}", position.variant(), position.size()))?;
    if sitting.has_person() {
        say(&format!("Type a move ({}), or help", example(position)))?;
    }
    let (mut lines, mut shown) = (Lines::new(io::stdin()), None);
    loop {
        while sitting.is_engines_turn() {
            let actions = sitting.think(&Stop::default())?;
            say(&sitting.apply_all(actions)?)?;
        }
        let picture = picture(sitting);
        if shown.as_ref() != Some(&picture) {
            say(shown.insert(picture))?;
        }
        let Some(line) = sitting.has_person().then(|| lines.next()).flatten() else { return Ok(()) };
        match Action::parse(&line?.text, &sitting.position) {
            Ok(Action::Quit) => return Ok(()),
            action => say(&action
                .and_then(|action| sitting.apply(action, &Stop::default()))
                .unwrap_or_else(apology))?,
        }
    }
}

pub(super) fn apology(why: anyhow::Error) -> String {
    format!("Sorry, {why:#}")
}

/// The board, then whose turn it is or the result.
pub(super) fn picture(sitting: &Sitting) -> String {
    let (variant, size) = (sitting.position.variant(), sitting.position.size());
    let mut text = String::from("   ");
    text.extend((0..size.width).map(|x| column_label(variant, x)));
    for y in 0..size.height {
        text += &format!("\n{}", row_label(variant, y));
        for mark in (0..size.width).map(|x| Mark::at(sitting, Point::new(x, y))) {
            text.extend([mark.brackets()[0], mark.letter(), mark.brackets()[1]]);
        }
    }
    format!("{text}\n{}", printable(&sitting.status()))
}

pub(super) fn say(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    text.lines().try_for_each(|line| writeln!(out, "{}", printable(line.trim_end())))
}
