//! Software prefetching. It does nothing on targets other than x86-64.

/// Starts to load `items[index]` into the cache. An index out of range is harmless.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: a prefetch is a hint that never faults, and SSE is enabled.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// Starts to load what `item` may own on the heap, by treating each of its first words as a pointer.
/// It serves the benchmark row "bfs, `Vec<u8>` words".
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn prefetch_heap<T>(item: &T) {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    if const { core::mem::needs_drop::<T>() } {
        let first = core::ptr::from_ref(item).cast::<usize>();
        for index in 0..(size_of::<T>() / 8).min(10) {
            // SAFETY: the word lies within `item`, and a prefetch never faults. The word may be
            // padding, which only assembly can read, and on which no branch may depend. A small word
            // is a length or the like and would cost a page-table walk, so `item` stands in for it.
            unsafe {
                core::arch::asm!(
                    "mov {word}, [{address}]",
                    "cmp {word}, 0x100000",
                    "cmovb {word}, {address}",
                    "prefetcht0 [{word}]",
                    word = out(reg) _,
                    address = in(reg) first.add(index),
                    options(readonly, nostack),
                );
            }
        }
    }
    let _ = item;
}

/// As `prefetch`, for an item that will be written, and that another core may have in its cache.
#[cfg(feature = "parallel")]
#[inline]
pub fn prefetch_for_write<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: a prefetch is a hint that never faults. Processors without this one treat it as a no-op.
    unsafe {
        core::arch::asm!("prefetchw [{0}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    let _ = address;
}
