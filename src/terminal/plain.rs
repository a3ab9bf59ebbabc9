//! Play in plain lines, for pipes and screen readers: one action a line, and no escape codes.

use std::io::{self, Write};

use anyhow::Result;

use super::command::Command;
use super::controller::Controller;
use super::symbols::{cell, column_label, row_label, show_candidates};
use crate::app::analysis::Analysis;
use crate::app::play::example_move;
use crate::records::text::printable;
use crate::rules::Side;
use crate::search::Stop;
use crate::system::lines::Lines;

pub(super) fn run(controller: &mut Controller, greeting: &str) -> Result<()> {
    let (game, position) = (controller.session.game(), controller.session.position());
    let players = Side::BOTH.map(|side| game.title(side)).join(" against ");
    say(&format!("{players}: {}, on {}", position.variant(), position.size()))?;
    if game.seats.has_person() {
        say(&format!("Type a move ({}), or help", example_move(position)))?;
    }
    say(greeting)?;
    let (mut lines, mut shown) = (Lines::new(io::stdin()), None);
    loop {
        while controller.session.game().is_engines_turn() {
            let actions = controller.session.think(&Stop::default())?;
            say(&controller.execute_all(actions)?)?;
        }
        let state = Some((picture(controller, None), controller.wants_candidates()));
        if std::mem::replace(&mut shown, state.clone()) != state {
            let analysis = controller
                .wants_candidates()
                .then(|| controller.session.analyse(false, &Stop::default(), |_| {}));
            say(&picture(controller, analysis.transpose()?.as_ref()))?;
        }
        let has_person = controller.session.game().seats.has_person();
        let Some(line) = has_person.then(|| lines.next()).flatten() else { return Ok(()) };
        let first_row = controller.session.game().notation().first_row;
        let said = match Command::parse(&line?.text, controller.session.position(), first_row) {
            Ok(Command::Quit) => return Ok(()),
            command => command.and_then(|command| controller.execute(command, &Stop::default())),
        };
        say(&said.unwrap_or_else(apology))?;
    }
}

pub(super) fn apology(why: anyhow::Error) -> String {
    format!("Sorry, {why:#}")
}

/// The board, any candidates and comment, and then whose turn it is or the result.
pub(super) fn picture(controller: &Controller, analysis: Option<&Analysis>) -> String {
    let (game, mut marks) = (controller.session.game(), controller.session.marks());
    let (notation, candidates) =
        (game.notation(), analysis.map(|analysis| show_candidates(analysis, &mut marks)));
    let mut text = String::from("   ");
    text.extend((0..notation.setting.size().width).map(|x| column_label(notation, x)));
    for (y, row) in (0..).zip(marks) {
        text += &format!("\n{}", row_label(notation, y));
        text.extend(row.into_iter().flat_map(|mark| cell(mark, controller.is_numbered)));
    }
    text.extend(candidates.iter().flatten().map(|line| format!("\n{line}")));
    text.extend(game.comment().lines().map(|line| format!("\nNote: {line}")));
    format!("{text}\n{}", printable(&game.status()))
}

pub(super) fn say(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    text.lines().try_for_each(|line| writeln!(out, "{}", printable(line.trim_end())))
}
