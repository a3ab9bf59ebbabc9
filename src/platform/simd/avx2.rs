//! AVX2: Haswell, Zen and later, and all that Gomocup guarantees. A vector is two registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Row, Simd};

type Pair = [__m256i; 2];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

#[inline]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// Applies a two-argument intrinsic to both registers of two vectors.
macro_rules! on_both {
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let (a, b): (Pair, Pair) = ($a, $b);
        // SAFETY: this is used only in methods of `Avx2`, whose `self` proves AVX2.
        unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] }
    }};
}

impl Simd for Avx2 {
    type Narrow = Pair;
    type Wide = Pair;

    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Pair {
        cast(*row)
    }

    #[inline(always)]
    fn store(self, vector: Pair) -> Row {
        cast(vector)
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> Pair {
        // SAFETY: `self` proves AVX2.
        [unsafe { _mm256_set1_epi32(cast(pair)) }; 2]
    }

    #[inline(always)]
    fn add(self, a: Pair, b: Pair) -> Pair {
        on_both!(_mm256_add_epi16, a, b)
    }

    #[inline(always)]
    fn saturating_add(self, a: Pair, b: Pair) -> Pair {
        on_both!(_mm256_adds_epi16, a, b)
    }

    #[inline(always)]
    fn sub(self, a: Pair, b: Pair) -> Pair {
        on_both!(_mm256_sub_epi16, a, b)
    }

    #[inline(always)]
    fn clamp(self, vector: Pair, least: Pair, most: Pair) -> Pair {
        on_both!(_mm256_min_epi16, on_both!(_mm256_max_epi16, vector, least), most)
    }

    #[inline(always)]
    fn zero(self) -> Pair {
        cast([0; 16])
    }

    #[inline(always)]
    fn dot(self, sum: Pair, a: Pair, b: Pair) -> Pair {
        on_both!(_mm256_add_epi32, sum, on_both!(_mm256_madd_epi16, a, b))
    }

    #[inline(always)]
    fn activate(self, even: Pair, odd: Pair, most: i16) -> Pair {
        let (shift, most) = (cast([10; 16]), self.splat([most, 0]));
        let even = on_both!(_mm256_max_epi32, on_both!(_mm256_srav_epi32, even, shift), self.zero());
        let odd = on_both!(_mm256_max_epi32, on_both!(_mm256_srav_epi32, odd, shift), self.zero());
        let odd = on_both!(_mm256_sllv_epi32, on_both!(_mm256_min_epi32, odd, most), cast([16; 16]));
        on_both!(_mm256_or_si256, on_both!(_mm256_min_epi32, even, most), odd)
    }

    #[inline(always)]
    fn total(self, vector: Pair) -> i32 {
        cast::<_, [i32; 16]>(vector).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn max_bytes(self, a: Pair, b: Pair) -> Pair {
        on_both!(_mm256_max_epu8, a, b)
    }

    #[inline(always)]
    fn greatest_bytes(self, vector: Pair) -> [u8; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let half = _mm256_max_epu8(vector[0], vector[1]);
            let rest = _mm_max_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256::<1>(half));
            let rest = _mm_max_epu8(rest, _mm_srli_si128::<8>(rest));
            let rest = _mm_max_epu8(rest, _mm_srli_si128::<4>(rest));
            (_mm_cvtsi128_si32(_mm_max_epu8(rest, _mm_srli_si128::<2>(rest))) as u16).to_le_bytes()
        }
    }

    #[inline(always)]
    fn exceeds(self, vector: Pair, limits: [u8; 2]) -> u32 {
        let excess = on_both!(_mm256_subs_epu8, vector, self.splat([i16::from_le_bytes(limits); 2]));
        let [low, high] = on_both!(_mm256_cmpeq_epi16, excess, self.zero());
        // Packing interleaves the registers by quarters, and the permutation puts them back in order.
        // SAFETY: `self` proves AVX2.
        unsafe {
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high)))
                as u32
        }
    }
}
