//! The adaptors that add predecessors, costs, ranks, a symmetry or a pruning rule to a problem.

use core::fmt;
use core::ops::ControlFlow::{self, Continue};

use super::dropped_edges::{is_infinite, skip_dropped_predecessors};
use super::forward::{all_predecessors, all_successors};
use super::{Cost, CostLookup, Ranked, Requires, SearchProblem, WayBack, Weighted, keep_cheaper};

adaptor! {
    /// A problem that can be searched backward; see [`SearchProblem::reversible`] and
    /// [`SearchProblem::with_predecessors`].
    WithWayBack<P, R>(reverse: R)
}

impl<P: SearchProblem, R: WayBack<P::State>> SearchProblem for WithWayBack<P, R> {
    forward_problem!(P, self => &self.problem;
        types, successors, goals, costs, symmetry, pruning, dominance, heap);
    const REVERSIBLE: bool = P::REVERSIBLE || R::REVERSIBLE;

    #[inline]
    fn predecessors(&self, state: &P::State, emit: impl FnMut(P::State)) {
        all_predecessors(self, state, emit);
    }

    #[inline(always)]
    fn try_predecessors(&self, state: &P::State, emit: impl FnMut(P::State) -> ControlFlow<()>) {
        let emit = skip_dropped_predecessors(self, state, emit);
        self.reverse.predecessors(&self.problem, state, emit);
    }
}

forward_traits!([R] [R: WayBack<P::State>] WithWayBack<P, R>, self => &self.problem;
    KnownGoals, Ranked);

impl<P: Weighted, R: WayBack<P::State>> Weighted for WithWayBack<P, R> {
    forward_problem!(P, self => &self.problem; edge_costs, cost_between, max_cost);

    #[inline(always)]
    fn try_predecessor_candidates(
        &self,
        state: &P::State,
        emit: impl FnMut(P::State) -> ControlFlow<()>,
    ) {
        if P::DROPS_INFINITE_COSTS {
            self.reverse.predecessors(&self.problem, state, emit);
        } else {
            self.try_predecessors(state, emit);
        }
    }
}

adaptor! {
    /// A problem with given costs; see [`SearchProblem::with_cost`].
    WithCost<P, F>(cost: F)
}

impl<P: SearchProblem, C: Cost, F> SearchProblem for WithCost<P, F>
where
    F: Fn(&P::State, &P::Move, &P::State) -> C,
{
    type State = P::State;
    type Move = P::Move;
    const REVERSIBLE: bool = P::REVERSIBLE;
    const LACKS_PREDECESSORS: bool = P::LACKS_PREDECESSORS;
    const HAS_COSTS: bool = true;
    const HAS_MAX_COST: bool = P::HAS_MAX_COST;
    const MAY_DROP_EDGES: bool = P::MAY_DROP_EDGES || !C::IS_ALWAYS_FINITE;
    forward_problem!(P, self => &self.problem; goals, symmetry, pruning, dominance, heap);

    #[inline(always)]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Move, P::State)) {
        all_successors(self, state, emit);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_successors(
        &self,
        state: &P::State,
        mut emit: impl FnMut(P::Move, P::State) -> ControlFlow<()>,
    ) {
        self.problem.try_successors(
            state,
            #[inline(always)]
            |mv, next| {
                let is_dropped =
                    !C::IS_ALWAYS_FINITE && is_infinite((self.cost)(state, &mv, &next));
                if is_dropped { Continue(()) } else { emit(mv, next) }
            },
        );
    }

    #[inline(always)]
    fn try_unfiltered_successors(
        &self,
        state: &P::State,
        emit: impl FnMut(P::Move, P::State) -> ControlFlow<()>,
    ) {
        self.problem.try_unfiltered_successors(state, emit);
    }

    #[inline]
    fn predecessors(&self, state: &P::State, emit: impl FnMut(P::State)) {
        all_predecessors(self, state, emit);
    }

    #[inline(always)]
    fn try_predecessors(&self, state: &P::State, emit: impl FnMut(P::State) -> ControlFlow<()>) {
        self.problem.try_predecessors(state, skip_dropped_predecessors(self, state, emit));
    }
}

