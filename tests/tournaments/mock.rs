//! A deterministic engine for all three games, which misbehaves on request.
//!
//! It wins or blocks if its depth allows, and otherwise plays near the centre by a hash of the position.
//! An argument such as `crash` names what it does instead of its second move in a game.
//! An argument that ends in `.py` names a file that holds that word, as an interpreter would be given.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, hint, thread};

use pentad::{Cell, Point, Position, Rule, Size, Variant};

/// When set, this program is an engine. The value is a folder for the engines' traces.
pub const SWITCH: &str = "PENTAD_MOCK_ENGINE";

struct Mock {
    manner: String,
    variant: Variant,
    size: Size,
    depth: u32,
    stones: Vec<Point>,
    moves_made: usize,
    games: usize,
}

pub fn run() {
    let folder = env::var(SWITCH).unwrap();
    // The lock lasts exactly as long as the process, which lets a test see who is still alive.
    let pulse = File::create(Path::new(&folder).join(format!("{}.alive", process::id()))).unwrap();
    pulse.lock().unwrap();
    let mut manner = env::args().nth(1).unwrap_or_default();
    if manner.ends_with(".py") {
        manner = fs::read_to_string(&manner).unwrap();
    }
    let trace = |name: &str| File::create_new(Path::new(&folder).join(name)).is_ok();
    match manner.as_str() {
        "exit-at-once" => return,
        "mute" => hang(),
        "hoard" => hoard(),
        "traceback" => {
            return eprintln!("Traceback:\n  File \"bot.py\"\n    import nmupy\nNo module named nmupy");
        }
        "starts-once" if !trace("first") => return,
        "fails-second-start" if !trace("first") && trace("second") => return,
        _ => {}
    }
    let (variant, size) = (Variant::default(), Size::square(15));
    let mut mock = Mock { manner, variant, size, depth: 2, stones: Vec::new(), moves_made: 0, games: 0 };
    for line in io::stdin().lines() {
        mock.obey(line.unwrap().trim());
    }
}

fn hang() -> ! {
    // Not for ever, so that a failing test leaves nothing behind for long.
    thread::sleep(Duration::from_secs(120));
    process::exit(0)
}

fn hoard() -> ! {
    let _hoard = hint::black_box(vec![1u8; 40 << 20]);
    hang()
}

