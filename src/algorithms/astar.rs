//! A*, and the driver that it shares with the searches that differ only in their priority.

use alloc::vec::Vec;
use core::hash::Hash;

use crate::arena::{Arena, ExpansionOptions, Version};
use crate::backend::StoresStates;
use crate::best_first::{BestFirst, Priority, prioritize_by_heuristic};
use crate::context::{Context, Progress};
use crate::direction::WeightedForward;
use crate::error::{Abort, Error, Fault, Limit};
use crate::frontier::OneThread;
use crate::indexing::StateKeys;
use crate::memory::try_vec_with_capacity;
use crate::path::{Cheapest, Priced, Solution, Starts, replay_weighted};
use crate::problem::{Cost, Edge, Requires, Weighted, find_least_edge, is_in_class};
use crate::search::Search;
use crate::verify::{confirm_no_path, relies_on_symmetry};

/// A*: a cheapest path and its cost, given an admissible `heuristic`, which is one that never exceeds
/// the least cost from a state to a goal.
///
/// The heuristic need not be consistent: a state is reopened when a cheaper path to it is found. One
/// that overestimates still leads to a goal, often sooner, but perhaps by a more expensive path. A
/// value of the cost type's maximum, or infinity, marks a dead end, which is never expanded.
///
/// `Eq` may round the state, as in hybrid A*. The result is then a real path, and the cheapest among
/// those that the search kept.
///
/// Ties go to the most recently generated state, so an exact heuristic expands only the path. Large
/// searches expand states in batches, and so a few out of order or twice. The result is still exact.
///
/// ```
/// use statewalk::{SearchProblem, astar, from_fn};
///
/// let plane = from_fn(|&(x, y): &(i64, i64)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
/// let manhattan = |&(x, y): &(i64, i64)| x.abs_diff(300) + y.abs_diff(400);
/// assert_eq!(astar(plane.with_goal((300, 400)), (0, 0), manhattan)?.unwrap().1, 700);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// With a consistent heuristic, close to linear in the states whose `g + h` is below the least cost,
/// and in their edges.
///
/// # Errors
/// As for [`dijkstra`](crate::dijkstra), or a heuristic value that is negative, NaN, or above 0 at a
/// goal. [`Checked::heuristic`](crate::Checked::heuristic) tests for other overestimates.
pub fn astar<P>(
    problem: P,
    start: P::State,
    heuristic: impl FnMut(&P::State) -> P::Cost,
) -> Cheapest<P>
where
    P: Weighted<State: Hash>,
{
    let () = Requires::<P>::GOAL;
    Search::with_default(|search| search.astar(problem, start, heuristic))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`astar`] with these settings.
    pub fn astar<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
        heuristic: impl FnMut(&P::State) -> P::Cost,
    ) -> Cheapest<P>
    where
        P: Weighted,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::GOAL;
        self.run_goal_query(problem, start.into(), |problem, starts, mut query| {
            let mut search =
                query.create_pruning_best_first(&problem, ExpansionOptions::DEFAULT)?;
            let priority = prioritize_by_heuristic(&problem, heuristic);
            find_best_path(&problem, starts, &mut search, priority, query.context)
        })
    }
}

/// Runs a new `search` from `starts` in the order of `priority`, to the first goal.
#[inline]
pub fn find_best_path<P: Weighted, B: StateKeys<P>>(
    problem: &P,
    starts: &[P::State],
    search: &mut BestFirst<P, B>,
    mut priority: impl Priority<P::State, P::Cost>,
    context: &mut Context<'_>,
) -> Cheapest<P> {
    search.seed(problem, starts, &mut priority, context)?;
    let goal = search.find_target(
        problem,
        WeightedForward,
        &mut priority,
        |state| problem.is_goal(state),
        context,
    )?;
    let Some(goal) = goal else {
        let is_dead_end = |state: &_| matches!(priority(0, state, Cost::ZERO), Ok(None));
        confirm_no_path(problem, starts, search.arena.backend(), is_dead_end, context)?;
        return Ok(None);
    };
    let is_as_emitted = search.open.reopening_count == 0
        && search.arena.options.reopens
        && !relies_on_symmetry(problem, starts, context);
    if const { P::Cost::EPSILON == 0.0 }
        && is_as_emitted
        && let Some(found) = read_stored_path::<P, B>(&search.arena, goal)?
    {
        return Ok(Some(found));
    }
    build_solution(problem, starts, &search.arena, goal).map(Some)
}

