//! An array with one fixed-width entry for each rank. An entry holds a code for the rank's depth,
//! or 0 if the rank is unvisited.

use super::word::{Load, Word};
use crate::memory::prefetch;
use crate::rank::iterate_set_bits;

/// The number of bits in an entry. It is a power of two, so no entry spans two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width(u32);

impl Width {
    /// Encodes the depth modulo 3. In an undirected graph the depths of neighbors differ by at most
    /// one, so this is sufficient to identify a neighbor in the previous layer.
    pub(crate) const TWO_BITS: Self = Self(2);
    /// Encodes the exact depth, as every greater width does.
    pub(crate) const BYTE: Self = Self(8);

    /// Returns the width of `bits` bits, or `None` if that width is not supported.
    #[cfg(feature = "store")]
    pub(crate) fn with_bits(bits: u32) -> Option<Self> {
        [2, 8, 16, 32, 64].contains(&bits).then_some(Self(bits))
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        self.0
    }

    /// Returns the mask of one entry, which is also the largest code.
    #[inline]
    pub(crate) const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub(crate) const fn doubled(self) -> Self {
        Self(self.0 * 2)
    }

    /// Returns the nonzero code that represents `depth`.
    #[inline]
    pub(crate) fn code(self, depth: u64) -> u64 {
        1 + if self == Self::TWO_BITS { depth % 3 } else { depth }
    }

    /// Returns the code of the layer before the one with `code`. For depth 0 of an exact width, the
    /// result is 0.
    #[inline]
    pub(crate) fn previous_code(self, code: u64) -> u64 {
        if self == Self::TWO_BITS && code == 1 { 3 } else { code - 1 }
    }

    /// Returns the number of words that hold `rank_count` entries.
    pub(crate) const fn words(self, rank_count: u64) -> u64 {
        rank_count.div_ceil(64 / self.0 as u64)
    }

    /// Returns the index of the word that holds the entry of `rank`, and the entry's bit offset in
    /// that word.
    #[inline]
    pub(crate) fn locate(self, rank: u64) -> (usize, u32) {
        let bit = rank.wrapping_mul(self.0.into());
        ((bit / 64) as usize, (bit % 64) as u32)
    }
}

/// A borrowed view of `words` as entries of `width` bits, indexed by rank.
#[derive(Debug)]
pub struct PackedArray<'a, W> {
    pub words: &'a [W],
    pub width: Width,
}

impl<W> Clone for PackedArray<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for PackedArray<'_, W> {}

impl<W: Load> PackedArray<'_, W> {
    /// Calls `run` with this array. If `run` is inlined, it is compiled once more for a constant width of
    /// two bits (benchmark row "table, 2048² grid").
    #[inline(always)]
    pub fn specialize<R>(self, mut run: impl FnMut(Self) -> R) -> R {
        if self.width == Width::TWO_BITS {
            run(Self { width: Width::TWO_BITS, ..self })
        } else {
            run(self)
        }
    }

    #[inline]
    pub fn get(self, rank: u64) -> u64 {
        let (word, shift) = self.width.locate(rank);
        self.words[word].get() >> shift & self.width.mask()
    }

    /// Calls `visit` on each rank in `first_rank..first_rank + 64` whose entry is 0. `first_rank`
    /// must be a multiple of 64. The last word can have entries beyond the last rank, which the
    /// caller must ignore.
    #[inline]
    pub fn for_each_unvisited(self, first_rank: u64, mut visit: impl FnMut(u64)) {
        let bits = self.width.bits();
        let start = self.width.locate(first_rank).0;
        // This mask selects all but the top bit of each entry. Adding it to the masked word carries
        // into an entry's top bit unless the entry's low bits are all 0.
        let low_bits = !((u64::MAX / self.width.mask()) << (bits - 1));
        for (word_offset, word) in (0..u64::from(bits)).zip(&self.words[start..]) {
            let zero_flags = !(((word.get() & low_bits) + low_bits) | word.get() | low_bits);
            iterate_set_bits(zero_flags).for_each(|bit| {
                visit(first_rank + ((word_offset * 64 + bit) >> bits.trailing_zeros()))
            });
        }
    }

    #[inline]
    pub fn prefetch(self, rank: u64) {
        prefetch(self.words, self.width.locate(rank).0);
    }
}

impl<W: Word> PackedArray<'_, W> {
    /// Writes `code` to the entry of `rank`, and returns whether the entry was 0. The entry must
    /// hold either 0 or `code`, because the write is a bitwise OR.
    #[inline]
    pub fn claim(self, rank: u64, code: u64) -> bool {
        let (word, shift) = self.width.locate(rank);
        self.words[word].set_bits(code << shift) & (code << shift) == 0
    }
}

#[test]
fn for_each_unvisited_yields_ranks_with_zero_entries() {
    let mut rng = fastrand::Rng::with_seed(1);
    for width in [2, 8, 16, 32, 64].map(Width) {
        let mut sparse_word = |_| (0..6).fold(u64::MAX, |word, _| word & rng.u64(..));
        let words = alloc::vec::Vec::from_iter((0..width.words(640)).map(&mut sparse_word));
        let entries = PackedArray { words: &words, width };
        let mut unvisited = alloc::vec::Vec::new();
        (0..10).for_each(|n| entries.for_each_unvisited(n * 64, |rank| unvisited.push(rank)));
        assert!(unvisited.into_iter().eq((0..640).filter(|&rank| entries.get(rank) == 0)));
    }
}
