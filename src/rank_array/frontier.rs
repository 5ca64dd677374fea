//! The frontier of a breadth-first search on a packed rank array, where a layer is a set of ranks.
//!
//! A small layer is stored as a list, so its expansion takes time proportional to its size. Ranks
//! that do not fit in the list are stored in a bitmap.

use alloc::vec::Vec;
use core::mem;

use super::packed_array::{PackedArray, Width};
use super::step::{FULL_AUDIT_STATE_COUNT, LayerStep, StepScratch};
use super::table::{RankTable, find_step_to_rank};
use super::word::{Load, Word, as_cells};
use crate::context::{Context, MemoryBudget};
use crate::direction::Direction;
use crate::error::{Abort, Limit};
use crate::frontier::{Frontier, StateHandle, StopCondition};
use crate::memory::Buffer;
use crate::problem::{
    Ranked, canonicalize_state, checked_rank, has_edge, is_in_class, is_undirected,
};
use crate::rank::iterate_set_bits;

/// An upper bound on the bytes of the workers' scratch buffers and the layer sizes. It holds unless
/// a state has hundreds of moves.
const SCRATCH_BYTES: u64 = 1 << 20;

/// The visited ranks and the last layer of a search. `S` is the state type of the scratch buffers.
#[derive(Debug)]
pub struct RankFrontier<S = ()> {
    /// The packed rank array.
    words: Buffer<u64>,
    width: Width,
    /// Whether paths will be found by following edges from either end, as two bits per rank require.
    pub(crate) needs_two_way_edges: bool,
    /// The last layer consists of the first `layer_len` ranks of this list. If the layer is longer
    /// than the list, its remaining ranks are the set bits of `bitmap`.
    layer_list: Buffer<u64>,
    bitmap: Buffer<u64>,
    /// The list that a step writes the next layer to. It is swapped with `layer_list` after the step.
    next_list: Buffer<u64>,
    layer_len: u64,
    /// The number of visited ranks in all layers.
    visited_count: u64,
    depth: u64,
    worker: StepScratch<S>,
}

type PreparedStep<'a, P, D, W, S> = (LayerStep<'a, P, D, W>, &'a mut StepScratch<S>);

impl RankFrontier {
    /// Returns the lengths in words of the packed array, the bitmap and each list. The two lists
    /// add an eighth of a bit for each rank, and a layer that overflows its list scans at most 16
    /// bitmap words for each of its states.
    const fn compute_array_lengths(width: Width, rank_count: u64) -> [u64; 3] {
        [width.words(rank_count), rank_count.div_ceil(64), rank_count / 1024 + 64]
    }

    /// Returns the number of bytes that a search over `rank_count` ranks needs.
    pub(crate) const fn bytes_for(width: Width, rank_count: u64) -> u64 {
        let [entry_words, bitmap_words, list_words] =
            Self::compute_array_lengths(width, rank_count);
        (entry_words + bitmap_words + 2 * list_words)
            .saturating_mul(8)
            .saturating_add(SCRATCH_BYTES)
    }
}

impl<S> RankFrontier<S> {
    pub(crate) fn new(width: Width, rank_count: u64, budget: &MemoryBudget) -> Result<Self, Limit> {
        let [entry_words, bitmap_words, list_words] =
            RankFrontier::compute_array_lengths(width, rank_count);
        Ok(Self {
            words: Buffer::zeroed(entry_words, budget)?,
            width,
            needs_two_way_edges: width == Width::TWO_BITS,
            layer_list: Buffer::zeroed(list_words, budget)?,
            bitmap: Buffer::zeroed(bitmap_words, budget)?,
            next_list: Buffer::zeroed(list_words, budget)?,
            layer_len: 0,
            visited_count: 0,
            depth: 0,
            worker: StepScratch::new(),
        })
    }

