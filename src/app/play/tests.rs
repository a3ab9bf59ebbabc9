//! Whole sessions, driven by typed lines and no terminal.

use super::action::Action;
use super::game_state::GameState;
use super::marks::{Content, Emphasis};
use super::saved::may_be_ours;
use super::seats::{Player, Seats};
use super::session::Session;
use crate::engine::Engine;
use crate::records::{Record, from_sgf, to_sgf};
use crate::rules::notation::{FirstRow, parse_pos, pos};
use crate::rules::opening::{OpeningRule, SWAP2};
use crate::rules::{Rule, Setting, Side, Variant};
use crate::search::{Limits, Stop};

fn sit(variant: Variant, names: [&str; 2]) -> Session {
    let seats = Seats::new(names.map(|name| Some(Player::named(name))));
    let mut engine = Engine::default();
    engine.options.seed = Some(1);
    let limits = Limits { nodes: Some(2_000), ..Limits::default() };
    Session::new(GameState::new(Setting::classic(variant), seats, FirstRow::Top), engine, Some(limits))
}

/// Types each word as a line, with `_` for a space, and gives the answer to the last one.
fn type_in(session: &mut Session, words: &str) -> Result<String, String> {
    let mut said = Ok(String::new());
    for word in words.split(' ') {
        said.unwrap();
        let action = Action::parse(&word.replace('_', " "), session.position(), FirstRow::Top);
        said =
            action.and_then(|action| session.apply(action, &Stop::default())).map_err(|why| why.to_string());
    }
    said
}

fn load(session: &mut Session, record: &Record, is_ours: bool) -> anyhow::Result<()> {
    session.load(record.clone(), record.last_node(), is_ours)
}

fn let_engine_act(session: &mut Session) {
    while session.game().is_engines_turn() {
        for action in session.think(&Stop::default()).unwrap() {
            session.apply(action, &Stop::default()).unwrap();
        }
    }
}

#[test]
fn a_game_is_unfinished_from_its_first_move_to_its_last() {
    let mut session = sit(Variant::TICTACTOE, ["Ann", "Bob"]);
    assert!(!session.game().is_unfinished());
    assert_eq!(type_in(&mut session, "1 4 2 5").unwrap(), "Bob plays b2");
    assert!(session.game().is_unfinished());
    type_in(&mut session, "3").unwrap();
    assert_eq!(session.game().status(), "Ann wins");
    assert!(!session.game().is_unfinished());
    assert!(session.marks()[0].iter().all(|mark| mark.emphasis == Emphasis::WinningRow));
}

#[test]
fn a_foul_is_marked_and_refused() {
    let mut session = sit(Variant::Gomoku(Rule::Renju), ["Ann", "Bob"]);
    let refusal = type_in(&mut session, "f8 a1 g8 a3 h6 a5 h7 a7 h8").unwrap_err();
    assert_eq!(refusal, "h8 is forbidden: it makes a double three");
    assert_eq!(session.marks()[7][7].content, Content::Forbidden);
    assert_eq!(session.game().status(), "Ann (black) to move");
}

#[test]
fn undo_takes_back_a_resignation_and_then_a_move_with_its_answer() {
    let mut session = sit(Variant::TICTACTOE, ["Ann", "engine"]);
    type_in(&mut session, "a1").unwrap();
    let_engine_act(&mut session);
    assert_eq!(type_in(&mut session, "resign").unwrap(), "Ann resigns");
    assert_eq!(type_in(&mut session, "undo").unwrap(), "The game goes on");
    assert_eq!(type_in(&mut session, "undo").unwrap(), "Took back a1 and b2");
    assert_eq!(type_in(&mut session, "undo").unwrap_err(), "there is no move to take back");
}

#[test]
fn a_hint_is_at_full_strength_and_lasts_until_the_game_changes() {
    let mut session = sit(Variant::TICTACTOE, ["Ann", "Bob"]);
    session.set_level(0);
    assert_eq!(type_in(&mut session, "1 4 2 5 hint").unwrap(), "Hint: c1, which wins at once");
    assert_eq!((session.marks()[0][2].emphasis, session.level()), (Emphasis::Hint, 0));
    type_in(&mut session, "9").unwrap();
    assert_eq!(session.hint(), None);
}

