//! The database against plain counting, and its stored form.

use std::fs::File;
use std::time::Duration;

use fastrand::Rng;
use flate2::read::GzDecoder;
use tempfile::TempDir;

use super::*;
use crate::engine::Engine;
use crate::records::{Record, from_sgf, to_sgf};
use crate::rules::notation::{parse_game, parse_pos, pos};
use crate::rules::symmetry::{PositionKey, Symmetry};
use crate::rules::{Game, Outcome, Point, Position, Rule, Setting, Variant};
use crate::search::{Limits, Line, Report, Score};

const RENJU: Variant = Variant::Gomoku(Rule::Renju);

fn scratch() -> (TempDir, Database) {
    let folder = TempDir::new().unwrap();
    let database = Database::at(&folder.path().join("test.pentad"), Duration::ZERO);
    (folder, database)
}

fn import(database: &Database, records: &[Record]) -> Imported {
    let mut importer = Importer::new(database);
    records.iter().for_each(|record| importer.add(record.clone(), true).unwrap());
    importer.finish().unwrap()
}

fn position(variant: Variant, moves: &str) -> Position {
    parse_game(moves, Setting::classic(variant)).unwrap()
}

fn report(depth: u32, score: Score, moves: &str) -> Report {
    let lines = vec![Line { score, moves: parse_pos(moves).unwrap() }];
    Report { depth, selective_depth: 0, nodes: 0, elapsed: Duration::ZERO, lines, root_nodes: Vec::new() }
}

#[test]
fn tallies_equal_a_plain_count_and_a_second_import_changes_nothing() {
    let ((_folder, database), mut rng) = (scratch(), Rng::with_seed(2));
    let mut game = || {
        let mut game = position(Variant::TICTACTOE, "");
        while let Some(point) = rng.choice(game.open_points().collect::<Vec<_>>()) {
            game.play(point);
        }
        game
    };
    let games: Vec<Position> = (0..400).map(|_| game()).collect();
    let records: Vec<_> =
        games.iter().map(|it| Record::new(Some(Variant::TICTACTOE), it.size(), it.stones())).collect();
    assert_eq!(import(&database, &records[..150]).games, 150);
    assert_eq!(import(&database, &records), Imported { games: 250, known: 150, studied: 0 });
    let prefix = |game: &Position, plies| {
        Position::from_moves(Variant::TICTACTOE, game.size(), game.stones().get(..plies)?).ok()
    };
    for asked in (0..20).filter_map(|index| prefix(&games[index], index % 7)) {
        let reaches = |game: &&Position| {
            prefix(game, asked.stones().len())
                .is_some_and(|it| PositionKey::of(&it) == PositionKey::of(&asked))
        };
        let reaching: Vec<_> = games.iter().filter(reaches).collect();
        let draws = reaching.iter().filter(|game| game.outcome() == Some(Outcome::Draw)).count();
        let found = database.explore(&asked).unwrap();
        assert_eq!(found.tally.games() as usize, reaching.len());
        assert_eq!(found.tally.results[2] as usize, draws);
        let mut exported = 0;
        let count = |_| {
            exported += 1;
            Ok(())
        };
        database.for_each_game(Some(&asked), count).unwrap();
        assert_eq!(exported, reaching.len());
    }
    let first_moves = database.explore(&position(Variant::TICTACTOE, "")).unwrap().moves;
    assert_eq!(first_moves.iter().map(|each| each.tally.games()).sum::<u32>(), 400);
    assert_eq!(first_moves.len(), 3);
}