impl<P: SearchProblem, C: Cost, F> Weighted for WithCost<P, F>
where
    F: Fn(&P::State, &P::Move, &P::State) -> C,
{
    type Cost = C;
    const COST_LOOKUP: CostLookup = CostLookup::Scan;
    const DROPS_INFINITE_COSTS: bool = true;

    #[inline]
    fn max_cost(&self) -> Option<Self::Cost> {
        let () = Requires::<P>::NO_MAX_COST;
        None
    }

    #[inline]
    fn cost(&self, from: &P::State, mv: &P::Move, to: &P::State) -> C {
        (self.cost)(from, mv, to)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_weighted_successors(
        &self,
        state: &P::State,
        mut emit: impl FnMut(P::Move, P::State, C) -> ControlFlow<()>,
    ) {
        self.problem.try_successors(
            state,
            #[inline(always)]
            |mv, next| {
                let cost = (self.cost)(state, &mv, &next);
                emit(mv, next, cost)
            },
        );
    }

    #[inline(always)]
    fn try_predecessor_candidates(
        &self,
        state: &P::State,
        emit: impl FnMut(P::State) -> ControlFlow<()>,
    ) {
        self.problem.try_predecessors(state, emit);
    }
}

forward_traits!([C: Cost, F] [F: Fn(&P::State, &P::Move, &P::State) -> C] WithCost<P, F>, self => &self.problem; KnownGoals, Ranked);

adaptor! {
    /// A problem whose moves each cost 1; see [`SearchProblem::unit_cost`].
    UnitCost<P>(_nothing: ())
}

impl<P: SearchProblem> SearchProblem for UnitCost<P> {
    const HAS_MAX_COST: bool = P::HAS_MAX_COST;
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, goals, symmetry, pruning, dominance, heap);
}

impl<P: SearchProblem> Weighted for UnitCost<P> {
    type Cost = u64;
    const COST_LOOKUP: CostLookup = CostLookup::Direct;

    #[inline]
    fn max_cost(&self) -> Option<Self::Cost> {
        let () = Requires::<P>::NO_MAX_COST;
        None
    }

    #[inline]
    fn cost(&self, _: &P::State, _: &P::Move, _: &P::State) -> u64 {
        1
    }

    #[inline]
    fn cost_between(&self, _: &P::State, _: &P::State) -> Option<u64> {
        Some(1)
    }
}

forward_traits!([] [] UnitCost<P>, self => &self.problem; KnownGoals, Ranked);

adaptor! {
    /// A problem that computes the costs of backward steps directly; see [`SearchProblem::with_cost_between`].
    WithCostBetween<P, F>(cost: F)
}

impl<P: SearchProblem, F> SearchProblem for WithCostBetween<P, F> {
    forward_problem!(P, self => &self.problem);
}

impl<P: Weighted, F: Fn(&P::State, &P::State) -> P::Cost> Weighted for WithCostBetween<P, F> {
    forward_problem!(P, self => &self.problem; edge_costs, candidates, max_cost);
    const COST_LOOKUP: CostLookup = CostLookup::Direct;

    #[inline]
    fn cost_between(&self, from: &P::State, to: &P::State) -> Option<P::Cost> {
        Some((self.cost)(from, to))
    }
}

forward_traits!([F] [] WithCostBetween<P, F>, self => &self.problem; KnownGoals, Ranked);

/// A problem with numbered states; see [`SearchProblem::with_ranks`].
#[derive(Clone, Copy)]
#[must_use]
pub struct WithRanks<P, R, U, const GAPLESS: bool = false> {
    problem: P,
    count: u64,
    rank: R,
    unrank: U,
}

impl<P, R, U> WithRanks<P, R, U> {
    pub(super) fn new(problem: P, count: u64, rank: R, unrank: U) -> Self {
        Self { problem, count, rank, unrank }
    }

    /// Declares that every rank belongs to a valid state, as [`Ranked::GAPLESS`] does.
    pub fn gapless(self) -> WithRanks<P, R, U, true> {
        let Self { problem, count, rank, unrank } = self;
        WithRanks { problem, count, rank, unrank }
    }
}

