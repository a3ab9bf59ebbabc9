//! Numbers the rows that only *tactical* cells have. Those are the sources, and the cells with a link.
//!
//! A position has few enough such cells that each evaluation can find their rows afresh.

use std::array::from_fn;

use crate::gomoku::board::Board;
use crate::gomoku::board::links::{LINK_KINDS, THREATS, by_force};
use crate::gomoku::board::shape::{Class, Force};
use crate::gomoku::board::square::Square;
use crate::platform::simd::Simd;

/// A threat is worth far less when the opponent has a greater one. So a position's *bucket* goes by how many of
/// these the opponent's greatest force reaches, and by whether the mover can make a four.
const BUCKET_FORCES: [Force; 4] = [Force::DOUBLE_THREE, Force::FOUR, Force::FOUR_THREE, Force::OPEN_FOUR];
pub(super) const BUCKETS: usize = 2 * (BUCKET_FORCES.len() + 1);

/// No link has a lower class.
const LEAST_CLASS: usize = Class::WideTwo as usize;
/// A link's *pair* is its kind without the contest: whose it is, its source's threat, and its class.
pub(super) const PAIRS: usize = 2 * THREATS * (Class::COUNT - LEAST_CLASS);

/// A force's *level* is how many of these it reaches.
const LEVEL_FORCES: [Force; 6] =
    [Force::THREE, Force::DOUBLE_THREE, Force::FOUR, Force::FOUR_THREE, Force::OPEN_FOUR, Force::FOUL];
const LEVELS: usize = LEVEL_FORCES.len() + 1;
/// By the mover's level on the source, and the opponent's.
pub(super) const SOURCE_KINDS: usize = LEVELS * LEVELS;
/// By what the move made, which is no threat, a three or a four, and by the level that it took from the other side.
pub(super) const MOVE_KINDS: usize = 3 * LEVELS;

#[inline(always)]
pub(super) fn bucket(simd: impl Simd, board: &Board) -> usize {
    static BY_FORCE: [u8; 256] = by_force(&BUCKET_FORCES, 2);
    let (greatest, us) = (board.greatest_forces(simd), board.turn());
    let has_four = greatest[us.index()] >= Force::FOUR;
    usize::from(BY_FORCE[usize::from(greatest[(!us).index()].0)]) + usize::from(has_four)
}

#[inline(always)]
pub(super) fn pair(kind: usize) -> usize {
    let first = kind / (LINK_KINDS / 2) * THREATS + kind / Class::COUNT % THREATS;
    first * (Class::COUNT - LEAST_CLASS) + (kind % Class::COUNT).saturating_sub(LEAST_CLASS)
}

#[inline(always)]
pub(super) fn source_kind(board: &Board, source: Square) -> usize {
    let us = board.turn();
    level(board.force(source, us)) * LEVELS + level(board.force(source, !us))
}

/// The opponent's last move and the mover's own, each with its kind. One that is not known counts as a quiet
/// move far away.
#[inline(always)]
pub(super) fn last_moves(board: &Board) -> [(Option<Square>, usize); 2] {
    let (moves, players) = (board.last_moves(), [!board.turn(), board.turn()]);
    from_fn(|age| {
        let player = players[age];
        let kind = |stone| {
            let [made, blocked] = [player, !player].map(|side| board.force_when_played(stone, side));
            (usize::from(made >= Force::THREE) + usize::from(made >= Force::FOUR)) * LEVELS + level(blocked)
        };
        (moves[age], moves[age].map_or(0, kind))
    })
}

#[inline(always)]
fn level(force: Force) -> usize {
    static BY_FORCE: [u8; 256] = by_force(&LEVEL_FORCES, 1);
    BY_FORCE[usize::from(force.0)].into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::portable::Portable;
    use crate::rules::notation::{parse_game, parse_pos};
    use crate::rules::{Rule, Setting, Variant};

    fn board_after(moves: &str) -> Board {
        Board::new(Rule::Freestyle, &parse_game(moves, Setting::classic(Variant::default())).unwrap())
    }

    #[test]
    fn a_move_is_known_by_what_it_made_and_blocked_at_the_time() {
        // Black makes a three and then a four, and white blocks each.
        let kinds = |moves| last_moves(&board_after(moves)).map(|(_, kind)| (kind / LEVELS, kind % LEVELS));
        assert_eq!(kinds("h8a1i8a15j8g8"), [(0, level(Force::OPEN_FOUR)), (1, 0)]);
        assert_eq!(kinds("h8a1i8a15j8g8k8l8"), [(0, level(Force::FIVE)), (2, 0)]);
        assert_eq!(last_moves(&board_after("h8"))[1], (None, 0));
    }

    #[test]
    fn buckets_and_sources_are_seen_from_the_movers_side() {
        let (facing, making) = (board_after("h8a1i8a15j8"), board_after("h8a1i8a15j8o1"));
        assert_eq!([&facing, &making].map(|board| bucket(Portable, board)), [BUCKETS - 2, 1]);
        let (source, open_four) = (parse_pos("k8").unwrap()[0].into(), level(Force::OPEN_FOUR));
        assert_eq!(
            [&facing, &making].map(|board| source_kind(board, source)),
            [open_four, open_four * LEVELS]
        );
    }

    #[test]
    fn links_share_a_pair_only_if_they_differ_in_their_contest_alone() {
        let mut kinds = [0; PAIRS];
        (0..LINK_KINDS)
            .filter(|kind| kind % Class::COUNT >= LEAST_CLASS)
            .for_each(|kind| kinds[pair(kind)] += 1);
        assert_eq!(kinds, [3; PAIRS]);
        assert_eq!(pair(LEAST_CLASS), pair(THREATS * Class::COUNT + LEAST_CLASS));
    }
}
