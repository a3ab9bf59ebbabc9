//! Draws a run's losses and gains as SVG: three panels over the generations.

use super::state::{Stage, State};
use crate::learn::train::Epoch;

const WIDTH: f64 = 640.0;
const PANEL_HEIGHT: f64 = 170.0;
/// The space for labels around each plot.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = 25.0;
const MOST_LABELS: usize = 16;
/// A clean sweep has an infinite gain, which is drawn at this one.
const LARGEST_GAIN: f64 = 800.0;
const GREY: &str = "#888";
const BLUE: &str = "#1565c0";

/// Points joined by a line. Generation n lies between x = n − 1 and x = n.
struct Curve {
    colour: &'static str,
    points: Vec<(f64, f64)>,
}

pub(super) fn draw(state: &State) -> String {
    let value = losses(state, |epoch| [epoch.training_value, epoch.validation_value]);
    let policy = losses(state, |epoch| [epoch.training_policy, epoch.validation_policy]);
    let panels = [
        ("Value loss by epoch: training in grey, validation in blue", 4, value),
        ("Policy loss by epoch: training in grey, validation in blue", 3, policy),
        ("Elo over the best network before, with its 95% interval: promoted in blue", 0, gains(state)),
    ];
    let generations = state.generations.iter().filter(|generation| !generation.epochs.is_empty()).count();
    let height = PANEL_HEIGHT * panels.len() as f64;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' \
         font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    for (index, (title, decimals, curves)) in panels.iter().enumerate() {
        let (top, plot) = (PANEL_HEIGHT * index as f64, plot(curves, generations.max(1), *decimals));
        svg += &format!(
            "<g transform='translate(0 {top})'>\n<text x='{LEFT}' y='20'>{title}</text>\n{plot}</g>\n"
        );
    }
    svg + "</svg>\n"
}

fn losses(state: &State, pick: fn(&Epoch) -> [f64; 2]) -> Vec<Curve> {
    let mut curves = Vec::new();
    for generation in &state.generations {
        let x = |index: usize| {
            generation.number as f64 - 1.0 + (index as f64 + 0.5) / generation.epochs.len() as f64
        };
        for (kind, colour) in [GREY, BLUE].into_iter().enumerate() {
            let points =
                generation.epochs.iter().enumerate().map(|(index, epoch)| (x(index), pick(epoch)[kind]));
            // A loss of zero means that there was nothing to validate on.
            curves.push(Curve { colour, points: points.filter(|&(_, loss)| loss > 0.0).collect() });
        }
    }
    curves
}

fn gains(state: &State) -> Vec<Curve> {
    let tested = state.generations.iter().filter(|generation| generation.test.total().pairs() > 0);
    let bars = tested.map(|generation| {
        let (pairs, x) = (generation.test.total(), generation.number as f64 - 0.5);
        let [low, high] = pairs.elo_interval();
        let points = [low, pairs.elo(), high].map(|elo| (x, elo.clamp(-LARGEST_GAIN, LARGEST_GAIN))).into();
        Curve { colour: if generation.stage == Stage::Promoted { BLUE } else { GREY }, points }
    });
    bars.collect()
}

fn plot(curves: &[Curve], generations: usize, decimals: usize) -> String {
    let values = || curves.iter().flat_map(|curve| &curve.points).map(|&(_, y)| y);
    let (Some(low), Some(high)) = (values().reduce(f64::min), values().reduce(f64::max)) else {
        return String::new();
    };
    let across = |x: f64| LEFT + (WIDTH - LEFT - RIGHT) * x / generations as f64;
    let down = |y: f64| TOP + (PANEL_HEIGHT - TOP - BOTTOM) * (high - y) / (high - low).max(f64::EPSILON);
    let mut svg = String::new();
    for value in [low, high].into_iter().chain((low < 0.0 && 0.0 < high).then_some(0.0)) {
        let (x, y, end) = (LEFT - 6.0, down(value), WIDTH - RIGHT);
        svg += &format!("<path d='M{LEFT} {y:.1}H{end}' stroke='#ddd'/>\n");
        svg += &format!("<text x='{x}' y='{y:.1}' dy='4' text-anchor='end'>{value:.decimals$}</text>\n");
    }
    for number in (1..=generations).step_by(generations.div_ceil(MOST_LABELS)) {
        let (x, y) = (across(number as f64 - 0.5), PANEL_HEIGHT - 6.0);
        svg += &format!("<text x='{x:.1}' y='{y}' text-anchor='middle'>{number}</text>\n");
    }
    for Curve { colour, points } in curves {
        let mut line = String::new();
        for (x, y) in points.iter().map(|&(x, y)| (across(x), down(y))) {
            line += &format!("{x:.1},{y:.1} ");
            svg += &format!("<circle cx='{x:.1}' cy='{y:.1}' r='2' fill='{colour}'/>\n");
        }
        svg += &format!("<polyline points='{line}' fill='none' stroke='{colour}'/>\n");
    }
    svg
}
