//! Ratings for any number of engines: the Bradley-Terry model, fitted by maximum likelihood.

use super::encounter::{EXTRA_DRAWS, Encounter};
use super::margins::margins;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
}

const MOST_STEPS: usize = 100_000;
/// The fit ends when no strength changes by more than this fraction.
const SETTLED: f64 = 1e-9;

/// Elo ratings with a mean of 0, or `None` unless the encounters link all the engines.
pub(crate) fn ratings(engines: usize, encounters: &[Encounter]) -> Option<Vec<Rating>> {
    if encounters.is_empty() || !are_linked(engines, encounters) {
        return None;
    }
    let mut strengths = vec![1.0; engines];
    for _ in 0..MOST_STEPS {
        let changes = (0..engines).map(|engine| refit(engine, &mut strengths, encounters));
        if changes.fold(0.0, f64::max) < SETTLED {
            break;
        }
    }
    let elos: Vec<f64> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let mean = elos.iter().sum::<f64>() / engines as f64;
    Some(
        elos.iter()
            .zip(margins(&elos, encounters))
            .map(|(elo, margin)| Rating { elo: elo - mean, margin })
            .collect(),
    )
}

/// Zermelo's step: scales a strength by points won over points expected. Returns the relative change.
fn refit(engine: usize, strengths: &mut [f64], encounters: &[Encounter]) -> f64 {
    let (mut won, mut expected) = (0.0, 0.0);
    for &Encounter { engines, games, points, .. } in
        encounters.iter().filter(|it| it.engines.contains(&engine))
    {
        won += EXTRA_DRAWS / 2.0 + if engines[0] == engine { points } else { games - points };
        expected +=
            (games + EXTRA_DRAWS) * strengths[engine] / (strengths[engines[0]] + strengths[engines[1]]);
    }
    strengths[engine] *= won / expected;
    (won / expected - 1.0).abs()
}

fn are_linked(engines: usize, encounters: &[Encounter]) -> bool {
    let mut reached = vec![false; engines];
    reached[0] = true;
    while let Some(bridge) = encounters.iter().find(|it| reached[it.engines[0]] != reached[it.engines[1]]) {
        bridge.engines.iter().for_each(|&engine| reached[engine] = true);
    }
    !reached.contains(&false)
}

#[cfg(test)]
mod tests {
    use super::super::elo::expected_score;
    use super::*;

    fn unpaired(engines: [usize; 2], games: f64, points: f64) -> Encounter {
        Encounter { engines, games, points, pairs: Default::default(), novelty: 1.0 }
    }

    #[test]
    fn expected_results_give_back_the_true_ratings() {
        let truth = [250.0, 30.0, -80.0, -200.0];
        let encounter = |engines: [usize; 2]| {
            let points = 1e5 * expected_score(truth[engines[0]] - truth[engines[1]]);
            unpaired(engines, 1e5, points)
        };
        let fitted = ratings(4, &[[0, 1], [1, 2], [2, 3], [0, 2]].map(encounter)).unwrap();
        assert!(
            fitted.iter().zip(truth).all(|(fitted, truth)| (fitted.elo - truth).abs() < 0.05),
            "{fitted:?}"
        );
    }

    #[test]
    fn a_clean_sweep_is_finite() {
        let fitted = ratings(2, &[unpaired([0, 1], 10.0, 10.0)]).unwrap();
        assert!((fitted[0].elo - fitted[1].elo - 400.0 * 21f64.log10()).abs() < 1e-3, "{fitted:?}");
    }

    #[test]
    fn two_level_engines_share_the_textbook_margin() {
        // The score's standard error is 0.005, and one Elo is worth ln(10) / 1600 of the points.
        let of_the_difference = 1.96 * 0.005 * 1600.0 / 10f64.ln();
        let fitted = ratings(2, &[unpaired([0, 1], 1e4, 5e3)]).unwrap();
        assert!(fitted.iter().all(|it| (2.0 * it.margin - of_the_difference).abs() < 0.01), "{fitted:?}");
    }

    #[test]
    fn separate_groups_have_no_common_scale() {
        let encounter = |engines| unpaired(engines, 2.0, 1.0);
        assert_eq!(ratings(4, &[[0, 1], [2, 3]].map(encounter)), None);
    }
}
