//! Comparing sums of floating-point costs. For exact cost types, all of this compiles to nothing.

use super::{Cost, Weighted};

/// The cost of a path, with the rounding error that its additions have accumulated.
#[derive(Clone, Copy, Debug)]
pub struct RoundedSum<C> {
    /// The sum as [`Cost::plus`] computes it.
    pub value: C,
    /// The exact sum minus `value`.
    error: f64,
    /// The number of additions that were rounded.
    pub rounding_count: u32,
}

impl<C: Cost> RoundedSum<C> {
    #[inline(always)]
    pub fn exact(value: C) -> Self {
        Self { value, error: 0.0, rounding_count: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plus(self, cost: C) -> Self {
        let value = self.value.plus(cost);
        if C::EPSILON == 0.0 || value >= C::MAX {
            return Self::exact(value);
        }
        // With the larger operand first, both of these operations are exact.
        let larger = self.value.to_f64().max(cost.to_f64());
        let smaller = self.value.to_f64().min(cost.to_f64());
        let error = (larger - value.to_f64()) + smaller;
        let rounding_count = self.rounding_count + u32::from(error != 0.0);
        Self { value, error: self.error + error, rounding_count }
    }

    /// Whether this sum is greater than `other` by more than rounding accounts for.
    ///
    /// Two exact sums are compared exactly. Otherwise each is corrected by its error, and may still
    /// be off by the rounding of its operands, as `0.1 + 0.2` is from `0.3`.
    #[inline(always)]
    pub fn exceeds(self, other: Self) -> bool {
        let is_greater = self.value > other.value;
        if C::EPSILON == 0.0 || self.rounding_count == 0 && other.rounding_count == 0 {
            return is_greater;
        }
        let difference = (self.value.to_f64() - other.value.to_f64()) + (self.error - other.error);
        is_greater && difference > C::EPSILON * other.value.to_f64()
    }
}

/// An upper bound on what `cost` can become when it is summed in another order, by at most
/// `addition_count` rounded additions, or estimated by a heuristic.
#[inline]
pub fn add_rounding_margin<C: Cost>(cost: C, addition_count: usize) -> C {
    if C::EPSILON == 0.0 {
        return cost;
    }
    cost.times(1.0 + 2.0 * C::EPSILON * (addition_count as f64 + 4.0))
}

/// Whether `cost`, a sum of at most `addition_count` additions, is certainly above the problem's bound.
#[inline]
pub fn exceeds_max_cost<P: Weighted>(problem: &P, cost: P::Cost, addition_count: usize) -> bool {
    problem.max_cost().is_some_and(|max| cost > add_rounding_margin(max, addition_count))
}

/// Whether a heuristic `value` is above `max`, the most that consistency allows, by more than the
/// rounding of numbers as large as `max` or `scale` explains.
#[inline(always)]
pub fn is_inconsistent<C: Cost>(value: C, max: C, scale: C) -> bool {
    value > max && (C::EPSILON == 0.0 || value > max.plus(max.plus(scale).times(64.0 * C::EPSILON)))
}
