//! The abstract problem of a pattern database for the 15-puzzle, which counts only the moves of a
//! subset of the tiles.
//!
//! Moves of the other tiles have zero cost, so a state records only which connected region of
//! unoccupied cells contains the blank.

use statewalk::{KnownGoals, Ranked, SearchProblem};

/// A set of cells, with one bit for each.
type Cells = u16;

/// The cell of each tile, four bits each, and in the bits above those the index of the blank's
/// region. A placement is its own rank, which leaves many gaps but makes a lookup a single load.
pub type Placement = u32;

#[derive(Clone, Debug)]
pub struct Pattern {
    tile_count: usize,
    goal: Placement,
    /// For each set of occupied cells, the connected regions of the remaining cells.
    regions: Vec<Vec<Cells>>,
    /// For each set of occupied cells, the region index of each cell, four bits each.
    region_indices: Vec<u64>,
    rank_count: u64,
}

/// Returns `cells` together with their adjacent cells.
fn add_neighbors(cells: Cells) -> Cells {
    cells | cells << 4 | cells >> 4 | cells << 1 & 0xeeee | cells >> 1 & 0x7777
}

/// Returns the connected regions of `free`. The largest is first, which keeps most lookups in one
/// part of the table.
fn find_regions(mut free: Cells) -> Vec<Cells> {
    let mut regions = Vec::new();
    while free != 0 {
        let seed = 1 << free.trailing_zeros();
        regions.push((0..16).fold(seed, |region, _| add_neighbors(region) & free));
        free &= !regions[regions.len() - 1];
    }
    regions.sort_by_key(|region| region.count_zeros());
    regions
}

impl Pattern {
    /// Creates the pattern of up to six tiles with these `goal_cells`.
    pub fn new(goal_cells: &[u8], blank_goal_cell: usize) -> Self {
        let tile_count = goal_cells.len();
        let has_tile_count = |occupied: Cells| occupied.count_ones() as usize == tile_count;
        let list_regions =
            |occupied| if has_tile_count(occupied) { find_regions(!occupied) } else { vec![] };
        let regions = Vec::from_iter((0..=Cells::MAX).map(list_regions));
        let pack_region_indices = |regions: &Vec<Cells>| {
            let find_region = |cell: u64| regions.iter().position(|region| region >> cell & 1 == 1);
            (0..16).map(|cell| (find_region(cell).unwrap_or(0) as u64) << (4 * cell)).sum()
        };
        let region_indices = regions.iter().map(pack_region_indices).collect();
        let rank_count =
            (regions.iter().map(Vec::len).max().unwrap_or(0) as u64) << (4 * tile_count);
        let pattern = Self { tile_count, goal: 0, regions, region_indices, rank_count };
        let tile_cells =
            goal_cells.iter().rfold(0, |tile_cells, &cell| tile_cells << 4 | u32::from(cell));
        Self { goal: pattern.placement(tile_cells, blank_goal_cell), ..pattern }
    }

    /// Returns the state with the tiles at the first `tile_count` nibbles of `tile_cells`, and the
    /// blank at cell `blank`.
    #[inline(always)]
    pub fn placement(&self, tile_cells: u32, blank: usize) -> Placement {
        self.with_region(tile_cells, self.occupied_cells(tile_cells), blank)
    }

    #[inline(always)]
    fn with_region(&self, tile_cells: u32, occupied: Cells, blank: usize) -> Placement {
        let region = (self.region_indices[usize::from(occupied)] >> (4 * blank) & 15) as u32;
        (tile_cells % (1 << (4 * self.tile_count))) | region << (4 * self.tile_count)
    }

    /// Returns the cells that the tiles occupy. A pattern of fewer than six tiles is padded with
    /// copies of the first, so that the loop has a fixed length.
    #[inline(always)]
    fn occupied_cells(&self, tile_cells: u32) -> Cells {
        let padded_cells = (tile_cells % (1 << (4 * self.tile_count)))
            | (tile_cells % 16 * 0x11_1111) << (4 * self.tile_count);
        (0..6).fold(0, |cells, tile| cells | 1 << (padded_cells >> (4 * tile) & 15))
    }
}

impl SearchProblem for Pattern {
    type State = Placement;
    type Move = ();
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, &tile_cells: &Placement, mut emit: impl FnMut((), Placement)) {
        let occupied = self.occupied_cells(tile_cells);
        let blank_region =
            self.regions[usize::from(occupied)][tile_cells as usize >> (4 * self.tile_count)];
        let cell = |tile: u32| tile_cells >> (4 * tile) & 15;
        // A single loop over the targets of all tiles has only one exit branch to mispredict.
        let find_targets =
            |tile| u128::from(add_neighbors(1 << cell(tile)) & blank_region) << (16 * tile);
        let mut targets: u128 = (0..self.tile_count as u32).map(find_targets).sum();
        while targets != 0 {
            let tile = targets.trailing_zeros() / 16;
            let to = targets.trailing_zeros() % 16;
            let from = cell(tile);
            let moved = tile_cells ^ (cell(tile) ^ to) << (4 * tile);
            emit((), self.with_region(moved, occupied ^ 1 << from ^ 1 << to, from as usize));
            targets &= targets - 1;
        }
    }

    fn is_goal(&self, &placement: &Placement) -> bool {
        placement == self.goal
    }
}

impl KnownGoals for Pattern {
    fn goals(&self) -> impl IntoIterator<Item = Placement> {
        [self.goal]
    }
}

impl Ranked for Pattern {
    fn rank_count(&self) -> u64 {
        self.rank_count
    }

    fn rank(&self, &placement: &Placement) -> u64 {
        placement.into()
    }

    fn unrank(&self, rank: u64) -> Placement {
        rank as Placement
    }
}
