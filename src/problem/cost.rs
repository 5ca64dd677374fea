//! Edge costs.

use core::cmp::Ordering;
use core::fmt::Debug;
use core::ops::ControlFlow::{self, Continue};
use core::time::Duration;

use super::SearchProblem;
use crate::error::Error;

/// A problem whose edges have costs, as [`dijkstra`](crate::dijkstra), [`astar`](crate::astar) and
/// the other weighted searches need.
///
/// ```
/// use statewalk::{SearchProblem, Weighted, dijkstra};
///
/// struct Stairs;
///
/// impl SearchProblem for Stairs {
///     type State = u32;
///     type Move = u32;
///
///     fn successors(&self, &n: &u32, mut emit: impl FnMut(u32, u32)) {
///         (1..=3).for_each(|steps| emit(steps, n + steps));
///     }
///
///     fn is_goal(&self, &n: &u32) -> bool {
///         n == 4
///     }
/// }
///
/// impl Weighted for Stairs {
///     type Cost = f32;
///
///     fn cost(&self, _from: &u32, &steps: &u32, _to: &u32) -> f32 {
///         [1.0, 1.5, 4.0][steps as usize - 1]
///     }
/// }
///
/// assert_eq!(dijkstra(Stairs, 0)?.unwrap().1, 3.0);
/// # Ok::<(), statewalk::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what its moves cost",
    note = "if every move costs 1, call `.unit_cost()` on the problem; otherwise call \
            `.with_cost(|from, mv, to| ..)`, or write `impl Weighted` with `type Cost` and `fn cost`",
    note = "`SearchProblem` has no `fn cost`: move yours into `impl Weighted`"
)]
pub trait Weighted: SearchProblem {
    /// An integer, a float, a `Duration` or a [`Cost`] of your own.
    type Cost: Cost;

    /// The cost of the move `mv` from `from` to `to`. It may be zero. A negative, NaN or infinite
    /// cost is an error: to remove an edge, skip it in `successors`.
    fn cost(&self, from: &Self::State, mv: &Self::Move, to: &Self::State) -> Self::Cost;

    /// The least cost of an edge from `from` to `to`, for backward searches; `None` if there is no
    /// edge. They ask only about a state and its predecessors.
    ///
    /// By default this scans the successors of `from`. Override it where the two states alone tell the
    /// cost, which is faster; [`Checked::costs`](crate::Checked::costs) tests the result.
    #[inline]
    fn cost_between(&self, from: &Self::State, to: &Self::State) -> Option<Self::Cost> {
        least_cost_between(self, from, to)
    }

    /// The greatest cost that a path may have; see [`with_max_cost`](SearchProblem::with_max_cost). If
    /// you override it, set [`HAS_MAX_COST`](SearchProblem::HAS_MAX_COST) too.
    #[inline]
    fn max_cost(&self) -> Option<Self::Cost> {
        None
    }

    // The hidden items below affect only speed.

    /// Whether an infinite cost from the hidden methods marks a dropped edge, and not an error.
    #[doc(hidden)]
    const DROPS_INFINITE_COSTS: bool = false;

    /// What is known about the speed of `cost_between`.
    #[doc(hidden)]
    const COST_LOOKUP: CostLookup = CostLookup::Unknown;

    /// `try_successors` with each edge's cost. If `DROPS_INFINITE_COSTS`, it includes such edges.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_weighted_successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Move, Self::State, Self::Cost) -> ControlFlow<()>,
    ) {
        add_edge_costs(self, state, emit);
    }

    /// `try_predecessors`, which may also emit states whose `cost_between` is infinite.
    #[doc(hidden)]
    #[inline(always)]
    fn try_predecessor_candidates(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::State) -> ControlFlow<()>,
    ) {
        self.try_predecessors(state, emit);
    }

    /// The move that has this cost, where the cost is all there is to a move.
    #[doc(hidden)]
    #[inline]
    fn move_from_cost(_cost: Self::Cost) -> Option<Self::Move> {
        None
    }
}

