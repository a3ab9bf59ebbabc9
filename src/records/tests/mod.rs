//! Tests across the formats, and the helpers that they share.

pub(crate) mod fuzz;
mod gomocup;
mod pasted;
mod players;
mod samples;
mod spellings;
mod trees;

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;

use super::text::Text;
use super::*;
use crate::rules::notation::{FirstRow, parse_pos, pos};
use crate::rules::{Ending, Foul, IllegalMove, Outcome, Rule, Side, Size, Variant};

/// A Gomocup-style game in which black's last move is a double three.
const PSQ: &str = "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n1,1,0\r\n9,8,0\r\n1,3,120\r\n10,9,35\r\n1,5,7\r\n10,10,4\r\n\
                   1,7,90\r\n10,8,1500\r\nANN.zip\r\nBOB.zip\r\n-1\r\n1,Renju\r\n";
const MOVES: &str = "h8a1i8a3j9a5j10a7j8";
const SAMPLE_SGF: &str = include_str!("../../../tests/samples/games-v1.sgf");

fn read_with(name: &str, bytes: impl Into<Vec<u8>>, hints: Hints) -> Result<Vec<Record>> {
    let mut reader = Reader::open(Cursor::new(bytes.into()), Path::new(name), hints)?;
    std::iter::from_fn(|| reader.next_game().transpose()).collect()
}

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Vec<Record>> {
    read_with(name, bytes, Hints::default())
}

fn read_one(name: &str, bytes: impl Into<Vec<u8>>) -> Record {
    let [record] = read(name, bytes).unwrap().try_into().unwrap();
    record
}

/// The file, and what its format left out.
fn write_as(format: Format, name: &str, record: &Record) -> Result<(Vec<u8>, Option<String>)> {
    let (mut bytes, mut writer) = (Vec::new(), Writer::new(format, Style::default()));
    writer.write(&mut bytes, Path::new(name), record)?;
    let dropped = writer.finish(&mut bytes)?;
    Ok((bytes, dropped))
}

fn written(format: Format, record: &Record) -> String {
    String::from_utf8(write_as(format, "", record).unwrap().0).unwrap()
}

/// `record` after being written and read again.
fn through(format: Format, record: &Record) -> Record {
    let hints = Hints { size: Some(record.size), ..Hints::default() };
    let (bytes, _) = write_as(format, "", record).unwrap();
    let games = read_with(&format!("game.{}", format.name()), bytes.clone(), hints);
    let [record] =
        games.unwrap_or_else(|error| panic!("{error:#} in {}", bytes.escape_ascii())).try_into().unwrap();
    record
}

/// What a reader had to guess about a whole file.
fn warnings(name: &str, bytes: impl Into<Vec<u8>>) -> Vec<Warning> {
    let mut reader = Reader::open(Cursor::new(bytes.into()), Path::new(name), Hints::default()).unwrap();
    while reader.next_game().unwrap().is_some() {}
    reader.warnings().to_vec()
}

fn text_formats() -> impl Iterator<Item = Format> {
    Format::writable().filter(|format| !format.is_library())
}

fn game(moves: &str) -> Record {
    Record::new(Some(Variant::Gomoku(Rule::Renju)), Size::square(15), &parse_pos(moves).unwrap())
}

#[test]
fn a_judges_record_is_understood() {
    let record = read_one("game.psq", PSQ);
    assert_eq!(pos(&record.points()), MOVES);
    assert_eq!(record.names, ["ANN.zip", "BOB.zip"]);
    assert_eq!(record.main_line().moves[8].time_ms, Some(1500));
    assert_eq!(record.replay().1, Conclusion::Ended(Ending::Foul(Foul::DoubleThree)));
    assert_eq!(record.summary(FirstRow::Top), "white wins; move 9 (j8) is a foul (double three)");
}

