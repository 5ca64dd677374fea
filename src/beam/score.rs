//! How a beam search compares paths, whether it minimizes or maximizes.

use core::cmp::Ordering;
use core::marker::PhantomData;

use crate::problem::Cost;

/// Whether a search seeks the least total of the costs `Self::Cost`, or the greatest.
pub trait Objective: Copy {
    type Cost: Cost;
    const MAXIMIZES: bool;

    #[inline]
    fn is_better(a: Self::Cost, b: Self::Cost) -> bool {
        if Self::MAXIMIZES { a > b } else { a < b }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Optimum<C, const MAXIMIZES: bool>(PhantomData<fn() -> C>);

impl<C: Cost, const MAXIMIZES: bool> Objective for Optimum<C, MAXIMIZES> {
    type Cost = C;
    const MAXIMIZES: bool = MAXIMIZES;
}

/// A candidate's path. The arena sees it as a cost: the better `g` is the lesser.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Score<O: Objective> {
    pub g: O::Cost,
    /// `g` plus the bound or the evaluation of the state.
    pub f: O::Cost,
    /// The index of the last edge among those of its source, or of the start.
    pub edge: u32,
}

impl<O: Objective> Score<O> {
    /// The order of selection: the better `f` first, and then the path that has less left to estimate.
    #[inline]
    pub fn outranks(self, other: Self) -> bool {
        O::is_better(self.f, other.f) | ({ self.f } == { other.f }) & ({ self.g } > { other.g })
    }
}

impl<O: Objective> core::fmt::Debug for Score<O> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Score({:?}, {:?})", { self.g }, { self.f })
    }
}

impl<O: Objective> PartialEq for Score<O> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<O: Objective> PartialOrd for Score<O> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let [a, b] = if O::MAXIMIZES { [other.g, self.g] } else { [self.g, other.g] };
        a.partial_cmp(&b)
    }

    #[inline]
    fn lt(&self, other: &Self) -> bool {
        O::is_better(self.g, other.g)
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        !other.lt(self)
    }
}

/// Which successors are still worth storing. It only becomes stricter within a layer.
#[derive(Clone, Copy)]
pub struct Filter<O: Objective> {
    /// Whether `f` bounds every solution through a state, and is not a mere evaluation.
    pub is_bound: bool,
    /// The value of the best solution so far.
    pub incumbent: Option<O::Cost>,
    /// The best candidate that this layer has dropped.
    pub threshold: Option<Score<O>>,
}

impl<O: Objective> Filter<O> {
    #[inline]
    pub fn beats_incumbent(&self, value: O::Cost) -> bool {
        self.incumbent.is_none_or(|incumbent| O::is_better(value, incumbent))
    }

    #[inline]
    pub fn may_improve(&self, score: Score<O>) -> bool {
        // A cost only grows, so without a bound `g` is still one.
        if self.is_bound {
            self.beats_incumbent(score.f)
        } else {
            O::MAXIMIZES || self.beats_incumbent(score.g)
        }
    }

    #[inline]
    pub fn admits(&self, score: Score<O>) -> bool {
        self.may_improve(score) & self.threshold.is_none_or(|threshold| score.outranks(threshold))
    }
}
