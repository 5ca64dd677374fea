//! The one depth-first loop of IDA*, generic over a duplicate filter.
//!
//! The stack holds a level for each depth. The loop expands a batch of nodes from the top level, and
//! their children within the bound become the next level. Batches let the heuristic's cache misses
//! overlap, and keep the test against the bound free of branches.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};
use core::ops::{ControlFlow, Range};

use super::filters::{MovePruning, TranspositionTable};
use super::iteration::{Cutoffs, IterationPlan, Outcome, Root};
use crate::context::{Context, HeapUse};
use crate::error::{Abort, Error};
use crate::indexing::StateMetrics;
use crate::memory::Buffer;
use crate::problem::Weighted;
use crate::state_table::Hashed;

/// A batch is long enough at this many children, which then stay in the L1 cache.
const TARGET_CHILD_COUNT: usize = 256;

pub struct StackNode<P: Weighted, M> {
    pub state: P::State,
    /// What the filter keeps of the move into this node. A root has the default.
    pub last_move: M,
    pub g: P::Cost,
    /// The parent's index in the stack. A start is its own parent.
    pub parent: u32,
}

/// What keeps a depth-first search from visiting the same states again and again.
pub trait DuplicateFilter<P: Weighted> {
    type LastMove: Default;

    /// Emits the children of `node`, each with whether it passes the filter's first, cheap test.
    /// Returns whether it has replaced one by its representative.
    fn generate_children(
        &self,
        problem: &P,
        node: &StackNode<P, Self::LastMove>,
        parent: &StackNode<P, Self::LastMove>,
        emit: impl FnMut(P::State, Self::LastMove, P::Cost, bool) -> ControlFlow<()>,
    ) -> Result<bool, Abort>;

    /// The state that the stack holds for the real state of a root.
    fn store_root(
        &mut self,
        problem: &P,
        state: &P::State,
        g: P::Cost,
        context: &mut Context<'_>,
    ) -> Result<P::State, Abort>;

    /// Drops the duplicates among the nodes from `first_index` on, which are within the bound.
    fn drop_duplicates(
        &mut self,
        problem: &P,
        nodes: &mut Buffer<StackNode<P, Self::LastMove>>,
        first_index: usize,
        context: &mut Context<'_>,
    ) -> Result<(), Abort>;
}

/// Searches the subtrees of `roots`, until it finds a goal or `is_obsolete` says that another thread has.
pub fn search_subtrees<P: Weighted<State: Hash>, H: BuildHasher + Clone>(
    problem: &P,
    roots: &[Root<P>],
    plan: IterationPlan<P::Cost>,
    heuristic: &mut impl FnMut(&P::State) -> P::Cost,
    table: &mut TranspositionTable<P, H>,
    is_obsolete: &dyn Fn() -> bool,
    context: &mut Context<'_>,
) -> Result<Outcome<P>, Abort> {
    // Pruning may keep only the path that the table would cut off, so the two filters never mix.
    if const { P::PRUNES_MOVES } {
        let mut filter =
            MovePruning { root_move: roots.first().and_then(|root| root.last_move.as_ref()) };
        search_depth_first(problem, roots, plan, heuristic, &mut filter, is_obsolete, context)
    } else {
        table.reset(plan.cache_bytes, context)?;
        search_depth_first(problem, roots, plan, heuristic, table, is_obsolete, context)
    }
}

