//! Problems made of closures.

use core::fmt;
use core::marker::PhantomData;
use core::ops::ControlFlow::{self, Continue};

use super::cost::least_cost_between;
use super::dropped_edges::{is_infinite, skip_dropped_predecessors};
use super::forward::{all_predecessors, all_successors};
use super::{Cost, CostLookup, SearchProblem, Weighted};

/// A problem whose moves lead to the states that `successors` returns, and each cost 1. A search
/// for a goal compiles once an adaptor such as [`with_goal`](SearchProblem::with_goal) has given it one.
///
/// `successors` must give the same states each time that it is called for a state. If it is stateful,
/// fallible or `async`, use [`BestFirstSearch`](crate::BestFirstSearch).
///
/// ```
/// use statewalk::{SearchProblem, bfs, dbfs, from_fn};
///
/// let solution = bfs(from_fn(|&n: &u32| [n + 1, n * 2]).with_goal(100), 1)?;
/// assert_eq!(solution.unwrap().moves().len(), 8);
///
/// let clock = from_fn(|&hour: &u8| [(hour + 5) % 12, (hour + 7) % 12]).reversible();
/// assert_eq!(dbfs(clock.with_goal(3), 0)?.unwrap().states(), [0, 5, 10, 3]);
/// # Ok::<(), statewalk::Error>(())
/// ```
pub fn from_fn<S, I, F>(successors: F) -> FromFn<S, F>
where
    S: Clone + Eq,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = S>,
{
    FromFn::new(successors, OneWay)
}

/// [`from_fn`] with named moves: `successors` returns `(move, state)` pairs.
///
/// ```
/// use statewalk::{SearchProblem, bfs, from_moves_fn};
///
/// let doubling = from_moves_fn(|&n: &u32| [("+1", n + 1), ("*2", n * 2)]);
/// assert_eq!(bfs(doubling.with_goal(10), 2)?.unwrap().moves(), ["*2", "+1", "*2"]);
/// # Ok::<(), statewalk::Error>(())
/// ```
pub fn from_moves_fn<S, M, I, F>(successors: F) -> FromFn<S, F, Named<M>>
where
    S: Clone + Eq,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = (M, S)>,
{
    FromFn::new(successors, OneWay)
}

/// [`from_fn`] with costs: `successors` returns `(state, cost)` pairs. The cost is also the `Move`.
/// An edge of infinite cost is dropped.
///
/// ```
/// use statewalk::{SearchProblem, dijkstra, from_weighted_fn};
///
/// let steps = from_weighted_fn(|&n: &u32| [(n + 1, 1), (n * 2, 5)]);
/// let (solution, cost) = dijkstra(steps.with_goal(13), 1)?.unwrap();
/// assert_eq!((solution.moves(), cost), (&[1, 1, 1, 1, 1, 5, 1][..], 11));
/// # Ok::<(), statewalk::Error>(())
/// ```
pub fn from_weighted_fn<S, C, I, F>(successors: F) -> FromFn<S, F, C>
where
    S: Clone + Eq,
    C: Cost,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = (S, C)>,
{
    FromFn::new(successors, OneWay)
}

/// A problem made of closures; see [`from_fn`].
///
/// `M` is the [`Label`] that comes with each successor, and `R` is its [`WayBack`].
#[must_use]
pub struct FromFn<S, F, M = (), R = OneWay> {
    successors: F,
    reverse: R,
    types: PhantomData<fn(S) -> M>,
}

impl<S, F, M, R> FromFn<S, F, M, R> {
    fn new(successors: F, reverse: R) -> Self {
        let types = PhantomData;
        Self { successors, reverse, types }
    }
}

impl<S, F, M> FromFn<S, F, M> {
    /// Declares that every edge has a reverse edge, as [`SearchProblem::REVERSIBLE`] does.
    pub fn reversible(self) -> FromFn<S, F, M, TwoWay> {
        FromFn::new(self.successors, TwoWay)
    }

    /// Gives the states that have an edge to each state, as [`SearchProblem::predecessors`] does.
    pub fn with_predecessors<I, G>(self, predecessors: G) -> FromFn<S, F, M, Inverse<G>>
    where
        G: Fn(&S) -> I,
        I: IntoIterator<Item = S>,
    {
        FromFn::new(self.successors, Inverse(predecessors))
    }
}

