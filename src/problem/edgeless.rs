//! A problem that only names a state type and a cost type, for an arena that nothing expands.

use core::marker::PhantomData;

use super::{Cost, SearchProblem, Weighted};

#[derive(Debug)]
pub struct Edgeless<S, C>(PhantomData<fn() -> (S, C)>);

impl<S, C> Edgeless<S, C> {
    pub const NEW: Self = Self(PhantomData);
}

impl<S: Clone + Eq, C> SearchProblem for Edgeless<S, C> {
    type State = S;
    type Move = ();

    fn successors(&self, _: &S, _: impl FnMut((), S)) {}

    fn is_goal(&self, _: &S) -> bool {
        false
    }
}

impl<S: Clone + Eq, C: Cost> Weighted for Edgeless<S, C> {
    type Cost = C;
    const DROPS_INFINITE_COSTS: bool = true;

    fn cost(&self, _: &S, (): &(), _: &S) -> C {
        C::ZERO
    }
}
