//! A finite problem as adjacency arrays over ids, on which a search is fast and can run backward.

use alloc::vec::Vec;

use core::ops::Sub;

use crate::arena::{Arena, Link};
use crate::context::Context;
use crate::direction::WeightedForward;
use crate::error::{Abort, Limit};
use crate::indexing::StateKeys;
use crate::memory::Buffer;
use crate::problem::{Cost, Ranked, SearchProblem, Weighted, compare};

const MAX_SAMPLE_LEN: usize = 1024;

#[inline]
pub fn keep_greater<C: Cost>(a: C, b: C) -> C {
    if a > b { a } else { b }
}

#[derive(Debug)]
pub struct IdGraph<C> {
    /// The edges from the node `id` are those from `offsets[id]` up to `offsets[id + 1]`.
    offsets: Buffer<u64>,
    edges: Buffer<(u32, C)>,
}

impl<C: Cost> IdGraph<C> {
    /// Stores every state that the arena's roots reach, and lists the edges between them.
    pub fn explore<P: Weighted<Cost = C>>(
        problem: &P,
        arena: &mut Arena<P::State, (), impl StateKeys<P>>,
        context: &mut Context<'_>,
    ) -> Result<Self, Abort> {
        let mut graph = Self { offsets: Buffer::zeroed(1, &context.budget)?, edges: Buffer::new() };
        context.count_states(arena.len() as u64)?;
        while let Some(state) = arena.states().get(graph.len()).cloned() {
            let link = Link::new(graph.len() as u32, ());
            let options = arena.options;
            options.visit_edges(
                problem,
                WeightedForward,
                (&state, C::ZERO),
                context,
                |_, next, cost, context| {
                    let lookup = arena.insert_state(problem, next, link, context)?;
                    context.count_states(lookup.is_new.into())?;
                    Ok(graph.edges.push((lookup.id, cost), &context.budget)?)
                },
            )?;
            graph.offsets.push(graph.edges.len() as u64, &context.budget)?;
        }
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn get_edges(&self, id: usize) -> &[(u32, C)] {
        &self.edges[self.offsets[id] as usize..self.offsets[id + 1] as usize]
    }

    /// The graph with every edge reversed. Each node's edges are in order of their targets.
    pub fn transpose(&self, context: &Context<'_>) -> Result<Self, Limit> {
        // The counts are shifted by two, so that filling the lists leaves their offsets behind.
        let mut offsets = Buffer::<u64>::zeroed(self.len() as u64 + 2, &context.budget)?;
        self.edges.iter().for_each(|edge| offsets[edge.0 as usize + 2] += 1);
        (1..offsets.len()).for_each(|index| offsets[index] += offsets[index - 1]);
        let mut edges = Buffer::new();
        edges.extend(self.edges.iter().copied(), &context.budget)?;
        for from in 0..self.len() {
            context.deadline.tick()?;
            for &(to, cost) in self.get_edges(from) {
                let offset = &mut offsets[to as usize + 1];
                edges[*offset as usize] = (from as u32, cost);
                *offset += 1;
            }
        }
        offsets.pop();
        Ok(Self { offsets, edges })
    }

    /// Whether the graph has the same edges as its `transpose`. It sorts its own edges to tell.
    pub fn is_symmetric(&mut self, transpose: &Self) -> bool {
        self.offsets[..] == transpose.offsets[..]
            && (0..self.len()).all(|id| {
                let edges =
                    &mut self.edges[self.offsets[id] as usize..self.offsets[id + 1] as usize];
                edges.sort_unstable_by_key(|edge| edge.0);
                edges == transpose.get_edges(id)
            })
    }

    /// A cost that nine in ten of the positive edges do not exceed, and the greatest cost.
    pub fn measure_costs(&self) -> (C, C) {
        let positive_costs = || self.edges.iter().map(|edge| edge.1).filter(|&cost| cost > C::ZERO);
        let stride = positive_costs().count().div_ceil(MAX_SAMPLE_LEN) | 1;
        let mut sample = Vec::from_iter(positive_costs().step_by(stride));
        sample.sort_unstable_by(|a, b| compare(a, b));
        let typical_cost =
            sample.get(sample.len().saturating_sub(1) * 9 / 10).copied().unwrap_or(C::ZERO);
        (typical_cost, positive_costs().fold(C::ZERO, keep_greater))
    }

    /// Lowers each cost that is above `max_cost` to that.
    pub fn clamp_costs(&mut self, max_cost: C) {
        self.edges.iter_mut().filter(|edge| edge.1 > max_cost).for_each(|edge| edge.1 = max_cost);
    }

    /// Rounds each float cost down to a multiple of the spacing of floats at `ceiling`.
    pub fn round_costs_down(&mut self, ceiling: C)
    where
        C: Sub<Output = C>,
    {
        let round = |cost: C| cost.plus(ceiling) - ceiling;
        for (_, cost) in self.edges.iter_mut() {
            let step = cost.plus(ceiling).times(2.0 * C::EPSILON);
            *cost = if round(*cost) <= *cost {
                round(*cost)
            } else if *cost > step {
                round(*cost - step)
            } else {
                C::ZERO
            };
        }
    }
}

impl<C: Cost> SearchProblem for IdGraph<C> {
    type State = u32;
    type Move = C;

    #[inline(always)]
    fn successors(&self, &id: &u32, mut emit: impl FnMut(C, u32)) {
        for &(to, cost) in self.get_edges(id as usize) {
            emit(cost, to);
        }
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }
}

impl<C: Cost> Weighted for IdGraph<C> {
    type Cost = C;

    #[inline]
    fn cost(&self, _: &u32, &cost: &C, _: &u32) -> C {
        cost
    }
}

impl<C: Cost> Ranked for IdGraph<C> {
    fn rank_count(&self) -> u64 {
        self.len() as u64
    }

    #[inline]
    fn rank(&self, &id: &u32) -> u64 {
        id.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}
