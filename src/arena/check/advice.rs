//! What the protocol does not demand, but some manager or Gomocup's organisers count on.

use std::time::{Duration, Instant};

use super::commands::{ask_the_unknown, on_an_old_board, slips};
use super::definition::{BOARDS, Check, STARTS, TIMED, TURNS};
use super::dialogue::{Dialogue, EXIT_TIME};
use super::finding::Checked;
use super::limits::{move_in_time, play_within};
use super::managers::piskvork;
use super::mistake::{CLI, Mistake, PISKVORK};
use super::positions::{GAPS, QUIET, crowded, points};
use super::rules::makes_five;
use crate::arena::engines::stray::has_keyword;
use crate::records::text::excerpt;
use crate::rules::Size;

const PISKVORKS_MEMORY: u64 = 80 << 20;

pub(super) const ADVICE: &[Check] = &[
    Check::new("five", "makes five when it can, with either colour", BOARDS, makes_five),
    Check::new("size-15", "plays on 15x15, as most leagues do", BOARDS, |it| {
        it.new_game_on(Size::square(15), &[])?;
        it.board(&crowded(it.size, GAPS[0])).map(drop)
    }),
    Check::new("line-feeds", "takes lines that end in LF alone", BOARDS, line_feeds).sent_by(&[CLI]),
    Check::new("second-start", "clears the board on a second START", BOARDS, |it| second_board(it, true))
        .sent_by(&[CLI]),
    Check::new("second-board", "clears the board on a second BOARD", BOARDS, |it| second_board(it, false))
        .sent_by(&[CLI]),
    Check::new(
        "folder",
        "takes a space in INFO folder",
        &["start", "coordinates", "turn", "piskvork"],
        |it| piskvork(it, "pentad check ").map_err(|fault| fault.due_to(Mistake::SplitsFolder)),
    )
    .sent_by(&[PISKVORK]),
    Check::new("haste", "hears a command that comes just after its move", TURNS, haste),
    Check::new("at-once", "moves at once when timeout_turn is 0", TIMED, |it| {
        move_in_time(it, &[("timeout_turn", 0)], 0, Mistake::ZeroAsUnlimited)
    })
    .sent_by(&[PISKVORK]),
    Check::new(
        "less-memory",
        "keeps to max_memory at Piskvork's usual 80 MiB",
        &["start", "coordinates", "turn", "memory"],
        |it| play_within(it, PISKVORKS_MEMORY),
    )
    .sent_by(&[PISKVORK]),
    Check::new("no-suggest", "plays its move, and does not SUGGEST it", TURNS, |it| {
        slips(it, &[Mistake::Suggest])
    }),
    Check::new("name", "gives name=\"...\" in ABOUT", &["start", "about"], name).sent_by(&[]),
    Check::new("unknown-word", "says UNKNOWN to an unknown command", &["start", "unknown"], unknown_word)
        .sent_by(&[]),
    Check::new("end-of-input", "exits at the end of its input", STARTS, end_of_input),
];

fn line_feeds(it: &mut Dialogue) -> Checked {
    it.known.sends_lf = true;
    it.new_game(&[])?;
    it.board(&points(QUIET)).map(drop)
}

fn second_board(it: &mut Dialogue, with_start: bool) -> Checked {
    it.new_game(&[])?;
    it.board(&crowded(it.size, GAPS[0]))?;
    if with_start {
        it.new_game(&[])?;
    }
    on_an_old_board(it.board(&crowded(it.size, GAPS[1])))
}

/// Only an unlucky moment shows this fault, so there are many tries. No game is long enough to be won.
fn haste(it: &mut Dialogue) -> Checked {
    const GAMES: usize = 12;
    const MOVES: usize = 4;
    const LONGEST: Duration = Duration::from_secs(4);
    let began = Instant::now();
    for _ in (0..GAMES).take_while(|_| began.elapsed() < LONGEST) {
        it.relaunch()?;
        it.new_game(&[("timeout_turn", 50)])?;
        for moves_made in 0..MOVES {
            it.send_turn(it.central_point())?;
            let reply = it.expect_reply(it.tested.patience).map_err(|fault| {
                let is_dropped = moves_made > 0 && (fault.is_silence() || fault.mistake.is_incomprehension());
                if is_dropped { fault.due_to(Mistake::DropsCommand) } else { fault }
            })?;
            it.place(reply)?;
        }
    }
    Ok(())
}

fn name(it: &mut Dialogue) -> Checked {
    it.start(it.size)?;
    it.send("ABOUT")?;
    match it.expect_about()? {
        line if line.contains("name=\"") => Ok(()),
        line => Err(it.wrong_reply("a line such as name=\"Bot\", version=\"1.0\", author=\"Ann\"", &line)),
    }
}

fn unknown_word(it: &mut Dialogue) -> Checked {
    it.start(it.size)?;
    match ask_the_unknown(it)? {
        line if has_keyword(&line, "UNKNOWN") => Ok(()),
        line => Err(it.fault(Mistake::WrongReply, "UNKNOWN", excerpt(&line))),
    }
}

fn end_of_input(it: &mut Dialogue) -> Checked {
    it.start(it.size)?;
    it.process.close_input();
    it.exchange.add('#', "the input is closed");
    let limit = it.watch.look() + EXIT_TIME;
    it.expect_exit(limit, Mistake::IgnoresEndOfInput).map(drop)
}
