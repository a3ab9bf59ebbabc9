//! Plain loops: the definition of each operation, and the path for any processor.

use super::vector::{LANES, Row, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

/// `std::array::from_fn`, in a form that is sure to be inlined and is quick to compile.
#[inline(always)]
pub(crate) fn from_fn<T: Copy + Default, const N: usize>(lane: impl Fn(usize) -> T) -> [T; N] {
    let mut lanes = [T::default(); N];
    let mut at = 0;
    while at < N {
        lanes[at] = lane(at);
        at += 1;
    }
    lanes
}

impl Simd for Portable {
    type Narrow = [i16; LANES];
    type Wide = [i32; LANES / 2];

    #[inline]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }

    #[inline]
    fn load(self, row: &Row) -> Self::Narrow {
        row.0
    }

    #[inline]
    fn store(self, vector: Self::Narrow) -> Row {
        Row(vector)
    }

    #[inline]
    fn splat(self, pair: [i16; 2]) -> Self::Narrow {
        from_fn(|lane| pair[lane % 2])
    }

    #[inline]
    fn add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline]
    fn saturating_add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| a[lane].saturating_add(b[lane]))
    }

    #[inline]
    fn sub(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline]
    fn clamp(self, vector: Self::Narrow, least: Self::Narrow, most: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| vector[lane].max(least[lane]).min(most[lane]))
    }

    #[inline]
    fn mul_high(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| ((i32::from(a[lane]) * i32::from(b[lane]) + 0x4000) >> 15) as i16)
    }

    #[inline]
    fn shift_left<const BITS: i32>(self, vector: Self::Narrow) -> Self::Narrow {
        from_fn(|lane| vector[lane] << BITS)
    }

    #[inline]
    fn zero(self) -> Self::Wide {
        [0; LANES / 2]
    }

    #[inline]
    fn dot(self, sum: Self::Wide, a: Self::Narrow, b: Self::Narrow) -> Self::Wide {
        let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
        from_fn(|lane| sum[lane].wrapping_add(product(2 * lane).wrapping_add(product(2 * lane + 1))))
    }

    #[inline]
    fn activate(self, even: Self::Wide, odd: Self::Wide, most: i16) -> Self::Narrow {
        let narrow = |sum: i32| (sum >> 10).max(0).min(most.into()) as i16;
        bytemuck::cast::<[[i16; 2]; LANES / 2], _>(from_fn(|pair| [narrow(even[pair]), narrow(odd[pair])]))
    }

    #[inline]
    fn total(self, vector: Self::Wide) -> i32 {
        vector.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline]
    fn totals(self, vectors: [Self::Wide; 4]) -> [i32; 4] {
        from_fn(|which| self.total(vectors[which]))
    }

    #[inline]
    fn max_bytes(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow {
        let [a, b]: [[u8; 2 * LANES]; 2] = bytemuck::cast([a, b]);
        bytemuck::cast::<[u8; 2 * LANES], _>(from_fn(|byte| a[byte].max(b[byte])))
    }

    #[inline]
    fn greatest_bytes(self, vector: Self::Narrow) -> [u8; 2] {
        let greatest = |mask: u16| vector.iter().fold(0, |greatest, &lane| greatest.max(lane as u16 & mask));
        [greatest(0xff) as u8, (greatest(0xff00) >> 8) as u8]
    }

    #[inline]
    fn exceeds(self, vector: Self::Narrow, limits: [u8; 2]) -> u32 {
        // The multiplication gathers the low bits of eight bytes into the top byte.
        let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let exceeds = |lane: u16| (lane & 0xff > limits[0].into()) | (lane >> 8 > limits[1].into());
        let flags: [u8; LANES] = from_fn(|lane| exceeds(vector[lane] as u16).into());
        flags.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes) as u32)
    }
}
