//! Dijkstra's algorithm: the loop of A*, in the order of `g` alone.

use core::hash::Hash;

use super::astar::find_best_path;
use crate::arena::ExpansionOptions;
use crate::backend::StoresStates;
use crate::best_first::prioritize_by_cost;
use crate::context::Progress;
use crate::frontier::OneThread;
use crate::path::{Cheapest, Starts};
use crate::problem::{Requires, Weighted};
use crate::search::Search;

/// Dijkstra's algorithm: a path of least [`cost`](Weighted::cost), and that cost.
///
/// Costs may be zero, and of any type that is a [`Cost`](crate::Cost).
///
/// ```
/// use statewalk::{SearchProblem, dijkstra, from_weighted_fn};
///
/// let stairs = from_weighted_fn(|&n: &u32| [(n + 1, 2), (n + 3, 5)]);
/// assert_eq!(dijkstra(stairs.with_goal(7), 0)?.unwrap().1, 12);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Close to linear in the states that cost less than the goal, and in their edges.
///
/// # Errors
/// The memory limit, [`Error::CostOverflow`](crate::Error::CostOverflow), or a problem that violates its
/// contract, as by a negative cost.
pub fn dijkstra<P>(problem: P, start: P::State) -> Cheapest<P>
where
    P: Weighted<State: Hash>,
{
    let () = Requires::<P>::GOAL;
    Search::with_default(|search| search.dijkstra(problem, start))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`dijkstra`] with these settings.
    pub fn dijkstra<P>(&mut self, problem: P, start: impl Into<Starts<P::State>>) -> Cheapest<P>
    where
        P: Weighted,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::GOAL;
        self.run_goal_query(problem, start.into(), |problem, starts, mut query| {
            let mut search =
                query.create_pruning_best_first(&problem, ExpansionOptions::DEFAULT)?;
            find_best_path(&problem, starts, &mut search, prioritize_by_cost, query.context)
        })
    }
}
