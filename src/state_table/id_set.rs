//! A hash index for ids whose items its owner stores.

use super::{HashIndex, Lookup};
use crate::context::MemoryBudget;
use crate::error::Limit;
use crate::memory::Buffer;

/// Gives consecutive ids to distinct items, and keeps the hash of each so that it can grow.
#[derive(Debug)]
pub struct IdSet {
    pub(crate) index: HashIndex,
    hashes: Buffer<u32>,
}

impl IdSet {
    pub(crate) fn new() -> Self {
        Self { index: HashIndex::new(), hashes: Buffer::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.index.remove_first(self.hashes.len());
        self.hashes.clear();
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn bytes(&self) -> usize {
        self.index.slots.bytes() + self.hashes.bytes()
    }

    /// One step of growing by `additional` ids. Returns the remaining capacity so far, if there is any.
    pub(crate) fn try_reserve(
        &mut self,
        additional: usize,
        budget: &MemoryBudget,
    ) -> Result<Option<usize>, Limit> {
        let Self { index, hashes } = self;
        hashes.reserve(additional, budget)?;
        let fill_hashes = |first: usize, copies: &mut [u32]| {
            copies.copy_from_slice(&hashes[first..first + copies.len()])
        };
        let capacity =
            index.try_reserve(hashes.len() + additional, hashes.len(), &fill_hashes, budget)?;
        Ok(capacity.min(hashes.capacity()).checked_sub(hashes.len()))
    }

    pub(crate) fn reserve(
        &mut self,
        additional: usize,
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        while self.try_reserve(additional, budget)? < Some(additional) {}
        Ok(())
    }

    /// Finds an id that `is_match` accepts, or else records the next one. Capacity is reserved.
    #[inline(always)]
    pub(crate) fn find_or_insert(&mut self, hash: u32, is_match: impl Fn(u32) -> bool) -> Lookup {
        let lookup = self.index.find_or_insert(hash, self.hashes.len() as u32, is_match);
        self.hashes.appender().push_if(lookup.is_new, hash);
        lookup
    }
}
