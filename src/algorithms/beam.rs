//! Beam search.

use core::hash::Hash;

use super::optimize::run_beam;
use crate::backend::StoresStates;
use crate::beam::{BeamPlan, Optimum, Serial};
use crate::context::Progress;
use crate::frontier::OneThread;
use crate::path::{Cheapest, Starts};
use crate::problem::{Requires, Weighted};
use crate::search::Search;

/// Beam search: layer by layer, it keeps only the `width` states whose cost plus `heuristic` is
/// least. It returns the cheapest goal of the first layer that has one.
///
/// ```
/// use statewalk::{SearchProblem, beam, from_fn};
///
/// let flip_a_bit = from_fn(|&bits: &u64| (0..64).map(move |bit| bits ^ 1 << bit));
/// let wrong_bits = |bits: &u64| u64::from(bits.count_ones());
/// assert_eq!(beam(flip_a_bit.with_goal(0), u64::MAX, wrong_bits, 10)?.unwrap().1, 64);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Time is linear in `width` times the depth. It holds a few times `width` states, and 8 bytes for each
/// edge of the paths to them. It remembers more layers only if it finds itself following a cycle.
///
/// # Errors
/// As for [`greedy`](crate::greedy), or [`Error::BeamTooNarrow`](crate::Error::BeamTooNarrow) if it dropped states and found no
/// goal. `Ok(None)` means that it dropped none.
pub fn beam<P>(
    problem: P,
    start: P::State,
    heuristic: impl FnMut(&P::State) -> P::Cost,
    width: usize,
) -> Cheapest<P>
where
    P: Weighted<State: Hash>,
{
    let () = Requires::<P>::GOAL;
    Search::with_default(|search| search.beam(problem, start, heuristic, width))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`beam`] with these settings.
    pub fn beam<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
        heuristic: impl FnMut(&P::State) -> P::Cost,
        width: usize,
    ) -> Cheapest<P>
    where
        P: Weighted,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::GOAL;
        self.run_goal_query(problem, start.into(), |problem, starts, query| {
            let best = run_beam::<_, _, _, Optimum<_, false>>(
                &problem,
                starts,
                BeamPlan::FirstGoal(width),
                Serial(heuristic),
                None,
                query,
            )?;
            Ok(best.map(|best| (best.solution, best.value)))
        })
    }
}
