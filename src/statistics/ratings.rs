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
    (!encounters.is_empty() && groups(engines, encounters).len() == 1).then(|| fit(engines, encounters, None))
}

/// Each engine's Elo above the `anchor`, if a chain of encounters leads to that.
pub(crate) fn anchored_ratings(
    engines: usize,
    encounters: &[Encounter],
    anchor: usize,
) -> Vec<Option<Rating>> {
    let group =
        groups(engines, encounters).into_iter().find(|group| group.contains(&anchor)).unwrap_or_default();
    let place = |engine| group.iter().position(|&member| member == engine);
    let within =
        |it: &Encounter| Some(Encounter { engines: [place(it.engines[0])?, place(it.engines[1])?], ..*it });
    let fitted = fit(group.len(), &encounters.iter().filter_map(within).collect::<Vec<_>>(), place(anchor));
    (0..engines).map(|engine| place(engine).map(|place| fitted[place])).collect()
}

fn fit(engines: usize, encounters: &[Encounter], anchor: Option<usize>) -> Vec<Rating> {
    if encounters.is_empty() {
        return vec![Rating { elo: 0.0, margin: 0.0 }; engines];
    }
    let mut strengths = vec![1.0; engines];
    for _ in 0..MOST_STEPS {
        let changes = (0..engines).map(|engine| refit(engine, &mut strengths, encounters));
        if changes.fold(0.0, f64::max) < SETTLED {
            break;
        }
    }
    let elos: Vec<f64> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let zero = anchor.map_or(elos.iter().sum::<f64>() / engines as f64, |anchor| elos[anchor]);
    elos.iter()
        .zip(margins(&elos, encounters, anchor))
        .map(|(elo, margin)| Rating { elo: elo - zero, margin })
        .collect()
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

/// The engines that chains of encounters connect.
pub(crate) fn groups(engines: usize, encounters: &[Encounter]) -> Vec<Vec<usize>> {
    let mut leaders: Vec<usize> = (0..engines).collect();
    for encounter in encounters {
        let [one, other] = encounter.engines.map(|engine| leaders[engine]);
        leaders
            .iter_mut()
            .filter(|leader| **leader == one.max(other))
            .for_each(|leader| *leader = one.min(other));
    }
    let led_by = |leader| (0..engines).filter(|&engine| leaders[engine] == leader).collect::<Vec<_>>();
    (0..engines).map(led_by).filter(|group| !group.is_empty()).collect()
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

    #[test]
    fn an_anchor_rates_its_own_group_and_has_no_margin() {
        let encounters = [unpaired([0, 2], 2.0, 1.0), unpaired([1, 3], 1e4, 5e3)];
        let [None, Some(other), None, Some(anchor)] = anchored_ratings(4, &encounters, 3)[..] else {
            panic!()
        };
        let of_the_difference = 1.96 * 0.005 * 1600.0 / 10f64.ln();
        assert!(
            anchor == Rating { elo: 0.0, margin: 0.0 } && (other.margin - of_the_difference).abs() < 0.01
        );
    }
}
