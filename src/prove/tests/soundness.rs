//! Seeded attacks on the checker: spoiled proofs, and extra stones that a zone calls harmless.

use fastrand::Rng;

use super::brute_force::strategy_wins;
use super::{Bench, random_claims};
use crate::proof::encoding::{Encoder, decode};
use crate::proof::{Answer, Claim, NodeId, Proof, Strategy};
use crate::prove::job::Finding;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Cell, Point, Position, Rule, Size, Variant};
use crate::search::Stop;
use crate::verify::{Board, Zone, verify};

const BOARDS: [Size; 2] = [Size::square(6), Size::square(7)];

fn bytes_of(Proof { claim, strategy }: &Proof) -> Vec<u8> {
    let (mut bytes, size) = (Vec::new(), claim.position.size());
    claim.write(&mut bytes).unwrap();
    Encoder::new(&mut bytes, size).strategy(strategy, strategy.root(), Symmetry::identity(size)).unwrap();
    bytes
}

/// The same proof, with `change` made to the answers of one node.
fn with_changed_node(
    proof: &Proof,
    rng: &mut Rng,
    change: impl Fn(&mut Vec<Answer>, usize, &mut Rng),
) -> Vec<u8> {
    let (mut strategy, mut names) = (Strategy::default(), vec![NodeId::LEAF]);
    let chosen = rng.u32(1..=proof.strategy.root().0);
    for node in 1..=proof.strategy.root().0 {
        let renamed = |answer: &Answer| Answer { next: names[answer.next.index()], ..*answer };
        let mut answers: Vec<Answer> = proof.strategy.answers(NodeId(node)).iter().map(renamed).collect();
        if node == chosen {
            let place = rng.usize(..answers.len());
            change(&mut answers, place, rng);
        }
        names.push(strategy.add(&answers));
    }
    let is_emptied = names.last() == Some(&NodeId::LEAF);
    bytes_of(&Proof {
        claim: proof.claim.clone(),
        strategy: if is_emptied { Strategy::default() } else { strategy },
    })
}

fn spoiled(proof: &Proof, rng: &mut Rng) -> Option<Vec<u8>> {
    let (position, mut bytes) = (&proof.claim.position, bytes_of(proof));
    let any_point = |rng: &mut Rng| rng.choice(Vec::from_iter(position.open_points())).unwrap();
    let claiming = |variant, size, moves: &[Point]| {
        let claim = Claim::new(Position::from_moves(variant, size, moves).ok()?, proof.claim.winner).ok()?;
        Some(bytes_of(&Proof { claim, strategy: proof.strategy.clone() }))
    };
    let (variant, size, mut moves) = (position.variant(), position.size(), position.stones().to_vec());
    Some(match rng.u8(..8) {
        0 | 1 => with_changed_node(proof, rng, |answers, place, _| _ = answers.remove(place)),
        2 => with_changed_node(proof, rng, |answers, place, rng| answers[place].play = any_point(rng)),
        3 => claiming(Variant::Gomoku(rng.choice(Rule::ALL)?), size, &moves)?,
        4 => claiming(variant, Size::square(size.width + 1), &moves)?,
        5 => {
            *rng.choice(moves.iter_mut())? = any_point(rng);
            claiming(variant, size, &moves)?
        }
        6 => bytes[..rng.usize(..bytes.len())].to_vec(),
        _ => {
            *rng.choice(bytes.iter_mut().rev().take(3 * proof.strategy.all_answers().len()))? ^=
                1 << rng.u8(..6);
            bytes
        }
    })
}

#[test]
fn no_spoiled_proof_is_accepted_unless_it_is_still_sound() {
    let (mut bench, mut rng) = (Bench::new(), Rng::with_seed(1));
    let (mut unreadable, mut unsound, mut accepted) = (0, 0, 0);
    for claim in random_claims(100, &BOARDS, 11..=18) {
        let Some(proof) = bench.prove(&claim, 3000, 40).1.filter(|it| it.strategy.all_answers().len() > 1)
        else {
            continue;
        };
        for bytes in (0..80).filter_map(|_| spoiled(&proof, &mut rng)) {
            let Ok(changed) = Proof::from_bytes(&bytes) else {
                unreadable += 1;
                continue;
            };
            let verified = verify(&changed);
            let wins = strategy_wins(&changed, verified.as_ref().map_or(usize::MAX, |it| it.plies));
            assert!(verified.is_err() || wins != Some(false), "{changed:?}");
            unsound += usize::from(wins == Some(false));
            accepted += usize::from(verified.is_ok() && wins == Some(true));
        }
    }
    assert!(unreadable > 500 && unsound > 2000 && accepted > 500, "{unreadable} {unsound} {accepted}");
}

