//! Games against plain counting: imported, filtered and removed.

use fastrand::Rng;

use super::*;
use crate::rules::symmetry::PositionKey;
use crate::rules::{Game, Outcome};

const PLAYERS: [&str; 3] = ["Ann Lee", "Anna Ek", "Bob"];

fn random_games(count: usize) -> Vec<Record> {
    let mut rng = Rng::with_seed(2);
    let game = |_| {
        let mut game = position(Variant::TICTACTOE, "");
        while let Some(point) = rng.choice(game.open_points().collect::<Vec<_>>()) {
            game.play(point);
        }
        let names = [0; 2].map(|_| PLAYERS[rng.usize(..3)].to_owned());
        Record { names, ..Record::new(Some(Variant::TICTACTOE), game.size(), game.stones()) }
    };
    (0..count).map(game).collect()
}

/// The explorer must agree with a count of `games`, which have their numbers.
fn check_counts(database: &Database, filter: &Filter, games: &[(u32, &Record)]) {
    let after = |game: &Record, plies| {
        Position::from_moves(Variant::TICTACTOE, game.size, game.points().get(..plies)?).ok()
    };
    for asked in random_games(20).iter().zip(0..).filter_map(|(game, index)| after(game, index % 7)) {
        let reaches = |game: &&(u32, &Record)| {
            after(game.1, asked.stones().len())
                .is_some_and(|it| PositionKey::of(&it) == PositionKey::of(&asked))
        };
        let reaching: Vec<_> = games.iter().filter(reaches).collect();
        let draws = reaching.iter().filter(|game| game.1.result().unwrap().outcome == Outcome::Draw).count();
        let found = database.explore(&asked, filter).unwrap();
        assert_eq!([found.tally.games(), found.tally.results[2]], [reaching.len() as u32, draws as u32]);
        assert!(found.games.iter().map(|game| game.0).eq(reaching.iter().rev().take(3).map(|game| game.0)));
        let listed =
            all_games(database, &Filter { reaching: Some(PositionKey::of(&asked)), ..filter.clone() })
                .unwrap();
        assert!(listed.iter().map(|game| game.0).eq(reaching.iter().map(|game| game.0)));
    }
    let first_moves = database.explore(&position(Variant::TICTACTOE, ""), filter).unwrap().moves;
    assert_eq!(first_moves.iter().map(|each| each.tally.games()).sum::<u32>(), games.len() as u32);
}

#[test]
fn tallies_equal_a_plain_count_after_imports_filters_and_removals() {
    let ((_folder, database), records, all) = (scratch(), random_games(400), Filter::default());
    assert_eq!(import(&database, &records[..150], true).games, 150);
    assert_eq!(import(&database, &records[100..], true), Imported { games: 250, known: 50, studied: 0 });
    let mut games: Vec<_> = (1..).zip(&records).collect();
    check_counts(&database, &all, &games);

    let anns: Vec<_> =
        games.iter().copied().filter(|game| game.1.names.contains(&PLAYERS[0].into())).collect();
    check_counts(&database, &Filter { player: Some("ann".parse().unwrap()), ..all.clone() }, &anns);

    let gone: Vec<u32> = (1..=400).filter(|number| number % 3 == 1).collect();
    assert!(database.remove_games(&[2, 401]).unwrap_err().root_cause().to_string().contains("no game 401"));
    assert_eq!(database.remove_games(&gone).unwrap().games, 134);
    games.retain(|game| !gone.contains(&game.0));
    check_counts(&database, &all, &games);

    assert_eq!(
        database.remove_imports(&[2]).unwrap(),
        Removed { games: 166, annotated: 0, shared: 34, studied: 0 }
    );
    games.retain(|game| game.0 <= 150);
    check_counts(&database, &all, &games);
    database.remove_imports(&[1]).unwrap();
    assert_eq!(database.census().unwrap(), [0, 0, 0]);
    assert_eq!(import(&database, &records[..5], true).games, 5);
    assert_eq!(all_games(&database, &all).unwrap()[0].0, 401);
}

#[test]
fn removing_an_import_takes_only_what_it_brought_and_brings_back_what_it_outranked() {
    let (_folder, database) = scratch();
    import(&database, &[renju(";B[hh]C[Mine];W[ii]")], false);
    analyse(&database, "h8i9", 8, &[(Score::estimate(50), "j9")]);
    let before = exported(&database);
    import(&database, &[renju(";B[hh]C[Theirs]LB[ii:A](;W[ii]SCORE[1 0 0 0 w])(;W[aa];B[bb])")], false);
    assert_eq!(
        (entry(&database, "h8").comment().as_str(), value(&database, "h8i9").0.is_loss()),
        ("Mine\nTheirs", true)
    );
    assert_eq!(database.remove_imports(&[2]).unwrap().studied, 2);
    assert_eq!(exported(&database), before);
}

#[test]
fn games_are_picked_by_their_details() {
    let (_folder, database) = scratch();
    let games = [
        "PB[Ann Lee]PW[Bob]EV[Spring Cup]DT[2025-03-14]RE[B+];B[hh]",
        "PB[Bob]PW[LEE, Ann]EV[Autumn cup]DT[2025.10.02]RE[B+];B[hh]",
        "PB[Anna Ek]PW[Олег]DT[2026]RE[0];B[hh]",
        "PB[Cy]GC[Ann Lee watched]DT[14/03/2024];B[hh]",
    ];
    import(&database, &games.map(renju), true);
    let numbers = |filter: Filter| {
        all_games(&database, &filter).unwrap().into_iter().map(|game| game.0).collect::<Vec<_>>()
    };
    let (all, name) = (Filter::default, |text: &str| Some(text.parse().unwrap()));
    for (player, wanted) in
        [("ann", vec![1, 2]), ("lee ann", vec![1, 2]), ("An*", vec![1, 2, 3]), ("олег", vec![3])]
    {
        assert_eq!(numbers(Filter { player: name(player), ..all() }), wanted, "{player}");
    }
    for (dates, wanted) in [
        ("2025", vec![1, 2]),
        ("2025-03", vec![1]),
        ("2025-04..", vec![2, 3]),
        ("..2025-03-14", vec![1, 4]),
        ("2026-01", vec![]),
    ] {
        assert_eq!(numbers(Filter { dates: Some(dates.parse().unwrap()), ..all() }), wanted, "{dates}");
    }
    assert!(["", "..", "14/03/2024", "2025-13", "soon"].iter().all(|text| text.parse::<Dates>().is_err()));
    assert_eq!(numbers(Filter { player: name("Ann"), result: Some(Wanted::Loss), ..all() }), [2]);
    assert_eq!(numbers(Filter { result: Some(Wanted::Unknown), ..all() }), [4]);
    assert_eq!(numbers(Filter { names: [name("bob"), None], event: name("cup"), ..all() }), [2]);
}

#[test]
fn a_reader_of_games_keeps_no_writer_waiting() {
    let (_folder, database) = scratch();
    import(&database, &random_games(3), true);
    database
        .for_each_game(&Filter::default(), |_, _| database.set_comment(&position(RENJU, "h8"), "x"))
        .unwrap();
    assert_eq!(entry(&database, "h8").comment(), "x");
}