#[test]
fn notes_and_the_deepest_analysis_are_found_in_every_orientation() {
    let (_folder, database) = scratch();
    let noted = position(RENJU, "h8i9k8");
    database.set_label(&noted, Point::new(1, 2), "A").unwrap();
    database.set_comment(&noted, "two\nlines").unwrap();
    for (depth, score, moves) in [(9, 10, "a1"), (12, 35, "b3c4"), (11, 99, "a2")] {
        database.add_analysis(&noted, &report(depth, Score::estimate(score), moves)).unwrap();
    }
    for symmetry in Symmetry::all(RENJU, noted.size()) {
        let moves: Vec<Point> = noted.stones().iter().rev().map(|&point| symmetry.apply(point)).collect();
        let entry = database.entry(&position(RENJU, &pos(&moves))).unwrap().unwrap();
        let b3 = symmetry.apply(Point::new(1, 2));
        assert_eq!((entry.comment(), entry.line[0]), ("two\nlines", b3));
        assert_eq!(entry.score(), Some(Score::estimate(35)));
        assert!(entry.labels().eq([(b3, "A")]));
    }
    assert_eq!(database.entry(&position(Variant::default(), "h8i9k8")).unwrap(), None);
    database.add_analysis(&noted, &report(3, Score::win_in(9), "a3")).unwrap();
    database.add_analysis(&noted, &report(30, Score::estimate(0), "a4")).unwrap();
    assert_eq!(database.explore(&noted).unwrap().moves[0].score(), Some(Score::win_in(9)));
    assert_eq!(database.forget_after(&position(RENJU, "h8i9"), |_| true, false).unwrap(), 6);
    assert_eq!(database.census().unwrap(), [0, 0, 3]);
}

#[test]
fn a_tree_grows_in_two_runs_to_the_true_result() {
    let ((_folder, database), mut engine) = (scratch(), Engine::default());
    let (root, mut sizes) = (position(Variant::TICTACTOE, "a1b1"), Vec::new());
    for most in [2, 500] {
        let mut builder = TreeBuilder::new(&database, &root).unwrap();
        sizes.push(builder.size());
        for _ in 0..most {
            let Some(next) = builder.next_position().cloned() else { break };
            let limits = Limits { depth: Some(1), lines: Some(9), ..Limits::default() };
            builder.add(&next, &engine.search(&next, &limits, |_| {}).unwrap()).unwrap();
        }
        sizes.push(builder.size());
    }
    assert!(sizes[0] == 1 && sizes[1] == sizes[2] && sizes[3] > sizes[2], "{sizes:?}");
    assert!(database.entry(&root).unwrap().unwrap().score().unwrap().win_chance() > 0.999);
}

#[test]
fn another_file_is_refused_and_left_alone() {
    let (_folder, database) = scratch();
    std::fs::write(database.path(), "precious").unwrap();
    let refusal = format!("{:#}", database.set_comment(&position(RENJU, ""), "x").unwrap_err());
    assert!(refusal.ends_with("test.pentad: it is not a Pentad database"), "{refusal}");
    assert_eq!(std::fs::read(database.path()).unwrap(), b"precious");
}

#[test]
fn the_first_version_still_opens_and_knows_its_games() {
    const GAME: &str =
        "(;RU[renju]PB[Ann]PW[Bob]RE[B+R];B[hh];W[ii]C[Diagonal.]LB[jj:A](;B[jh])(;B[jj]SCORE[1 -80 14 3]))";
    let (_folder, database) = scratch();
    let packed = include_bytes!("../../tests/samples/database-v1.gz");
    std::io::copy(&mut GzDecoder::new(&packed[..]), &mut File::create(database.path()).unwrap()).unwrap();
    let found = database.explore(&position(RENJU, "h8i9")).unwrap();
    assert_eq!((found.tally.results, found.entry.unwrap().comment()), ([1, 0, 0, 0], "Diagonal."));
    assert_eq!(to_sgf(&found.games[0].1), to_sgf(&from_sgf(GAME).unwrap()));
    assert!(found.moves.iter().any(|each| each.score() == Some(Score::estimate(80))));
    assert_eq!(import(&database, &[from_sgf(GAME).unwrap()]).known, 1);
    assert!(TreeBuilder::new(&database, &position(RENJU, "h8h9")).unwrap().size() > 3);
}
