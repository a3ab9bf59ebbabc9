//! The engine's decisions in each opening rule, against random legal ones.

use fastrand::Rng;

use super::levels::winner;
use crate::engine::{Engine, Options};
use crate::rules::opening::{Act, Opening, OpeningRule, Task};
use crate::rules::{Rule, Setting, Side, Variant};
use crate::search::Limits;

/// The wins and losses of the engine's decisions. The same engine then plays both sides.
fn against_random(rule: &'static OpeningRule, games: u64, nodes: u64) -> [u64; 2] {
    let variant = Variant::Gomoku(if rule.is_for_renju() { Rule::Renju } else { Rule::Standard });
    let (limits, mut results) = (Limits { nodes: Some(nodes), ..Limits::default() }, [0; 2]);
    for game in 0..games {
        let options = Options { seed: Some(game), hash_size: Some(1 << 20), ..Options::default() };
        let (mut rng, mut engines) = (Rng::with_seed(game), [0; 2].map(|_| Engine::new(options.clone())));
        let mut position = Setting::classic(variant).empty_position();
        let (mut opening, mut ours) = (Opening::new(rule, &position).unwrap(), Side::after(game as usize));
        while let Some(task) = opening.task() {
            let acts = match task {
                _ if opening.seat() == ours => {
                    engines[0].act_in_opening(&opening, &position, &limits).unwrap()
                }
                Task::Choose { other: Some(_) } if rng.u8(..3) == 0 => vec![Act::Decline],
                Task::Choose { .. } => vec![Act::Take(Side::after(rng.usize(..2)))],
                Task::Declare { most } => vec![Act::Declare(rng.usize(1..=most))],
                _ => vec![Act::Stone(rng.choice(opening.distinct_points(&position)).unwrap())],
            };
            for act in acts {
                ours = if opening.act(&mut position, act).unwrap() { !ours } else { ours };
            }
        }
        engines[0].forget();
        if let Some(side) = winner(position, &mut engines, &limits) {
            results[usize::from(side != ours)] += 1;
        }
    }
    results
}

/// `PENTAD_OPENING_GAMES=100,20000` asks for that many games and nodes.
#[test]
fn the_engines_decisions_beat_random_ones() {
    let asked = std::env::var("PENTAD_OPENING_GAMES").unwrap_or("30,1500".into());
    let (games, nodes) = asked.split_once(',').unwrap();
    for rule in OpeningRule::ALL {
        let [wins, losses] = against_random(rule, games.parse().unwrap(), nodes.parse().unwrap());
        println!("{}: {wins} wins and {losses} losses in {games} games", rule.name);
        assert!(wins > losses, "{}: {wins} to {losses}", rule.name);
    }
}
