//! Game lists, diagrams and links, as people save and paste them.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::spellings::spellings;
use super::*;
use crate::rules::notation::letters;

/// Black has h8 and i8, and white h9 and g7, with rows from the bottom.
fn diagram(draw: impl Fn(usize, usize, Option<Side>) -> char, gap: &str) -> String {
    let stone = |x, row| match (x, row) {
        (7 | 8, 8) => Some(Side::Black),
        (7, 9) | (6, 7) => Some(Side::White),
        _ => None,
    };
    let cells = |row| (0..15).map(|x| draw(x, row, stone(x, row)).to_string()).collect::<Vec<_>>().join(gap);
    (1..=15).rev().map(|row| format!("{row:02}{gap}{}\n", cells(row))).collect()
}

fn drawn(x: usize, row: usize, stone: Option<Side>) -> char {
    let third = |at: usize, last: usize| usize::from(at > 0) + usize::from(at == last);
    let grid = [['└', '┴', '┘'], ['├', '┼', '┤'], ['┌', '┬', '┐']];
    stone.map_or(grid[third(row - 1, 14)][third(x, 14)], |side| ['●', '○'][side.index()])
}

fn stones(record: &Record) -> (String, Side) {
    let line = record.main_line();
    let [black, white] = Side::BOTH.map(|side| record.notation(FirstRow::Bottom).pos(&line.set_up_by(side)));
    (format!("{black} {white}"), line.to_move())
}

#[test]
fn a_text_diagram_gives_its_stones_however_it_is_drawn_and_saved() {
    let plain = diagram(|_, _, stone| stone.map_or('.', |side| ['X', 'O'][side.index()]), " ");
    let bare: String = diagram(drawn, "").lines().map(|line| format!("{}\n", &line[2..])).collect();
    for text in [
        format!("White to move\n{}", diagram(drawn, "")),
        format!("{}   A B C D E F G H I J K L M N O\nWHITE TO PLAY\n", diagram(drawn, "─")),
        format!("Problem 7: white to play and win\n```\n{}```\n", plain.to_lowercase()),
        format!("白先\n{bare}"),
    ] {
        let legacy = [GBK, BIG5, SHIFT_JIS, EUC_KR].map(|encoding| encoding.encode(&text).0.into_owned());
        for bytes in spellings(&text).into_iter().chain(legacy) {
            assert_eq!(stones(&read_one("d.txt", bytes)), ("h8i8 h9g7".into(), Side::White), "{text}");
        }
    }
    let two = read("", format!("White to move\n{plain}{plain}")).unwrap();
    assert_eq!(two.iter().map(|it| stones(it).1).collect::<Vec<_>>(), [Side::White, Side::Black]);
}

#[test]
fn a_diagram_that_is_not_a_whole_board_is_refused() {
    let whole = diagram(drawn, "");
    let without = |row: &str| whole.lines().filter(|it| !it.starts_with(row)).collect::<Vec<_>>().join("\n");
    for (text, cause) in [
        (without("12"), "not a whole board"),
        (without("15"), "not a whole board"),
        (whole.replacen('●', "▲", 1), "not a whole board"),
        (whole.replacen("●●", "●", 1), "line 8: the row has 14 points"),
    ] {
        assert!(format!("{:#}", read("", text).unwrap_err()).contains(cause), "{cause}");
    }
}

