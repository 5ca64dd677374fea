//! Expanding a layer on many threads, with the same ids as on one.
//!
//! A layer is expanded in rounds, each of three parallel phases:
//!
//! 1. Each thread expands a partition of the layer, and keeps the successors that the arena lacks.
//! 2. Each thread takes one shard of their keys, and finds those that repeat an earlier one.
//! 3. Prefix sums give each partition its range of ids. Each thread moves its new states there, inserts
//!    their ids into the table, and tests them for a goal.
//!
//! A user's backend cannot be shared, so one thread does its last two phases.

use alloc::vec::Vec;
use core::ops::Range;

use crate::indexing::StateKeys;

use super::ArenaFrontier;
use super::partition::{Partition, Shard};
use crate::arena::{Arena, CHUNK_LEN, Candidate, Indexer, Link};
use crate::context::{Context, Threads, WorkerPool};
use crate::direction::Direction;
use crate::error::{Abort, Fault};
use crate::frontier::{Frontier, LayerExecutor, StateHandle, StopCondition};
use crate::memory::{Buffer, Part};
use crate::problem::SearchProblem;
use crate::state_table::StateTable;

/// The states that a thread expands in a round: enough that threads seldom wait for each other, and few
/// enough that their successors stay in its cache.
const PARTITION_LEN: usize = 4096;
/// The link of a survivor that repeats an earlier one.
const REPEAT_PARENT: u32 = u32::MAX;

impl<P, B> LayerExecutor<P, ArenaFrontier<P, B>> for Threads
where
    P: SearchProblem<State: Send + Sync> + Sync,
    B: StateKeys<P> + Send + Sync,
{
    #[inline]
    fn advance(
        &self,
        frontier: &mut ArenaFrontier<P, B>,
        problem: &P,
        direction: impl Direction<P, Cost = ()> + Send + Sync,
        stop: &StopCondition<'_, ArenaFrontier<P, B>>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let is_wide = Frontier::<P>::layer_len(frontier) >= Threads::WIDE_LAYER;
        match if is_wide { self.pool()? } else { None } {
            Some(pool) => {
                pool.install(|| frontier.advance_on(pool, problem, direction, stop, context))
            }
            None => frontier.advance(problem, direction, stop, context),
        }
    }

    fn compact(
        &self,
        frontier: &mut ArenaFrontier<P, B>,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        let Arena { states, keys, table, .. } = &mut frontier.arena;
        if states.len() as u64 >= 16 * Threads::WIDE_LAYER
            && let Some(pool) = self.pool()?
        {
            B::shrink_to_fit(table, states, &context.budget)?;
            pool.install(|| B::finish_growing(table, (states, keys), pool, context))?;
        }
        Ok(())
    }
}

