//! The cube as a permutation of its stickers. Turns and symmetries are derived from its geometry.

use std::array::from_fn;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// A point with x to the right, y up and z to the front. The faces lie at ±3, and adjacent stickers
/// are 2 apart.
pub type Point = [i32; 3];

/// The letter of each face and three unit vectors: its normal, the direction along its rows and the
/// direction down its columns.
pub const FACES: [(char, [Point; 3]); 6] = [
    ('U', [[0, 1, 0], [1, 0, 0], [0, 0, 1]]),
    ('R', [[1, 0, 0], [0, 0, -1], [0, -1, 0]]),
    ('F', [[0, 0, 1], [1, 0, 0], [0, -1, 0]]),
    ('D', [[0, -1, 0], [1, 0, 0], [0, 0, -1]]),
    ('L', [[-1, 0, 0], [0, 0, 1], [0, -1, 0]]),
    ('B', [[0, 0, -1], [-1, 0, 0], [0, -1, 0]]),
];

/// Three times the face index, plus 0 for a clockwise turn, 1 for a half turn or 2 for a
/// counterclockwise turn.
pub type Turn = u8;

/// A set of the 54 facelets, with one bit for each, ordered by face and then by row.
pub type FaceletMask = u64;

/// Returns the center of the facelet with this `index`.
pub fn point(index: usize) -> Point {
    let [normal, right, down] = FACES[index / 9].1;
    let row = index as i32 % 9 / 3 - 1;
    let column = index as i32 % 3 - 1;
    from_fn(|axis| 3 * normal[axis] + 2 * (column * right[axis] + row * down[axis]))
}

pub fn select_facelets(predicate: impl Fn(Point) -> bool) -> FaceletMask {
    (0..54).filter(|&index| predicate(point(index))).map(|index| 1 << index).sum()
}

/// For each facelet index, the current index of the sticker that started there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stickers(pub [u8; 54]);

impl Stickers {
    pub fn from_transform(transform: impl Fn(Point) -> Point) -> Self {
        let find_index =
            |moved| (0..54).position(|index| point(index) == moved).expect("a sticker");
        Self(from_fn(|index| find_index(transform(point(index))) as u8))
    }

    pub fn solved() -> Self {
        Self(from_fn(|index| index as u8))
    }

    pub fn turns() -> [Self; 18] {
        from_fn(|turn| Self::turn_layers(turn / 3, 2..=3).pow(turn as u32 % 3 + 1))
    }

    /// Returns the clockwise quarter turn of the stickers whose coordinate along the normal of
    /// `face` is in `heights`.
    pub fn turn_layers(face: usize, heights: RangeInclusive<i32>) -> Self {
        let [a, b, c] = FACES[face].1[0];
        Self::from_transform(|[x, y, z]| match a * x + b * y + c * z {
            height if heights.contains(&height) => {
                [a * height + y * c - z * b, b * height + z * a - x * c, c * height + x * b - y * a]
            }
            _ => [x, y, z],
        })
    }

    /// Returns the 48 rotations and reflections. The first 16 preserve the y axis, and the first 8
    /// preserve all three axes.
    pub fn symmetries() -> [Self; 48] {
        const AXES: [[usize; 3]; 6] =
            [[0, 1, 2], [2, 1, 0], [1, 2, 0], [1, 0, 2], [2, 0, 1], [0, 2, 1]];
        from_fn(|number| {
            let sign = |axis: usize| [1, -1][number >> axis & 1];
            Self::from_transform(|point| from_fn(|axis| sign(axis) * point[AXES[number / 8][axis]]))
        })
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.map(|index| next.0[usize::from(index)]))
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = *self;
        (0..).zip(self.0).for_each(|(from, to)| inverse.0[usize::from(to)] = from);
        inverse
    }

    pub fn pow(&self, exponent: u32) -> Self {
        match exponent {
            0 => Self::solved(),
            1 => *self,
            _ => self.then(self).pow(exponent / 2).then(&self.pow(exponent % 2)),
        }
    }

    /// Returns the cube rotated so that each center is at its initial position.
    pub fn restore_orientation(&self) -> Self {
        static SYMMETRIES: LazyLock<[Stickers; 48]> = LazyLock::new(Stickers::symmetries);
        let has_fixed_centers =
            |cube: &Self| (4..54).step_by(9).all(|index| usize::from(cube.0[index]) == index);
        let mut rotated = SYMMETRIES.iter().map(|symmetry| self.then(symmetry));
        rotated.find(has_fixed_centers).expect("turns move the centers rigidly")
    }

    /// Returns the conjugate by `symmetry`: the same position on a cube that is transformed and
    /// then recolored.
    pub fn conjugate_by(&self, symmetry: &Self) -> Self {
        let mut conjugate = *self;
        (symmetry.0.iter().zip(self.then(symmetry).0))
            .for_each(|(&from, to)| conjugate.0[usize::from(from)] = to);
        conjugate
    }

    /// Returns the image of the facelets in `mask` under this permutation.
    pub fn map_mask(&self, mask: FaceletMask) -> FaceletMask {
        self.0.iter().enumerate().map(|(from, to)| (mask >> from & 1) << to).sum()
    }
}
