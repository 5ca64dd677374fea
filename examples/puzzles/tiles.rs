//! Sliding-tile puzzles on any board of up to 16 cells, such as the 8-puzzle and the 15-puzzle.

use statewalk::rank::Permutations;
use statewalk::{KnownGoals, Ranked, SearchProblem, Weighted};

/// The tile on each cell, four bits each, row by row from the lowest bits. The blank is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board(pub u64);

/// A word with the value 1 in each four-bit cell.
const ONES: u64 = 0x1111_1111_1111_1111;

impl Board {
    pub fn new(tiles: &[u8]) -> Self {
        Self(tiles.iter().rfold(0, |board, &tile| board << 4 | u64::from(tile)))
    }

    /// Returns the board with the tiles in ascending order and the blank last.
    pub fn ordered(cells: usize) -> Self {
        Self::new(&(1..cells as u8).collect::<Vec<u8>>())
    }

    pub fn tile(self, cell: usize) -> usize {
        (self.0 >> (4 * cell) & 15) as usize
    }

    /// Returns the index of the first cell that holds 0.
    pub fn blank(self) -> usize {
        (self.0.wrapping_sub(ONES) & !self.0 & ONES << 3).trailing_zeros() as usize / 4
    }

    pub fn swap(self, a: usize, b: usize) -> Self {
        let difference = (self.tile(a) ^ self.tile(b)) as u64;
        Self(self.0 ^ difference << (4 * a) ^ difference << (4 * b))
    }
}

#[derive(Clone, Debug)]
pub struct Tiles {
    pub columns: usize,
    pub goal: Board,
    /// For each cell, the moves of the blank from it: a direction (`u`, `d`, `l`, `r`) and a target
    /// cell.
    pub exits: Vec<Vec<(char, usize)>>,
    /// The ranking of the permutations of the tiles, without the blank.
    permutations: Permutations,
    goal_parity: bool,
}

impl Tiles {
    pub fn new(rows: usize, columns: usize, goal: Board) -> Self {
        assert!(rows >= 2 && columns >= 2 && rows * columns <= 16);
        let list_blank_moves = |cell: usize| {
            let row = cell / columns;
            let column = cell % columns;
            let up = (row > 0).then(|| ('u', cell - columns));
            let down = (row + 1 < rows).then(|| ('d', cell + columns));
            let left = (column > 0).then(|| ('l', cell - 1));
            let right = (column + 1 < columns).then(|| ('r', cell + 1));
            [up, down, left, right].into_iter().flatten().collect()
        };
        let exits = (0..rows * columns).map(list_blank_moves).collect();
        let permutations = Permutations::new(rows * columns - 1);
        let tiles = Self { columns, goal, exits, permutations, goal_parity: false };
        Self { goal_parity: tiles.parity(tiles.decompose(goal)), ..tiles }
    }

    /// Creates the puzzle whose goal has the tiles in ascending order and the blank last.
    pub fn ordered(rows: usize, columns: usize) -> Self {
        Self::new(rows, columns, Board::ordered(rows * columns))
    }

    pub fn cells(&self) -> usize {
        self.exits.len()
    }

    pub fn is_solvable(&self, board: Board) -> bool {
        self.parity(self.decompose(board)) == self.goal_parity
    }

    /// Returns the Manhattan heuristic: the sum over all tiles of the row and column distances to
    /// their goal cells.
    pub fn manhattan(&self) -> impl Fn(&Board) -> u64 + Copy + use<> {
        // For each pair of cells and each pair of tiles on them, the sum of the two tiles'
        // distances.
        let mut pair_distances = [[0; 256]; 8];
        for (cell, goal_cell) in
            (0..self.cells()).flat_map(|a| (0..self.cells()).map(move |b| (a, b)))
        {
            let rows = (cell / self.columns).abs_diff(goal_cell / self.columns);
            let columns = (cell % self.columns).abs_diff(goal_cell % self.columns);
            for (tiles, sum) in (0..).zip(&mut pair_distances[cell / 2]) {
                let tile = Board(tiles).tile(cell % 2);
                if tile != 0 && tile == self.goal.tile(goal_cell) {
                    *sum += (rows + columns) as u8;
                }
            }
        }
        move |board| {
            let distances = board.0.to_le_bytes().into_iter().zip(&pair_distances);
            distances.map(|(tiles, sums)| u64::from(sums[usize::from(tiles)])).sum()
        }
    }

    /// Returns the rank of the tiles' permutation, and the blank's cell.
    #[inline]
    fn decompose(&self, board: Board) -> (u64, usize) {
        let blank = board.blank();
        let before_blank_mask = (1 << (4 * blank)) - 1;
        let tiles = board.0 & before_blank_mask | board.0 >> 4 & !before_blank_mask;
        (self.permutations.rank_packed(tiles.wrapping_sub(ONES)), blank)
    }

    /// Returns the invariant that no move changes: the parity of the permutation, plus the blank's
    /// row if the width is even.
    #[inline]
    fn parity(&self, (permutation_rank, blank): (u64, usize)) -> bool {
        // The number of inversions is the sum of the digits of the rank in the factorial base. The
        // sum of these quotients has the same parity.
        let even_factorials = [1, 2, 24, 720, 40_320, 3_628_800, 479_001_600, 87_178_291_200];
        let sum: u64 = even_factorials.iter().map(|factorial| permutation_rank / factorial).sum();
        let row = if self.columns.is_multiple_of(2) { blank / self.columns } else { 0 };
        (sum + row as u64) % 2 == 1
    }
}

impl SearchProblem for Tiles {
    type State = Board;
    /// The direction in which the blank moves.
    type Move = char;
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, board: &Board, mut emit: impl FnMut(char, Board)) {
        let blank = board.blank();
        for &(direction, cell) in &self.exits[blank] {
            emit(direction, board.swap(blank, cell));
        }
    }

    fn is_goal(&self, board: &Board) -> bool {
        *board == self.goal
    }
}

impl Weighted for Tiles {
    type Cost = u64;

    fn cost(&self, _: &Board, _: &char, _: &Board) -> u64 {
        1
    }
}

impl KnownGoals for Tiles {
    fn goals(&self) -> impl IntoIterator<Item = Board> {
        [self.goal]
    }
}

/// Ranks the solvable half of the boards. The permutations with ranks `2i` and `2i + 1` differ by a
/// swap of the last two tiles, so for each position of the blank exactly one of them is solvable.
impl Ranked for Tiles {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        self.permutations.count() / 2 * self.cells() as u64
    }

    #[inline]
    fn rank(&self, &board: &Board) -> u64 {
        let (permutation_rank, blank) = self.decompose(board);
        permutation_rank / 2 * self.cells() as u64 + blank as u64
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Board {
        let cells = self.cells() as u64;
        let even_rank = rank / cells * 2;
        let blank = (rank % cells) as usize;
        let permutation_rank =
            even_rank + u64::from(self.parity((even_rank, blank)) != self.goal_parity);
        let tiles = self.permutations.unrank_packed(permutation_rank) + (ONES >> (68 - 4 * cells));
        let before_blank_mask = (1 << (4 * blank)) - 1;
        Board(tiles & before_blank_mask | (tiles & !before_blank_mask) << 4)
    }
}
