//! WebAssembly's simd128, for builds that enable that target feature. A vector is four registers.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::split::{Registers, Split, intrinsics};

pub(crate) type Simd128 = Split<Simd128Registers, 4>;

pub(super) const SIMD128: Simd128 = Split(Simd128Registers);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128Registers;

impl Registers<4> for Simd128Registers {
    type Register = v128;

    intrinsics! {
        add: i16x8_add,
        saturating_add: i16x8_add_sat,
        sub: i16x8_sub,
        min: i16x8_min,
        max: i16x8_max,
        mul_high: i16x8_q15mulr_sat,
        add_wide: i32x4_add,
        products: i32x4_dot_i16x8,
        max_bytes: u8x16_max,
        saturating_sub_bytes: u8x16_sub_sat,
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> v128 {
        i32x4_splat(cast(pair))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, register: v128) -> v128 {
        i16x8_shl(register, BITS as u32)
    }

    #[inline(always)]
    fn activate(self, even: v128, odd: v128, most: i16) -> v128 {
        // Narrowing saturates to `0..=u16::MAX`, so only the upper bound is left to apply.
        let halves = u16x8_narrow_i32x4(i32x4_shr(even, 10), i32x4_shr(odd, 10));
        u16x8_min(i16x8_shuffle::<0, 4, 1, 5, 2, 6, 3, 7>(halves, halves), i16x8_splat(most))
    }

    #[inline(always)]
    fn total(self, register: v128) -> i32 {
        cast::<_, [i32; 4]>(register).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d]: [v128; 4]) -> [i32; 4] {
        let add_neighbours =
            |a, b| i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b));
        cast(add_neighbours(add_neighbours(a, b), add_neighbours(c, d)))
    }

    #[inline(always)]
    fn greatest_bytes(self, register: v128) -> [u8; 2] {
        let rest = u8x16_max(register, i64x2_shuffle::<1, 1>(register, register));
        let rest = u8x16_max(rest, u64x2_shr(rest, 32));
        u16x8_extract_lane::<0>(u8x16_max(rest, u32x4_shr(rest, 16))).to_le_bytes()
    }

    #[inline(always)]
    fn nonzero_lanes(self, [a, b, c, d]: [v128; 4]) -> u32 {
        // Narrowing saturates, so a lane that is not zero gives a byte that is not zero.
        let mask = |a, b| u32::from(i8x16_bitmask(i8x16_ne(i8x16_narrow_i16x8(a, b), i8x16_splat(0))));
        mask(a, b) | mask(c, d) << 16
    }
}
