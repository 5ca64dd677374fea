//! Following edges backward with their costs, which `predecessors` does not give.
//!
//! By default the cost of an edge is found by scanning the successors of its source. A state with
//! `d` successors would be scanned `d` times, so the edges of such a hub are cached.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::ControlFlow::{self, Break, Continue};

use super::{Direction, backward_fault};
use crate::context::{Context, Deadline};
use crate::error::{Abort, FirstFailure, Limit};
use crate::indexing::StateMetrics;
use crate::problem::{Cost, CostLookup, EdgeCheck, Weighted, keep_cheaper, scan_cost_between};

/// The degree of the source is measured for one edge in this many.
const SAMPLING_INTERVAL: u32 = 61;
const MIN_HUB_DEGREE: usize = 64;
/// An adapter's own `cost_between` may be faster than the cache, so it gets only this many hubs.
const MAX_ADAPTER_HUB_COUNT: usize = 64;

/// A state, and its successors in order of their hashes, each with the cost of the edge.
type Hub<S, C> = (S, Vec<(u32, S, C)>);
type HubsByHash<S, C> = BTreeMap<u32, Vec<Hub<S, C>>>;

/// The state of a weighted backward search. A reference to it is the [`Direction`].
#[expect(missing_debug_implementations, reason = "states need not be `Debug`")]
pub struct EdgeCostLookup<P: Weighted, M> {
    metrics: M,
    deadline: Deadline,
    hubs: RefCell<HubsByHash<P::State, P::Cost>>,
    /// A bit for the low six bits of each hub's hash.
    hub_filter: Cell<u64>,
    edges_until_sample: Cell<u32>,
    max_cache_bytes: usize,
    cache_bytes: Cell<usize>,
    charged_bytes: Cell<usize>,
}

impl<P: Weighted, M: StateMetrics<P>> EdgeCostLookup<P, M> {
    pub(crate) fn new(metrics: M, context: &Context<'_>) -> Self {
        Self {
            metrics,
            deadline: context.deadline.clone(),
            hubs: RefCell::default(),
            hub_filter: Cell::new(0),
            edges_until_sample: Cell::new(SAMPLING_INTERVAL),
            max_cache_bytes: context.budget.remaining() / 8,
            cache_bytes: Cell::new(0),
            charged_bytes: Cell::new(0),
        }
    }

    /// Charges the cache, which never exceeds an eighth of the limit, for what it has grown by.
    #[inline]
    pub(crate) fn charge_cache(&self, context: &Context<'_>) -> Result<(), Limit> {
        let bytes = self.cache_bytes.get();
        if bytes > self.charged_bytes.get() {
            context.budget.charge(bytes - self.charged_bytes.replace(bytes))?;
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_cost(
        &self,
        problem: &P,
        from: &P::State,
        to: &P::State,
    ) -> Result<Option<P::Cost>, Abort> {
        if P::COST_LOOKUP == CostLookup::Direct {
            return Ok(problem.cost_between(from, to));
        }
        if self.hub_filter.get() != 0
            && let Some(cost) = self.find_cached_cost(problem, from, to)
        {
            return Ok(cost);
        }
        self.edges_until_sample.update(|count| count.wrapping_sub(1));
        if self.edges_until_sample.get() == 0 {
            self.cache_if_hub(problem, from)?;
        }
        if P::COST_LOOKUP == CostLookup::Unknown {
            return Ok(problem.cost_between(from, to));
        }
        // A closure's successors may never end, so the scan enforces the deadline.
        if !self.deadline.is_set() {
            return Ok(problem.cost_between(from, to));
        }
        let mut failure = FirstFailure::NONE;
        let cost =
            scan_cost_between(problem, from, to, || failure.run(|| Ok(self.deadline.tick()?)));
        failure.0.map(|()| cost)
    }

    /// The result of `cost_between`, if `from` is a cached hub.
    fn find_cached_cost(
        &self,
        problem: &P,
        from: &P::State,
        to: &P::State,
    ) -> Option<Option<P::Cost>> {
        let hash = self.metrics.hash_state(problem, from);
        if self.hub_filter.get() >> (hash % 64) & 1 == 0 {
            return None;
        }
        let hubs = self.hubs.borrow();
        let (_, edges) = hubs.get(&hash)?.iter().find(|hub| hub.0 == *from)?;
        let hash = self.metrics.hash_state(problem, to);
        let edges = &edges[edges.partition_point(|edge| edge.0 < hash)..];
        let parallel_edges =
            edges.iter().take_while(|edge| edge.0 == hash).filter(|edge| edge.1 == *to);
        Some(parallel_edges.fold(None, |least, edge| keep_cheaper(least, edge.2)))
    }

    #[cold]
    fn cache_if_hub(&self, problem: &P, state: &P::State) -> Result<(), Limit> {
        let mut edges = Vec::new();
        let mut degree = 0;
        problem.try_weighted_successors(state, |_, _, _| {
            degree += 1;
            if degree < MIN_HUB_DEGREE { Continue(()) } else { Break(()) }
        });
        if degree < MIN_HUB_DEGREE {
            self.edges_until_sample.set(SAMPLING_INTERVAL);
            return Ok(());
        }
        let mut bytes = self.cache_bytes.get();
        let mut result = Ok(());
        problem.try_weighted_successors(state, |_, next, cost| {
            // A growing vector may have twice the capacity that it needs.
            bytes +=
                2 * size_of::<(u32, P::State, P::Cost)>() + M::estimate_heap_bytes(problem, &next);
            result = result.and_then(|()| self.deadline.tick());
            if bytes > self.max_cache_bytes || result.is_err() {
                return Break(());
            }
            edges.push((self.metrics.hash_state(problem, &next), next, cost));
            Continue(())
        });
        result?;
        // If the cache is full, the countdown wraps, which all but ends the sampling.
        if bytes <= self.max_cache_bytes {
            let hash = self.metrics.hash_state(problem, state);
            let mut hubs = self.hubs.borrow_mut();
            edges.sort_unstable_by_key(|edge| edge.0);
            hubs.entry(hash).or_default().push((state.clone(), edges));
            self.hub_filter.update(|filter| filter | 1 << (hash % 64));
            self.cache_bytes.set(bytes);
            if P::COST_LOOKUP == CostLookup::Scan || hubs.len() < MAX_ADAPTER_HUB_COUNT {
                self.edges_until_sample.set(SAMPLING_INTERVAL);
            }
        }
        Ok(())
    }
}

impl<P: Weighted, M: StateMetrics<P>> Direction<P> for &EdgeCostLookup<P, M> {
    type Cost = P::Cost;
    const IS_FORWARD: bool = false;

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
        let mut abort = None;
        problem.try_predecessor_candidates(
            state,
            #[inline(always)]
            |previous| {
                match self.find_cost(problem, &previous, state) {
                    Ok(Some(cost)) => return emit(previous, g.plus(cost), check.accept::<P>(cost)),
                    Ok(None) => abort = Some(backward_fault::<P>().into()),
                    Err(cause) => abort = Some(cause),
                }
                Break(())
            },
        );
        abort.map_or(check.into_result(), Err)
    }
}
