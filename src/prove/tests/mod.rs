//! The prover and the checker against brute force, which tries every reply at every turn.

mod books;
mod brute_force;
mod drawn;
mod soundness;

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;

use super::job::{Finding, position_after};
use super::solver::Solver;
use super::tree::{Outcome, Place, Selected, Selection, Tree};
use crate::gomoku::nnue::Network;
use crate::proof::encoding::decode;
use crate::proof::{Claim, Proof};
use crate::rules::grid::DIRECTIONS;
use crate::rules::scatter::point_near;
use crate::rules::{Cell, Point, Position, Rule, Setting, Side, Size};
use crate::search::Stop;
use crate::verify::verify;
use brute_force::Oracle;

/// Proves claims in memory. Its solvers last, since each takes a while to make.
struct Bench {
    network: Arc<Network>,
    solvers: HashMap<(Rule, Size, Side), Solver>,
}

impl Bench {
    fn new() -> Bench {
        Bench { network: Network::embedded(), solvers: HashMap::new() }
    }

    fn solver(&mut self, claim: &Claim) -> &mut Solver {
        let (rule, size) = (claim.setting().rule(), claim.position.size());
        self.solvers.retain(|key, _| (key.0, key.1) == (rule, size));
        let new = || Solver::new(&self.network, rule, claim.winner, 1 << 20);
        self.solvers.entry((rule, size, claim.winner)).or_insert_with(new)
    }

    /// With few `nodes` for each of at most so many `jobs`, the upper tree does most of the work.
    fn prove(&mut self, claim: &Claim, nodes: u64, jobs: usize) -> (Outcome, Option<Proof>) {
        let (mut tree, mut strategies, solver) = (Tree::new(claim.clone()), Vec::new(), self.solver(claim));
        let selection = Selection { book: None, keeps_to_book: false, shard: (0, 1) };
        while strategies.len() < jobs
            && let Selected::Job(index) = tree.select(Tree::ROOT, selection)
        {
            let (line, offset) = (tree.line(index), strategies.len() as u64);
            let finding = solver.run(&position_after(claim, &line), [nodes; 2], &Stop::default());
            strategies.push(if let Finding::Won { strategy, .. } = &finding {
                strategy.clone()
            } else {
                Vec::new()
            });
            tree.record(&line, finding, Place { file: 0, offset }).unwrap();
        }
        let proof = (tree.outcome(Tree::ROOT) == Outcome::Proved).then(|| {
            let mut bytes = Vec::new();
            tree.write_proof(&mut bytes, |place| Ok(strategies[place.offset as usize].clone())).unwrap();
            // The file's first line could not name a diagram.
            let (_, strategy) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1);
            Proof { claim: claim.clone(), strategy: decode(strategy, claim.position.size()).unwrap() }
        });
        (tree.outcome(Tree::ROOT), proof)
    }
}

/// `count` claims for each rule and each of `sizes`, with so many `empty` cells.
fn random_claims(
    count: u64,
    sizes: &[Size],
    empty: std::ops::RangeInclusive<usize>,
) -> impl Iterator<Item = Claim> {
    let boards = Rule::ALL.into_iter().flat_map(move |rule| sizes.iter().map(move |&size| (rule, size)));
    boards.flat_map(move |(rule, size)| {
        let (mut rng, empty) =
            (Rng::with_seed(u64::from(rule.bits()) << 16 | size.cells() as u64), empty.clone());
        let positions = std::iter::repeat_with(move || {
            let cells = rng.usize(empty.clone());
            let position = random_position(&mut rng, Setting::gomoku(rule, size).unwrap(), cells)?;
            let winner = if rng.u8(..4) == 0 { !position.turn() } else { position.turn() };
            Some(Claim::new(position, winner).unwrap())
        });
        positions.flatten().take(count as usize)
    })
}

