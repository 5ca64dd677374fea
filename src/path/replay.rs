//! Turning a path of stored states into a solution, by generating its edges again.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::ControlFlow;

use super::{Priced, Solution};
use crate::error::{Abort, Fault};
use crate::memory::try_vec_with_capacity;
use crate::problem::{Cost, SearchProblem, Weighted, is_in_class, require_no_overflow};

/// Replays a `path` of stored states from the one of `starts` that it begins at, by the first move
/// that matches each step. A missing edge is blamed on `fault`.
///
/// A stored state only represents the real one: it may be symmetric to it, or differ in a field
/// that `Eq` ignores. So each is replaced by what `successors` emits, and the replay continues from that.
#[inline]
pub fn replay<P: SearchProblem>(
    problem: &P,
    starts: &[P::State],
    path: Vec<P::State>,
    fault: Fault,
) -> Result<Solution<P::State, P::Move>, Abort> {
    replay_steps(problem, starts, path, |from, to| {
        let mut step = None;
        problem.try_successors(from, |mv, next| {
            // A branch on the match would be mispredicted at every step.
            let is_first = step.is_none() & is_in_class(problem, &next, to);
            step = select_unpredictable(is_first, Some((mv, next)), step.take());
            if is_first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        step.ok_or(fault)
    })
}

/// As `replay`, by the first move into each class that gives the path the stored cost there. `costs`
/// has one for each state.
#[cold]
pub fn replay_by_costs<P: Weighted>(
    problem: &P,
    starts: &[P::State],
    path: Vec<P::State>,
    costs: &[P::Cost],
) -> Result<Priced<P>, Abort> {
    let mut index = 0;
    let solution = replay_steps(problem, starts, path, |from, to| {
        index += 1;
        find_edge_by_cost(problem, (from, costs[index - 1]), (to, costs[index]))
            .ok_or(Fault::NotRepeatable)
    })?;
    Ok((solution, require_no_overflow(costs[index])?))
}

/// The first edge from the state `from`, whose path costs `g`, that leads to `to` or into its class at `to_g`.
pub fn find_edge_by_cost<P: Weighted>(
    problem: &P,
    (from, g): (&P::State, P::Cost),
    (to, to_g): (&P::State, P::Cost),
) -> Option<(P::Move, P::State)> {
    let mut edge = None;
    problem.try_weighted_successors(from, |mv, next, cost| {
        if edge.is_none()
            && g.plus(cost) == to_g
            && (next == *to || is_in_class(problem, &next, to))
        {
            edge = Some((mv, next));
        }
        if edge.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    edge
}

/// As `replay`, by the cheapest move whose state `matches` the stored one. It also sums the costs.
pub fn replay_cheapest<P: Weighted>(
    problem: &P,
    starts: &[P::State],
    path: Vec<P::State>,
    matches: impl Fn(&P, &P::State, &P::State) -> bool,
    fault: Fault,
) -> Result<Priced<P>, Abort> {
    replay_best::<P, false>(problem, starts, path, matches, fault)
}

/// As `replay_cheapest`. If `MAXIMIZES`, it takes the move of greatest cost.
#[inline]
pub fn replay_best<P: Weighted, const MAXIMIZES: bool>(
    problem: &P,
    starts: &[P::State],
    path: Vec<P::State>,
    matches: impl Fn(&P, &P::State, &P::State) -> bool,
    fault: Fault,
) -> Result<Priced<P>, Abort> {
    let mut total = P::Cost::ZERO;
    let solution = replay_steps(problem, starts, path, |from, to| {
        let mut step = None;
        let mut best = P::Cost::MAX;
        problem.successors(from, |mv, next| {
            let cost = problem.cost(from, &mv, &next);
            let beats_best = if MAXIMIZES { step.is_none() | (cost > best) } else { cost < best };
            let is_better = matches(problem, &next, to) & beats_best;
            best = select_unpredictable(is_better, cost, best);
            step = select_unpredictable(is_better, Some((mv, next)), step.take());
        });
        total = total.plus(best);
        step.ok_or(fault)
    })?;
    Ok((solution, require_no_overflow(total)?))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn replay_steps<P: SearchProblem>(
    problem: &P,
    starts: &[P::State],
    mut states: Vec<P::State>,
    mut step: impl FnMut(&P::State, &P::State) -> Result<(P::Move, P::State), Fault>,
) -> Result<Solution<P::State, P::Move>, Abort> {
    let start = match starts {
        [only] => only,
        _ => (starts.iter().find(|start| is_in_class(problem, start, &states[0])))
            .ok_or(Fault::NotRepeatable)?,
    };
    states[0] = start.clone();
    let mut moves = try_vec_with_capacity(states.len() as u64 - 1)?;
    for next in 1..states.len() {
        let (mv, state) = step(&states[next - 1], &states[next])?;
        states[next] = state;
        moves.push(mv);
    }
    Ok(Solution { states, moves })
}
