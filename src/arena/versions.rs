//! The earlier versions of reopened states.
//!
//! A cheaper path replaces a stored state with an equal one. If `Eq` rounds the state, as in hybrid A*,
//! the new version may lack the edges by which the old one reached its children. Those paths are real
//! only through the old version, so a best-first search keeps each version that it has expanded.

use super::{Arena, Link};
use crate::context::MemoryBudget;
use crate::error::Limit;
use crate::memory::Buffer;

/// An inconsistent heuristic can reopen states quadratically often, so the versions are bounded by a
/// multiple of the states. A path through a version that was not kept may fail to replay.
const MAX_VERSIONS_PER_STATE: usize = 8;

#[derive(Debug)]
pub struct Versions<S, C> {
    /// Each has the index plus 1 of the previous version of the same state, or 0.
    entries: Buffer<(S, Link<C>, u32)>,
    /// For each id, the index plus 1 of its latest entry, or 0.
    heads: Buffer<u32>,
    max_count_per_state: usize,
}

impl<S, C> Versions<S, C> {
    #[inline]
    pub(crate) const fn new() -> Self {
        Self { entries: Buffer::new(), heads: Buffer::new(), max_count_per_state: 0 }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.heads.clear();
    }

    #[inline]
    pub(crate) fn has_capacity(&self, state_count: usize) -> bool {
        self.entries.len()
            < self.max_count_per_state.saturating_mul(state_count).min(u32::MAX as usize)
    }

    #[cold]
    pub(crate) fn push(
        &mut self,
        id: u32,
        state: S,
        link: Link<C>,
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        let missing_count = (id as usize + 1).saturating_sub(self.heads.len());
        self.heads.reserve(missing_count, budget)?;
        self.heads.push_zeros(missing_count);
        self.entries.push((state, link, self.heads[id as usize]), budget)?;
        self.heads[id as usize] = self.entries.len() as u32;
        Ok(())
    }
}

/// A state as it is stored, or as it was before a cheaper path replaced it.
#[derive(Debug)]
pub struct Version<'a, S, C> {
    pub(crate) id: u32,
    pub(crate) state: &'a S,
    pub(crate) link: Link<C>,
    pub(crate) is_current: bool,
}

impl<S: Clone + Eq, C: Copy + PartialEq, B> Arena<S, C, B> {
    pub(crate) fn keep_versions(&mut self) {
        self.versions.max_count_per_state = MAX_VERSIONS_PER_STATE;
    }

    /// The kept versions of the state `id`, the newest first.
    fn list_old_versions(&self, id: u32) -> impl Iterator<Item = Version<'_, S, C>> {
        let get_entry = |head: u32| self.versions.entries.get((head as usize).wrapping_sub(1));
        let first = self.versions.heads.get(id as usize).and_then(|&head| get_entry(head));
        core::iter::successors(first, move |entry| get_entry(entry.2))
            .map(move |&(ref state, link, _)| Version { id, state, link, is_current: false })
    }

    /// The version of the state `id` whose path costs `g`.
    #[cold]
    pub(crate) fn find_version(&self, id: u32, g: C) -> &S {
        self.list_old_versions(id)
            .find(|version| version.link.g() == g)
            .map_or(self.state(id), |version| version.state)
    }

    /// The versions from the state `id` back to its root, each of which generated the one before it.
    /// `has_edge(from, to)` tells whether an edge from `from` leads to `to` at exactly its cost. Of the
    /// versions that have one, the oldest set the link, since a tie replaces nothing.
    pub fn trace_versions(
        &self,
        id: u32,
        has_edge: impl Fn(&Version<'_, S, C>, &Version<'_, S, C>) -> bool,
    ) -> impl Iterator<Item = Version<'_, S, C>> {
        let get_current =
            |id: u32| Version { id, state: self.state(id), link: self.link(id), is_current: true };
        core::iter::successors(Some(get_current(id)), move |child| {
            let id = Some(child.link.parent()).filter(|&parent| parent != child.id)?;
            let oldest =
                self.list_old_versions(id).filter(|version| has_edge(version, child)).last();
            Some(oldest.unwrap_or_else(|| get_current(id)))
        })
    }
}
