//! Turning a path of stored states into a solution, by generating its edges again.

use alloc::vec::Vec;

use super::{Priced, Solution};
use crate::error::{Abort, Fault};
use crate::memory::try_vec_with_capacity;
use crate::problem::{
    Cost, Edge, SearchProblem, Weighted, find_edge, find_least_edge, is_in_class,
    require_no_overflow,
};

/// Replays a `path` of stored states from the one of `starts` that it begins at, by the first move
/// that matches each step. A missing edge is reported as `fault`.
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
    replay_with(problem, starts, path, fault, |_, from, to| {
        find_edge(problem, from, |next| is_in_class(problem, next, to))
    })
}

/// As `replay`, by the cheapest move into each class. It also sums the costs.
pub fn replay_cheapest<P: Weighted>(
    problem: &P,
    starts: &[P::State],
    path: Vec<P::State>,
    fault: Fault,
) -> Result<Priced<P>, Abort> {
    replay_weighted(problem, starts, path, fault, |_, from, to| {
        find_least_edge(problem, from, |mv, next| {
            (is_in_class(problem, next, to), problem.cost(from, mv, next))
        })
    })
}

/// As `replay`, by the edge that `find_step(index, from, to)` returns with its cost. It also sums the costs.
#[inline]
pub fn replay_weighted<P: Weighted>(
    problem: &P,
    starts: &[P::State],
    path: Vec<P::State>,
    fault: Fault,
    mut find_step: impl FnMut(usize, &P::State, &P::State) -> Option<(Edge<P>, P::Cost)>,
) -> Result<Priced<P>, Abort> {
    let mut total = P::Cost::ZERO;
    let solution = replay_with(problem, starts, path, fault, |index, from, to| {
        let (edge, cost) = find_step(index, from, to)?;
        total = total.plus(cost);
        Some(edge)
    })?;
    Ok((solution, require_no_overflow(total)?))
}

#[inline]
fn replay_with<P: SearchProblem>(
    problem: &P,
    starts: &[P::State],
    mut states: Vec<P::State>,
    fault: Fault,
    mut find_step: impl FnMut(usize, &P::State, &P::State) -> Option<Edge<P>>,
) -> Result<Solution<P::State, P::Move>, Abort> {
    let start = match starts {
        [only] => only,
        _ => (starts.iter().find(|start| is_in_class(problem, start, &states[0])))
            .ok_or(Fault::NotRepeatable)?,
    };
    states[0] = start.clone();
    let mut moves = try_vec_with_capacity(states.len() as u64 - 1)?;
    for index in 0..states.len() - 1 {
        let (mv, state) = find_step(index, &states[index], &states[index + 1]).ok_or(fault)?;
        states[index + 1] = state;
        moves.push(mv);
    }
    Ok(Solution { states, moves })
}
