//! Large zeroed tables, and the hints that make them fast.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;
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

    /// Takes the memory as huge pages, one by one, for as long as `has_time`. They make probes faster,
    /// but a virtual machine can take milliseconds to supply each, which a search cannot watch for.
    pub fn take_huge_pages(&self, has_time: impl Fn() -> bool) {
        let skipped = self.as_ptr().addr().wrapping_neg() % HUGE_PAGE / size_of::<u64>();
        let pages = self[skipped.min(self.len)..].chunks_exact(HUGE_PAGE / size_of::<u64>());
        for page in pages.take_while(|page| has_time() && ask_for_huge_page(page)) {
            page[0].swap(page[0].load(Relaxed), Relaxed);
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

/// Whether the system will make `page`, which is aligned and of the right size, a huge one.
#[cfg(target_os = "linux")]
fn ask_for_huge_page(page: &[AtomicU64]) -> bool {
    // SAFETY: the range is exactly `page`, and this advice changes no contents.
    unsafe { libc::madvise(page.as_ptr().cast_mut().cast(), size_of_val(page), libc::MADV_HUGEPAGE) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_page(_: &[AtomicU64]) -> bool {
    false
}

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
