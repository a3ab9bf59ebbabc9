//! NEON, which every 64-bit Arm processor has. A vector is four registers.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::split::{Registers, Split, intrinsics};

pub(crate) type Neon = Split<NeonRegisters, 4>;

pub(super) const NEON: Neon = Split(NeonRegisters);

#[derive(Clone, Copy, Debug)]
pub(crate) struct NeonRegisters;

impl Registers<4> for NeonRegisters {
    type Register = int16x8_t;

    intrinsics! {
        add: vaddq_s16,
        saturating_add: vqaddq_s16,
        sub: vsubq_s16,
        min: vminq_s16,
        max: vmaxq_s16,
        mul_high: vqrdmulhq_s16,
        add_wide: vaddq_s32,
        max_bytes: vmaxq_u8,
        saturating_sub_bytes: vqsubq_u8,
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> int16x8_t {
        // SAFETY: the target has NEON.
        cast(unsafe { vdupq_n_s32(cast(pair)) })
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, register: int16x8_t) -> int16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vshlq_n_s16::<BITS>(register) }
    }

    #[inline(always)]
    fn products(self, a: int16x8_t, b: int16x8_t) -> int16x8_t {
        // SAFETY: the target has NEON.
        cast(unsafe { vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)) })
    }

    #[inline(always)]
    fn activate(self, even: int16x8_t, odd: int16x8_t, most: i16) -> int16x8_t {
        // The narrowing shift saturates to `0..=u16::MAX`, so only the upper bound is left to apply.
        // SAFETY: the target has NEON.
        unsafe {
            let (even, odd) = (vqshrun_n_s32::<10>(cast(even)), vqshrun_n_s32::<10>(cast(odd)));
            let both = vzip1q_u16(vcombine_u16(even, even), vcombine_u16(odd, odd));
            cast(vminq_u16(both, vdupq_n_u16(most as u16)))
        }
    }

    #[inline(always)]
    fn total(self, register: int16x8_t) -> i32 {
        // SAFETY: the target has NEON.
        unsafe { vaddvq_s32(cast(register)) }
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d]: [int16x8_t; 4]) -> [i32; 4] {
        // SAFETY: the target has NEON.
        cast(unsafe { vpaddq_s32(vpaddq_s32(cast(a), cast(b)), vpaddq_s32(cast(c), cast(d))) })
    }

    #[inline(always)]
    fn greatest_bytes(self, register: int16x8_t) -> [u8; 2] {
        // The greatest lane has the greatest high byte, and a shift makes the low bytes high.
        let lanes: uint16x8_t = cast(register);
        // SAFETY: the target has NEON.
        unsafe { [(vmaxvq_u16(vshlq_n_u16::<8>(lanes)) >> 8) as u8, (vmaxvq_u16(lanes) >> 8) as u8] }
    }

    #[inline(always)]
    fn nonzero_lanes(self, [a, b, c, d]: [int16x8_t; 4]) -> u32 {
        // NEON cannot gather a mask. Each lane becomes a byte that holds its own bit, and three
        // rounds of adding neighbours merge every eight such bytes into one.
        let bits: uint8x16_t = cast([0x8040_2010_0804_0201_u64; 2]);
        // SAFETY: the target has NEON.
        unsafe {
            let low = vandq_u8(vuzp1q_u8(cast(vtstq_s16(a, a)), cast(vtstq_s16(b, b))), bits);
            let high = vandq_u8(vuzp1q_u8(cast(vtstq_s16(c, c)), cast(vtstq_s16(d, d))), bits);
            let pairs = vpaddq_u8(low, high);
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(cast(vpaddq_u8(fours, fours)))
        }
    }
}
