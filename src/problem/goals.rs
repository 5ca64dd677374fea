//! The adaptors that give a problem other goals.

use alloc::vec::Vec;
use core::hash::Hash;

use rustc_hash::FxBuildHasher;

use super::{KnownGoals, SearchProblem};
use crate::context::MemoryBudget;
use crate::hash::short_hash;
use crate::state_table::IdSet;

/// A problem with one given goal; see [`SearchProblem::with_goal`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WithGoal<P: SearchProblem> {
    problem: P,
    goal: P::State,
}

impl<P: SearchProblem<State: Copy> + Copy> Copy for WithGoal<P> {}

impl<P: SearchProblem> WithGoal<P> {
    pub(super) fn new(problem: P, goal: P::State) -> Self {
        Self { problem, goal }
    }
}

impl<P: SearchProblem> SearchProblem for WithGoal<P> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, costs, symmetry, pruning, dominance, heap);

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        *state == self.goal
    }

    fn given_goals(&self) -> &[P::State] {
        core::slice::from_ref(&self.goal)
    }
}

impl<P: SearchProblem> KnownGoals for WithGoal<P> {
    fn goals(&self) -> impl IntoIterator<Item = P::State> {
        [self.goal.clone()]
    }
}

forward_traits!([] [] WithGoal<P>, self => &self.problem; Ranked, Weighted);

/// A problem with a set of given goals; see [`SearchProblem::with_goals`].
#[derive(Debug)]
#[must_use]
pub struct WithGoals<P: SearchProblem> {
    problem: P,
    goals: Vec<P::State>,
    /// The id of a goal is its index.
    ids: IdSet,
}

impl<P: SearchProblem<State: Hash>> WithGoals<P> {
    pub(super) fn new(problem: P, given: impl IntoIterator<Item = P::State>) -> Self {
        let mut goals = Vec::new();
        let mut ids = IdSet::new();
        for goal in given {
            ids.reserve(1, &MemoryBudget::new(u64::MAX)).expect("out of memory");
            if ids
                .find_or_insert(short_hash(&FxBuildHasher, &goal), |id| goals[id as usize] == goal)
                .is_new
            {
                goals.push(goal);
            }
        }
        Self { problem, goals, ids }
    }
}

impl<P: SearchProblem<State: Hash> + Clone> Clone for WithGoals<P> {
    fn clone(&self) -> Self {
        Self::new(self.problem.clone(), self.goals.iter().cloned())
    }
}

impl<P: SearchProblem<State: Hash>> SearchProblem for WithGoals<P> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, costs, symmetry, pruning, dominance, heap);

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        let is_match = |id: u32| self.goals[id as usize] == *state;
        self.ids.index.find_id(short_hash(&FxBuildHasher, state), is_match).is_some()
    }

    fn given_goals(&self) -> &[P::State] {
        &self.goals
    }
}

impl<P: SearchProblem<State: Hash>> KnownGoals for WithGoals<P> {
    fn goals(&self) -> impl IntoIterator<Item = P::State> {
        self.goals.iter().cloned()
    }
}

forward_traits!([] [P::State: Hash] WithGoals<P>, self => &self.problem; Ranked, Weighted);

adaptor! {
    /// A problem with a given goal test; see [`SearchProblem::with_goal_test`].
    WithGoalTest<P, F>(test: F)
}

impl<P: SearchProblem, F: Fn(&P::State) -> bool> SearchProblem for WithGoalTest<P, F> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, costs, symmetry, pruning, dominance, heap);

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        (self.test)(state)
    }
}

forward_traits!([F] [F: Fn(&P::State) -> bool] WithGoalTest<P, F>, self => &self.problem; Ranked, Weighted);