/// How a problem finds the cost of an edge between two given states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostLookup {
    /// An adapter may or may not override `cost_between`.
    Unknown,
    /// It scans the successors of the source.
    Scan,
    /// It computes the cost from the two states.
    Direct,
}

/// `try_successors` with the `cost` of each edge.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add_edge_costs<P: Weighted + ?Sized>(
    problem: &P,
    state: &P::State,
    mut emit: impl FnMut(P::Move, P::State, P::Cost) -> ControlFlow<()>,
) {
    problem.try_successors(
        state,
        #[inline(always)]
        |mv, next| {
            let cost = problem.cost(state, &mv, &next);
            emit(mv, next, cost)
        },
    );
}

/// Fails if `cost`, which is about to be a result, has overflowed.
#[inline]
pub fn require_no_overflow<C: Cost>(cost: C) -> Result<C, Error> {
    if cost.has_overflowed() { Err(Error::CostOverflow) } else { Ok(cost) }
}

/// The lesser of two costs, or an invalid one if there is one.
#[inline]
pub fn keep_cheaper<C: Cost>(least: Option<C>, cost: C) -> Option<C> {
    if least.is_none_or(|least| cost < least) || !cost.is_valid() { Some(cost) } else { least }
}

/// Fails unless `bound` is a valid cost.
pub fn validate_bound(bound: impl Cost) -> Result<(), Error> {
    if bound.is_valid() {
        Ok(())
    } else {
        Err(Error::InvalidBound { value: alloc::format!("{bound:?}") })
    }
}

/// Fails if the problem has a cost bound that is not a valid cost.
#[inline]
pub fn validate_max_cost(problem: &impl Weighted) -> Result<(), Error> {
    problem.max_cost().map_or(Ok(()), validate_bound)
}

/// The least cost of an edge from `from` to `to`, or an invalid cost if one of them has that. It is
/// infinite if they were all dropped. `poll` is called for each edge, and can end the scan.
#[inline]
pub fn scan_cost_between<P: Weighted + ?Sized>(
    problem: &P,
    from: &P::State,
    to: &P::State,
    mut poll: impl FnMut() -> ControlFlow<()>,
) -> Option<P::Cost> {
    let mut least = None;
    problem.try_weighted_successors(from, |_, next, cost| {
        if next == *to {
            least = keep_cheaper(least, cost);
        }
        poll()
    });
    least
}

/// As `scan_cost_between`, without a limit.
#[inline]
pub fn least_cost_between<P: Weighted + ?Sized>(
    problem: &P,
    from: &P::State,
    to: &P::State,
) -> Option<P::Cost> {
    scan_cost_between(problem, from, to, || Continue(()))
}

