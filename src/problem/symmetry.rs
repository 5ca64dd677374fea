//! Classes of symmetric states, and the tests that no class holds both a goal and another state.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::{KnownGoals, SearchProblem};
use crate::error::Fault;

/// The real states near the goals that are searched for a goal's other, symmetric forms.
const PROBED_STATE_COUNT: usize = 256;

/// The state that a search stores for `state`.
#[inline]
pub fn canonicalize_state<P: SearchProblem>(problem: &P, state: P::State) -> P::State {
    problem.representative(&state).unwrap_or(state)
}

/// Whether a search stores `class` for `state`.
#[inline]
pub fn is_in_class<P: SearchProblem>(problem: &P, state: &P::State, class: &P::State) -> bool {
    problem.representative(state).as_ref().unwrap_or(state) == class
}

/// Fails if one of `state` and its representative is a goal, and the other is not.
#[inline]
pub fn check_goal_symmetry<P: SearchProblem>(problem: &P, state: &P::State) -> Result<(), Fault> {
    match problem.representative(state) {
        Some(class) if problem.is_goal(&class) != problem.is_goal(state) => {
            Err(Fault::AsymmetricGoal)
        }
        _ => Ok(()),
    }
}

/// A table puts every member of a goal's class at distance 0. Its search may meet only the member
/// that is a goal, so this looks for another among the real states nearby.
pub fn probe_goal_symmetry<P: KnownGoals>(problem: &P) -> Result<(), Fault> {
    let is_symmetric = |goal: &P::State| problem.representative(goal).is_some();
    let mut nearby = Vec::from_iter(problem.goals().into_iter().take(1).filter(is_symmetric));
    let mut next = 0;
    while let Some(state) = nearby.get(next).cloned() {
        check_goal_symmetry(problem, &state)?;
        problem.try_predecessors(&state, |previous| {
            if nearby.len() == PROBED_STATE_COUNT {
                return ControlFlow::Break(());
            }
            if !nearby.contains(&previous) {
                nearby.push(previous);
            }
            ControlFlow::Continue(())
        });
        next += 1;
    }
    Ok(())
}
