//! The 2x2x2 cube in the half-turn metric, with the down-back-left corner fixed.

use statewalk::rank::{MixedRadix, Permutations};
use statewalk::{Ranked, SearchProblem};

/// The rank of the permutation of the seven movable corners, and the rank of their twists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corners {
    permutation: u16,
    twists: u16,
}

const PERMUTATIONS: Permutations = Permutations::new(7);
/// The twists sum to 0 modulo 3, so six of them determine the seventh.
const TWISTS: MixedRadix<6> = MixedRadix::new([3; 6]);

/// For a quarter turn of the up, right and front faces, the source position of each corner and the
/// twist added to it. The corners are URF, UFL, ULB, UBR, DFR, DLF and DRB.
const FACES: [([usize; 7], [u64; 7]); 3] = [
    ([3, 0, 1, 2, 4, 5, 6], [0, 0, 0, 0, 0, 0, 0]),
    ([4, 1, 2, 0, 6, 5, 3], [2, 0, 0, 1, 1, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6], [1, 2, 0, 0, 2, 1, 0]),
];

/// Move tables that map each permutation rank and each twist rank to its result under the nine
/// turns.
#[derive(Clone, Debug)]
pub struct Cube {
    permutations: Vec<[u16; 9]>,
    twists: Vec<[u16; 9]>,
}

/// Applies each face's `quarter_turn` once, twice and three times to each rank in `0..count`.
fn build_move_table(count: u64, quarter_turn: impl Fn(u64, usize) -> u64) -> Vec<[u16; 9]> {
    let apply_turn =
        |rank, turn: usize| (0..=turn % 3).fold(rank, |n, _| quarter_turn(n, turn / 3));
    (0..count).map(|rank| std::array::from_fn(|turn| apply_turn(rank, turn) as u16)).collect()
}

impl Cube {
    pub const SOLVED: Corners = Corners { permutation: 0, twists: 0 };

    pub fn new() -> Self {
        let permutations = build_move_table(PERMUTATIONS.count(), |permutation, face| {
            let mut corners = [0; 7];
            PERMUTATIONS.unrank(permutation, &mut corners);
            PERMUTATIONS.rank(&FACES[face].0.map(|from| corners[from]))
        });
        let twists = build_move_table(TWISTS.count(), |twists, face| {
            let first_six = TWISTS.unrank(twists);
            let (from, twist_deltas) = FACES[face];
            let twist = |corner| {
                first_six.get(corner).copied().unwrap_or(12 - first_six.iter().sum::<u64>())
            };
            TWISTS.rank(std::array::from_fn(|corner| {
                (twist(from[corner]) + twist_deltas[corner]) % 3
            }))
        });
        Self { permutations, twists }
    }
}

impl SearchProblem for Cube {
    type State = Corners;
    /// An index into U, U2, U', R, R2, R', F, F2 and F'.
    type Move = usize;
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, cube: &Corners, mut emit: impl FnMut(usize, Corners)) {
        let permutations = self.permutations[usize::from(cube.permutation)];
        let twists = self.twists[usize::from(cube.twists)];
        for turn in 0..9 {
            emit(turn, Corners { permutation: permutations[turn], twists: twists[turn] });
        }
    }

    fn is_goal(&self, cube: &Corners) -> bool {
        *cube == Self::SOLVED
    }
}

impl Ranked for Cube {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        PERMUTATIONS.count() * TWISTS.count()
    }

    fn rank(&self, cube: &Corners) -> u64 {
        u64::from(cube.permutation) * TWISTS.count() + u64::from(cube.twists)
    }

    fn unrank(&self, rank: u64) -> Corners {
        Corners {
            permutation: (rank / TWISTS.count()) as u16,
            twists: (rank % TWISTS.count()) as u16,
        }
    }
}
