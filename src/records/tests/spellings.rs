//! The same file, as different people and systems save it.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_16LE, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::*;

/// `text` in every ordinary spelling.
pub fn spellings(text: &str) -> Vec<Vec<u8>> {
    let text = text.replace('\r', "");
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let mut all = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    let others = [
        marked,
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
        format!("\n{}\n\n", text.replace('\n', "\n\n")),
        format!("  {}", text.replace('\n', " \t\n ")),
        format!("{text}\x1a"),
        text,
    ];
    all.extend(others.map(String::into_bytes));
    all
}

#[test]
fn every_spelling_gives_the_same_game() {
    let record = Record { names: ["Jiří".to_owned(), "弈心".to_owned()], ..read_one("game.psq", PSQ) };
    for format in text_formats() {
        let (name, text) = (format!("GAME.{}", format.name().to_uppercase()), written(format, &record));
        for bytes in spellings(&text) {
            assert_eq!(read_one(&name, bytes), read_one(&name, text.as_str()));
        }
    }
}

#[test]
fn names_in_legacy_encodings_are_recognised() {
    let cases = [
        (EUC_KR, ["김철수", "이영희"]),
        (GBK, ["黑方", "白方"]),
        (BIG5, ["林書玄", "陳科翰"]),
        (SHIFT_JIS, ["中村茂", "山口"]),
        (WINDOWS_1250, ["Petr Laštovička", "Tomáš"]),
        (WINDOWS_1251, ["Олег", "Анна"]),
        (WINDOWS_1252, ["José", "Müller"]),
    ];
    for (encoding, names) in cases {
        let text = PSQ.replace("ANN.zip", names[0]).replace("BOB.zip", names[1]);
        assert_eq!(read_one("game.psq", encoding.encode(&text).0).names, names);
    }
}

#[test]
fn an_encoding_that_cannot_be_guessed_can_be_named() {
    let text = "(;PB[弈心];B[hh])";
    let (short, unmarked) =
        (GBK.encode(text).0.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    assert!(read("", Vec::clone(&unmarked)).unwrap_err().to_string().contains("no byte-order mark"));
    for (encoding, bytes) in [(GBK, short), (UTF_16LE, unmarked)] {
        let hints = Hints { encoding: Some(encoding), ..Hints::default() };
        assert_eq!(read_with("", bytes, hints).unwrap()[0].names[0], "弈心");
    }
}

#[test]
fn a_character_that_ends_in_a_backslash_byte_escapes_nothing() {
    let (bytes, ..) = GBK.encode("(;CA[gb2312]PB[錦]PW[Bob];B[hh])");
    assert!(bytes.windows(2).any(|pair| pair == b"\\]"));
    assert_eq!(read_one("game.sgf", bytes).names, ["錦", "Bob"]);
}

#[test]
fn long_files_are_decoded_across_chunks() {
    let text = "(;B[hh])\r\n".repeat(7000) + &"(;PB[五子棋大师]PW[小明];B[hh])\r\n".repeat(7000);
    for bytes in [text.as_bytes(), &GBK.encode(&text).0] {
        let games = read("games.sgf", bytes).unwrap();
        assert_eq!(games.len(), 14_000);
        assert!(games[7000..].iter().all(|game| game.names == ["五子棋大师", "小明"]));
    }
}

#[test]
fn joined_files_may_each_have_a_byte_order_mark() {
    for (name, game) in [("games.pos", "h8i9\r\n"), ("games.sgf", "(;B[hh];W[ii])\r\n")] {
        let games = read(name, format!("\u{feff}{game}").repeat(2)).unwrap();
        assert_eq!(games.iter().map(|game| pos(&game.points())).collect::<Vec<_>>(), ["h8i9"; 2]);
    }
}

#[test]
fn a_file_cut_inside_a_character_is_still_utf8() {
    let bytes = "弈心\n弈".as_bytes();
    let mut text = Text::new(Cursor::new(&bytes[..bytes.len() - 1]), None).unwrap();
    assert_eq!(text.next_line().unwrap().unwrap().text, "弈心");
}

#[test]
fn a_name_that_the_encoding_does_not_fit_gets_a_warning() {
    let ascii = format!("(;C[{}])", "a".repeat(1 << 20));
    let bytes = GBK.encode(&format!("{ascii}(;PB[小明])")).0.into_owned();
    let mut reader = Reader::open(Cursor::new(bytes), Path::new(""), Hints::default()).unwrap();
    for warning in [None, Some(encoding_rs::UTF_8)] {
        reader.next_game().unwrap();
        assert_eq!(reader.warnings(), warning.map(Warning::Encoding).as_slice());
    }
}
