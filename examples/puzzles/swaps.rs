//! Turns one word into another by swapping adjacent letters.

use statewalk::{KnownGoals, SearchProblem};

#[derive(Clone, Debug)]
pub struct Swaps<Letter> {
    pub goal: Vec<Letter>,
}

impl<Letter: Clone + Eq> SearchProblem for Swaps<Letter> {
    type State = Vec<Letter>;
    /// The index of the first of the two swapped letters.
    type Move = usize;
    const REVERSIBLE: bool = true;

    #[inline]
    fn successors(&self, word: &Vec<Letter>, mut emit: impl FnMut(usize, Vec<Letter>)) {
        for second in 1..word.len() {
            if word[second - 1] != word[second] {
                let mut swapped = word.clone();
                swapped.swap(second - 1, second);
                emit(second - 1, swapped);
            }
        }
    }

    fn is_goal(&self, word: &Vec<Letter>) -> bool {
        *word == self.goal
    }
}

impl<Letter: Clone + Eq> KnownGoals for Swaps<Letter> {
    fn goals(&self) -> impl IntoIterator<Item = Vec<Letter>> {
        [self.goal.clone()]
    }
}
