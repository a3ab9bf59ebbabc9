//! Which first moves an analysis considers, and what it looks for.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use crate::rules::notation::{Notation, is_separator, parse_coordinates, parse_move, parse_points};
use crate::rules::opening::Opening;
use crate::rules::symmetry::Keys;
use crate::rules::{Point, Position, Variant};

/// By default, an analysis looks for the best of all moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    /// If there are any, no other move is considered.
    pub only: Vec<Point>,
    /// These are left out, with the moves that mirror them.
    pub excluded: Vec<Point>,
    /// As it stands at the position.
    pub opening: Option<Opening>,
    /// Look for this many moves that leave the position most even.
    pub balance: Option<usize>,
}

impl Scope {
    /// Whether the best line's score is also the position's.
    pub fn is_complete(&self, position: &Position) -> bool {
        let allows_all = |opening: &Opening| {
            opening.fifths().is_some()
                || opening.next_points(position).len() == position.open_points().count()
        };
        self.only.is_empty() && self.excluded.is_empty() && self.opening.as_ref().is_none_or(allows_all)
    }

    /// One of each kind of the moves to consider.
    pub(super) fn points(&self, position: &Position, notation: Notation) -> Result<Vec<Point>> {
        for &point in &self.only {
            let name = || format!("{} cannot be played", notation.name(point));
            position.check(point).with_context(name)?;
            position
                .foul(point)
                .map_or(Ok(()), |foul| Err(anyhow!("it is forbidden ({foul})")))
                .with_context(name)?;
        }
        let keys = Keys::of(position);
        let kinds = |points: &[Point]| points.iter().map(|&it| keys.after(it).key()).collect::<HashSet<_>>();
        let mut points = match &self.opening {
            _ if !self.only.is_empty() => self.only.clone(),
            Some(opening) => opening.next_points(position),
            None => position.open_points().sorted().collect(),
        };
        let excluded = kinds(&self.excluded);
        points.retain(|&point| !excluded.contains(&keys.after(point).key()));
        let points = points.into_iter().unique_by(|&point| keys.after(point).key()).collect_vec();
        let is_narrowed = !self.only.is_empty() || !self.excluded.is_empty();
        ensure!(
            !is_narrowed || points.iter().any(|&it| position.foul(it).is_none()),
            "no move is left to analyse"
        );
        Ok(points)
    }
}

/// Reads some of a position's moves, such as `h9,i10` or `7,8;8,9`, or Connect Four's columns.
pub(crate) fn parse_moves(text: &str, position: &Position, notation: Notation) -> Result<Vec<Point>> {
    let (text, size) = (text.trim(), position.size());
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    match position.variant() {
        Variant::ConnectFour => {
            let words = words.flat_map(|word| word.split_inclusive(|_| size.width < 10));
            let column = |word| {
                parse_move(word, position, notation.first_row)?.context("expected columns such as 4,5")
            };
            words.map(column).collect()
        }
        _ if text.starts_with(|first: char| first.is_ascii_digit()) => parse_coordinates(text, size),
        _ => parse_points(text, size, notation.first_row),
    }
}
