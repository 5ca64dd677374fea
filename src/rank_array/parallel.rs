//! Parallel expansion of one layer. Threads claim entries with atomic operations, and the set of
//! claimed ranks does not depend on which thread claims each one.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::RankFrontier;
use super::step::StepScratch;
use crate::context::{Context, Threads};
use crate::direction::Direction;
use crate::error::Abort;
use crate::frontier::{Frontier, LayerExecutor, StateHandle, StopCondition};
use crate::memory::as_atomics;
use crate::problem::Ranked;

impl<P: Ranked + Sync> LayerExecutor<P, RankFrontier<P::State>> for Threads {
    fn advance(
        &self,
        frontier: &mut RankFrontier<P::State>,
        problem: &P,
        direction: impl Direction<P, Cost = ()> + Send + Sync,
        stop: &StopCondition<'_, RankFrontier<P::State>>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let is_wide = Frontier::<P>::layer_len(frontier) >= Threads::WIDE_LAYER;
        let Some(pool) = (if is_wide { self.pool()? } else { None }) else {
            return frontier.advance(problem, direction, stop, context);
        };
        let initial_state_count = context.stats.states;
        let (step, _) =
            frontier.prepare_step(problem, direction, stop, as_atomics, &context.budget)?;
        // Long chunks of consecutive tasks keep the threads in different parts of the array.
        let task_count = step.task_count();
        let next_task = AtomicUsize::new(0);
        let chunk_len = task_count.div_ceil(64 * pool.threads());
        let mut stop_ranks = Vec::from_fn(pool.threads(), |_| None);
        pool.fork(context, &mut stop_ranks, |stop_rank, context| {
            let mut worker = StepScratch::new();
            let chunk_starts = core::iter::repeat_with(|| next_task.fetch_add(chunk_len, Relaxed));
            for start in chunk_starts.take_while(|&start| start < task_count) {
                for task in start..task_count.min(start + chunk_len) {
                    step.run_task(task, |group| step.expand(group, &mut worker, context))?;
                }
            }
            context.budget.refund(worker.bytes());
            *stop_rank = worker.stop_rank;
            Ok(())
        })?;
        frontier.finish_layer(context.stats.states - initial_state_count);
        Ok(stop_ranks.into_iter().flatten().min())
    }
}
