//! The vector operations that every instruction set provides.

/// The 16-bit lanes of one vector.
pub(crate) const LANES: usize = 32;

/// One vector in memory: a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [i16; LANES]);

/// An instruction set. A value of such a type is proof that the processor has the instructions,
/// which is what makes its methods safe to call.
///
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
    /// `(a * b + 0x4000) >> 15`, the rounded product of two fractions with 15 bits.
    ///
    /// No lane may be `i16::MIN` in both: that product overflows, and processors disagree on it.
    fn mul_high(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    /// `BITS` is from 0 to 15.
    fn shift_left<const BITS: i32>(self, vector: Self::Narrow) -> Self::Narrow;

    fn zero(self) -> Self::Wide;
    /// Adds to each lane of `sum` the products of its two lanes of `a` and `b`.
    fn dot(self, sum: Self::Wide, a: Self::Narrow, b: Self::Narrow) -> Self::Wide;
    /// Divides by 1,024, rounding down, clamps to `0..=most`, and takes lanes from each in turn.
    fn activate(self, even: Self::Wide, odd: Self::Wide, most: i16) -> Self::Narrow;
    /// The sum of all lanes.
    fn total(self, vector: Self::Wide) -> i32;
    /// The totals of four vectors, for little more than the cost of one.
    fn totals(self, vectors: [Self::Wide; 4]) -> [i32; 4];

    // These three take each lane as two unsigned bytes, low and high.
    fn max_bytes(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    /// The greatest low byte, and the greatest high byte.
    fn greatest_bytes(self, vector: Self::Narrow) -> [u8; 2];
    /// Bit i says whether either byte of lane i is above its limit.
    fn exceeds(self, vector: Self::Narrow, limits: [u8; 2]) -> u32;

    /// Writes `32 * y + x` for each set bit x of `rows[y]`, in rising order, and counts them.
    /// There are at most 32 rows. What lies in `indexes` beyond the count may be overwritten.
    #[inline(always)]
    fn list(self, rows: &[u32], indexes: &mut [u16; LANES * LANES]) -> usize {
        let (mut count, any) = (0, rows.iter().fold(0, |any, row| any | row));
        // Most boards are at most 16 wide, and the compiler unrolls what it can count.
        if any >> 16 == 0 {
            for (y, row) in (0..).zip(rows) {
                for (at, byte) in (0..2).zip(row.to_le_bytes()) {
                    count = list_byte(byte, LANES as u16 * y + 8 * at, indexes, count);
                }
            }
        } else {
            for (y, row) in (0..).zip(rows) {
                for (at, byte) in (0..4).zip(row.to_le_bytes()) {
                    count = list_byte(byte, LANES as u16 * y + 8 * at, indexes, count);
                }
            }
        }
        count
    }
}

/// Writes `first + x` for each set bit x of `byte`, after the `count` that are in `indexes`, and gives the new
/// count. It has no branch to mispredict, because it always writes eight.
#[inline(always)]
pub(crate) fn list_byte(byte: u8, first: u16, indexes: &mut [u16], count: usize) -> usize {
    static PLACES: [[u16; 8]; 256] = {
        let (mut places, mut at) = ([[0; 8]; 256], 0usize);
        while at < 8 * 256 {
            let (byte, bit) = (at / 8, at % 8);
            if byte >> bit & 1 == 1 {
                places[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16;
            }
            at += 1;
        }
        places
    };
    for (index, place) in indexes[count..count + 8].iter_mut().zip(PLACES[usize::from(byte)]) {
        *index = first + place;
    }
    count + byte.count_ones() as usize
}
