//! Books, played out against seeded replies.

use fastrand::Rng;

use super::Bench;
use crate::proof::Claim;
use crate::proof::book::{self, Book};
use crate::rules::notation::parse_game;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Game, Point, Position, Setting, Side, Variant};
use crate::verify::verify;

#[test]
fn a_whole_book_wins_in_time_in_any_image_and_order_of_the_stones() {
    let start = parse_game("h8a1i9o2j8", Setting::classic(Variant::default())).unwrap();
    let proof =
        Bench::new().prove(&Claim::new(start.clone(), Side::Black).unwrap(), 2000, usize::MAX).1.unwrap();
    let (verified, mut bytes, mut rng) = (verify(&proof).unwrap(), Vec::new(), Rng::with_seed(1));
    assert_eq!(book::write(&proof, &verified.plies_by_node, usize::MAX, &mut bytes).unwrap(), 0);
    let book = Book::open(&bytes).unwrap();
    for symmetry in Symmetry::all(start.variant(), start.size()).cycle().take(200) {
        let mut moves: Vec<Point> = start.stones().iter().map(|&point| symmetry.apply(point)).collect();
        let mut left = verified.plies;
        loop {
            let mut position = Position::from_moves(start.variant(), start.size(), &moves).unwrap();
            let reach = rng.u8(1..8);
            let near = position
                .open_points()
                .filter(|&point| moves.iter().any(|stone| stone.distance(point) <= reach));
            position.play(rng.choice(Vec::from_iter(near)).unwrap());
            assert_eq!(position.ending(), None);
            if super::brute_force::has_five(&position) {
                break;
            }
            moves = position.stones().to_vec();
            let other = 2 * rng.usize(..moves.len() / 2) + 1;
            moves.swap(other, position.stones().len() - 1);
            let win =
                book.win(&Position::from_moves(start.variant(), start.size(), &moves).unwrap()).unwrap();
            assert!(win.plies < left, "{moves:?}");
            Position::from_moves(start.variant(), start.size(), &[&moves[..], &win.line].concat()).unwrap();
            moves.push(win.line[0]);
            left = win.plies - 1;
        }
    }

    for _ in 0..2000 {
        let mut damaged = bytes.clone();
        (0..20).for_each(|_| damaged[bytes.len() - 1 - rng.usize(..2000)] = rng.u8(..));
        let mut position = start.clone();
        position.play(rng.choice(Vec::from_iter(start.open_points())).unwrap());
        let win = Book::open(&damaged).ok().and_then(|book| book.win(&position));
        assert!(win.is_none_or(|win| position.check(win.line[0]).is_ok()));
    }
}
