//! Breadth-first search on an arena, where each layer is a range of ids.

#[cfg(feature = "parallel")]
mod parallel;
#[cfg(feature = "parallel")]
mod partition;
mod table;

use alloc::vec::Vec;
use core::ops::Range;

use crate::indexing::StateKeys;
pub use table::ArenaTable;

use crate::arena::{Arena, Batch};
use crate::context::Context;
use crate::direction::Direction;
use crate::error::{Abort, Limit};
use crate::frontier::{Frontier, Retention, StateHandle, StopCondition};
use crate::problem::{SearchProblem, is_undirected};

/// Removing fewer old states than this is not worth moving the others.
const MIN_REMOVED_COUNT: usize = 256;

#[derive(Debug)]
pub struct ArenaFrontier<P: SearchProblem, B> {
    pub(crate) arena: Arena<P::State, (), B>,
    batch: Batch<P::State>,
    retention: Retention,
    depth: u64,
    /// The last layer. If a stop condition has ended it early, more states may follow it in the arena.
    layer: Range<usize>,
    previous_layer_start: usize,
}

impl<P: SearchProblem, B: StateKeys<P>> ArenaFrontier<P, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(arena: Arena<P::State, (), B>, retention: Retention) -> Self {
        Self {
            arena,
            batch: Batch::new(),
            retention,
            depth: 0,
            layer: 0..0,
            previous_layer_start: 0,
        }
    }

    /// The ids of the last layer.
    #[inline]
    pub(crate) fn layer_ids(&self) -> Range<usize> {
        self.layer.clone()
    }

    /// Starts a new layer, and returns the ids to expand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_layer(&mut self, problem: &P, context: &Context<'_>) -> Result<Range<usize>, Limit> {
        // In an undirected graph, no edge leads back beyond the layer before the one being expanded.
        if is_undirected::<P>() && self.retention != Retention::Everything {
            let old_count = self.previous_layer_start;
            self.arena.evict_below(old_count);
            // Waiting for a fixed fraction of old states keeps the total cost of moving linear.
            let is_worth_removing = old_count > MIN_REMOVED_COUNT.max(self.arena.len() / 8);
            if self.retention == Retention::LastLayer && is_worth_removing {
                self.arena.remove_first(problem, old_count, &context.budget)?;
                self.layer = self.layer.start - old_count..self.layer.end - old_count;
            }
        }
        self.previous_layer_start = self.layer.start;
        self.depth += 1;
        let next_layer = self.layer.end..self.layer.end;
        Ok(core::mem::replace(&mut self.layer, next_layer))
    }

    /// Expands one batch from the start of `ids`, and removes it from them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand_front(
        &mut self,
        problem: &P,
        direction: impl Direction<P, Cost = ()>,
        ids: &mut Range<usize>,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        ids.start +=
            self.arena.expand(problem, direction, ids.clone(), &mut self.batch, context)?;
        Ok(())
    }

    /// Appends the arena's newest states to the layer, up to the first that meets `stop`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append_to_layer(
        &mut self,
        problem: &P,
        stop: &StopCondition<'_, Self>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let new_states = &self.arena.states()[self.layer.end..];
        let within_limits =
            &new_states[..context.remaining_capacity().min(new_states.len() as u64) as usize];
        let stop_index = Self::find_stop(problem, within_limits, stop, context)?;
        Ok(self.extend_layer(stop_index, context)?)
    }

    /// Appends the arena's newest states to the layer, up to the one at `stop_index` among them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn extend_layer(
        &mut self,
        stop_index: Option<usize>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Limit> {
        let first_id = self.layer.end;
        self.layer.end = stop_index.map_or(self.arena.len(), |index| first_id + index + 1);
        context.count_states((self.layer.end - first_id) as u64)?;
        Ok(stop_index.map(|index| (first_id + index) as StateHandle))
    }

    /// The index of the first of `states` that meets `stop`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_stop(
        problem: &P,
        states: &[P::State],
        stop: &StopCondition<'_, Self>,
        context: &Context<'_>,
    ) -> Result<Option<usize>, Abort> {
        let mut stop_index = match stop.on_meeting {
            Some(other) => other.find_first_shared(problem, states)?,
            None => None,
        };
        if stop.at_goal {
            let earlier = &states[..stop_index.unwrap_or(states.len())];
            stop_index = find_first_goal(problem, earlier, context)?.or(stop_index);
        }
        Ok(stop_index)
    }

    /// The index of the first of `states` that this side has too.
    #[inline(never)]
    fn find_first_shared(&self, problem: &P, states: &[P::State]) -> Result<Option<usize>, Abort> {
        for (index, state) in states.iter().enumerate() {
            if self.arena.find_id(problem, state)?.is_some() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn find_first_goal<P: SearchProblem>(
    problem: &P,
    states: &[P::State],
    context: &Context<'_>,
) -> Result<Option<usize>, Limit> {
    if !context.deadline.is_set() {
        return Ok(states.iter().position(|state| problem.is_goal(state)));
    }
    for (index, state) in states.iter().enumerate() {
        context.deadline.tick()?;
        if problem.is_goal(state) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

impl<P: SearchProblem, B: StateKeys<P>> Frontier<P> for ArenaFrontier<P, B> {
    type Table = ArenaTable<P, B>;
    const STORES_STATES: bool = true;

    #[inline]
    fn seed(
        &mut self,
        problem: &P,
        state: P::State,
        context: &mut Context<'_>,
    ) -> Result<StateHandle, Abort> {
        let lookup = self.arena.insert_root(problem, state, (), context)?;
        self.layer.end = self.arena.len();
        context.count_states(lookup.is_new.into())?;
        Ok(lookup.id.into())
    }

    #[inline]
    fn advance(
        &mut self,
        problem: &P,
        direction: impl Direction<P, Cost = ()>,
        stop: &StopCondition<'_, Self>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let mut unexpanded = self.begin_layer(problem, context)?;
        let mut stop_node = None;
        while !unexpanded.is_empty() && stop_node.is_none() {
            self.expand_front(problem, direction, &mut unexpanded, context)?;
            stop_node = self.append_to_layer(problem, stop, context)?;
        }
        Ok(stop_node)
    }

    #[inline]
    fn depth(&self) -> u64 {
        self.depth
    }

    #[inline]
    fn layer_len(&self) -> u64 {
        (self.layer.end - self.layer.start) as u64
    }

    fn layer<'a>(&'a self, _: &'a P) -> impl Iterator<Item = P::State> + 'a {
        self.arena.states()[self.layer_ids()].iter().cloned()
    }

    fn state(&self, _: &P, node: StateHandle) -> P::State {
        self.arena.state(node as u32).clone()
    }

    fn find(&self, problem: &P, state: &P::State) -> Result<Option<StateHandle>, Abort> {
        Ok(self.arena.find_id(problem, state)?.map(StateHandle::from))
    }

    #[inline]
    fn trace(
        &self,
        _: &P,
        node: StateHandle,
        _: &[P::State],
        path: &mut Vec<P::State>,
    ) -> Result<(), Abort> {
        self.arena.trace_back(node as u32, self.depth, path);
        Ok(())
    }

    fn into_table(
        mut self,
        _: &P,
        layer_sizes: &[u64],
        context: &mut Context<'_>,
    ) -> Result<Self::Table, Abort> {
        self.arena.shrink_to_fit(context)?;
        Ok(ArenaTable::new(self.arena, layer_sizes, &context.budget)?)
    }
}
