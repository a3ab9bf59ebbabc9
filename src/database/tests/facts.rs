//! Searches, imports and the opening tree, none of which may hide what says more.

use fastrand::Rng;

use super::*;
use crate::records::Note;
use crate::rules::opening::{Opening, OpeningRule};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Game, Outcome, Point, Side};
use crate::search::minimax;

const fn guess(value: i32) -> Score {
    Score::estimate(value)
}

#[test]
fn a_deep_search_outranks_a_shallow_tree_and_is_passed_up_by_every_line() {
    let (_folder, database) = scratch();
    analyse(&database, "h8j9", 6, &[(guess(290), "i7"), (guess(100), "a1")]);
    analyse(&database, "i7j9", 6, &[(guess(280), "h8")]);
    analyse(&database, "h8j9i7", 5, &[(guess(-285), "g9"), (guess(-300), "j6")]);
    analyse(&database, "h8j9i7", 18, &[(guess(-1083), "g9j6")]);
    assert_eq!(value(&database, "h8j9i7"), (guess(-1083), 18));
    assert_eq!([value(&database, "h8j9"), value(&database, "i7j9")], [(guess(1083), 19); 2]);
    assert!(exported(&database).contains(";B[ig]SCORE[1 -1083 18 3]"), "{}", exported(&database));
    // A shallow search changes nothing, and a deeper one of the best branch does.
    analyse(&database, "h8j9i7", 7, &[(guess(-10), "j6")]);
    assert_eq!(value(&database, "h8j9i7"), (guess(-1083), 18));
    analyse(&database, "h8j9i7g9", 20, &[(guess(900), "j6")]);
    assert_eq!(value(&database, "h8j9i7"), (guess(-900), 21));
    assert_eq!(entry(&database, "h8j9i7").own_value().unwrap().score, guess(-1083));
}

#[test]
fn a_proof_of_unknown_length_is_a_proof_and_a_mark_outlasts_a_search() {
    let (_folder, database) = scratch();
    import(&database, &[renju(";B[hh]SCORE[1 -29500 10 3 w];W[aa]SCORE[1 0 0 0 !]")], false);
    analyse(&database, "h8", 30, &[(guess(-400), "i9")]);
    assert_eq!(value(&database, "h8").0.to_string(), "-M*");
    analyse(&database, "h8a1", 9, &[(Score::win_in(21), "i9")]);
    let evaluation = entry(&database, "h8a1").current().unwrap();
    assert_eq!(
        (evaluation.mark(), evaluation.verdict(), evaluation.score()),
        (Some('!'), Some('l'), Some(Score::win_in(21)))
    );
    assert_eq!(value(&database, "").0.to_string(), "+M*");
}

#[test]
fn a_persons_value_outranks_the_branches() {
    let (_folder, database) = scratch();
    analyse(&database, "h8", 5, &[(guess(-100), "i9")]);
    analyse(&database, "h8i9", 9, &[(guess(250), "j9")]);
    database.set_evaluation(&position(RENJU, "h8"), |old| Evaluation { value: 777, ..old }).unwrap();
    assert_eq!(value(&database, "h8"), (guess(777), 5));
}

#[test]
fn the_best_move_of_a_search_is_the_main_line() {
    let (_folder, database) = scratch();
    analyse(&database, "h8", 5, &[(guess(-100), "i9"), (guess(-200), "h9"), (guess(-300), "a1")]);
    let main_line = || crate::rules::notation::pos(&database.studies(None).unwrap()[0].points());
    assert_eq!(main_line(), "h8i9");
    analyse(&database, "h8i9", 9, &[(guess(250), "j9")]);
    assert_eq!(main_line(), "h8h9");
    analyse(&database, "h8", 20, &[(guess(-600), "b2")]);
    assert_eq!(main_line(), "h8b2");
}