/// A cost type: every integer type up to 64 bits, `f32`, `f64`, `Duration`, and pairs of costs.
///
/// For a type of your own, adding one cost to two others must keep their order. If it has several parts,
/// let each saturate alone: a sum that became `MAX` because its last part overflowed would lose to every
/// longer path. Here the length of a path counts first, and then its turns:
///
/// ```
/// use statewalk::{Cost, Error, SearchProblem, dijkstra, from_weighted_fn};
///
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Trip {
///     length: u32,
///     turns: u8,
/// }
///
/// impl Cost for Trip {
///     const ZERO: Self = Trip { length: 0, turns: 0 };
///     const MAX: Self = Trip { length: u32::MAX, turns: u8::MAX };
///
///     fn plus(self, other: Self) -> Self {
///         Trip { length: self.length.plus(other.length), turns: self.turns.plus(other.turns) }
///     }
///
///     fn has_overflowed(self) -> bool {
///         self.length.has_overflowed() || self.turns.has_overflowed()
///     }
///
///     fn times(self, weight: f64) -> Self {
///         Trip { length: self.length.times(weight), turns: self.turns }
///     }
///
///     fn to_depth(self) -> u64 {
///         self.length.into()
///     }
/// }
///
/// let zigzag = from_weighted_fn(|&n: &u32| [(n + 1, Trip { length: 2, turns: 1 })]);
/// assert_eq!(dijkstra(zigzag.with_goal(30), 0)?.unwrap().1, Trip { length: 60, turns: 30 });
/// assert_eq!(dijkstra(zigzag.with_goal(300), 0), Err(Error::CostOverflow));
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type of cost",
    note = "use an integer of up to 64 bits, a bare `f32` or `f64`, or a `Duration`; or write `impl Cost`"
)]
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of the empty path.
    const ZERO: Self;

    /// The greatest finite cost. A heuristic value of this or more marks a dead end, and a path that
    /// costs as much has overflowed.
    const MAX: Self;

    /// The sum. If it overflows it must saturate, so that [`has_overflowed`](Self::has_overflowed) is true.
    fn plus(self, other: Self) -> Self;

    /// Whether this sum, or a part of it, has overflowed. A result that has is [`Error::CostOverflow`].
    #[inline]
    fn has_overflowed(self) -> bool {
        self >= Self::MAX
    }

    /// Whether no part of this cost is negative or NaN. The default sees a negative value only in the
    /// first part that is not zero.
    #[inline]
    fn is_valid(self) -> bool {
        self >= Self::ZERO && self.partial_cmp(&self).is_some()
    }

    /// The product, rounded down, for [`weighted_astar`](crate::weighted_astar).
    fn times(self, weight: f64) -> Self;

    /// The cost as `max_depth` and [`Stats::depth`](crate::Stats::depth) measure it: a float
    /// rounded up, and a `Duration` in nanoseconds.
    fn to_depth(self) -> u64;

    /// The machine epsilon of a floating-point cost; 0 if sums are exact. A newtype of a float can
    /// set it, together with [`to_f64`](Self::to_f64), so that sums tie within their rounding error.
    const EPSILON: f64 = 0.0;

    /// The exact value of a floating-point cost. It is called only if `EPSILON` is not 0.
    #[inline]
    fn to_f64(self) -> f64 {
        self.to_depth() as f64
    }

    /// Calls `visit` for each part of the `costs`, the most significant first. Only pairs override it,
    /// since no other crate can name its parameter's type.
    #[doc(hidden)]
    #[inline(always)]
    fn visit_parts<const N: usize>(costs: [Self; N], visit: &mut impl FnMut(CostPart<N>)) {
        visit(CostPart {
            order: costs[0].partial_cmp(&costs[1]).unwrap_or(Ordering::Equal),
            values: if Self::EPSILON > 0.0 { costs.map(Self::to_f64) } else { [0.0; N] },
            epsilon: Self::EPSILON,
        });
    }

    /// Whether no value is above `MAX`, so that no edge needs testing for infinity.
    #[doc(hidden)]
    const IS_ALWAYS_FINITE: bool = false;

    /// An integer that sorts as the cost does. Costs without one use a slower priority queue.
    #[doc(hidden)]
    #[inline]
    fn to_key(self) -> Option<u64> {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn from_key(_key: u64) -> Self {
        Self::MAX
    }
}

/// The same part of `N` costs.
#[derive(Clone, Copy, Debug)]
pub struct CostPart<const N: usize> {
    /// How the first compares with the second.
    pub(super) order: Ordering,
    /// The values, if `epsilon` is not 0.
    pub(super) values: [f64; N],
    pub(super) epsilon: f64,
}

/// The order of two valid costs, or of tuples that hold them.
#[inline]
pub fn compare<T: PartialOrd>(a: T, b: T) -> Ordering {
    a.partial_cmp(&b).expect("no cost is NaN")
}

