//! Forwarding a problem's items: to a problem inside it, or to their variants that can stop early.

use core::ops::ControlFlow::Continue;

use super::SearchProblem;

/// `successors`, for a problem that has its own `try_successors`.
#[inline(always)]
pub fn all_successors<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    mut emit: impl FnMut(P::Move, P::State),
) {
    problem.try_successors(
        state,
        #[inline(always)]
        |mv, next| {
            emit(mv, next);
            Continue(())
        },
    );
}

#[inline]
pub fn all_predecessors<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    mut emit: impl FnMut(P::State),
) {
    problem.try_predecessors(state, |previous| {
        emit(previous);
        Continue(())
    });
}

/// Implements the items of a problem's traits by forwarding them to the problem that it wraps.
///
/// A wrapper that omits an item loses what the item declares, such as a symmetry or a pruning rule.
/// `forward_problem!(P, self => inner)` forwards all of [`SearchProblem`] to `inner`, which is a `&P`.
/// To write some items yourself, list the groups to forward after a semicolon:
///
/// | Group | Items |
/// |---|---|
/// | `types` | `State`, `Move` |
/// | `successors` | `successors`, its `try_` variants, `MAY_DROP_EDGES` |
/// | `predecessors` | `predecessors`, `try_predecessors`, `REVERSIBLE` |
/// | `goals` | `is_goal`, `given_goals`, `HAS_GOAL` |
/// | `costs` | `HAS_COSTS`, `HAS_MAX_COST` |
/// | `symmetry` | `representative` |
/// | `pruning` | `is_redundant`, `PRUNES_MOVES` |
/// | `dominance` | `dominates`, `have_same_key`, `hash_key`, `HAS_DOMINANCE` |
/// | `heap` | `heap_bytes` |
/// | `weighted`, `ranked`, `known_goals` | all of [`Weighted`](crate::Weighted), [`Ranked`](crate::Ranked) or [`KnownGoals`](crate::KnownGoals) |
///
/// A wrapper that writes `successors` may still forward `weighted`: every search follows the wrapper's edges, and
/// `cost_between` scans them. It may forward `predecessors` only if those stay true.
///
/// ```
/// use statewalk::{SearchProblem, Weighted, dijkstra, forward_problem, from_fn};
/// use std::cell::Cell;
///
/// /// Counts the calls of `is_goal`.
/// struct Counted<P>(P, Cell<u32>);
///
/// impl<P: SearchProblem> SearchProblem for Counted<P> {
///     forward_problem!(P, self => &self.0;
///         types, successors, predecessors, costs, symmetry, pruning, dominance, heap);
///
///     fn is_goal(&self, state: &P::State) -> bool {
///         self.1.update(|count| count + 1);
///         self.0.is_goal(state)
///     }
/// }
///
/// impl<P: Weighted> Weighted for Counted<P> {
///     forward_problem!(P, self => &self.0; weighted);
/// }
///
/// let counted = Counted(from_fn(|&n: &u32| [n + 1]).with_goal(5), Cell::new(0));
/// assert_eq!(dijkstra(&counted, 0)?.unwrap().1, 5);
/// assert!(counted.1.get() >= 6);
/// # Ok::<(), statewalk::Error>(())
/// ```
#[macro_export]
macro_rules! forward_problem {
    (@types $p:ty, $this:ident => $inner:expr) => {
        type State = <$p as $crate::SearchProblem>::State;
        type Move = <$p as $crate::SearchProblem>::Move;
    };
    (@successors $p:ty, $this:ident => $inner:expr) => {
        const FORWARDS_SUCCESSORS: bool = true;
        const MAY_DROP_EDGES: bool = <$p as $crate::SearchProblem>::MAY_DROP_EDGES;
        const ONLY_MOVE: Option<Self::Move> = <$p as $crate::SearchProblem>::ONLY_MOVE;

        #[inline(always)]
        fn successors(&$this, state: &Self::State, emit: impl FnMut(Self::Move, Self::State)) {
            <$p as $crate::SearchProblem>::successors($inner, state, emit);
        }

        #[inline(always)]
        fn try_successors(
            &$this,
            state: &Self::State,
            emit: impl FnMut(Self::Move, Self::State) -> ::core::ops::ControlFlow<()>,
        ) {
            <$p as $crate::SearchProblem>::try_successors($inner, state, emit);
        }

        #[inline(always)]
        fn try_unfiltered_successors(
            &$this,
            state: &Self::State,
            emit: impl FnMut(Self::Move, Self::State) -> ::core::ops::ControlFlow<()>,
        ) {
            <$p as $crate::SearchProblem>::try_unfiltered_successors($inner, state, emit);
        }
    };
    (@predecessors $p:ty, $this:ident => $inner:expr) => {
        const FORWARDS_PREDECESSORS: bool = true;
        const REVERSIBLE: bool = <$p as $crate::SearchProblem>::REVERSIBLE;
        const LACKS_PREDECESSORS: bool = <$p as $crate::SearchProblem>::LACKS_PREDECESSORS;

        #[inline(always)]
        fn predecessors(&$this, state: &Self::State, emit: impl FnMut(Self::State)) {
            <$p as $crate::SearchProblem>::predecessors($inner, state, emit);
        }

        #[inline(always)]
        fn try_predecessors(
            &$this,
            state: &Self::State,
            emit: impl FnMut(Self::State) -> ::core::ops::ControlFlow<()>,
        ) {
            <$p as $crate::SearchProblem>::try_predecessors($inner, state, emit);
        }
    };
    (@goals $p:ty, $this:ident => $inner:expr) => {
        const HAS_GOAL: bool = <$p as $crate::SearchProblem>::HAS_GOAL;

        #[inline]
        fn is_goal(&$this, state: &Self::State) -> bool {
            <$p as $crate::SearchProblem>::is_goal($inner, state)
        }

        #[inline]
        fn given_goals(&$this) -> &[Self::State] {
            <$p as $crate::SearchProblem>::given_goals($inner)
        }
    };
    (@costs $p:ty, $this:ident => $inner:expr) => {
        const HAS_COSTS: bool = <$p as $crate::SearchProblem>::HAS_COSTS;
        const HAS_MAX_COST: bool = <$p as $crate::SearchProblem>::HAS_MAX_COST;
    };
    (@symmetry $p:ty, $this:ident => $inner:expr) => {
        const MAY_HAVE_SYMMETRY: bool = <$p as $crate::SearchProblem>::MAY_HAVE_SYMMETRY;

        #[inline]
        fn representative(&$this, state: &Self::State) -> Option<Self::State> {
            <$p as $crate::SearchProblem>::representative($inner, state)
        }
    };
    (@pruning $p:ty, $this:ident => $inner:expr) => {
        const PRUNES_MOVES: bool = <$p as $crate::SearchProblem>::PRUNES_MOVES;

        #[inline]
        fn is_redundant(&$this, last: &Self::Move, next: &Self::Move) -> bool {
            <$p as $crate::SearchProblem>::is_redundant($inner, last, next)
        }
    };
    (@dominance $p:ty, $this:ident => $inner:expr) => {
        const HAS_DOMINANCE: bool = <$p as $crate::SearchProblem>::HAS_DOMINANCE;

        #[inline]
        fn have_same_key(&$this, a: &Self::State, b: &Self::State) -> bool {
            <$p as $crate::SearchProblem>::have_same_key($inner, a, b)
        }

        #[inline]
        fn hash_key(&$this, state: &Self::State, hasher: &mut impl ::core::hash::Hasher) {
            <$p as $crate::SearchProblem>::hash_key($inner, state, hasher);
        }

        #[inline]
        fn dominates(&$this, a: &Self::State, b: &Self::State) -> bool {
            <$p as $crate::SearchProblem>::dominates($inner, a, b)
        }
    };
    (@heap $p:ty, $this:ident => $inner:expr) => {
        #[inline]
        fn heap_bytes(&$this, state: &Self::State) -> Option<usize> {
            <$p as $crate::SearchProblem>::heap_bytes($inner, state)
        }
    };
    (@known_goals $p:ty, $this:ident => $inner:expr) => {
        #[inline]
        fn goals(&$this) -> impl IntoIterator<Item = Self::State> {
            <$p as $crate::KnownGoals>::goals($inner)
        }
    };
    (@ranked $p:ty, $this:ident => $inner:expr) => {
        const GAPLESS: bool = <$p as $crate::Ranked>::GAPLESS;

        #[inline]
        fn rank_count(&$this) -> u64 {
            <$p as $crate::Ranked>::rank_count($inner)
        }

        #[inline]
        fn rank(&$this, state: &Self::State) -> u64 {
            <$p as $crate::Ranked>::rank($inner, state)
        }

        #[inline]
        fn unrank(&$this, rank: u64) -> Self::State {
            <$p as $crate::Ranked>::unrank($inner, rank)
        }
    };
    (@weighted $p:ty, $this:ident => $inner:expr) => {
        $crate::forward_problem!($p, $this => $inner; edge_costs, cost_between, candidates, max_cost);
    };
    (@max_cost $p:ty, $this:ident => $inner:expr) => {
        #[inline]
        fn max_cost(&$this) -> Option<Self::Cost> {
            <$p as $crate::Weighted>::max_cost($inner)
        }
    };
    (@edge_costs $p:ty, $this:ident => $inner:expr) => {
        type Cost = <$p as $crate::Weighted>::Cost;
        const DROPS_INFINITE_COSTS: bool =
            <Self as $crate::SearchProblem>::FORWARDS_SUCCESSORS && <$p as $crate::Weighted>::DROPS_INFINITE_COSTS;

        #[inline]
        fn cost(&$this, from: &Self::State, mv: &Self::Move, to: &Self::State) -> Self::Cost {
            <$p as $crate::Weighted>::cost($inner, from, mv, to)
        }

        #[inline(always)]
        fn try_weighted_successors(
            &$this,
            state: &Self::State,
            emit: impl FnMut(Self::Move, Self::State, Self::Cost) -> ::core::ops::ControlFlow<()>,
        ) {
            if const { <Self as $crate::SearchProblem>::FORWARDS_SUCCESSORS } {
                <$p as $crate::Weighted>::try_weighted_successors($inner, state, emit);
            } else {
                $crate::macro_support::add_edge_costs($this, state, emit);
            }
        }

        #[inline]
        fn move_from_cost(cost: Self::Cost) -> Option<Self::Move> {
            <$p as $crate::Weighted>::move_from_cost(cost)
        }
    };
    (@cost_between $p:ty, $this:ident => $inner:expr) => {
        const COST_LOOKUP: $crate::macro_support::CostLookup = if <Self as $crate::SearchProblem>::FORWARDS_SUCCESSORS {
            <$p as $crate::Weighted>::COST_LOOKUP
        } else {
            $crate::macro_support::CostLookup::Scan
        };

        #[inline]
        fn cost_between(&$this, from: &Self::State, to: &Self::State) -> Option<Self::Cost> {
            if const { <Self as $crate::SearchProblem>::FORWARDS_SUCCESSORS } {
                <$p as $crate::Weighted>::cost_between($inner, from, to)
            } else {
                $crate::macro_support::least_cost_between($this, from, to)
            }
        }
    };
    (@candidates $p:ty, $this:ident => $inner:expr) => {
        #[inline(always)]
        fn try_predecessor_candidates(
            &$this,
            state: &Self::State,
            emit: impl FnMut(Self::State) -> ::core::ops::ControlFlow<()>,
        ) {
            if const { <Self as $crate::SearchProblem>::FORWARDS_SUCCESSORS && <Self as $crate::SearchProblem>::FORWARDS_PREDECESSORS } {
                <$p as $crate::Weighted>::try_predecessor_candidates($inner, state, emit);
            } else {
                <Self as $crate::SearchProblem>::try_predecessors($this, state, emit);
            }
        }
    };
    ($p:ty, $this:ident => $inner:expr; $($group:ident),+ $(,)?) => {
        $($crate::forward_problem!(@$group $p, $this => $inner);)+
    };
    ($p:ty, $this:ident => $inner:expr) => {
        $crate::forward_problem!($p, $this => $inner;
            types, successors, predecessors, goals, costs, symmetry, pruning, dominance, heap);
    };
}

