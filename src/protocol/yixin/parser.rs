//! Reads the lines that Yixin-Board adds to the protocol.

use super::command::{Search, YixinCommand};
use crate::protocol::arguments::first_word;
use crate::protocol::block::{Block, Meaning};
use crate::protocol::command::Command;

/// Unsupported commands whose body ends with DONE, by how their names begin.
const WITH_BODY: [&str; 7] = [
    "yxblockpath",
    "yxsoosorvstep",
    "yxquerydatabase",
    "yxedit",
    "yxdeletedatabase",
    "yxsetbestmovedatabase",
    "yxclearbestmovedatabase",
];
/// Commands whose names begin like those, but which have no body.
const WITHOUT_BODY: [&str; 2] = ["yxblockpathreset", "yxsoosorvstep1"];
/// Unsupported commands that are followed by one line with a path.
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

/// What a line means in the dialect, if anything. The GUI expects no reply to unsupported commands.
pub(in crate::protocol) fn meaning(word: &str, rest: &str) -> Option<Meaning> {
    let word = word.to_ascii_lowercase();
    let balance =
        |stones| YixinCommand::Search(Search::Balance { stones, target: rest.parse().unwrap_or(0) });
    let begins_with = |names: &[&str]| names.iter().any(|name| word.starts_with(name));
    let opens = |block| Some(Meaning::Opens(block));
    let command = match word.as_str() {
        "info" => match first_word(rest) {
            (key, value) if key.eq_ignore_ascii_case("show_detail") => {
                YixinCommand::Detail(value.parse().unwrap_or(0))
            }
            _ => return None,
        },
        "yxstop" => return None,
        "yxshowinfo" => YixinCommand::ShowInfo,
        "yxshowforbid" => YixinCommand::ShowForbidden,
        "yxhashclear" => YixinCommand::ClearHash,
        "yxshowhashusage" => YixinCommand::ShowHashUsage,
        "yxblockreset" => YixinCommand::UnblockAll,
        "yxnbest" => YixinCommand::Search(Search::BestLines(rest.parse().unwrap_or(1))),
        "yxsearchdefend" => YixinCommand::Search(Search::Defences),
        "yxbalanceone" => balance(1),
        "yxbalancetwo" => balance(2),
        "yxswap2step1" => YixinCommand::Search(Search::Swap2(1)),
        "yxswap2step2" => YixinCommand::Search(Search::Swap2(2)),
        "yxswap2step3" => YixinCommand::Search(Search::Swap2(3)),
        "yxboard" => {
            return opens(Block::cells("YXBOARD", |cells| Command::Yixin(YixinCommand::Board(cells))));
        }
        "yxblock" => {
            return opens(Block::points("YXBLOCK", |points| Command::Yixin(YixinCommand::Block(points))));
        }
        "yxblockundo" => {
            return opens(Block::points("YXBLOCKUNDO", |points| {
                Command::Yixin(YixinCommand::Unblock(points))
            }));
        }
        _ if begins_with(&WITHOUT_BODY) => return Some(Meaning::Nothing),
        _ if begins_with(&WITH_BODY) => return opens(Block::Skipped),
        _ if begins_with(&WITH_PATH) => return opens(Block::SkippedLine),
        _ => return word.starts_with("yx").then_some(Meaning::Nothing),
    };
    Some(Meaning::Command(Command::Yixin(command)))
}
