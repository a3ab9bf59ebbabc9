//! AVX-512 with VNNI and VBMI2: Ice Lake, Zen 4 and later. A vector is one register.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast, cast_ref};

use super::avx2::Avx2;
use super::vector::{LANES, Row, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| present).map(Avx512)
    }

    #[inline(always)]
    fn read(self, value: &impl Pod) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the cast proves that there are 64 bytes to read.
        unsafe { _mm512_loadu_si512(cast_ref::<_, [u8; 64]>(value).as_ptr().cast()) }
    }

    #[inline(always)]
    fn write<T: Pod>(self, vector: __m512i) -> T {
        let mut bytes = [0u8; 64];
        // SAFETY: `self` proves AVX-512, and there are 64 bytes to write.
        unsafe { _mm512_storeu_si512(bytes.as_mut_ptr().cast(), vector) };
        cast(bytes)
    }
}

#[inline]
#[target_feature(
    enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx512vbmi2"
)]
fn with_features<T>(body: impl FnOnce() -> T) -> T {
    body()
}

impl Simd for Avx512 {
    type Narrow = __m512i;
    type Wide = __m512i;

    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn load(self, row: &Row) -> __m512i {
        self.read(row)
    }

    #[inline(always)]
    fn store(self, vector: __m512i) -> Row {
        self.write(vector)
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_set1_epi32(cast(pair)) }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_add_epi16(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_adds_epi16(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn clamp(self, vector: __m512i, least: __m512i, most: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_min_epi16(_mm512_max_epi16(vector, least), most) }
    }

    #[inline(always)]
    fn mul_high(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_mulhrs_epi16(a, b) }
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_sll_epi16(vector, _mm_cvtsi32_si128(BITS)) }
    }

    #[inline(always)]
    fn zero(self) -> __m512i {
        self.splat([0; 2])
    }

    #[inline(always)]
    fn dot(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 with VNNI.
        unsafe { _mm512_dpwssd_epi32(sum, a, b) }
    }

    #[inline(always)]
    fn activate(self, even: __m512i, odd: __m512i, most: i16) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let (least, most) = (self.zero(), _mm512_set1_epi32(most.into()));
            let even = _mm512_min_epi32(_mm512_max_epi32(_mm512_srai_epi32::<10>(even), least), most);
            let odd = _mm512_min_epi32(_mm512_max_epi32(_mm512_srai_epi32::<10>(odd), least), most);
            _mm512_or_si512(even, _mm512_slli_epi32::<16>(odd))
        }
    }

    #[inline(always)]
    fn total(self, vector: __m512i) -> i32 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_reduce_add_epi32(vector) }
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d]: [__m512i; 4]) -> [i32; 4] {
        // Each round interleaves two registers and adds them, which halves the lanes left of each.
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let cd = _mm512_add_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let all = _mm512_add_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd));
            let half = _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64::<1>(all));
            cast(_mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256::<1>(half)))
        }
    }

    #[inline(always)]
    fn max_bytes(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_max_epu8(a, b) }
    }

    #[inline(always)]
    fn greatest_bytes(self, vector: __m512i) -> [u8; 2] {
        self.0.greatest_bytes(self.write(vector))
    }

    #[inline(always)]
    fn exceeds(self, vector: __m512i, limits: [u8; 2]) -> u32 {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let excess = _mm512_subs_epu8(vector, _mm512_set1_epi16(i16::from_le_bytes(limits)));
            _mm512_test_epi16_mask(excess, excess)
        }
    }

    #[inline(always)]
    fn list(self, rows: &[u32], indexes: &mut [u16; LANES * LANES]) -> usize {
        let mut whole_row = self.load(&Row(std::array::from_fn(|x| x as i16)));
        let mut count = 0;
        for &row in rows {
            // SAFETY: `self` proves AVX-512 with VBMI2.
            let members: [u16; LANES] = self.write(unsafe { _mm512_maskz_compress_epi16(row, whole_row) });
            indexes[count..count + LANES].copy_from_slice(&members);
            count += row.count_ones() as usize;
            whole_row = self.add(whole_row, self.splat([LANES as i16; 2]));
        }
        count
    }
}
