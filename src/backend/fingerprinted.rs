//! `Fingerprinted` as a backend.

use core::hash::Hash;

use super::{Backend, HoldsTable};
use crate::context::MemoryBudget;
use crate::error::Limit;
use crate::fingerprinted::{FingerprintFrontier, Fingerprinted, NoTable};
use crate::frontier::Retention;
use crate::problem::SearchProblem;
use crate::state_table::TablePool;

impl<P: SearchProblem<State: Hash>> HoldsTable<P> for Fingerprinted {
    type Table = NoTable;
}

impl<P: SearchProblem<State: Hash>> Backend<P> for Fingerprinted {
    type Frontier = FingerprintFrontier<P::State>;
    type TableFrontier = FingerprintFrontier<P::State>;

    fn create_frontier(
        _: &mut TablePool<Self>,
        _: &P,
        budget: &MemoryBudget,
    ) -> Result<Self::Frontier, Limit> {
        FingerprintFrontier::new(budget)
    }

    fn create_table_frontier(
        _: &mut TablePool<Self>,
        _: &P,
        _: Retention,
        budget: &MemoryBudget,
    ) -> Result<Self::TableFrontier, Limit> {
        FingerprintFrontier::new(budget)
    }
}
