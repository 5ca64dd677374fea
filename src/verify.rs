//! A bounded forward search that trusts no declaration.
//!
//! "No path" is only as sound as the symmetry, the pruning rule or the predecessors that a search
//! relied on. This breadth-first search uses `successors` and `Eq` alone, so a goal that it finds
//! refutes that result. It shares only a hash index with the engine, and is compiled once for each state type.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow::{self, Break, Continue};

use crate::context::{Context, Limits};
use crate::direction::backward_fault;
use crate::error::{Abort, Fault, Limit};
use crate::indexing::StateMetrics;
use crate::memory::Buffer;
use crate::problem::{SearchProblem, check_goal_symmetry};
use crate::state_table::IdSet;

/// A backend that cannot hash makes each lookup linear, so edges and comparisons are bounded too.
const BASE_STEP_COUNT: u64 = 1 << 20;
const STEPS_PER_STATE: u64 = 256;

#[derive(Debug)]
pub enum Reachability<S> {
    /// A path with the fewest edges from a start to a target.
    Reachable(Vec<S>),
    Unreachable,
    /// The search ended at a limit.
    Unknown,
}

/// How the search treats a state that it has generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Target,
    DeadEnd,
    Intermediate,
}

/// The role of `state` in a search for the problem's goals.
pub fn classify_state<P: SearchProblem>(problem: &P, state: &P::State, is_dead_end: bool) -> Role {
    if is_dead_end {
        Role::DeadEnd
    } else if problem.is_goal(state) {
        Role::Target
    } else {
        Role::Intermediate
    }
}

/// Searches for a target among the `max_states` states nearest to `starts`, and their successors.
/// It stays within the limits of `context`, and does not add to its counters.
#[cold]
pub fn search_forward<P: SearchProblem, M: StateMetrics<P>>(
    problem: &P,
    starts: &[P::State],
    metrics: &M,
    mut classify: impl FnMut(&P::State) -> Role,
    max_states: u64,
    context: &mut Context<'_>,
) -> Result<Reachability<P::State>, Abort> {
    // This search ignores costs, so a goal that it finds may be beyond the bound.
    if P::HAS_MAX_COST {
        return Ok(Reachability::Unknown);
    }
    let max_states = max_states.min(context.limits.max_states).min(u32::MAX.into());
    let max_memory = context.budget.remaining() as u64;
    let own_context = context.child(Limits { max_states, max_memory, ..context.limits }, None);
    let mut search = ForwardSearch {
        nodes: Buffer::new(),
        ids: IdSet::new(),
        remaining_steps: BASE_STEP_COUNT + STEPS_PER_STATE * max_states,
        is_truncated: false,
        classify: &mut classify,
        hash: &|state| metrics.hash_state(problem, state),
        estimate_heap_bytes: &|state| M::estimate_heap_bytes(problem, state),
        context: &own_context,
    };
    let expand = |state: &_, emit: Emit<'_, _>| problem.try_successors(state, |_, next| emit(next));
    let result = search.run(starts, &expand, context);
    context.budget.charge(own_context.budget.peak())?;
    context.budget.refund(own_context.budget.peak());
    match result {
        Err(Abort::Limit(_)) => Ok(Reachability::Unknown),
        result => result,
    }
}

type Emit<'a, S> = &'a mut dyn FnMut(S) -> ControlFlow<()>;

struct VisitedState<S> {
    state: S,
    parent: Option<u32>,
}

struct ForwardSearch<'a, S> {
    nodes: Buffer<VisitedState<S>>,
    ids: IdSet,
    remaining_steps: u64,
    /// Whether a state was left out for `max_states`.
    is_truncated: bool,
    classify: &'a mut dyn FnMut(&S) -> Role,
    hash: &'a dyn Fn(&S) -> u32,
    estimate_heap_bytes: &'a dyn Fn(&S) -> usize,
    context: &'a Context<'a>,
}