/// Only a single root may have ancestors.
fn search_depth_first<P: Weighted<State: Hash>, F: DuplicateFilter<P>>(
    problem: &P,
    roots: &[Root<P>],
    plan: IterationPlan<P::Cost>,
    heuristic: &mut impl FnMut(&P::State) -> P::Cost,
    filter: &mut F,
    is_obsolete: &dyn Fn() -> bool,
    context: &mut Context<'_>,
) -> Result<Outcome<P>, Abort> {
    let mut outcome = Outcome::new(plan.bound);
    let mut nodes = Buffer::<StackNode<P, F::LastMove>>::new();
    for (state, g) in roots.iter().flat_map(|root| &root.ancestors) {
        let state = filter.store_root(problem, state, *g, context)?;
        let parent = nodes.len().saturating_sub(1) as u32;
        nodes.push(
            StackNode { state, last_move: Default::default(), g: *g, parent },
            &context.budget,
        )?;
    }
    let mut level_start = nodes.len();
    for &Root { ref state, g, .. } in roots.iter().rev() {
        if outcome.cutoffs.is_within_bound(problem, (state, g), heuristic, context)? {
            let state = filter.store_root(problem, state, g, context)?;
            let parent = level_start.checked_sub(1).unwrap_or(nodes.len()) as u32;
            nodes.push(
                StackNode { state, last_move: Default::default(), g, parent },
                &context.budget,
            )?;
        }
    }

    // The range of each level's unexpanded nodes.
    let mut levels = Buffer::<Range<u32>>::new();
    let mut children = Buffer::new();
    let mut batch_size = 1;
    let [mut nodes_heap, mut children_heap] = <[HeapUse; 2]>::default();
    for node in &nodes[..level_start] {
        <Hashed>::charge_heap(problem, &node.state, &mut nodes_heap, &context.budget)?;
    }
    while !is_obsolete() {
        let level = &nodes[level_start..];
        context.count_states(level.len() as u64)?;
        outcome.visited_count += level.len() as u64;
        if let Some(offset) = level.iter().position(|node| problem.is_goal(&node.state)) {
            let mut path = Vec::from_iter(
                list_ancestors(&nodes, level_start + offset).map(|node| node.state.clone()),
            );
            path.reverse();
            outcome.path = Some(path);
            break;
        }
        for node in level {
            <Hashed>::charge_heap(problem, &node.state, &mut nodes_heap, &context.budget)?;
        }
        let heap_bytes = if const { core::mem::needs_drop::<P::State>() } {
            nodes_heap.get_mean_bytes()
        } else {
            0
        };
        let max_cached_count =
            plan.cache_bytes / (size_of::<StackNode<P, F::LastMove>>() + heap_bytes);
        let target_child_count = TARGET_CHILD_COUNT.min(max_cached_count / 4);

        let mut unexpanded =
            level_start as u32..u32::try_from(nodes.len()).map_err(|_| Error::TooManyStates)?;
        if unexpanded.is_empty() {
            let Some(shallower) = levels.pop() else { break };
            unexpanded = shallower;
            let finished = nodes[unexpanded.end as usize..].iter().map(|node| &node.state);
            <Hashed>::refund_heap(problem, finished, &mut nodes_heap, &context.budget);
            nodes.truncate(unexpanded.end as usize);
        }
        // Each node of a batch can hold a path of its own, so a deep search goes one at a time.
        let source_count =
            if nodes.len() > max_cached_count { 1 } else { batch_size.min(unexpanded.len()) };
        let sources = unexpanded.end - source_count as u32..unexpanded.end;
        if sources.start > unexpanded.start {
            levels.push(unexpanded.start..sources.start, &context.budget)?;
        }
        let has_zero_cost_edge = generate_batch(
            problem,
            filter,
            &nodes,
            sources,
            &mut children,
            &mut children_heap,
            context,
        )?;
        if children.len() > target_child_count || source_count == batch_size {
            batch_size = (target_child_count * source_count / children.len().max(1))
                .clamp(1, plan.batch_size);
        }
        if has_zero_cost_edge {
            children.retain(|child| !closes_zero_cost_cycle(&nodes, child));
        }
        level_start = nodes.len();
        append_within_bound(
            problem,
            &mut children,
            &mut nodes,
            &mut outcome.cutoffs,
            heuristic,
            context,
        )?;
        let unfiltered_len = nodes.len();
        filter.drop_duplicates(problem, &mut nodes, level_start, context)?;
        outcome.duplicate_count += (unfiltered_len - nodes.len()) as u64;
    }
    context.budget.refund(nodes_heap.bytes() + nodes.bytes() + levels.bytes() + children.bytes());
    Ok(outcome)
}

