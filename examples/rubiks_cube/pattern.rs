//! Michael Reid's pattern database, which stores the number of turns needed to orient all corners
//! and edges and to move four given edges into the slice between U and D. Sixteen symmetries reduce
//! it to 141 million entries.

use statewalk::rank::Classes;
use statewalk::{Dense, GoalTable, KnownGoals, Ranked, SearchProblem};

use crate::coordinates::{Coordinate, Cube, View};
use crate::stickers::{FaceletMask, Stickers};

const FLIP_COUNT: u32 = 2048;

/// The abstract problem. A state is the edge coordinate, `slice * FLIP_COUNT + flip`, and the
/// corner twist.
pub struct Pattern<'a> {
    cube: &'a Cube,
    classes: Classes,
    /// Without the twist, the table is 2,187 times smaller.
    has_twist: bool,
}

impl<'a> Pattern<'a> {
    pub fn new(cube: &'a Cube, has_twist: bool) -> Self {
        let [twists, flips, slices, ..] = &cube.coordinates;
        let symmetries = Stickers::symmetries();
        let get_mask = |coordinate: &Coordinate, index: u32| coordinate.masks[index as usize][0];
        let transform = |coordinate: &Coordinate, mask: FaceletMask, symmetry: usize| {
            u32::from(coordinate.indices[&[symmetries[symmetry].map_mask(mask), 0, 0]])
        };
        let edges = |edges: u32, symmetry: usize| {
            let slice = get_mask(slices, edges / FLIP_COUNT);
            let flip = get_mask(flips, edges % FLIP_COUNT);
            // A symmetry that maps F and B to R and L marks the other sticker of each slice edge.
            let flip = if symmetry < 8 { flip } else { flip ^ slice };
            transform(slices, slice, symmetry) * FLIP_COUNT + transform(flips, flip, symmetry)
        };
        let twist = |twist, symmetry| transform(twists, get_mask(twists, twist), symmetry);
        let counts = [slices.masks.len() as u32 * FLIP_COUNT, if has_twist { 2187 } else { 1 }];
        Self { cube, classes: Classes::new(16, counts, edges, twist), has_twist }
    }

    #[inline(always)]
    fn encode_state(&self, twist: u16, flip: u16, slice: u16) -> [u32; 2] {
        [
            u32::from(slice) * FLIP_COUNT + u32::from(flip),
            u32::from(twist) * u32::from(self.has_twist),
        ]
    }
}

impl SearchProblem for Pattern<'_> {
    type State = [u32; 2];
    type Move = ();
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, &[edges, twist]: &[u32; 2], mut emit: impl FnMut((), [u32; 2])) {
        let row = |part: usize, index: u32| &self.cube.coordinates[part].move_table[index as usize];
        let twists = row(0, twist);
        let flips = row(1, edges % FLIP_COUNT);
        let slices = row(2, edges / FLIP_COUNT);
        for turn in 0..18 {
            emit((), self.encode_state(twists[turn], flips[turn], slices[turn]));
        }
    }

    fn is_goal(&self, state: &[u32; 2]) -> bool {
        *state == [0, 0]
    }

    #[inline]
    fn representative(&self, &state: &[u32; 2]) -> Option<[u32; 2]> {
        Some(self.classes.representative(state))
    }
}

impl KnownGoals for Pattern<'_> {
    fn goals(&self) -> impl IntoIterator<Item = [u32; 2]> {
        [[0, 0]]
    }
}

impl Ranked for Pattern<'_> {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        self.classes.count()
    }

    #[inline]
    fn rank(&self, &state: &[u32; 2]) -> u64 {
        self.classes.rank(state)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> [u32; 2] {
        self.classes.unrank(rank)
    }
}

/// Returns the maximum of the table's distances along the three axes, plus one if all three are
/// equal and nonzero. The increment is admissible because the last turn of any solution leaves one
/// axis's pattern unchanged.
#[inline(always)]
pub fn heuristic(table: &GoalTable<&Pattern<'_>, Dense>, views: &[View; 3]) -> u64 {
    let pattern = *table.problem();
    let mut distances = [0; 3];
    for (distance, &[twist, flip, slice, ..]) in distances.iter_mut().zip(views) {
        let rank = pattern.classes.rank_of_class(pattern.encode_state(twist, flip, slice));
        *distance = table.distance_by_rank(rank).unwrap_or(0);
    }
    let [a, b, c] = distances;
    a.max(b).max(c) + u64::from((a == b) & (b == c) & (a > 0))
}
