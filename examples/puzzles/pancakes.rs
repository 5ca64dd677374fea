//! Sorts a stack of up to 16 pancakes by reversing its top part.

use statewalk::rank::Permutations;
use statewalk::{KnownGoals, Ranked, SearchProblem};

/// The goal position of each pancake, four bits each, from the bottom up. In this order most flips
/// change only the last digits of the rank, so neighbors are close together in memory.
pub type Stack = u64;

#[derive(Clone, Debug)]
pub struct Pancakes {
    count: u32,
    permutations: Permutations,
}

impl Pancakes {
    pub fn new(count: u32) -> Self {
        assert!((1..=16).contains(&count));
        Self { count, permutations: Permutations::new(count as usize) }
    }

    pub fn sorted(&self) -> Stack {
        0xfedc_ba98_7654_3210 & u64::MAX >> (64 - 4 * self.count)
    }
}

impl SearchProblem for Pancakes {
    type State = Stack;
    /// The number of pancakes that are flipped.
    type Move = u32;
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, &stack: &Stack, mut emit: impl FnMut(u32, Stack)) {
        let low_nibbles = 0x0f0f_0f0f_0f0f_0f0f;
        let bits = 4 * self.count;
        let reversed =
            ((stack & low_nibbles) << 4 | stack >> 4 & low_nibbles).swap_bytes() >> (64 - bits);
        for flipped in 2..self.count + 1 {
            let kept_bits = bits - 4 * flipped;
            let top = reversed << kept_bits & u64::MAX >> (64 - bits);
            emit(flipped, stack & ((1 << kept_bits) - 1) | top);
        }
    }

    fn is_goal(&self, &stack: &Stack) -> bool {
        stack == self.sorted()
    }
}

impl KnownGoals for Pancakes {
    fn goals(&self) -> impl IntoIterator<Item = Stack> {
        [self.sorted()]
    }
}

impl Ranked for Pancakes {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        self.permutations.count()
    }

    #[inline]
    fn rank(&self, &stack: &Stack) -> u64 {
        self.permutations.rank_packed(stack)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Stack {
        self.permutations.unrank_packed(rank)
    }
}
