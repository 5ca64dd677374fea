//! Ranking functions for [`Ranked`](crate::Ranked). Each type maps its objects one-to-one to ranks
//! in `0..count()`.
//!
//! Construct a ranking once and store it in the problem. Every type except [`Classes`] can be a
//! `const`. To combine two rankings, use `first_rank * second.count() + second_rank`.
//!
//! ```
//! use statewalk::rank::Permutations;
//!
//! const ORDERS: Permutations = Permutations::new(4);
//! assert_eq!(ORDERS.count(), 24);
//! assert_eq!(ORDERS.rank(&[0, 1, 3, 2]), 1);
//!
//! let mut order = [0; 4];
//! ORDERS.unrank(23, &mut order);
//! assert_eq!(order, [3, 2, 1, 0]);
//! ```
//!
//! Ranking an object outside the ranking's domain returns an unspecified number or panics.

mod classes;
mod combinations;
mod mixed_radix;
mod permutations;
mod tables;

pub use classes::Classes;
pub use combinations::Combinations;
pub use mixed_radix::MixedRadix;
pub use permutations::Permutations;

/// A number of ranks, with its reciprocal in 128-bit fixed point, rounded down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RankCount {
    value: u64,
    reciprocal: u128,
}

impl RankCount {
    const fn new(value: u64) -> Self {
        Self { value, reciprocal: if value == 0 { 0 } else { u128::MAX / value as u128 } }
    }
}

/// Extracts the mixed-radix digits of a rank, most significant first, with one multiplication for
/// each digit.
struct DigitReader(u64);

impl DigitReader {
    /// Stores `rank / count` as a 64-bit binary fraction. The fraction exceeds the exact quotient
    /// by less than `1 / count`, so the error changes no digit.
    #[inline]
    fn new(rank: u64, count: RankCount) -> Self {
        assert_rank_in_range(rank, count.value);
        Self(match count.value {
            ..0x8000_0000_0000_0000 => ((u128::from(rank) * count.reciprocal) >> 64) as u64 + 2,
            // A count of 2⁶³ or more leaves no margin for the reciprocal's rounding error.
            _ => ((u128::from(rank) << 64) / u128::from(count.value)) as u64 + 1,
        })
    }

    /// Returns the next digit, which is less than `radix`. The product of all the radices must be
    /// the count.
    #[inline]
    fn next_digit(&mut self, radix: u64) -> u64 {
        let scaled = u128::from(self.0) * u128::from(radix);
        self.0 = scaled as u64;
        (scaled >> 64) as u64
    }
}

/// Panics unless `rank < count`.
#[inline]
fn assert_rank_in_range(rank: u64, count: u64) {
    if rank >= count {
        panic_rank_out_of_range(rank, count);
    }
}

/// Formats the message out of line, so that callers do not spill the values to the stack.
#[cold]
#[inline(never)]
fn panic_rank_out_of_range(rank: u64, count: u64) -> ! {
    panic!("rank {rank} is out of range 0..{count}")
}

const fn multiply_count(count: u64, factor: u64) -> u64 {
    count.checked_mul(factor).expect("too many ranks: the count overflows u64")
}

/// Returns the indices of the set bits of `bits`, in ascending order.
#[inline]
pub(crate) fn iterate_set_bits(mut bits: u64) -> impl Iterator<Item = u64> {
    core::iter::from_fn(move || {
        let lowest = bits.lowest_one().map(u64::from);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
