//! The stored forms of the database.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;

use super::*;
use crate::rules::Point;

pub const FIRST: &[u8] = include_bytes!("../../../tests/samples/database-v1.gz");
/// These two hold the same work: `GAMES`, a library, two notes, a grown tree, and then a deep search of its root.
pub const STUDY_V1: &[u8] = include_bytes!("../../../tests/samples/study-v1.gz");
pub const STUDY_V2: &[u8] = include_bytes!("../../../tests/samples/study-v2.gz");

pub fn unpacked(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    bytes
}

fn sample(packed: &[u8]) -> (TempDir, Database) {
    let (folder, database) = scratch();
    fs::write(database.path(), unpacked(packed)).unwrap();
    (folder, database)
}

#[test]
fn another_file_is_refused_and_left_alone() {
    let (_folder, database) = scratch();
    fs::write(database.path(), "precious").unwrap();
    let refusal = format!("{:#}", database.set_comment(&position(RENJU, ""), "x").unwrap_err());
    assert!(refusal.contains("test.pentad: it is not a Pentad database"), "{refusal}");
    assert_eq!(fs::read(database.path()).unwrap(), b"precious");
}

#[test]
fn the_first_version_still_opens_and_knows_its_games() {
    const GAME: &str =
        "(;RU[renju]PB[Ann]PW[Bob]RE[B+R];B[hh];W[ii]C[Diagonal.]LB[jj:A](;B[jh])(;B[jj]SCORE[1 -80 14 3]))";
    let (_folder, database) = sample(FIRST);
    let found = database.explore(&position(RENJU, "h8i9"), &Filter::default()).unwrap();
    assert_eq!((found.tally.results, found.entry.unwrap().comment().as_str()), ([1, 0, 0, 0], "Diagonal."));
    assert_eq!(to_sgf(&found.games[0].1), to_sgf(&from_sgf(GAME).unwrap()));
    assert!(
        found.moves.iter().any(|each| each.value().is_some_and(|fact| fact.score == Score::estimate(80)))
    );
    assert_eq!(import(&database, &[from_sgf(GAME).unwrap()], true).known, 1);
    assert!(TreeBuilder::new(&database, &position(RENJU, "h8h9"), None).unwrap().size() > 3);
}

#[test]
fn both_versions_give_their_games_notes_and_deepest_search() {
    for packed in [STUDY_V1, STUDY_V2] {
        let (_folder, database) = sample(packed);
        assert_eq!(database.census().unwrap(), [41, 288, 59]);
        assert_eq!(entry(&database, "h8i7i9").comment(), "Better is j9");
        assert!(
            exported(&database).starts_with(";B[hh]LB[ig:A](;W[ig];B[ii]C[Better is j9]"),
            "{}",
            exported(&database)
        );
        assert_eq!(entry(&database, "h8a1b2").comment(), "Мой\nход");
        assert!(entry(&database, "h8").labels().contains(&(Point::new(8, 6), "A")));
        assert!(value(&database, "h8h7g9").0.is_loss());
        let (deep, shown) = (entry(&database, "h8j9i7").own_value().unwrap(), value(&database, "h8j9i7"));
        assert!(shown == (deep.score, deep.depth) && deep.depth >= 15, "{shown:?} {deep:?}");
        assert_eq!(database.remove_imports(&[1]).unwrap().games, 41);
        assert_eq!(database.census().unwrap()[..2], [0, 0]);
    }
}

#[test]
fn an_old_comment_returns_to_the_game_that_it_was_written_in() {
    let (_folder, database) = scratch();
    let games = [";B[hh];W[ig]C[first];B[jg]", ";B[hh];W[gi];B[fi]C[second]"].map(renju);
    let old = |black, white, is_white: bool, comment| {
        let fields = serde_json::json!({
            "game": "gomoku", "rule": "renju", "size": "15", "stones": [black, white], "white_to_move": is_white, "comment": comment,
        });
        serde_json::from_value::<file::Old>(fields).unwrap().split().unwrap()
    };
    let entries = vec![
        old("", "", false, ""),
        old("h8", "", true, ""),
        old("h8", "g7", false, "first"),
        old("h8j7", "i7", true, "second"),
    ];
    database.study(|table| file::add_old_entries(table, entries, &games)).unwrap();
    assert_eq!(exported(&database), ";B[hh](;W[ig]C[first];B[jg])(;W[gi];B[fi]C[second])");
}

#[test]
fn an_old_file_that_may_not_be_written_is_read_and_stays_as_it_is() {
    let (folder, mut database) = sample(STUDY_V1);
    database.is_read_only = true;
    assert_eq!(entry(&database, "h8i7i9").comment(), "Better is j9");
    assert!(fs::read(database.path()).unwrap() == unpacked(STUDY_V1));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
