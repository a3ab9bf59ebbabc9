//! Play in plain lines, for pipes and screen readers: one action a line, and no escape codes.

use std::io::{self, Write};

use anyhow::Result;

use super::command::Command;
use super::session::Session;
use super::symbols::{brackets, column_label, letter, row_label};
use crate::app::play::{Sitting, example_move};
use crate::platform::lines::Lines;
use crate::records::text::printable;
use crate::rules::Side;
use crate::search::Stop;

pub(super) fn run(session: &mut Session) -> Result<()> {
    let (game, position) = (session.sitting.game(), session.sitting.position());
    let players = Side::BOTH.map(|side| game.title(side)).join(" against ");
    say(&format!("{players}: {}, on {}", position.variant(), position.size()))?;
    if game.seats().has_person() {
        say(&format!("Type a move ({}), or help", example_move(position)))?;
    }
    let (mut lines, mut shown) = (Lines::new(io::stdin()), None);
    loop {
        while session.sitting.game().is_engines_turn() {
            let actions = session.sitting.think(&Stop::default())?;
            say(&session.execute_all(actions)?)?;
        }
        let picture = picture(&session.sitting);
        if shown.as_ref() != Some(&picture) {
            say(shown.insert(picture))?;
        }
        let has_person = session.sitting.game().seats().has_person();
        let Some(line) = has_person.then(|| lines.next()).flatten() else { return Ok(()) };
        match Command::parse(&line?.text, session.sitting.position()) {
            Ok(Command::Quit) => return Ok(()),
            command => say(&command
                .and_then(|command| session.execute(command, &Stop::default()))
                .unwrap_or_else(apology))?,
        }
    }
}

pub(super) fn apology(why: anyhow::Error) -> String {
    format!("Sorry, {why:#}")
}

/// The board, then whose turn it is or the result.
pub(super) fn picture(sitting: &Sitting) -> String {
    let (variant, size) = (sitting.position().variant(), sitting.position().size());
    let mut text = String::from("   ");
    text.extend((0..size.width).map(|x| column_label(variant, x)));
    for (y, row) in (0..).zip(sitting.marks()) {
        text += &format!("\n{}", row_label(variant, y));
        for mark in row {
            text.extend([brackets(mark)[0], letter(mark), brackets(mark)[1]]);
        }
    }
    format!("{text}\n{}", printable(&sitting.game().status()))
}

pub(super) fn say(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    text.lines().try_for_each(|line| writeln!(out, "{}", printable(line.trim_end())))
}