/// A game with so many `empty` cells, in which the sides make threes where they can, and seldom a four.
///
/// The cells that stay empty are chosen first, mostly in a few windows, since a full board has no other room for a five.
fn random_position(rng: &mut Rng, setting: Setting, empty: usize) -> Option<Position> {
    let (size, mut position) = (setting.size(), setting.empty_position());
    let mut plan: HashMap<Point, Option<Side>> = HashMap::new();
    let (favoured, middle) =
        (Side::after(size.cells() - empty), point_near(size.centre(), size.width / 2, size, rng));
    for _ in 0..40 {
        let (first, direction) = (point_near(middle, 4, size, rng), DIRECTIONS[rng.usize(..4)]);
        let mut window: Vec<Point> = (0..5).filter_map(|steps| size.step(first, direction, steps)).collect();
        let side = if rng.u8(..4) == 0 { !favoured } else { favoured };
        let gaps = plan.values().filter(|side| side.is_none()).count();
        if window.len() == 5
            && gaps + 3 <= empty
            && window.iter().all(|point| plan.get(point) != Some(&Some(!side)))
        {
            rng.shuffle(&mut window);
            let stones = [2, 3, 3][rng.usize(..3)];
            (0..)
                .zip(window)
                .for_each(|(place, point)| _ = plan.entry(point).or_insert((place < stones).then_some(side)));
        }
    }
    let mut points: Vec<Point> = size.points().collect();
    rng.shuffle(&mut points);
    while position.empty_cells() > empty {
        let (side, allows_four) = (position.turn(), rng.u8(..40) == 0);
        points.sort_by_key(|point| {
            plan.get(point).map_or(1, |&planned| if planned == Some(side) { 0 } else { 2 })
        });
        let place = points.iter().position(|&point| {
            let is_quiet =
                position.place(point) == Ok(None) && (allows_four || !makes_four(&position, point, side));
            is_quiet || position.take_back().is_none()
        })?;
        points.remove(place);
    }
    Some(position)
}

fn makes_four(position: &Position, stone: Point, side: Side) -> bool {
    DIRECTIONS.into_iter().any(|direction| {
        let cell = |steps| position.size().step(stone, direction, steps).map(|point| position.cell(point));
        (-4..=4).map(cell).collect::<Vec<_>>().windows(5).any(|window| {
            let count = |wanted| window.iter().filter(|&&cell| cell == Some(wanted)).count();
            count(Cell::Stone(side)) == 4 && count(Cell::Empty) == 1
        })
    })
}

const SMALL_BOARDS: [Size; 4] = [Size::square(5), Size::square(6), Size::square(7), Size::new(7, 5)];

#[test]
fn the_prover_and_the_checker_agree_with_brute_force() {
    let (mut bench, mut proved) = (Bench::new(), HashMap::new());
    for (number, claim) in random_claims(200, &SMALL_BOARDS, 4..=10).enumerate() {
        let nodes = if claim.position.empty_cells() <= 7 { [2, 30, 100_000][number % 3] } else { 100_000 };
        let (outcome, proof) = bench.prove(&claim, nodes, usize::MAX);
        let wins = Oracle::default().wins(&mut claim.position.clone(), claim.winner);
        assert_eq!(outcome, if wins { Outcome::Proved } else { Outcome::Disproved }, "{claim:?}");
        if let Some(proof) = proof {
            let plies = verify(&proof).unwrap_or_else(|hole| panic!("{hole:?} in {claim:?}")).plies;
            assert_eq!(brute_force::strategy_wins(&proof, plies), Some(true), "{claim:?}");
            *proved.entry(claim.setting().rule()).or_insert(0) += usize::from(plies > 2);
        }
    }
    assert!(Rule::ALL.iter().all(|rule| proved[rule] >= 10), "{proved:?}");
}

#[test]
fn the_checker_accepts_the_longer_proofs_of_open_positions() {
    let (mut bench, mut long) = (Bench::new(), 0);
    let boards = [(Size::square(9), 62..=72), (Size::new(17, 18), 270..=290)];
    for (size, empty) in boards {
        for (number, claim) in random_claims(25, &[size], empty).enumerate() {
            let Some(proof) = bench.prove(&claim, [40, 3000][number % 2], [150, 20][number % 2]).1 else {
                continue;
            };
            long +=
                usize::from(verify(&proof).unwrap_or_else(|hole| panic!("{hole:?} in {claim:?}")).plies > 8);
        }
    }
    assert!(long >= 15, "{long}");
}

#[test]
fn nothing_wins_on_the_empty_small_boards() {
    let mut bench = Bench::new();
    for (rule, side) in Rule::ALL.into_iter().flat_map(|rule| [(rule, 6), (rule, 7)]) {
        let position = Setting::gomoku(rule, Size::square(side)).unwrap().empty_position();
        assert_ne!(bench.prove(&Claim::new(position, Side::Black).unwrap(), 1000, 30).0, Outcome::Proved);
    }
}
