//! The context of a query, which counts its work, charges its memory and enforces its deadline.

mod deadline;
mod heap_use;
mod limits;
mod memory_budget;
#[cfg(feature = "parallel")]
mod thread_pool;

use alloc::boxed::Box;
use core::fmt;
use core::ops::ControlFlow;

pub use deadline::Deadline;
pub use heap_use::HeapUse;
pub use limits::{Limits, Stats};
pub use memory_budget::MemoryBudget;
#[cfg(feature = "parallel")]
pub use thread_pool::{Threads, WorkerPool};

use crate::error::{Abort, Limit};

/// A progress callback that may borrow for `'a`; see
/// [`Search::on_progress`](crate::Search::on_progress).
pub type Progress<'a> = Box<dyn FnMut(&Stats) -> ControlFlow<()> + Send + 'a>;

/// A worker runs the same user code as the main thread, whose stack is commonly 8 MiB and may have
/// been raised. Stack pages take no memory until they are touched.
#[cfg(any(feature = "parallel", feature = "distributed"))]
pub const WORKER_STACK_BYTES: usize = if usize::BITS >= 64 { 64 << 20 } else { 8 << 20 };

/// Expansions between calls of the progress callback.
const POLL_INTERVAL: u64 = 1024;

pub type Context<'a> = ContextOf<Progress<'a>>;

/// `R` is always a [`Progress`]. It is a parameter so that a `Search` needs no lifetime.
pub struct ContextOf<R> {
    pub(crate) limits: Limits,
    pub(crate) stats: Stats,
    pub(crate) budget: MemoryBudget,
    pub(crate) deadline: Deadline,
    /// Whether this query has replaced a successor by its representative.
    pub(crate) has_merged_states: bool,
    progress: Option<R>,
    /// The count of expansions at which to poll next.
    next_poll: u64,
    /// The most that `stats.states` may reach now. A layer past `max_depth` is built only to see
    /// whether it is empty, so it may add none.
    max_states: u64,
    is_too_deep: bool,
}

impl<R> ContextOf<R> {
    #[inline]
    pub(crate) fn new(limits: Limits, progress: Option<R>) -> Self {
        Self {
            limits,
            stats: Stats::default(),
            budget: MemoryBudget::new(limits.max_memory),
            deadline: Default::default(),
            has_merged_states: false,
            progress,
            next_poll: 0,
            max_states: limits.max_states,
            is_too_deep: false,
        }
    }

    /// Resets the counters and starts the deadline, for a new query.
    #[inline]
    pub(crate) fn restart(&mut self) {
        self.budget = MemoryBudget::new(self.limits.max_memory);
        self.stats = Stats::default();
        self.max_states = self.limits.max_states;
        self.is_too_deep = false;
        self.has_merged_states = false;
        self.deadline = Deadline::start(&self.limits);
        self.next_poll = if self.needs_polling() { 0 } else { u64::MAX };
    }

    #[inline]
    fn needs_polling(&self) -> bool {
        self.progress.is_some() || self.deadline.is_set()
    }

    #[inline]
    pub(crate) fn stats(&self) -> Stats {
        Stats { peak_bytes: self.budget.peak() as u64, ..self.stats }
    }

    /// How many more states the limits admit.
    #[inline]
    pub(crate) fn remaining_capacity(&self) -> u64 {
        self.max_states - self.stats.states
    }

    #[inline]
    pub(crate) fn count_states(&mut self, found: u64) -> Result<(), Limit> {
        self.stats.states += found;
        if self.stats.states <= self.max_states {
            return Ok(());
        }
        core::hint::cold_path();
        self.stats.states = self.max_states;
        Err(if self.is_too_deep { Limit::Depth } else { Limit::States })
    }
}

impl Context<'_> {
    /// A context for work of the library's own, under `limits` and this one's deadline.
    pub(crate) fn child<'b>(&self, limits: Limits, progress: Option<Progress<'b>>) -> Context<'b> {
        Context { deadline: self.deadline.clone(), ..Context::new(limits, progress) }
    }

    #[inline]
    pub(crate) fn begin_layer(&mut self) -> Result<(), Abort> {
        self.is_too_deep = self.stats.depth >= self.limits.max_depth;
        self.max_states = if self.is_too_deep { self.stats.states } else { self.limits.max_states };
        if self.next_poll == u64::MAX { Ok(()) } else { self.poll() }
    }

    #[inline]
    pub(crate) fn count_expanded(&mut self, expanded: u64) -> Result<(), Abort> {
        self.stats.expanded += expanded;
        if self.stats.expanded >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Enforces the limits at the edge `degree` of one state, for a search that does not buffer edges.
    /// A state may have only as many as would fit in memory, at `edge_bytes` each.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count_edge(&mut self, degree: usize, edge_bytes: usize) -> Result<(), Abort> {
        if degree.is_multiple_of(POLL_INTERVAL as usize) {
            self.poll()?;
            if degree.saturating_mul(edge_bytes) as u64 > self.limits.max_memory {
                return Err(Limit::Memory.into());
            }
        }
        Ok(self.deadline.tick()?)
    }

    /// Reads the clock and reports progress.
    #[cold]
    #[inline(never)]
    pub(crate) fn poll(&mut self) -> Result<(), Abort> {
        let stats = self.stats();
        self.next_poll =
            if self.needs_polling() { stats.expanded + POLL_INTERVAL } else { u64::MAX };
        self.deadline.check()?;
        match self.progress.as_mut().map(|report| report(&stats)) {
            Some(ControlFlow::Break(())) => Err(Abort::Cancelled),
            _ => Ok(()),
        }
    }
}

impl<R> fmt::Debug for ContextOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, {:?}", self.limits, self.stats())
    }
}
