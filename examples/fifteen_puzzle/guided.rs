//! The 15-puzzle with additive pattern databases as its heuristic.
//!
//! The patterns are disjoint, so the sum of their distances is admissible. If a reflection of the
//! board fixes the blank's goal cell, the same tables give a second sum, and the heuristic value is
//! the maximum of the two.

use std::array::from_fn;
use std::hint::select_unpredictable;

use statewalk::{Dense, GoalTable, SearchProblem};

use crate::puzzles::patterns::{Pattern, Placement};
use crate::puzzles::tiles::{Board, Tiles};

/// The goal cells of each pattern, for a goal with the blank in the top left corner.
pub type Partition = [&'static [u8]; 3];

/// A board, with the placement of each pattern in each of two views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub board: Board,
    placements: [[Placement; 3]; 2],
}

/// A rotation or reflection of the board that maps the blank's goal cell to cell 0, 1 or 5.
#[derive(Clone, Copy)]
struct View {
    /// The image of each cell.
    cells: [usize; 16],
    /// For each tile, the index of its pattern and its bit offset in that pattern's placement.
    slots: [(usize, usize); 16],
}

/// Returns the eight symmetries of the board, each as the image of every cell.
fn symmetries() -> impl Iterator<Item = [usize; 16]> {
    let flips = [0, 3, 12, 15].into_iter();
    flips.flat_map(|flip| {
        let flipped: [usize; 16] = std::array::from_fn(|cell| cell ^ flip);
        [flipped, flipped.map(|cell| cell % 4 * 4 + cell / 4)]
    })
}

/// Returns the blank's goal cell and the goal cells of each pattern, in the orientation of the
/// tables.
pub fn compute_goal_cells(goal: Board, partition: Partition) -> (usize, [Vec<u8>; 3]) {
    let blank = symmetries().map(|cells| cells[goal.blank()]).min().unwrap_or_default();
    let swap_in_corner =
        |&goal_cell: &u8| if usize::from(goal_cell) == blank { 0 } else { goal_cell };
    (blank, partition.map(|goal_cells| goal_cells.iter().map(swap_in_corner).collect()))
}

/// The 15-puzzle with states that update their pattern placements incrementally.
pub struct PatternPuzzle<'a> {
    tiles: &'a Tiles,
    views: [View; 2],
    tables: [GoalTable<Pattern, Dense>; 3],
}

impl<'a> PatternPuzzle<'a> {
    /// `tables` must be the tables of the patterns that [`compute_goal_cells`] returns.
    pub fn new(
        tiles: &'a Tiles,
        partition: Partition,
        tables: [GoalTable<Pattern, Dense>; 3],
    ) -> Self {
        let (blank, patterns) = compute_goal_cells(tiles.goal, partition);
        let find_slot = |goal_cell: usize| {
            let find_index =
                |pattern: usize| patterns[pattern].iter().position(|&cell| cell == goal_cell as u8);
            (0..3).find_map(|pattern| Some((pattern, 4 * find_index(pattern)?))).unwrap_or_default()
        };
        let view = |cells: [usize; 16]| {
            let mut slots = [(0, 0); 16];
            (0..16).for_each(|cell| slots[tiles.goal.tile(cell)] = find_slot(cells[cell]));
            View { cells, slots }
        };
        let matching_symmetries = symmetries().filter(|cells| cells[tiles.goal.blank()] == blank);
        let views = Vec::from_iter(matching_symmetries.map(view));
        Self { tiles, views: [views[0], views[views.len() - 1]], tables }
    }

    pub fn encode_position(&self, board: Board) -> Position {
        let placements = self.views.map(|View { cells, slots }| {
            let mut tile_cells = [0; 3];
            for cell in (0..16).filter(|&cell| cell != board.blank()) {
                let (pattern, shift) = slots[board.tile(cell)];
                tile_cells[pattern] |= (cells[cell] as u32) << shift;
            }
            from_fn(|n| self.tables[n].problem().placement(tile_cells[n], cells[board.blank()]))
        });
        Position { board, placements }
    }

    #[inline(always)]
    pub fn heuristic(&self, position: &Position) -> u64 {
        let mut sums = [0; 2];
        for (sum, placements) in sums.iter_mut().zip(position.placements) {
            for (table, placement) in self.tables.iter().zip(placements) {
                *sum += table.distance_by_rank(placement.into()).unwrap_or(0);
            }
        }
        sums[0].max(sums[1])
    }
}

impl SearchProblem for PatternPuzzle<'_> {
    type State = Position;
    type Move = char;

    #[inline]
    fn successors(&self, position: &Position, mut emit: impl FnMut(char, Position)) {
        let board = position.board;
        let blank = position.board.blank();
        for &(direction, cell) in &self.tiles.exits[blank] {
            let mut placements = [[0; 3]; 2];
            for (view_index, View { cells, slots }) in self.views.iter().enumerate() {
                let old = &position.placements[view_index];
                let (pattern, shift) = slots[board.tile(cell)];
                let tile_cells = old[pattern] ^ ((cells[cell] ^ cells[blank]) as u32) << shift;
                let moved = self.tables[pattern].problem().placement(tile_cells, cells[cell]);
                placements[view_index] =
                    from_fn(|n| select_unpredictable(n == pattern, moved, old[n]));
            }
            emit(direction, Position { board: board.swap(blank, cell), placements });
        }
    }

    fn is_goal(&self, position: &Position) -> bool {
        position.board == self.tiles.goal
    }
}

/// Returns whether `next` undoes `last`, which no shortest solution does.
pub fn is_redundant(&last: &char, &next: &char) -> bool {
    let is_vertical = |direction| (direction == 'u') | (direction == 'd');
    (is_vertical(last) == is_vertical(next)) & (last != next)
}
