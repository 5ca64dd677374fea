use super::{assert_rank_in_range, iterate_set_bits};

/// `BINOMIAL[k][n]` is n choose k.
static BINOMIAL: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    table[0] = [1; 65];
    let mut index = 65;
    while index < 65 * 65 {
        let k = index / 65;
        let n = index % 65;
        if n > 0 {
            table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
        }
        index += 1;
    }
    table
};

/// Ranks the sets of `k` values from `0..n`. A set is a bit mask, and ranks follow the numeric
/// order of the masks.
///
/// ```
/// let pairs = statewalk::rank::Combinations::new(4, 2);
/// assert_eq!(pairs.count(), 6);
/// assert_eq!(pairs.rank(0b0101), 1);
/// assert_eq!(pairs.unrank(5), 0b1100);
/// ```
///
/// # Complexity
/// `rank` takes O(k) time, `unrank` O(n), and `new` and `count` O(1). No method allocates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combinations {
    n: usize,
    k: usize,
}

impl Combinations {
    /// Creates the ranking of the masks in which exactly `k` of the lowest `n` bits are set.
    ///
    /// # Panics
    /// Panics unless `k <= n <= 64`.
    #[must_use]
    pub const fn new(n: usize, k: usize) -> Self {
        assert!(k <= n && n <= 64, "Combinations::new requires k <= n <= 64");
        Self { n, k }
    }

    /// Returns the number of sets, which is `n` choose `k`.
    #[must_use]
    #[inline]
    pub const fn count(&self) -> u64 {
        BINOMIAL[self.k][self.n]
    }

    /// Returns the rank of `set`, which is less than [`count`](Self::count) if `set` has exactly
    /// `k` members, all less than `n`.
    #[must_use]
    #[inline]
    pub fn rank(&self, set: u64) -> u64 {
        let members = iterate_set_bits(set).zip(&BINOMIAL[1..]);
        members.map(|(value, binomials)| binomials[value as usize]).sum()
    }

    /// Returns the set with this `rank`. This is the inverse of [`rank`](Self::rank).
    ///
    /// # Panics
    /// Panics if `rank >= self.count()`.
    #[must_use]
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> u64 {
        assert_rank_in_range(rank, self.count());
        let mut set = 0;
        let mut remaining_count = self.k;
        for value in (0..self.n).rev() {
            // The sets that omit `value` have lower ranks than the sets that contain it.
            let count_without_value = BINOMIAL[remaining_count][value];
            let member_bit = u64::from(rank >= count_without_value);
            set |= member_bit << value;
            rank -= member_bit * count_without_value;
            remaining_count -= member_bit as usize;
        }
        set
    }
}
