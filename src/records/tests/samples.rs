//! A small sample of each format that players have, all of one game, and the ways in which they are misread.

use std::io::Write;

use super::spellings::spellings;
use super::*;

/// Rows count from the top.
const GAME: &str = "h8i7j9g10c2";

const RIF: &str = r#"<?xml version="1.0"?>
<database version="1.0"><!-- &copy; nobody -->
<rules><rule id="7" name="Gomoku - Swap 2" category="2"/><rule category="1" name="Soosyrv-8" id="3"><info>Text</info></rule></rules>
<players><player id="1" name="Ann" surname="O&apos;Neil &#233;"/><player id="9" name="" surname="Bob"/></players>
<games><game id="1" rule="3" black="1" white="9" bresult="0"><move>h8 i9 j7 g6 c14</move><info>a &amp; b</info></game>
<game id="2" rule="3"><move>h8 h8</move></game>
<game id="5" rule="7" bresult="0.5"><move/></game></games>
</database>
"#;
const PLAYOK: &str = "[Event \"?\"]\n[Black \"Bob\"]\n[White \"Ann\"]\n[Result \"1-0\"]\n[GameType \"61,15\"]\n\n\
                      1. h8 i9 2. j7 black 3.\ng6 c14 1-0\n";

#[rustfmt::skip]
pub const SAMPLES: [(&str, &[u8]); 14] = [
    ("game.rif", RIF.as_bytes()),
    ("playok.txt", PLAYOK.as_bytes()),
    ("c5.txt", "{[C5][Ann B][Bob W][后手胜][2026.01.15][杯];B(H,8);W(I,9)MARK[1];B(J,7);w(g,6);B(C,14)}\n".as_bytes()),
    ("game.sav", b"15\n15\n5\n7 7\n6 8\n8 9\n9 6\n1 2\n"),
    ("pairs.txt", b"1. H8 i7\n2. j9 g10 3.\nc2 0-1\n"),
    ("moves.txt", b"1.h8 2.i7 3.j9 4.g10 5.c2 1.a1\n"),
    ("joined.txt", b"h8_i7_j9_g10_c2\n"),
    ("tree.sgf", b"(;RU[Taraguchi-10]5A[aa]B[hh]W[ig]LB[aa:A];B[ji](;W[gj]C[a\\]b];B[cb];)(;AE[hh]AW[aa:ab]PL[B];B[]))\n"),
    ("game.pos", b"\x05\x70\x62\x81\x8d\x11"),
    ("game.lib", b"\xffRenLib\xff\x03\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x78\x00\x69\x89\x00\x01Title\x08Body\0\0A\0\
                   \x8a\x20}\xf2\x97\x10\x13\x40\x01\xc3\x00\x01B\0\x68\x40"),
    ("game.db", b"\x02\0\0\0\x03\0\x02\x0f\x0f\x09\0\xff\0\0\0\0note\x05\0\x02\x0f\x0f\x07\x07\x05\0W\xd5\x8a\x53\0"),
    ("games.bdt", b"Cup,1999=[Ann,Bob,-,8899A7763E,K9,R,A remark]\n"),
    ("link.txt", b"https://www.playok.com/p/?g=gm+h8i9j7g6c14#2\n"),
    ("diagram.txt", b"White to move\n5 . . . . .\n4 . X O . .\n3 . . X . .\n2 . . . . .\n1 . . . . .\n"),
];

fn sample(name: &str) -> Vec<Record> {
    read(name, SAMPLES.iter().find(|sample| sample.0 == name).unwrap().1).unwrap()
}

#[test]
fn each_sample_is_known_by_its_contents_however_it_is_saved() {
    for (index, &(name, bytes)) in SAMPLES[..10].iter().enumerate() {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(bytes).unwrap();
        let respelt =
            if index < 8 { spellings(str::from_utf8(bytes).unwrap()) } else { vec![bytes.to_vec()] };
        for bytes in respelt.into_iter().chain([packed.finish().unwrap()]) {
            let games =
                read("", bytes.clone()).unwrap_or_else(|why| panic!("{why:#} in {}", bytes.escape_ascii()));
            assert_eq!(pos(&games[0].points()), GAME, "{name}");
            assert_eq!(
                (games.len(), &games[0].names),
                (sample(name).len(), &sample(name)[0].names),
                "{name}"
            );
        }
    }
}