#[test]
fn every_way_through_swap2_seats_the_players() {
    for (choices, black, opening_stones) in
        [("black", "Bob", 3), ("a1", "Ann", 3), ("add a1 a2 black", "Ann", 5), ("add a1 a2 a3", "Bob", 5)]
    {
        let mut session = sit(Variant::default(), ["Ann", "Bob"]);
        session.open_by(SWAP2).unwrap();
        assert!(type_in(&mut session, "h8 black").is_err() && type_in(&mut session, "add").is_err());
        type_in(&mut session, "h9 h10").unwrap();
        assert!(session.record().is_err());
        type_in(&mut session, choices).unwrap();
        let record = session.record().unwrap();
        assert_eq!((record.names[0].as_str(), record.opening), (black, opening_stones), "{choices}");
    }
}

#[test]
fn undo_goes_back_through_an_opening() {
    let mut session = sit(Variant::default(), ["Ann", "Bob"]);
    session.open_by(SWAP2).unwrap();
    type_in(&mut session, "h8 h9 h10 black a1 undo undo").unwrap();
    assert_eq!(session.game().status(), "Bob: move to take white, or type black, or add for two more stones");
    type_in(&mut session, "undo undo undo").unwrap();
    assert!(session.position().stones().is_empty() && type_in(&mut session, "undo").is_err());
}

#[test]
fn the_engine_opens_swap2_and_leaves_the_choice() {
    let mut session = sit(Variant::default(), ["engine", "Ann"]);
    session.open_by(SWAP2).unwrap();
    let_engine_act(&mut session);
    assert_eq!(session.position().stones().len(), 3);
    assert_eq!(session.game().status(), "Ann: move to take white, or type black, or add for two more stones");
}

#[test]
fn a_new_game_follows_the_opening_rule_only_in_gomoku() {
    let mut session = sit(Variant::default(), ["Ann", "Bob"]);
    session.open_by(SWAP2).unwrap();
    type_in(&mut session, "h8 again").unwrap();
    assert_eq!(session.game().status(), "Ann: place opening stone 1 (black)");
    load(&mut session, &sit(Variant::TICTACTOE, ["Ann", "Bob"]).record().unwrap(), true).unwrap();
    assert_eq!(type_in(&mut session, "5 again").unwrap(), "A new game");
    assert_eq!(session.game().status(), "Ann (X) to move");
}

#[test]
fn a_record_brings_back_the_players_the_level_and_a_resignation() {
    let mut first = sit(Variant::default(), ["Ann", "engine"]);
    first.set_level(30);
    type_in(&mut first, "h8 resign").unwrap();
    let record = first.record().unwrap();
    assert!(may_be_ours(&record));

    let mut second = sit(Variant::TICTACTOE, ["Bob", "Cy"]);
    load(&mut second, &record, true).unwrap();
    assert_eq!(second.record().unwrap(), record);
    assert_eq!((second.level(), second.game().status().as_str()), (30, "Pentad wins by resignation"));
}

#[test]
fn a_strangers_record_is_left_to_those_present_and_a_broken_one_changes_nothing() {
    let record = |moves| Record::new(None, Variant::default().classic_size(), &parse_pos(moves).unwrap());
    let mut session = sit(Variant::default(), ["Ann", "Bob"]);
    let mut foreign = record("h8i9");
    foreign.names = ["Cy".into(), "Di".into()];
    load(&mut session, &foreign, false).unwrap();
    assert_eq!(session.game().title(Side::White), "Bob (white)");

    let refusal = load(&mut session, &record("a1a1a2"), false).unwrap_err();
    assert_eq!(refusal.to_string(), "at move 2, the point is occupied");
    assert_eq!(pos(session.position().stones()), "h8i9");
}