impl<P, B> ArenaFrontier<P, B>
where
    P: SearchProblem<State: Send + Sync> + Sync,
    B: StateKeys<P> + Send + Sync,
{
    fn advance_on(
        &mut self,
        pool: WorkerPool<'_>,
        problem: &P,
        direction: impl Direction<P, Cost = ()> + Send + Sync,
        stop: &StopCondition<'_, Self>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let thread_count = pool.threads();
        let mut partitions = Vec::from_fn(thread_count, |_| Partition::new(thread_count));
        let mut shards = Vec::from_fn(thread_count, Shard::new);
        let mut unexpanded = self.begin_layer(problem, context)?;
        let mut stop_node = None;
        while !unexpanded.is_empty() && stop_node.is_none() {
            let round_count = unexpanded.len().div_ceil(thread_count * PARTITION_LEN);
            let len = unexpanded.len().div_ceil(thread_count * round_count);
            for partition in &mut partitions {
                partition.ids = unexpanded.start..unexpanded.end.min(unexpanded.start + len);
                unexpanded.start = partition.ids.end;
            }
            let arena = &self.arena;
            pool.fork(context, &mut partitions, |partition, context| {
                partition.expand(arena, problem, direction, context)
            })?;
            let unfinished = partitions.iter().position(|partition| !partition.ids.is_empty());
            if let Some(index) = unfinished {
                // What follows an unfinished partition would be out of order, so it is done again.
                unexpanded.start = partitions[index].ids.start;
                partitions[index + 1..].iter_mut().for_each(Partition::clear);
            }
            stop_node = if B::create_shared_inserter(&mut self.arena.table).is_some() {
                pool.fork(context, &mut shards, |shard, context| {
                    Ok(shard.find_repeats(&partitions, &context.budget)?)
                })?;
                self.append_in_parallel(pool, problem, (&mut partitions, &shards), stop, context)?
            } else {
                partitions.iter_mut().try_for_each(|partition| {
                    self.arena.insert_survivors(problem, partition, context)
                })?;
                self.append_to_layer(problem, stop, context)?
            };
            let hub = unexpanded.start;
            while unfinished.is_some() && unexpanded.start == hub && stop_node.is_none() {
                self.expand_front(problem, direction, &mut unexpanded, context)?;
                stop_node = self.append_to_layer(problem, stop, context)?;
            }
        }
        context.budget.refund(
            partitions.iter().map(Partition::bytes).chain(shards.iter().map(Shard::bytes)).sum(),
        );
        Ok(stop_node)
    }

    /// The third phase. Returns the first new state that meets `stop`.
    fn append_in_parallel(
        &mut self,
        pool: WorkerPool<'_>,
        problem: &P,
        (partitions, shards): (&mut [Partition<P::State>], &[Shard]),
        stop: &StopCondition<'_, Self>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let count_repeats =
            |index: usize| shards.iter().map(|shard| shard.repeats[index].len()).sum::<usize>();
        let lens = Vec::from_fn(partitions.len(), |index| {
            partitions[index].survivors.len() - count_repeats(index)
        });
        let arena = &mut self.arena;
        while !arena.try_reserve(lens.iter().sum(), &context.budget)? {
            B::finish_growing(&mut arena.table, (&arena.states, &arena.keys), pool, context)?;
            context.poll()?;
        }
        let old_len = arena.len();
        let Arena { states, links, keys, table, .. } = arena;
        let insert_keys = B::create_shared_inserter(table).expect("the table has just offered one");
        let key_lens = if Arena::<P::State, (), B>::STORES_KEYS {
            lens.clone()
        } else {
            alloc::vec![0; lens.len()]
        };
        let run_job = |job: &mut AppendJob<'_, P::State>, context: &mut Context<'_>| {
            let partition = &mut *job.partition;
            for &index in shards.iter().flat_map(|shard| shard.repeats[job.index].iter()) {
                partition.survivors[index as usize].link = Link::new(REPEAT_PARENT, ());
            }
            partition.survivors.retain(|survivor| survivor.link.parent() != REPEAT_PARENT);
            partition.new_keys.clear();
            partition
                .new_keys
                .extend(partition.survivors.iter().map(|survivor| survivor.key), &context.budget)?;
            for Candidate { state, link, key } in partition.survivors.drain() {
                job.states.push(state);
                job.links.push(link);
                if Arena::<P::State, (), B>::STORES_KEYS {
                    job.keys.push(key);
                }
            }
            if !insert_keys(job.ids.start, &partition.new_keys) {
                return Err(Fault::RankCollision.into());
            }
            job.stop_index = Self::find_stop(problem, job.states.items(), stop, context)?;
            Ok(())
        };
        let stop_index = states.append_parts(&lens, |states| {
            links.append_parts(&lens, |links| {
                keys.append_parts(&key_lens, |keys| {
                    let mut ids = old_len..old_len;
                    let parts = partitions.iter_mut().zip(states).zip(links.into_iter().zip(keys));
                    let mut jobs = Vec::from_iter(parts.enumerate().map(
                        |(index, ((partition, states), (links, keys)))| {
                            ids = ids.end..ids.end + lens[index];
                            AppendJob {
                                index,
                                partition,
                                ids: ids.clone(),
                                states,
                                links,
                                keys,
                                stop_index: None,
                            }
                        },
                    ));
                    pool.fork(context, &mut jobs, run_job)?;
                    Ok::<_, Abort>(
                        jobs.iter().find_map(|job| Some(job.ids.start + job.stop_index? - old_len)),
                    )
                })
            })
        });
        drop(insert_keys);
        let stop_index = stop_index?;
        let Arena { states, heap_use, .. } = &mut self.arena;
        states[old_len..]
            .iter()
            .try_for_each(|state| B::charge_heap(problem, state, heap_use, &context.budget))?;
        Ok(self.extend_layer(stop_index, context)?)
    }
}

/// One partition's share of the third phase.
#[repr(align(128))]
struct AppendJob<'a, S> {
    index: usize,
    partition: &'a mut Partition<S>,
    ids: Range<usize>,
    states: Part<'a, S>,
    links: Part<'a, Link<()>>,
    keys: Part<'a, u32>,
    stop_index: Option<usize>,
}

impl<S: Clone + Eq, B: StateTable<S>> Arena<S, (), B> {
    fn insert_survivors(
        &mut self,
        problem: &impl Indexer<S, B>,
        partition: &mut Partition<S>,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        let mut remaining = partition.survivors.drain();
        while !remaining.is_empty() {
            let chunk = remaining.take_front(CHUNK_LEN);
            self.reserve(chunk.len(), context)?;
            self.insert_chunk(problem, chunk, &mut Buffer::new(), &context.budget)?;
        }
        Ok(())
    }
}
