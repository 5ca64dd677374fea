//! The directions in which a search follows edges: forward or backward, weighted or unweighted.
//!
//! Each is a type, so that only backward searches need `predecessors` to compile.

mod reverse_edges;
mod weighted_backward;

use core::ops::ControlFlow;

pub use reverse_edges::{
    MAX_AUDITED, audit, backward_fault, require_reverse_edge, require_two_way_edges,
};
pub use weighted_backward::EdgeCostLookup;

use crate::error::{Abort, Fault};
use crate::problem::{
    Cost, EdgeCheck, Requires, SearchProblem, Weighted, canonicalize_state, has_edge,
};

pub trait Direction<P: SearchProblem>: Copy {
    /// The cost of a path, which is `()` in an unweighted search.
    type Cost: Copy + PartialOrd;

    const IS_FORWARD: bool = true;

    /// The greatest cost that a path may have. `follow` does not enforce it.
    #[inline]
    fn max_cost(self, _problem: &P) -> Option<Self::Cost> {
        None
    }

    /// Emits each neighbor of `state`, whose path costs `g`, with the cost of the path to it and
    /// whether the edge exists. A dropped edge is emitted too, so that limits apply to those.
    fn follow(
        self,
        problem: &P,
        state: &P::State,
        g: Self::Cost,
        emit: impl FnMut(P::State, Self::Cost, bool) -> ControlFlow<()>,
    ) -> Result<(), Abort>;
}

#[derive(Clone, Copy, Debug)]
pub struct Forward;

impl<P: SearchProblem> Direction<P> for Forward {
    type Cost = ();

    #[inline(always)]
    fn follow(
        self,
        problem: &P,
        state: &P::State,
        (): (),
        mut emit: impl FnMut(P::State, (), bool) -> ControlFlow<()>,
    ) -> Result<(), Abort> {
        let () = Requires::<P>::NO_MAX_COST;
        let () = Requires::<P>::NO_DOMINANCE;
        problem.try_successors(
            state,
            #[inline(always)]
            move |_, next| emit(next, (), true),
        );
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Backward;

impl<P: SearchProblem> Direction<P> for Backward {
    type Cost = ();
    const IS_FORWARD: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(
        self,
        problem: &P,
        state: &P::State,
        (): (),
        mut emit: impl FnMut(P::State, (), bool) -> ControlFlow<()>,
    ) -> Result<(), Abort> {
        let () = Requires::<P>::NO_MAX_COST;
        let () = Requires::<P>::NO_DOMINANCE;
        // Where edges may be one-way, no other test would notice a false `REVERSIBLE`.
        let mut are_real = true;
        problem.try_predecessors(
            state,
            #[inline(always)]
            |previous| {
                if P::REVERSIBLE && P::MAY_DROP_EDGES {
                    are_real &= has_edge(problem, &previous, |next| next == state);
                }
                emit(previous, (), true)
            },
        );
        if are_real { Ok(()) } else { Err(Fault::NotReversible.into()) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WeightedForward;

impl<P: Weighted> Direction<P> for WeightedForward {
    type Cost = P::Cost;

    #[inline]
    fn max_cost(self, problem: &P) -> Option<P::Cost> {
        problem.max_cost()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(
        self,
        problem: &P,
        state: &P::State,
        g: P::Cost,
        mut emit: impl FnMut(P::State, P::Cost, bool) -> ControlFlow<()>,
    ) -> Result<(), Abort> {
        let mut check = EdgeCheck::new();
        problem.try_weighted_successors(
            state,
            #[inline(always)]
            |_, next, cost| emit(next, g.plus(cost), check.accept::<P>(cost)),
        );
        check.into_result()
    }
}

/// The direction `D`, in which no path costs more than `C`.
#[derive(Clone, Copy, Debug)]
pub struct Bounded<D, C>(pub D, pub C);

impl<P: SearchProblem, D: Direction<P, Cost = C>, C: Cost> Direction<P> for Bounded<D, C> {
    type Cost = C;
    const IS_FORWARD: bool = D::IS_FORWARD;

    #[inline]
    fn max_cost(self, problem: &P) -> Option<C> {
        self.0.max_cost(problem).filter(|&inner| inner < self.1).or(Some(self.1))
    }

    #[inline(always)]
    fn follow(
        self,
        problem: &P,
        state: &P::State,
        g: C,
        emit: impl FnMut(P::State, C, bool) -> ControlFlow<()>,
    ) -> Result<(), Abort> {
        self.0.follow(problem, state, g, emit)
    }
}

/// Emits the stored form of each neighbor of `state`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn for_each_neighbor<P: SearchProblem>(
    problem: &P,
    direction: impl Direction<P, Cost = ()>,
    state: &P::State,
    mut emit: impl FnMut(P::State) -> ControlFlow<()>,
) -> Result<(), Abort> {
    direction.follow(
        problem,
        state,
        (),
        #[inline(always)]
        |next, (), _| emit(canonicalize_state(problem, next)),
    )
}
