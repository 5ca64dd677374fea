//! One start state or several.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use smallvec::SmallVec;

/// Where a [`Search`](crate::Search) begins: one state, which converts by itself, or
/// [`Starts::any`] of several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Starts<S>(pub(crate) SmallVec<S, 1>);

impl<S> Starts<S> {
    /// The solution begins at whichever of these states is best. Repeats are ignored.
    pub fn any(states: impl IntoIterator<Item = S>) -> Self {
        Self(states.into_iter().collect())
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> &[S] {
        &self.0
    }
}

impl<S> From<S> for Starts<S> {
    fn from(state: S) -> Self {
        Self(SmallVec::from([state]))
    }
}

/// Removes the repeats from real starts, each of which comes with the id of its class.
pub fn deduplicate_starts<S: Eq>(starts: Vec<(S, u32)>) -> Vec<(S, u32)> {
    let mut distinct: Vec<(S, u32)> = Vec::new();
    let mut members = BTreeMap::<u32, SmallVec<usize, 1>>::new();
    for (start, id) in starts {
        let indexes = members.entry(id).or_default();
        if indexes.iter().all(|&index| distinct[index].0 != start) {
            indexes.push(distinct.len());
            distinct.push((start, id));
        }
    }
    distinct
}
