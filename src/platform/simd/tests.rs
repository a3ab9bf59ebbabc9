//! Every instruction set against the portable path, which defines the operations.

use std::array::from_fn;

use super::portable::Portable;
use super::{InstructionSet, LANES, Row, Simd, with_simd};

/// Random lanes, many of them small or at an extreme.
fn random_row(rng: &mut fastrand::Rng) -> Row {
    Row(from_fn(|_| [rng.i16(..), rng.i16(-300..300), i16::MIN, i16::MAX][rng.usize(..4)]))
}

/// Every operation on one vector, once.
fn results(simd: impl Simd, seed: u64) -> (Vec<Row>, Vec<u32>, Vec<u16>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let [a, b, c] = [0; 3].map(|_| simd.load(&random_row(&mut rng)));
    let (even, odd) = (simd.dot(simd.dot(simd.zero(), a, b), b, c), simd.dot(simd.zero(), a, c));
    let vectors = [
        simd.add(a, b),
        simd.saturating_add(a, b),
        simd.sub(a, b),
        simd.max(a, b),
        simd.mul_high(a, simd.max(b, simd.splat([-i16::MAX; 2]))),
        simd.shift_left::<3>(a),
        simd.shift_right::<0>(a),
        simd.shift_right::<5>(a),
        simd.max_bytes(a, b),
        simd.clamp(a, simd.splat([0, 7]), simd.splat([256, 300])),
        simd.activate(even, odd, 3584),
        simd.activate(odd, even, i16::MAX),
    ];

    let most = [rng.u8(1..), rng.u8(1..)];
    let bytes = simd.load(&Row(from_fn(|_| i16::from_le_bytes(most.map(|most| rng.u8(..most))))));
    let mut numbers = vec![simd.total(even) as u32, simd.exceeds(bytes, [rng.u8(..), rng.u8(..)])];
    numbers.extend(simd.greatest_bytes(bytes).map(u32::from));
    numbers.extend(simd.totals([even, odd, simd.dot(odd, b, b), simd.dot(even, c, c)]).map(|sum| sum as u32));

    let rows: Vec<u32> =
        (0..rng.usize(..=LANES)).map(|_| rng.u32(..) & [0, rng.u32(..), !0][rng.usize(..3)]).collect();
    let mut indexes = [0; LANES * LANES];
    let count = simd.list(&rows, &mut indexes);
    (vectors.map(|vector| simd.store(vector)).into(), numbers, indexes[..count].into())
}

#[test]
fn every_instruction_set_agrees_with_the_portable_path() {
    for set in InstructionSet::to_compare() {
        for seed in 0..500 {
            assert_eq!(with_simd!(set, |simd| results(simd, seed)), results(Portable, seed), "{set} {seed}");
        }
    }
}

/// Checks each operation on `N` vectors against plain arithmetic on each lane.
fn check_rows<const N: usize>(simd: impl Simd, rng: &mut fastrand::Rng) {
    let a: [Row; N] = from_fn(|_| random_row(rng));
    let b: [Row; N] = from_fn(|_| Row(random_row(rng).0.map(|lane| lane.max(-i16::MAX))));
    let check = |name: &str, vectors, lane: fn(i16, i16) -> i16| {
        let expected: [Row; N] = from_fn(|row| Row(from_fn(|at| lane(a[row].0[at], b[row].0[at]))));
        assert_eq!(simd.store_rows(vectors), expected, "{name} on {N} rows");
    };
    let (x, y) = (simd.load_rows(&a), simd.load_rows(&b));
    check("add", simd.add_rows(x, y), i16::wrapping_add);
    check("saturating_add", simd.saturating_add_rows(x, y), i16::saturating_add);
    check("sub", simd.sub_rows(x, y), i16::wrapping_sub);
    check("max", simd.max_rows(x, y), Ord::max);
    check("mul_high", simd.mul_high_rows(x, y), |a, b| ((i32::from(a) * i32::from(b) + 0x4000) >> 15) as i16);
    check("clamp", simd.clamp_rows(x, simd.splat([-5; 2]), simd.splat([99; 2])), |a, _| a.clamp(-5, 99));
    check("shift_left", simd.shift_left_rows::<2, N>(x), |a, _| a << 2);
    check("shift_right", simd.shift_right_rows::<15, N>(x), |a, _| a >> 15);

    let lanes = a.iter().zip(&b).flat_map(|(a, b)| a.0.into_iter().zip(b.0));
    let expected = lanes.map(|(a, b)| i32::from(a) * i32::from(b)).fold(0, i32::wrapping_add);
    assert_eq!(simd.total(simd.dot_rows(simd.zero(), x, y)), expected);
}

#[test]
fn operations_work_on_any_number_of_rows() {
    let mut rng = fastrand::Rng::with_seed(1);
    for set in InstructionSet::available().flat_map(|set| [set; 50]) {
        with_simd!(set, |simd| {
            check_rows::<1>(simd, &mut rng);
            check_rows::<2>(simd, &mut rng);
            check_rows::<3>(simd, &mut rng);
        });
    }
}
