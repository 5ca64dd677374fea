//! Generating the rounds of a beam search on many threads. One thread then inserts them in order, so
//! the result is that of one thread.

use alloc::vec::Vec;
use core::ops::Range;

use super::round::{Expander, Round, Sources};
use super::score::Objective;
use crate::context::{Context, Threads};
use crate::error::Abort;
use crate::problem::Weighted;

/// Fewer sources are not worth waking the threads for.
const MIN_SOURCE_COUNT: usize = 256;
const MAX_ROUNDS_PER_THREAD: usize = 64;

/// A bound that is called on `Threads`.
#[derive(Debug)]
pub struct Parallel<'a, F>(pub F, pub &'a Threads);

impl<P, F, O: Objective<Cost = P::Cost>> Expander<P, O> for Parallel<'_, F>
where
    P: Weighted<State: Send + Sync, Cost: Send + Sync> + Sync,
    F: Fn(&P::State) -> P::Cost + Sync,
{
    #[inline]
    fn evaluate(&mut self, state: &P::State) -> P::Cost {
        self.0(state)
    }

    fn expand(
        &mut self,
        sources: &Sources<'_, P, O>,
        indexes: Range<usize>,
        rounds: &mut Vec<Round<P, O>>,
        context: &mut Context<'_>,
    ) -> Result<usize, Abort> {
        let fill_rounds = |(first, rounds): &mut (usize, &mut [Round<P, O>]),
                           context: &mut Context<'_>| {
            (*first..).zip(rounds.iter_mut()).try_for_each(|(round_index, round)| {
                let start = indexes.start + round_index * sources.round_len;
                round.generate(sources, start..indexes.end, &mut |state| self.0(state), context)
            })
        };
        let Some(pool) = (if indexes.len() >= MIN_SOURCE_COUNT { self.1.pool()? } else { None })
        else {
            return fill_rounds(&mut (0, &mut rounds[..1]), context).map(|()| 1);
        };
        // The rounds should take at most a quarter of the remaining memory.

        let max_count = (context.budget.remaining() / 4 / sources.round_bytes.max(1))
            .clamp(1, MAX_ROUNDS_PER_THREAD * pool.threads());
        let round_count = indexes.len().div_ceil(sources.round_len).min(max_count);
        rounds.resize_with(round_count.max(rounds.len()), Round::new);
        let chunk_len = round_count.div_ceil(pool.threads());
        let mut chunks = Vec::from_iter(
            (0..).step_by(chunk_len).zip(rounds[..round_count].chunks_mut(chunk_len)),
        );
        pool.fork(context, &mut chunks, fill_rounds)?;
        Ok(round_count)
    }
}
