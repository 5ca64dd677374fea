//! One iteration of IDA*, and how a long one is split into subtrees.
//!
//! Threads search the subtrees in parallel, and the first subtree with a goal gives the solution. One
//! thread searches the same subtrees in order, so that it finds the same solution.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use core::hint::select_unpredictable;

use crate::best_first::evaluate_lower_bound;
use crate::context::{Context, Limits};
use crate::error::Abort;
use crate::problem::{Cost, EdgeCheck, Weighted, canonicalize_state, is_in_class};

/// An iteration is split once the one before it has visited this many states. Subtrees share no
/// transposition table, so where there is one, each subtree should be large enough to fill it.
const MIN_SPLIT_STATE_COUNT: u64 = 1 << 22;
const MIN_PRUNED_SPLIT_STATE_COUNT: u64 = 1 << 14;
/// It is split into about this many subtrees, unless that takes more than so many levels.
const SUBTREE_COUNT: usize = 128;
const MAX_SPLIT_DEPTH: usize = 32;

/// The root of a subtree.
pub struct Root<P: Weighted> {
    /// The states before it, from a start on, each with its `g`.
    pub ancestors: Vec<(P::State, P::Cost)>,
    pub state: P::State,
    // As the last field, this one crashes rustc 1.100 in a default debug build.
    pub g: P::Cost,
    pub last_move: Option<P::Move>,
}

impl<P: Weighted> Root<P> {
    pub fn from_start(state: &P::State) -> Self {
        Self { ancestors: Vec::new(), state: state.clone(), last_move: None, g: Cost::ZERO }
    }
}

/// What the earlier iterations have decided about this one. None of it depends on the threads.
#[derive(Clone, Copy, Debug)]
pub struct IterationPlan<C> {
    pub bound: C,
    pub is_split: bool,
    /// The most states to expand together. A batch can be wasted at each edge of the solution, so it
    /// grows with the work already done.
    pub batch_size: usize,
    /// The memory for states that are not on the current path. More would leave the cache.
    pub cache_bytes: usize,
}

impl<C: Cost> IterationPlan<C> {
    pub fn first(limits: &Limits) -> Self {
        let cache_bytes = (limits.max_memory / 16).min(2 << 20) as usize;
        Self { bound: C::ZERO, is_split: false, batch_size: 1, cache_bytes }
    }

    /// The plan after an iteration that found no goal, or `None` if that cut nothing off.
    pub fn next<P: Weighted<Cost = C>>(self, outcome: &Outcome<P>, expanded: u64) -> Option<Self> {
        let min_count =
            if P::PRUNES_MOVES { MIN_PRUNED_SPLIT_STATE_COUNT } else { MIN_SPLIT_STATE_COUNT };
        let is_split = outcome.visited_count >= min_count
            && outcome.duplicate_count * 2 < outcome.visited_count;
        let batch_size = expanded.isqrt().clamp(1, 256) as usize;
        let bound = outcome.cutoffs.next_bound;
        (bound < C::MAX).then_some(Self { bound, is_split, batch_size, ..self })
    }

    /// Calls `search` with all the roots at once or, if the iteration is split, with one after another.
    pub fn run_serially<P: Weighted<Cost = C>>(
        self,
        roots: &[Root<P>],
        mut search: impl FnMut(&[Root<P>]) -> Result<Outcome<P>, Abort>,
    ) -> Result<Outcome<P>, Abort> {
        let mut outcome = Outcome::new(self.bound);
        for roots in roots.chunks(if self.is_split { 1 } else { usize::MAX }) {
            outcome = outcome.merge(search(roots)?);
            if outcome.path.is_some() {
                break;
            }
        }
        Ok(outcome)
    }
}

/// The result of an iteration, or of a part of one.
pub struct Outcome<P: Weighted> {
    /// The states from a start to a goal.
    pub path: Option<Vec<P::State>>,
    pub cutoffs: Cutoffs<P::Cost>,
    /// The states within the bound that were new, and those that the duplicate filter dropped.
    pub visited_count: u64,
    pub duplicate_count: u64,
}

impl<P: Weighted> Outcome<P> {
    pub fn new(bound: P::Cost) -> Self {
        let cutoffs = Cutoffs { bound, next_bound: Cost::MAX, has_overflowed: false };
        Self { path: None, cutoffs, visited_count: 0, duplicate_count: 0 }
    }

