//! The real binary as a process: scripts, interruptions, closed streams, limits and logs.
//!
//! Searches that must be interrupted are given days, so no test depends on the machine's speed.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use common::pbrain::{self, point, run};

const ENDLESS: &str = "START 20\nINFO timeout_turn 1000000000\n";
const QUIET_POSITION: &str = "BOARD\n10,10,1\n11,11,2\nDONE\n";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// An engine that we talk to while it runs.
struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    /// An engine that is well into a search with no end.
    fn searching() -> Live {
        let mut child = pbrain::command().spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut engine = Live { child, lines };
        // One write, so the request has been read by the time that OK comes.
        engine.send(&format!("{ENDLESS}{QUIET_POSITION}"));
        assert_eq!(engine.reply(), "OK");
        thread::sleep(Duration::from_millis(250));
        engine
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn reply(&mut self) -> String {
        let mut lines = std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE).expect("a reply"));
        lines.find(|line| !line.starts_with("MESSAGE ")).unwrap()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn replies(input: impl Into<Vec<u8>>) -> Vec<String> {
    run(input).into_iter().filter(|line| !line.starts_with("MESSAGE ")).collect()
}

/// The word after `field` in each report of a search.
fn reported(output: &[String], field: &str) -> Vec<String> {
    let reports = output.iter().filter(|line| line.starts_with("MESSAGE depth "));
    reports.map(|line| line.split(' ').skip_while(|&word| word != field).nth(1).unwrap().into()).collect()
}

#[test]
fn what_follows_in_a_script_does_not_cut_its_search_short() {
    for ending in ["END\n", "INFO timeout_turn 0\n", ""] {
        let output = run(format!("START 20\nINFO max_node 60000\n{QUIET_POSITION}{ending}"));
        assert_eq!(reported(&output, "n"), ["60K"], "{ending:?}");
        assert!(point(output.last().unwrap()).is_some());
    }
}

#[test]
fn a_script_longer_than_the_queue_gets_every_reply_in_order() {
    let round = "BOARD\n0,0,1\n1,0,1\n0,1,2\n1,1,2\nDONE\nTAKEBACK 2,0\nTURN 9,9\n";
    let output = replies(format!("START 3\n{}END\n", round.repeat(4_000)));
    assert_eq!(output.len(), 1 + 3 * 4_000);
    let expected = ["2,0", "OK", "ERROR 9,9: the point is outside the 3x3 board"];
    assert!(output[1..].chunks(3).all(|replies| replies == expected));
}

#[test]
fn stop_makes_every_earlier_request_move() {
    for stop in ["STOP\n", "yxstop\n"] {
        let mut engine = Live::searching();
        engine.send(&format!("{QUIET_POSITION}ABOUT\n{stop}{stop}RESTART\n"));
        assert!(point(&engine.reply()).is_some() && point(&engine.reply()).is_some());
        assert!(engine.reply().starts_with("name="));
        assert_eq!(engine.reply(), "OK");
    }
}

#[test]
fn a_late_zero_turn_time_means_move_now() {
    let mut engine = Live::searching();
    engine.send("INFO timeout_turn 0\n");
    assert!(point(&engine.reply()).is_some());
}

#[test]
fn pondering_is_silent_fills_the_table_and_yields_to_any_command() {
    let mut engine = Live::searching();
    engine.send(&format!("STOP\nINFO pondering 1\nINFO hash_size 64\nINFO max_node 1\n{QUIET_POSITION}"));
    assert!(point(&engine.reply()).is_some() && point(&engine.reply()).is_some());
    // One node fills nothing, so only pondering can. A busy machine may need several tries.
    let has_learned = (0..200).any(|_| {
        engine.send(QUIET_POSITION);
        assert!(point(&engine.reply()).is_some());
        assert_eq!(
            engine.lines.recv_timeout(Duration::from_millis(100)),
            Err(mpsc::RecvTimeoutError::Timeout)
        );
        engine.send("yxshowhashusage\n");
        engine.lines.recv_timeout(PATIENCE).unwrap() == "MESSAGE hash table 100% full"
    });
    assert!(has_learned);
}

#[test]
fn a_late_end_exits_silently() {
    let mut engine = Live::searching();
    engine.send("END\n");
    assert_eq!(engine.lines.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn a_closed_stdout_ends_the_process_silently() {
    let mut child = pbrain::command().spawn().unwrap();
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    // A child of another test may hold our end of the pipe for a moment, so we ask until it is gone.
    while stdin.write_all(b"ABOUT\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn input_past_a_limit_gets_one_refusal_that_names_it() {
    let long = "7".repeat(1 << 20);
    let (many, ten) = ("1,1,1\n".repeat(100_000), "1,1,1\n".repeat(10));
    let output =
        run(format!("START 3\n{long}\nBOARD\n{many}DONE\nBOARD\n{ten}DONE\nINFO folder {long}\nBEGIN"));
    assert_eq!(output[1], "ERROR the line is longer than the limit of 64 KiB");
    assert_eq!(output[2], "ERROR BOARD line 677: more lines than cells; the largest board has 676");
    assert_eq!(output[3], "ERROR BOARD has more lines than the 9 cells of the 3x3 board");
    assert!(output[4].starts_with("MESSAGE ") && output[4].ends_with("64 KiB"));
    assert!(point(output.last().unwrap()).is_some());
}

#[test]
fn odd_bytes_are_no_trouble() {
    let output =
        replies(&b"\xef\xbb\xbfstart\t3\rINFO folder C:\\\xe8\xff\r\n\n\xff\x00\x1b\n  turn 0 , 0 "[..]);
    assert_eq!(output, ["OK", r#"UNKNOWN command "\u{fffd}\u{1b}""#, "1,1"]);
}

#[test]
fn a_node_limit_repeats_its_search() {
    let game = format!("START 20\nINFO max_node 9000\n{QUIET_POSITION}TURN 19,19\n");
    let output = run(game.repeat(2));
    for field in ["depth", "ev", "n", "pv"] {
        let values = reported(&output, field);
        assert_eq!(values[..2], values[2..], "{field}");
    }
}

#[test]
fn time_left_binds_across_a_start_and_without_a_match_limit() {
    let output = replies(format!("INFO time_left 0\nINFO timeout_match 0\n{ENDLESS}{QUIET_POSITION}"));
    assert!(point(&output[1]).is_some());
}

#[test]
fn every_line_of_the_log_starts_with_debug() {
    let mut command = pbrain::command();
    command.env("RUST_LOG", "trace,pentad=nonsense,a/b/c");
    let output = pbrain::finish(command, "START 3\nBEGIN\n");
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(log.contains("depth 1") && log.lines().all(|line| line.starts_with("DEBUG ")), "{log}");
}

#[test]
fn arguments_are_answered_or_ignored() {
    let stdout = |arguments: &[&str]| {
        let mut command = pbrain::command();
        command.args(arguments);
        let output = pbrain::finish(command, "START 3\nTURN 0,0\n");
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(stdout(&["--version"]), format!("pbrain-pentad {}\n", env!("CARGO_PKG_VERSION")));
    assert!(stdout(&["--help"]).contains("--threads"));
    let served = stdout(&["--force-utf8", "--threads", "5000", "--threads=2", "--seed=x"]);
    assert!(served.starts_with("OK\n") && served.ends_with("\n1,1\n"), "{served}");
    assert!(served.contains("limit of 1024") && served.contains("ignored --seed"), "{served}");
}