#[test]
fn a_position_whose_branches_all_lose_gets_more_or_is_proved() {
    let (_folder, database) = scratch();
    analyse(&database, "h8i9", 4, &[(guess(100), "a1")]);
    label(&database, "h8i9a1", 'l');
    assert!(!value(&database, "h8i9").0.is_proven());
    let mut builder = TreeBuilder::new(&database, &position(RENJU, "h8i9"), None).unwrap();
    let job = builder.next_job(2).unwrap().unwrap();
    assert_eq!((job.position.stones().len(), job.excluded), (2, vec![Point::new(0, 0)]));
    grow(&mut builder, 1, 2, &Limits::default().with_nodes(2000));
    assert!(builder.size() == 4 && builder.score().value().abs() < 1000, "{}", builder.score());

    // White loses, whatever it plays, and one line at a time shows that.
    let root = position(Variant::TICTACTOE, "a1b1a2");
    let mut builder = TreeBuilder::new(&database, &root, None).unwrap();
    assert!(grow(&mut builder, 200, 1, &Limits::default().with_depth(1)) < 200);
    assert!(builder.score().is_loss());
}

#[test]
fn a_tree_grows_in_two_runs_to_the_true_result() {
    let (_folder, database) = scratch();
    let (root, mut sizes) = (position(Variant::TICTACTOE, "a1b1"), Vec::new());
    for most in [2, 500] {
        let mut builder = TreeBuilder::new(&database, &root, None).unwrap();
        sizes.push(builder.size());
        grow(&mut builder, most, 9, &Limits::default().with_depth(1));
        sizes.push(builder.size());
    }
    assert!(sizes[0] == 1 && sizes[1] == sizes[2] && sizes[3] > sizes[2], "{sizes:?}");
    assert!(database.entry(&root).unwrap().unwrap().value().unwrap().score.is_win());
}

#[test]
fn under_an_opening_rule_the_tree_is_worth_the_last_offer_and_a_swap_takes_the_better_side() {
    let (_folder, database) = scratch();
    let root = position(RENJU, "h8h9j10i8");
    let fifths = [(300, "i9"), (200, "g7"), (-40, "j9"), (-150, "k11"), (-400, "a1")];
    analyse(&database, "h8h9j10i8", 8, &fifths.map(|(value, point)| (guess(value), point)));
    let worth = |rule, offers| {
        let opening = Opening::at(OpeningRule::named(rule).unwrap(), &root, offers).unwrap();
        TreeBuilder::new(&database, &root, opening).unwrap().score_in_opening().unwrap().unwrap()
    };
    assert_eq!(worth("rif", None), (Side::Black, guess(200)));
    assert_eq!(worth("yamaguchi", Some(4)), (Side::Black, guess(-150)));
    assert_eq!(worth("soosyrv-8", Some(4)), (Side::Black, guess(150)));
    assert_eq!(worth("soosyrv-8", None), (Side::White, guess(-40)));
    assert_eq!(value(&database, "h8h9j10i8").0, guess(300));
}

#[test]
fn a_repertoire_grows_inside_its_rule() {
    for (rule, moves, fifths) in [("soosyrv-8", "h8h9j10", 8), ("taraguchi-10", "h8h9", 10)] {
        let ((_folder, database), root) = (scratch(), position(RENJU, moves));
        let opening = Opening::at(OpeningRule::named(rule).unwrap(), &root, None).unwrap();
        let mut builder = TreeBuilder::new(&database, &root, opening).unwrap();
        assert_eq!(grow(&mut builder, 30, 2, &Limits::default().with_nodes(500)), 30);
        let tree = &database.studies(None).unwrap()[0].tree;
        let at_ply = |ply: usize| tree.preorder().filter(move |&node| tree.path_to(node).len() == ply + 1);
        assert!(at_ply(4).any(|node| tree.children(node).count() >= fifths), "{rule}");
        let is_central = |node| {
            tree.play(node).unwrap().point.is_some_and(|it| it.x.abs_diff(7).max(it.y.abs_diff(7)) <= 2)
        };
        assert!(at_ply(3).all(is_central));
    }
}

