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
        simd.mul_high(a, simd.clamp(b, simd.splat([-i16::MAX; 2]), simd.splat([i16::MAX; 2]))),
        simd.shift_left::<3>(a),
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
fn a_list_has_the_set_bits_in_order_however_wide_the_rows_are() {
    let (mut rng, mut indexes) = (fastrand::Rng::with_seed(1), [0; LANES * LANES]);
    for width in 1..=LANES {
        let rows = [0; LANES].map(|_| [rng.u32(..), !0][rng.usize(..2)] >> (LANES - width));
        let expected =
            (0..(LANES * LANES) as u16).filter(|&at| rows[usize::from(at) / LANES] >> (at % 32) & 1 == 1);
        let count = Portable.list(&rows, &mut indexes);
        assert_eq!(indexes[..count], Vec::from_iter(expected));
    }
}

#[test]
fn every_instruction_set_agrees_with_the_portable_path() {
    for set in InstructionSet::to_compare() {
        for seed in 0..500 {
            assert_eq!(with_simd!(set, |simd| results(simd, seed)), results(Portable, seed), "{set} {seed}");
        }
    }
}
