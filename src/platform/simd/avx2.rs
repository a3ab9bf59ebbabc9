//! AVX2: Haswell, Zen and later, and all that Gomocup guarantees. A vector is two registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::split::{Registers, Split, intrinsics};

pub(crate) type Avx2 = Split<Avx2Registers, 2>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2Registers(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Split(Avx2Registers(())))
    }
}

#[inline]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<T>(body: impl FnOnce() -> T) -> T {
    body()
}

impl Registers<2> for Avx2Registers {
    type Register = __m256i;

    intrinsics! {
        add: _mm256_add_epi16,
        saturating_add: _mm256_adds_epi16,
        sub: _mm256_sub_epi16,
        min: _mm256_min_epi16,
        max: _mm256_max_epi16,
        mul_high: _mm256_mulhrs_epi16,
        add_wide: _mm256_add_epi32,
        products: _mm256_madd_epi16,
        max_bytes: _mm256_max_epu8,
        saturating_sub_bytes: _mm256_subs_epu8,
    }

    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi32(cast(pair)) }
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, register: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_slli_epi16::<BITS>(register) }
    }

    #[inline(always)]
    fn activate(self, even: __m256i, odd: __m256i, most: i16) -> __m256i {
        let (least, most) = (self.splat([0; 2]), self.splat([most, 0]));
        // SAFETY: `self` proves AVX2.
        unsafe {
            let even = _mm256_min_epi32(_mm256_max_epi32(_mm256_srai_epi32::<10>(even), least), most);
            let odd = _mm256_min_epi32(_mm256_max_epi32(_mm256_srai_epi32::<10>(odd), least), most);
            _mm256_or_si256(even, _mm256_slli_epi32::<16>(odd))
        }
    }

    #[inline(always)]
    fn total(self, register: __m256i) -> i32 {
        cast::<_, [i32; 8]>(register).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d]: [__m256i; 4]) -> [i32; 4] {
        // Each round interleaves two registers and adds them, which halves the lanes left of each.
        // SAFETY: `self` proves AVX2.
        unsafe {
            let ab = _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let cd = _mm256_add_epi32(_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            let all = _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cd), _mm256_unpackhi_epi64(ab, cd));
            cast(_mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all)))
        }
    }

    #[inline(always)]
    fn greatest_bytes(self, register: __m256i) -> [u8; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let rest =
                _mm_max_epu8(_mm256_castsi256_si128(register), _mm256_extracti128_si256::<1>(register));
            let rest = _mm_max_epu8(rest, _mm_srli_si128::<8>(rest));
            let rest = _mm_max_epu8(rest, _mm_srli_si128::<4>(rest));
            (_mm_cvtsi128_si32(_mm_max_epu8(rest, _mm_srli_si128::<2>(rest))) as u16).to_le_bytes()
        }
    }

    #[inline(always)]
    fn nonzero_lanes(self, [low, high]: [__m256i; 2]) -> u32 {
        let zero = self.splat([0; 2]);
        // Packing interleaves the registers by quarters, and the permutation puts them back in order.
        // SAFETY: `self` proves AVX2.
        unsafe {
            let zeros = _mm256_packs_epi16(_mm256_cmpeq_epi16(low, zero), _mm256_cmpeq_epi16(high, zero));
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(zeros)) as u32
        }
    }
}
