//! Bidirectional A*, by BAE* (Sadhukhan, 2012).
//!
//! Each side orders by `f` plus the error of the opposite heuristic, which is `2g + ahead - behind`.
//! Along an edge that rises by the amounts by which the two heuristics fall short of being exact
//! there. BAE* is therefore the bidirectional Dijkstra's algorithm with those rises as its costs, and
//! they are non-negative exactly if both heuristics are consistent.

use core::cell::RefCell;
use core::hash::Hash;
use core::ops::{ControlFlow, Sub};

use super::bidirectional::{Reweighting, search_from_both_ends};
use crate::backend::StoresStates;
use crate::best_first::validate_heuristic_value;
use crate::context::Progress;
use crate::direction::Direction;
use crate::error::{Abort, Fault};
use crate::frontier::OneThread;
use crate::path::{Cheapest, Starts};
use crate::problem::{Cost, KnownGoals, Requires, Weighted, is_inconsistent};
use crate::search::Search;

/// What [`astar`](crate::astar) finds, by searching from the start and the goals at once.
///
/// `to_goal` estimates the cost from a state to a goal, and `from_start` the cost from the start to a
/// state. Both must be *consistent*: 0 at their own end, and changing along an edge by no more than its
/// cost allows. It needs listed goals and predecessors, as
/// [`dijkstra_bidirectional`](crate::dijkstra_bidirectional) does.
///
/// It gains most where the heuristics are weak and the space grows exponentially, as in permutation
/// puzzles. With a strong heuristic, or on open grids, `astar` is faster.
///
/// ```
/// use statewalk::{SearchProblem, astar_bidirectional, from_weighted_fn};
///
/// let line = from_weighted_fn(|&n: &i32| [(n + 1, 2), (n - 1, 2), (n + 5, 7), (n - 5, 7)]);
/// let found = astar_bidirectional(line.reversible().with_goal(19), 0, |n| (19 - n).abs(), |n| n.abs())?;
/// assert_eq!(found.unwrap().1, 29);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Close to linear in the states that it expands. It calls both heuristics for each of their edges.
///
/// # Errors
/// As for [`astar`](crate::astar), or [`Fault::Inconsistent`] for an edge that it meets;
/// [`Checked::consistency`](crate::Checked::consistency) tests the others. Twice the least cost must fit
/// in the cost type.
pub fn astar_bidirectional<P>(
    problem: P,
    start: P::State,
    to_goal: impl FnMut(&P::State) -> P::Cost,
    from_start: impl FnMut(&P::State) -> P::Cost,
) -> Cheapest<P>
where
    P: Weighted<State: Hash, Cost: Sub<Output = P::Cost>> + KnownGoals,
{
    let () = Requires::<P>::PREDECESSORS;
    Search::with_default(|search| search.astar_bidirectional(problem, start, to_goal, from_start))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`astar_bidirectional`] with these settings.
    pub fn astar_bidirectional<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
        to_goal: impl FnMut(&P::State) -> P::Cost,
        from_start: impl FnMut(&P::State) -> P::Cost,
    ) -> Cheapest<P>
    where
        P: Weighted<Cost: Sub<Output = P::Cost>> + KnownGoals,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::PREDECESSORS;
        let heuristics = Heuristics(RefCell::new((to_goal, from_start)));
        self.run_goal_query(problem, start.into(), |problem, starts, query| {
            search_from_both_ends(&problem, starts, &heuristics, query)
        })
    }
}

struct Heuristics<F, G>(RefCell<(F, G)>);

/// The heuristic values of the stored form of `state`: towards the other end, and towards the side's own.
#[inline(always)]
fn evaluate<P: Weighted>(
    problem: &P,
    (to_goal, from_start): &mut (
        impl FnMut(&P::State) -> P::Cost,
        impl FnMut(&P::State) -> P::Cost,
    ),
    state: &P::State,
    is_forward: bool,
) -> [P::Cost; 2] {
    let class = problem.representative(state);
    let state = class.as_ref().unwrap_or(state);
    if is_forward {
        [to_goal(state), from_start(state)]
    } else {
        [from_start(state), to_goal(state)]
    }
}

impl<P: Weighted<Cost: Sub<Output = P::Cost>>, F, G> Reweighting<P> for Heuristics<F, G>
where
    F: FnMut(&P::State) -> P::Cost,
    G: FnMut(&P::State) -> P::Cost,
{
    const DOUBLES: bool = true;

    fn get_root_cost(
        &self,
        problem: &P,
        root: &P::State,
        is_start: bool,
    ) -> Result<Option<P::Cost>, Abort> {
        let [ahead, behind] = evaluate(problem, &mut self.0.borrow_mut(), root, is_start);
        if validate_heuristic_value(behind)? != Some(Cost::ZERO) {
            let location = if is_start { "a start" } else { "a goal" };
            return Err(Fault::Inconsistent
                .with_details(format_args!("the heuristic is {behind:?} at {location}")));
        }
        validate_heuristic_value(ahead)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow<D: Direction<P, Cost = P::Cost>>(
        &self,
        problem: &P,
        direction: D,
        (state, g): (&P::State, P::Cost),
        mut emit: impl FnMut(P::State, P::Cost, bool) -> ControlFlow<()>,
    ) -> Result<(), Abort> {
        let heuristics = &mut *self.0.borrow_mut();
        let [ahead, behind] = evaluate(problem, heuristics, state, D::IS_FORWARD);
        let mut violation = None;
        direction.follow(
            problem,
            state,
            Cost::ZERO,
            #[inline(always)]
            |next, cost, exists| {
                if !exists {
                    return emit(next, g, false);
                }
                let [next_ahead, next_behind] = evaluate(problem, heuristics, &next, D::IS_FORWARD);
                // Each pair is a value, and the most that consistency allows it to be.
                let pairs = [[ahead, cost.plus(next_ahead)], [next_behind, cost.plus(behind)]];
                if !next_ahead.is_valid()
                    || !next_behind.is_valid()
                    || pairs
                        .iter()
                        .any(|&[value, max]| is_inconsistent(value, max, ahead.plus(behind)))
                {
                    core::hint::cold_path();
                    violation = Some((cost, [next_ahead, next_behind]));
                    return emit(next, g, false);
                }
                let [first, second] = pairs.map(|[value, max]| {
                    if max >= Cost::MAX {
                        max
                    } else if value < max {
                        max - value
                    } else {
                        Cost::ZERO
                    }
                });
                emit(next, g.plus(first).plus(second), next_ahead < Cost::MAX)
            },
        )?;
        let Some((cost, next_values)) = violation else { return Ok(()) };
        next_values.into_iter().try_for_each(|value| validate_heuristic_value(value).map(drop))?;
        let values = [ahead, behind];
        Err(Fault::Inconsistent.with_details(format_args!(
            "an edge that costs {cost:?} joins the heuristic values {values:?} and {next_values:?}"
        )))
    }
}