    /// Adds a later part.
    pub fn merge(mut self, later: Self) -> Self {
        self.path = self.path.or(later.path);
        if later.cutoffs.next_bound < self.cutoffs.next_bound {
            self.cutoffs.next_bound = later.cutoffs.next_bound;
        }
        self.cutoffs.has_overflowed |= later.cutoffs.has_overflowed;
        self.visited_count += later.visited_count;
        self.duplicate_count += later.duplicate_count;
        self
    }
}

/// What an iteration has cut off.
#[derive(Clone, Copy, Debug)]
pub struct Cutoffs<C> {
    bound: C,
    /// The least `f` above the bound.
    next_bound: C,
    pub has_overflowed: bool,
}

impl<C: Cost> Cutoffs<C> {
    /// Whether a state that costs `g` is within the bound. It does not branch on the result, so in a
    /// loop no heuristic call waits for another, and their cache misses overlap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_within_bound<P: Weighted<Cost = C>>(
        &mut self,
        problem: &P,
        (state, g): (&P::State, C),
        heuristic: &mut impl FnMut(&P::State) -> C,
        context: &Context<'_>,
    ) -> Result<bool, Abort> {
        context.deadline.tick()?;
        match evaluate_lower_bound(problem, state, heuristic)?.map(|h| g.plus(h)) {
            Some(f) if f < C::MAX => {
                let is_within = f <= self.bound;
                self.next_bound =
                    select_unpredictable(!is_within & (f < self.next_bound), f, self.next_bound);
                Ok(is_within)
            }
            f => {
                core::hint::cold_path();
                self.has_overflowed |= f.is_some();
                Ok(false)
            }
        }
    }
}

/// Expands the top levels of an iteration, and returns the roots of its subtrees.
pub fn split_iteration<P: Weighted>(
    problem: &P,
    starts: &[P::State],
    plan: IterationPlan<P::Cost>,
    heuristic: &mut impl FnMut(&P::State) -> P::Cost,
    context: &mut Context<'_>,
) -> Result<(Vec<Root<P>>, Outcome<P>), Abort> {
    let mut outcome = Outcome::new(plan.bound);
    let mut roots = Vec::from_iter(starts.iter().map(Root::from_start));
    for _ in 0..MAX_SPLIT_DEPTH {
        if roots.len() >= SUBTREE_COUNT || roots.iter().any(|root| problem.is_goal(&root.state)) {
            break;
        }
        let mut level: Vec<Root<P>> = Vec::new();
        for root in &roots {
            let Some(children) = list_children(problem, root)? else { return Ok((roots, outcome)) };
            for child in children {
                let class = canonicalize_state(problem, child.state.clone());
                let dominates_child = |other: &Root<P>| {
                    other.g <= child.g && is_in_class(problem, &other.state, &class)
                };
                let is_duplicate =
                    !P::PRUNES_MOVES && level.iter().take(SUBTREE_COUNT).any(dominates_child);
                if !is_duplicate
                    && outcome.cutoffs.is_within_bound(
                        problem,
                        (&child.state, child.g),
                        heuristic,
                        context,
                    )?
                {
                    level.push(child);
                }
            }
        }
        context.count_expanded(roots.len() as u64)?;
        roots = level;
    }
    Ok((roots, outcome))
}

/// The children of `root` that close no cycle, or `None` if they alone are more than a split needs.
fn list_children<P: Weighted>(problem: &P, root: &Root<P>) -> Result<Option<Vec<Root<P>>>, Abort> {
    let ancestors = [&root.ancestors[..], &[(root.state.clone(), root.g)]].concat();
    let mut children = Vec::new();
    let mut degree = 0;
    let mut check = EdgeCheck::new();
    problem.try_weighted_successors(&root.state, |mv, state, cost| {
        degree += 1;
        if degree > 8 * SUBTREE_COUNT {
            return ControlFlow::Break(());
        }
        let is_pruned = root.last_move.as_ref().is_some_and(|last| problem.is_redundant(last, &mv));
        if check.accept::<P>(cost)
            && !is_pruned
            && ancestors.iter().all(|ancestor| ancestor.0 != state)
        {
            children.push(Root {
                ancestors: ancestors.clone(),
                state,
                last_move: Some(mv),
                g: root.g.plus(cost),
            });
        }
        ControlFlow::Continue(())
    });
    check.into_result().map(|()| (degree <= 8 * SUBTREE_COUNT).then_some(children))
}
