//! The few vector operations that the search needs, for each instruction set.
//!
//! All three give identical results. A value of a [`Simd`] type is proof that the processor has
//! its instructions, which is what makes its methods safe to call.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
pub(crate) mod portable;

use std::fmt;

use crate::gomoku::board::square::{SQUARES, Square, SquareSet};

/// The 16-bit lanes of one vector.
pub(crate) const LANES: usize = 32;

/// One vector in memory: a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [i16; LANES]);

/// Arithmetic wraps unless its name says otherwise.
pub(crate) trait Simd: Copy + Send + Sync {
    /// 32 lanes of 16 bits.
    type Narrow: Copy;
    /// 16 lanes of 32 bits.
    type Wide: Copy;

    /// Calls `body`, compiled for this instruction set as far as it is inlined.
    fn enter<T>(self, body: impl FnOnce() -> T) -> T;

    fn load(self, row: &Row) -> Self::Narrow;
    fn store(self, vector: Self::Narrow) -> Row;
    /// `pair` in every two lanes.
    fn splat(self, pair: [i16; 2]) -> Self::Narrow;
    fn add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn saturating_add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn sub(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn clamp(self, vector: Self::Narrow, least: Self::Narrow, most: Self::Narrow) -> Self::Narrow;

    fn zero(self) -> Self::Wide;
    /// Adds to each lane of `sum` the products of its two lanes of `a` and `b`.
    fn dot(self, sum: Self::Wide, a: Self::Narrow, b: Self::Narrow) -> Self::Wide;
    /// Divides by 1,024, rounding down, clamps to `0..=most`, and takes lanes from each in turn.
    fn activate(self, even: Self::Wide, odd: Self::Wide, most: i16) -> Self::Narrow;
    fn total(self, vector: Self::Wide) -> i32;

    // These take each lane as two unsigned bytes, low and high.
    fn max_bytes(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    /// The greatest low byte, and the greatest high byte.
    fn greatest_bytes(self, vector: Self::Narrow) -> [u8; 2];
    /// Bit i says whether either byte of lane i is above its limit.
    fn exceeds(self, vector: Self::Narrow, limits: [u8; 2]) -> u32;

    /// Writes the members of `set`, which lie in its first `rows`, in order, and counts them.
    #[inline(always)]
    fn list(self, set: &SquareSet, _rows: usize, squares: &mut [Square; SQUARES]) -> usize {
        squares.iter_mut().zip(set.iter()).map(|(slot, square)| *slot = square).count()
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum InstructionSet {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl InstructionSet {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = InstructionSet> {
        let sets = [
            Some(InstructionSet::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(InstructionSet::Avx512),
        ];
        sets.into_iter().flatten()
    }
}

/// The fastest that this processor has.
impl Default for InstructionSet {
    fn default() -> InstructionSet {
        InstructionSet::available().last().expect("the portable path is always there")
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            InstructionSet::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "avx512",
        })
    }
}

/// `with_simd!(set, |simd| body)` compiles `body` for each instruction set, and runs it for `set`.
macro_rules! with_simd {
    ($set:expr, |$simd:ident| $body:expr) => {
        match $set {
            $crate::platform::simd::InstructionSet::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::simd::InstructionSet::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::simd::InstructionSet::Avx512($simd) => $body,
        }
    };
}
pub(crate) use with_simd;

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation once, on inputs that reach the extremes of each lane.
    fn results(simd: impl Simd, seed: u64) -> (Vec<Row>, Vec<u32>, Vec<Square>) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut lane = |_| [rng.i16(..), rng.i16(-300..300), i16::MIN, i16::MAX][rng.usize(..4)];
        let [a, b, c] = [0; 3].map(|_| simd.load(&Row(std::array::from_fn(&mut lane))));
        let (even, odd) = (simd.dot(simd.dot(simd.zero(), a, b), b, c), simd.dot(simd.zero(), a, c));
        let clamped = simd.clamp(a, simd.splat([0, 7]), simd.splat([256, 300]));
        let vectors = [
            simd.add(a, b),
            simd.saturating_add(a, b),
            simd.sub(a, b),
            simd.max_bytes(a, b),
            clamped,
            simd.activate(even, odd, 3584),
        ];

        let most = [rng.u8(1..), rng.u8(1..)];
        let bytes =
            simd.load(&Row(std::array::from_fn(|_| i16::from_le_bytes(most.map(|most| rng.u8(..most))))));
        let [low, high] = simd.greatest_bytes(bytes);
        let numbers =
            [simd.total(even) as u32, low.into(), high.into(), simd.exceeds(bytes, [rng.u8(..), rng.u8(..)])];

        let set: SquareSet =
            (0..rng.usize(..900)).map(|_| Square::from_index(rng.usize(..26 * 32))).collect();
        let mut squares = [Square::default(); SQUARES];
        let count = simd.list(&set, 26, &mut squares);
        (vectors.map(|vector| simd.store(vector)).into(), numbers.into(), squares[..count].into())
    }

    #[test]
    fn every_instruction_set_agrees_with_the_portable_path() {
        for (set, seed) in InstructionSet::available().flat_map(|set| (0..500).map(move |seed| (set, seed))) {
            assert_eq!(
                with_simd!(set, |simd| results(simd, seed)),
                results(portable::Portable, seed),
                "{set} {seed}"
            );
        }
    }
}
