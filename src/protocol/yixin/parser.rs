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
    (command(&word, rest).map(Command::Yixin).map(Meaning::Command))
        .or_else(|| block(&word, rest).map(Meaning::Opens))
        .or((word.starts_with("yx") && word != "yxstop").then_some(Meaning::Nothing))
}

/// A command of one line.
fn command(word: &str, rest: &str) -> Option<YixinCommand> {
    let balance =
        |stones| YixinCommand::Search(Search::Balance { stones, target: rest.parse().unwrap_or(0) });
    let (key, value) = first_word(rest);
    let is_info = |name| word == "info" && key.eq_ignore_ascii_case(name);
    Some(match word {
        _ if is_info("show_detail") => YixinCommand::Detail(value.parse().unwrap_or(0)),
        _ if is_info("usedatabase") => YixinCommand::Database(DatabaseCommand::Use(value == "1")),
        _ if is_info("database_readonly") => YixinCommand::Database(DatabaseCommand::ReadOnly(value == "1")),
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
        "yxsoosorvstep1" => YixinCommand::Search(Search::Soosyrv(1, 0, Vec::new())),
        "yxsavedatabase" => YixinCommand::Database(DatabaseCommand::Save),
        _ => return None,
    })
}

/// A command that goes on over further lines.
fn block(word: &str, rest: &str) -> Option<Block> {
    let transfer = |kind| {
        Block::Line(Box::new(move |path| Some(database(DatabaseCommand::Transfer(kind, path.into())))))
    };
    Some(match word {
        "yxboard" => Block::cells("YXBOARD", |cells| Command::Yixin(YixinCommand::Board(cells))),
        "yxblock" => Block::points("YXBLOCK", |points| Command::Yixin(YixinCommand::Block(points))),
        "yxblockundo" => Block::points("YXBLOCKUNDO", |points| Command::Yixin(YixinCommand::Unblock(points))),
        "yxsoosorvstep2" | "yxsoosorvstep3" | "yxsoosorvstep4" | "yxsoosorvstep5" | "yxsoosorvstep6" => {
            let (step, declared) = (word[word.len() - 1..].parse().ok()?, rest.parse().unwrap_or(0));
            Block::points("YXSOOSORVSTEP", move |stones| {
                Command::Yixin(YixinCommand::Search(Search::Soosyrv(step, declared, stones)))
            })
        }
        "yxedittextdatabase" => {
            let then = |text| query(Query::SetText(text));
            rest.strip_prefix('"').map_or_else(|| then(rest.into()), |start| Block::Quote(start.into(), then))
        }
        "yxsetdatabase" => transfer(Transfer::Open),
        "yxlibtodb" | "yxdbmerge" => transfer(Transfer::Import),
        "yxdbsplit" => transfer(Transfer::Split),
        "yxdbtolib" => transfer(Transfer::ToLibrary),
        _ if WITH_BODY.contains(&word) => Block::Skipped,
        _ if WITH_PATH.iter().any(|name| word.starts_with(name)) => Block::Line(Box::new(|_| None)),
        _ => match Query::parse(word, rest)? {
            Ok(parsed) => query(parsed),
            // Its body follows all the same.
            Err(why) => {
                Block::points("the database's command", move |_| Command::Invalid(format!("{why:#}")))
            }
        },
    })
}
