//! Verdicts in positions whose truth is known, and on the reviews of games that a low level loses.

use super::*;
use crate::app::review::Review;
use crate::engine::{Engine, Options};
use crate::records::{Record, from_sgf};
use crate::rules::notation::{FirstRow, Notation, parse_game, parse_move};
use crate::rules::{Game, Position, Rule, Setting, Side, Size, Variant};
use crate::search::{Limits, Stop};

fn notation(variant: Variant) -> Notation {
    Notation::new(Setting::classic(variant), FirstRow::Bottom)
}

fn examiner(engine: &mut Engine, variant: Variant, nodes: Option<u64>) -> Examiner<'_> {
    Examiner { engine, notation: notation(variant), nodes, stop: Stop::default() }
}

fn in_puzzle(sgf: &str, earlier: &[&str], tried: &str) -> anyhow::Result<Judgement> {
    let puzzle = from_sgf(sgf)?;
    let position = start_of_puzzle(&puzzle)?;
    let point = |text: &&str| parse_move(text, &position, FirstRow::Top).unwrap().unwrap();
    let (mut engine, earlier) = (Engine::default(), earlier.iter().map(point).collect::<Vec<_>>());
    let notation = puzzle.notation(FirstRow::Top);
    Examiner { notation, ..examiner(&mut engine, position.variant(), None) }.judge_in_puzzle(
        &puzzle,
        &earlier,
        point(&tried),
        |_| {},
    )
}

fn reviewed(position: &Position, engine: &mut Engine, limits: &Limits) -> Review {
    let record = Record::new(Some(position.variant()), position.size(), position.stones());
    Review::of(record, FirstRow::Bottom, engine, limits, |_| {}).unwrap()
}

/// The position before a move of the review, and what it says of that move.
fn moment(review: &Review, number: usize) -> (Position, Mistake) {
    let each = &review.moves[number - 1];
    let loses_in = each.played.score.plies_to_end().filter(|_| each.played.score.is_loss());
    let position = review.record.at(Some(number - 1)).unwrap().replay().0;
    (position, Mistake { played: each.played.moves[0], best: each.best.moves[0], loses_in })
}

fn second_tries<const N: usize>(moves: &str, number: usize, tries: [&str; N]) -> (String, [Judgement; N]) {
    let (mut engine, variant) = (Engine::default(), Variant::default());
    let review = reviewed(&parse_game(moves, notation(variant)).unwrap(), &mut engine, &Limits::default());
    let (position, mistake) = moment(&review, number);
    let judgements = tries.map(|text| {
        let point = parse_move(text, &position, FirstRow::Bottom).ok().flatten().unwrap_or(mistake.best);
        examiner(&mut engine, variant, None).judge_retry(&position, mistake, point, |_| {}).unwrap()
    });
    (review.comment(&review.moves[number - 1]).join(" "), judgements)
}

const TWO_THREES: &str = "(;SZ[15]AB[cc][dc][ec]AW[hh][ih][jh]PL[W];W[gh];B[fh];W[kh])";

#[test]
fn a_move_in_a_puzzle_is_wrong_only_once_that_is_shown() {
    assert_eq!(in_puzzle(TWO_THREES, &[], "k8").unwrap().ruling, Ruling::Right);
    let ignored = in_puzzle(TWO_THREES, &[], "o15").unwrap();
    assert!(ignored.ruling == Ruling::Wrong && ignored.reason.starts_with("o15 is wrong: black wins by "));
    let quiet = "(;SZ[15]AB[cc][ed][df]AW[hh][ih][jh]PL[W];W[gh];B[fh];W[kh])";
    assert_eq!(
        in_puzzle(&quiet.replace("[df]", "[gh]").replace(";W[gh];B[fh];W[kh]", ""), &[], "o15")
            .unwrap()
            .ruling,
        Ruling::Undecided
    );
    assert_eq!(in_puzzle(TWO_THREES, &[], "h8").unwrap_err().to_string(), "h8 is occupied");
    let renju = "(;SZ[15]RU[renju]AB[hh][gh][fj][fi]AW[aa][ac][ae][ag]PL[B])";
    assert_eq!(
        in_puzzle(renju, &[], "f8").unwrap_err().to_string(),
        "f8 is forbidden: it makes a double three"
    );
    let drawn = in_puzzle("(;PENTAD[1 tictactoe 3]SZ[3]AB[aa]AW[ba]PL[B])", &[], "c1").unwrap();
    assert_eq!(drawn.ruling, Ruling::Wrong, "{drawn:?}");
}

#[test]
fn a_long_way_to_the_win_gets_a_remark() {
    assert_eq!(in_puzzle(TWO_THREES, &["g8", "f8"], "k8").unwrap().reason, "Solved");
    let slow = in_puzzle(TWO_THREES, &["a1", "o1", "g8", "f8"], "k8").unwrap();
    assert_eq!(slow.reason, "Solved in 3 moves, though 2 would have done");
}

