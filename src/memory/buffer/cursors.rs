//! The two cursors of a buffer: one that appends to it, and one that empties it.

use core::ops::{ControlFlow, Deref, DerefMut};
use core::{fmt, mem, ptr, slice};

use super::Buffer;

/// A buffer's length and bounds, copied so that a loop can keep them in registers.
#[derive(Debug)]
pub struct Appender<'a, T> {
    pub(super) start: *mut T,
    pub(super) len: usize,
    /// How many more items may be offered; the buffer has capacity for them all. Below 0, it counts the
    /// items that were dropped for lack of capacity, in so many bits that it never wraps.
    pub(super) remaining: i64,
    pub(super) buffer: &'a mut Buffer<T>,
}

impl<T> Appender<'_, T> {
    /// Keeps or drops `item` without a branch, for conditions that the processor cannot predict.
    /// It uses up capacity either way, so that no run of items can go on for ever.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push_if(&mut self, keep: bool, item: T) {
        let len = self.len;
        self.remaining -= 1;
        if self.remaining < 0 {
            core::hint::cold_path();
        } else if keep || !mem::needs_drop::<T>() {
            // SAFETY: there is capacity for one more item. If it stays beyond `len`, it needs no drop.
            unsafe { self.start.add(len).write(item) };
            self.len = len + usize::from(keep);
        }
    }

    /// Uses up capacity as `push_if` does, for an item that the caller has dropped.
    #[inline]
    pub(crate) fn skip(&mut self) {
        self.remaining -= 1;
    }

    #[inline]
    pub(crate) fn remaining_capacity(&self) -> i64 {
        self.remaining
    }

    /// `Break` once an item has been dropped for lack of capacity.
    #[inline]
    pub(crate) fn check_capacity(&self) -> ControlFlow<()> {
        if self.remaining >= 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    #[inline]
    pub(crate) fn overflow_count(&self) -> usize {
        usize::try_from(-self.remaining.min(0)).unwrap_or(usize::MAX)
    }

    /// Appends an item within the reserved capacity.
    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        assert!(self.remaining > 0);
        self.push_if(true, item);
    }
}

impl<T> Extend<T> for Appender<'_, T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T> Deref for Appender<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are live.
        unsafe { slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for Appender<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are live, and the borrow is unique.
        unsafe { slice::from_raw_parts_mut(self.start, self.len) }
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.buffer.len = self.len;
    }
}

/// Appends to two equally long buffers, which share one length and one capacity. That leaves a hot
/// loop two more registers.
#[derive(Debug)]
pub struct PairAppender<'a, A, B> {
    starts: (*mut A, *mut B),
    len: usize,
    capacity: usize,
    buffers: (&'a mut Buffer<A>, &'a mut Buffer<B>),
}

impl<'a, A, B> PairAppender<'a, A, B> {
    #[inline]
    pub(crate) fn new(first: &'a mut Buffer<A>, second: &'a mut Buffer<B>) -> Self {
        assert!(first.len == second.len);
        let starts = (first.start(), second.start());
        let capacity = first.capacity.min(second.capacity);
        Self { starts, len: first.len, capacity, buffers: (first, second) }
    }

    /// Appends a pair within the reserved capacity.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push(&mut self, first: A, second: B) {
        assert!(self.len < self.capacity);
        // SAFETY: the index is within both capacities.
        unsafe {
            self.starts.0.add(self.len).write(first);
            self.starts.1.add(self.len).write(second);
        }
        self.len += 1;
    }

    /// Removes the last pair unless `keep`, without a branch. The items must need no drop.
    #[inline]
    pub(crate) fn keep_last_if(&mut self, keep: bool) {
        assert!(!mem::needs_drop::<(A, B)>());
        self.len = self.len.checked_sub(1).expect("a pair was pushed") + usize::from(keep);
    }

    #[inline]
    pub(crate) fn firsts(&self) -> &[A] {
        // SAFETY: the first `len` items are live.
        unsafe { slice::from_raw_parts(self.starts.0, self.len) }
    }

    #[inline]
    pub(crate) fn firsts_mut(&mut self) -> &mut [A] {
        // SAFETY: the first `len` items are live, and the borrow is unique.
        unsafe { slice::from_raw_parts_mut(self.starts.0, self.len) }
    }

    #[inline]
    pub(crate) fn seconds(&mut self) -> &mut [B] {
        // SAFETY: the first `len` items are live, and the borrow is unique.
        unsafe { slice::from_raw_parts_mut(self.starts.1, self.len) }
    }
}

impl<A, B> Drop for PairAppender<'_, A, B> {
    #[inline]
    fn drop(&mut self) {
        self.buffers.0.len = self.len;
        self.buffers.1.len = self.len;
    }
}

/// Owns the items of its slice, which are those not yet taken.
pub struct Drain<'a, T>(pub(super) &'a mut [T]);

impl<T> Drain<'_, T> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes up to `count` items from the front.
    #[inline]
    pub(crate) fn take_front(&mut self, count: usize) -> Self {
        let all = mem::take(&mut self.0);
        let front;
        (front, self.0) = all.split_at_mut(count.min(all.len()));
        Self(front)
    }

    /// Drops the items that `keep` rejects, without a branch if they are short and need no drop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let start = self.0.as_mut_ptr();
        let mut kept = 0;
        for index in 0..self.0.len() {
            // SAFETY: `kept <= index < len`. Items that need a drop are swapped, so each stays in the
            // slice exactly once, even if `keep` panics. Stale copies of others are never read.
            unsafe {
                let is_kept = keep(&*start.add(index));
                if const { mem::needs_drop::<T>() } {
                    if is_kept {
                        start.add(kept).swap(start.add(index));
                    }
                } else if is_kept || size_of::<T>() <= 48 {
                    start.add(kept).write(start.add(index).read());
                }
                kept += usize::from(is_kept);
            }
        }
        *self = self.take_front(kept);
    }
}

impl<T> Iterator for Drain<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        // SAFETY: the item has left the slice, so nothing else will use or drop it.
        self.0.split_off_first_mut().map(|item| unsafe { ptr::read(item) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<T> ExactSizeIterator for Drain<'_, T> {}

impl<T> Deref for Drain<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<T> DerefMut for Drain<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0
    }
}

impl<T> Drop for Drain<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the items are live, and nothing else will use or drop them.
        unsafe { ptr::drop_in_place(self.0) };
    }
}

impl<T> fmt::Debug for Drain<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{} items]", self.0.len())
    }
}
