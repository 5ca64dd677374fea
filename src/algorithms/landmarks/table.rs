//! The distances between each state and each landmark, and the choice of the landmarks.

use core::ops::Sub;

use super::graph::{IdGraph, keep_greater};
use crate::arena::ExpansionOptions;
use crate::best_first::{BestFirst, prioritize_by_cost};
use crate::context::Context;
use crate::direction::WeightedForward;
use crate::error::{Error, Limit};
use crate::indexing::create_arena;
use crate::memory::Buffer;
use crate::problem::{Cost, compare};
use crate::state_table::{Dense, TablePool};

#[derive(Debug)]
pub struct DistanceTable<C> {
    /// A row for each id: the distances from the landmarks and then, unless `is_symmetric`, to them.
    /// `Cost::MAX` stands for no path.
    entries: Buffer<C>,
    pub landmark_count: usize,
    pub is_symmetric: bool,
    pub max_distance: C,
}

type IdSearch<C> = BestFirst<IdGraph<C>, Dense>;

/// Runs Dijkstra's algorithm from `source`, and returns the greatest distance.
fn find_distances<C: Cost>(
    search: &mut IdSearch<C>,
    graph: &IdGraph<C>,
    source: u32,
    context: &mut Context<'_>,
) -> Result<C, Error> {
    // These states have been counted already.
    let state_count = core::mem::take(&mut context.stats.states);
    search.clear(context)?;
    search.seed(graph, &[source], &mut prioritize_by_cost, context)?;
    let result =
        search.find_target(graph, WeightedForward, &mut prioritize_by_cost, |_| false, context);
    context.stats.states = state_count;
    result?;
    Ok(search.arena.links().iter().map(|link| link.g()).fold(C::ZERO, keep_greater))
}

impl<C: Cost + Sub<Output = C>> DistanceTable<C> {
    pub fn build(
        mut graph: IdGraph<C>,
        count: usize,
        context: &mut Context<'_>,
    ) -> Result<Self, Error> {
        let transpose = graph.transpose(context)?;
        let is_symmetric = graph.is_symmetric(&transpose);
        let landmark_count = count.min(graph.len());
        let mut table =
            Self { entries: Buffer::new(), landmark_count, is_symmetric, max_distance: C::ZERO };
        if landmark_count == 0 {
            return Ok(table);
        }
        let tables = &mut TablePool::new(Dense::new());
        let arena = create_arena(tables, &graph, ExpansionOptions::IGNORE_GOALS, &context.budget)?;
        let search = &mut BestFirst::new(arena, context);
        search.open.max_depth = u64::MAX;
        // Lowering a cost keeps the heuristic consistent. An outlier may take half the digits of a float.
        let (typical_cost, mut max_cost) = graph.measure_costs();
        if C::EPSILON > 0.0 {
            let cap = typical_cost.times(((1.0 / C::EPSILON) as u64).isqrt() as f64);
            max_cost = if cap < max_cost { cap } else { max_cost };
        }
        let graphs = &mut [graph, transpose][..if is_symmetric { 1 } else { 2 }];
        loop {
            graphs.iter_mut().for_each(|graph| graph.clamp_costs(max_cost));
            match table.fill_exactly(graphs, search, context) {
                Err(Error::CostOverflow) if max_cost > typical_cost => {
                    max_cost = keep_greater(typical_cost, max_cost.times(1.0 / 256.0));
                }
                result => return result.map(|()| table),
            }
        }
    }

    /// The difference of two rounded distances could overestimate. Float costs are therefore rounded
    /// down, so that every sum up to a ceiling is exact.
    fn fill_exactly(
        &mut self,
        graphs: &mut [IdGraph<C>],
        search: &mut IdSearch<C>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        self.max_distance = if C::EPSILON > 0.0 {
            find_distances(search, &graphs[0], 0, context)?
        } else {
            C::ZERO
        };
        loop {
            let ceiling = self.max_distance.times(3.0);
            if C::EPSILON > 0.0 && ceiling < C::MAX.times(0.25) {
                graphs.iter_mut().for_each(|graph| graph.round_costs_down(ceiling));
            }
            self.fill(graphs, search, context)?;
            if C::EPSILON == 0.0 || self.max_distance <= ceiling {
                return Ok(());
            }
        }
    }

    /// Chooses each landmark as the state that is farthest from those before it.
    fn fill(
        &mut self,
        graphs: &[IdGraph<C>],
        search: &mut IdSearch<C>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let Self { entries, landmark_count, max_distance, .. } = self;
        let state_count = graphs[0].len();
        let row_len = *landmark_count * graphs.len();
        entries.clear();
        entries.set_capacity(
            row_len.checked_mul(state_count).ok_or(Limit::Memory)?,
            &context.budget,
        )?;
        for _ in 0..state_count {
            context.deadline.tick()?;
            entries.extend(core::iter::repeat_n(C::MAX, row_len), &context.budget)?;
        }
        // For each state, the least distance to or from a landmark.
        let mut gaps = Buffer::new();
        gaps.extend(core::iter::repeat_n(C::MAX, state_count), &context.budget)?;
        // The state that was found last is among the farthest from the start.
        let mut landmark = state_count as u32 - 1;
        for index in 0..*landmark_count {
            for (side, graph) in graphs.iter().enumerate() {
                *max_distance =
                    keep_greater(*max_distance, find_distances(search, graph, landmark, context)?);
                for (&id, link) in search.arena.states().iter().zip(search.arena.links()) {
                    entries[id as usize * row_len + side * *landmark_count + index] = link.g();
                    let gap = &mut gaps[id as usize];
                    *gap = if link.g() < *gap { link.g() } else { *gap };
                }
            }
            landmark = (0..)
                .zip(gaps.iter())
                .max_by(|a, b| compare(a.1, b.1))
                .map_or(0, |farthest| farthest.0);
        }
        gaps.release(&context.budget);
        Ok(())
    }

    /// The distances from the landmarks to the state `id`, and from it to them.
    #[inline]
    pub fn get_row(&self, id: u32) -> [&[C]; 2] {
        let count = self.landmark_count;
        let second_start = if self.is_symmetric { 0 } else { count };
        let row = &self.entries[id as usize * (count + second_start)..];
        [&row[..count], &row[second_start..][..count]]
    }
}
