//! The words that Yixin-Board adds to the protocol.

use crate::protocol::command::{self, Field, first_word};
use crate::protocol::parser::{Block, Meaning};
use crate::rules::{Point, Size};

/// Commands that we do not support, by how their names begin, and that have a body ended by DONE.
const WITH_BODY: [&str; 7] = [
    "yxblockpath",
    "yxsoosorvstep",
    "yxquerydatabase",
    "yxedit",
    "yxdeletedatabase",
    "yxsetbestmovedatabase",
    "yxclearbestmovedatabase",
];
/// Their relatives that have none.
const WITHOUT_BODY: [&str; 2] = ["yxblockpathreset", "yxsoosorvstep1"];
/// Those that a line with a path follows.
const WITH_PATH: [&str; 8] = [
    "yxhashdump",
    "yxhashload",
    "yxsetdatabase",
    "yxdbto",
    "yxtxttodb",
    "yxlibtodb",
    "yxdbmerge",
    "yxdbsplit",
];

#[derive(Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Command {
    ShowInfo,
    /// `INFO show_detail`, as a set of bits.
    Detail(u32),
    /// START, once the dialect is in use.
    Start(Size),
    Board(Vec<(Point, Field)>),
    ShowForbidden,
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    UnblockAll,
    ClearHash,
    ShowHashUsage,
    Search(Search),
}

/// The commands that think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Search {
    BestLines(usize),
    Defences,
    /// This many stones that bring the mover's score near `target`.
    Balance {
        stones: usize,
        target: i32,
    },
    /// Step 1, 2 or 3.
    Swap2(u8),
}

impl Command {
    pub fn heap_bytes(&self) -> usize {
        match self {
            Command::Board(cells) => size_of_val(&cells[..]),
            Command::Block(points) | Command::Unblock(points) => size_of_val(&points[..]),
            _ => 0,
        }
    }
}

/// What a line means in the dialect, if anything. The GUI expects no word of what we do not support.
pub(in crate::protocol) fn meaning(word: &str, rest: &str) -> Option<Meaning> {
    let word = word.to_ascii_lowercase();
    let balance = |stones| Command::Search(Search::Balance { stones, target: rest.parse().unwrap_or(0) });
    let begins_with = |names: &[&str]| names.iter().any(|name| word.starts_with(name));
    let opens = |block| Some(Meaning::Opens(block));
    let command = match word.as_str() {
        "info" => match first_word(rest) {
            (key, value) if key.eq_ignore_ascii_case("show_detail") => {
                Command::Detail(value.parse().unwrap_or(0))
            }
            _ => return None,
        },
        "yxstop" => return None,
        "yxshowinfo" => Command::ShowInfo,
        "yxshowforbid" => Command::ShowForbidden,
        "yxhashclear" => Command::ClearHash,
        "yxshowhashusage" => Command::ShowHashUsage,
        "yxblockreset" => Command::UnblockAll,
        "yxnbest" => Command::Search(Search::BestLines(rest.parse().unwrap_or(1))),
        "yxsearchdefend" => Command::Search(Search::Defences),
        "yxbalanceone" => balance(1),
        "yxbalancetwo" => balance(2),
        "yxswap2step1" => Command::Search(Search::Swap2(1)),
        "yxswap2step2" => Command::Search(Search::Swap2(2)),
        "yxswap2step3" => Command::Search(Search::Swap2(3)),
        "yxboard" => {
            return opens(Block::cells("YXBOARD", |cells| command::Command::Yixin(Command::Board(cells))));
        }
        "yxblock" => {
            return opens(Block::points("YXBLOCK", |points| command::Command::Yixin(Command::Block(points))));
        }
        "yxblockundo" => {
            return opens(Block::points("YXBLOCKUNDO", |points| {
                command::Command::Yixin(Command::Unblock(points))
            }));
        }
        _ if begins_with(&WITHOUT_BODY) => return Some(Meaning::Nothing),
        _ if begins_with(&WITH_BODY) => return opens(Block::Skipped),
        _ if begins_with(&WITH_PATH) => return opens(Block::SkippedLine),
        _ => return word.starts_with("yx").then_some(Meaning::Nothing),
    };
    Some(Meaning::Command(command::Command::Yixin(command)))
}
