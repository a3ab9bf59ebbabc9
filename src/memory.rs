//! Large zeroed tables, and the hints that make them fast.

use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

const CACHE_LINE: usize = 64;
const LINE_WORDS: usize = CACHE_LINE / size_of::<u64>();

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
        let allocation = loop {
            match bytemuck::try_zeroed_slice_box::<AtomicU64>(len.saturating_add(LINE_WORDS)) {
                Ok(allocation) => break allocation,
                Err(()) => len /= 2,
            }
        };
        let start = allocation.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
        ZeroedWords { allocation, start, len }
    }

    /// Asks that pages not yet touched be huge ones, if `time` can pay for them. They make probes
    /// faster, but a virtual machine can take milliseconds to supply each.
    pub fn prefer_huge_pages(&self, time: Duration) {
        const WORDS_PER_MS: usize = 10_000;
        if time.as_millis() >= (self.len / WORDS_PER_MS) as u128 {
            ask_for_huge_pages(self);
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
fn ask_for_huge_pages(words: &[AtomicU64]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = words.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(words).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        let start = words.as_ptr().cast_mut().wrapping_byte_add(skipped);
        // SAFETY: the range lies inside `words`, and this advice changes no contents.
        unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_: &[AtomicU64]) {}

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
