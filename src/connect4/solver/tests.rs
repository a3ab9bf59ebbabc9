use fastrand::Rng;
use rayon::ThreadPoolBuilder;

use super::*;
use crate::connect4::ConnectFour;
use crate::platform::simd::portable::Portable;
use crate::rules::{Cell, Point, Setting, Side, Size, Variant, notation};
use crate::search::best_move;

/// Odd and even heights, both word sizes, the widest, the tallest, and those that fill a word.
const SIZES: [(u8, u8); 11] =
    [(7, 6), (4, 4), (5, 5), (6, 5), (5, 6), (8, 7), (12, 4), (10, 6), (25, 4), (4, 26), (16, 7)];

/// A random diagram with `empty` cells, and seldom a win at once.
/// Random play seldom fills a large board, so this scrambles a pattern that has no rows.
fn late_position(size: Size, empty: usize, rng: &mut Rng) -> Position {
    let layout = Custom::<u128>::new(size).unwrap();
    let mut gaps = vec![0; size.width.into()];
    for _ in 0..empty {
        *rng.choice(gaps.iter_mut().filter(|gap| **gap < size.height).collect::<Vec<_>>()).unwrap() += 1;
    }
    let points: Vec<_> = size.points().filter(|point| point.y >= gaps[usize::from(point.x)]).collect();
    let cells_where =
        |chosen: fn(&&Point) -> bool| points.iter().filter(chosen).map(|&point| layout.cell(point)).sum();
    let (filled, mut black): (u128, u128) =
        (cells_where(|_| true), cells_where(|at| (at.x / 2 + at.y) % 2 == 0));
    for _ in 0..4 * points.len() {
        let flipped = black ^ layout.cell(points[rng.usize(..points.len())]);
        let is_quiet = |stones| {
            !layout.has_row(stones) && !(layout.threats(stones, filled) & layout.playable(filled)).any()
        };
        if is_quiet(flipped) && is_quiet(filled ^ flipped) {
            black = flipped;
        }
    }
    let side = |point| if (layout.cell(point) & black).any() { Side::Black } else { Side::White };
    let cells: Vec<_> = points.iter().map(|&point| (point, Cell::Stone(side(point)))).collect();
    Position::from_diagram(Variant::ConnectFour, size, &cells, Side::after(points.len())).unwrap()
}

fn solve(solver: &mut Solver, position: &Position) -> Value {
    let mut candidates = solver.candidates(position).unwrap();
    solver.find_best(position, &mut candidates).unwrap()
}

#[test]
fn every_instruction_set_finds_alpha_betas_value_in_the_same_nodes() {
    let mut rng = Rng::with_seed(1);
    let sets = [vec![InstructionSet::Portable(Portable)], InstructionSet::to_compare()].concat();
    for (width, height) in SIZES {
        let tables: Vec<_> = sets.iter().map(|&set| (set, ProofTable::new(0))).collect();
        for _ in 0..12 {
            let position = late_position(Size::new(width, height), rng.usize(1..=12), &mut rng);
            let (_, expected) = best_move(&ConnectFour::try_from(&position).unwrap(), 20).unwrap();
            let mut nodes = None;
            for &(instruction_set, ref table) in &tables {
                let mut solver = Solver { instruction_set, ..Solver::new(table) };
                let value = solve(&mut solver, &position);
                assert_eq!(value.to_score(position.empty_cells() as i32), expected, "{position:?}");
                assert_eq!(*nodes.get_or_insert(solver.nodes), solver.nodes, "{instruction_set}");
            }
        }
    }
}

#[test]
fn following_up_never_claims_too_much() {
    let (mut rng, mut claims) = (Rng::with_seed(2), [0; 2]);
    for round in 0..4_000 {
        let size = [Size::new(7, 6), Size::new(5, 5), Size::new(6, 5), Size::new(5, 7)][round % 4];
        let position = late_position(size, rng.usize(4..=12), &mut rng);
        let layout = Custom::<u64>::new(size).unwrap();
        let board = Bitboard::from_position(&layout, &position).unwrap();
        let most = follow_up::most(&layout, &board);
        if most < Value::INFINITE {
            claims[position.empty_cells() % 2] += 1;
            let (_, value) = best_move(&ConnectFour::try_from(&position).unwrap(), 20).unwrap();
            assert!(value <= most.to_score(board.empty), "{most} in {position:?}");
        }
    }
    assert!(claims.iter().all(|&count| count > 50), "{claims:?}");
}

#[test]
fn threads_agree_with_one_thread() {
    let (mut rng, pool) = (Rng::with_seed(3), ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    for size in [Size::new(7, 6), Size::new(6, 6)] {
        let [alone, shared] = [0; 2].map(|_| ProofTable::new(1 << 20));
        let (mut alone, mut team) =
            (Solver::new(&alone), Solver { helpers: Some(&pool), ..Solver::new(&shared) });
        for _ in 0..10 {
            let position = late_position(size, 28, &mut rng);
            assert_eq!(solve(&mut team, &position), solve(&mut alone, &position), "{position:?}");
        }
        assert!(alone.nodes > 10 * NODES_ALONE, "too easy to wake the helpers");
    }
}

#[test]
fn a_spent_budget_leaves_true_bounds() {
    let position = late_position(Size::new(7, 6), 32, &mut Rng::with_seed(4));
    let table = ProofTable::new(1 << 20);
    let mut solver = Solver::new(&table);
    solver.budget.nodes = Some(2_000);
    let mut candidates = solver.candidates(&position).unwrap();
    assert_eq!((solver.find_best(&position, &mut candidates), solver.nodes), (Err(Stopped), 2_000));
    solver.budget.nodes = None;
    for Candidate { column, bounds } in candidates {
        let mut after = position.clone();
        if after.place(position.landing(column).unwrap()) == Ok(None) {
            assert!((bounds.least..=bounds.most).contains(&-solve(&mut solver, &after)));
        }
    }
}

#[test]
fn the_books_deepest_lines_are_what_the_solver_finds() {
    let mut lines: Vec<_> = include_str!("../book.txt").lines().skip(1).collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
    let table = ProofTable::new(16 << 20);
    for line in &lines[..2] {
        let moves = line.split(' ').next().unwrap();
        let mirrored: String = moves.bytes().map(|digit| char::from(b'1' + (b'7' - digit))).collect();
        for moves in [moves, &mirrored] {
            let mut position = notation::parse_game(moves, Setting::classic(Variant::ConnectFour)).unwrap();
            let entry = Book::embedded().entry(&position).unwrap();
            position.place(position.landing(entry.column).unwrap()).unwrap();
            assert_eq!(-solve(&mut Solver::new(&table), &position), entry.value, "{line}");
        }
    }
}