// Deriving these would ask the same of the state.
impl<S, F: Clone, M, R: Clone> Clone for FromFn<S, F, M, R> {
    fn clone(&self) -> Self {
        Self::new(self.successors.clone(), self.reverse.clone())
    }
}

impl<S, F: Copy, M, R: Copy> Copy for FromFn<S, F, M, R> {}

impl<S, F, M, R> fmt::Debug for FromFn<S, F, M, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for () {}
    impl<M> Sealed for super::Named<M> {}
    impl<C: super::Cost> Sealed for C {}
    impl Sealed for super::OneWay {}
    impl Sealed for super::TwoWay {}
    impl<G> Sealed for super::Inverse<G> {}
}
use sealed::Sealed;

/// What a closure returns with each successor: nothing, a [`Named`] move or a [`Cost`].
/// The trait is sealed.
pub trait Label<S>: Sealed {
    /// The item of the closure's iterator.
    type Item;
    /// The problem's `Move`.
    type Move;
    /// The problem's `Cost`.
    type Cost: Cost;
    /// What every move costs, if that is fixed.
    #[doc(hidden)]
    const FIXED_COST: Option<Self::Cost>;
    #[doc(hidden)]
    const ONLY_MOVE: Option<Self::Move> = None;

    #[doc(hidden)]
    fn split(item: Self::Item) -> (Self::Move, S);

    #[doc(hidden)]
    fn cost(mv: &Self::Move) -> Self::Cost;

    #[doc(hidden)]
    #[inline]
    fn move_from_cost(_cost: Self::Cost) -> Option<Self::Move> {
        Self::ONLY_MOVE
    }
}

/// The [`Label`] of [`from_moves_fn`].
#[derive(Debug)]
pub struct Named<M>(PhantomData<M>);

impl<S> Label<S> for () {
    type Item = S;
    type Move = ();
    type Cost = u64;
    const FIXED_COST: Option<u64> = Some(1);
    const ONLY_MOVE: Option<()> = Some(());

    #[inline]
    fn split(state: S) -> ((), S) {
        ((), state)
    }

    #[inline]
    fn cost(_: &()) -> u64 {
        1
    }
}

impl<S, M> Label<S> for Named<M> {
    type Item = (M, S);
    type Move = M;
    type Cost = u64;
    const FIXED_COST: Option<u64> = Some(1);

    #[inline]
    fn split(item: (M, S)) -> (M, S) {
        item
    }

    #[inline]
    fn cost(_: &M) -> u64 {
        1
    }
}

impl<S, C: Cost> Label<S> for C {
    type Item = (S, C);
    type Move = C;
    type Cost = C;
    const FIXED_COST: Option<C> = None;

    #[inline]
    fn split((state, cost): (S, C)) -> (C, S) {
        (cost, state)
    }

    #[inline]
    fn cost(&cost: &C) -> C {
        cost
    }

    #[inline]
    fn move_from_cost(cost: C) -> Option<C> {
        Some(cost)
    }
}

/// How a problem finds predecessors: [`OneWay`], [`TwoWay`] or [`Inverse`]. The trait is sealed.
pub trait WayBack<S>: Sealed {
    #[doc(hidden)]
    const REVERSIBLE: bool = false;
    #[doc(hidden)]
    const IS_MISSING: bool = false;

    #[doc(hidden)]
    fn predecessors(
        &self,
        problem: &impl SearchProblem<State = S>,
        state: &S,
        emit: impl FnMut(S) -> ControlFlow<()>,
    );
}

/// No predecessors.
#[derive(Clone, Copy, Debug)]
pub struct OneWay;

/// The predecessors of a [`reversible`](SearchProblem::reversible) problem: its successors.
#[derive(Clone, Copy, Debug)]
pub struct TwoWay;

/// The predecessors given to [`with_predecessors`](SearchProblem::with_predecessors).
#[derive(Clone, Copy, Debug)]
pub struct Inverse<G>(pub(super) G);

pub const NO_PREDECESSORS_MESSAGE: &str = "a backward search needs predecessors: call `.reversible()` on the problem \
    if every move can be undone, or else `.with_predecessors(..)`";

impl<S> WayBack<S> for OneWay {
    const IS_MISSING: bool = true;

    fn predecessors(
        &self,
        _: &impl SearchProblem<State = S>,
        _: &S,
        _: impl FnMut(S) -> ControlFlow<()>,
    ) {
        const { panic!("{}", NO_PREDECESSORS_MESSAGE) }
    }
}

