//! Plain loops: the definition of each operation, and the path for any processor.

use std::array::from_fn;

use super::{LANES, Row, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Simd for Portable {
    type Narrow = [i16; LANES];
    type Wide = [i32; LANES / 2];

    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Self::Narrow {
        row.0
    }

    #[inline(always)]
    fn store(self, vector: Self::Narrow) -> Row {
        Row(vector)
    }

    #[inline(always)]
    fn splat(self, pair: [i16; 2]) -> Self::Narrow {
        from_fn(|lane| pair[lane % 2])
    }

    #[inline(always)]
    fn add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline(always)]
    fn saturating_add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| a[lane].saturating_add(b[lane]))
    }

    #[inline(always)]
    fn sub(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline(always)]
    fn clamp(self, vector: Self::Narrow, least: Self::Narrow, most: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| vector[lane].max(least[lane]).min(most[lane]))
    }

    #[inline(always)]
    fn zero(self) -> Self::Wide {
        [0; LANES / 2]
    }

    #[inline(always)]
    fn dot(self, sum: Self::Wide, a: Self::Narrow, b: Self::Narrow) -> Self::Wide {
        let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
        from_fn(|lane| sum[lane].wrapping_add(product(2 * lane).wrapping_add(product(2 * lane + 1))))
    }

    #[inline(always)]
    fn activate(self, even: Self::Wide, odd: Self::Wide, most: i16) -> Self::Narrow {
        from_fn(|lane| ([even, odd][lane % 2][lane / 2] >> 10).clamp(0, most.into()) as i16)
    }

    #[inline(always)]
    fn total(self, vector: Self::Wide) -> i32 {
        vector.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn greatest(self, blocks: &[[u8; 64]]) -> u8 {
        blocks.as_flattened().iter().fold(0, |greatest, &byte| greatest.max(byte))
    }

    #[inline(always)]
    fn at_least(self, block: &[u8; 64], least: u8) -> u64 {
        // The multiplication gathers the low bits of eight bytes into the top byte.
        let flags = block.map(|byte| u8::from(byte >= least));
        let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes))
    }
}