#[test]
fn psq_survives_sgf_byte_for_byte() {
    let second_player_began = "Piskvorky 20x12, 0:7, 1\r\n20,12,5\r\nAnn\r\nBob\r\n15\r\n";
    for psq in [PSQ, second_player_began, "Piskvorky 15x15, 0:0, 0\r\n8,8,0\r\n-1\r\n"] {
        assert_eq!(written(Format::Psq, &through(Format::Sgf, &read_one("game.psq", psq))), psq);
    }
    let record = read_one("game.psq", second_player_began);
    assert_eq!(record.names, ["Bob", "Ann"]);
    assert_eq!(record.summary(FirstRow::Top), "black wins on time");
}

#[test]
fn every_format_keeps_every_move() {
    for moves in [MOVES, "h8i9h8", "a1o15", ""] {
        for format in text_formats() {
            assert_eq!(pos(&through(format, &game(moves)).points()), moves, "{format:?}");
        }
    }
}

#[test]
fn replay_tells_a_losing_move_from_a_wrong_rule() {
    assert_eq!(game("h8i9h8").replay().1, Conclusion::Illegal(IllegalMove::Occupied));
    assert_eq!(game("h8i9h8").result().unwrap().outcome, Outcome::Win(Side::White));
    let played_on = game(&format!("{MOVES}b1"));
    assert_eq!(played_on.replay().1, Conclusion::Contradicted { legal: 9, why: IllegalMove::GameOver });
    assert_eq!(played_on.result(), None);
}

#[test]
fn awkward_names_stay_names() {
    for name in ["a]b\\", "7,7", "-1", "(;B[aa])", "Piskvorky 5x5", "<b>&\"", "弈心", ""] {
        let record = Record { names: [name.to_owned(), "2".to_owned()], ..game("h8") };
        for format in [Format::Psq, Format::Rec, Format::Sgf] {
            let copy = through(format, &record);
            assert_eq!((&copy.names, copy.points().len()), (&record.names, 1), "{format:?}");
        }
    }
    let record = Record { names: ["x\n1,1,0".to_owned(), "\x1b[0m".to_owned()], ..game("h8") };
    assert_eq!(through(Format::Psq, &record).names, ["x 1,1,0", "\u{fffd}[0m"]);
}

#[test]
fn the_first_version_of_our_sgf_properties_still_reads() {
    let games = read("games.sgf", SAMPLE_SGF).unwrap();
    let variants: Vec<_> = games.iter().filter_map(|game| game.variant).collect();
    assert_eq!(
        variants,
        [Variant::Gomoku(Rule::Renju), Variant::ConnectFour, Variant::TicTacToe { win_length: 4 }]
    );
    assert_eq!(written(Format::Psq, &games[0]), PSQ);
    assert_eq!((games[1].size, games[1].opening), (Size::new(7, 6), 2));
    assert_eq!(
        games.iter().map(|game| written(Format::Sgf, game)).collect::<String>(),
        SAMPLE_SGF.replace('\r', "")
    );
}

#[test]
fn other_programs_sgf_is_understood() {
    for sgf in [
        "(;FF[4]GM[4]RU[0]SZ[15]RE[W+1]TE[why];B[hh]C[opening move];W[ig]C[12ms];B[aa])",
        "From: Ann (by mail)\n(\n;GaMe[1]SiZe[15:15]\n;Black[hh] (;W[ig] (;B[aa]) (;B[bb])) (;W[cc]))",
        "(;AB[hh][aa]AW[ig]SZ[15]RU[Japanese]C[a \\] and a ( ])",
        "(;sz[15];b[HH]\u{a0};w[IG];b[aa];W[];B[tt])",
    ] {
        assert_eq!(pos(&read_one("game.sgf", sgf).in_turns().unwrap().points()), "h8i7a1", "{sgf}");
    }
}

