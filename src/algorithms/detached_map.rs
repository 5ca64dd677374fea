//! A distance map without its problem.

use alloc::vec::{self, Vec};
use core::fmt;
use core::hash::Hash;

use super::distance_map::{DistanceMap, Distances};
use crate::arena::{Arena, ExpansionOptions};
use crate::backend::StoresStates;
use crate::error::{Abort, Error};
use crate::problem::{Cost, Edgeless, SearchProblem};
use crate::search::Search;
use crate::state_table::Hashed;

/// The distances and parents of a [`DistanceMap`], in a type that borrows nothing and names no closure.
///
/// ```
/// use statewalk::{DetachedMap, bfs_within, from_fn};
///
/// struct Unit {
///     range: DetachedMap<i32>,
/// }
///
/// let unit = Unit { range: bfs_within(from_fn(|&n: &i32| [n - 1, n + 1]), 0, 2)?.detach()? };
/// assert_eq!(unit.range.distance(&-2), Some(2));
/// assert_eq!(unit.range.parent(&-2), Some(&-1));
/// assert_eq!(unit.range.states_to(&2), Some(vec![0, 1, 2]));
/// # Ok::<(), statewalk::Error>(())
/// ```
pub struct DetachedMap<S: Clone + Eq, C = u64>(Distances<S, C, Hashed>);

impl<P: SearchProblem<State: Hash>, C: Cost, B: StoresStates<P>> DistanceMap<P, C, B> {
    /// A copy of the states, distances and parents that does not need the problem. It takes linear time.
    ///
    /// # Errors
    /// [`Error::NeedsProblem`] if the search merged symmetric states, or a failed allocation.
    pub fn detach(&self) -> Result<DetachedMap<P::State, C>, Error> {
        if self.has_symmetry {
            return Err(Error::NeedsProblem);
        }
        Ok(DetachedMap::copy_arena(&self.distances.arena)?)
    }
}

impl<S: Clone + Eq + Hash, C: Cost> DetachedMap<S, C> {
    fn copy_arena<B>(source: &Arena<S, C, B>) -> Result<Self, Abort> {
        Search::new().max_memory(u64::MAX).run_query(|mut query| {
            let mut arena =
                query.create_arena(&Edgeless::<S, C>::NEW, ExpansionOptions::IGNORE_GOALS)?;
            arena.reserve(source.len(), query.context)?;
            for (state, &link) in source.states().iter().zip(source.links()) {
                arena.insert_state(&Edgeless::<S, C>::NEW, state.clone(), link, query.context)?;
            }
            arena.shrink_result(query.context)?;
            Ok(Self(Distances::new(arena)?))
        })
    }

    fn find_id(&self, state: &S) -> Option<u32> {
        self.0.arena.find_id(&Edgeless::<S, C>::NEW, state).ok()?
    }

    /// The distance to `state`, or `None` if it was not reached. It takes O(1) time.
    #[inline]
    #[must_use]
    pub fn distance(&self, state: &S) -> Option<C> {
        self.0.get(&Edgeless::<S, C>::NEW, state)
    }

    /// The state before `state` on a shortest path, or `None` if it is a start or was not reached.
    #[must_use]
    pub fn parent(&self, state: &S) -> Option<&S> {
        let arena = &self.0.arena;
        Some(arena.state(arena.ancestors(self.find_id(state)?).nth(1)?))
    }

    /// The states of a shortest path from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn states_to(&self, state: &S) -> Option<Vec<S>> {
        Some(self.0.arena.path_to(self.find_id(state)?).expect("out of memory"))
    }

    /// The number of states, the starts included.
    #[must_use]
    pub fn len(&self) -> u64 {
        self.0.arena.len() as u64
    }

    /// Whether there was no start.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each state with its distance, nearest first. Each call sorts them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (S, C)> + DoubleEndedIterator {
        self.0.iter()
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Clone for DetachedMap<S, C> {
    fn clone(&self) -> Self {
        Self::copy_arena(&self.0.arena).expect("out of memory")
    }
}

impl<S: Clone + Eq + Hash, C: Cost> IntoIterator for &DetachedMap<S, C> {
    type Item = (S, C);
    type IntoIter = vec::IntoIter<(S, C)>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from_iter(self.iter()).into_iter()
    }
}

impl<S: Clone + Eq + Hash, C: Cost> IntoIterator for DetachedMap<S, C> {
    type Item = (S, C);
    type IntoIter = vec::IntoIter<(S, C)>;

    fn into_iter(self) -> Self::IntoIter {
        (&self).into_iter()
    }
}

impl<S: Clone + Eq, C> fmt::Debug for DetachedMap<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DetachedMap").field(&self.0.arena).finish()
    }
}
