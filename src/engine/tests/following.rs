//! A win that has been proved is followed to the five, with next to no search.

use fastrand::Rng;

use super::{search, small_engine};
use crate::engine::Engine;
use crate::gomoku::tests::{describe, random_games};
use crate::rules::{Game, Outcome, Point, Position, Rule, Size, Variant, notation};
use crate::search::Score;

const FOLLOWING_NODES: u64 = 30;
/// Shorter wins are hardly more than the board shows by itself.
const SHORTEST_WIN: usize = 9;

/// What the winner has to put up with after its proof.
#[derive(Clone, Copy, Debug)]
enum Trial {
    /// A defender that searches for the longest resistance.
    Resistance,
    /// The same, and the winner's TT is emptied before each move.
    NoTable,
    /// No TT either, and every second defence is a legal move chosen by chance.
    Surprises,
}

/// Plays out a win that `winner` has proved. Every later move must come with a proof, and the game must
/// be won as soon as `claim` says.
fn follow(
    winner: &mut Engine,
    mut position: Position,
    first: Point,
    claim: Score,
    trial: Trial,
    rng: &mut Rng,
) {
    let (start, side, stones) = (describe(&position), position.turn(), position.stones().len());
    let mut defender = small_engine();
    position.play(first);
    while position.outcome().is_none() {
        let point = if position.turn() == side {
            if !matches!(trial, Trial::Resistance) {
                // A table of another size is a new one.
                winner.options.hash_size = winner.options.hash_size.map(|bytes| bytes ^ 1 << 16);
            }
            let report = search(winner, &position, FOLLOWING_NODES);
            assert!(
                report.score().is_win(),
                "{claim} in {start} is dropped in {} ({trial:?})",
                describe(&position)
            );
            report.best_move()
        } else if matches!(trial, Trial::Surprises) && rng.bool() {
            let legal: Vec<_> =
                position.open_points().filter(|&point| position.foul(point).is_none()).collect();
            rng.choice(legal).or(position.open_points().next()).unwrap()
        } else {
            search(&mut defender, &position, 3_000).best_move()
        };
        position.play(point);
    }
    assert_eq!(position.outcome(), Some(Outcome::Win(side)), "{claim} in {start}");
    let plies = position.stones().len() - stones;
    assert!(Some(plies) <= claim.plies_to_end(), "{claim} in {start} took {plies} plies ({trial:?})");
}

/// Follows `count` wins under all the rules. Each is the first that a game from a random opening comes to.
fn follow_wins(count: usize, proving_nodes: u64) {
    let mut lengths = Vec::new();
    for (_, mut position, mut rng) in random_games(10 * count as u64, 11..=20, 3..12) {
        let mut engine = small_engine();
        while lengths.len() < count && position.outcome().is_none() && position.stones().len() < 60 {
            let report = search(&mut engine, &position, proving_nodes);
            match report.score().plies_to_end() {
                Some(plies) if report.score().is_win() && plies >= SHORTEST_WIN => {
                    let trial = [Trial::Resistance, Trial::NoTable, Trial::Surprises][lengths.len() % 3];
                    follow(&mut engine, position, report.best_move(), report.score(), trial, &mut rng);
                    lengths.push(plies);
                    break;
                }
                Some(_) => break,
                None => position.play(report.best_move()),
            }
        }
        if lengths.len() == count {
            break;
        }
    }
    assert_eq!(lengths.len(), count, "too few wins came up");
    lengths.sort_unstable();
    let (median, longest) = (lengths[count / 2], lengths[count - 1]);
    println!("{count} wins followed: median {median} plies, longest {longest}");
}

/// `PENTAD_WINS=300,50000` asks for that many wins, proved with that many nodes.
#[test]
fn proved_wins_are_followed() {
    let asked = std::env::var("PENTAD_WINS").unwrap_or("30,5000".into());
    let (wins, nodes) = asked.split_once(',').unwrap();
    follow_wins(wins.parse().unwrap(), nodes.parse().unwrap());
}

#[test]
fn a_long_renju_win_is_followed() {
    let moves = "j5d4e4g10g11d11a7k1k11e1f9f3c7g1i11f7g8c4i2a9b11b5k10j6k9e5e3a3i5i4g5b1c8g9d3f5f6h5e8";
    let moves = notation::parse_pos(moves).unwrap();
    let position = Position::from_moves(Variant::Gomoku(Rule::Renju), Size::square(11), &moves).unwrap();
    for trial in [Trial::Resistance, Trial::NoTable, Trial::Surprises] {
        let mut engine = small_engine();
        let report = search(&mut engine, &position, 200_000);
        assert!(report.score().is_win(), "{}", report.score());
        let mut rng = Rng::with_seed(1);
        follow(&mut engine, position.clone(), report.best_move(), report.score(), trial, &mut rng);
    }
}