impl<P: fmt::Debug, R, U, const GAPLESS: bool> fmt::Debug for WithRanks<P, R, U, GAPLESS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WithRanks").field(&self.problem).field(&self.count).finish()
    }
}

impl<P: SearchProblem, R, U, const GAPLESS: bool> SearchProblem for WithRanks<P, R, U, GAPLESS> {
    forward_problem!(P, self => &self.problem);
}

impl<P: SearchProblem, R, U, const GAPLESS: bool> Ranked for WithRanks<P, R, U, GAPLESS>
where
    R: Fn(&P::State) -> u64,
    U: Fn(u64) -> P::State,
{
    const GAPLESS: bool = GAPLESS;

    #[inline]
    fn rank_count(&self) -> u64 {
        self.count
    }

    #[inline]
    fn rank(&self, state: &P::State) -> u64 {
        (self.rank)(state)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> P::State {
        (self.unrank)(rank)
    }
}

forward_traits!([R, U, const GAPLESS: bool] [] WithRanks<P, R, U, GAPLESS>, self => &self.problem;
    KnownGoals, Weighted);

adaptor! {
    /// A problem searched by classes of states; see [`SearchProblem::up_to_symmetry`].
    UpToSymmetry<P, F>(representative: F)
}

impl<P: SearchProblem, F: Fn(&P::State) -> P::State> SearchProblem for UpToSymmetry<P, F> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, goals, costs, pruning, dominance, heap);

    /// A second symmetry applies after the first.
    #[inline]
    fn representative(&self, state: &P::State) -> Option<P::State> {
        Some((self.representative)(self.problem.representative(state).as_ref().unwrap_or(state)))
    }
}

forward_traits!([F] [F: Fn(&P::State) -> P::State] UpToSymmetry<P, F>, self => &self.problem;
    KnownGoals, Ranked, Weighted);

adaptor! {
    /// A problem with a rule for redundant moves; see [`SearchProblem::prune_moves`].
    PruneMoves<P, F>(rule: F)
}

impl<P: SearchProblem, F: Fn(&P::Move, &P::Move) -> bool> SearchProblem for PruneMoves<P, F> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, goals, costs, symmetry, dominance, heap);
    const PRUNES_MOVES: bool = true;

    #[inline]
    fn is_redundant(&self, last: &P::Move, next: &P::Move) -> bool {
        self.problem.is_redundant(last, next) || (self.rule)(last, next)
    }
}

forward_traits!([F] [F: Fn(&P::Move, &P::Move) -> bool] PruneMoves<P, F>, self => &self.problem;
    KnownGoals, Ranked, Weighted);

adaptor! {
    /// A problem that knows what its states own; see [`SearchProblem::with_heap_bytes`].
    WithHeapBytes<P, F>(bytes: F)
}

impl<P: SearchProblem, F: Fn(&P::State) -> usize> SearchProblem for WithHeapBytes<P, F> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, goals, costs, symmetry, pruning, dominance);

    fn heap_bytes(&self, state: &P::State) -> Option<usize> {
        Some((self.bytes)(state))
    }
}

forward_traits!([F] [F: Fn(&P::State) -> usize] WithHeapBytes<P, F>, self => &self.problem;
    KnownGoals, Ranked, Weighted);

adaptor! {
    /// A problem with a bound on the cost of a path; see [`SearchProblem::with_max_cost`].
    WithMaxCost<P, C>(bound: C)
}

impl<P: SearchProblem, C> SearchProblem for WithMaxCost<P, C> {
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, goals, symmetry, pruning, dominance, heap);
    const HAS_COSTS: bool = true;
    const HAS_MAX_COST: bool = true;
}

forward_traits!([C] [] WithMaxCost<P, C>, self => &self.problem; KnownGoals, Ranked);

impl<P: Weighted<Cost = C>, C: Cost> Weighted for WithMaxCost<P, C> {
    forward_problem!(P, self => &self.problem; edge_costs, cost_between, candidates);

    #[inline]
    fn max_cost(&self) -> Option<C> {
        keep_cheaper(self.problem.max_cost(), self.bound)
    }
}
