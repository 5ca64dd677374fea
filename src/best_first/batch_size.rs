//! How many states a best-first search expands together.
//!
//! A small search expands one state at a time, in order. A larger one takes batches from the queue's
//! current bucket, which is faster (benchmark row "dijkstra_all, 1000²"). Without a heuristic, a batch
//! spans several buckets for as long as few states are reopened ("dijkstra, 512² octile grid").

/// Searches of up to this many states expand one at a time: without a heuristic, and with one.
const MAX_SCALAR_STATE_COUNT: usize = 1 << 10;
const MAX_CACHED_STATE_COUNT: usize = 1 << 12;
/// Without a heuristic, a batch takes one open state in so many.
const OPEN_STATES_PER_BATCHED: usize = 4;
const MIN_BATCH_LEN: usize = 5;
const MAX_BATCH_LEN: usize = 128;
/// A run of ties can waste a batch at each edge of the solution. Batches are sized so that this is
/// at most one expansion in so many.
const EXPANSIONS_PER_WASTED: usize = 16;

#[derive(Debug)]
pub struct BatchSizer {
    /// A search with at most this many states takes no batch.
    pub max_scalar_count: usize,
    pub expanded_count: usize,
    max_len: usize,
    /// The number of states at which to choose `max_len` again.
    next_resize: usize,
    has_heuristic: bool,
}

impl BatchSizer {
    pub const NEW: Self = Self {
        max_scalar_count: MAX_SCALAR_STATE_COUNT,
        expanded_count: 0,
        max_len: 0,
        next_resize: MAX_SCALAR_STATE_COUNT,
        has_heuristic: true,
    };

    #[inline]
    pub fn has_heuristic(&self) -> bool {
        self.has_heuristic
    }

    #[inline]
    pub fn needs_resize(&self, state_count: usize) -> bool {
        state_count > self.next_resize
    }

    /// Chooses the greatest batch length for a search of `state_count` states. `depth` is the number
    /// of edges to the state that was popped last. Returns whether batches come from one long bucket.
    pub fn resize(
        &mut self,
        state_count: usize,
        has_heuristic: bool,
        depth: &dyn Fn() -> usize,
    ) -> bool {
        let is_large = state_count > MAX_CACHED_STATE_COUNT;
        // Without a heuristic, every state below the goal is needed, however long the solution is.
        self.max_len = if !has_heuristic {
            MAX_BATCH_LEN
        } else if is_large {
            (state_count / (EXPANSIONS_PER_WASTED * depth())).min(MAX_BATCH_LEN)
        } else {
            0
        };
        self.has_heuristic = has_heuristic;
        self.next_resize = state_count + state_count / 4;
        if self.max_len <= MIN_BATCH_LEN {
            self.suspend();
        }
        is_large && self.max_len > MIN_BATCH_LEN
    }

    /// Takes no batch until the next `resize`.
    pub fn suspend(&mut self) {
        self.max_scalar_count = self.next_resize;
    }

    /// The number of states to expand together with the one that was popped; 0 for no batch.
    #[inline]
    pub fn choose_len(
        &self,
        state_count: usize,
        bucket_len: usize,
        reopening_count: u64,
        has_high_degree: bool,
    ) -> usize {
        let max_wasted_count = self.expanded_count / (2 * EXPANSIONS_PER_WASTED);
        let mut len = bucket_len;
        if !self.has_heuristic {
            if reopening_count >= max_wasted_count as u64 {
                return 0;
            }
            if !has_high_degree {
                let open_count = state_count.saturating_sub(self.expanded_count);
                len = len.max(open_count / OPEN_STATES_PER_BATCHED);
            }
        }
        len = len.min(self.max_len.saturating_sub(1)).min(max_wasted_count);
        if len < MIN_BATCH_LEN { 0 } else { len }
    }
}
