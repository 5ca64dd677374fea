//! The `Dense` backend's state table: an array with a slot for each rank.

use core::hint::select_unpredictable;

use super::{IdTable, Lookup, SATURATED_KEY, StateTable};
use crate::context::MemoryBudget;
use crate::error::{Abort, Fault, Limit, report_rank_out_of_range};
use crate::memory::{Buffer, prefetch};

/// The offset is reset when it exceeds this, so that every id can be encoded.
pub const MAX_ID_OFFSET: u32 = 1 << 30;

/// An array indexed by rank, for a [`Ranked`](crate::Ranked) problem.
///
/// A table takes one byte a rank (two from 254 moves, four from 65,534) and answers in O(1).
/// A search for one path takes 4 bytes a rank on each side, plus the states that it finds;
/// a reused [`Search`](crate::Search) clears that in O(1).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Dense;

impl Dense {
    /// The backend; it allocates when a search starts.
    #[must_use]
    pub const fn new() -> Self {
        Self
    }
}

/// A slot holds an id plus `id_offset`. Any lower value is left from an earlier query, so raising
/// the offset clears the array in O(1).
#[derive(Debug)]
pub struct RankIndex {
    slots: Buffer<u32>,
    pub id_offset: u32,
}

impl RankIndex {
    pub fn new() -> Self {
        Self { slots: Buffer::new(), id_offset: 1 }
    }

    /// Evicts the first `count` ids, and numbers the rest from 0.
    fn remove_first(&mut self, count: usize) {
        self.id_offset += count as u32;
        if self.id_offset > MAX_ID_OFFSET {
            for slot in self.slots.iter_mut().filter(|slot| **slot != 0) {
                *slot = slot.saturating_sub(self.id_offset - 1);
            }
            self.id_offset = 1;
        }
    }
}

impl<S: Eq> StateTable<S> for Dense {
    fn clear(
        table: &mut IdTable<Self>,
        rank_count: u64,
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        let index = &mut table.rank_index;
        if index.slots.len() as u64 == rank_count {
            index.remove_first(table.id_bound);
            return budget.charge(index.slots.bytes());
        }
        *index = RankIndex::new();
        index.slots = Buffer::zeroed(rank_count, budget)?;
        Ok(())
    }

    #[inline]
    fn try_reserve(
        _: &mut IdTable<Self>,
        _: usize,
        _: &[S],
        _: &[u32],
        _: &MemoryBudget,
    ) -> Result<usize, Limit> {
        Ok(usize::MAX)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_id(
        table: &IdTable<Self>,
        rank: u64,
        state: &S,
        states: &[S],
    ) -> Result<Option<u32>, Abort> {
        let RankIndex { slots, id_offset } = &table.rank_index;
        let Some(slot) = usize::try_from(rank).ok().and_then(|rank| slots.get(rank)) else {
            return Err(report_rank_out_of_range(rank, slots.len() as u64));
        };
        match slot.checked_sub(*id_offset) {
            Some(id) if states.get(id as usize) != Some(state) => {
                Err(Fault::RankCollision.with_details(format_args!("two states have rank {rank}")))
            }
            id => Ok(id),
        }
    }

    #[inline(always)]
    fn find_or_insert(
        table: &mut IdTable<Self>,
        rank: u64,
        state: &S,
        states: &[S],
    ) -> Result<Lookup, Abort> {
        if let Some(id) = Self::find_id(table, rank, state, states)? {
            return Ok(Lookup { id, is_new: false });
        }
        let id = states.len() as u32;
        table.rank_index.slots[rank as usize] = id + table.rank_index.id_offset;
        Ok(Lookup { id, is_new: true })
    }

    fn renumber(table: &mut IdTable<Self>, removed_count: usize, _: &[S]) -> Result<(), Limit> {
        table.rank_index.remove_first(removed_count);
        Ok(())
    }

    /// A key must be the whole rank.
    #[cfg(feature = "parallel")]
    fn create_shared_inserter(table: &mut IdTable<Self>) -> Option<super::SharedInserter<'_>> {
        use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        let id_offset = table.rank_index.id_offset;
        let slots = &*AtomicU32::from_mut_slice(&mut table.rank_index.slots);
        let insert_all = move |first_id: usize, ranks: &[u32]| {
            let mut entries = (first_id as u32 + id_offset..).zip(ranks);
            entries.all(|(entry, &rank)| slots[rank as usize].swap(entry, Relaxed) < id_offset)
        };
        (slots.len() <= SATURATED_KEY as usize).then(|| alloc::boxed::Box::new(insert_all) as _)
    }

    #[inline(always)]
    fn create_prefetcher(table: &IdTable<Self>) -> impl Fn(u64, &S) {
        let slots = &table.rank_index.slots[..];
        move |rank, _| prefetch(slots, rank as usize)
    }

    #[inline(always)]
    fn create_id_guesser(table: &IdTable<Self>) -> impl Fn(u64) -> u32 {
        let id_offset = table.rank_index.id_offset;
        let slots = &table.rank_index.slots[..];
        #[inline(always)]
        move |rank| {
            let slot = *slots.get(rank as usize).unwrap_or(&0);
            // `saturating_sub` can compile to a mispredicted branch.
            select_unpredictable(slot < id_offset, 0, slot.wrapping_sub(id_offset))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn create_branchless_inserter(
        table: &mut IdTable<Self>,
    ) -> impl FnMut(u32, &S, &[S]) -> Option<Lookup> {
        let id_offset = table.rank_index.id_offset;
        let exact_key_count = table.rank_index.slots.len().min(SATURATED_KEY as usize);
        let slots = &mut table.rank_index.slots[..exact_key_count];
        #[inline(always)]
        move |rank, state, states| {
            let slot = slots.get_mut(rank as usize)?;
            let is_new = *slot < id_offset;
            let encoded = select_unpredictable(is_new, states.len() as u32 + id_offset, *slot);
            let lookup = Lookup { id: encoded - id_offset, is_new };
            lookup.matches(state, states).then(|| {
                *slot = encoded;
                lookup
            })
        }
    }
}
