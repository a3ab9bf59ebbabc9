//! The clocks and the memory limit.

use std::time::Duration;

use super::definition::{BOARDS, Check, TIMED, TURNS};
use super::dialogue::Dialogue;
use super::finding::Checked;
use super::game::MEMORY;
use super::mistake::Mistake;
use super::positions::{QUIET, points};

/// What Piskvork and Gomocup's judge allow beyond a limit.
const TOLERANCE: Duration = Duration::from_secs(1);

pub(super) const LIMITS: &[Check] = &[
    Check::new("turn-time", "keeps to timeout_turn", BOARDS, |it| {
        move_in_time(it, &[("timeout_turn", 300)], 300, Mistake::IgnoresTurnTime)
    }),
    Check::new("time-left", "keeps to time_left", TIMED, |it| {
        move_in_time(it, &[("timeout_turn", 30_000), ("time_left", 500)], 500, Mistake::IgnoresTimeLeft)
    }),
    Check::new("overdrawn", "still moves when time_left is negative", TURNS, |it| {
        it.new_game(&[("time_left", -40)])?;
        it.play(1)
    }),
    Check::new("memory", "keeps to max_memory at Gomocup's 350 MiB", TURNS, |it| play_within(it, MEMORY)),
];

/// Asks for a move under these settings, which leave it `limit_ms`.
pub(super) fn move_in_time(
    it: &mut Dialogue,
    settings: &[(&str, i64)],
    limit_ms: u64,
    mistake: Mistake,
) -> Checked {
    it.new_game(settings)?;
    it.send_board(&points(QUIET))?;
    let deadline = Duration::from_millis(limit_ms) + TOLERANCE;
    let expected = format!("a move within {limit_ms} ms, and the usual tolerance of 1 s");
    // A move that comes a little later still shows how far off the engine is.
    let reply = it.expect_reply(deadline + TOLERANCE).map_err(|mut fault| {
        if fault.is_silence() {
            fault = fault.due_to(mistake);
            fault.expected.clone_from(&expected);
        }
        fault
    })?;
    let time = it.watch.look();
    if time > deadline {
        return Err(it.fault(mistake, expected, format!("a move after {} ms", time.as_millis())));
    }
    it.note = Some(format!("{} ms of {limit_ms}", time.as_millis()));
    it.place(reply).map(drop)
}

/// Plays two moves, and reads the memory after each as the managers do.
pub(super) fn play_within(it: &mut Dialogue, bytes: u64) -> Checked {
    it.new_game(&[("timeout_turn", 500), ("max_memory", bytes as i64)])?;
    let mut most = None;
    for _ in 0..2 {
        it.play(1)?;
        most = most.max(it.process.memory());
    }
    let in_words = |bytes: u64| format!("{} MiB", bytes.div_ceil(1 << 20));
    if let Some(used) = most.filter(|&used| used > bytes) {
        return Err(it.fault(Mistake::Memory, format!("at most {}", in_words(bytes)), in_words(used)));
    }
    it.note = Some(most.map_or("this system does not tell".to_owned(), in_words));
    Ok(())
}
