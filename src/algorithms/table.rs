//! One exhaustive search from the goals, which then answers every query.

use core::fmt;
use core::hash::Hash;

use super::dbfs::report_unexpected_goal;
use crate::backend::{Backend, Executor, HoldsRankedTable, HoldsTable};
use crate::context::{Progress, Stats};
use crate::direction::{Backward, backward_fault};
use crate::error::Error;
use crate::frontier::{
    Frontier, GoalDistances, LayerExecutor, Retention, StopCondition, for_each_goal,
};
use crate::memory::Buffer;
use crate::path::{Found, NextMove};
use crate::problem::{KnownGoals, Ranked, Requires, SearchProblem, find_edge, probe_goal_symmetry};
use crate::search::{Query, Search};
use crate::state_table::Hashed;
use crate::verify::confirm_not_in_table;

/// Searches backward from the goals once, for a table that answers from every state.
///
/// It trusts `REVERSIBLE` or `predecessors`. It is unweighted; for a weighted problem use
/// [`dijkstra_from_goal`](crate::dijkstra_from_goal).
///
/// ```
/// use statewalk::{SearchProblem, exhaustive_from_goal, from_fn};
///
/// let dial = from_fn(|&n: &u8| [(n + 1) % 10, (n + 9) % 10]).reversible();
/// let table = exhaustive_from_goal(dial.with_goal(0))?;
/// assert_eq!(table.distance(&7), Some(3));
/// assert_eq!(table.solve(2)?.unwrap().states(), [2, 1, 0]);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Linear in the states that can reach a goal, and in their edges.
///
/// # Errors
/// The memory limit, or a problem that violates its contract. A table is never partial.
#[doc(alias = "bfs_from_goal")]
pub fn exhaustive_from_goal<P>(problem: P) -> Result<GoalTable<P>, Error>
where
    P: KnownGoals<State: Hash>,
{
    let () = Requires::<P>::PREDECESSORS;
    let () = Requires::<P>::UNWEIGHTED;
    Search::new().exhaustive_from_goal(problem)
}

impl<B, T> Search<B, T, Progress<'_>> {
    /// [`exhaustive_from_goal`] with these settings.
    pub fn exhaustive_from_goal<P>(mut self, problem: P) -> Result<GoalTable<P, B>, Error>
    where
        P: KnownGoals,
        B: Backend<P>,
        T: Executor<P, B>,
    {
        let () = Requires::<P>::PREDECESSORS;
        let () = Requires::<P>::UNWEIGHTED;
        self.run_query(|Query { tables, executor, context }| {
            probe_goal_symmetry(&problem)?;
            // Evicting old layers exposes an edge that skips one: its target is found a second time.
            let mut frontier =
                B::create_table_frontier(tables, &problem, Retention::Paths, &context.budget)?;
            for_each_goal(&problem, context, |goal, context| {
                frontier.seed(&problem, goal, context).map(drop)
            })?;
            let mut layer_sizes = Buffer::new();
            while frontier.layer_len() > 0 {
                layer_sizes.push(frontier.layer_len(), &context.budget)?;
                let stop = &StopCondition::AT_GOAL;
                if let Some(goal) = LayerExecutor::next_layer(
                    executor,
                    &mut frontier,
                    &problem,
                    Backward,
                    stop,
                    context,
                )? {
                    return Err(
                        report_unexpected_goal(&problem, &frontier.state(&problem, goal)).into()
                    );
                }
            }
            LayerExecutor::<P, _>::compact(executor, &mut frontier, context)?;
            let table = frontier.into_table(&problem, &layer_sizes, context)?;
            Ok(GoalTable { problem, table, layer_sizes, stats: context.stats() })
        })
    }
}

/// The fewest moves to a goal from every state that can reach one; see
/// [`exhaustive_from_goal`].
///
/// It owns its problem, and threads can share it. `B` is the backend that built it, as in
/// `GoalTable<Puzzle, Dense>`.
pub struct GoalTable<P: SearchProblem, B: HoldsTable<P> = Hashed> {
    pub(crate) problem: P,
    pub(crate) table: B::Table,
    pub(crate) layer_sizes: Buffer<u64>,
    pub(crate) stats: Stats,
}

impl<P: SearchProblem, B: HoldsTable<P>> GoalTable<P, B> {
    /// The fewest moves from `state` to a goal; `None` if there is no path.
    ///
    /// A ranked table also answers `None` for a state that does not survive `unrank(rank(state))`.
    ///
    /// # Complexity
    /// O(1) on `Hashed` and `Dense`, and as [`solve`](Self::solve) on `TwoBit`.
    ///
    /// # Panics
    /// On `TwoBit`, if the problem violates its contract so that no edge leads nearer.
    #[inline]
    #[must_use]
    pub fn distance(&self, state: &P::State) -> Option<u64> {
        self.table.distance(&self.problem, state)
    }

    /// A shortest path from `state` to a goal, at one call of `successors` per move.
    ///
    /// # Errors
    /// [`Error::Adapter`] if a step of the backward search turns out not to be an edge, or if
    /// `state` is not in the table although a state a few moves from it is.
    pub fn solve(&self, state: P::State) -> Found<P> {
        let solution = self.table.solve(&self.problem, state.clone())?;
        if solution.is_none() {
            confirm_not_in_table(&self.problem, state, |state| self.distance(state).is_some())?;
        }
        Ok(solution)
    }

    /// The first move of a shortest path from `state` to a goal, and the state that it leads to. It is
    /// `None` at a goal, and where no goal is reachable. It takes one `distance` call for each successor.
    ///
    /// # Errors
    /// A problem that violates its contract.
    pub fn next_move(&self, state: &P::State) -> NextMove<P> {
        let Some(distance) = self.distance(state) else {
            return self.solve(state.clone()).map(|_| None);
        };
        let Some(remaining) = distance.checked_sub(1) else { return Ok(None) };
        let step = find_edge(&self.problem, state, |next| self.distance(next) == Some(remaining));
        Ok(Some(step.ok_or(backward_fault::<P>())?))
    }

    /// How many states lie at each distance, from 0 up.
    #[must_use]
    pub fn layer_sizes(&self) -> &[u64] {
        &self.layer_sizes
    }

    /// How many states can reach a goal.
    #[must_use]
    pub fn len(&self) -> u64 {
        self.stats.states
    }

    /// Whether the problem has no goals.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every state, or representative, with its distance, in no specified order.
    /// On `TwoBit` it takes one bit per rank.
    pub fn iter(&self) -> impl Iterator<Item = (P::State, u64)> {
        self.table.iter(&self.problem)
    }

    /// The problem that the table answers for.
    #[must_use]
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// The counters of the search that built the table.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<P: Ranked, B: HoldsRankedTable<P>> GoalTable<P, B> {
    /// [`distance`](Self::distance) for hot loops. It skips the round trip, so it answers for
    /// whichever state owns `rank`.
    #[inline]
    #[must_use]
    pub fn distance_by_rank(&self, rank: u64) -> Option<u64> {
        self.table.distance_by_rank(&self.problem, rank)
    }
}

impl<P: SearchProblem, B: HoldsTable<P>> fmt::Debug for GoalTable<P, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("GoalTable").field("stats", &self.stats)).finish_non_exhaustive()
    }
}
