//! Play in plain lines, for pipes and screen readers: one action a line, and no escape codes.

use std::io::{self, Write};

use anyhow::Result;

use super::command::Command;
use super::session::Session;
use super::symbols::{cell, column_label, row_label, show_candidates};
use crate::app::analysis::Analysis;
use crate::app::play::example_move;
use crate::records::text::printable;
use crate::rules::Side;
use crate::search::Stop;
use crate::system::lines::Lines;

pub(super) fn run(session: &mut Session, greeting: &str) -> Result<()> {
    let (game, position) = (session.sitting.game(), session.sitting.position());
    let players = Side::BOTH.map(|side| game.title(side)).join(" against ");
    say(&format!("{players}: {}, on {}", position.variant(), position.size()))?;
    if game.seats().has_person() {
        say(&format!("Type a move ({}), or help", example_move(position)))?;
    }
    say(greeting)?;
    let (mut lines, mut shown) = (Lines::new(io::stdin()), None);
    loop {
        while session.sitting.game().is_engines_turn() {
            let actions = session.sitting.think(&Stop::default())?;
            say(&session.execute_all(actions)?)?;
        }
        let state = Some((picture(session, None), session.wants_candidates()));
        if std::mem::replace(&mut shown, state.clone()) != state {
            let analysis =
                session.wants_candidates().then(|| session.sitting.analyse(false, &Stop::default(), |_| {}));
            say(&picture(session, analysis.transpose()?.as_ref()))?;
        }
        let has_person = session.sitting.game().seats().has_person();
        let Some(line) = has_person.then(|| lines.next()).flatten() else { return Ok(()) };
        match Command::parse(
            &line?.text,
            session.sitting.position(),
            session.sitting.game().notation().first_row,
        ) {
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

/// The board, any candidates and comment, and then whose turn it is or the result.
pub(super) fn picture(session: &Session, analysis: Option<&Analysis>) -> String {
    let (game, mut marks) = (session.sitting.game(), session.sitting.marks());
    let (notation, candidates) =
        (game.notation(), analysis.map(|analysis| show_candidates(analysis, &mut marks)));
    let mut text = String::from("   ");
    text.extend((0..notation.setting.size().width).map(|x| column_label(notation, x)));
    for (y, row) in (0..).zip(marks) {
        text += &format!("\n{}", row_label(notation, y));
        text.extend(row.into_iter().flat_map(|mark| cell(mark, session.is_numbered)));
    }
    text.extend(candidates.iter().flatten().map(|line| format!("\n{line}")));
    text.extend(game.comment().lines().map(|line| format!("\nNote: {line}")));
    format!("{text}\n{}", printable(&game.status()))
}

pub(super) fn say(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    text.lines().try_for_each(|line| writeln!(out, "{}", printable(line.trim_end())))
}
