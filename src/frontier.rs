//! What the breadth-first searches need of an engine. `arena` and `rank_array` each provide it.

use alloc::vec::Vec;

use crate::context::Context;
use crate::direction::Direction;
use crate::error::{Abort, Fault};
use crate::path::Found;
use crate::problem::{KnownGoals, SearchProblem, check_goal_symmetry};

/// Which states a frontier must retain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retention {
    /// Every state can be looked up.
    Everything,
    /// The last layer can be looked up, and traced back to the first.
    Paths,
    /// The last layer can be listed.
    LastLayer,
}

/// Which new states end a layer early. It is data, not a closure, so that threads can share it.
#[derive(Debug)]
pub struct StopCondition<'a, F> {
    pub(crate) at_goal: bool,
    /// The other side of a bidirectional search.
    pub(crate) on_meeting: Option<&'a F>,
}

impl<F> StopCondition<'_, F> {
    pub(crate) const NEVER: Self = Self { at_goal: false, on_meeting: None };
    pub(crate) const AT_GOAL: Self = Self { at_goal: true, on_meeting: None };
}

/// A frontier's own identifier for one of its states: an id or a rank.
pub type StateHandle = u64;

/// One side of a breadth-first search: its last layer, and as much as it keeps of the others.
pub trait Frontier<P: SearchProblem>: Sized {
    type Table: GoalDistances<P>;

    /// Whether it keeps the emitted states themselves, and not only their ranks.
    const STORES_STATES: bool = false;

    /// Adds a state to layer 0.
    fn seed(
        &mut self,
        problem: &P,
        state: P::State,
        context: &mut Context<'_>,
    ) -> Result<StateHandle, Abort>;

    /// Builds the next layer, or enough of it to return a state that meets `stop`.
    fn advance(
        &mut self,
        problem: &P,
        direction: impl Direction<P, Cost = ()>,
        stop: &StopCondition<'_, Self>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort>;

    /// The distance of the last layer from the first.
    fn depth(&self) -> u64;

    fn layer_len(&self) -> u64;

    fn layer<'a>(&'a self, problem: &'a P) -> impl Iterator<Item = P::State> + 'a;

    fn state(&self, problem: &P, node: StateHandle) -> P::State;

    /// Finds a state of the last layer. Earlier ones may have been evicted.
    fn find(&self, problem: &P, state: &P::State) -> Result<Option<StateHandle>, Abort>;

    /// Appends the states from `node`, which is in the last layer, back to layer 0. `starts` are
    /// those of a forward side.
    fn trace(
        &self,
        problem: &P,
        node: StateHandle,
        starts: &[P::State],
        path: &mut Vec<P::State>,
    ) -> Result<(), Abort>;

    /// Turns a finished backward search into a table.
    fn into_table(
        self,
        problem: &P,
        layer_sizes: &[u64],
        context: &mut Context<'_>,
    ) -> Result<Self::Table, Abort>;

    /// Seeds the starts, and returns the first that is a goal.
    #[inline]
    fn seed_starts(
        &mut self,
        problem: &P,
        starts: &[P::State],
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        let mut goal_node = None;
        for start in starts {
            let node = self.seed(problem, start.clone(), context)?;
            if goal_node.is_none() && problem.is_goal(start) {
                goal_node = Some(node);
            }
        }
        Ok(goal_node)
    }
}

/// Calls `seed` with each listed goal, after checking that `is_goal` accepts it.
pub fn for_each_goal<P: KnownGoals>(
    problem: &P,
    context: &mut Context<'_>,
    mut seed: impl FnMut(P::State, &mut Context<'_>) -> Result<(), Abort>,
) -> Result<(), Abort> {
    for goal in problem.goals() {
        if !problem.is_goal(&goal) {
            return Err(Fault::FalseGoal.into());
        }
        check_goal_symmetry(problem, &goal)?;
        seed(goal, context)?;
    }
    Ok(())
}

/// The distance to a goal from each state that has one.
pub trait GoalDistances<P: SearchProblem> {
    fn distance(&self, problem: &P, state: &P::State) -> Option<u64>;

    fn solve(&self, problem: &P, state: P::State) -> Found<P>;

    fn iter<'a>(&'a self, problem: &'a P) -> impl Iterator<Item = (P::State, u64)> + 'a;
}

/// Builds a frontier's layers, on one thread or on many.
pub trait LayerExecutor<P: SearchProblem, F: Frontier<P>> {
    /// As [`Frontier::advance`], with the same result.
    #[inline]
    fn advance(
        &self,
        frontier: &mut F,
        problem: &P,
        direction: impl Direction<P, Cost = ()> + Send + Sync,
        stop: &StopCondition<'_, F>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        frontier.advance(problem, direction, stop, context)
    }

    /// Does on many threads the costly part of [`Frontier::into_table`], which must follow.
    fn compact(&self, _frontier: &mut F, _context: &mut Context<'_>) -> Result<(), Abort> {
        Ok(())
    }

    /// Advances by a layer that is counted and limited by `max_depth`.
    #[inline]
    fn next_layer(
        &self,
        frontier: &mut F,
        problem: &P,
        direction: impl Direction<P, Cost = ()> + Send + Sync,
        stop: &StopCondition<'_, F>,
        context: &mut Context<'_>,
    ) -> Result<Option<StateHandle>, Abort> {
        context.begin_layer()?;
        let stop_node = self.advance(frontier, problem, direction, stop, context)?;
        context.stats.depth += u64::from(frontier.layer_len() > 0);
        Ok(stop_node)
    }
}

/// The default way to run a [`Search`](crate::Search): on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneThread;

impl<P: SearchProblem, F: Frontier<P>> LayerExecutor<P, F> for OneThread {}
