//! Seeded fuzzing of the line reader, the parser and the session together.
//!
//! `PENTAD_FUZZ_SEEDS=100000 cargo test fuzz` runs more sessions than the usual few hundred.

use std::cell::Cell;

use fastrand::Rng;

use super::arguments::{Target, parse_target};
use super::command::{Command, Request};
use super::dispatch::execute;
use super::exchange::Exchange;
use super::info::{Info, KEYS};
use super::output::Output;
use super::parser::Parser;
use super::queue::Interrupt;
use super::session::Session;
use super::yixin::dialect::Yixin;
use crate::rules;
use crate::system::lines::Lines;

const WORDS: [&str; 12] = [
    "RESTART",
    "BEGIN",
    "ABOUT",
    "PRINT",
    "STOP",
    "DONE",
    "BOARD",
    "SWAP2BOARD",
    "INFO",
    "TURN",
    "START",
    "#",
];
const ODD_NUMBERS: [&str; 10] =
    ["-1", "0", "255", "256", "2147483647", "-9223372036854775809", "18446744073709551616", "1e400", "x", ""];

thread_local! {
    /// The engine survives a panic in its search, so only a hook can see one.
    static PANICKED: Cell<bool> = const { Cell::new(false) };
}

#[test]
fn no_input_breaks_a_promise() {
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICKED.set(true);
        usual_hook(panic);
    }));
    let seeds = std::env::var("PENTAD_FUZZ_SEEDS").map_or(300, |count| count.parse().unwrap());
    let moves: usize = (0..seeds).map(run_session).sum();
    assert!(moves > 4 * seeds as usize, "only {moves} requests reached the engine");
}

/// The dialect's replies vary too much for `check`, but each search must end in exactly one.
#[test]
fn every_search_of_the_dialect_gets_one_reply() {
    const DIALECT: [&str; 14] = [
        "yxshowinfo",
        "yxshowforbid",
        "yxnbest 3",
        "yxsearchdefend",
        "yxbalanceone 0",
        "yxbalancetwo -50",
        "yxblockreset",
        "yxblock\n1,1\n2,2\n99,0\ndone",
        "yxboard\n1,2,1\n2,1,2\ndone",
        "yxhashdump",
        "yxquerydatabaseall",
        "yxshowhashusage",
        "info show_detail 3",
        "swap2board\n0,0\n1,1\n2,0\ndone",
    ];
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let side = rng.u8(4..=8);
        let lines =
            (0..60).map(|_| if rng.bool() { pick(&mut rng, &DIALECT).into() } else { line(&mut rng, side) });
        let script = lines.fold(format!("START {side}\n"), |script, line| script + &line + "\n");
        let (mut session, mut yixin) = Default::default();
        for command in commands(script.as_bytes()) {
            let (context, is_search) = (format!("seed {seed}, {command:?}"), command.is_search());
            let text = reply(command, &mut session, &mut yixin);
            let replies =
                text.lines().filter(|line| !line.starts_with("MESSAGE ") && !line.starts_with("INFO "));
            assert!((usize::from(is_search)..=1).contains(&replies.count()), "{context} gave {text:?}");
        }
    }
}

/// The commands of a script, but for those that would start many threads.
fn commands(script: &[u8]) -> Vec<Command> {
    let (mut parser, mut commands) = (Parser::default(), Vec::new());
    for line in Lines::new(script) {
        parser.feed(&line.unwrap(), &mut |command| commands.push(command));
    }
    parser.finish(|command| commands.push(command));
    commands.retain(|command| !matches!(command, Command::Info(Info::Threads(0 | 4..))));
    commands
}

/// All that is written in reply. A search stops at once.
fn reply(command: Command, session: &mut Session, yixin: &mut Yixin) -> String {
    let (mut bytes, interrupt) = (Vec::new(), Interrupt::default());
    interrupt.stop.raise();
    let _ = execute(Exchange::new(&interrupt, session, &mut Output::new(&mut bytes)), command, yixin);
    String::from_utf8(bytes).unwrap()
}

/// Gives the number of moves that the engine made.
fn run_session(seed: u64) -> usize {
    let (mut session, mut yixin) = (Session::default(), Yixin::default());
    let commands = commands(&script(&mut Rng::with_seed(seed))).into_iter();
    commands.map(|command| usize::from(check(command, &mut session, &mut yixin, seed))).sum()
}

