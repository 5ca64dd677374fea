//! The expansion of one layer, divided into tasks that any thread can run.
//!
//! A task collects ranks into groups. For each group, the top-down or the bottom-up step finds the
//! candidates for the next layer, and `insert_ranks` adds those that are still unvisited.

use core::ops::ControlFlow::{Break, Continue};
use core::ops::Range;

use super::packed_array::PackedArray;
use super::word::Word;
use crate::context::Context;
use crate::direction::{Direction, MAX_AUDITED, audit};
use crate::error::{Abort, Fault};
use crate::memory::{Buffer, prefetch};
use crate::problem::{Ranked, canonicalize_state, check_goal_symmetry};
use crate::rank::iterate_set_bits;

/// The maximum number of states in a group. Each state has one bit in a `u64` mask.
pub(super) const GROUP_SIZE: usize = 64;
/// The number of listed ranks, or of bitmap words, in one task.
const TASK_SIZE: usize = 512;
/// Every expanded state is audited until this many states have been visited; after that, only a
/// sample is. No state is stored, so a rank collision is detectable only by an audit, which passes
/// the state's neighbors through `rank` and `unrank`.
pub const FULL_AUDIT_STATE_COUNT: u64 = 4096;
/// A top-down step audits one state in this many.
const TOP_DOWN_AUDIT_INTERVAL: usize = 256;
/// A bottom-up step audits one state in this many. The interval is longer because verifying the
/// reverse edges generates the neighbors of every neighbor.
const BOTTOM_UP_AUDIT_INTERVAL: usize = 4096;

/// The scratch buffers and the result of one thread.
#[derive(Debug)]
pub struct StepScratch<S> {
    /// The states of the current group.
    pub(super) sources: Buffer<S>,
    /// The neighbors of all `sources`, concatenated. Only the bottom-up step uses this buffer.
    pub(super) neighbors: Buffer<S>,
    /// The candidates for the next layer, possibly with duplicates.
    pub(super) ranks: Buffer<u64>,
    /// The number of ranks to expand before the next sampled audit.
    ranks_until_audit: usize,
    /// The lowest rank that satisfied the stop condition. Taking the minimum makes the result
    /// independent of how tasks are assigned to threads.
    pub stop_rank: Option<u64>,
}

impl<S> StepScratch<S> {
    pub fn new() -> Self {
        Self {
            sources: Buffer::new(),
            neighbors: Buffer::new(),
            ranks: Buffer::new(),
            ranks_until_audit: 0,
            stop_rank: None,
        }
    }

    #[cfg(feature = "parallel")]
    pub fn bytes(&self) -> usize {
        self.sources.bytes() + self.neighbors.bytes() + self.ranks.bytes()
    }
}

#[inline]
fn update_min_rank(stop_rank: &mut Option<u64>, rank: u64) {
    *stop_rank = Some(stop_rank.map_or(rank, |current| current.min(rank)));
}

/// The data that all tasks of one layer share. `W` is the word type: `Cell<u64>` on one thread and
/// `AtomicU64` on several.
#[derive(Debug)]
pub struct LayerStep<'a, P, D, W> {
    pub problem: &'a P,
    pub direction: D,
    pub entries: PackedArray<'a, W>,
    /// The depth of the layer that is being expanded.
    pub depth: u64,
    /// The frontier consists of these ranks and, if `has_spilled` is true, of the ranks in `bitmap`
    /// whose entries encode `depth`.
    pub listed: &'a [u64],
    pub has_spilled: bool,
    /// One bit for each rank. The frontier and the next layer share it, and their entries
    /// distinguish them.
    pub bitmap: &'a [W],
    /// The ranks of the next layer. Once this list is full, further ranks are set in `bitmap`.
    pub next_list: &'a [W],
    /// The number of reserved indices in `next_list`. It can exceed the length of the list.
    pub next_list_len: W,
    /// Whether to search from each unvisited rank for a neighbor in the frontier, instead of from
    /// the frontier for unvisited neighbors.
    pub is_bottom_up: bool,
    pub needs_two_way_edges: bool,
    pub audits_every_state: bool,
    pub stop_at_goal: bool,
    /// The entries of the opposite side of a bidirectional search.
    pub stop_on_meeting: Option<PackedArray<'a, u64>>,
}

