//! Draws a run's losses and gains as SVG: three panels over the generations.

use super::state::{Stage, State};
use crate::learn::train::Epoch;
use crate::report::chart::{self, BLUE, Chart, GREY, Series, Style};

/// A clean sweep has an infinite gain, which is drawn at this one.
const LARGEST_GAIN: f64 = 800.0;

/// Generation n lies between x = n − ½ and x = n + ½.
pub(super) fn draw(state: &State) -> String {
    let value = losses(state, |epoch| [epoch.training_value, epoch.validation_value]);
    let policy = losses(state, |epoch| [epoch.training_policy, epoch.validation_policy]);
    let panels = [
        ("Value loss by epoch: training in grey, validation in blue", value),
        ("Policy loss by epoch: training in grey, validation in blue", policy),
        ("Elo over the best network before, with its 95% interval: promoted in blue", gains(state)),
    ];
    let generations = state.generations.iter().filter(|generation| !generation.epochs.is_empty()).count();
    let x = 0.5..generations.max(1) as f64 + 0.5;
    chart::svg(&panels.map(|(title, series)| Chart {
        titles: vec![title.into()],
        x: x.clone(),
        y: None,
        series,
    }))
}

fn losses(state: &State, pick: fn(&Epoch) -> [f64; 2]) -> Vec<Series> {
    let mut curves = Vec::new();
    for generation in &state.generations {
        let x = |index: usize| {
            generation.number as f64 - 0.5 + (index as f64 + 0.5) / generation.epochs.len() as f64
        };
        for (kind, colour) in [GREY, BLUE].into_iter().enumerate() {
            let points =
                generation.epochs.iter().enumerate().map(|(index, epoch)| (x(index), pick(epoch)[kind]));
            // A loss of zero means that there was nothing to validate on.
            curves.push(Series {
                style: Style::Line,
                colour,
                points: points.filter(|&(_, loss)| loss > 0.0).collect(),
            });
        }
    }
    curves
}

fn gains(state: &State) -> Vec<Series> {
    let tested = state.generations.iter().filter(|generation| generation.test.total().pairs() > 0);
    let bars = tested.map(|generation| {
        let (pairs, x) = (generation.test.total(), generation.number as f64);
        let [low, high] = pairs.elo_interval();
        let points = [low, pairs.elo(), high].map(|elo| (x, elo.clamp(-LARGEST_GAIN, LARGEST_GAIN))).into();
        Series {
            style: Style::Line,
            colour: if generation.stage == Stage::Promoted { BLUE } else { GREY },
            points,
        }
    });
    bars.collect()
}