/// Runs one command and checks its reply. Says whether the engine moved.
fn check(command: Command, session: &mut Session, yixin: &mut Yixin, seed: u64) -> bool {
    let context = format!("seed {seed}, {command:?}");
    let silent = matches!(command, Command::Info(_) | Command::Stop | Command::End);
    let (is_print, is_request) = (command == Command::Print, matches!(command, Command::Move(_)));
    let before = session.picture().ok();
    let stones_before = match &command {
        Command::Move(Request::Board(cells)) => cells.len(),
        Command::Move(Request::Turn(_)) => before.as_ref().map_or(0, filled) + 1,
        _ => 0,
    };
    let text = reply(command, session, yixin);
    let context = format!("{context} gave {text:?}");
    assert!(!PANICKED.get(), "{context}");
    assert!(text.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "{context}");
    assert_eq!(text.is_empty(), silent, "{context}");

    let replies: Vec<_> = text.lines().filter(|line| !line.starts_with("MESSAGE ")).collect();
    let [reply] = replies[..] else {
        assert!(replies.is_empty() && (silent || is_print), "{context}");
        return false;
    };
    if reply.starts_with("ERROR ") || reply.starts_with("UNKNOWN ") {
        assert!(reply == "ERROR the board is full" || session.picture().ok() == before, "{context}");
        return false;
    }
    if is_request {
        let (after, Ok(Target::Point(point))) = (session.picture().unwrap(), parse_target(reply)) else {
            panic!("{context}");
        };
        assert!(after.size().contains(point) && after.cell(point) != rules::Cell::Empty, "{context}");
        assert_eq!(filled(&after), stones_before + 1, "{context}");
        assert!(text.lines().nth_back(1).unwrap().starts_with("MESSAGE depth "), "{context}");
    }
    is_request
}

fn filled(position: &rules::Position) -> usize {
    position.size().cells() - position.empty_cells()
}

/// Mostly sensible commands on a small board, so that games end, with some bytes then damaged.
fn script(rng: &mut Rng) -> Vec<u8> {
    let side = if rng.u8(..8) == 0 { rng.u8(3..=26) } else { rng.u8(3..=7) };
    let mut bytes = format!("START {side}\n").into_bytes();
    for _ in 0..80 {
        bytes.extend(line(rng, side).bytes().chain(pick(rng, &["\n", "\r\n", "\r"]).bytes()));
    }
    for _ in 0..rng.u8(..12) {
        let at = rng.usize(..bytes.len());
        bytes.splice(at..at + rng.usize(..2), rng.bool().then(|| rng.u8(..)));
    }
    bytes
}

fn line(rng: &mut Rng, side: u8) -> String {
    let mut number =
        || if rng.u8(..30) == 0 { pick(rng, &ODD_NUMBERS).into() } else { rng.u8(..side).to_string() };
    let (x, y): (String, String) = (number(), number());
    match rng.u8(..40) {
        0 => format!("RECTSTART {},{}", side + rng.u8(..3), side + rng.u8(..2)),
        1 => format!("INFO game {}", pick(rng, &["gomoku", "TTT", "c4", "go"])),
        2 => format!("INFO rule {}", rng.u8(..17)),
        3 | 4 => format!("INFO {} {x}", pick(rng, &KEYS).0),
        5 | 6 => format!("info {} {}", pick(rng, &KEYS).0, pick(rng, &ODD_NUMBERS)),
        7..10 => pick(rng, &WORDS).into(),
        10..12 => block(rng, side),
        12..15 => format!("TAKEBACK {x},{y}"),
        15..18 => format!("PLAY {x},{y}"),
        18..24 => format!("{} {x}", pick(rng, &["TURN", "TURN", "PLAY", "TAKEBACK"])),
        _ => format!("TURN {x},{y}"),
    }
}

fn block(rng: &mut Rng, side: u8) -> String {
    let mut points: Vec<_> = rules::Size::square(side).points().collect();
    rng.shuffle(&mut points);
    points.truncate(rng.usize(..=points.len()));
    let fields = rng.u8(1..=3);
    let lines: Vec<_> = points.iter().map(|point| format!("{point},{}\n", rng.u8(1..=fields))).collect();
    format!("BOARD\n{}DONE", lines.concat())
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