impl<P: Ranked, D: Direction<P, Cost = ()>, W: Word> LayerStep<'_, P, D, W> {
    /// Returns the number of tasks. The tasks over `listed` precede those over `bitmap`.
    #[inline]
    pub fn task_count(&self) -> usize {
        let scanned = if self.has_spilled || self.is_bottom_up { self.bitmap.len() } else { 0 };
        self.listed.len().div_ceil(TASK_SIZE) + scanned.div_ceil(TASK_SIZE)
    }

    /// Calls `expand` on each group of ranks in the task with index `task`.
    #[inline]
    pub fn run_task(
        &self,
        task: usize,
        mut expand: impl FnMut(&[u64]) -> Result<(), Abort>,
    ) -> Result<(), Abort> {
        let task_range =
            |task: usize, len: usize| task * TASK_SIZE..len.min((task + 1) * TASK_SIZE);
        match task.checked_sub(self.listed.len().div_ceil(TASK_SIZE)) {
            None => (self.listed[task_range(task, self.listed.len())].chunks(GROUP_SIZE))
                .try_for_each(expand),
            Some(task) => self.scan_bitmap(task_range(task, self.bitmap.len()), &mut expand),
        }
    }

    /// Calls `expand` on groups of the ranks that the bitmap words in `words` cover: the unvisited
    /// ranks in a bottom-up step, and the frontier's ranks otherwise.
    fn scan_bitmap(
        &self,
        words: Range<usize>,
        expand: &mut impl FnMut(&[u64]) -> Result<(), Abort>,
    ) -> Result<(), Abort> {
        let entries = self.entries;
        let code = self.entries.width.code(self.depth);
        // Fewer than `GROUP_SIZE` ranks remain from earlier words, and each word adds at most 64.
        let mut group = [0; 2 * GROUP_SIZE];
        let mut len = 0;
        let rank_count = self.problem.rank_count();
        for (word_index, bitmap_word) in words.clone().zip(&self.bitmap[words]) {
            let first_rank = word_index as u64 * 64;
            let bits = bitmap_word.get();
            if self.is_bottom_up {
                // In a bottom-up step, only this task sets bits in this word, so every bit that is
                // already set belongs to the old frontier.
                bitmap_word.set(0);
                entries.for_each_unvisited(first_rank, |rank| {
                    group[len] = rank;
                    len += usize::from(rank < rank_count);
                });
            } else if bits != 0 {
                let mut frontier_bits = 0;
                for bit in iterate_set_bits(bits) {
                    let in_frontier = entries.get(first_rank + bit) == code;
                    group[len] = first_rank + bit;
                    len += usize::from(in_frontier);
                    frontier_bits |= u64::from(in_frontier) << bit;
                }
                bitmap_word.clear_bits(frontier_bits);
            }
            if len >= GROUP_SIZE {
                expand(&group[..GROUP_SIZE])?;
                group.copy_within(GROUP_SIZE..len, 0);
                len -= GROUP_SIZE;
            }
        }
        expand(&group[..len])
    }

    /// Expands a group of at most `GROUP_SIZE` ranks. Each stage is a separate loop, so that the
    /// processor overlaps the arithmetic and the cache misses of many states, and no branch depends
    /// on an entry.
    #[inline]
    pub fn expand(
        &self,
        group: &[u64],
        worker: &mut StepScratch<P::State>,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        self.audit_group(group, worker, context)?;
        worker.sources.clear();
        worker
            .sources
            .extend(group.iter().map(|&rank| self.problem.unrank(rank)), &context.budget)?;
        worker.ranks.clear();
        if P::GAPLESS && self.is_bottom_up {
            self.expand_bottom_up(group, worker, context)?;
        } else {
            self.expand_top_down(worker, context)?;
        }
        context.count_states(self.insert_ranks(worker) as u64)?;
        context.count_expanded(group.len() as u64)
    }

    /// Records a goal only if its rank is unvisited. The thread that claims the rank reads its
    /// entry as 0 beforehand, so no new goal is missed.
    #[cold]
    #[inline(never)]
    pub(super) fn record_goal(&self, rank: u64, stop_rank: &mut Option<u64>) {
        if self.entries.get(rank) == 0 {
            update_min_rank(stop_rank, rank);
        }
    }

    /// Adds `worker.ranks` to the next layer, and returns the number that were unvisited.
    #[inline]
    fn insert_ranks(&self, worker: &mut StepScratch<P::State>) -> usize {
        let entries = self.entries;
        let code = self.entries.width.code(self.depth + 1);
        let ranks = &mut worker.ranks[..];
        let mut new_count = 0;
        let is_list_full = self.next_list_len.get() >= self.next_list.len() as u64;
        entries.specialize(
            #[inline(always)]
            |entries| {
                for index in 0..ranks.len() {
                    let rank = ranks[index];
                    if is_list_full {
                        prefetch(self.bitmap, (rank / 64) as usize);
                    }
                    ranks[new_count] = rank;
                    new_count += usize::from(entries.claim(rank, code));
                }
            },
        );
        if let Some(opposite_entries) = self.stop_on_meeting {
            let shared = ranks[..new_count].iter().filter(|&&rank| opposite_entries.get(rank) != 0);
            shared.for_each(|&rank| update_min_rank(&mut worker.stop_rank, rank));
        }
        let free_slots = if is_list_full {
            &[]
        } else {
            let start = self.next_list_len.add(new_count as u64) as usize;
            self.next_list.get(start..).unwrap_or(&[])
        };
        let (listed, spilled) = ranks[..new_count].split_at(new_count.min(free_slots.len()));
        (free_slots.iter().zip(listed)).for_each(|(slot, &rank)| slot.set(rank));
        for rank in spilled {
            self.bitmap[(rank / 64) as usize].set_bits(1 << (rank % 64));
        }
        new_count
    }

    /// Audits every rank of `group` if `audits_every_state` is true, and otherwise at most one.
    #[inline]
    fn audit_group(
        &self,
        group: &[u64],
        worker: &mut StepScratch<P::State>,
        context: &Context<'_>,
    ) -> Result<(), Abort> {
        if self.audits_every_state {
            return group.iter().try_for_each(|&rank| {
                context.deadline.tick()?;
                self.audit_rank(rank)
            });
        }
        if let Some(&rank) = group.get(worker.ranks_until_audit) {
            worker.ranks_until_audit +=
                if self.is_bottom_up { BOTTOM_UP_AUDIT_INTERVAL } else { TOP_DOWN_AUDIT_INTERVAL };
            self.audit_rank(rank)?;
        }
        worker.ranks_until_audit -= group.len();
        Ok(())
    }

    /// Verifies the problem's declarations at the state with this `rank`.
    #[cold]
    fn audit_rank(&self, rank: u64) -> Result<(), Abort> {
        let problem = self.problem;
        let state = self.problem.unrank(rank);
        if self.is_bottom_up {
            // The opposite side may have this state as a start, which needs no incoming edge.
            if self.stop_on_meeting.is_some_and(|opposite_entries| opposite_entries.get(rank) != 0)
            {
                return Ok(());
            }
            // No edge generated this state, so verify that it is a valid state that an edge could
            // lead to. A failure means that the `GAPLESS` declaration is false.
            let is_round_trip = problem.rank(&state) == rank;
            return match audit(problem, self.direction, &canonicalize_state(problem, state), true) {
                Ok(()) if is_round_trip => Ok(()),
                Ok(()) | Err(Abort::Fault(Fault::NotReversible)) => Err(Fault::RankGap.into()),
                other => other,
            };
        }
        let mut result = audit(problem, self.direction, &state, false);
        if self.stop_at_goal && problem.representative(&state).is_some() {
            let mut successor_count = 0;
            self.direction.follow(problem, &state, (), |next, (), _| {
                if result.is_ok() {
                    result = check_goal_symmetry(problem, &next).map_err(Abort::from);
                }
                successor_count += 1;
                if successor_count < MAX_AUDITED { Continue(()) } else { Break(()) }
            })?;
        }
        result
    }
}