impl<S: Clone + Eq> ForwardSearch<'_, S> {
    fn run(
        &mut self,
        starts: &[S],
        expand: &dyn Fn(&S, Emit<'_, S>),
        parent_context: &mut Context<'_>,
    ) -> Result<Reachability<S>, Abort> {
        for start in starts {
            if let Some(path) = self.visit(start.clone(), None)? {
                return Ok(Reachability::Reachable(path));
            }
        }
        let mut depth = 0;
        let mut layer_end = 0;
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if index == layer_end {
                layer_end = self.nodes.len();
                depth += 1;
            }
            if depth > self.context.limits.max_depth {
                return Ok(Reachability::Unknown);
            }
            if index % 1024 == 1023 {
                parent_context.poll()?;
            }
            let mut result = Ok(None);
            expand(&node.state.clone(), &mut |next| {
                if matches!(result, Ok(None)) {
                    result = self.visit(next, Some(index as u32));
                }
                if matches!(result, Ok(None)) { Continue(()) } else { Break(()) }
            });
            if let Some(path) = result? {
                return Ok(Reachability::Reachable(path));
            }
            index += 1;
            // In a large search, the successors of the last states would be most of the work.
            if self.is_truncated && index >= starts.len() {
                return Ok(Reachability::Unknown);
            }
        }
        Ok(if self.is_truncated { Reachability::Unknown } else { Reachability::Unreachable })
    }

    /// Stores `state` if it is new. Returns the path to it if it is a target.
    fn visit(&mut self, state: S, parent: Option<u32>) -> Result<Option<Vec<S>>, Limit> {
        self.context.deadline.tick()?;
        let hash = (self.hash)(&state);
        let step_count = Cell::new(1);
        let found = self.ids.index.find_id(hash, |id| {
            step_count.update(|count| count + 1);
            self.nodes[id as usize].state == state
        });
        self.remaining_steps =
            self.remaining_steps.checked_sub(step_count.get()).ok_or(Limit::States)?;
        if found.is_some() {
            return Ok(None);
        }
        match (self.classify)(&state) {
            Role::Target => return Ok(Some(self.build_path(state, parent))),
            Role::DeadEnd => {}
            _ if self.nodes.len() as u64 >= self.context.limits.max_states => {
                self.is_truncated = true;
            }
            Role::Intermediate => {
                let budget = &self.context.budget;
                budget.charge((self.estimate_heap_bytes)(&state))?;
                self.nodes.push(VisitedState { state, parent }, budget)?;
                self.ids.reserve(1, budget)?;
                self.ids.find_or_insert(hash, |_| false);
            }
        }
        Ok(None)
    }

    fn build_path(&self, target: S, parent: Option<u32>) -> Vec<S> {
        let ancestors = core::iter::successors(parent, |&index| self.nodes[index as usize].parent);
        let mut path = alloc::vec![target];
        path.extend(ancestors.map(|index| self.nodes[index as usize].state.clone()));
        path.reverse();
        path
    }
}

/// [`search_forward`] for a goal, in about as many states as the query has found.
pub fn verify_with_forward_search<P: SearchProblem>(
    problem: &P,
    starts: &[P::State],
    metrics: &impl StateMetrics<P>,
    is_dead_end: &mut dyn FnMut(&P::State) -> bool,
    context: &mut Context<'_>,
) -> Result<Option<Vec<P::State>>, Abort> {
    let max_states = context.stats.states.saturating_add(1024);
    let classify = |state: &_| classify_state(problem, state, is_dead_end(state));
    match search_forward(problem, starts, metrics, classify, max_states, context)? {
        Reachability::Reachable(path) => Ok(Some(path)),
        _ => Ok(None),
    }
}

/// Whether the query's result depends on `representative`.
pub fn relies_on_symmetry<P: SearchProblem>(
    problem: &P,
    starts: &[P::State],
    context: &Context<'_>,
) -> bool {
    P::MAY_HAVE_SYMMETRY
        && (context.has_merged_states
            || starts.iter().any(|start| problem.representative(start).is_some()))
}

/// The declaration to report for a missed `path` to a goal.
pub fn report_symmetry<P: SearchProblem>(problem: &P, path: &[P::State]) -> Fault {
    let goal_check = path.last().map(|goal| check_goal_symmetry(problem, goal));
    let fault = if P::HAS_DOMINANCE { Fault::UnsoundDominance } else { Fault::AsymmetricMoves };
    goal_check.and_then(Result::err).unwrap_or(fault)
}

/// Runs before a forward search reports that there is no path. Fails if a symmetry or a
/// dominance rule hid one.
#[inline]
pub fn confirm_no_path<P: SearchProblem>(
    problem: &P,
    starts: &[P::State],
    metrics: &impl StateMetrics<P>,
    mut is_dead_end: impl FnMut(&P::State) -> bool,
    context: &mut Context<'_>,
) -> Result<(), Abort> {
    if const { P::HAS_DOMINANCE || P::MAY_HAVE_SYMMETRY }
        && (P::HAS_DOMINANCE || relies_on_symmetry(problem, starts, context))
        && let Some(path) =
            verify_with_forward_search(problem, starts, metrics, &mut is_dead_end, context)?
    {
        return Err(report_symmetry(problem, &path).into());
    }
    Ok(())
}

/// Runs before a goal table reports that `start` has no path. Fails if a state near `start` is in
/// the table. A table serves many queries, so this search is very small.
pub fn confirm_not_in_table<P: SearchProblem>(
    problem: &P,
    start: P::State,
    is_in_table: impl Fn(&P::State) -> bool,
) -> Result<(), Abort> {
    let classify = |state: &_| {
        let is_target = is_in_table(state) || problem.is_goal(state);
        if is_target { Role::Target } else { Role::Intermediate }
    };
    let context = &mut Context::new(Limits::default(), None);
    match search_forward(problem, &[start], &(), classify, 8, context)? {
        Reachability::Reachable(path) if path.last().is_some_and(is_in_table) => {
            Err(backward_fault::<P>().into())
        }
        Reachability::Reachable(_) => Err(Fault::UnlistedGoal.into()),
        _ => Ok(()),
    }
}