/// Fills `children` with those of the nodes at `sources`. Returns whether an edge left `g` unchanged.
#[inline(never)]
fn generate_batch<P: Weighted<State: Hash>, F: DuplicateFilter<P>>(
    problem: &P,
    filter: &F,
    nodes: &[StackNode<P, F::LastMove>],
    sources: Range<u32>,
    children: &mut Buffer<StackNode<P, F::LastMove>>,
    heap_use: &mut HeapUse,
    context: &mut Context<'_>,
) -> Result<bool, Abort> {
    loop {
        let mut appender = children.appender();
        let mut has_zero_cost_edge = false;
        let mut charged = Ok(());
        for index in sources.clone() {
            context.deadline.tick()?;
            let node = &nodes[index as usize];
            let source_g = node.g;
            let has_merged_states = filter.generate_children(
                problem,
                node,
                &nodes[node.parent as usize],
                #[inline(always)]
                |state, last_move, g, is_kept| {
                    has_zero_cost_edge |= g <= source_g;
                    if is_kept && appender.remaining_capacity() > 0 {
                        charged = charged.and_then(|()| {
                            <Hashed>::charge_heap(problem, &state, heap_use, &context.budget)
                        });
                    }
                    appender.push_if(
                        is_kept & charged.is_ok(),
                        StackNode { state, last_move, g, parent: index },
                    );
                    appender.check_capacity()
                },
            )?;
            context.has_merged_states |= has_merged_states;
        }
        charged?;
        heap_use.clear(&context.budget);
        let overflow_count = appender.overflow_count();
        drop(appender);
        if overflow_count == 0 {
            context.count_expanded(sources.len() as u64)?;
            return Ok(has_zero_cost_edge);
        }
        // A state's edges may never end, so the limits are enforced before each retry.
        context.poll()?;
        children.clear();
        children.reserve(children.capacity() + overflow_count, &context.budget)?;
    }
}

#[inline(never)]
fn append_within_bound<P: Weighted, M>(
    problem: &P,
    children: &mut Buffer<StackNode<P, M>>,
    nodes: &mut Buffer<StackNode<P, M>>,
    cutoffs: &mut Cutoffs<P::Cost>,
    heuristic: &mut impl FnMut(&P::State) -> P::Cost,
    context: &Context<'_>,
) -> Result<(), Abort> {
    // A copy can stay in registers.
    let mut local_cutoffs = *cutoffs;
    let mut result = Ok(());
    let mut remaining = children.drain();
    remaining.retain(
        #[inline(always)]
        |child| match result {
            Ok(()) => local_cutoffs
                .is_within_bound(problem, (&child.state, child.g), heuristic, context)
                .unwrap_or_else(|abort| core::mem::replace(&mut result, Err(abort)).is_err()),
            Err(_) => false,
        },
    );
    *cutoffs = local_cutoffs;
    nodes.append(remaining, &context.budget)?;
    result
}

/// The node at `index` and those before it, back to its start.
fn list_ancestors<P: Weighted, M>(
    nodes: &[StackNode<P, M>],
    index: usize,
) -> impl Iterator<Item = &StackNode<P, M>> {
    let get_parent =
        |&index: &usize| Some(nodes[index].parent as usize).filter(|&parent| parent != index);
    core::iter::successors(Some(index), get_parent).map(|index| &nodes[index])
}

/// Any other cycle ends at the bound.
fn closes_zero_cost_cycle<P: Weighted, M>(
    nodes: &[StackNode<P, M>],
    child: &StackNode<P, M>,
) -> bool {
    let mut tied =
        list_ancestors(nodes, child.parent as usize).take_while(|ancestor| ancestor.g >= child.g);
    tied.any(|ancestor| ancestor.state == child.state)
}
