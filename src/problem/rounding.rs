//! Comparing sums of floating-point costs. For exact cost types, all of this compiles to a comparison.
//!
//! [`RoundedSum::is_within`] is the one rule for whether a path is within a cost bound. A search that
//! knows only an estimate of a path's cost may discard the path if that [`certainly_exceeds`] the bound.

use core::cmp::Ordering::{self, Equal, Greater, Less};

use super::Cost;

/// The rounding errors of this many parts of a cost are tracked. Any later part is compared as it is.
const MAX_FLOAT_PART_COUNT: usize = 2;

/// The cost of a path, with the rounding error that its additions have accumulated.
#[derive(Clone, Copy, Debug)]
pub struct RoundedSum<C> {
    /// The sum as [`Cost::plus`] computes it.
    pub value: C,
    /// For each float part, the exact sum minus its value.
    errors: [f64; MAX_FLOAT_PART_COUNT],
    /// For each float part, the number of additions that were rounded.
    rounding_counts: [u32; MAX_FLOAT_PART_COUNT],
}

impl<C: Cost> RoundedSum<C> {
    #[inline]
    pub fn exact(value: C) -> Self {
        Self { value, errors: [0.0; _], rounding_counts: [0; _] }
    }

    /// The most additions that were rounded in any part.
    #[inline]
    pub fn count_roundings(self) -> usize {
        self.rounding_counts.into_iter().fold(0, u32::max) as usize
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plus(mut self, cost: C) -> Self {
        let value = self.value.plus(cost);
        if C::EPSILON == 0.0 || value.has_overflowed() {
            return Self::exact(value);
        }
        let mut index = 0;
        C::visit_parts([self.value, cost, value], &mut |part| {
            if part.epsilon > 0.0 && index < MAX_FLOAT_PART_COUNT {
                // With the larger operand first, both of these operations are exact.
                let [a, b, sum] = part.values;
                let error = if a > b { (a - sum) + b } else { (b - sum) + a };
                self.errors[index] += error;
                self.rounding_counts[index] += u32::from(error != 0.0);
                index += 1;
            }
        });
        Self { value, ..self }
    }

    /// Whether the path is within the cost `bound`, if there is one.
    #[inline]
    pub fn is_within(self, bound: Option<C>) -> bool {
        bound.is_none_or(|bound| self.value <= bound || self.compare(Self::exact(bound)) != Greater)
    }

    /// Whether this sum is less than `other`, or differs from it only by rounding.
    #[inline]
    pub fn is_at_most(self, other: Self) -> bool {
        self.value <= other.value || self.compare(other) == Equal
    }

    /// Compares the first parts that differ by more than rounding accounts for.
    ///
    /// Two exact sums are compared exactly. Otherwise each is corrected by its error, and may still
    /// be off by the rounding of its operands, as `0.1 + 0.2` is from `0.3`.
    #[inline]
    fn compare(self, other: Self) -> Ordering {
        let mut order = Equal;
        let mut index = 0;
        C::visit_parts([self.value, other.value], &mut |part| {
            let mut is_tie = false;
            if part.epsilon > 0.0 && index < MAX_FLOAT_PART_COUNT {
                let [a, b] = part.values;
                let difference = (a - b) + (self.errors[index] - other.errors[index]);
                is_tie = self.rounding_counts[index] + other.rounding_counts[index] > 0
                    && if part.order == Less {
                        -difference <= part.epsilon * a
                    } else {
                        difference <= part.epsilon * b
                    };
                index += 1;
            }
            order = order.then(if is_tie { Equal } else { part.order });
        });
        order
    }
}

/// Whether `cost` is greater than `other`, in whatever order their at most `addition_count` additions
/// were rounded, and even if a heuristic has estimated a part of either.
#[inline]
pub fn certainly_exceeds<C: Cost>(cost: C, other: C, addition_count: usize) -> bool {
    if C::EPSILON == 0.0 || cost <= other {
        return cost > other;
    }
    // A float part that is within the margin may really be less, so no later part can decide.
    let mut is_greater = None;
    C::visit_parts([cost, other], &mut |part| {
        let margin = 2.0 * part.epsilon * (addition_count as f64 + 4.0);
        is_greater = is_greater.or(match part.order {
            _ if part.epsilon > 0.0 => Some(part.values[0] > part.values[1] * (1.0 + margin)),
            Equal => None,
            order => Some(order == Greater),
        });
    });
    is_greater == Some(true)
}

/// Whether a heuristic `value` is above `max`, the most that consistency allows, by more than the
/// rounding of numbers as large as `max` or `scale` explains.
#[inline]
pub fn is_inconsistent<C: Cost>(value: C, max: C, scale: C) -> bool {
    value > max && (C::EPSILON == 0.0 || value > max.plus(max.plus(scale).times(64.0 * C::EPSILON)))
}
