//! The priorities by which best-first searches order their open states.

use crate::error::{Abort, Fault};
use crate::problem::{Cost, Weighted, certainly_exceeds};

/// Computes a state's `f` from its id, itself and its `g`. `None` marks a dead end.
pub trait Priority<S, C>: FnMut(u32, &S, C) -> Result<Option<C>, Abort> {}

impl<S, C, F: FnMut(u32, &S, C) -> Result<Option<C>, Abort>> Priority<S, C> for F {}

/// The priority of Dijkstra's algorithm.
#[inline]
pub fn prioritize_by_cost<S, C>(_: u32, _: &S, g: C) -> Result<Option<C>, Abort> {
    Ok(Some(g))
}

/// The priority of A*.
#[inline(always)]
pub fn prioritize_by_heuristic<P: Weighted>(
    problem: &P,
    mut heuristic: impl FnMut(&P::State) -> P::Cost,
) -> impl Priority<P::State, P::Cost> {
    #[inline(always)]
    move |_, state: &_, g: P::Cost| {
        Ok(evaluate_lower_bound(problem, state, &mut heuristic)?.map(|h| g.plus(h)))
    }
}

/// The value of a heuristic that must be admissible. `None` marks a dead end.
#[inline(always)]
pub fn evaluate_lower_bound<P: Weighted>(
    problem: &P,
    state: &P::State,
    heuristic: &mut impl FnMut(&P::State) -> P::Cost,
) -> Result<Option<P::Cost>, Abort> {
    let h = heuristic(state);
    if problem.is_goal(state) && h > Cost::ZERO {
        return Err(report_heuristic_value(Fault::Overestimate, h, " at a goal"));
    }
    validate_heuristic_value(h)
}

/// The value of a heuristic that only guides the search. It is 0 at a goal, whatever is returned there.
#[inline(always)]
pub fn evaluate_guidance<P: Weighted>(
    problem: &P,
    state: &P::State,
    heuristic: &mut impl FnMut(&P::State) -> P::Cost,
) -> Result<Option<P::Cost>, Abort> {
    if problem.is_goal(state) {
        Ok(Some(Cost::ZERO))
    } else {
        validate_heuristic_value(heuristic(state))
    }
}

#[inline]
pub fn validate_heuristic_value<C: Cost>(h: C) -> Result<Option<C>, Abort> {
    if h.is_valid() {
        Ok((h < C::MAX).then_some(h))
    } else {
        Err(report_heuristic_value(Fault::InvalidCost, h, ""))
    }
}

#[cold]
#[inline(never)]
fn report_heuristic_value<C: Cost>(fault: Fault, h: C, location: &str) -> Abort {
    fault.with_details(format_args!("the heuristic returned {h:?}{location}"))
}

/// Fails if A* has raised its `bound` above the `cost` of a path that it then found. Some state on that
/// path was open at the time, so the heuristic overestimates there.
pub fn require_admissible_bound<C: Cost>(
    bound: C,
    cost: C,
    max_edge_count: usize,
) -> Result<(), Abort> {
    if !certainly_exceeds(bound, cost, max_edge_count) {
        return Ok(());
    }
    let details = format_args!("`g + h` is {bound:?} or more on a path that costs {cost:?}");
    Err(Fault::Overestimate.with_details(details))
}
