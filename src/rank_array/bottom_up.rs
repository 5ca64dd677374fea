//! The bottom-up step, which tests each unvisited rank for a neighbor in the frontier.
//!
//! It is correct only if every rank is a valid state (`GAPLESS`) and every edge has a reverse edge.
//! It is faster than the top-down step when few ranks are unvisited relative to the frontier
//! (benchmark row "table, 2x2x2 cube").

use super::step::{GROUP_SIZE, LayerStep, StepScratch};
use super::word::Word;
use crate::context::Context;
use crate::direction::Direction;
use crate::error::{Abort, report_rank_out_of_range};
use crate::problem::{Ranked, is_in_class};
use crate::rank::iterate_set_bits;

impl<P: Ranked, D: Direction<P, Cost = ()>, W: Word> LayerStep<'_, P, D, W> {
    /// Fills `ranks` with the ranks in `group` that have a neighbor in the frontier.
    ///
    /// One such neighbor is sufficient, so the function works in rounds: it tests the first
    /// neighbor of every state, then the second neighbor of each undecided state, and so on. Bit
    /// `i` of each mask refers to `group[i]`.
    #[inline(never)]
    pub(super) fn expand_bottom_up(
        &self,
        group: &[u64],
        StepScratch { sources, neighbors, ranks, stop_rank, .. }: &mut StepScratch<P::State>,
        context: &Context<'_>,
    ) -> Result<(), Abort> {
        let problem = self.problem;
        let entries = self.entries;
        let frontier_code = self.entries.width.code(self.depth);
        let mut untested_ranges = [const { 0..0 }; GROUP_SIZE];
        let mut undecided_mask = 0u64;
        let mut reached_mask = 0u64;
        neighbors.clear();
        neighbors.append_with(context, |neighbors| {
            undecided_mask = 0;
            for (source, state) in sources.iter().enumerate() {
                let start = neighbors.len();
                context.deadline.tick()?;
                // A state that is not its own representative is never stored.
                if is_in_class(problem, state, state) {
                    self.direction.follow(problem, state, (), |next, (), _| {
                        neighbors.push_if(true, next);
                        neighbors.check_capacity()
                    })?;
                }
                untested_ranges[source] = start..neighbors.len();
                undecided_mask |= u64::from(start < neighbors.len()) << source;
            }
            Ok::<(), Abort>(())
        })??;
        let mut neighbor_ranks = [0; GROUP_SIZE];
        while undecided_mask != 0 {
            for source in iterate_set_bits(undecided_mask).map(|source| source as usize) {
                let next = &neighbors[untested_ranges[source].start];
                neighbor_ranks[source] =
                    problem.rank(problem.representative(next).as_ref().unwrap_or(next));
                if neighbor_ranks[source] >= problem.rank_count() {
                    return Err(report_rank_out_of_range(
                        neighbor_ranks[source],
                        problem.rank_count(),
                    ));
                }
                entries.prefetch(neighbor_ranks[source]);
                untested_ranges[source].start += 1;
            }
            for source in iterate_set_bits(undecided_mask).map(|source| source as usize) {
                reached_mask |=
                    u64::from(entries.get(neighbor_ranks[source]) == frontier_code) << source;
                undecided_mask &=
                    !(reached_mask | u64::from(untested_ranges[source].is_empty()) << source);
            }
        }
        for source in iterate_set_bits(reached_mask).map(|source| source as usize) {
            ranks.push(group[source], &context.budget)?;
            if self.stop_at_goal && problem.is_goal(&sources[source]) {
                self.record_goal(group[source], stop_rank);
            }
        }
        Ok(())
    }
}