macro_rules! integer_costs {
    ($($integer:ty),*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;
            const MAX: Self = <$integer>::MAX;
            const IS_ALWAYS_FINITE: bool = true;

            #[inline]
            fn is_valid(self) -> bool {
                self >= Self::ZERO
            }

            #[inline]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            #[inline]
            fn times(self, weight: f64) -> Self {
                // Scaling only the excess keeps a weight of 1 exact beyond 2⁵³.
                if weight >= 1.0 {
                    self.saturating_add((self as f64 * (weight - 1.0)) as Self)
                } else {
                    (self as f64 * weight) as Self
                }
            }

            #[inline]
            fn to_depth(self) -> u64 {
                self as u64
            }

            #[inline]
            fn to_key(self) -> Option<u64> {
                Some(self as u64)
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                key as Self
            }
        }
    )*};
}

integer_costs!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

macro_rules! float_costs {
    ($($float:ty),*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;
            const MAX: Self = <$float>::MAX;
            const EPSILON: f64 = <$float>::EPSILON as f64;

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn is_valid(self) -> bool {
                self >= Self::ZERO
            }

            #[inline]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline]
            fn times(self, weight: f64) -> Self {
                (f64::from(self) * weight) as Self
            }

            #[inline]
            fn to_depth(self) -> u64 {
                let floor = self as u64;
                floor.saturating_add(u64::from((floor as Self) < self))
            }

            /// The bits of a float that is not negative sort as it does.
            #[inline]
            fn to_key(self) -> Option<u64> {
                Some(self.abs().to_bits().into())
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                Self::from_bits(key as _)
            }
        }
    )*};
}

float_costs!(f32, f64);

impl Cost for Duration {
    const ZERO: Self = Duration::ZERO;
    const MAX: Self = Duration::MAX;
    const IS_ALWAYS_FINITE: bool = true;

    #[inline]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline]
    fn times(self, weight: f64) -> Self {
        let nanoseconds = (self.as_nanos() as f64 * weight) as u128;
        match u64::try_from(nanoseconds / 1_000_000_000) {
            Ok(seconds) => Self::new(seconds, (nanoseconds % 1_000_000_000) as u32),
            Err(_) => Self::MAX,
        }
    }

    #[inline]
    fn to_depth(self) -> u64 {
        self.to_key().unwrap_or(u64::MAX)
    }

    #[inline]
    fn to_key(self) -> Option<u64> {
        self.as_nanos().try_into().ok()
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        Self::from_nanos(key)
    }
}

/// A lexicographic cost: the second part breaks exact ties in the first. `max_depth` and the weight of
/// `weighted_astar` apply to the first. Each part follows the rules of its own type for negative values,
/// NaN, overflow and rounding.
impl<A: Cost, B: Cost> Cost for (A, B) {
    const ZERO: Self = (A::ZERO, B::ZERO);
    const MAX: Self = (A::MAX, B::MAX);
    const EPSILON: f64 = A::EPSILON.max(B::EPSILON);
    const IS_ALWAYS_FINITE: bool = A::IS_ALWAYS_FINITE && B::IS_ALWAYS_FINITE;

    #[inline]
    fn plus(self, other: Self) -> Self {
        let sum = (self.0.plus(other.0), self.1.plus(other.1));
        if sum.0 < A::MAX { sum } else { Self::MAX }
    }

    #[inline]
    fn has_overflowed(self) -> bool {
        self.0.has_overflowed() || self.1.has_overflowed()
    }

    #[inline]
    fn is_valid(self) -> bool {
        self.0.is_valid() && self.1.is_valid()
    }

    #[inline(always)]
    fn visit_parts<const N: usize>(costs: [Self; N], visit: &mut impl FnMut(CostPart<N>)) {
        A::visit_parts(costs.map(|cost| cost.0), visit);
        B::visit_parts(costs.map(|cost| cost.1), visit);
    }

    #[inline]
    fn times(self, weight: f64) -> Self {
        (self.0.times(weight), self.1)
    }

    #[inline]
    fn to_depth(self) -> u64 {
        self.0.to_depth()
    }
}
