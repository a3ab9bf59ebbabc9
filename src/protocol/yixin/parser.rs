//! Reads the lines that Yixin-Board adds to the protocol.

use super::command::{Search, YixinCommand};
use super::database_command::{DatabaseCommand, Query, Transfer};
use crate::protocol::arguments::first_word;
use crate::protocol::block::{Block, Meaning};
use crate::protocol::command::Command;

/// Unsupported commands whose body ends with DONE.
const WITH_BODY: [&str; 3] = ["yxblockpath", "yxblockpathundo", "yxblockpathexcept"];
/// Unsupported commands that are followed by one line with a path, by how their names begin.
const WITH_PATH: [&str; 4] = ["yxhashdump", "yxhashload", "yxdbto", "yxtxttodb"];

fn database(command: DatabaseCommand) -> Command {
    Command::Yixin(YixinCommand::Database(command))
}

fn query(query: Query) -> Block {
    Block::points("the database's command", |moves| database(DatabaseCommand::Query(query, moves)))
}

/// What a line means in the dialect, if anything. The GUI expects no reply to unsupported commands.
pub(in crate::protocol) fn meaning(word: &str, rest: &str) -> Option<Meaning> {
    let word = word.to_ascii_lowercase();
    let balance =
        |stones| YixinCommand::Search(Search::Balance { stones, target: rest.parse().unwrap_or(0) });
    let opens = |block| Some(Meaning::Opens(block));
    let transfer = |transfer| {
        opens(Block::Line(Box::new(move |path| {
            Some(database(DatabaseCommand::Transfer(transfer, path.into())))
        })))
    };
    if let Some(parsed) = Query::parse(&word, rest) {
        // Its body follows all the same.
        return opens(parsed.map_or_else(
            |why| Block::points("the database's command", move |_| Command::Invalid(format!("{why:#}"))),
            query,
        ));
    }
    let command = match word.as_str() {
        "info" => match first_word(rest) {
            (key, value) if key.eq_ignore_ascii_case("show_detail") => {
                YixinCommand::Detail(value.parse().unwrap_or(0))
            }
            (key, value) if key.eq_ignore_ascii_case("usedatabase") => {
                YixinCommand::Database(DatabaseCommand::Use(value == "1"))
            }
            (key, value) if key.eq_ignore_ascii_case("database_readonly") => {
                YixinCommand::Database(DatabaseCommand::ReadOnly(value == "1"))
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
        "yxsoosorvstep1" => YixinCommand::Search(Search::Soosyrv(1, 0, Vec::new())),
        "yxsoosorvstep2" | "yxsoosorvstep3" | "yxsoosorvstep4" | "yxsoosorvstep5" | "yxsoosorvstep6" => {
            let (step, declared) =
                (usize::from(word.as_bytes()[word.len() - 1] - b'0'), rest.parse().unwrap_or(0));
            return opens(Block::points("YXSOOSORVSTEP", move |stones| {
                Command::Yixin(YixinCommand::Search(Search::Soosyrv(step, declared, stones)))
            }));
        }
        "yxedittextdatabase" => {
            let then = |text| query(Query::SetText(text));
            return opens(
                rest.strip_prefix('"')
                    .map_or_else(|| then(rest.into()), |start| Block::Quote(start.into(), then)),
            );
        }
        "yxsavedatabase" => YixinCommand::Database(DatabaseCommand::Save),
        "yxsetdatabase" => return transfer(Transfer::Open),
        "yxlibtodb" | "yxdbmerge" => return transfer(Transfer::Import),
        "yxdbsplit" => return transfer(Transfer::Split),
        "yxdbtolib" => return transfer(Transfer::ToLibrary),
        word if WITH_BODY.contains(&word) => return opens(Block::Skipped),
        word if WITH_PATH.iter().any(|name| word.starts_with(name)) => {
            return opens(Block::Line(Box::new(|_| None)));
        }
        _ => return word.starts_with("yx").then_some(Meaning::Nothing),
    };
    Some(Meaning::Command(Command::Yixin(command)))
}
