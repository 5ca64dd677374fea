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

/// A state with more edges is left to one thread, which counts states as it goes. They may never end.
const MAX_PARALLEL_DEGREE: usize = 1 << 16;

const RECENT_COUNT: usize = 1 << 13;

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
    /// The recent survivors, if states own heap memory. The allocator is far faster at freeing a repeat
    /// at once than after the round (benchmark row "2 threads against 1: Hashed bfs, words of 12 letters").
    recent: RoundSet,
}

/// Aligned, since the lists of two threads must not share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct ShardList(Buffer<(u32, u32)>);

/// Ranks are not spread evenly, so every key is mixed. Its high bits then choose its shard.
#[inline(always)]
fn mix_key(key: u32) -> u32 {
    key.wrapping_mul(0x9e37_79b9)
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
            recent: RoundSet::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        let list_bytes: usize = self.by_shard.iter().map(|list| list.0.bytes()).sum();
        self.batch.bytes()
            + self.survivors.bytes()
            + self.new_keys.bytes()
            + self.recent.slots.bytes()
            + list_bytes
    }

    pub fn clear(&mut self) {
        self.survivors.clear();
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
                let mut survivors = self.survivors.appender();
                for candidate in chunk {
                    let Candidate { ref state, key, .. } = candidate;
                    if const { needs_drop::<S>() } && B::HAS_KEYS {
                        if self.recent.is_full() {
                            self.recent.reset(RECENT_COUNT, &context.budget)?;
                        }
                        let is_equal = |index: u32| {
                            survivors.get(index as usize).is_some_and(|other| other.state == *state)
                        };
                        if !self.recent.insert(key, survivors.len() as u32, is_equal) {
                            continue;
                        }
                    }
                    let id = B::find_id(
                        &arena.table,
                        B::restore_key(problem, key, state),
                        state,
                        arena.states(),
                    )?;
                    if id.is_none() {
                        B::charge_heap(problem, state, &mut heap_use, &context.budget)?;
                    }
                    survivors.push_if(id.is_none(), candidate);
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

/// A set of the states that a round has produced, which holds only where each one is.
#[derive(Debug, Default)]
struct RoundSet {
    /// A hash table, probed linearly. A slot has a key in its high half, and a location plus 1 in its low.
    slots: Buffer<u64>,
    len: usize,
}

impl RoundSet {
    /// Empties the set, and reserves capacity for `count` states.
    fn reset(&mut self, count: usize, budget: &MemoryBudget) -> Result<(), Limit> {
        let slot_count = (3 * count).next_power_of_two();
        self.slots.clear();
        self.slots.reserve(slot_count, budget)?;
        self.slots.push_zeros(slot_count);
        self.len = 0;
        Ok(())
    }

    fn is_full(&self) -> bool {
        2 * self.len >= self.slots.len()
    }

    /// Adds `location`, and returns true, unless `is_equal` accepts one that has the same `key`.
    #[inline(always)]
    fn insert(&mut self, key: u32, location: u32, is_equal: impl Fn(u32) -> bool) -> bool {
        let slots = &mut self.slots[..];
        let mut index = hash_to_index(key.wrapping_mul(0x85eb_ca6b), slots.len());
        while slots[index] != 0 {
            if (slots[index] >> 32) as u32 == key && is_equal(slots[index] as u32 - 1) {
                return false;
            }
            index = (index + 1) & (slots.len() - 1);
        }
        slots[index] = u64::from(key) << 32 | u64::from(location + 1);
        self.len += 1;
        true
    }
}

/// The survivors of one range of keys, from all the partitions.
#[derive(Debug)]
#[repr(align(128))]
pub struct Shard {
    index: usize,
    firsts: RoundSet,
    /// For each partition, the indexes of its survivors that repeat an earlier one.
    pub repeats: Vec<Buffer<u32>>,
}

impl Shard {
    pub fn new(index: usize) -> Self {
        Self { index, firsts: RoundSet::default(), repeats: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.firsts.slots.bytes() + self.repeats.iter().map(Buffer::bytes).sum::<usize>()
    }

    pub fn find_repeats<S: Eq>(
        &mut self,
        partitions: &[Partition<S>],
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        let Self { index: shard, firsts, repeats } = self;
        firsts.reset(
            partitions.iter().map(|partition| partition.by_shard[*shard].0.len()).sum(),
            budget,
        )?;
        repeats.resize_with(partitions.len(), Buffer::new);
        // A location has the partition in its low bits.
        let shift = partitions.len().next_power_of_two().ilog2();
        if partitions
            .iter()
            .any(|partition| partition.survivors.len() >= (u32::MAX >> shift) as usize)
        {
            return Err(Limit::Memory);
        }
        let get_state = |location: u32| {
            &partitions[location as usize & ((1 << shift) - 1)].survivors
                [(location >> shift) as usize]
                .state
        };
        for (partition, repeats) in (0..).zip(repeats) {
            let entries = &partitions[partition as usize].by_shard[*shard].0;
            repeats.clear();
            repeats.reserve(entries.len(), budget)?;
            let mut repeats = repeats.appender();
            for &(key, index) in entries.iter() {
                let location = index << shift | partition;
                let is_first =
                    firsts.insert(key, location, |first| get_state(first) == get_state(location));
                repeats.push_if(!is_first, index);
            }
        }
        Ok(())
    }
}
