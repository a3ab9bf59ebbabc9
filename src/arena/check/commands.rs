//! What the protocol demands of each command, and of the engine's output as a whole.

use std::time::Duration;

use super::definition::{BOTH, Check, STARTS, TURNS};
use super::dialogue::{Dialogue, EXIT_TIME};
use super::finding::Checked;
use super::game::MEMORY;
use super::mistake::{CLI, Mistake, PISKVORK, QPISKVORK};
use super::positions::{GAPS, QUIET, crowded, points};
use crate::arena::engines::reply::Reply;
use crate::arena::engines::stray::{is_refusal, is_status};
use crate::records::text::excerpt;
use crate::rules::Point;

pub(super) const COMMANDS: &[Check] = &[
    Check::new("start", "answers START with OK", &[], |it| it.start(it.tested.size)),
    Check::new("about", "answers ABOUT", STARTS, about).sent_by(&[CLI]),
    Check::new("info", "does not reply to INFO", STARTS, info),
    Check::new("unknown-info", "ignores an INFO key that it does not know", &["start", "info"], |it| {
        stays_silent(it, "INFO key_of_the_future 1")
    })
    .sent_by(&[]),
    Check::new("board", "answers BOARD with a move", STARTS, board),
    Check::new("coordinates", "finds an empty point on a crowded board", &["start", "board"], coordinates),
    Check::new("begin", "answers BEGIN with a move", STARTS, begin).sent_by(&[PISKVORK, CLI, QPISKVORK]),
    Check::new("turn", "answers TURN, also in the corners", &["start", "coordinates"], turn),
    Check::new("stones", "remembers the moves of both sides", BOTH, stones),
    Check::new("early-info", "takes INFO before START", TURNS, early_info).sent_by(&[]),
    Check::new("unknown", "answers an unknown command, and plays on", TURNS, unknown).sent_by(&[]),
    Check::new("restart", "clears the board on RESTART, or refuses it", BOTH, restart).sent_by(&[PISKVORK]),
    Check::new("takeback", "removes a stone on TAKEBACK, or refuses it", BOTH, takeback).sent_by(&[PISKVORK]),
    Check::new("end", "exits silently on END", STARTS, end),
];

/// These come last, since they also report what the other checks have come across.
pub(super) const OUTPUT: &[Check] = &[
    Check::new("stray-lines", "writes only replies, MESSAGE and DEBUG", STARTS, |it| {
        slips(it, &[Mistake::StrayLine])
    }),
    Check::new("stderr", "writes nothing else to stderr", STARTS, |it| slips(it, &[Mistake::Stderr])),
    Check::new("spelling", "writes exactly OK and x,y", STARTS, |it| {
        slips(it, &[Mistake::LowerCase, Mistake::InexactOk, Mistake::InexactMove])
    }),
];

/// Plays a move in case no other check has, and then fails with the first slip of these kinds.
pub(super) fn slips(it: &mut Dialogue, mistakes: &[Mistake]) -> Checked {
    // Whatever else goes wrong here is another check's to report.
    if it.new_game(&[]).and_then(|()| it.play(1)).is_ok() {
        it.check_stderr();
    }
    let slip = it.known.slips.iter().find(|slip| mistakes.contains(&slip.mistake));
    slip.map_or(Ok(()), |fault| Err(fault.clone()))
}

fn about(it: &mut Dialogue) -> Checked {
    it.start(it.tested.size)?;
    it.send("ABOUT")?;
    match it.expect_about()? {
        line if is_refusal(&line) => it.note = Some("refused".to_owned()),
        line => it.known.about = Some(line),
    }
    Ok(())
}

fn info(it: &mut Dialogue) -> Checked {
    let checked = stays_silent(it, &it.settings(&[("max_memory", MEMORY as i64), ("game_type", 2)]));
    it.known.answers_info = checked.as_ref().is_err_and(|fault| fault.mistake == Mistake::ReplyToInfo);
    checked
}

fn stays_silent(it: &mut Dialogue, info: &str) -> Checked {
    it.start(it.tested.size)?;
    it.send(info)?;
    let mut reply = it.listen(Duration::from_millis(300))?.into_iter().next();
    // An engine may be busy for longer than that. Once it has answered ABOUT, it is done with INFO.
    if reply.is_none() && it.known.about.is_some() {
        it.send("ABOUT")?;
        reply = it.line(it.tested.patience, "no reply")?.filter(|line| is_status(line));
    }
    reply.map_or(Ok(()), |line| Err(it.stray(Mistake::ReplyToInfo, "no reply", &line)))
}