/// The checker's zone of a strategy for the winner to move, worked out again from its parts.
fn zone_by_the_checker(
    board: &mut Board,
    claim: &Claim,
    strategy: &Strategy,
    answer: Option<&Answer>,
) -> Zone {
    let Some(&Answer { play, next, .. }) = answer else { return board.zone_of_five().unwrap() };
    let mut zone = board.zone_of_move(play).unwrap();
    board.set(play, Cell::Stone(claim.winner));
    let answer_to = |reply| strategy.answers(next).iter().find(|answer| answer.reply == reply);
    let pass = match answer_to(None) {
        None => board.zone_of_five().unwrap_or(Zone::new(claim.position.size(), 0)),
        answer => zone_by_the_checker(board, claim, strategy, answer),
    };
    zone.merge(&pass.before_pass());
    for reply in Vec::from_iter(board.grid().empty_points().filter(|&point| pass.contains(point))) {
        if let Some(points) = board.points_of_foul(reply) {
            zone.reserve(points);
            continue;
        }
        board.set(reply, Cell::Stone(!claim.winner));
        zone.merge(&zone_by_the_checker(board, claim, strategy, answer_to(Some(reply))));
        board.set(reply, Cell::Empty);
    }
    board.set(play, Cell::Empty);
    zone
}

#[test]
fn the_solvers_zones_are_the_checkers_and_tolerate_what_they_say() {
    let (mut bench, mut rng, mut tried) = (Bench::new(), Rng::with_seed(2), [0; 5]);
    let large = [Size::new(20, 19)];
    let claims = random_claims(60, &BOARDS, 14..=26).chain(random_claims(10, &large, 310..=340));
    for Claim { position, .. } in claims {
        let (size, claim) = (position.size(), Claim { winner: position.turn(), position });
        let Finding::Won { strategy, tolerances } =
            bench.solver(&claim).solve(&claim.position, 500, &Stop::default())
        else {
            continue;
        };
        let (strategy, mut board) =
            (decode(&strategy, size).unwrap(), Board::new(&claim.position, claim.winner));
        let zone =
            zone_by_the_checker(&mut board, &claim, &strategy, strategy.answers(strategy.root()).first());
        assert_eq!(zone.tolerances(), tolerances, "{claim:?}");
        for _ in (0..8).filter(|_| size.width < 8) {
            let mut cells: Vec<_> = size.points().map(|point| (point, claim.position.cell(point))).collect();
            let mut added = 0;
            // The stone with the k-th least tolerance needs one of k or more, and the least that will do is the hardest test.
            for least in 1..=Zone::MOST {
                let fits = |&index: &usize| {
                    cells[index].1 == Cell::Empty && (least..=least + 1).contains(&tolerances[index])
                };
                let Some(index) = rng.choice(Vec::from_iter((0..cells.len()).filter(fits))) else { continue };
                (cells[index].1, added) = (Cell::Stone(!claim.winner), added + 1);
            }
            let position =
                Position::from_diagram(claim.position.variant(), size, &cells, claim.winner).unwrap();
            let wins = strategy_wins(
                &Proof { claim: Claim { position, ..claim }, strategy: strategy.clone() },
                usize::MAX,
            );
            assert_ne!(wins, Some(false), "{claim:?} {cells:?}");
            tried[added] += usize::from(wins.is_some());
        }
    }
    assert!(tried[2..].iter().all(|&count| count > 50), "{tried:?}");
}

#[test]
fn no_file_makes_the_reader_recurse_or_allocate_without_bound() {
    let size = Size::square(15);
    let error = |bytes: &[u8]| decode(bytes, size).unwrap_err().to_string();
    assert!(error(&[2, 0, 1].repeat(1_000_000)).contains("more moves than the board has cells"));
    assert!(error(&[0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]).contains("cut short"));
    assert!(error(&[0xff; 20]).contains("more than eight bytes"));
    assert!(error(&[2, 0, 1, 1]).contains("before its first"));
}
