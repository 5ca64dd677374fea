//! The account that every allocation is charged to before it is made.

use core::cell::Cell;

use crate::error::Limit;

#[derive(Debug, Default)]
pub struct MemoryBudget {
    limit: Cell<usize>,
    used: Cell<usize>,
    peak: Cell<usize>,
}

impl MemoryBudget {
    #[inline]
    pub(crate) fn new(limit: u64) -> Self {
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        Self { limit: limit.into(), ..Self::default() }
    }

    /// Accounts for `bytes` that were kept from an earlier query, on top of the limit, so that they
    /// cannot make this query fail. Returns false, and does nothing, unless they are a small part of it.
    #[inline]
    pub(crate) fn try_inherit(&self, bytes: usize) -> bool {
        if bytes > self.remaining() / 16 {
            return false;
        }
        self.limit.set(self.limit.get().saturating_add(bytes));
        self.charge(bytes).is_ok()
    }

    #[inline]
    pub(crate) fn charge(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.remaining() {
            return Err(Limit::Memory);
        }
        self.used.set(self.used() + bytes);
        self.peak.set(self.peak().max(self.used()));
        Ok(())
    }

    #[inline]
    pub(crate) fn refund(&self, bytes: usize) {
        self.used.set(self.used() - bytes);
    }

    #[inline]
    pub(crate) fn used(&self) -> usize {
        self.used.get()
    }

    #[inline]
    pub(crate) fn remaining(&self) -> usize {
        self.limit.get() - self.used()
    }

    #[inline]
    pub(crate) fn peak(&self) -> usize {
        self.peak.get()
    }
}