impl<S> WayBack<S> for TwoWay {
    const REVERSIBLE: bool = true;

    #[inline(always)]
    fn predecessors(
        &self,
        problem: &impl SearchProblem<State = S>,
        state: &S,
        mut emit: impl FnMut(S) -> ControlFlow<()>,
    ) {
        problem.try_unfiltered_successors(
            state,
            #[inline(always)]
            |_, previous| emit(previous),
        );
    }
}

impl<S, I: IntoIterator<Item = S>, G: Fn(&S) -> I> WayBack<S> for Inverse<G> {
    #[inline(always)]
    fn predecessors(
        &self,
        _: &impl SearchProblem<State = S>,
        state: &S,
        emit: impl FnMut(S) -> ControlFlow<()>,
    ) {
        _ = (self.0)(state).into_iter().try_for_each(emit);
    }
}

impl<S, I, F, M, R> SearchProblem for FromFn<S, F, M, R>
where
    S: Clone + Eq,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = M::Item>,
    M: Label<S>,
    R: WayBack<S>,
{
    type State = S;
    type Move = M::Move;
    const ONLY_MOVE: Option<M::Move> = M::ONLY_MOVE;
    const REVERSIBLE: bool = R::REVERSIBLE;
    const LACKS_PREDECESSORS: bool = R::IS_MISSING;
    const MAY_DROP_EDGES: bool = !M::Cost::IS_ALWAYS_FINITE;
    const HAS_GOAL: bool = false;
    const MAY_HAVE_SYMMETRY: bool = false;
    const HAS_COSTS: bool = M::FIXED_COST.is_none();

    #[inline(always)]
    fn successors(&self, state: &S, emit: impl FnMut(M::Move, S)) {
        all_successors(self, state, emit);
    }

    #[inline(always)]
    fn try_successors(&self, state: &S, mut emit: impl FnMut(M::Move, S) -> ControlFlow<()>) {
        self.try_unfiltered_successors(
            state,
            #[inline(always)]
            |mv, next| if is_infinite(M::cost(&mv)) { Continue(()) } else { emit(mv, next) },
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_unfiltered_successors(
        &self,
        state: &S,
        mut emit: impl FnMut(M::Move, S) -> ControlFlow<()>,
    ) {
        // `try_for_each` would not be inlined, and `emit` would then keep its counters in memory.
        for item in (self.successors)(state) {
            let (mv, next) = M::split(item);
            if emit(mv, next).is_break() {
                break;
            }
        }
    }

    #[inline]
    fn predecessors(&self, state: &S, emit: impl FnMut(S)) {
        all_predecessors(self, state, emit);
    }

    #[inline(always)]
    fn try_predecessors(&self, state: &S, emit: impl FnMut(S) -> ControlFlow<()>) {
        self.reverse.predecessors(self, state, skip_dropped_predecessors(self, state, emit));
    }

    #[inline]
    fn is_goal(&self, _: &S) -> bool {
        false
    }
}

impl<S, I, F, M, R> Weighted for FromFn<S, F, M, R>
where
    S: Clone + Eq,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = M::Item>,
    M: Label<S>,
    R: WayBack<S>,
{
    type Cost = M::Cost;
    const COST_LOOKUP: CostLookup =
        if M::FIXED_COST.is_some() { CostLookup::Direct } else { CostLookup::Scan };
    const DROPS_INFINITE_COSTS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_weighted_successors(
        &self,
        state: &S,
        mut emit: impl FnMut(M::Move, S, M::Cost) -> ControlFlow<()>,
    ) {
        self.try_unfiltered_successors(
            state,
            #[inline(always)]
            |mv, next| {
                let cost = M::cost(&mv);
                emit(mv, next, cost)
            },
        );
    }

    #[inline(always)]
    fn try_predecessor_candidates(&self, state: &S, emit: impl FnMut(S) -> ControlFlow<()>) {
        self.reverse.predecessors(self, state, emit);
    }

    #[inline]
    fn cost(&self, _: &S, mv: &M::Move, _: &S) -> M::Cost {
        M::cost(mv)
    }

    #[inline]
    fn move_from_cost(cost: M::Cost) -> Option<M::Move> {
        M::move_from_cost(cost)
    }

    #[inline]
    fn cost_between(&self, from: &S, to: &S) -> Option<M::Cost> {
        M::FIXED_COST.or_else(|| least_cost_between(self, from, to))
    }
}
