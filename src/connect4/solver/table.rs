//! The solver's memory of bounds, which all threads share without locks.
//!
//! A key is multiplied by an odd number, which loses nothing. The product's top bits pick a bucket
//! of two slots, and a slot keeps 44 more. For keys of 56 bits that is the whole key. Longer keys
//! get a second word for 64 more bits, XORed with the first so that a torn slot matches nothing.
//!
//! ```text
//! 63         20 19  14 13       7 6         0
//! [    key    ] [work] [63 - most] [least + 63]      all zero: nothing known
//! ```

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::connect4::layout::Layout;
use crate::connect4::value::{Bounds, Value};
use crate::platform::memory::{self, ZeroedWords};

const SLOTS: usize = 2;
/// Enough buckets of short slots to tell apart the 12 bits that those do not keep.
const FEWEST_WORDS: usize = SLOTS << 12;
/// Half a megabyte, which fits a core's own cache.
const CACHED_WORDS: usize = 1 << 16;
/// Short proofs get an eighth of the table. If that makes too few parts, threads share them.
const SHORT_PROOFS_DIVISOR: usize = 8;
pub(super) const SHORT_PROOF_PLIES: i32 = 12;
const DATA_BITS: u32 = 20;
const WORK_SHIFT: u32 = 14;
const BOUND_BITS: u32 = 7;
const MULTIPLIER: u128 = 0xda94_2042_e4dd_58b5_9e37_79b9_7f4a_7c15;

/// A position's key, mixed.
#[derive(Clone, Copy)]
pub(super) struct Hash {
    pub high: u64,
    low: u64,
}

impl Hash {
    /// For a position that the table is not asked about.
    pub const UNUSED: Hash = Hash { high: 0, low: 0 };

    #[inline(always)]
    pub fn of<L: Layout>(key: L::Bits) -> Hash {
        if L::SHORT_KEYS {
            let high = (key.into() as u64).wrapping_mul((MULTIPLIER as u64) << 8);
            Hash { high, low: 0 }
        } else {
            let product = key.into().wrapping_mul(MULTIPLIER);
            Hash { high: (product >> 64) as u64, low: product as u64 }
        }
    }

    #[inline(always)]
    fn kept_bits<L: Layout>(self) -> u64 {
        self.high << if L::SHORT_KEYS { DATA_BITS - 8 } else { DATA_BITS }
    }
}

/// Its entries hold for one board size.
///
/// Most proofs are so short that a trip to main memory costs more than it saves. Each thread keeps
/// those in a small part of its own, which stays in its cache, and shares only the long ones.
pub(crate) struct ProofTable(ZeroedWords);

impl ProofTable {
    /// An empty table of about `bytes`, and at least 128 KiB. Its pages cost nothing until used.
    pub fn new(bytes: usize) -> ProofTable {
        ProofTable(ZeroedWords::at_most((bytes / size_of::<u64>()).max(2 * FEWEST_WORDS)))
    }

    pub(super) fn view(&self, thread: usize) -> View<'_> {
        let share = self.0.len() / SHORT_PROOFS_DIVISOR;
        let part = 1 << share.clamp(FEWEST_WORDS, CACHED_WORDS).ilog2();
        let parts = (share / part).max(1);
        let (short, long) = self.0.split_at(parts * part);
        View { short: Slots(&short[thread % parts * part..][..part]), long: Slots(long) }
    }
}

/// One thread's parts of the table.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    short: Slots<'a>,
    long: Slots<'a>,
}

impl<'a> View<'a> {
    /// The part for questions that are decided within `plies`.
    #[inline(always)]
    pub fn part(&self, plies: i32) -> Slots<'a> {
        if plies <= SHORT_PROOF_PLIES { self.short } else { self.long }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Slots<'a>(&'a [AtomicU64]);

impl<'a> Slots<'a> {
    #[inline(always)]
    fn bucket<L: Layout>(self, hash: Hash) -> &'a [AtomicU64] {
        let words = SLOTS * slot_words::<L>();
        let index = ((u128::from(hash.high) * (self.0.len() / words) as u128) >> 64) as usize;
        &self.0[index * words..][..words]
    }

    #[inline(always)]
    pub fn prefetch<L: Layout>(self, hash: Hash) {
        memory::prefetch(&self.bucket::<L>(hash)[0]);
    }

    #[inline(always)]
    pub fn probe<L: Layout>(self, hash: Hash) -> Bounds {
        let mut found = 0;
        for slot in self.bucket::<L>(hash).chunks_exact(slot_words::<L>()) {
            let (word, matches) = read::<L>(slot, hash);
            found = std::hint::select_unpredictable(matches, word, found);
        }
        bounds_in(found)
    }

    /// Adds to this position's slot, or else takes the one whose proof cost fewer `nodes`.
    #[inline(always)]
    pub fn store<L: Layout>(self, hash: Hash, mut bounds: Bounds, nodes: u64) {
        let (first, second) = self.bucket::<L>(hash).split_at(slot_words::<L>());
        let ((first_word, in_first), (second_word, in_second)) =
            (read::<L>(first, hash), read::<L>(second, hash));
        let take_first = in_first | (!in_second & (work_in(first_word) < work_in(second_word)));
        let (slot, old) = if take_first { (first, first_word) } else { (second, second_word) };
        let mut work = u64::from((nodes | 1).ilog2());
        if in_first | in_second {
            (bounds, work) = (bounds.and(bounds_in(old)), work.max(work_in(old)));
        }
        let (least, most) =
            ((Value::INFINITE + bounds.least.0).0 as u64, (Value::INFINITE - bounds.most.0).0 as u64);
        let word = hash.kept_bits::<L>() | work << WORK_SHIFT | most << BOUND_BITS | least;
        slot[0].store(word, Relaxed);
        if !L::SHORT_KEYS {
            slot[1].store(word ^ hash.low, Relaxed);
        }
    }
}

#[inline(always)]
const fn slot_words<L: Layout>() -> usize {
    if L::SHORT_KEYS { 1 } else { 2 }
}

/// A slot's first word, and whether it is about this position.
#[inline(always)]
fn read<L: Layout>(slot: &[AtomicU64], hash: Hash) -> (u64, bool) {
    let word = slot[0].load(Relaxed);
    let rest_matches = L::SHORT_KEYS || slot[1].load(Relaxed) ^ word == hash.low;
    (word, ((word ^ hash.kept_bits::<L>()) >> DATA_BITS == 0) & rest_matches)
}

#[inline(always)]
fn bounds_in(word: u64) -> Bounds {
    let bound = |bits: u64| Value((bits % (1 << BOUND_BITS)) as i32 - Value::INFINITE.0);
    Bounds { least: bound(word), most: -bound(word >> BOUND_BITS) }
}

/// The binary logarithm of the nodes that the bounds took to prove.
#[inline(always)]
fn work_in(word: u64) -> u64 {
    (word % (1 << DATA_BITS)) >> WORK_SHIFT
}
