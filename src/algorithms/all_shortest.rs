//! Every path with the fewest moves.

use alloc::vec::Vec;
use core::hash::Hash;

use super::shortest_paths::{DagEdge, EdgeSource, ShortestPaths};
use crate::arena::Link;
use crate::arena_frontier::ArenaFrontier;
use crate::backend::{Executor, StoresStates};
use crate::context::{Context, Progress};
use crate::direction::Forward;
use crate::error::Error;
use crate::frontier::{Frontier, LayerExecutor, StopCondition};
use crate::indexing::StateKeys;
use crate::memory::Buffer;
use crate::path::Starts;
use crate::problem::{Requires, SearchProblem};
use crate::search::Search;
use crate::verify::confirm_no_path;

/// Every path with the fewest moves, to count or to list. If there is no path, the result is empty and
/// its `count` is 0. For a weighted problem use [`all_cheapest`](crate::all_cheapest), which returns
/// `None` in that case, since it has no cost to report.
///
/// ```
/// use statewalk::{SearchProblem, all_shortest, from_fn};
///
/// let streets = from_fn(|&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]);
/// let paths = all_shortest(streets.with_goal((10, 10)), (0, 0))?;
/// assert_eq!((paths.count()?, paths.states().len()), (184_756, 121));
/// assert_eq!(paths.iter().next().unwrap().states()[10], (10, 0));
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// About twice that of [`bfs`](crate::bfs), however many paths there are.
///
/// # Errors
/// The memory limit, or a problem that violates its contract.
pub fn all_shortest<P>(problem: P, start: P::State) -> Result<ShortestPaths<P>, Error>
where
    P: SearchProblem<State: Hash>,
{
    let () = Requires::<P>::GOAL;
    let () = Requires::<P>::UNWEIGHTED;
    Search::with_default(|search| search.all_shortest(problem, start))
}

impl<B, T> Search<B, T, Progress<'_>> {
    /// [`all_shortest`] with these settings.
    pub fn all_shortest<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Result<ShortestPaths<P>, Error>
    where
        P: SearchProblem,
        B: StoresStates<P>,
        T: Executor<P, B>,
    {
        let () = Requires::<P>::GOAL;
        let () = Requires::<P>::UNWEIGHTED;
        self.run_goal_query(problem, start.into(), |problem, starts, mut query| {
            let mut frontier = query.create_frontier(&problem)?;
            find_all_paths(problem, starts, &mut frontier, query.executor, query.context)
        })
    }
}

/// Searches forward, and then goes back over each layer for the states that have an edge to one on
/// a path. Those are few, so the arena starts again with them, and its table stays in the cache.
fn find_all_paths<P: SearchProblem, B: StateKeys<P>>(
    problem: P,
    starts: &[P::State],
    frontier: &mut ArenaFrontier<P, B>,
    executor: &impl LayerExecutor<P, ArenaFrontier<P, B>>,
    context: &mut Context<'_>,
) -> Result<ShortestPaths<P>, Error> {
    frontier.seed_starts(&problem, starts, context)?;
    let mut layers = Buffer::new();
    let mut last_layer = frontier.layer_ids();
    while !frontier.arena.states()[last_layer.clone()].iter().any(|state| problem.is_goal(state)) {
        if last_layer.is_empty() {
            confirm_no_path(&problem, starts, frontier.arena.backend(), |_| false, context)?;
            break;
        }
        layers.push(last_layer, &context.budget)?;
        executor.next_layer(frontier, &problem, Forward, &StopCondition::NEVER, context)?;
        last_layer = frontier.layer_ids();
    }

    let dag_nodes = &mut frontier.arena;
    let states = dag_nodes.take_states(&context.budget)?;
    for goal in states[last_layer].iter().filter(|state| problem.is_goal(state)) {
        dag_nodes.insert_state(&problem, goal.clone(), Link::new(0, ()), context)?;
    }
    let mut edges = Buffer::new();
    let mut next_layer = 0..dag_nodes.len() as u32;
    while let Some(layer) = layers.pop().filter(|_| !next_layer.is_empty()) {
        for state in &states[layer] {
            let from = dag_nodes.len() as u32;
            let old_edge_count = edges.len();
            dag_nodes.options.visit_edges(
                &problem,
                Forward,
                (state, ()),
                context,
                |_, next, (), context| {
                    if let Some(to) =
                        dag_nodes.find_id(&problem, &next)?.filter(|to| next_layer.contains(to))
                    {
                        edges.push(
                            DagEdge { from, to, cost_key: 0, is_zero_cost: false },
                            &context.budget,
                        )?;
                    }
                    Ok(())
                },
            )?;
            if edges.len() > old_edge_count {
                dag_nodes.insert_state(&problem, state.clone(), Link::new(0, ()), context)?;
            }
        }
        next_layer = next_layer.end..dag_nodes.len() as u32;
    }

    let mut dag_starts = Vec::new();
    for start in starts {
        dag_starts.extend(dag_nodes.find_class_id(&problem, start)?.map(|id| (start.clone(), id)));
    }
    let nodes = dag_nodes.take_states(&context.budget)?;
    ShortestPaths::new(problem, EdgeSource::UNWEIGHTED, dag_starts, nodes, &edges, &context.budget)
}
