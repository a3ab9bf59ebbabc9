//! Seeded property tests: the fast path against slow oracles that know only the plain rules.

mod board;
mod fouls;
mod fours;
mod links;
mod network;
mod threats;

use fastrand::Rng;

use crate::rules::{Cell, Ending, Game, Outcome, Point, Position, Rule, Side, Size, Variant};

/// An unfinished game of up to `stones` moves. Most stand in line with the mover's others, to make threats.
pub(crate) fn random_game(rng: &mut Rng, rule: Rule, size: Size, stones: usize) -> Position {
    let mut position = Position::new(Variant::Gomoku(rule), size).unwrap();
    for _ in 0..4 * stones {
        let own =
            position.stones().iter().filter(|&&point| position.cell(point) == Cell::Stone(position.turn()));
        let near =
            rng.choice(own.copied().collect::<Vec<_>>()).filter(|_| rng.u8(..4) > 0).and_then(|stone| {
                size.step(stone, crate::rules::grid::DIRECTIONS[rng.usize(..4)], rng.i32(-3..=3))
            });
        let point = near.unwrap_or(Point::new(rng.u8(..size.width), rng.u8(..size.height)));
        if position.stones().len() < stones && matches!(position.place(point), Ok(Some(_))) {
            position.take_back();
        }
    }
    position
}

/// `count` games under each rule, on boards whose sides are in `sides`, filled to a share in `percent`.
pub(crate) fn random_games(
    count: u64,
    sides: std::ops::RangeInclusive<u8>,
    percent: std::ops::Range<usize>,
) -> impl Iterator<Item = (Rule, Position, Rng)> {
    (0..count).flat_map(|seed| Rule::ALL.map(|rule| (rule, seed))).map(move |(rule, seed)| {
        let mut rng = Rng::with_seed(seed << 8 | u64::from(rule.bits()));
        let size = Size::new(rng.u8(sides.clone()), rng.u8(sides.clone()));
        let stones = size.cells() * rng.usize(percent.clone()) / 100;
        (rule, random_game(&mut rng, rule, size, stones), rng)
    })
}

/// By brute force, whether the side to move wins within `plies`.
fn wins_within(position: &mut Position, plies: usize) -> bool {
    let points: Vec<Point> = position.open_points().collect();
    // Fast wins first, which is much quicker when there is one.
    (1..=plies).any(|plies| (plies % 2 == 1) && points.iter().any(|&point| wins_by(position, point, plies)))
}

/// Whether the side to move wins within `plies` by playing `point`, whatever the reply.
fn wins_by(position: &mut Position, point: Point, plies: usize) -> bool {
    let side = position.turn();
    let wins = match position.place(point).unwrap() {
        Some(ending) => ending == Ending::Row(side),
        None => {
            plies > 1
                && position
                    .open_points()
                    .collect::<Vec<_>>()
                    .iter()
                    .all(|&reply| loses_by(position, reply, plies - 1))
        }
    };
    position.take_back();
    wins
}

/// Whether the side to move loses within `plies` by playing `point`.
fn loses_by(position: &mut Position, point: Point, plies: usize) -> bool {
    let side: Side = position.turn();
    position.play(point);
    let loses = match position.outcome() {
        Some(outcome) => outcome == Outcome::Win(!side),
        None => wins_within(position, plies - 1),
    };
    position.take_back();
    loses
}

/// What a failed assertion prints: enough to set the position up again.
pub(crate) fn describe(position: &Position) -> String {
    format!(
        "{} on {}: {}",
        position.variant(),
        position.size(),
        crate::rules::notation::pos(position.stones())
    )
}
