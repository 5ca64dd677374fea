//! The tests of `REVERSIBLE` and of ranks that a search makes on an engine that stores no states.

use core::ops::ControlFlow::{Break, Continue};

use super::{Direction, for_each_neighbor};
use crate::error::{Abort, Fault, FirstFailure};
use crate::problem::{Ranked, SearchProblem, checked_rank, has_edge};

/// The most neighbors in one audit, since a state may have infinitely many.
pub const MAX_AUDITED: u32 = 1 << 12;

/// Fails if a reversible problem has a state without an edge back to its parent.
#[inline]
pub fn require_reverse_edge<P: SearchProblem>(has_reverse_edge: bool) -> Result<(), Fault> {
    if has_reverse_edge || !P::REVERSIBLE { Ok(()) } else { Err(Fault::NotReversible) }
}

/// Tests that each neighbor of `state` has a valid rank and, if `checks_reverse_edges`, an edge back.
#[cold]
pub fn audit<P: Ranked>(
    problem: &P,
    direction: impl Direction<P, Cost = ()>,
    state: &P::State,
    checks_reverse_edges: bool,
) -> Result<(), Abort> {
    let audit_neighbor = |neighbor: &P::State| -> Result<(), Abort> {
        checked_rank(problem, neighbor)?;
        let mut has_reverse_edge = !checks_reverse_edges;
        if checks_reverse_edges {
            for_each_neighbor(problem, direction, neighbor, |next| {
                has_reverse_edge |= next == *state;
                if has_reverse_edge { Break(()) } else { Continue(()) }
            })?;
        }
        Ok(require_reverse_edge::<P>(has_reverse_edge)?)
    };
    let mut failure = FirstFailure::NONE;
    let mut audited_count = 0;
    for_each_neighbor(problem, direction, state, |neighbor| {
        audited_count += 1;
        if audited_count > MAX_AUDITED {
            Break(())
        } else {
            failure.run(|| audit_neighbor(&neighbor))
        }
    })?;
    failure.0
}

/// Two bits per rank suffice only if every edge has a reverse edge, so where edges may have been
/// dropped this tests each one at `state`. A predecessor that no edge enters, such as a wall, is
/// exempt: no path passes through it.
pub fn require_two_way_edges<P: SearchProblem>(
    problem: &P,
    direction: impl Direction<P, Cost = ()>,
    state: &P::State,
) -> Result<(), Abort> {
    let leads_to = |from: &P::State, to: &P::State| has_edge(problem, from, |next| next == to);
    let mut is_two_way = !has_edge(problem, state, |next| !leads_to(next, state));
    direction.follow(problem, state, (), |neighbor, (), _| {
        if !leads_to(state, &neighbor) {
            _ = direction.follow(problem, &neighbor, (), |_, (), _| {
                is_two_way = false;
                Break(())
            });
        }
        Continue(())
    })?;
    Ok(require_reverse_edge::<P>(is_two_way)?)
}

/// The declaration to report when a backward step turns out not to be an edge.
pub const fn backward_fault<P: SearchProblem>() -> Fault {
    if P::REVERSIBLE { Fault::NotReversible } else { Fault::WrongPredecessors }
}
