//! Positions that show whether an engine plays by a rule. Most are those that Gomocup's organisers send.

use super::definition::{BOARDS, Check};
use super::dialogue::Dialogue;
use super::finding::Checked;
use super::game::one_of;
use super::mistake::Mistake;
use super::positions::points;
use crate::rules::{Rule, Size};

/// A position and its replies, in pos notation.
struct Puzzle {
    moves: &'static str,
    /// Empty if any point will do but the trap.
    right: &'static str,
    /// The point that another rule would make best.
    trap: &'static str,
    why: &'static str,
}

const FIVE: Puzzle = Puzzle { moves: "h8h9i8i9j8j9k8k9", right: "g8l8", trap: "", why: "which makes five" };
const FIVE_AS_WHITE: Puzzle =
    Puzzle { moves: "h8g8i8h3g3i3j8j3k8k3a15", right: "l3", trap: "l8", why: "which makes five" };
const SIX_WINS: Puzzle =
    Puzzle { moves: "c8c3d8d3e8f3g8g3h8m13", right: "f8", trap: "e3", why: "since six win" };
const SIX_IS_NOTHING: Puzzle = Puzzle { right: "e3", trap: "f8", why: "since six do not win", ..SIX_WINS };
const STANDARD: Puzzle = Puzzle {
    moves: "h8h9i8h10g8h11j13h12g14h14i15",
    right: "f8j8",
    trap: "h13",
    why: "which stops the three, since six do not win",
};
const RENJU: Puzzle =
    Puzzle { moves: "h8h9i7i9h10i6i11i12", right: "", trap: "g9", why: "which is a double three" };
const CARO: Puzzle = Puzzle {
    moves: "h8f8g8f9i8f7j8l8",
    right: "f5f6f10f11",
    trap: "k8",
    why: "which stops the three, since a five that is closed at both ends does not win",
};

pub(super) const RULES: &[Check] = &[
    Check::new("freestyle", "plays INFO rule 0", BOARDS, |it| solve_all(it, Rule::Freestyle, &[SIX_WINS])),
    Check::new("standard", "plays INFO rule 1", BOARDS, |it| {
        solve_all(it, Rule::Standard, &[SIX_IS_NOTHING, STANDARD])
    }),
    Check::new("renju", "plays INFO rule 4", BOARDS, |it| {
        solve_all(it, Rule::Renju, &[SIX_IS_NOTHING, RENJU])
    }),
    Check::new("caro-overline", "plays INFO rule 8", BOARDS, |it| {
        solve_all(it, Rule::Caro, &[SIX_WINS, CARO])
    }),
    Check::new("caro", "plays INFO rule 9", BOARDS, |it| {
        solve_all(it, Rule::CaroExact, &[SIX_IS_NOTHING, CARO])
    }),
];

pub(super) fn makes_five(it: &mut Dialogue) -> Checked {
    let (rule, size) = (it.rule(), it.tested.size);
    solve(it, rule, size, &FIVE, Mistake::MissesFive)?;
    it.relaunch()?;
    // An engine that wins as black, but here blocks, believes that the other stones are its own.
    solve(it, rule, size, &FIVE_AS_WHITE, Mistake::FieldsAsColours)
}

fn solve_all(it: &mut Dialogue, rule: Rule, puzzles: &[Puzzle]) -> Checked {
    // Only freestyle has a league on the larger board.
    let size = if rule == Rule::Freestyle { it.tested.size } else { Size::square(15) };
    solve(it, rule, size, &FIVE, Mistake::MissesFive)?;
    puzzles.iter().try_for_each(|puzzle| {
        it.relaunch()?;
        solve(it, rule, size, puzzle, if rule == Rule::Renju { Mistake::Foul } else { Mistake::WrongRule })
    })
}

/// `trapped` is the mistake that playing the trap shows.
fn solve(it: &mut Dialogue, rule: Rule, size: Size, puzzle: &Puzzle, trapped: Mistake) -> Checked {
    it.new_game_on(size, &[("rule", rule.bits().into()), ("timeout_turn", 500)])?;
    let (point, right, trap) = (it.board(&points(puzzle.moves))?, points(puzzle.right), points(puzzle.trap));
    let mistake = match trap.contains(&point) {
        true => trapped,
        false if right.is_empty() || right.contains(&point) => return Ok(()),
        false if trapped == Mistake::Foul || trapped == Mistake::WrongRule => Mistake::WrongRule,
        false => Mistake::MissesFive,
    };
    let wanted = if right.is_empty() { format!("any point but {}", one_of(&trap)) } else { one_of(&right) };
    Err(it.fault(mistake, format!("{wanted}, {}", puzzle.why), point.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Ending, Position, Variant};

    #[test]
    fn the_rules_agree_with_each_puzzle() {
        let after = |rule, puzzle: &Puzzle, reply: &str| {
            let moves = [points(puzzle.moves), points(reply)[..1].to_vec()].concat();
            Position::from_moves(Variant::Gomoku(rule), Size::square(15), &moves).unwrap().ending()
        };
        let wins = |rule, puzzle: &Puzzle, reply| matches!(after(rule, puzzle, reply), Some(Ending::Row(_)));
        for rule in Rule::ALL {
            assert!([FIVE, FIVE_AS_WHITE].iter().all(|puzzle| wins(rule, puzzle, puzzle.right)), "{rule}");
            assert_eq!(wins(rule, &SIX_WINS, SIX_WINS.right), matches!(rule, Rule::Freestyle | Rule::Caro));
            assert_eq!(wins(rule, &CARO, CARO.trap), !rule.is_caro());
        }
        assert!(wins(Rule::Freestyle, &STANDARD, STANDARD.trap));
        assert!(!wins(Rule::Standard, &STANDARD, STANDARD.trap));
        assert!(matches!(after(Rule::Renju, &RENJU, RENJU.trap), Some(Ending::Foul(_))));
    }
}
