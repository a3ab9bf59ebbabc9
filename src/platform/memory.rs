//! Large zeroed tables, and the hints that make them fast.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;
const LINE_WORDS: usize = CACHE_LINE / size_of::<u64>();
/// glibc keeps freed blocks of up to 32 MiB, and a manager would count them beside their successors.
/// So all but small tables ask for more, and never touch the rest.
const MAPPED_WORDS: usize = (33 << 20) / size_of::<u64>();
const SMALL_WORDS: usize = (1 << 20) / size_of::<u64>();

/// Zeroed words that start on a cache line. The system supplies each page when it is first touched.
pub(crate) struct ZeroedWords {
    // Over-aligned allocations are zeroed page by page, so we align inside an ordinary one.
    allocation: Box<[AtomicU64]>,
    start: usize,
    len: usize,
}

impl ZeroedWords {
    /// `len` words, or as many as the system grants when asked for half as many each time.
    pub fn at_most(mut len: usize) -> ZeroedWords {
        let allocate = bytemuck::try_zeroed_slice_box::<AtomicU64>;
        let allocation = loop {
            let needed = len.saturating_add(LINE_WORDS);
            let is_glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
            let padded = if is_glibc && len > SMALL_WORDS { needed.max(MAPPED_WORDS) } else { needed };
            match allocate(padded).or_else(|()| allocate(needed)) {
                Ok(allocation) => break allocation,
                Err(()) => len /= 2,
            }
        };
        let start = allocation.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
        ZeroedWords { allocation, start, len }
    }

    /// Has the system supply the memory now, piece by piece, for as long as `has_time`.
    ///
    /// A page that is first read and then written costs two faults, and the second interrupts every
    /// thread. `huge` pages make probes faster, but a virtual machine can take milliseconds over each.
    pub fn touch(&self, huge: bool, has_time: impl Fn() -> bool) {
        let skipped = self.as_ptr().addr().wrapping_neg() % HUGE_PAGE / size_of::<u64>();
        let (start, aligned) = self.split_at(skipped.min(self.len));
        let pieces = [start].into_iter().chain(aligned.chunks(HUGE_PAGE / size_of::<u64>()));
        for piece in pieces.take_while(|_| has_time()) {
            if huge && size_of_val(piece) == HUGE_PAGE {
                ask_for_huge_page(piece);
            }
            // A write that changes nothing.
            for word in piece.iter().step_by(PAGE / size_of::<u64>()) {
                let _ = word.compare_exchange(0, 0, Relaxed, Relaxed);
            }
        }
    }
}

impl Deref for ZeroedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        &self.allocation[self.start..self.start + self.len]
    }
}

#[cfg(target_os = "linux")]
fn ask_for_huge_page(page: &[AtomicU64]) {
    // SAFETY: the range is exactly `page`, and this advice changes no contents.
    unsafe { libc::madvise(page.as_ptr().cast_mut().cast(), size_of_val(page), libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_page(_: &[AtomicU64]) {}

/// Starts loading the cache line that holds `value`.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect on the program's state.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