#[test]
fn names_results_and_rules_come_with_the_moves() {
    let white_wins = Some(Outcome::Win(Side::White));
    for (name, black) in [("game.rif", "Ann O'Neil é"), ("playok.txt", "Ann"), ("c5.txt", "Ann")] {
        let game = &sample(name)[0];
        assert_eq!(
            (&game.names, game.decision.map(|it| it.outcome)),
            (&[black, "Bob"].map(String::from), white_wins)
        );
    }
    let rules = [sample("game.rif"), sample("tree.sgf")].concat();
    let rules: Vec<_> = rules.iter().map(|game| (game.setting().rule(), &*game.opening_rule)).collect();
    assert_eq!(rules, [(Rule::Renju, "soosyrv-8"), (Rule::Standard, "swap2"), (Rule::Renju, "taraguchi-10")]);
    assert_eq!(sample("game.rif")[0].remark, "a & b");
    assert_eq!(
        warnings("", RIF),
        [Warning::Skipped { games: 1, first: "id \"2\": move 2 repeats h8".into() }]
    );
    assert_eq!(sample("moves.txt").len(), 2);
}

#[test]
fn an_offered_fifth_move_is_no_stone() {
    let game = read_one("", "[Site \"x\"]\n1. h8 -- 2. h9 -- 3. h10 i8 4. a1 -- 5. b2 b2 6. -- c3");
    assert_eq!((pos(&game.points()).as_str(), game.opening_rule.as_str()), ("h8h7h6i8b14c13", "rif"));
}

#[test]
fn a_library_gives_its_texts_and_a_database_its_verdicts() {
    let expected = "\n;B[hh]LB[ig:A][aa:B]\n(;W[ig]C[Title\nBody];B[ji]C[år];W[gj]HO[1];B[cb])\n(;W[hg]))\n";
    assert!(to_sgf(&sample("game.lib")[0]).ends_with(expected), "{}", to_sgf(&sample("game.lib")[0]));
    assert!(to_sgf(&sample("game.db")[0]).ends_with("RU[renju]C[note]\n;B[hh]SCORE[1 -29995 20 3 w])\n"));
    let chinese =
        [&SAMPLES[9].1[..20], b"\x78\x48", &encoding_rs::GBK.encode("黑方必胜").0, b"\0\0"].concat();
    let library = read_one("", chinese.clone());
    assert_eq!(library.tree.comment(library.last_node()), "黑方必胜");
    assert_eq!(warnings("", chinese), [Warning::Encoding(encoding_rs::GBK)]);
}

#[test]
fn a_diagram_is_placed_and_its_side_to_move_outranks_the_counts() {
    let record = read_one("", "(;FF[4]GM[4]SZ[15]AB[hh][ih][jh]AW[hj][ij][jj]PL[W])");
    assert_eq!((record.replay().0.turn(), record.points().len()), (Side::White, 0));
    let double_three = read_one("", "(;RU[Renju];AB[fh][gh][hf][hg][hh]AW[aa:ae]AE[ae];W[oo])");
    let (position, conclusion) = double_three.replay();
    assert_eq!(
        (position.stones().len(), position.turn(), conclusion),
        (10, Side::Black, Conclusion::Undecided)
    );
    assert_eq!(warnings("", "(;AB[aa][bb][cc])"), [Warning::ToMove(Side::White)]);
    let hints = Hints { to_move: Some(Side::Black), ..Hints::default() };
    assert_eq!(read_with("", "(;AB[aa][bb][cc])", hints).unwrap()[0].replay().0.turn(), Side::Black);
}

#[test]
fn an_old_rec_file_names_white_first_in_an_even_game() {
    for (name, text, names) in [
        ("0102AnBo01.rec", "Ann\nBob\n7,7,0\n", ["Ann", "Bob"]),
        ("old/0102AnBo12.rec", "Ann\nBob\n7,7,0\n", ["Bob", "Ann"]),
        ("game2.rec", "\nBob\n7,7,0\n", ["", "Bob"]),
        ("", "Ann\n\n7,7,0\n", ["Ann", ""]),
    ] {
        let record = read_one(name, text);
        assert_eq!(record.names, names, "{name}");
        assert_eq!(read_one(name, write_as(Format::Rec, name, &record).unwrap().0).names, names);
    }
}

#[test]
fn numbers_that_can_be_read_two_ways_get_a_warning() {
    assert_eq!(warnings("a.txt", "7,7;6,6;5,5"), [Warning::Offsets]);
    assert_eq!([warnings("a.txt", "1,1\n0,-1\n2,2"), warnings("a.offset", "1,1")], [[], []]);
}

#[test]
fn only_a_move_list_counts_its_rows_as_the_user_does() {
    let hints = Hints { first_row: FirstRow::Bottom, ..Hints::default() };
    for text in ["h8i9", "1. h8 i9", "(;B[hh];W[ig])"] {
        assert_eq!(pos(&read_with("", text, hints).unwrap()[0].points()), "h8i7");
    }
}
