//! A grid with steps in eight directions. A diagonal step cannot cut the corner of a wall.

use std::ops::{Add, Mul};

use statewalk::{Cost, Ranked, SearchProblem, Weighted};

use super::grid::{Cell, Grid};

/// The lengths of a straight step and of a diagonal one.
pub const LENGTHS: [f64; 2] = [1.0, std::f64::consts::SQRT_2];

/// Those lengths as integers, whose ratio is within 2e-12 of √2. Equally long paths then tie exactly,
/// which saves A* many expansions.
pub const INTEGER_LENGTHS: [u64; 2] = [470_832, 665_857];

/// An eight-connected grid whose step lengths have type `L`.
#[derive(Clone, Debug)]
pub struct Octile<L = f64> {
    pub grid: Grid,
    lengths: [L; 2],
    /// For each direction, the offset of the cell index and the length of the step.
    directions: [(i32, L); 8],
    /// For each cell, a mask with one bit for each direction in which a step is legal.
    direction_masks: Vec<u8>,
}

impl<L: Copy + From<u32> + Add<Output = L> + Mul<Output = L>> Octile<L> {
    pub fn new(grid: Grid, lengths: [L; 2]) -> Self {
        Self::with_water(grid, lengths, |_| false)
    }

    /// Creates a grid in which water and land are both passable, but no step leads from one to the
    /// other.
    pub fn with_water(grid: Grid, lengths: [L; 2], is_water: impl Fn(Cell) -> bool) -> Self {
        let down = grid.stride() as i32;
        let steps = [
            (-down, 0),
            (0, -1),
            (0, 1),
            (down, 0),
            (-down, -1),
            (-down, 1),
            (down, -1),
            (down, 1),
        ];
        let compute_mask = |cell: Cell| {
            let is_open = |offset| {
                let other = cell.wrapping_add_signed(offset);
                grid.is_open(other) && is_water(other) == is_water(cell)
            };
            let is_legal = |(y, x)| is_open(0) && is_open(y) && is_open(x) && is_open(y + x);
            steps.into_iter().rfold(0, |mask, step| mask << 1 | u8::from(is_legal(step)))
        };
        let direction_masks = (0..grid.rank_count() as Cell).map(compute_mask).collect();
        let directions = steps.map(|(y, x)| (y + x, lengths[usize::from(y != 0 && x != 0)]));
        Self { grid, lengths, directions, direction_masks }
    }

    /// Returns the octile distance, which is the length of a shortest path if there are no walls.
    /// It is an admissible heuristic.
    #[inline]
    pub fn compute_octile_distance(&self, from: Cell, to: Cell) -> L {
        let [rows, columns] = self.grid.offset(from, to).map(|steps| steps as u32);
        L::from(rows.abs_diff(columns)) * self.lengths[0]
            + L::from(rows.min(columns)) * self.lengths[1]
    }
}

impl<L: Copy> SearchProblem for Octile<L> {
    type State = Cell;
    /// The length of the step.
    type Move = L;
    const REVERSIBLE: bool = true;
    const HAS_GOAL: bool = false;

    #[inline]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut(L, Cell)) {
        let mut mask = self.direction_masks[cell as usize];
        while mask != 0 {
            let (offset, length) = self.directions[mask.trailing_zeros() as usize];
            emit(length, cell.wrapping_add_signed(offset));
            mask &= mask - 1;
        }
    }

    fn is_goal(&self, _: &Cell) -> bool {
        false
    }
}

impl<L: Cost> Weighted for Octile<L> {
    type Cost = L;

    fn cost(&self, _: &Cell, &length: &L, _: &Cell) -> L {
        length
    }
}

impl<L: Copy> Ranked for Octile<L> {
    fn rank_count(&self) -> u64 {
        self.grid.rank_count()
    }

    fn rank(&self, cell: &Cell) -> u64 {
        self.grid.rank(cell)
    }

    fn unrank(&self, rank: u64) -> Cell {
        self.grid.unrank(rank)
    }
}