#[test]
fn a_hint_gives_its_reason() {
    for (moves, reason) in [
        ("h8 g8 i8 a1 j8 a3 k8", "l8, which blocks a four"),
        ("f1 h8 g1 i9 h1", "which blocks an open three and has a win chance of"),
        ("h8 a1 i8 a3 j8 a5", "which makes a four and wins by force within 2 moves"),
    ] {
        let said = type_in(&mut sit(Variant::default(), ["Ann", "Bob"]), &format!("{moves} hint")).unwrap();
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn a_loaded_study_keeps_its_names_notes_and_main_line() {
    let study = "(;PENTAD[1 gomoku renju]PB[Cy]PW[Di]XY[z];B[hh]C[good](;W[ii];B[jj])(;W[aa]C[bad]))";
    let mut session = sit(Variant::default(), ["Ann", "engine"]);
    load(&mut session, &from_sgf(study).unwrap(), false).unwrap();
    assert_eq!(type_in(&mut session, "back other").unwrap(), "Move 2: a1");
    assert_eq!(session.game().comment(), "bad");
    assert_eq!(type_in(&mut session, "back").unwrap(), "Move 1: h8");
    assert!(!session.game().is_engines_turn());
    assert_eq!([session.marks()[8][8].content, session.marks()[0][0].content], ['a', 'b'].map(Content::Tag));
    type_in(&mut session, "c3 note_my_idea").unwrap();
    let branched = study.replace("))", ")(;W[cc]C[my idea]))");
    assert_eq!(to_sgf(&session.record().unwrap()), to_sgf(&from_sgf(&branched).unwrap()));
    assert_eq!(pos(&session.snapshot().unwrap().points()), "h8c3");
    assert_eq!(type_in(&mut session, "first back").unwrap_err(), "this is the first position");
}

#[test]
fn the_engine_settles_every_opening_with_itself_and_opens_renju_at_the_centre() {
    for rule in OpeningRule::ALL.map(Some).into_iter().chain([None]) {
        let mut session = sit(Variant::Gomoku(Rule::Renju), ["engine", "engine"]);
        rule.into_iter().for_each(|rule| session.open_by(rule).unwrap());
        while session.position().stones().len() < 6 {
            for action in session.think(&Stop::default()).unwrap() {
                session.apply(action, &Stop::default()).unwrap();
            }
        }
        let record = from_sgf(&to_sgf(&session.record().unwrap())).unwrap();
        assert_eq!(record.opening_rule, rule.map_or("", |rule| rule.name));
        assert!(rule == Some(SWAP2) || pos(&record.points()).starts_with("h8"));
    }
}

#[test]
fn people_are_led_through_soosyrv() {
    let mut session = sit(Variant::Gomoku(Rule::Renju), ["Ann", "Bob"]);
    session.open_by(OpeningRule::named("Soosõrv 8").unwrap()).unwrap();
    assert_eq!(type_in(&mut session, "h8 h9 j10 g8").unwrap(), "Bob takes white; Bob plays g8");
    assert_eq!(type_in(&mut session, "2 swap g7 g9").unwrap(), "Bob offers g9");
    assert_eq!(session.game().status(), "Ann: keep one of g7 g9");
    assert_eq!(session.marks()[6][6].content, Content::Tag('?'));
    assert_eq!(type_in(&mut session, "g9 a1").unwrap(), "Ann plays a1");
    assert_eq!(session.record().unwrap().opening, 5);
}

#[test]
fn any_winning_move_solves_a_puzzle_and_no_other() {
    let puzzle = from_sgf("(;AB[cc][dc][ec]AW[hh][ih][jh]PL[W];W[gh];B[fh];W[kh])").unwrap();
    let mut session = sit(Variant::default(), ["Ann", "engine"]);
    assert_eq!(session.drill(vec![puzzle]).unwrap(), "Puzzle 1 of 1");
    assert!(type_in(&mut session, "o15").unwrap_err().starts_with("o15 is wrong: black wins by"));
    assert_eq!(type_in(&mut session, "k8").unwrap(), "Ann plays k8: right");
    let_engine_act(&mut session);
    let five = if pos(session.position().stones()).ends_with("g8") { "l8" } else { "g8" };
    assert!(type_in(&mut session, five).unwrap().contains("solved"));
    assert_eq!(type_in(&mut session, "next").unwrap_err(), "that was the last puzzle");
}
