//! The engine with a database.

use std::sync::Arc;

use super::*;
use crate::rules::notation::pos;
use crate::search::Source;

fn search(database: &Database, position: &Position, limits: Limits) -> Report {
    let mut engine = Engine::default();
    engine.database = Some(Arc::new(database.clone()));
    let report = engine.search(position, &limits, |_| {}).unwrap();
    assert!(engine.database_fault.is_none());
    report
}

/// The first move, its score, and whether it is said to be from the database.
fn best(database: &Database, moves: &str) -> (String, Score, bool) {
    let report = search(database, &position(RENJU, moves), Limits::default().with_nodes(5_000));
    (pos(&[report.best_move()]), report.score(), report.source(&report.lines[0]).is_some())
}

#[test]
fn a_marked_move_is_played_and_listed_first_unless_it_is_lost() {
    let (_folder, database) = scratch();
    label(&database, "h8i9k8a1", '!');
    assert_eq!((best(&database, "h8i9k8").0.as_str(), best(&database, "h8g9e8").0.as_str()), ("a1", "o1"));
    let report =
        search(&database, &position(RENJU, "h8i9k8"), Limits::default().with_nodes(5_000).with_lines(3));
    let sources: Vec<_> = report.lines.iter().map(|line| report.source(line)).collect();
    assert_eq!((pos(&[report.best_move()]).as_str(), sources), ("a1", vec![Some(Source::Mark), None, None]));
    label(&database, "h8i9k8a1b1", 'w');
    assert_ne!(best(&database, "h8i9k8").0, "a1");
}

#[test]
fn a_stored_win_is_played_unless_there_is_a_faster_one() {
    let (_folder, database) = scratch();
    label(&database, "h8i9k8a1", 'w');
    let (point, score, is_stored) = best(&database, "h8i9k8");
    assert_eq!((point.as_str(), score.to_string().as_str(), is_stored), ("a1", "+M*", true));
    label(&database, "h8a1i8a3j8a5k8g8o1", 'w');
    assert_eq!(best(&database, "h8a1i8a3j8a5k8g8"), ("l8".into(), Score::win_in(1), false));
}

#[test]
fn the_engine_avoids_a_stored_loss_a_stored_refutation_and_a_blocked_move() {
    for (sequel, verdict) in [("", 'l'), ("a1", 'w'), ("", 'x')] {
        let (_folder, database) = scratch();
        let favourite = best(&database, "h8i9k8").0;
        import(
            &database,
            &[Record::new(
                Some(RENJU),
                position(RENJU, "").size(),
                &parse_pos(&format!("h8i9k8{favourite}")).unwrap(),
            )],
            false,
        );
        label(&database, &format!("h8i9k8{favourite}{sequel}"), verdict);
        let (point, score, _) = best(&database, "h8i9k8");
        assert!(point != favourite && !score.is_proven(), "{verdict} {point} {score}");
    }
}

#[test]
fn a_proof_three_plies_on_is_found_through_a_forced_reply() {
    let (_folder, database) = scratch();
    // Black's four at k8 must be blocked at l8.
    let start = "h8g8i8a3j8a5";
    label(&database, &format!("{start}k8l8o15"), 'w');
    let report = search(&database, &position(RENJU, start), Limits::default().with_depth(6));
    assert_eq!((pos(&report.lines[0].moves).as_str(), report.score().is_win()), ("k8l8o15", true));
}

#[test]
fn a_stored_score_counts_for_as_long_as_it_is_the_deeper() {
    let (_folder, database) = scratch();
    analyse(&database, "h8i9k8a1", 4, &[(Score::estimate(-900), "b2c3")]);
    let at_depth = |depth| search(&database, &position(RENJU, "h8i9k8"), Limits::default().with_depth(depth));
    let (shallow, deep) = (at_depth(4), at_depth(9));
    assert_eq!((pos(&shallow.lines[0].moves).as_str(), shallow.score()), ("a1b2c3", Score::estimate(900)));
    assert!(pos(&[deep.best_move()]) != "a1" && deep.sources.is_empty());
    // A deep search of the position itself has seen that the other moves are no better.
    analyse(&database, "h8i9j7", 30, &[(Score::estimate(-1083), "o1o2")]);
    assert_eq!(best(&database, "h8i9j7"), ("o1".into(), Score::estimate(-1083), true));
}

#[test]
fn the_small_games_follow_the_database_too() {
    let (_folder, database) = scratch();
    for (variant, moves, marked) in [(Variant::TICTACTOE, "b2", "b1"), (Variant::ConnectFour, "44", "1")] {
        let (before, after) = (position(variant, moves), position(variant, &format!("{moves}{marked}")));
        database.set_evaluation(&after, |old| old.marked(Some('!'))).unwrap();
        let mut played = before.clone();
        played.place(search(&database, &before, Limits::default().with_nodes(5_000)).best_move()).unwrap();
        assert_eq!(database.entry(&played).unwrap().unwrap().evaluation().unwrap().mark(), Some('!'));
    }
}

#[test]
fn a_stored_proof_is_backed_up_and_not_copied_so_it_goes_with_its_import() {
    // The verdict is two plies on, and then three, behind a forced reply.
    for (root, first) in [("h8g8i8a3j8a5k8", "l8"), ("h8g8i8a3j8a5", "k8")] {
        let (_folder, database) = scratch();
        import(
            &database,
            &[renju(";B[hh];W[gh];B[ih];W[ac];B[jh];W[ae];B[kh];W[lh];B[oo]SCORE[1 0 0 0 w]")],
            false,
        );
        let asked = position(RENJU, root);
        database
            .add_analysis(&asked, &search(&database, &asked, Limits::default().with_depth(6)), true)
            .unwrap();
        assert!(
            value(&database, root).0.is_proven() && value(&database, &format!("{root}{first}")).0.is_proven()
        );
        database.remove_imports(&[1]).unwrap();
        assert!(!exported(&database).contains("29500"), "{}", exported(&database));
    }
}

#[test]
fn the_score_of_a_marked_move_is_not_the_positions() {
    let ((_folder, database), asked) = (scratch(), position(RENJU, "h8i9"));
    label(&database, "h8i9a1", '!');
    for is_analysis in [false, true] {
        let report =
            search(&database, &asked, Limits::default().with_nodes(5_000).with_analysis(is_analysis));
        database.add_analysis(&asked, &report, true).unwrap();
        assert_eq!(
            entry(&database, "h8i9").value().map(|it| it.score > Score::DRAW),
            is_analysis.then_some(true)
        );
    }
}
