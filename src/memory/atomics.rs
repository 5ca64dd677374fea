//! Integer arrays, shared between threads as atomics.

use core::sync::atomic::AtomicU64;

/// `AtomicU64::from_mut_slice` does this only where `u64` is as aligned, which leaves out 32-bit x86.
///
/// # Panics
/// If the atomic needs more alignment than the slice has; a `Buffer` always has enough.
pub fn as_atomics(integers: &mut [u64]) -> &[AtomicU64] {
    if integers.is_empty() {
        return &[];
    }
    let start = integers.as_mut_ptr().cast::<AtomicU64>();
    assert!(start.is_aligned());
    // SAFETY: size, values and alignment agree, and the unique borrow rules out plain access.
    unsafe { core::slice::from_raw_parts(start, integers.len()) }
}