/// Implements the named traits for a wrapper wherever its `P` has them. The brackets hold its other
/// generic parameters, and their bounds.
macro_rules! forward_traits {
    (@$name:ident $group:ident [$($generics:tt)*] [$($bounds:tt)*] $wrapper:ty, $this:ident => $inner:expr) => {
        impl<P: $crate::problem::$name, $($generics)*> $crate::problem::$name for $wrapper
        where
            $($bounds)*
        {
            forward_problem!(P, $this => $inner; $group);
        }
    };
    (#KnownGoals $($rest:tt)*) => { forward_traits!(@KnownGoals known_goals $($rest)*); };
    (#Ranked $($rest:tt)*) => { forward_traits!(@Ranked ranked $($rest)*); };
    (#Weighted $($rest:tt)*) => { forward_traits!(@Weighted weighted $($rest)*); };
    ($generics:tt $bounds:tt $wrapper:ty, $this:ident => $inner:expr; $($name:ident),*) => {
        $(forward_traits!(#$name $generics $bounds $wrapper, $this => $inner);)*
    };
}

/// Makes a pointer to a problem a problem.
macro_rules! forward_through {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<P: SearchProblem> SearchProblem for $pointer {
            forward_problem!(P, self => self);
        }

        forward_traits!([] [] $pointer, self => self; KnownGoals, Ranked, Weighted);
    )*};
}

/// Defines a problem that wraps another, with the one `part` that it adds.
macro_rules! adaptor {
    ($(#[$doc:meta])* $name:ident<P $(, $generic:ident)*>($part:ident: $type:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[must_use]
        pub struct $name<P $(, $generic)*> {
            problem: P,
            $part: $type,
        }

        impl<P $(, $generic)*> $name<P $(, $generic)*> {
            pub(super) fn new(problem: P, $part: $type) -> Self {
                Self { problem, $part }
            }
        }

        impl<P: core::fmt::Debug $(, $generic)*> core::fmt::Debug for $name<P $(, $generic)*> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.problem).finish()
            }
        }
    };
}