/// Whether the point is empty is left to [`coordinates`], which can tell why it is not.
fn board(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.send_board(&points(QUIET))?;
    it.expect_reply(it.tested.patience).map(drop)
}

fn coordinates(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.send_board(&crowded(it.size, GAPS[0]))?;
    let reply @ Reply(x, y) = it.expect_reply(it.tested.patience)?;
    let empty = it.empty_points();
    let would_fit = |meant: Reply| meant.on_board(it.tested.size).is_some_and(|point| empty.contains(&point));
    let from_zero = Reply(x.saturating_sub(1), y.saturating_sub(1));
    let readings = [(Reply(y, x), Mistake::SwappedAxes), (from_zero, Mistake::CountsFromOne)];
    let mistake = readings.into_iter().find(|&(meant, _)| would_fit(meant)).map(|(_, mistake)| mistake);
    it.place(reply).map(drop).map_err(|fault| match mistake {
        Some(mistake) => fault.due_to(mistake),
        None => fault,
    })
}

fn begin(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.send("BEGIN")?;
    it.expect_move().map(drop)
}

fn turn(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    let last = it.size.width - 1;
    for corner in [Point::new(0, 0), Point::new(last, last)] {
        if !it.stones.contains_key(&corner) {
            it.turn(corner)?;
        }
    }
    it.play(1)
}

/// An engine that takes the first empty point, or the last, walks into a stone that it has forgotten.
fn stones(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    let own = it.board(&crowded(it.size, GAPS[0]))?;
    let nearest = it.empty_points().into_iter().min_by_key(|point| point.x.abs_diff(own.x));
    it.turn(nearest.expect("three points are empty")).map(drop)
}

fn early_info(it: &mut Dialogue) -> Checked {
    it.inform(&it.settings(&[]))?;
    it.start(it.tested.size)?;
    it.inform(&it.settings(&[]))?;
    it.play(1)
}

fn unknown(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    ask_the_unknown(it)?;
    it.play(1)
}

/// Gives the reply, or the remark that stands in for one.
pub(super) fn ask_the_unknown(it: &mut Dialogue) -> Checked<String> {
    it.send("NOSUCHCOMMAND")?;
    let first = it.any_line(it.tested.patience, "UNKNOWN")?.ok_or_else(|| it.silence("UNKNOWN"))?;
    Ok(it.listen(Duration::from_millis(40))?.pop().unwrap_or(first))
}

fn restart(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.board(&crowded(it.size, GAPS[0]))?;
    if !it.offer("RESTART")? {
        return Ok(());
    }
    // BOARD might clear the board by itself. These TURNs leave no point for an engine that kept its stones.
    it.stones.clear();
    let gaps = GAPS[0].map(|x| Point::new(x, 0));
    for _ in 0..3 {
        let gap = gaps.into_iter().find(|gap| !it.stones.contains_key(gap));
        on_an_old_board(it.turn(gap.unwrap_or(it.central_point())))?;
    }
    Ok(())
}

/// Puts a fault down to stones that should be gone, since the same requests have worked on a new board.
pub(super) fn on_an_old_board<T>(answer: Checked<T>) -> Checked {
    answer.map(drop).map_err(|fault| fault.due_to(Mistake::KeepsOldStones))
}

fn takeback(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.board(&crowded(it.size, GAPS[0]))?;
    let theirs = it.empty_points()[0];
    let own = it.turn(theirs)?;
    let last = it.empty_points()[0];
    for point in [own, theirs] {
        if !it.offer(&format!("TAKEBACK {point}"))? {
            return Ok(());
        }
        it.stones.remove(&point);
    }
    on_an_old_board(it.turn(last))
}

fn end(it: &mut Dialogue) -> Checked {
    it.new_game(&[])?;
    it.linger()?;
    it.send("END")?;
    let lines = it.expect_exit(EXIT_TIME, Mistake::IgnoresEnd)?;
    lines.first().map_or(Ok(()), |line| Err(it.fault(Mistake::OutputAfterEnd, "no reply", excerpt(line))))
}
