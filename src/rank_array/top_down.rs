//! The top-down step, which generates the neighbors of each frontier state and keeps the unvisited
//! ones.

use core::convert::identity;
use core::ops::ControlFlow::Break;

use super::packed_array::Width;
use super::step::{GROUP_SIZE, LayerStep, StepScratch};
use super::word::Word;
use crate::context::Context;
use crate::direction::{
    Direction, Forward, for_each_neighbor, require_reverse_edge, require_two_way_edges,
};
use crate::error::{Abort, report_rank_out_of_range};
use crate::problem::Ranked;

impl<P: Ranked, D: Direction<P, Cost = ()>, W: Word> LayerStep<'_, P, D, W> {
    /// Fills `ranks` with the ranks of the unvisited neighbors of `sources`.
    ///
    /// The first pass ranks each neighbor and prefetches its entry. The second pass reads the
    /// entries, keeps the unvisited ranks, and detects missing reverse edges.
    #[inline(never)]
    pub(super) fn expand_top_down(
        &self,
        StepScratch { sources, ranks, stop_rank, .. }: &mut StepScratch<P::State>,
        context: &Context<'_>,
    ) -> Result<(), Abort> {
        let problem = self.problem;
        let entries = self.entries;
        let stop_at_goal = self.stop_at_goal;
        let rank_count = problem.rank_count();
        let mut invalid_rank = None;
        ranks.append_with(context, |ranks| {
            for (source, state) in sources.iter().enumerate() {
                context.deadline.tick()?;
                // The call to `identity` puts the closure where an attribute is allowed.
                let mut visit = identity(
                    #[inline(always)]
                    |next: P::State| {
                        let rank = problem.rank(&next);
                        if rank >= rank_count {
                            invalid_rank = Some(rank);
                            return Break(());
                        }
                        entries.prefetch(rank);
                        // Pack the rank and the source's index into one word. No array that fits in
                        // memory has enough ranks for this to overflow.
                        ranks.push_if(true, rank * GROUP_SIZE as u64 + source as u64);
                        if stop_at_goal && problem.is_goal(&next) {
                            self.record_goal(rank, stop_rank);
                        }
                        ranks.check_capacity()
                    },
                );
                if P::MAY_DROP_EDGES && self.needs_two_way_edges {
                    require_two_way_edges(problem, self.direction, state)?;
                    for_each_neighbor(problem, Forward, state, &mut visit)?;
                } else {
                    for_each_neighbor(problem, self.direction, state, visit)?;
                }
            }
            Ok::<(), Abort>(())
        })??;
        if let Some(rank) = invalid_rank {
            return Err(report_rank_out_of_range(rank, rank_count));
        }
        let previous_code = entries.width.previous_code(entries.width.code(self.depth));
        let edges = &mut ranks[..];
        let mut unvisited_count = 0;
        let mut reverse_edge_mask = 0u64;
        let mut min_neighbor_depth = u64::MAX;
        entries.specialize(
            #[inline(always)]
            |entries| {
                for index in 0..edges.len() {
                    let rank = edges[index] / GROUP_SIZE as u64;
                    let source = edges[index] % GROUP_SIZE as u64;
                    let code = entries.get(rank);
                    reverse_edge_mask |= u64::from(code == previous_code) << source;
                    if entries.width != Width::TWO_BITS {
                        // The code 0 of an unvisited rank wraps to `u64::MAX` and has no effect.
                        min_neighbor_depth = min_neighbor_depth.min(code.wrapping_sub(1));
                    }
                    edges[unvisited_count] = rank;
                    unvisited_count += usize::from(code == 0);
                }
            },
        );
        ranks.truncate(unvisited_count);
        // In an undirected graph, each state has a neighbor in the previous layer and none in an
        // earlier one. Only exact depths can reveal an edge to an earlier layer.
        let skips_layer =
            entries.width != Width::TWO_BITS && min_neighbor_depth < self.depth.saturating_sub(1);
        require_reverse_edge::<P>(!skips_layer || P::MAY_DROP_EDGES)?;
        let all_have_reverse_edge = reverse_edge_mask.trailing_ones() as usize >= sources.len();
        // A start state needs no incoming edge.
        let follows_start = self.depth == 1 && D::IS_FORWARD;
        let is_exempt = self.depth == 0 || follows_start || P::MAY_DROP_EDGES;
        Ok(require_reverse_edge::<P>(all_have_reverse_edge || is_exempt)?)
    }
}
