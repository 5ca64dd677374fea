//! What one thread does in each phase of a parallel round; see [`parallel`](super::parallel).

use alloc::vec::Vec;
use core::mem::needs_drop;
use core::ops::Range;

use crate::arena::{Arena, Batch, CHUNK_LEN, Candidate};
use crate::context::{Context, HeapUse, MemoryBudget};
use crate::direction::Direction;
use crate::error::{Abort, Limit};
use crate::indexing::StateKeys;
use crate::memory::{Buffer, hash_to_index};
use crate::problem::SearchProblem;
use crate::state_table::IdSet;

/// A state with more edges is left to one thread, which counts states as it goes. They may never end.
const MAX_PARALLEL_DEGREE: usize = 1 << 16;

/// A range of the layer, and its successors that the arena lacks. No two share a cache line.
#[repr(align(128))]
pub struct Partition<S> {
    pub ids: Range<usize>,
    batch: Batch<S>,
    pub survivors: Buffer<Candidate<S, ()>>,
    /// For each shard, the key and the index of each survivor that belongs to it.
    by_shard: Vec<ShardList>,
    /// The keys of the survivors that are the first of their state.
    pub new_keys: Buffer<u32>,
    /// The survivors, if states own heap memory. The allocator is far faster at freeing a repeat
    /// at once than after the round (benchmark row "2 threads against 1: Hashed bfs, words of 12 letters").
    distinct: IdSet,
}

/// Aligned, since the lists of two threads must not share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct ShardList(Buffer<(u32, u32)>);

/// Ranks are not spread evenly, so every key is mixed. Its high bits then choose its shard.
#[inline]
fn mix_key(key: u32) -> u32 {
    key.wrapping_mul(0x9e37_79b9)
}

/// A hash that does not depend on the shard.
#[inline]
fn remix_key(key: u32) -> u32 {
    key.wrapping_mul(0x85eb_ca6b)
}

impl<S: Clone + Eq> Partition<S> {
    pub fn new(shard_count: usize) -> Self {
        let by_shard = Vec::from_fn(shard_count, |_| ShardList::default());
        Self {
            ids: 0..0,
            batch: Batch::new(),
            survivors: Buffer::new(),
            by_shard,
            new_keys: Buffer::new(),
            distinct: IdSet::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        let list_bytes: usize = self.by_shard.iter().map(|list| list.0.bytes()).sum();
        self.batch.bytes()
            + self.survivors.bytes()
            + self.new_keys.bytes()
            + self.distinct.bytes()
            + list_bytes
    }

    pub fn clear(&mut self) {
        self.survivors.clear();
        self.distinct.clear();
        self.by_shard.iter_mut().for_each(|list| list.0.clear());
    }

    /// Expands `ids`, unless it meets a state of a very high degree, and keeps the new successors.
    pub fn expand<P: SearchProblem<State = S>, B: StateKeys<P>>(
        &mut self,
        arena: &Arena<P::State, (), B>,
        problem: &P,
        direction: impl Direction<P, Cost = ()>,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        self.clear();
        // The arena charges for the survivors once it takes them.
        let mut heap_use = HeapUse::default();
        let mut has_high_degree = false;
        while !self.ids.is_empty() && !has_high_degree {
            let sources = self.ids.clone().map(|id| (id as u32, ()));
            let finished_count = arena.generate_batch(
                problem,
                direction,
                sources,
                |_, _| true,
                &mut self.batch,
                context,
            )?;
            self.ids.start += finished_count;
            has_high_degree =
                finished_count == 0 && self.batch.candidates.len() > MAX_PARALLEL_DEGREE;
            self.batch.heap_use.clear(&context.budget);
            let mut remaining = self.batch.candidates.drain();
            while !remaining.is_empty() {
                let mut chunk = remaining.take_front(CHUNK_LEN);
                arena.compute_keys(problem, &mut chunk);
                arena.filter_duplicates(&mut chunk);
                self.survivors.reserve(chunk.len(), &context.budget)?;
                let drops_repeats = needs_drop::<S>() && B::HAS_KEYS;
                if drops_repeats {
                    self.distinct.reserve(chunk.len(), &context.budget)?;
                }
                let mut survivors = self.survivors.appender();
                for candidate in chunk {
                    let Candidate { ref state, key, .. } = candidate;
                    let full_key = B::restore_key(problem, key, state);
                    let is_equal = |index: u32| survivors[index as usize].state == *state;
                    let is_new = B::find_id(&arena.table, full_key, state, arena.states())?
                        .is_none()
                        && (!drops_repeats
                            || self.distinct.find_or_insert(remix_key(key), is_equal).is_new);
                    if is_new {
                        B::charge_heap(problem, state, &mut heap_use, &context.budget)?;
                    }
                    survivors.push_if(is_new, candidate);
                }
            }
        }
        heap_use.clear(&context.budget);
        let shard_count = self.by_shard.len();
        for (index, survivor) in (0..).zip(self.survivors.iter()) {
            let shard = hash_to_index(mix_key(survivor.key), shard_count);
            self.by_shard[shard].0.push((survivor.key, index), &context.budget)?;
        }
        Ok(())
    }
}

/// The survivors of one range of keys, from all the partitions.
#[derive(Debug)]
#[repr(align(128))]
pub struct Shard {
    index: usize,
    firsts: IdSet,
    /// The partition and the index of each of `firsts`.
    locations: Buffer<(u32, u32)>,
    /// For each partition, the indexes of its survivors that repeat an earlier one.
    pub repeats: Vec<Buffer<u32>>,
}

impl Shard {
    pub fn new(index: usize) -> Self {
        Self { index, firsts: IdSet::new(), locations: Buffer::new(), repeats: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.firsts.bytes()
            + self.locations.bytes()
            + self.repeats.iter().map(Buffer::bytes).sum::<usize>()
    }

    pub fn find_repeats<S: Eq>(
        &mut self,
        partitions: &[Partition<S>],
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        let Self { index: shard, firsts, locations, repeats } = self;
        let entry_count =
            partitions.iter().map(|partition| partition.by_shard[*shard].0.len()).sum();
        firsts.clear();
        firsts.reserve(entry_count, budget)?;
        locations.clear();
        locations.reserve(entry_count, budget)?;
        let mut locations = locations.appender();
        repeats.resize_with(partitions.len(), Buffer::new);
        let get_state = |(partition, index): (u32, u32)| {
            &partitions[partition as usize].survivors[index as usize].state
        };
        for (partition, repeats) in (0..).zip(repeats) {
            let entries = &partitions[partition as usize].by_shard[*shard].0;
            repeats.clear();
            repeats.reserve(entries.len(), budget)?;
            let mut repeats = repeats.appender();
            for &(key, index) in entries.iter() {
                let is_equal =
                    |id: u32| get_state(locations[id as usize]) == get_state((partition, index));
                let is_first = firsts.find_or_insert(remix_key(key), is_equal).is_new;
                locations.push_if(is_first, (partition, index));
                repeats.push_if(!is_first, index);
            }
        }
        Ok(())
    }
}
