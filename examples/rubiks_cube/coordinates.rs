//! The cube as a few small coordinates, each of which a turn updates with one table lookup.

use std::array::from_fn;

use rustc_hash::FxHashMap;
use statewalk::{Error, SearchProblem, bfs_all, from_fn as problem_from_fn};

use crate::stickers::{FaceletMask, Point, Stickers, Turn, select_facelets};

/// Up to three sets of stickers. The stickers within a set are indistinguishable.
pub type MarkedFacelets = [FaceletMask; 3];

/// Assigns an index to each reachable arrangement of some marked stickers. The solved arrangement
/// has index 0.
pub struct Coordinate {
    pub masks: Vec<MarkedFacelets>,
    pub indices: FxHashMap<MarkedFacelets, u16>,
    pub move_table: Vec<[u16; 18]>,
}

impl Coordinate {
    pub fn new(solved: MarkedFacelets) -> Result<Self, Error> {
        let turns = Stickers::turns();
        let moves =
            |masks: &MarkedFacelets| turns.map(|turn| masks.map(|mask| turn.map_mask(mask)));
        let masks =
            Vec::from_iter(bfs_all(problem_from_fn(moves), solved)?.iter().map(|(masks, _)| masks));
        let indices = FxHashMap::from_iter(masks.iter().copied().zip(0..));
        let move_table =
            masks.iter().map(|masks| moves(masks).map(|next| indices[&next])).collect();
        Ok(Self { masks, indices, move_table })
    }
}

/// The corner twists, the edge flips, and the positions of the four edges between U and D. The last
/// two coordinates track three of those edges and three corners individually, which is needed for
/// the goal test.
pub type View = [u16; 5];

/// A state is the cube's [`View`] along each of its three axes.
pub struct Cube {
    pub coordinates: [Coordinate; 5],
    /// The conjugate of each turn by the symmetry of each axis.
    conjugate_turns: [[u8; 3]; 18],
    axis_symmetries: [Stickers; 3],
}

impl Cube {
    pub const SOLVED: [View; 3] = [[0; 5]; 3];

    pub fn new() -> Result<Self, Error> {
        let select_set = |predicate: fn([u32; 3]) -> bool| {
            [select_facelets(|point| predicate(point.map(i32::unsigned_abs))), 0, 0]
        };
        let piece = |corner: Point| select_facelets(|point| point.map(i32::signum) == corner);
        let coordinates = [
            Coordinate::new(select_set(|point| point == [2, 3, 2]))?,
            Coordinate::new(select_set(|point| {
                matches!(point, [2, 3, 0] | [0, 3, 2] | [2, 0, 3])
            }))?,
            Coordinate::new(select_set(|point| matches!(point, [2, 0, 3] | [3, 0, 2])))?,
            Coordinate::new([[1, 0, 1], [-1, 0, 1], [1, 0, -1]].map(piece))?,
            Coordinate::new([[1, 1, 1], [-1, 1, 1], [-1, 1, -1]].map(piece))?,
        ];
        let turns = Stickers::turns();
        let symmetries = Stickers::symmetries();
        let find_turn = |conjugate| {
            turns
                .iter()
                .position(|turn| *turn == conjugate)
                .expect("the conjugate of a turn is a turn") as u8
        };
        let axis_symmetries = from_fn(|axis| symmetries[16 * axis]);
        let conjugate_turns =
            turns.map(|turn| axis_symmetries.map(|axis| find_turn(turn.conjugate_by(&axis))));
        Ok(Self { coordinates, conjugate_turns, axis_symmetries })
    }

    /// Returns the state of a solvable `cube` whose centers are at their initial positions.
    pub fn encode_state(&self, cube: &Stickers) -> [View; 3] {
        self.axis_symmetries.map(|symmetry| {
            let conjugate = cube.conjugate_by(&symmetry);
            self.coordinates.each_ref().map(|coordinate| {
                coordinate.indices[&coordinate.masks[0].map(|mask| conjugate.map_mask(mask))]
            })
        })
    }

    #[inline(always)]
    fn apply_turn(&self, views: &[View; 3], turn: Turn) -> [View; 3] {
        from_fn(|axis| {
            let conjugate = usize::from(self.conjugate_turns[usize::from(turn)][axis]);
            from_fn(|part| {
                self.coordinates[part].move_table[usize::from(views[axis][part])][conjugate]
            })
        })
    }
}

impl SearchProblem for Cube {
    type State = [View; 3];
    type Move = Turn;

    #[inline]
    fn successors(&self, views: &[View; 3], mut emit: impl FnMut(Turn, [View; 3])) {
        for turn in 0..18 {
            emit(turn, self.apply_turn(views, turn));
        }
    }

    fn is_goal(&self, views: &[View; 3]) -> bool {
        *views == Self::SOLVED
    }
}

/// Returns whether `next` is redundant after `last`. Two turns of one face equal at most one turn,
/// and turns of opposite faces commute, so only one of their orders is kept.
pub fn is_redundant(&last: &Turn, &next: &Turn) -> bool {
    (last / 3 == next / 3) | (last / 3 == next / 3 + 3)
}
