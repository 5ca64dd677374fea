//! The `Hashed` backend.

use core::fmt;
use core::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::hash_index::prefetch_home_bucket;
use super::{IdTable, Lookup, StateTable, is_small};
use crate::context::MemoryBudget;
use crate::error::{Abort, Limit};
use crate::hash::short_hash;

/// The default backend: a hash table, for any state that is `Hash`.
///
/// It takes the size of a state and 4 to 8 bytes for each state, and 11 to 32 bytes more for each
/// that may still be looked up; up to 128 while the table is within 2 MiB. A breadth-first search of
/// a reversible problem looks up only three layers, except in a table.
#[derive(Clone, Copy, Default)]
pub struct Hashed<H = FxBuildHasher>(pub(crate) H);

impl Hashed {
    /// Hashes with `rustc-hash`, which is fast but no defence against hostile input.
    #[must_use]
    pub const fn new() -> Self {
        Self(FxBuildHasher)
    }
}

impl<H: BuildHasher + Clone> Hashed<H> {
    /// Hashes with `hasher`. Solutions do not depend on it.
    pub const fn with_hasher(hasher: H) -> Self {
        Self(hasher)
    }
}

impl<H> fmt::Debug for Hashed<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hashed")
    }
}

impl<S: Eq + Hash, H: BuildHasher> StateTable<S> for Hashed<H> {
    #[inline]
    fn clear(table: &mut IdTable<Self>, _: u64, budget: &MemoryBudget) -> Result<(), Limit> {
        table.hash_index.clear(table.id_bound, !is_small::<S>(), budget);
        Ok(())
    }

    #[inline]
    fn try_reserve(
        table: &mut IdTable<Self>,
        id_count: usize,
        states: &[S],
        keys: &[u32],
        budget: &MemoryBudget,
    ) -> Result<usize, Limit> {
        let fill_hashes = |first_id, hashes: &mut _| {
            fill_hashes(&table.backend, (states, keys), first_id, hashes)
        };
        table.hash_index.try_reserve(id_count, states.len(), &fill_hashes, budget)
    }

    #[inline(always)]
    fn find_id(
        table: &IdTable<Self>,
        key: u64,
        state: &S,
        states: &[S],
    ) -> Result<Option<u32>, Abort> {
        Ok(table.hash_index.find_id(key as u32, |id| states.get(id as usize) == Some(state)))
    }

    #[inline(always)]
    fn find_or_insert(
        table: &mut IdTable<Self>,
        key: u64,
        state: &S,
        states: &[S],
    ) -> Result<Lookup, Abort> {
        let is_match = move |id: u32| states.get(id as usize) == Some(state);
        Ok(table.hash_index.find_or_insert(key as u32, states.len() as u32, is_match))
    }

    #[inline]
    fn evict_below(table: &mut IdTable<Self>, id: usize) {
        table.hash_index.evict_below(id);
    }

    #[inline]
    fn renumber(table: &mut IdTable<Self>, removed_count: usize, _: &[S]) -> Result<(), Limit> {
        table.hash_index.remove_first(removed_count);
        Ok(())
    }

    fn shrink_to_fit(
        table: &mut IdTable<Self>,
        states: &[S],
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        table.hash_index.shrink_to_fit(states.len(), budget)
    }

    #[cfg(feature = "parallel")]
    fn create_shared_inserter(table: &mut IdTable<Self>) -> Option<super::SharedInserter<'_>> {
        let index = table.hash_index.share();
        Some(alloc::boxed::Box::new(move |first_id, hashes| {
            index.insert_all(first_id, hashes);
            true
        }))
    }

    #[cfg(feature = "parallel")]
    fn finish_growing(
        table: &mut IdTable<Self>,
        (states, keys): (&[S], &[u32]),
        pool: crate::context::WorkerPool<'_>,
        context: &mut crate::context::Context<'_>,
    ) -> Result<(), Abort>
    where
        Self: Sync,
        S: Sync,
    {
        let backend = &table.backend;
        let fill_hashes =
            |first_id, hashes: &mut _| fill_hashes(backend, (states, keys), first_id, hashes);
        table.hash_index.finish_rebuild(states.len(), &fill_hashes, pool, context)
    }

    #[inline(always)]
    fn create_prefetcher(table: &IdTable<Self>) -> impl Fn(u64, &S) {
        let slots = &table.hash_index.slots[..];
        move |key, _| prefetch_home_bucket(slots, key as u32)
    }

    #[inline(always)]
    fn create_id_guesser(table: &IdTable<Self>) -> impl Fn(u64) -> u32 {
        let layout = table.hash_index.layout;
        let slots = &table.hash_index.slots[..];
        #[inline(always)]
        move |key| layout.guess_id(slots, key as u32)
    }

    #[inline(always)]
    fn create_branchless_inserter(
        table: &mut IdTable<Self>,
    ) -> impl FnMut(u32, &S, &[S]) -> Option<Lookup> {
        let layout = table.hash_index.layout;
        let slots = &mut table.hash_index.slots[..];
        #[inline(always)]
        move |key, state, states| layout.insert_branchless(slots, key, state, states)
    }
}

/// Fills `hashes` with the hashes of consecutive ids, from `first_id`.
#[inline(never)]
fn fill_hashes<S: Hash>(
    backend: &Hashed<impl BuildHasher>,
    (states, keys): (&[S], &[u32]),
    first_id: usize,
    hashes: &mut [u32],
) {
    if const { is_small::<S>() } {
        for (hash, state) in hashes.iter_mut().zip(&states[first_id..]) {
            *hash = short_hash(&backend.0, state);
        }
    } else {
        hashes.copy_from_slice(&keys[first_id..first_id + hashes.len()]);
    }
}
