//! The transposition table (TT): search results that all threads share without locks.
//!
//! A slot is two words, `key ^ data` and `data`. A slot torn by two writers matches no key.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::clock::Clock;
use super::depth::Depth;
use super::limits::Stop;
use super::score::{Score, Window};
use crate::platform::memory::{self, ZeroedWords};

const SLOT_WORDS: usize = 2;
/// Four slots fill one cache line.
const BUCKET_WORDS: usize = 8;
const BUCKET_BYTES: usize = BUCKET_WORDS * size_of::<u64>();
const WORTH_HUGE_PAGES: Duration = Duration::from_millis(500);
const AGES: u8 = 64;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// The kind of `score`, found by searching `window`.
    pub fn of(score: Score, window: Window) -> Bound {
        if score >= window.beta {
            Bound::Lower
        } else if score <= window.alpha {
            Bound::Upper
        } else {
            Bound::Exact
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub score: Score,
    pub bound: Bound,
    /// From 0 to [`Entry::MAX_DEPTH`].
    pub depth: Depth,
    pub evaluation: Option<Score>,
    /// The TT move, in the node search's own numbering, below [`Entry::MOVES`].
    pub best: Option<u16>,
}

impl Entry {
    pub const MAX_DEPTH: Depth = 0xfff;
    pub const MOVES: u16 = 0xfff;

    /// Whether the score and its bound are enough for a cutoff in a search of `window`.
    #[inline(always)]
    pub fn cuts_off(&self, window: Window) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => self.score >= window.beta,
            Bound::Upper => self.score <= window.alpha,
        }
    }

    /// From bit 0: score 16, evaluation 16, move 12, depth 12, bound 2, age 6. Never zero.
    #[inline(always)]
    fn pack(&self, age: u8) -> u64 {
        u64::from(self.score.to_bits() as u16)
            | u64::from(self.evaluation.map_or(i16::MIN, Score::to_bits) as u16) << 16
            | u64::from(self.best.unwrap_or(Entry::MOVES)) << 32
            | (self.depth.clamp(0, Entry::MAX_DEPTH) as u64) << 44
            | (self.bound as u64) << 56
            | u64::from(age) << 58
    }

    #[inline(always)]
    fn unpack(data: u64) -> Entry {
        Entry {
            score: Score::from_bits(data as i16),
            evaluation: Some((data >> 16) as i16).filter(|&bits| bits != i16::MIN).map(Score::from_bits),
            best: Some((data >> 32) as u16 & 0xfff).filter(|&best| best != Entry::MOVES),
            depth: (data >> 44) as Depth & Entry::MAX_DEPTH,
            bound: match data >> 56 & 3 {
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
        }
    }
}

pub(crate) struct TranspositionTable {
    words: ZeroedWords,
    age: u8,
    /// When an entry must be replaced, each search since it was stored counts as this much less depth.
    depth_per_age: Depth,
}

impl TranspositionTable {
    /// An empty table of at most `bytes`. Its pages cost nothing until they are used.
    pub fn new(bytes: usize) -> TranspositionTable {
        TranspositionTable {
            words: ZeroedWords::at_most((bytes / BUCKET_BYTES).max(1) * BUCKET_WORDS),
            age: 0,
            depth_per_age: 0,
        }
    }

    /// Has the system supply the table's pages now, for up to a quarter of a search's `expected` time.
    pub fn warm_up(&self, expected: Duration, clock: Clock, stop: &Stop) {
        // Huge pages cost far less on average, but one may stall for longer than a short clock allows.
        let huge = expected >= WORTH_HUGE_PAGES || clock.limit().is_none();
        self.words.touch(huge, || clock.elapsed() < expected / 4 && !stop.is_raised());
    }

    /// Judged by the first few slots.
    pub fn percent_full(&self) -> usize {
        let sample = &self.words[..self.words.len().min(1000 * SLOT_WORDS)];
        100 * sample.iter().filter(|word| word.load(Relaxed) != 0).count() / sample.len()
    }

    /// Marks all that is stored as one search older.
    pub fn begin_search(&mut self, depth_per_age: Depth) {
        (self.age, self.depth_per_age) = ((self.age + 1) % AGES, depth_per_age);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[AtomicU64; BUCKET_WORDS] {
        let (buckets, _) = self.words.as_chunks();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.bucket(key));
    }

    /// The entry for the position `ply` moves below the root, with proofs counted from the root.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        self.bucket(key).chunks_exact(SLOT_WORDS).find_map(|slot| {
            let data = slot[1].load(Relaxed);
            (slot[0].load(Relaxed) ^ data == key && data != 0).then(|| {
                let entry = Entry::unpack(data);
                Entry { score: entry.score.delayed(ply as i32), ..entry }
            })
        })
    }

    /// Overwrites this position's slot if it has one, or else the least valuable of its bucket.
    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least) = (0, Depth::MAX);
        for at in (0..BUCKET_WORDS).step_by(SLOT_WORDS) {
            let data = bucket[at + 1].load(Relaxed);
            let searches_ago = self.age.wrapping_sub((data >> 58) as u8) % AGES;
            let worth = if bucket[at].load(Relaxed) ^ data == key {
                Depth::MIN
            } else if data == 0 {
                Depth::MIN + 1
            } else {
                Entry::unpack(data).depth - Depth::from(searches_ago) * self.depth_per_age
            };
            if worth < least {
                (victim, least) = (at, worth);
            }
        }
        let data = Entry { score: entry.score.delayed(-(ply as i32)), ..entry }.pack(self.age);
        bucket[victim].store(key ^ data, Relaxed);
        bucket[victim + 1].store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: Depth) -> Entry {
        Entry { score: Score::win_in(9), bound: Bound::Lower, depth, evaluation: None, best: Some(831) }
    }

    #[test]
    fn a_proof_is_counted_from_where_it_is_found() {
        let table = TranspositionTable::new(1 << 12);
        assert_eq!(table.probe(0, 0), None);
        table.store(77, 4, entry(40));
        assert_eq!(table.probe(77, 2), Some(Entry { score: Score::win_in(7), ..entry(40) }));
        assert_eq!(table.probe(78, 2), None);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(BUCKET_BYTES);
        for (key, depth) in [(1, 50), (2, 10), (3, 40), (4, 30), (5, 20)] {
            table.store(key, 0, entry(depth));
        }
        let kept: Vec<u64> = (1..=5).filter(|&key| table.probe(key, 0).is_some()).collect();
        assert_eq!(kept, [1, 3, 4, 5]);
    }
}