/// The path to `goal` without a replay, if the problem is a closure whose exact costs are its moves.
/// This serves the benchmark row "astar, 100² grid, exact heuristic".
#[inline]
fn read_stored_path<P: Weighted, B>(
    arena: &Arena<P::State, P::Cost, B>,
    goal: u32,
) -> Result<Option<Priced<P>>, Limit> {
    let get_move = |id: u32| {
        let link = arena.link(id);
        P::move_from_cost(Cost::from_key(
            link.g().to_key()? - arena.link(link.parent()).g().to_key()?,
        ))
    };
    if get_move(goal).is_none() {
        return Ok(None);
    }
    let states = arena.path_to(goal)?;
    let mut moves = try_vec_with_capacity(states.len() as u64 - 1)?;
    let mut id = goal;
    for _ in 1..states.len() {
        moves.push(get_move(id).expect("a cheaper path has a key too"));
        id = arena.link(id).parent();
    }
    moves.reverse();
    Ok(Some((Solution { states, moves }, arena.link(goal).g())))
}

/// The path from a start to the state `id`, and its cost.
pub fn build_path<P: Weighted, B>(
    problem: &P,
    starts: &[P::State],
    arena: &Arena<P::State, P::Cost, B>,
    id: u32,
) -> Result<Priced<P>, Abort> {
    // The current links and the cheapest moves may give a cheaper path than the one that was followed.
    // They fail only if `Eq` ignores something that the edges depend on. The second attempt then takes
    // the versions that were followed, and the edges that give each its cost.
    let mut states = arena.path_to(id)?;
    let mut costs = Vec::new();
    loop {
        let found =
            replay_weighted(problem, starts, states, Fault::NotRepeatable, |index, from, to| {
                find_stored_edge(
                    problem,
                    from,
                    to,
                    costs.get(index..).and_then(<[_]>::first_chunk).copied(),
                )
            });
        let is_followed_path = |(solution, cost): &Priced<P>| {
            *cost <= arena.link(id).g()
                && problem.is_goal(solution.end()) == problem.is_goal(arena.state(id))
        };
        if !costs.is_empty() || found.as_ref().is_ok_and(is_followed_path) {
            return found;
        }
        (states, costs) = list_followed_path(problem, arena, id);
    }
}

/// The states of `trace_followed_path` and their costs, from the root.
#[cold]
#[inline(never)]
fn list_followed_path<P: Weighted, B>(
    problem: &P,
    arena: &Arena<P::State, P::Cost, B>,
    id: u32,
) -> (Vec<P::State>, Vec<P::Cost>) {
    let (mut states, mut costs) = (Vec::new(), Vec::new());
    for version in trace_followed_path(problem, arena, id) {
        states.push(version.state.clone());
        costs.push(version.link.g());
    }
    states.reverse();
    costs.reverse();
    (states, costs)
}

/// The cheapest edge from `from` to the stored state `to`. If the paths to the two have known `costs`,
/// it must lead from the one to the other.
#[inline(never)]
fn find_stored_edge<P: Weighted>(
    problem: &P,
    from: &P::State,
    to: &P::State,
    costs: Option<[P::Cost; 2]>,
) -> Option<(Edge<P>, P::Cost)> {
    find_least_edge(problem, from, |mv, next| {
        let cost = problem.cost(from, mv, next);
        let is_target = next == to || P::MAY_HAVE_SYMMETRY && is_in_class(problem, next, to);
        (is_target & costs.is_none_or(|[g, next_g]| g.plus(cost) == next_g), cost)
    })
}

/// The versions of the states that led the search to the state `id`, from that back to its root.
pub fn trace_followed_path<'a, P: Weighted, B>(
    problem: &P,
    arena: &'a Arena<P::State, P::Cost, B>,
    id: u32,
) -> impl Iterator<Item = Version<'a, P::State, P::Cost>> {
    arena.trace_versions(id, |from, to| {
        find_stored_edge(problem, from.state, to.state, Some([from.link.g(), to.link.g()]))
            .is_some()
    })
}

/// As `build_path`, to a goal.
pub fn build_solution<P: Weighted, B>(
    problem: &P,
    starts: &[P::State],
    arena: &Arena<P::State, P::Cost, B>,
    goal: u32,
) -> Result<Priced<P>, Error> {
    let (solution, cost) = build_path(problem, starts, arena, goal)?;
    Ok((solution.require_goal(problem)?, cost))
}
