//! Edges of infinite cost, which closures and `with_cost` drop in both directions.

use core::ops::ControlFlow::{self, Break, Continue};

use super::{Cost, SearchProblem, Weighted, find_edge};
use crate::error::{Abort, Fault};

#[inline]
pub fn is_infinite<C: Cost>(cost: C) -> bool {
    !C::IS_ALWAYS_FINITE && cost > C::MAX
}

/// Whether `from` has a successor that `is_target` accepts.
pub fn has_edge<P: SearchProblem>(
    problem: &P,
    from: &P::State,
    is_target: impl Fn(&P::State) -> bool,
) -> bool {
    find_edge(problem, from, is_target).is_some()
}

/// As `has_edge`, counting dropped edges too.
pub fn has_unfiltered_edge<P: SearchProblem>(
    problem: &P,
    from: &P::State,
    is_target: impl Fn(&P::State) -> bool,
) -> bool {
    let mut is_found = false;
    problem.try_unfiltered_successors(from, |_, next| {
        is_found |= is_target(&next);
        if is_found { Break(()) } else { Continue(()) }
    });
    is_found
}

/// Wraps `emit` so that it skips each state whose edges to `to` were all dropped. A state that
/// never had such an edge passes, so that the search can report it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn skip_dropped_predecessors<P: SearchProblem>(
    problem: &P,
    to: &P::State,
    mut emit: impl FnMut(P::State) -> ControlFlow<()>,
) -> impl FnMut(P::State) -> ControlFlow<()> {
    #[inline(always)]
    move |from| {
        let is_dropped = P::MAY_DROP_EDGES
            && !has_edge(problem, &from, |next| next == to)
            && has_unfiltered_edge(problem, &from, |next| next == to);
        if is_dropped { Continue(()) } else { emit(from) }
    }
}

/// Validates the edge costs of one expansion, and reports a fault once that has finished.
#[derive(Clone, Copy, Debug)]
pub struct EdgeCheck<C>(Option<C>);

impl<C: Cost> EdgeCheck<C> {
    #[inline]
    pub fn new() -> Self {
        Self(None)
    }

    /// Whether an edge with this `cost`, from one of `Weighted`'s hidden methods, exists.
    #[inline]
    pub fn accept<P: Weighted<Cost = C>>(&mut self, cost: C) -> bool {
        if !cost.is_valid() || !P::DROPS_INFINITE_COSTS && is_infinite(cost) {
            core::hint::cold_path();
            self.0 = Some(cost);
            return false;
        }
        !is_infinite(cost)
    }

    #[inline]
    pub fn into_result(self) -> Result<(), Abort> {
        let Some(cost) = self.0 else { return Ok(()) };
        let fault = if cost.is_valid() { Fault::InfiniteCost } else { Fault::InvalidCost };
        Err(fault.with_details(format_args!("an edge costs {cost:?}")))
    }
}
