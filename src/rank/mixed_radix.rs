use super::{DigitReader, RankCount, multiply_count};

/// Ranks the strings of `N` digits, each with its own radix, in lexicographic order. The first
/// digit is the most significant.
///
/// ```
/// let clock = statewalk::rank::MixedRadix::new([24, 60, 60]);
/// assert_eq!(clock.count(), 86_400);
/// assert_eq!(clock.rank([1, 0, 5]), 3605);
/// assert_eq!(clock.unrank(61), [0, 1, 1]);
/// ```
///
/// # Complexity
/// `new`, `rank` and `unrank` take O(N) time, and `count` takes O(1). No method allocates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MixedRadix<const N: usize> {
    radices: [u64; N],
    count: RankCount,
}

impl<const N: usize> MixedRadix<N> {
    /// Creates the ranking of the strings whose digit at index `i` is less than `radices[i]`.
    ///
    /// # Panics
    /// Panics if the product of `radices` overflows `u64`.
    #[must_use]
    pub const fn new(radices: [u64; N]) -> Self {
        let mut count = 1;
        let mut index = 0;
        while index < N {
            count = multiply_count(count, radices[index]);
            index += 1;
        }
        Self { radices, count: RankCount::new(count) }
    }

    /// Returns the number of strings, which is the product of the radices.
    #[must_use]
    #[inline]
    pub const fn count(&self) -> u64 {
        self.count.value
    }

    /// Returns the rank of `digits`, which is less than [`count`](Self::count) if each digit is
    /// less than its radix.
    #[must_use]
    #[inline]
    pub fn rank(&self, digits: [u64; N]) -> u64 {
        (digits.iter().zip(self.radices)).fold(0, |rank, (digit, radix)| rank * radix + digit)
    }

    /// Returns the digits with this `rank`. This is the inverse of [`rank`](Self::rank).
    ///
    /// # Panics
    /// Panics if `rank >= self.count()`.
    #[must_use]
    #[inline]
    pub fn unrank(&self, rank: u64) -> [u64; N] {
        let mut digits = DigitReader::new(rank, self.count);
        self.radices.map(|radix| digits.next_digit(radix))
    }
}
