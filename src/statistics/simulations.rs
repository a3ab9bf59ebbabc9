//! Seeded simulated matches, to check that the statistics keep their promises.
//!
//! `cargo test simulations -- --nocapture` prints the rates.

use std::iter;

use fastrand::Rng;

use super::elo::expected_score;
use super::{Encounter, Hypotheses, Observation, PairScore, Pentanomial, Sprt, Verdict, ratings, regression};

/// Two engines and a book: each opening favours one colour, which ties the games of a pair together.
#[derive(Clone, Copy, Debug)]
struct World {
    /// How much of the greatest possible draw rate is realised.
    drawishness: f64,
    /// How much of the greatest possible advantage an opening can give, at most.
    bias: f64,
}

const WORLDS: [World; 3] = [
    World { drawishness: 0.0, bias: 0.0 },
    World { drawishness: 0.05, bias: 0.95 },
    World { drawishness: 0.7, bias: 0.5 },
];

impl World {
    /// A pair in which the first engine expects exactly the score of `elo`.
    fn pair(self, elo: f64, random: &mut Rng) -> PairScore {
        let room = |score: f64| score.min(1.0 - score);
        let score = expected_score(elo);
        let advantage = self.bias * room(score) * random.f64().sqrt();
        let mut half_points = |score: f64| {
            let (half_of_draws, luck) = (self.drawishness * room(score), random.f64());
            u8::from(luck < score + half_of_draws) + u8::from(luck < score - half_of_draws)
        };
        PairScore::new(half_points(score + advantage) + half_points(score - advantage))
    }
}

#[test]
fn the_interval_covers_the_truth_95_times_in_100() {
    const MATCHES: usize = 4000;
    let mut random = Rng::with_seed(1);
    for world in WORLDS {
        for (pairs, elo) in [(10, 50.0), (50, 0.0), (50, 200.0), (500, 20.0)] {
            let covers = |_: &usize| {
                let mut counts = Pentanomial::default();
                (0..pairs).for_each(|_| counts.add(world.pair(elo, &mut random)));
                let [low, high] = counts.elo_interval();
                (low..=high).contains(&elo)
            };
            let rate = (0..MATCHES).filter(covers).count() as f64 / MATCHES as f64;
            println!("{world:?}, {pairs} pairs, Elo {elo}: covered {rate:.3}");
            // Ten pairs have so few outcomes that no method hits 95% for every truth.
            let expected = if pairs < 50 { 0.91..=1.0 } else { 0.935..=0.97 };
            assert!(expected.contains(&rate));
        }
    }
}

#[test]
fn the_ratings_intervals_cover_the_truth() {
    const TOURNAMENTS: usize = 500;
    const TRUTH: [f64; 6] = [220.0, 90.0, 20.0, -30.0, -110.0, -190.0];
    let mut random = Rng::with_seed(3);
    for (world, rounds) in WORLDS.into_iter().flat_map(|world| [2, 10, 100].map(|rounds| (world, rounds))) {
        let covered = |_| {
            let encounter = |engines: [usize; 2]| {
                let (mut pairs, games) = (Pentanomial::default(), 2.0 * f64::from(rounds));
                (0..rounds)
                    .for_each(|_| pairs.add(world.pair(TRUTH[engines[0]] - TRUTH[engines[1]], &mut random)));
                Encounter { engines, games, points: games * expected_score(pairs.elo()), pairs, novelty: 1.0 }
            };
            let pairings = (0..TRUTH.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
            let fitted = ratings(TRUTH.len(), &pairings.map(encounter).collect::<Vec<_>>()).unwrap();
            fitted
                .iter()
                .zip(TRUTH)
                .filter(|(rating, truth)| (rating.elo - truth).abs() <= rating.margin)
                .count()
        };
        let rate = (0..TOURNAMENTS).map(covered).sum::<usize>() as f64 / (TOURNAMENTS * TRUTH.len()) as f64;
        println!("{world:?}, {rounds} pairs for each pairing: ratings covered {rate:.3}");
        // With few pairs the margin leans on the model's variance, which is too large if many games are drawn.
        assert!(if rounds < 100 { 0.93..=1.0 } else { 0.93..=0.97 }.contains(&rate));
    }
}

#[test]
fn the_intervals_of_factors_cover_the_truth() {
    const EXPERIMENTS: usize = 500;
    const TRUTH: [f64; 6] = [-200.0, 40.0, 15.0, 0.0, 0.0, -25.0];
    let mut random = Rng::with_seed(4);
    for (world, pairs) in WORLDS.into_iter().flat_map(|world| [40, 400].map(|pairs| (world, pairs))) {
        let mut covered = [0; TRUTH.len()];
        for _ in 0..EXPERIMENTS {
            let pair = |_| {
                // The last two are levels of one factor that has three.
                let mut contrasts = Vec::from_iter((0..4).map(|_| [-1, 1][random.usize(..2)]));
                contrasts.extend([[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1]][random.usize(..6)]);
                let elo = contrasts.iter().zip(TRUTH).map(|(&sign, elo)| f64::from(sign) * elo).sum();
                Observation { contrasts, score: world.pair(elo, &mut random) }
            };
            let fitted = regression(TRUTH.len(), &Vec::from_iter((0..pairs).map(pair)));
            for ((count, fit), truth) in covered.iter_mut().zip(fitted).zip(TRUTH) {
                *count += usize::from((fit.elo - truth).abs() <= fit.margin);
            }
        }
        let rates = covered.map(|count| count as f64 / EXPERIMENTS as f64);
        println!("{world:?}, {pairs} pairs: effects covered {rates:?}");
        let expected = if pairs < 100 { 0.91..=0.99 } else { 0.92..=0.98 };
        assert!(rates.iter().all(|rate| expected.contains(rate)));
    }
}

#[test]
fn the_test_keeps_its_error_rates() {
    const TESTS: usize = 2000;
    let mut random = Rng::with_seed(2);
    for world in WORLDS {
        let hypotheses = Hypotheses::new([0.0, 30.0], 0.05, 0.10).unwrap();
        let cases = [
            (hypotheses.elo0, Verdict::H1, hypotheses.alpha),
            (hypotheses.elo1, Verdict::H0, hypotheses.beta),
        ];
        for (elo, wrong, promised) in cases {
            let errs = |_: &usize| {
                Sprt::over(hypotheses, iter::repeat_with(|| world.pair(elo, &mut random))).verdict
                    == Some(wrong)
            };
            let rate = (0..TESTS).filter(errs).count() as f64 / TESTS as f64;
            println!("{world:?}, Elo {elo}: wrong {rate:.3}, promised {promised}");
            let standard_error = (promised * (1.0 - promised) / TESTS as f64).sqrt();
            assert!((promised / 2.0..promised + 2.5 * standard_error).contains(&rate));
        }
    }
}
