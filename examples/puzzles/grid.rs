//! A maze on a grid, with steps up, left, right and down.

use statewalk::{Ranked, SearchProblem};

/// The row-major index of a cell in the grid padded with a border of walls. The border makes a
/// bounds check on each step unnecessary.
pub type Cell = u32;

#[derive(Clone, Debug)]
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
    open: Vec<bool>,
}

impl Grid {
    /// Creates a grid by calling `is_open` with each zero-based row and column, in row-major order.
    pub fn new(rows: u32, columns: u32, mut is_open: impl FnMut(u32, u32) -> bool) -> Self {
        let open = vec![false; (rows as usize + 2) * (columns as usize + 2)];
        let mut grid = Self { rows, columns, open };
        for row in 0..rows {
            for column in 0..columns {
                let cell = grid.cell(row, column);
                grid.open[cell as usize] = is_open(row, column);
            }
        }
        grid
    }

    /// Returns the difference between the indices of vertically adjacent cells.
    pub fn stride(&self) -> u32 {
        self.columns + 2
    }

    pub fn cell(&self, row: u32, column: u32) -> Cell {
        (row + 1) * self.stride() + column + 1
    }

    /// Returns the row and the column of `cell`.
    pub fn get_coordinates(&self, cell: Cell) -> (u32, u32) {
        (cell / self.stride() - 1, cell % self.stride() - 1)
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.open[cell as usize]
    }

    /// Returns the absolute differences between the rows and between the columns of `a` and `b`.
    #[inline]
    pub fn offset(&self, a: Cell, b: Cell) -> [u64; 2] {
        let (a_row, a_column) = self.get_coordinates(a);
        let (b_row, b_column) = self.get_coordinates(b);
        [a_row.abs_diff(b_row).into(), a_column.abs_diff(b_column).into()]
    }
}

impl SearchProblem for Grid {
    type State = Cell;
    type Move = ();
    const REVERSIBLE: bool = true;
    const HAS_GOAL: bool = false;

    #[inline]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut((), Cell)) {
        for next in [cell - self.stride(), cell - 1, cell + 1, cell + self.stride()] {
            if self.is_open(next) {
                emit((), next);
            }
        }
    }

    fn is_goal(&self, _: &Cell) -> bool {
        false
    }
}

impl Ranked for Grid {
    fn rank_count(&self) -> u64 {
        self.open.len() as u64
    }

    fn rank(&self, &cell: &Cell) -> u64 {
        cell.into()
    }

    fn unrank(&self, rank: u64) -> Cell {
        rank as Cell
    }
}
