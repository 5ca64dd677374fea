//! Appending to a buffer from several threads at once.

use alloc::vec::Vec;
use core::mem::{MaybeUninit, take};

use super::Buffer;

/// A range of a buffer's unused capacity, which one thread fills from its start.
#[derive(Debug)]
pub struct Part<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    len: usize,
    is_full: &'a mut bool,
}

impl<T> Part<'_, T> {
    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        self.slots[self.len].write(item);
        self.len += 1;
    }

    /// Fills the rest of the part with copies of `item`.
    pub(crate) fn fill(&mut self, item: T)
    where
        T: Copy,
    {
        self.slots[self.len..].fill(MaybeUninit::new(item));
        self.len = self.slots.len();
    }

    pub(crate) fn items(&self) -> &[T] {
        // SAFETY: `push` or `fill` has initialized the first `len` slots.
        unsafe { self.slots[..self.len].assume_init_ref() }
    }
}

impl<T> Drop for Part<'_, T> {
    fn drop(&mut self) {
        *self.is_full = self.len == self.slots.len();
    }
}

impl<T> Buffer<T> {
    /// Passes `fill` consecutive parts of the reserved capacity, of the lengths `lens`. Their items are
    /// appended if it fills and drops them all. Otherwise they are leaked.
    pub(crate) fn append_parts<R>(
        &mut self,
        lens: &[usize],
        fill: impl FnOnce(Vec<Part<'_, T>>) -> R,
    ) -> R {
        let unused_count = self.capacity - self.len;
        // SAFETY: the slots lie within the block, beyond the live items.
        let mut unused = unsafe {
            core::slice::from_raw_parts_mut(self.start().add(self.len).cast(), unused_count)
        };
        let mut flags = alloc::vec![false; lens.len()];
        let parts = lens.iter().zip(&mut flags).map(|(&len, is_full)| {
            let slots;
            (slots, unused) = take(&mut unused).split_at_mut(len);
            Part { slots, len: 0, is_full }
        });
        let result = fill(parts.collect());
        if flags.iter().all(|&is_full| is_full) {
            self.len += lens.iter().sum::<usize>();
        }
        result
    }
}
