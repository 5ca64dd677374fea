//! How a beam search compares paths, whether it minimizes or maximizes.

use core::cmp::Ordering;

use crate::problem::Cost;

#[inline(always)]
pub fn is_better<C: Cost, const MAXIMIZES: bool>(a: C, b: C) -> bool {
    if MAXIMIZES { a > b } else { a < b }
}

/// A candidate's path. The arena sees it as a cost: the better `g` is the lesser.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Score<C, const MAXIMIZES: bool> {
    pub g: C,
    /// `g` plus the bound or the evaluation of the state.
    pub f: C,
    /// The index of the last edge among those of its source, or of the start.
    pub edge: u32,
}

impl<C: Cost, const MAXIMIZES: bool> Score<C, MAXIMIZES> {
    /// The order of selection: the better `f` first, and then the path that has less left to estimate.
    #[inline(always)]
    pub fn outranks(self, other: Self) -> bool {
        is_better::<C, MAXIMIZES>(self.f, other.f)
            | ({ self.f } == { other.f }) & ({ self.g } > { other.g })
    }
}

impl<C: Cost, const MAXIMIZES: bool> core::fmt::Debug for Score<C, MAXIMIZES> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Score({:?}, {:?})", { self.g }, { self.f })
    }
}

impl<C: Cost, const MAXIMIZES: bool> PartialEq for Score<C, MAXIMIZES> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<C: Cost, const MAXIMIZES: bool> PartialOrd for Score<C, MAXIMIZES> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let [a, b] = if MAXIMIZES { [other.g, self.g] } else { [self.g, other.g] };
        a.partial_cmp(&b)
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        is_better::<C, MAXIMIZES>(self.g, other.g)
    }

    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        !other.lt(self)
    }
}

/// Which successors are still worth storing. It only becomes stricter within a layer.
#[derive(Clone, Copy)]
pub struct Filter<C: Copy, const MAXIMIZES: bool> {
    /// Whether `f` bounds every solution through a state, and is not a mere evaluation.
    pub is_bound: bool,
    /// The value of the best solution so far.
    pub incumbent: Option<C>,
    /// The best candidate that this layer has dropped.
    pub threshold: Option<Score<C, MAXIMIZES>>,
}

impl<C: Cost, const MAXIMIZES: bool> Filter<C, MAXIMIZES> {
    #[inline(always)]
    pub fn beats_incumbent(&self, value: C) -> bool {
        self.incumbent.is_none_or(|incumbent| is_better::<C, MAXIMIZES>(value, incumbent))
    }

    #[inline(always)]
    pub fn may_improve(&self, score: Score<C, MAXIMIZES>) -> bool {
        // A cost only grows, so without a bound `g` is still one.
        if self.is_bound {
            self.beats_incumbent(score.f)
        } else {
            MAXIMIZES || self.beats_incumbent(score.g)
        }
    }

    #[inline(always)]
    pub fn admits(&self, score: Score<C, MAXIMIZES>) -> bool {
        self.may_improve(score) & self.threshold.is_none_or(|threshold| score.outranks(threshold))
    }
}
