//! Dijkstra's algorithm from both ends.

use core::hash::Hash;

use super::bidirectional::search_from_both_ends;
use crate::backend::StoresStates;
use crate::context::Progress;
use crate::frontier::OneThread;
use crate::path::{Cheapest, Starts};
use crate::problem::{KnownGoals, Requires, Weighted};
use crate::search::Search;

/// What [`dijkstra`](crate::dijkstra) finds, by searching from the start and the goals at once.
///
/// It trusts `REVERSIBLE` or `predecessors`, as [`dbfs`](crate::dbfs) does. An edge and its reverse
/// may have different costs: the cost of each backward step comes from [`Weighted::cost_between`].
///
/// ```
/// use statewalk::{SearchProblem, dijkstra_bidirectional, from_weighted_fn};
///
/// let hill = from_weighted_fn(|&n: &i32| [(n + 1, 3), (n - 1, 1)]).reversible();
/// assert_eq!(dijkstra_bidirectional(hill.with_goal(10), 0)?.unwrap().1, 30);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Close to linear in the states within about half the least cost of either end.
///
/// # Errors
/// As for [`dijkstra`](crate::dijkstra).
pub fn dijkstra_bidirectional<P>(problem: P, start: P::State) -> Cheapest<P>
where
    P: Weighted<State: Hash> + KnownGoals,
{
    let () = Requires::<P>::PREDECESSORS;
    Search::with_default(|search| search.dijkstra_bidirectional(problem, start))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`dijkstra_bidirectional`] with these settings.
    pub fn dijkstra_bidirectional<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Cheapest<P>
    where
        P: Weighted + KnownGoals,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::PREDECESSORS;
        self.run_goal_query(problem, start.into(), |problem, starts, query| {
            search_from_both_ends(&problem, starts, &(), query)
        })
    }
}