#[cfg(target_os = "linux")]
fn hoard_in_a_shared_mapping() -> ! {
    let (length, access) = (40 << 20, libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: the mapping is new, and is written only within its length.
    unsafe {
        let start =
            libc::mmap(std::ptr::null_mut(), length, access, libc::MAP_SHARED | libc::MAP_ANONYMOUS, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        start.cast::<u8>().write_bytes(1, length);
    }
    hang()
}

fn point(text: &str) -> Point {
    let mut numbers = text.split(',').map(|number| number.parse().unwrap());
    Point::new(numbers.next().unwrap(), numbers.next().unwrap())
}

/// Starts a child that shares the engine's pipes and ignores them.
#[expect(clippy::zombie_processes, reason = "the referee must deal with it")]
fn start_child(manner: &str) {
    Command::new(env::current_exe().unwrap()).arg(manner).spawn().unwrap();
}

impl Mock {
    fn obey(&mut self, line: &str) {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["START" | "RECTSTART", size] => self.start(size),
            ["INFO", "game", game] => self.variant = game.parse().unwrap(),
            ["INFO", "rule", bits] => self.variant = Variant::Gomoku(Rule::from_bits(bits.parse().unwrap())),
            ["INFO", "win_length", k] => self.variant = Variant::TicTacToe { win_length: k.parse().unwrap() },
            ["INFO", "max_depth", depth] => self.depth = depth.parse().unwrap(),
            ["INFO", "time_left", _] if self.manner == "slow-unknown" => println!("UNKNOWN"),
            ["INFO", ..] => {}
            ["ABOUT"] => println!(r#"name="Mock", version="1""#),
            ["BOARD"] => self.stones.clear(),
            ["BEGIN" | "DONE"] => self.answer(),
            ["TURN", stone] => {
                self.stones.push(point(stone));
                self.answer();
            }
            ["PLAY", stone] => println!("{stone}"),
            ["END"] if self.manner == "stubborn" => hang(),
            ["END"] => process::exit(0),
            _ => self.stones.push(point(line)),
        }
    }

    fn start(&mut self, size: &str) {
        (self.size, self.moves_made) = (size.parse().unwrap(), 0);
        self.stones.clear();
        self.games += 1;
        match self.manner.as_str() {
            "refuse" => println!("ERROR unsupported size"),
            "one-game" if self.games > 1 => process::exit(1),
            _ => println!("OK"),
        }
    }

    fn answer(&mut self) {
        let choice = self.choose();
        self.moves_made += 1;
        match self.manner.as_str() {
            "chatty" => {
                eprintln!("{}", "noise ".repeat(20_000));
                print!(
                    "Welcome!\r\n\r\nMESSAGE 1,1\rDEBUG 2,2\nUNKNOWN key\nERROR bad key\n{} , {} good luck\r\n",
                    choice.x, choice.y
                );
            }
            "slow-unknown" if self.moves_made == 1 => {
                thread::sleep(Duration::from_millis(2500));
                println!("{choice}");
            }
            "white-leads" => {
                let score = if self.stones.len() % 2 == 1 { 700 } else { -700 };
                println!("MESSAGE Depth {}-9 | Eval {score}\n{choice}", self.moves_made);
            }
            "level" => println!("MESSAGE depth 1 ev 5\n{choice}"),
            "unended" => io::stdout().write_all(b"7,7").and_then(|()| io::stdout().flush()).unwrap(),
            "suggest" => println!("SUGGEST {choice}"),
            _ if self.moves_made == 2 => self.misbehave(choice),
            _ => println!("{choice}"),
        }
        self.stones.push(choice);
    }

    fn misbehave(&self, choice: Point) {
        match self.manner.as_str() {
            "crash" => panic!("out of \x1b[31mideas"),
            "hang" => hang(),
            "orphan" => {
                start_child("mute");
                process::exit(3);
            }
            "parent" => {
                start_child("mute");
                hang();
            }
            "flood" => while writeln!(io::stdout(), "MESSAGE {}", "thinking ".repeat(100)).is_ok() {},
            "long-line" => while write!(io::stdout(), "{}", "x".repeat(10_000)).is_ok() {},
            "garbage" => println!("h8"),
            "occupied" => println!("{}", self.stones[0]),
            "off-board" => println!("-1,300"),
            "floating" => println!("{},0", choice.x),
            "error" => println!("ERROR no move"),
            "spaced" => println!("4 10\nstill here"),
            "unknown" => println!("UNKNOWN"),
            "musing" => println!("let me see\nwell"),
            "greedy" => hoard(),
            #[cfg(target_os = "linux")]
            "shared" => hoard_in_a_shared_mapping(),
            "thread-child" => thread::scope(|scope| {
                scope.spawn(|| {
                    start_child("hoard");
                    hang();
                });
            }),
            "stall" if self.games == 6 && Path::new(&env::var(SWITCH).unwrap()).join("stall").exists() => {
                start_child("mute");
                hang();
            }
            _ => println!("{choice}"),
        }
    }

    fn choose(&self) -> Point {
        let position = Position::from_moves(self.variant, self.size, &self.stones).unwrap();
        let cells: Vec<(Point, Cell)> =
            self.stones.iter().map(|&stone| (stone, position.cell(stone))).collect();
        let passed = Position::from_diagram(self.variant, self.size, &cells, !position.turn()).unwrap();
        let ending_point = |position: &Position| {
            position.open_points().find(|&point| position.clone().place(point).unwrap().is_some())
        };
        let urgent = [&position, &passed].into_iter().take(self.depth as usize).find_map(ending_point);
        let rank = |point: &Point| {
            let mut hasher = DefaultHasher::new();
            (&self.stones, point).hash(&mut hasher);
            let distance = point.x.abs_diff(self.size.width / 2).max(point.y.abs_diff(self.size.height / 2));
            (distance / 4, hasher.finish())
        };
        urgent.or_else(|| position.open_points().min_by_key(rank)).unwrap()
    }
}
