//! The adaptor that adds a dominance rule to a problem.

use core::hash::{Hash, Hasher};

use rustc_hash::FxBuildHasher;

use super::SearchProblem;
use crate::hash::short_hash;

adaptor! {
    /// A problem with a dominance rule; see [`SearchProblem::with_dominance`].
    WithDominance<P, F, D>(rule: (F, D))
}

impl<P: SearchProblem, K: Eq + Hash, F, D> SearchProblem for WithDominance<P, F, D>
where
    F: Fn(&P::State) -> K,
    D: Fn(&P::State, &P::State) -> bool,
{
    forward_problem!(P, self => &self.problem;
        types, successors, predecessors, goals, costs, symmetry, pruning, heap);
    const HAS_DOMINANCE: bool = true;

    #[inline]
    fn have_same_key(&self, a: &P::State, b: &P::State) -> bool {
        (self.rule.0)(a) == (self.rule.0)(b)
    }

    #[inline]
    fn hash_key(&self, state: &P::State, hasher: &mut impl Hasher) {
        (self.rule.0)(state).hash(hasher);
    }

    #[inline]
    fn dominates(&self, a: &P::State, b: &P::State) -> bool {
        (self.rule.1)(a, b)
    }
}

forward_traits!([K: Eq + Hash, F, D] [F: Fn(&P::State) -> K, D: Fn(&P::State, &P::State) -> bool]
    WithDominance<P, F, D>, self => &self.problem; KnownGoals, Ranked, Weighted);

#[inline]
pub fn hash_dominance_key<P: SearchProblem>(problem: &P, state: &P::State) -> u32 {
    struct Key<'a, P: SearchProblem>(&'a P, &'a P::State);

    impl<P: SearchProblem> Hash for Key<'_, P> {
        #[inline]
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.0.hash_key(self.1, hasher);
        }
    }

    short_hash(&FxBuildHasher, &Key(problem, state))
}