#[test]
fn the_shipped_puzzles_know_their_slow_wins() {
    let mut puzzles: Vec<serde_json::Value> =
        include_str!("../../../web/page/puzzles.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    puzzles.sort_by_key(|puzzle| puzzle["difficulty"].as_u64());
    for (number, name) in [(84, "n5"), (52, "i6"), (66, "e8"), (104, "e7")] {
        let puzzle = from_sgf(puzzles[number - 1]["sgf"].as_str().unwrap()).unwrap();
        let point = parse_move(name, &start_of_puzzle(&puzzle).unwrap(), FirstRow::Bottom).unwrap().unwrap();
        // No search is made, since the switch is raised.
        let mut engine = Engine::default();
        let mut examiner = examiner(&mut engine, puzzle.assumed_variant(), None);
        examiner.stop.raise();
        assert_eq!(
            examiner.judge_in_puzzle(&puzzle, &[], point, |_| {}).unwrap().ruling,
            Ruling::Right,
            "{number}"
        );
    }
}

#[test]
fn an_open_three_that_is_ignored_in_a_lost_game_is_a_mistake_to_try_again() {
    let game = "h9 h11 h7 j9 i6 g8 i7 i8 j7 j11 k7 g7 l7";
    let (lesson, [far, same, best]) = second_tries(game, 10, ["a1", "j11", "best"]);
    assert!(lesson.contains("ignores black's open three"), "{lesson}");
    assert_eq!([far.ruling, same.ruling, best.ruling], [Ruling::Wrong, Ruling::Wrong, Ruling::Right]);
}

#[test]
fn a_second_try_that_loses_as_fast_or_also_misses_the_win_is_wrong() {
    let (_, [far]) = second_tries("h8 g8 i9 g7 g9 i7 h10 h6 c3 g6 m3 g5 c13 g4", 8, ["a1"]);
    assert!(far.ruling == Ruling::Wrong && far.reason.contains("black wins by"), "{far:?}");
    let (lesson, [far, win]) = second_tries("h8 g8 i9 g7 g9 i7 h10 h6 h7", 9, ["f7", "h9"]);
    assert!(lesson.starts_with("A missed win: there was a win in 3 moves."), "{lesson}");
    assert_eq!((&far.reason[..], &win.reason[..]), ("f7 also misses the win in 3 moves", "Yes, h9 wins"));
}

/// A game that a low level has lost to a higher one, as white in freestyle if the seed is even.
fn lost_game(seed: u64) -> Option<(Position, Side)> {
    let rule = if seed.is_multiple_of(2) {
        Rule::Freestyle
    } else {
        Rule::ALL[(seed / 2) as usize % Rule::ALL.len()]
    };
    let loser = if seed % 4 == 1 { Side::Black } else { Side::White };
    let level = |side| if side == loser { [0, 15, 30][seed as usize % 3] } else { 60 };
    let mut engines =
        Side::BOTH.map(|side| Engine::new(Options::default().with_strength(level(side)).with_seed(seed)));
    let mut position = Position::new(Variant::Gomoku(rule), Size::square(15)).unwrap();
    while position.outcome().is_none() {
        let report =
            engines[position.turn().index()].search(&position, &Limits::default().with_nodes(20_000), |_| {});
        position.play(report.unwrap().best_move());
    }
    (position.winner() == Some(!loser)).then_some((position, loser))
}

/// Each review must offer a second try at a better move. No try may be praised that a longer search shows to lose
/// as fast as the move played. Gives the count of tries that were praised.
fn check_reviews_of_lost_games(games: usize, limits: &Limits) -> usize {
    let (mut engine, mut praised) = (Engine::default(), 0);
    let halves = [0, 1].map(|half| (0..).filter_map(move |seed| lost_game(2 * seed + half)).take(games / 2));
    for (game, loser) in halves.into_iter().flatten() {
        let review = reviewed(&game, &mut engine, limits);
        let turning_point = review.turning_point().unwrap();
        assert!(turning_point.side == loser && turning_point.fault().is_some(), "{:?}", game.stones());
        assert!(review.conclusion().unwrap().contains(&format!("move {} ", turning_point.number)));
        let (position, mistake) = moment(&review, turning_point.number);
        let legal = position.open_points().filter(|&point| position.foul(point).is_none());
        let nearest = legal
            .filter(|&point| point != mistake.played)
            .min_by_key(|point| point.x.abs_diff(mistake.played.x) + point.y.abs_diff(mistake.played.y));
        for point in nearest.into_iter().chain([mistake.best]) {
            let mut examiner = examiner(&mut engine, game.variant(), None);
            if examiner.judge_retry(&position, mistake, point, |_| {}).unwrap().ruling == Ruling::Right {
                let [tried, played] = [point, mistake.played]
                    .map(|point| examiner.line_after(&position, point, 1_000_000).unwrap().0.score);
                assert!(!tried.is_loss() || tried > played, "{point} after {:?}", position.stones());
                praised += 1;
            }
        }
    }
    praised
}

/// `scripts/check-reviews.py` does the like for 100 games, at the usual limit.
#[test]
fn a_lost_game_has_a_moment_to_try_again() {
    assert!(check_reviews_of_lost_games(2, &Limits::default().with_nodes(30_000)) > 0);
}
