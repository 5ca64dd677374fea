//! The rounding error in each stored state's `g`.

use crate::context::MemoryBudget;
use crate::error::Limit;
use crate::memory::Buffer;
use crate::problem::{Cost, RoundedSum};

/// A sum for each id. It stays empty for exact cost types.
#[derive(Debug)]
pub struct PathSums<C>(Buffer<RoundedSum<C>>);

impl<C: Cost> PathSums<C> {
    #[inline]
    pub fn new() -> Self {
        Self(Buffer::new())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The sum for the state `id`, whose cost is `g`. One that was never set, such as a root's, is exact.
    #[inline]
    pub fn get(&self, id: u32, g: C) -> RoundedSum<C> {
        let recorded = self.0.get(id as usize).filter(|sum| C::EPSILON > 0.0 && sum.value == g);
        recorded.copied().unwrap_or(RoundedSum::exact(g))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(&mut self, id: u32, sum: RoundedSum<C>, budget: &MemoryBudget) -> Result<(), Limit> {
        if C::EPSILON > 0.0 {
            while self.0.len() <= id as usize {
                self.0.push(RoundedSum::exact(C::ZERO), budget)?;
            }
            self.0[id as usize] = sum;
        }
        Ok(())
    }
}
