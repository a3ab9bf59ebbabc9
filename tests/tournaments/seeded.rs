//! A beginner's freestyle engine that conforms, except for the one fault that `--seed-fault=NAME` plants in it.

use std::collections::HashMap;
use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};
use std::{env, hint, process, thread};

type Point = (i32, i32);
const OWN: i32 = 1;
const THEIRS: i32 = 2;

#[derive(Default)]
struct Bot {
    fault: String,
    size: i32,
    fields: HashMap<Point, i32>,
    info: HashMap<String, i64>,
    /// Output that has not been flushed.
    held: String,
    hoard: Vec<u8>,
    moved: Option<Instant>,
}

pub fn fault() -> Option<String> {
    Some(env::args().nth(1)?.strip_prefix("--seed-fault=")?.to_owned())
}

pub fn run(fault: String) {
    let mut bot = Bot { fault, ..Bot::default() };
    if bot.has("banner") {
        bot.say("Bot 1.0 is ready");
    }
    for line in io::stdin().lock().split(b'\n') {
        let line = String::from_utf8(line.unwrap()).unwrap();
        bot.obey(if bot.has("keeps-cr") { &line } else { line.trim() });
    }
    bot.exit();
}

impl Bot {
    fn has(&self, fault: &str) -> bool {
        self.fault == fault
    }

    fn say(&mut self, line: &str) {
        self.held += line;
        self.held += if self.has("no-line-end") { "" } else { "\n" };
        if !self.has("no-flush") {
            self.flush();
        }
    }

    fn flush(&mut self) {
        print!("{}", std::mem::take(&mut self.held));
        io::stdout().flush().unwrap();
    }

    fn exit(&mut self) {
        self.flush();
        process::exit(0);
    }

    fn numbers(&self, text: &str) -> Vec<i32> {
        text.split(',').filter_map(|number| number.trim().parse().ok()).collect()
    }

    fn obey(&mut self, line: &str) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (word, &self.numbers(rest)[..], &self.numbers(word)[..]) {
            ("START", &[size], _) => {
                self.size = if self.has("fixed-size") { 25 } else { size };
                self.fields.clear();
                self.say(if self.has("wordy-ok") {
                    "OK ready"
                } else if self.has("lower-case") {
                    "ok"
                } else {
                    "OK"
                });
            }
            ("INFO", ..) => self.take_info(rest),
            ("ABOUT", ..) if self.has("no-about") => {}
            ("ABOUT", ..) => self.say(r#"name="Seeded", version="1""#),
            ("RESTART", ..) => {
                self.fields.retain(|_, _| self.fault == "lazy-restart");
                self.say("OK");
            }
            ("TAKEBACK", &[x, y], _) => {
                self.fields.retain(|&point, _| point != (x, y) || self.fault == "lazy-takeback");
                self.say("OK");
            }
            ("BEGIN", ..) if !self.has("no-begin") => self.answer(),
            ("TURN", &[0, 0], _) if self.has("corner-crash") => panic!("index -1 is out of bounds"),
            ("TURN", ..)
                if self.has("deaf") && self.moved.is_some_and(|time| time.elapsed().as_millis() < 30) =>
            {
                self.say("ERROR still thinking");
            }
            ("TURN", &[x, y], _) => {
                self.fields.extend((!self.has("forgets-turn")).then_some(((x, y), THEIRS)));
                self.answer();
            }
            ("PLAY", ..) => self.say(rest),
            ("BOARD", ..) => self.fields.clear(),
            (_, _, &[x, y, field]) => {
                self.fields.extend((!self.has("ignores-board")).then_some(((x, y), field)))
            }
            ("DONE", ..) => self.answer(),
            ("END", ..) if self.has("ignores-end") => {}
            ("END", ..) => self.exit(),
            _ if self.has("dies-on-unknown") => process::exit(1),
            _ => self.say("UNKNOWN"),
        }
    }

    fn take_info(&mut self, text: &str) {
        let (key, value) = text.split_once(' ').unwrap();
        if self.has("unsigned-time") && key == "time_left" {
            value.parse::<u64>().unwrap();
        }
        self.info.extend(value.parse().map(|value| (key.to_owned(), value)));
        if self.has("late-complaint") && key == "key_of_the_future" {
            thread::sleep(Duration::from_millis(600));
            self.say("ERROR unknown key");
        } else if self.has("answers-info") {
            self.say("OK");
        }
    }

    fn answer(&mut self) {
        let Some((x, y)) = self.choose() else { return self.say("ERROR the board is full") };
        self.fields.extend((!self.has("forgets-own")).then_some(((x, y), OWN)));
        let pause = |ms: i64| thread::sleep(Duration::from_millis(ms as u64));
        match self.fault.as_str() {
            "slow" if self.info["timeout_turn"] == 300 => pause(1500),
            "ignores-time-left" => pause(self.info["timeout_turn"] / 10),
            "greedy" if self.info["timeout_turn"] == 500 => self.hoard = hint::black_box(vec![1; 360 << 20]),
            "stderr" => eprintln!("thinking"),
            "logs" => self.say("searching"),
            _ => {}
        }
        self.moved = Some(Instant::now());
        self.say(&match self.fault.as_str() {
            "swapped" => format!("{y},{x}"),
            "from-one" => format!("{},{}", x + 1, y + 1),
            "no-comma" => format!("{x} {y}"),
            "chatty-move" => format!("{x},{y} your turn"),
            "suggests" => format!("SUGGEST {x},{y}"),
            _ => format!("{x},{y}"),
        });
    }

    /// Wins, or else blocks, or else takes the first empty point.
    fn choose(&self) -> Option<Point> {
        let points = (0..self.size).flat_map(|y| (0..self.size).map(move |x| (x, y)));
        let mut empty = points.filter(|point| !self.fields.contains_key(point));
        let is_white = self.fields.len() % 2 == 1;
        let sides = if self.has("colours") && is_white { [THEIRS, OWN] } else { [OWN, THEIRS] };
        let urgent =
            sides.into_iter().find_map(|side| empty.clone().find(|&point| self.makes_five(point, side)));
        urgent.or_else(|| if self.has("fixed-size") { empty.next_back() } else { empty.next() })
    }

    fn makes_five(&self, (x, y): Point, side: i32) -> bool {
        let run = |dx: i32, dy: i32| {
            (1..).take_while(|k| self.fields.get(&(x + k * dx, y + k * dy)) == Some(&side)).count()
        };
        [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(|(dx, dy)| run(dx, dy) + run(-dx, -dy) >= 4)
    }
}
