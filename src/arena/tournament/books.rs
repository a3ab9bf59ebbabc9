//! Our own balanced openings for Gomocup's leagues. `scripts/make-openings.sh` makes them.

use crate::rules::{Point, Rule, Size, notation};

/// None for a board that no league uses.
pub(crate) fn openings(rule: Rule, size: Size) -> Vec<Vec<Point>> {
    let text = match (rule, size.width, size.height) {
        (Rule::Freestyle, 15, 15) => include_str!("../../../openings/freestyle15.txt"),
        (Rule::Freestyle, 20, 20) => include_str!("../../../openings/freestyle20.txt"),
        (Rule::Standard, 15, 15) => include_str!("../../../openings/standard15.txt"),
        (Rule::Renju, 15, 15) => include_str!("../../../openings/renju15.txt"),
        (Rule::Caro | Rule::CaroExact, 15, 15) => include_str!("../../../openings/caro15.txt"),
        _ => "",
    };
    text.lines().map(|line| notation::parse_pos(line).expect("our openings are in pos notation")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant};

    #[test]
    fn every_league_has_playable_openings() {
        for (rule, side) in Rule::ALL.map(|rule| (rule, 15)).into_iter().chain([(Rule::Freestyle, 20)]) {
            let (variant, size) = (Variant::Gomoku(rule), Size::square(side));
            assert!(openings(rule, size).len() >= 50);
            for moves in openings(rule, size) {
                assert_eq!(Position::from_moves(variant, size, &moves).unwrap().ending(), None);
            }
        }
    }
}
