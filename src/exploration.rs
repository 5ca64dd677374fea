//! What a breadth-first search explored.

mod dot;

use alloc::vec::Vec;

use crate::algorithms::bfs::search_breadth_first;
use crate::algorithms::dbfs::search_from_both_ends;
use crate::arena_frontier::ArenaFrontier;
use crate::backend::{Executor, StoresStates};
use crate::context::Progress;
use crate::error::Error;
use crate::memory::try_vec_with_capacity;
use crate::path::{Solution, Starts};
use crate::problem::{KnownGoals, Requires, SearchProblem, canonicalize_state};
use crate::search::Search;

impl<B, T> Search<B, T, Progress<'_>> {
    /// [`bfs`](Self::bfs), returning all that it explored as well as the solution.
    pub fn explore_bfs<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Result<Exploration<P::State, P::Move>, Error>
    where
        P: SearchProblem,
        B: StoresStates<P>,
        T: Executor<P, B>,
    {
        let () = Requires::<P>::GOAL;
        self.run_goal_query(problem, start.into(), |problem, starts, mut query| {
            let mut frontier = query.create_frontier(&problem)?;
            let solution = search_breadth_first(&problem, starts, &mut frontier, query)?;
            Exploration::new(&problem, solution, &[frontier])
        })
    }

    /// [`dbfs`](Self::dbfs), returning all that it explored as well as the solution.
    pub fn explore_dbfs<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Result<Exploration<P::State, P::Move>, Error>
    where
        P: KnownGoals,
        B: StoresStates<P>,
        T: Executor<P, B>,
    {
        self.run_goal_query(problem, start.into(), |problem, starts, mut query| {
            let mut sides = [query.create_frontier(&problem)?, query.create_frontier(&problem)?];
            let solution = search_from_both_ends(&problem, starts, sides.each_mut(), query)?;
            Exploration::new(&problem, solution, &sides)
        })
    }
}

/// The search trees of [`explore_bfs`](crate::Search::explore_bfs) or
/// [`explore_dbfs`](crate::Search::explore_dbfs), with the solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exploration<S, M> {
    nodes: Vec<Explored<S>>,
    solution: Option<Solution<S, M>>,
    /// The states of the solution, or their representatives.
    stored_path: Vec<S>,
}

/// A state that a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explored<S> {
    /// The state.
    pub state: S,
    /// Which tree it is in.
    pub side: Side,
    /// Its distance from the root of that tree.
    pub depth: u64,
    /// Where in [`Exploration::nodes`] the state is that it was found from; `None` for a root.
    pub parent: Option<usize>,
}

/// One of the two trees of a bidirectional search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Grown forward from the starts.
    Start,
    /// Grown backward from the goals.
    Goal,
}

impl<S: Clone + Eq, M> Exploration<S, M> {
    fn new<P: SearchProblem<State = S>, B: StoresStates<P>>(
        problem: &P,
        solution: Option<Solution<S, M>>,
        trees: &[ArenaFrontier<P, B>],
    ) -> Result<Self, Error> {
        let mut nodes: Vec<Explored<S>> =
            try_vec_with_capacity(trees.iter().map(|tree| tree.layer_ids().end as u64).sum())?;
        for (tree, side) in trees.iter().zip([Side::Start, Side::Goal]) {
            let first = nodes.len();
            let states = &tree.arena.states()[..tree.layer_ids().end];
            for (state, parent) in
                states.iter().zip(tree.arena.links().iter().map(|link| link.parent()))
            {
                let parent = Some(first + parent as usize).filter(|&parent| parent < nodes.len());
                let depth = parent.map_or(0, |parent| nodes[parent].depth + 1);
                nodes.push(Explored { state: state.clone(), side, depth, parent });
            }
        }
        let stored_path = solution
            .iter()
            .flatten()
            .map(|state| canonicalize_state(problem, state.clone()))
            .collect();
        Ok(Self { nodes, solution, stored_path })
    }
}

impl<S, M> Exploration<S, M> {
    /// The start's side in order of discovery, then the goal's. The state where they met is in both.
    #[must_use]
    pub fn nodes(&self) -> &[Explored<S>] {
        &self.nodes
    }

    /// What the search returned.
    #[must_use]
    pub fn solution(&self) -> Option<&Solution<S, M>> {
        self.solution.as_ref()
    }
}
