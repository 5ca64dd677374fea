//! The backends that keep a packed entry for each rank: `TwoBit`, and `Dense` for its tables.

use super::{Backend, HoldsTable, create_arena_frontier};
use crate::arena_frontier::ArenaFrontier;
use crate::context::MemoryBudget;
use crate::error::Limit;
use crate::frontier::Retention;
use crate::indexing::StateMetrics;
use crate::memory::Buffer;
use crate::problem::Ranked;
use crate::rank_array::{RankFrontier, RankTable, Width};
use crate::state_table::{Dense, TablePool};

/// Two bits a rank, for a [`Ranked`] and `REVERSIBLE` problem: the backend for the largest tables.
///
/// A search takes 3.125 bits a rank on each side, and a finished table 2. It stores each distance
/// modulo 3, so `distance` walks to the goal and costs as much as `solve`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TwoBit;

impl TwoBit {
    /// The backend; it allocates when a search starts.
    #[must_use]
    pub const fn new() -> Self {
        Self
    }

    /// The `max_memory` that `layers` or building a table needs for `rank_count` ranks.
    #[must_use]
    pub const fn table_bytes(rank_count: u64) -> u64 {
        RankFrontier::bytes_for(Width::TWO_BITS, rank_count)
    }
}

impl Dense {
    /// The `max_memory` that `layers` or a table needs for `rank_count` ranks, under 254 moves deep.
    #[must_use]
    pub const fn table_bytes(rank_count: u64) -> u64 {
        RankFrontier::bytes_for(Width::BYTE, rank_count)
    }
}

/// [`Dense`], [`TwoBit`] or `Borrowed`: a [`HoldsTable`] whose table can be read by rank and saved.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold a table of `{P}` by rank",
    note = "only `Dense`, `TwoBit` and `Borrowed` do"
)]
pub trait HoldsRankedTable<P: Ranked>: HoldsTable<P, Table = RankTable<Self::Bytes>> {
    #[doc(hidden)]
    type Bytes: AsRef<[u8]>;
}

#[diagnostic::do_not_recommend]
impl<P: Ranked, D: AsRef<[u8]>, B: HoldsTable<P, Table = RankTable<D>>> HoldsRankedTable<P> for B {
    type Bytes = D;
}

/// [`Dense`] or [`TwoBit`]: a backend whose tables can be read by rank, saved and opened.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold a table of `{P}` by rank",
    note = "only `Dense` and `TwoBit` do; name one, as in `GoalTable::<_, Dense>::open(..)`"
)]
pub trait RankedBackend<P: Ranked>: Backend<P, Table = RankTable<Buffer<u8>>> {
    #[doc(hidden)]
    const TWO_BITS: bool;
}

impl<P: Ranked> RankedBackend<P> for Dense {
    const TWO_BITS: bool = false;
}

impl<P: Ranked> RankedBackend<P> for TwoBit {
    const TWO_BITS: bool = true;
}

impl<P: Ranked> HoldsTable<P> for Dense {
    type Table = RankTable<Buffer<u8>>;
}

impl<P: Ranked> Backend<P> for Dense {
    type Frontier = ArenaFrontier<P, Self>;
    type TableFrontier = RankFrontier<P::State>;

    #[inline]
    fn create_frontier(
        tables: &mut TablePool<Self>,
        problem: &P,
        budget: &MemoryBudget,
    ) -> Result<Self::Frontier, Limit> {
        create_arena_frontier(tables, problem, Retention::Paths, budget)
    }

    fn create_table_frontier(
        _: &mut TablePool<Self>,
        problem: &P,
        _: Retention,
        budget: &MemoryBudget,
    ) -> Result<Self::TableFrontier, Limit> {
        RankFrontier::new(Width::BYTE, problem.rank_count(), budget)
    }
}

impl<P: Ranked> StateMetrics<P> for TwoBit {
    fn hash_state(&self, problem: &P, state: &P::State) -> u32 {
        Dense.hash_state(problem, state)
    }
}

impl<P: Ranked> HoldsTable<P> for TwoBit {
    type Table = RankTable<Buffer<u8>>;
}

impl<P: Ranked> Backend<P> for TwoBit {
    type Frontier = RankFrontier<P::State>;
    type TableFrontier = RankFrontier<P::State>;

    fn create_frontier(
        _: &mut TablePool<Self>,
        problem: &P,
        budget: &MemoryBudget,
    ) -> Result<Self::Frontier, Limit> {
        const {
            assert!(
                P::REVERSIBLE,
                "`TwoBit` needs `const REVERSIBLE: bool = true;`; a one-way problem can use `Dense`"
            );
        }
        RankFrontier::new(Width::TWO_BITS, problem.rank_count(), budget)
    }

    fn create_table_frontier(
        tables: &mut TablePool<Self>,
        problem: &P,
        _: Retention,
        budget: &MemoryBudget,
    ) -> Result<Self::TableFrontier, Limit> {
        Self::create_frontier(tables, problem, budget)
    }
}
