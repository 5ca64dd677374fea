//! The limits on a query, and its counters.

/// The bounds on one query. Reaching one is an [`Error::Limit`](crate::Error::Limit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most moves in a solution; in a weighted search, its greatest cost, as
    /// [`Cost::to_depth`](crate::Cost::to_depth) measures it. The bound itself
    /// is admitted, and 0 means 0. Unlimited by default.
    pub max_depth: u64,
    /// The most that [`Stats::states`] may reach. Unlimited by default, though a backend that
    /// stores states holds no more than 2³¹ at once.
    pub max_states: u64,
    /// The most bytes of storage, not counting the returned solution: 4 GiB by default.
    ///
    /// It includes the heap memory that states own, such as the text of a `String`, exactly as
    /// [`heap_bytes`](crate::SearchProblem::heap_bytes) gives it. Without that, `Hashed` and `Fingerprinted`
    /// estimate it from `Hash`, which cannot show unused capacity, and other backends do not count it.
    ///
    /// A reused `Search` may hold up to an eighth more, in hash tables from earlier queries. An idle
    /// thread keeps at most 2 MiB for its next query.
    pub max_memory: u64,
    /// Fixes the width of the beam in [`minimize`](crate::minimize) and [`maximize`](crate::maximize),
    /// which then search once, treat their bound as a mere evaluation, and prove nothing.
    pub beam_width: Option<usize>,
    /// The longest a query may run. The clock is read at least once in 16 calls of the adapter or
    /// the heuristic. A target with no clock, such as `wasm32-unknown-unknown`, lacks this field.
    #[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
    pub timeout: Option<core::time::Duration>,
}

impl Default for Limits {
    #[inline]
    fn default() -> Self {
        Self {
            max_depth: u64::MAX,
            max_states: u64::MAX,
            max_memory: 4 << 30,
            beam_width: None,
            #[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
            timeout: None,
        }
    }
}

/// The counters of a search, running or ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The deepest layer reached; for `dbfs`, the sum over both sides. In a weighted
    /// search, the cost bound reached.
    pub depth: u64,
    /// Distinct states found, starts included; for `dbfs`, the sum over both sides.
    /// `idastar` and `iddfs` store few states, so they count every visit.
    pub states: u64,
    /// States whose neighbors were generated, each time, not counting the replay of the solution.
    pub expanded: u64,
    /// The most bytes held at once, as `max_memory` counts them.
    pub peak_bytes: u64,
}
