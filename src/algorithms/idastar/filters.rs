//! The two duplicate filters of IDA*.

use core::hash::{BuildHasher, Hash};
use core::ops::ControlFlow;

use super::depth_first::{DuplicateFilter, StackNode};
use crate::arena::{Arena, Batch, Candidate, ExpansionOptions, Link};
use crate::context::Context;
use crate::direction::WeightedForward;
use crate::error::{Abort, Fault, Limit};
use crate::indexing::create_arena;
use crate::memory::Buffer;
use crate::problem::{Cost, EdgeCheck, Requires, Weighted, canonicalize_state, is_undirected};
use crate::state_table::{Hashed, TablePool};

/// Skips the moves that the problem declares redundant. The stack holds real states.
pub struct MovePruning<'a, M> {
    /// The move into the root of the subtree.
    pub root_move: Option<&'a M>,
}

impl<P: Weighted> DuplicateFilter<P> for MovePruning<'_, P::Move> {
    type LastMove = Option<P::Move>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn generate_children(
        &self,
        problem: &P,
        node: &StackNode<P, Self::LastMove>,
        _: &StackNode<P, Self::LastMove>,
        mut emit: impl FnMut(P::State, Self::LastMove, P::Cost, bool) -> ControlFlow<()>,
    ) -> Result<bool, Abort> {
        let last_move = node.last_move.as_ref().or(self.root_move);
        let g = node.g;
        // Returning early lets the compiler skip building the state (benchmark row "idastar with
        // prune_moves, 15-puzzle"). Only `emit` enforces the limits, so that cannot go on for ever.
        let mut remaining_skips = u8::MAX;
        let mut check = EdgeCheck::new();
        problem.try_weighted_successors(
            &node.state,
            #[inline(always)]
            |mv, state, cost| {
                let is_redundant = last_move.is_some_and(|last| problem.is_redundant(last, &mv));
                if is_redundant && remaining_skips > 0 {
                    remaining_skips -= 1;
                    return ControlFlow::Continue(());
                }
                emit(state, Some(mv), g.plus(cost), check.accept::<P>(cost) & !is_redundant)
            },
        );
        check.into_result().map(|()| false)
    }

    fn store_root(
        &mut self,
        _: &P,
        state: &P::State,
        _: P::Cost,
        _: &mut Context<'_>,
    ) -> Result<P::State, Abort> {
        Ok(state.clone())
    }

    #[inline]
    fn drop_duplicates(
        &mut self,
        _: &P,
        _: &mut Buffer<StackNode<P, Self::LastMove>>,
        _: usize,
        _: &mut Context<'_>,
    ) -> Result<(), Abort> {
        Ok(())
    }
}

/// Skips the states that were recently reached at no higher cost. The stack holds representatives.
///
/// The table is exact, and is cleared when it is full, so the search does not depend on the hasher.
pub struct TranspositionTable<P: Weighted, H> {
    /// The parent in each link is an index in the stack.
    arena: Arena<P::State, P::Cost, Hashed<H>>,
    batch: Batch<P::State, P::Cost>,
    max_bytes: usize,
}

impl<P: Weighted<State: Hash>, H: BuildHasher + Clone> TranspositionTable<P, H> {
    pub fn new(
        tables: &mut TablePool<Hashed<H>>,
        problem: &P,
        context: &Context<'_>,
    ) -> Result<Self, Limit> {
        let () = Requires::<P>::NO_DOMINANCE;
        let () = Requires::<P>::NO_MAX_COST;
        let arena = create_arena(tables, problem, ExpansionOptions::DEFAULT, &context.budget)?;
        Ok(Self { arena, batch: Batch::new(), max_bytes: 0 })
    }

    pub fn reset(&mut self, max_bytes: usize, context: &Context<'_>) -> Result<(), Limit> {
        self.max_bytes = max_bytes;
        self.arena.clear(&context.budget)
    }
}

impl<P: Weighted<State: Hash>, H: BuildHasher + Clone> DuplicateFilter<P>
    for TranspositionTable<P, H>
{
    type LastMove = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn generate_children(
        &self,
        problem: &P,
        node: &StackNode<P, ()>,
        parent: &StackNode<P, ()>,
        mut emit: impl FnMut(P::State, (), P::Cost, bool) -> ControlFlow<()>,
    ) -> Result<bool, Abort> {
        let mut is_complete = true;
        let summary = ExpansionOptions::DEFAULT.follow_edges(
            problem,
            WeightedForward,
            (&node.state, node.g),
            Some(&parent.state),
            #[inline(always)]
            |state, g, is_kept| {
                // A self-loop is not worth a heuristic call, and is no reason to raise the bound.
                let is_kept = is_kept && (P::REVERSIBLE || state != node.state);
                let flow = emit(state, (), g, is_kept);
                is_complete &= flow.is_continue();
                flow
            },
        )?;

        // A start needs no incoming edge, so neither it nor its children need a reverse edge.
        let needs_reverse_edge = is_undirected::<P>() && is_complete && parent.g > Cost::ZERO;
        if needs_reverse_edge && !summary.has_reverse_edge {
            Err(Fault::NotReversible.into())
        } else {
            Ok(summary.has_merged_states)
        }
    }

    fn store_root(
        &mut self,
        problem: &P,
        state: &P::State,
        g: P::Cost,
        context: &mut Context<'_>,
    ) -> Result<P::State, Abort> {
        self.arena.insert_root(problem, state.clone(), g, context)?;
        Ok(canonicalize_state(problem, state.clone()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop_duplicates(
        &mut self,
        problem: &P,
        nodes: &mut Buffer<StackNode<P, ()>>,
        first_index: usize,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        if nodes.len() == first_index {
            return Ok(());
        }
        let Self { arena, batch, max_bytes } = self;
        if arena.len() * (size_of::<P::State>() + 32) + arena.heap_use.bytes() > *max_bytes {
            arena.clear(&context.budget)?;
        }
        let to_candidate = |node: StackNode<P, ()>| Candidate {
            state: node.state,
            link: Link::new(node.parent, node.g),
            key: 0,
        };
        batch.candidates.extend(
            nodes.drain_last(nodes.len() - first_index).map(to_candidate),
            &context.budget,
        )?;
        arena.insert_batch(problem, batch, context)?;
        let mut appender = nodes.appender();
        for reached in batch.reached.iter() {
            let link = arena.link(reached.id);
            let node = StackNode {
                state: arena.state(reached.id).clone(),
                last_move: (),
                g: link.g(),
                parent: link.parent(),
            };
            // A later candidate of the same batch may have been cheaper still.
            appender.push_if(link.g() == reached.g, node);
        }
        Ok(())
    }
}
