//! The result of a single-source search.

use core::fmt;

use super::tree_paths::TreePaths;
use crate::arena::{Arena, Link};
use crate::backend::StoresStates;
use crate::context::MemoryBudget;
use crate::error::Error;
use crate::indexing::StateKeys;
use crate::memory::Buffer;
use crate::path::Found;
use crate::problem::{Cost, SearchProblem, compare, require_no_overflow};
use crate::state_table::Hashed;

/// An arena whose costs are final.
pub struct Distances<S, C, B> {
    pub arena: Arena<S, C, B>,
    /// Whether the ids are in order of distance.
    is_sorted: bool,
}

impl<S: Clone + Eq, C: Cost, B> Distances<S, C, B> {
    pub fn new(arena: Arena<S, C, B>) -> Result<Self, Error> {
        arena.links().iter().try_for_each(|link| require_no_overflow(link.g()).map(drop))?;
        Ok(Self { arena, is_sorted: false })
    }

    pub fn with_sorted_ids(arena: Arena<S, C, B>) -> Self {
        Self { arena, is_sorted: true }
    }

    #[inline]
    pub fn get<P: SearchProblem<State = S>>(&self, problem: &P, state: &S) -> Option<C>
    where
        B: StateKeys<P>,
    {
        Some(self.arena.link(self.arena.find_class_id(problem, state).ok()??).g())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (S, C)> + DoubleEndedIterator {
        let order = if self.is_sorted { Buffer::new() } else { sort_ids(self.arena.links()) };
        let ids = (0..self.arena.len())
            .map(move |index| order.get(index).map_or(index as u32, |&id| id as u32));
        ids.map(|id| (self.arena.state(id).clone(), self.arena.link(id).g()))
    }
}

/// The ids in order of distance, in the low bits of each number.
fn sort_ids<C: Cost>(links: &[Link<C>]) -> Buffer<u128> {
    let get_g = |id: u128| links[id as u32 as usize].g();
    // With the key of its cost in its high bits, an id sorts several times as fast.
    let add_key =
        |id: usize| u128::from(get_g(id as u128).to_key().unwrap_or(u64::MAX)) << 64 | id as u128;
    let mut ids = Buffer::new();
    ids.extend((0..links.len()).map(add_key), &MemoryBudget::new(u64::MAX)).expect("out of memory");
    ids.sort_unstable();
    let keyed_count = ids.partition_point(|&id| id >> 64 < u64::MAX.into());
    ids[keyed_count..].sort_unstable_by(|&a, &b| compare((get_g(a), a), (get_g(b), b)));
    ids
}

/// The distance from a start to each state, in moves or as a cost `C`; see [`bfs_all`](crate::bfs_all)
/// and [`dijkstra_all`](crate::dijkstra_all). It owns its problem; to keep a map in a struct, [`detach`](Self::detach) it.
///
/// Under a symmetry it answers for a state's class: for the member that is nearest to a start.
pub struct DistanceMap<P: SearchProblem, C = u64, B = Hashed> {
    pub(super) problem: P,
    pub(super) distances: Distances<P::State, C, B>,
    pub(super) paths: TreePaths<P, C>,
    pub(super) has_symmetry: bool,
}

impl<P: SearchProblem, C: Cost, B: StoresStates<P>> DistanceMap<P, C, B> {
    /// The distance to `state`, or `None` if it was not reached. It takes O(1) time.
    #[inline]
    #[must_use]
    pub fn distance(&self, state: &P::State) -> Option<C> {
        self.distances.get(&self.problem, state)
    }

    /// A shortest path from a start to `state`, or `None` if it was not reached. Under a symmetry it
    /// ends at the nearest member of that state's class.
    ///
    /// # Complexity
    /// Amortized, linear in the length of the path. Without `std`, each step also scans the
    /// successors of its source, however many there are.
    ///
    /// # Errors
    /// A problem that violates its contract.
    pub fn path_to(&self, state: &P::State) -> Found<P>
    where
        P::Move: Clone,
    {
        let arena = &self.distances.arena;
        let id = arena.find_class_id(&self.problem, state)?;
        Ok(id.map(|id| self.paths.build_followed_path(&self.problem, arena, id)).transpose()?)
    }

    /// The number of states that were reached, the starts included.
    #[must_use]
    pub fn len(&self) -> u64 {
        self.distances.arena.len() as u64
    }

    /// Whether there was no start.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each state with its distance, nearest first. A weighted map is sorted by each call.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (P::State, C)> + DoubleEndedIterator {
        self.distances.iter()
    }

    /// The problem that the map answers for.
    #[must_use]
    pub fn problem(&self) -> &P {
        &self.problem
    }
}

impl<P: SearchProblem, C, B> fmt::Debug for DistanceMap<P, C, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DistanceMap").field(&self.distances.arena).finish()
    }
}
