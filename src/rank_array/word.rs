//! Array words that one thread or several can update, so that the sequential and the parallel
//! search share each loop.

use core::cell::Cell;

/// A readable 64-bit word.
pub trait Load {
    fn get(&self) -> u64;
}

/// A word that can be updated through a shared reference. `set_bits` and `add` return the previous
/// value.
pub trait Word: Load + Default {
    fn set(&self, value: u64);
    fn set_bits(&self, bits: u64) -> u64;
    fn clear_bits(&self, bits: u64);
    fn add(&self, amount: u64) -> u64;
}

impl Load for u64 {
    #[inline]
    fn get(&self) -> u64 {
        *self
    }
}

impl Load for Cell<u64> {
    #[inline]
    fn get(&self) -> u64 {
        Cell::get(self)
    }
}

impl Word for Cell<u64> {
    #[inline]
    fn set(&self, value: u64) {
        Cell::set(self, value);
    }

    #[inline]
    fn set_bits(&self, bits: u64) -> u64 {
        self.replace(self.get() | bits)
    }

    #[inline]
    fn clear_bits(&self, bits: u64) {
        self.set(self.get() & !bits);
    }

    #[inline]
    fn add(&self, amount: u64) -> u64 {
        self.replace(self.get() + amount)
    }
}

#[inline]
pub fn as_cells(words: &mut [u64]) -> &[Cell<u64>] {
    Cell::from_mut(words).as_slice_of_cells()
}

/// Relaxed ordering is sufficient, because no word publishes other data and the threads are joined
/// between layers.
#[cfg(feature = "parallel")]
mod atomic {
    use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

    impl super::Load for AtomicU64 {
        #[inline]
        fn get(&self) -> u64 {
            self.load(Relaxed)
        }
    }

    impl super::Word for AtomicU64 {
        #[inline]
        fn set(&self, value: u64) {
            self.store(value, Relaxed);
        }

        #[inline]
        fn set_bits(&self, bits: u64) -> u64 {
            self.fetch_or(bits, Relaxed)
        }

        #[inline]
        fn clear_bits(&self, bits: u64) {
            self.fetch_and(!bits, Relaxed);
        }

        #[inline]
        fn add(&self, amount: u64) -> u64 {
            self.fetch_add(amount, Relaxed)
        }
    }
}