    fn entries(&self) -> PackedArray<'_, u64> {
        let words = &self.words[..];
        let width = self.width;
        PackedArray { words, width }
    }

    fn listed_len(&self) -> usize {
        self.layer_len.min(self.layer_list.len() as u64) as usize
    }

    /// The ranks of the last layer.
    pub(crate) fn list_ranks(&self) -> impl Iterator<Item = u64> {
        let words = (0..).step_by(64).zip(self.bitmap.iter());
        let spilled = words
            .flat_map(|(first, word)| iterate_set_bits(word.get()).map(move |bit| first + bit));
        self.layer_list[..self.listed_len()]
            .iter()
            .copied()
            .chain(spilled)
            .take(self.layer_len as usize)
    }

    /// Doubles the width of every entry. Both arrays are charged to `budget` during the copy.
    #[cold]
    fn widen(&mut self, rank_count: u64, budget: &MemoryBudget) -> Result<(), Limit> {
        let old_width = self.width;
        let width = self.width.doubled();
        let mut words = Buffer::zeroed(width.words(rank_count), budget)?;
        let widen_half = |half: u64| {
            let shifts = (0..32).step_by(old_width.bits() as usize);
            shifts.map(|shift| (half >> shift & old_width.mask()) << (2 * shift)).sum()
        };
        for (wide_words, &word) in words.chunks_mut(2).zip(self.words.iter()) {
            if word != 0 {
                (wide_words.iter_mut().zip([word, word >> 32]))
                    .for_each(|(wide_word, half)| *wide_word = widen_half(half));
            }
        }
        mem::replace(&mut self.words, words).release(budget);
        self.width = width;
        Ok(())
    }

    /// Prepares the expansion of the last layer, and widens the entries if the next depth does not
    /// fit. `view_words` converts each array to words that one thread or several can update.
    #[inline]
    pub(super) fn prepare_step<'a, P: Ranked<State = S>, D, W: Word>(
        &'a mut self,
        problem: &'a P,
        direction: D,
        stop: &StopCondition<'a, Self>,
        view_words: impl Fn(&'a mut [u64]) -> &'a [W],
        budget: &MemoryBudget,
    ) -> Result<PreparedStep<'a, P, D, W, S>, Limit> {
        if self.width.code(self.depth + 1) > self.width.mask() {
            self.widen(problem.rank_count(), budget)?;
        }
        let audits_every_state = self.visited_count < FULL_AUDIT_STATE_COUNT;
        let has_spilled = self.layer_len > self.layer_list.len() as u64;
        // A bottom-up step ranks only some of each state's neighbors, so it is already faster when
        // the unvisited ranks number 1.5 times the frontier.
        let has_few_unvisited =
            (problem.rank_count() - self.visited_count) / 3 * 2 < self.layer_len;
        // A start needs no incoming edge, so no bottom-up step could find the first layer.
        let is_bottom_up = P::GAPLESS
            && self.depth > 0
            && is_undirected::<P>()
            && has_spilled
            && has_few_unvisited
            && !audits_every_state;
        let listed_len = if is_bottom_up { 0 } else { self.listed_len() };
        let words = view_words(&mut self.words);
        let width = self.width;
        let step = LayerStep {
            problem,
            direction,
            entries: PackedArray { words, width },
            depth: self.depth,
            listed: &self.layer_list[..listed_len],
            has_spilled,
            bitmap: view_words(&mut self.bitmap),
            next_list: view_words(&mut self.next_list),
            next_list_len: W::default(),
            is_bottom_up,
            needs_two_way_edges: self.needs_two_way_edges,
            audits_every_state,
            stop_at_goal: stop.at_goal,
            stop_on_meeting: stop.on_meeting.map(Self::entries),
        };
        Ok((step, &mut self.worker))
    }

    /// Makes the `state_count` states that a finished step inserted the last layer.
    #[inline]
    pub(super) fn finish_layer(&mut self, state_count: u64) {
        mem::swap(&mut self.layer_list, &mut self.next_list);
        self.layer_len = state_count;
        self.visited_count += state_count;
        self.depth += 1;
    }
}

impl<P: Ranked> Frontier<P> for RankFrontier<P::State> {
    type Table = RankTable<Buffer<u8>>;

    fn seed(
        &mut self,
        problem: &P,
        state: P::State,
        context: &mut Context<'_>,
    ) -> Result<StateHandle, Abort> {
        context.deadline.tick()?;
        let rank = checked_rank(problem, &canonicalize_state(problem, state))?;
        let words = as_cells(&mut self.words);
        let width = self.width;
        if (PackedArray { words, width }).claim(rank, width.code(0)) {
            match self.layer_list.get_mut(self.layer_len as usize) {
                Some(slot) => *slot = rank,
                None => self.bitmap[(rank / 64) as usize] |= 1 << (rank % 64),
            }
            self.layer_len += 1;
            self.visited_count += 1;
            context.count_states(1)?;
        }
        Ok(rank)
    }

    #[inline]
    fn advance(
        &mut self,
        problem: &P,
        direction: impl Direction<P, Cost = ()>,
        stop: &StopCondition<'_, Self>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let initial_state_count = context.stats.states;
        let (step, worker) =
            self.prepare_step(problem, direction, stop, as_cells, &context.budget)?;
        for task in 0..step.task_count() {
            step.run_task(task, |group| step.expand(group, worker, context))?;
        }
        let stop_rank = worker.stop_rank.take();
        self.finish_layer(context.stats.states - initial_state_count);
        Ok(stop_rank)
    }

    fn depth(&self) -> u64 {
        self.depth
    }

    fn layer_len(&self) -> u64 {
        self.layer_len
    }

    fn layer<'a>(&'a self, problem: &'a P) -> impl Iterator<Item = P::State> + 'a {
        self.list_ranks().map(|rank| problem.unrank(rank))
    }

    fn state(&self, problem: &P, node: StateHandle) -> P::State {
        problem.unrank(node)
    }

    fn find(&self, problem: &P, state: &P::State) -> Result<Option<StateHandle>, Abort> {
        let rank = checked_rank(problem, state)?;
        Ok((self.entries().get(rank) != 0).then_some(rank))
    }

    fn trace(
        &self,
        problem: &P,
        node: StateHandle,
        starts: &[P::State],
        path: &mut Vec<P::State>,
    ) -> Result<(), Abort> {
        let entries = self.entries();
        let mut state = problem.unrank(node);
        for depth in (0..self.depth).rev() {
            let code = self.width.code(depth);
            let previous = match find_step_to_rank(problem, &state, |rank| {
                entries.get(rank) == code
            }) {
                Ok((_, previous)) => previous,
                // A start needs no incoming edge.
                Err(fault) => {
                    let leads_to_state = |start: &&P::State| {
                        depth == 0
                            && has_edge(problem, start, |next| is_in_class(problem, next, &state))
                    };
                    starts.iter().find(leads_to_state).ok_or(fault)?.clone()
                }
            };
            let previous = canonicalize_state(problem, previous);
            checked_rank(problem, &previous)?;
            path.push(mem::replace(&mut state, previous));
        }
        path.push(state);
        Ok(())
    }

    fn into_table(mut self, _: &P, _: &[u64], _: &mut Context<'_>) -> Result<Self::Table, Abort> {
        if cfg!(target_endian = "big") {
            self.words.iter_mut().for_each(|word| *word = word.to_le());
        }
        Ok(RankTable::new(self.words.into_bytes(), self.width))
    }
}
