//! The adaptors that give a problem other goals.

use alloc::{vec, vec::Vec};
use core::hash::Hash;

use rustc_hash::FxBuildHasher;

use super::{KnownGoals, SearchProblem};
use crate::hash::short_hash;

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
#[derive(Clone, Debug)]
#[must_use]
pub struct WithGoals<P: SearchProblem> {
    problem: P,
    goals: Vec<P::State>,
    /// A hash table of indexes into `goals`, probed linearly. Its length is a power of two.
    slots: Vec<usize>,
}

const EMPTY: usize = usize::MAX;

impl<P: SearchProblem<State: Hash>> WithGoals<P> {
    pub(super) fn new(problem: P, goals: impl IntoIterator<Item = P::State>) -> Self {
        let given = Vec::from_iter(goals);
        let slots = vec![EMPTY; (given.len() * 4).next_power_of_two()];
        let mut set = Self { problem, goals: Vec::new(), slots };
        for goal in given {
            let slot = set.find_slot(&goal);
            if set.slots[slot] == EMPTY {
                set.slots[slot] = set.goals.len();
                set.goals.push(goal);
            }
        }
        set
    }

    /// The slot that holds `state`, or the empty one where it would go.
    #[inline]
    fn find_slot(&self, state: &P::State) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = short_hash(&FxBuildHasher, state) as usize & mask;
        while self.goals.get(self.slots[slot]).is_some_and(|goal| goal != state) {
            slot = (slot + 1) & mask;
        }
        slot
    }
}

impl<P: SearchProblem<State: Hash>> SearchProblem for WithGoals<P> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, costs, symmetry, pruning, dominance, heap);

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        self.slots[self.find_slot(state)] != EMPTY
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
