//! Single-source searches: the distance to every state that a start leads to.

use core::hash::Hash;

use super::distance_map::{DistanceMap, Distances};
use super::tree_paths::TreePaths;
use crate::arena::ExpansionOptions;
use crate::backend::{Executor, StoresStates, create_arena_frontier};
use crate::best_first::prioritize_by_cost;
use crate::context::Progress;
use crate::direction::{Bounded, Direction, Forward, WeightedForward};
use crate::error::Error;
use crate::frontier::{Frontier, LayerExecutor, OneThread, Retention, StopCondition};
use crate::path::Starts;
use crate::problem::{SearchProblem, Weighted, validate_bound};
use crate::search::{Query, Search};
use crate::verify::relies_on_symmetry;

/// The fewest moves from `start` to every reachable state. Goals are ignored.
///
/// ```
/// use statewalk::{bfs_all, from_fn};
///
/// let map = bfs_all(from_fn(|&n: &u32| [(n + 1) % 10, n * 2 % 10]), 1)?;
/// assert_eq!((map.len(), map.distance(&9)), (10, Some(4)));
/// assert_eq!(map.path_to(&9)?.unwrap().states(), [1, 2, 4, 8, 9]);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Linear in the reachable states and their edges.
///
/// # Errors
/// The memory limit, or a problem that violates its contract. A map is never partial.
pub fn bfs_all<P>(problem: P, start: P::State) -> Result<DistanceMap<P>, Error>
where
    P: SearchProblem<State: Hash>,
{
    Search::with_default(|search| search.bfs_all(problem, start))
}

/// [`bfs_all`] for the states at most `moves` away, so the space may be infinite.
///
/// ```
/// use statewalk::{bfs_within, from_fn};
///
/// let line = from_fn(|&n: &i32| [n - 1, n + 1]);
/// assert_eq!(bfs_within(line, 0, 3)?.len(), 7);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Linear in the states within range and their edges.
///
/// # Errors
/// As for [`bfs_all`].
pub fn bfs_within<P>(problem: P, start: P::State, moves: u64) -> Result<DistanceMap<P>, Error>
where
    P: SearchProblem<State: Hash>,
{
    Search::with_default(|search| search.bfs_within(problem, start, moves))
}

/// The least cost from `start` to every reachable state. Goals are ignored.
///
/// ```
/// use statewalk::{dijkstra_all, from_weighted_fn};
///
/// let dial = from_weighted_fn(|&n: &u8| [((n + 1) % 10, 1), ((n + 9) % 10, 5)]);
/// let map = dijkstra_all(dial, 0)?;
/// assert_eq!((map.distance(&8), map.distance(&9)), (Some(8), Some(5)));
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Close to linear in the reachable states and their edges.
///
/// # Errors
/// As for [`dijkstra`](crate::dijkstra). A map is never partial.
pub fn dijkstra_all<P>(problem: P, start: P::State) -> Result<DistanceMap<P, P::Cost>, Error>
where
    P: Weighted<State: Hash>,
{
    Search::with_default(|search| search.dijkstra_all(problem, start))
}

/// [`dijkstra_all`] for the states that cost at most `budget`, such as a unit's movement range.
///
/// A sum of floats that exceeds `budget` only by its rounding error is within it.
///
/// ```
/// use statewalk::{dijkstra_within, from_weighted_fn};
///
/// let slope = from_weighted_fn(|&n: &i32| [(n + 1, 1.5), (n - 1, 1.0)]);
/// let range = dijkstra_within(slope, 0, 2.0)?;
/// assert_eq!(Vec::from_iter(range.iter()), [(0, 0.0), (-1, 1.0), (1, 1.5), (-2, 2.0)]);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Close to linear in the states within range and their edges.
///
/// # Errors
/// As for [`dijkstra_all`], or [`Error::InvalidBound`] if `budget` is negative or NaN.
pub fn dijkstra_within<P>(
    problem: P,
    start: P::State,
    budget: P::Cost,
) -> Result<DistanceMap<P, P::Cost>, Error>
where
    P: Weighted<State: Hash>,
{
    Search::with_default(|search| search.dijkstra_within(problem, start, budget))
}

impl<B, T> Search<B, T, Progress<'_>> {
    /// [`bfs_all`] with these settings.
    pub fn bfs_all<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Result<DistanceMap<P, u64, B>, Error>
    where
        P: SearchProblem,
        B: StoresStates<P>,
        T: Executor<P, B>,
    {
        self.bfs_within(problem, start, u64::MAX)
    }

    /// [`bfs_within`] with these settings.
    pub fn bfs_within<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
        moves: u64,
    ) -> Result<DistanceMap<P, u64, B>, Error>
    where
        P: SearchProblem,
        B: StoresStates<P>,
        T: Executor<P, B>,
    {
        self.run_query(|Query { tables, executor, context }| {
            let starts = start.into();
            let mut frontier =
                create_arena_frontier(tables, &problem, Retention::Everything, &context.budget)?;
            for start in starts.as_slice() {
                frontier.seed(&problem, start.clone(), context)?;
            }
            while frontier.layer_len() > 0 && context.stats.depth < moves {
                LayerExecutor::next_layer(
                    executor,
                    &mut frontier,
                    &problem,
                    Forward,
                    &StopCondition::NEVER,
                    context,
                )?;
            }
            let mut arena = frontier.arena.into_depths(&context.budget)?;
            arena.shrink_result(context)?;
            let has_symmetry = relies_on_symmetry(&problem, starts.as_slice(), context);
            let paths = TreePaths::unweighted(&problem, starts, &arena);
            Ok(DistanceMap {
                problem,
                distances: Distances::with_sorted_ids(arena),
                paths,
                has_symmetry,
            })
        })
    }
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`dijkstra_all`] with these settings.
    pub fn dijkstra_all<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Result<DistanceMap<P, P::Cost, B>, Error>
    where
        P: Weighted,
        B: StoresStates<P>,
    {
        self.build_cost_map(problem, start.into(), WeightedForward)
    }

    /// [`dijkstra_within`] with these settings. If each map is dropped before the next query, small
    /// queries allocate nothing.
    pub fn dijkstra_within<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
        budget: P::Cost,
    ) -> Result<DistanceMap<P, P::Cost, B>, Error>
    where
        P: Weighted,
        B: StoresStates<P>,
    {
        validate_bound(budget)?;
        self.build_cost_map(problem, start.into(), Bounded(WeightedForward, budget))
    }

    fn build_cost_map<P: Weighted>(
        &mut self,
        problem: P,
        starts: Starts<P::State>,
        direction: impl Direction<P, Cost = P::Cost>,
    ) -> Result<DistanceMap<P, P::Cost, B>, Error>
    where
        B: StoresStates<P>,
    {
        self.run_query(|mut query| {
            let mut search = query.create_best_first(&problem, ExpansionOptions::IGNORE_GOALS)?;
            search.seed(&problem, starts.as_slice(), &mut prioritize_by_cost, query.context)?;
            search.find_target(
                &problem,
                direction,
                &mut prioritize_by_cost,
                |_| false,
                query.context,
            )?;
            let mut arena = search.arena;
            arena.shrink_result(query.context)?;
            let has_symmetry = relies_on_symmetry(&problem, starts.as_slice(), query.context);
            let paths = TreePaths::weighted(&problem, starts, &arena);
            Ok(DistanceMap { problem, distances: Distances::new(arena)?, paths, has_symmetry })
        })
    }
}