/// Tic-tac-toe is small enough for many orders of work to meet on each position, and its true results are known.
#[test]
fn no_order_of_work_replaces_a_fact_with_one_that_says_less() {
    let mut rng = Rng::with_seed(28);
    for _ in 0..12 {
        let ((_folder, database), mut engine) = (scratch(), Engine::default());
        let mut seen: Vec<(Position, Option<Entry>)> = Vec::new();
        for step in 0..30 {
            let mut game = position(Variant::TICTACTOE, "");
            for _ in 0..rng.usize(1..5) {
                game.play(rng.choice(game.open_points().collect::<Vec<_>>()).unwrap());
            }
            seen.push((game.clone(), database.entry(&game).unwrap()));
            let (limits, work) =
                (Limits::default().with_depth(rng.u32(1..7)).with_lines(rng.usize(1..4)), rng.u8(..4));
            match work {
                0 => {
                    engine.forget();
                    database
                        .add_analysis(&game, &engine.search(&game, &limits, |_| {}).unwrap(), true)
                        .unwrap();
                }
                1 => drop(grow(
                    &mut TreeBuilder::new(&database, &game, None).unwrap(),
                    4,
                    rng.usize(1..3),
                    &limits,
                )),
                2 => drop(import(&database, &[annotated(&game, step, &mut rng)], rng.bool())),
                _ => database.set_comment(&game, &format!("note {step}")).unwrap(),
            }
            for (each, before) in &mut seen {
                let now = database.entry(each).unwrap();
                let is_noted = work == 3 && PositionKey::of(each) == PositionKey::of(&game);
                check(each, before.as_ref(), now.as_ref(), is_noted);
                *before = now;
            }
        }
    }
}

fn truth(game: &Position) -> Score {
    minimax(game, 9)
}

/// The game with a comment, and an estimate, a true verdict or a mark.
fn annotated(game: &Position, step: usize, rng: &mut Rng) -> Record {
    let mut record = Record::new(Some(game.variant()), game.size(), game.stones());
    let evaluation = match rng.u8(..3) {
        0 => Evaluation { label: Evaluation::of(truth(game), 0).label, ..Evaluation::default() },
        1 => Evaluation { label: Some('!'), ..Evaluation::default() },
        _ => Evaluation::of(guess(rng.i32(-99..99)), rng.u32(..9)),
    };
    let last = record.last_node();
    record
        .tree
        .notes_mut(last)
        .extend([Note::Comment(format!("import {step}")), Note::Evaluation(evaluation)]);
    record.decision = Some(Outcome::Draw.into());
    record
}

fn check(game: &Position, before: Option<&Entry>, now: Option<&Entry>, is_noted: bool) {
    let value = now.and_then(Entry::value);
    if let Some(proof) = value.map(|fact| fact.score).filter(|score| score.is_proven()) {
        assert_eq!((proof.is_win(), proof.is_loss()), (truth(game).is_win(), truth(game).is_loss()));
    }
    let Some(before) = before else { return };
    let (now, old) = (now.unwrap(), before.evaluation().unwrap_or_default());
    let new = now.evaluation().unwrap_or_default();
    assert!(!old.outranks(new) && old.mark().is_none_or(|mark| new.mark() == Some(mark)), "{old:?} {new:?}");
    assert!(is_noted || before.comment().lines().all(|line| now.comment().lines().any(|it| it == line)));
    if let Some(proof) = before.value().and_then(|fact| fact.score.plies_to_end()) {
        assert!(
            value.and_then(|fact| fact.score.plies_to_end()).is_some_and(|plies| plies <= proof),
            "{before:?} {now:?}"
        );
    }
    // A shallower score may show only where a deeper search has refuted the position's own.
    if let (Some(own), Some(value)) = (now.own_value(), value) {
        assert!(value.holds_at(own.depth) || value.score < own.score, "{now:?}");
    }
}