#[test]
fn move_lists_are_told_apart() {
    let lists = |text: &str, variant| -> Vec<String> {
        let games = read_with("list.txt", text, Hints { variant, ..Hints::default() }).unwrap();
        games.iter().map(|game| pos(&game.points())).collect()
    };
    let text = "# two notations\nH8 i7\n0, 0,1 ,-1,\n\"0,0\";\"1,−1\";;\nh8i7 # again\n";
    assert_eq!(lists(text, None), ["h8i7"; 4]);
    assert_eq!(lists("445\n4,4,5\nd6d5e6", Some(Variant::ConnectFour)), ["d6d5e6"; 3]);
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let cases = [
        ("a.psq", PSQ.replace("9,8,0", "9,x,0"), "line 4: \"9,x,0\" is not a move"),
        ("a.psq", PSQ.replace("10,8,1500", "10,"), "line 10: \"10,\" is not a move"),
        ("a.psq", PSQ.replace("9,8,0", "16,8,0"), "line 4: 16,8 is outside the 15x15 board"),
        ("a.psq", PSQ.replace("15x15", "40x40"), "line 1: a board has at most 26"),
        ("a.psq", PSQ.replace("Piskvorky", "Hello"), "line 1: \"Hello 15x15, 11:11, 0\" is not a header"),
        ("a.psq", PSQ.repeat(2), "line 11"),
        ("a.psq", "\n\n".into(), "holds no game"),
        ("a.rec", "Ann\nBob\n1,1\noops\n2,2\n".into(), "line 4: \"oops\" is not a move"),
        ("a.sgf", "(;B[aa]\n;W[bb]".into(), "line 2: the game that starts on line 1 lacks its closing"),
        ("a.sgf", "(;SZ[9]\n;B[jj])".into(), "line 2: move 1 is outside the 9x9 board"),
        ("a.sgf", "(;SZ[9]AB[aa:jj])".into(), "AB[aa:jj] is outside the 9x9 board"),
        ("a.sgf", "(;PENTAD[1 connect4]SZ[7:6]AB[aa])".into(), "the cell below the point is empty"),
        ("a.sav", "15\n15\n3\n7 7\n8 8\n".into(), "line 3: 3 moves are announced, but 4 numbers follow"),
        ("a.txt", "{[C6][a][b];B(J,10)}".into(), "Connect6"),
        ("a.txt", "[GameType \"20\"]\n1. e4 e5".into(), "is not gomoku"),
        ("a.rif", "<database><games><game id='1'><move>h8".into(), "cut short"),
        ("a.txt", "Dear Ann,\nh8i9".into(), "its format is unknown"),
        ("a.ban", "808\n909\n".into(), "its format is unknown"),
        ("a.lib", "!<arch>\n".into(), "a linker's library"),
        ("a.db", "SQLite format 3\0".into(), "an SQLite database"),
        ("a.txt", "7,7;8,8".into(), "its numbers were read as offsets"),
        ("a.sgf", "(;B[aa]))\n;W[bb])".into(), "line 2: a property stands outside any game"),
        ("a.sgf", "(;PENTAD[2 chess])".into(), "reads version 1"),
        ("a.pos", "h8\n\nh8i".into(), "line 3: move 2 needs a row number"),
        ("a.pos", "h8t20".into(), "line 1: move 2 (t20) is outside the 15x15 board"),
        ("a.txt", "0,0\n#NAME?,1".into(), "line 2: a spreadsheet"),
        ("a.txt", "0,0, 1".into(), "line 1: offsets come in pairs"),
    ];
    for (name, text, cause) in cases {
        let message = format!("{:#}", read(name, text).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn limits_are_named() {
    let nested = |depth: usize| format!("(;{}{}", "(;".repeat(depth), ")".repeat(depth + 1));
    assert!(read("a.sgf", nested(10_000)).is_ok());
    let huge = "a".repeat(text::RECORD_LIMIT + 1);
    let cases = [
        ("a.sgf", nested(10_001), "10000"),
        ("a.sgf", format!("(;C[{huge}])"), "16 MiB"),
        ("a.rif", format!("<database>{huge}"), "16 MiB"),
        ("a.rif", format!("<database>{}", "<a>".repeat(256)), "limit of 256"),
        ("a.psq", huge, "16 MiB"),
        ("a.sgf", format!("({})", ";B[aa];W[aa]".repeat(50_001)), "100,000 moves"),
    ];
    for (name, text, limit) in cases {
        assert!(format!("{:#}", read(name, text).unwrap_err()).contains(limit));
    }
}
