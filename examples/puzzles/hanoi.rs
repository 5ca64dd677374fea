//! The Towers of Hanoi with four pegs and up to 31 discs.

use statewalk::{Ranked, SearchProblem};

/// The peg of each disc, two bits each, with the smallest disc in the lowest bits.
pub type Pegs = u64;

#[derive(Clone, Copy, Debug)]
pub struct Hanoi {
    discs: u32,
}

impl Hanoi {
    /// The state with every disc on peg 0.
    pub const START: Pegs = 0;

    pub fn new(discs: u32) -> Self {
        assert!((1..=31).contains(&discs));
        Self { discs }
    }

    /// Returns the state with every disc on peg 1, which is also the mask of each disc's low bit.
    fn goal(&self) -> Pegs {
        (self.rank_count() - 1) / 3
    }
}

impl SearchProblem for Hanoi {
    type State = Pegs;
    type Move = ();
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, &pegs: &Pegs, mut emit: impl FnMut((), Pegs)) {
        let low_bits = self.goal();
        let low = pegs & low_bits;
        let high = pegs >> 1 & low_bits;
        // For each peg, a mask with one bit for each disc on it.
        let discs_on_peg = [low_bits & !low & !high, low & !high, !low & high, low & high];
        // The only move between two pegs is that of the smallest disc on either.
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let discs = discs_on_peg[a] | discs_on_peg[b];
            if discs != 0 {
                emit((), pegs ^ (discs.isolate_lowest_one() * (a ^ b) as u64));
            }
        }
    }

    fn is_goal(&self, &pegs: &Pegs) -> bool {
        pegs == self.goal()
    }
}

impl Ranked for Hanoi {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        1 << (2 * self.discs)
    }

    fn rank(&self, &pegs: &Pegs) -> u64 {
        pegs
    }

    fn unrank(&self, rank: u64) -> Pegs {
        rank
    }
}
