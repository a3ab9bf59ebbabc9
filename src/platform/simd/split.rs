//! Vectors for instruction sets whose registers are shorter than a [`Row`].

use bytemuck::{Pod, cast};

use super::vector::{Row, Simd};

/// `each!(N, |at| value)` is the array of `value` for `at` in `0..N`, where `N` is at least 1.
///
/// A closure would do, but only code that is inlined gets the instruction set of [`Simd::enter`].
macro_rules! each {
    ($count:expr, |$at:ident| $value:expr) => {{
        let mut $at = 0;
        let mut values = [$value; $count];
        while $at + 1 < $count {
            $at += 1;
            values[$at] = $value;
        }
        values
    }};
}

/// An instruction set in which `N` registers make one vector. Each operation works on a single
/// register, and means what its namesake in [`Simd`] does.
pub(crate) trait Registers<const N: usize>: Copy + Send + Sync {
    type Register: Pod;

    /// An instruction set that the whole program is compiled for needs nothing more than this.
    #[inline]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }

    fn splat(self, pair: [i16; 2]) -> Self::Register;
    fn add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn saturating_add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn sub(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn min(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn max(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn mul_high(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn shift_left<const BITS: i32>(self, register: Self::Register) -> Self::Register;

    /// Adds lanes of 32 bits.
    fn add_wide(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// In each lane of 32 bits, the sum of the products of its two lanes of `a` and `b`.
    fn products(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn activate(self, even: Self::Register, odd: Self::Register, most: i16) -> Self::Register;
    fn total(self, register: Self::Register) -> i32;
    fn totals(self, registers: [Self::Register; 4]) -> [i32; 4];

    fn max_bytes(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Subtracts unsigned bytes, stopping at zero.
    fn saturating_sub_bytes(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn greatest_bytes(self, register: Self::Register) -> [u8; 2];
    /// Bit i says whether lane i of a whole vector is other than zero.
    fn nonzero_lanes(self, vector: [Self::Register; N]) -> u32;
}

/// Runs each operation on all `N` registers of a vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split<R, const N: usize>(pub(super) R);

/// Defines lane-wise operations with two arguments.
macro_rules! on_each_register {
    ($($operation:ident),*) => {$(
        #[inline(always)]
        fn $operation(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
            each!(N, |at| self.0.$operation(a[at], b[at]))
        }
    )*};
}

/// Combines the registers of a vector into one.
macro_rules! fold {
    ($set:expr, $operation:ident, $vector:expr) => {{
        let mut result = $vector[0];
        for at in 1..N {
            result = $set.$operation(result, $vector[at]);
        }
        result
    }};
}

impl<R: Registers<N>, const N: usize> Simd for Split<R, N> {
    type Narrow = [R::Register; N];
    type Wide = [R::Register; N];

    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        self.0.enter(body)
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Self::Narrow {
        cast(*row)
    }

    #[inline(always)]
    fn store(self, vector: Self::Narrow) -> Row {
        cast(vector)
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> Self::Narrow {
        [self.0.splat(pair); N]
    }

    on_each_register!(add, saturating_add, sub, mul_high, max_bytes);

    #[inline(always)]
    fn clamp(self, vector: Self::Narrow, least: Self::Narrow, most: Self::Narrow) -> Self::Narrow {
        each!(N, |at| self.0.min(self.0.max(vector[at], least[at]), most[at]))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, vector: Self::Narrow) -> Self::Narrow {
        each!(N, |at| self.0.shift_left::<BITS>(vector[at]))
    }

    #[inline(always)]
    fn zero(self) -> Self::Wide {
        self.splat([0; 2])
    }

    #[inline(always)]
    fn dot(self, sum: Self::Wide, a: Self::Narrow, b: Self::Narrow) -> Self::Wide {
        each!(N, |at| self.0.add_wide(sum[at], self.0.products(a[at], b[at])))
    }

    #[inline(always)]
    fn activate(self, even: Self::Wide, odd: Self::Wide, most: i16) -> Self::Narrow {
        each!(N, |at| self.0.activate(even[at], odd[at], most))
    }

    #[inline(always)]
    fn total(self, vector: Self::Wide) -> i32 {
        self.0.total(fold!(self.0, add_wide, vector))
    }

    #[inline(always)]
    fn totals(self, vectors: [Self::Wide; 4]) -> [i32; 4] {
        self.0.totals(each!(4, |which| fold!(self.0, add_wide, vectors[which])))
    }

    #[inline(always)]
    fn greatest_bytes(self, vector: Self::Narrow) -> [u8; 2] {
        self.0.greatest_bytes(fold!(self.0, max_bytes, vector))
    }

    #[inline(always)]
    fn exceeds(self, vector: Self::Narrow, limits: [u8; 2]) -> u32 {
        let limits = self.0.splat([i16::from_le_bytes(limits); 2]);
        self.0.nonzero_lanes(each!(N, |at| self.0.saturating_sub_bytes(vector[at], limits)))
    }
}

/// Defines operations of [`Registers`] that are one intrinsic with two arguments.
macro_rules! intrinsics {
    ($($operation:ident: $intrinsic:ident,)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "WebAssembly's intrinsics are safe")]
        fn $operation(self, a: Self::Register, b: Self::Register) -> Self::Register {
            // SAFETY: `self` proves that the processor has the instruction.
            bytemuck::cast(unsafe { $intrinsic(bytemuck::cast(a), bytemuck::cast(b)) })
        }
    )*};
}
pub(super) use intrinsics;
