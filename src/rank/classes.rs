use alloc::{vec, vec::Vec};

use super::iterate_set_bits;

/// From its highest bits to its lowest, an entry holds a class index, this flag and a symmetry
/// index. The flag is set if a symmetry other than the identity fixes the first component.
const IS_SYMMETRIC: u32 = 1 << 6;
const CLASS_SHIFT: u32 = 7;
const UNASSIGNED: u32 = u32::MAX;

/// Ranks pairs up to a group of symmetries, which shrinks a table over them by a factor of about
/// the group's order.
///
/// Each symmetry acts on the two components of a pair separately. The first component is reduced to
/// one index for each of its equivalence classes, which takes 4 bytes for each value. The second
/// component is not reduced, and takes 4 bytes for each combination of value and symmetry. If a
/// symmetry other than the identity fixes a first component, some ranks belong to no
/// representative.
///
/// ```
/// // The cells of a 10x10 board, up to a rotation by 180 degrees.
/// let rotate = |value: u32, symmetry: usize| [value, 9 - value][symmetry];
/// let cells = statewalk::rank::Classes::new(2, [10, 10], rotate, rotate);
/// assert_eq!(cells.count(), 50);
/// assert_eq!(cells.representative([8, 3]), [1, 6]);
/// assert_eq!(cells.rank_of_class([8, 3]), cells.rank([1, 6]));
/// assert_eq!(cells.unrank(cells.rank([1, 6])), [1, 6]);
/// ```
///
/// # Complexity
/// `count`, `rank` and `unrank` take O(1) time. So do `representative` and `rank_of_class`, plus
/// one lookup for each symmetry that fixes the first component.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classes {
    symmetry_count: usize,
    second_count: u64,
    /// For each first component, its class and a symmetry that maps it to the minimum of that
    /// class.
    entries: Vec<u32>,
    /// For each class, its minimum and the bit mask of the symmetries that fix that minimum.
    class_minima: Vec<(u32, u64)>,
    /// The image of each second component under each symmetry, at index `value * symmetry_count +
    /// symmetry`.
    images: Vec<u32>,
}

impl Classes {
    /// Creates the ranking of the pairs in `0..counts[0]` × `0..counts[1]`. `first(value,
    /// symmetry)` and `second(value, symmetry)` return the image of a component under a symmetry in
    /// `0..symmetries`. The symmetries must form a group in which 0 is the identity.
    ///
    /// # Complexity
    /// `second` is called `symmetries` times for each value. `first` is called O(`symmetries`)
    /// times for each class if the inverses found for one class apply to the next, and
    /// O(`symmetries`²) times at worst.
    ///
    /// # Panics
    /// Panics if `symmetries` is not in `1..=64`, if there are 2²⁵ classes or more, or if
    /// construction detects that the symmetries do not form a group.
    #[must_use]
    pub fn new(
        symmetries: usize,
        counts: [u32; 2],
        first: impl Fn(u32, usize) -> u32,
        second: impl Fn(u32, usize) -> u32,
    ) -> Self {
        assert!((1..=64).contains(&symmetries), "symmetries is {symmetries}; expected 1 to 64");
        let mut entries = vec![UNASSIGNED; counts[0] as usize];
        let mut class_minima = Vec::new();
        // The most recently found inverse of each symmetry, which is the first candidate for the
        // next class.
        let mut inverses = vec![0; symmetries];
        for value in 0..counts[0] {
            if entries[value as usize] != UNASSIGNED {
                continue;
            }
            assert!(
                class_minima.len() < (UNASSIGNED >> CLASS_SHIFT) as usize,
                "too many classes; expected fewer than 2^25"
            );
            assert!(
                first(value, 0) == value,
                "symmetry 0 changes the value {value}; expected the identity"
            );
            let members = Vec::from_iter((0..symmetries).map(|symmetry| first(value, symmetry)));
            let stabilizer =
                members.iter().rfold(0, |set, &image| set << 1 | u64::from(image == value));
            let class = (class_minima.len() as u32) << CLASS_SHIFT
                | (u32::from(stabilizer > 1) * IS_SYMMETRIC);
            for (&member, inverse) in members.iter().zip(&mut inverses).rev() {
                let is_inverse = |&symmetry: &usize| first(member, symmetry) == value;
                let found_inverse = [*inverse].into_iter().chain(0..symmetries).find(is_inverse);
                let Some(found_inverse) = found_inverse else {
                    panic!("no symmetry maps {member} back to {value}; expected a group");
                };
                *inverse = found_inverse;
                entries[member as usize] = class | *inverse as u32;
            }
            class_minima.push((value, stabilizer));
        }
        let arguments = (0..counts[1]).flat_map(|value| (0..symmetries).map(move |s| (value, s)));
        let images = arguments.map(|(value, symmetry)| second(value, symmetry)).collect();
        Self {
            symmetry_count: symmetries,
            second_count: counts[1].into(),
            entries,
            class_minima,
            images,
        }
    }

    /// Returns the number of ranks, which is the number of classes times `counts[1]`.
    #[must_use]
    #[inline]
    pub fn count(&self) -> u64 {
        self.class_minima.len() as u64 * self.second_count
    }

    /// Returns the lexicographically smallest image of `pair` under the symmetries. Symmetric pairs
    /// therefore have the same representative.
    ///
    /// # Panics
    /// Panics if a component is not less than its count.
    #[must_use]
    #[inline]
    pub fn representative(&self, pair: [u32; 2]) -> [u32; 2] {
        let (class, second) = self.reduce_pair(pair);
        [self.class_minima[class].0, second]
    }

    /// Returns the rank of a representative, or of any pair that [`unrank`](Self::unrank) returns.
    /// For other pairs the result is unspecified; use [`rank_of_class`](Self::rank_of_class).
    ///
    /// # Panics
    /// Panics if `first >= counts[0]`.
    #[must_use]
    #[inline]
    pub fn rank(&self, [first, second]: [u32; 2]) -> u64 {
        u64::from(self.entries[first as usize] >> CLASS_SHIFT) * self.second_count
            + u64::from(second)
    }

    /// Returns the rank of the representative of any `pair`, without constructing the
    /// representative.
    ///
    /// # Panics
    /// Panics if a component is not less than its count.
    #[must_use]
    #[inline]
    pub fn rank_of_class(&self, pair: [u32; 2]) -> u64 {
        let (class, second) = self.reduce_pair(pair);
        class as u64 * self.second_count + u64::from(second)
    }

    /// Returns the pair with this `rank`. This is the inverse of [`rank`](Self::rank).
    ///
    /// # Panics
    /// Panics if `rank >= self.count()`.
    #[must_use]
    #[inline]
    pub fn unrank(&self, rank: u64) -> [u32; 2] {
        [
            self.class_minima[(rank / self.second_count) as usize].0,
            (rank % self.second_count) as u32,
        ]
    }

    /// Returns the class index of `first`, and the second component of the pair's representative.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reduce_pair(&self, [first, second]: [u32; 2]) -> (usize, u32) {
        let image =
            |value: u32, symmetry| self.images[value as usize * self.symmetry_count + symmetry];
        let entry = self.entries[first as usize];
        let class = (entry >> CLASS_SHIFT) as usize;
        let second = image(second, (entry % IS_SYMMETRIC) as usize);
        if entry & IS_SYMMETRIC == 0 {
            return (class, second);
        }
        let images = iterate_set_bits(self.class_minima[class].1)
            .map(|symmetry| image(second, symmetry as usize));
        (class, images.fold(second, u32::min))
    }
}