#[test]
fn a_list_of_renlib_gives_its_games_however_it_is_saved() {
    let text = "Cup,1999=[Олег,Анна,-,8899A800F1,K9,R,Хорошая партия, [sic]]\n,=[,,,88,,,]\n";
    let others = [WINDOWS_1251.encode(text).0.into_owned(), text.replace("A800F1", "a800f1").into_bytes()];
    for bytes in spellings(text).into_iter().chain(others) {
        let [game, second] = read("", bytes).unwrap().try_into().unwrap();
        let expected = "EV[Cup]DT[1999]PB[Олег]PW[Анна]RE[W+]GC[Хорошая партия, [sic\\]]FA[j9]SW[R]\n\
                        ;B[hh];W[ig];B[jh];W[];B[oo])\n";
        assert!(to_sgf(&game).ends_with(expected), "{}", to_sgf(&game));
        assert_eq!((pos(&second.points()).as_str(), second.decision), ("h8", None));
    }
    let first = "line 1: the moves \"889\" are not pairs of hexadecimal digits".into();
    assert_eq!(warnings("", ",=[,,,889,,,]\n,=[,,,88,,,]"), [Warning::Skipped { games: 1, first }]);
}

#[test]
fn a_link_gives_all_its_moves() {
    let link = "https://www.playok.com/p/?g=gm+h8i9j7#2\n";
    let others = [link.to_uppercase(), link.replace('+', "%2B"), format!("[InternetShortcut]\nURL={link}")];
    for bytes in spellings(link).into_iter().chain(others.map(String::into_bytes)) {
        assert_eq!(read_one("", bytes).points().into_iter().map(letters).collect::<String>(), "h8i7j9");
    }
    let refusal = read("", "https://www.playok.com/p/?g=gm148862421#38").unwrap_err();
    assert!(format!("{refusal:#}").contains("a game's number, and no moves"));
}

#[test]
fn each_comment_of_a_library_has_its_own_encoding() {
    let chinese = ["这一手是黑棋最常见的下法，白棋需要小心防守。", "白棋从外侧挡住，局面大致平衡。", "黑胜"];
    let russian = ["Это самый частый ход чёрных, и белым нужно защищаться.", "Позиция примерно равна.", "Да"];
    for (encoding, texts, other, odd) in [
        (GBK, chinese, WINDOWS_1252, "bättre så "),
        (GBK, chinese, WINDOWS_1252, "bättre"),
        (GBK, chinese, encoding_rs::UTF_8, "这是另一个程序写的。"),
        (WINDOWS_1251, russian, GBK, chinese[0]),
    ] {
        let mut library = samples::SAMPLES[9].1[..20].to_vec();
        let comments = texts.iter().map(|text| encoding.encode(text).0).chain([other.encode(odd).0]);
        for (cell, text) in (0x11..).zip(comments) {
            library.extend([&[cell, 0x08], &text[..], &[0, 0][text.len() % 2..]].concat());
        }
        let tree = read_one("", library).tree;
        let comments: Vec<_> = tree.preorder().skip(1).map(|node| tree.comment(node)).collect();
        assert_eq!(comments, [&texts[..], &[odd]].concat());
    }
}

#[test]
fn the_end_of_a_title_is_a_line_end_in_sgf_too() {
    let record = read_one("", "(;B[hh]C[Title\x08A quiet start])");
    assert_eq!(record.tree.comment(record.last_node()), "Title\nA quiet start");
}

#[test]
fn the_judges_name_for_a_file_gives_its_result() {
    let psq = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,0\nA.zip\nB.zip\n-1\n1,Renju\n";
    let record = read_one("3_0_1_2.psq", psq);
    assert_eq!(record.summary(FirstRow::Top), "white wins");
    assert_eq!(read_one("game.psq", psq).result(), None);
    let dropped = |name| write_as(Format::Psq, name, &record).unwrap().1;
    assert_eq!(
        (dropped("3_0_1_2.psq"), dropped("a.psq")),
        (None, Some("psq has no room for: the result".into()))
    );
}

#[test]
fn a_packed_file_that_is_cut_short_says_so() {
    let (bytes, _) = write_as(Format::YixinDatabase, "", &game(MOVES)).unwrap();
    for length in 12..bytes.len() {
        let Err(why) = read("a.db", &bytes[..length]) else { continue };
        assert!(format!("{why:#}").contains("the file ends"), "{length}: {why:#}");
    }
    assert!(read("a.db", &bytes[..bytes.len() / 2]).is_err());
}
