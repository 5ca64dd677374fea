//! The arena, which stores states and numbers them in order of discovery.
//!
//! A state's id is its index in the arena. Three invariants hold between calls:
//!
//! 1. `states` and `links` have the same length, and so has `keys` if `STORES_KEYS`.
//! 2. A link's parent is an id in the arena, and following parents ends at a root, which is its own
//!    parent. `remove_first` gives this up, for a search that traces no path.
//! 3. The state table holds the id of every state, except those below the last `evict_below`.
//!    Under a dominance rule it stays empty, and `fronts` holds the states that are not pruned.

mod batch;
mod expand;
mod frontier;
mod fronts;

mod link;
mod lookup;
#[cfg(feature = "parallel")]
mod parallel;
#[cfg(feature = "parallel")]
mod partition;
mod reshape;
mod table;
mod versions;

use alloc::vec::Vec;
use core::mem::replace;

pub use batch::{Batch, Candidate};
pub use expand::ExpansionOptions;
pub use frontier::ArenaFrontier;
use fronts::Fronts;
pub use fronts::TieRule;

pub use link::{Link, Reached};
pub use table::ArenaTable;
pub use versions::Version;
use versions::Versions;

use crate::context::{Context, HeapUse, MemoryBudget};
use crate::error::{Abort, Error, Limit};
use crate::memory::Buffer;
use crate::path::try_vec_with_capacity;
use crate::problem::SearchProblem;
use crate::state_table::{Lookup, PooledTable, StateTable, is_small};

/// The states of `P` on the backend `B`, each with a path cost `C`, which is `()` if unweighted.
pub struct Arena<P: SearchProblem, C, B> {
    states: Buffer<P::State>,
    links: Buffer<Link<C>>,
    /// The low half of each large state's key, so that a growing table need not hash it again
    /// (benchmark row "bfs, `Vec`s of 100 pairs").
    keys: Buffer<u32>,
    table: PooledTable<B>,
    pub(crate) fronts: Fronts,
    versions: Versions<P::State, C>,
    /// The number of states that fit in every buffer and in the table.
    capacity: usize,
    min_live_id: usize,
    heap_use: HeapUse,
    pub(crate) options: ExpansionOptions,
}

impl<P: SearchProblem, C: Copy, B> Arena<P, C, B> {
    const IS_WEIGHTED: bool = Link::<C>::IS_WEIGHTED;
    const STORES_KEYS: bool = !is_small::<P::State>() && !P::HAS_DOMINANCE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(table: PooledTable<B>, options: ExpansionOptions) -> Self {
        Self {
            states: Buffer::new(),
            links: Buffer::new(),
            keys: Buffer::new(),
            table,
            fronts: Fronts::new(),
            versions: Versions::new(),
            capacity: 0,
            min_live_id: 0,
            heap_use: HeapUse::default(),
            options,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    pub(crate) fn states(&self) -> &[P::State] {
        &self.states
    }

    #[inline(always)]
    pub(crate) fn links(&self) -> &[Link<C>] {
        &self.links
    }

    #[inline(always)]
    pub(crate) fn state(&self, id: u32) -> &P::State {
        &self.states[id as usize]
    }

    #[inline(always)]
    pub(crate) fn link(&self, id: u32) -> Link<C> {
        self.links[id as usize]
    }

    #[inline(always)]
    pub(crate) fn backend(&self) -> &B {
        &self.table.backend
    }

    /// The bytes that are charged for the heap memory of the states.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.heap_use.bytes()
    }

    /// Marks the state `id` as expanded, and returns its link as that was.
    #[inline(always)]
    pub(crate) fn close(&mut self, id: u32) -> Link<C> {
        let link = &mut self.links[id as usize];
        replace(link, link.to_closed())
    }

    #[inline(always)]
    pub(crate) fn set_link(&mut self, id: u32, link: Link<C>) {
        self.links[id as usize] = link;
    }

    /// Undoes `close`.
    pub(crate) fn reopen(&mut self, id: u32) {
        let link = &mut self.links[id as usize];
        *link = Link::new(link.parent(), link.g());
    }

    /// The ids from `id` back to its root.
    #[inline]
    pub(crate) fn ancestors(&self, id: u32) -> impl Iterator<Item = u32> + Clone {
        let get_parent = |&id: &u32| Some(self.link(id).parent()).filter(|&parent| parent != id);
        core::iter::successors(Some(id), get_parent)
    }

    /// Appends the states from `id` back to its root, which is `depth` edges away.
    #[inline]
    pub(crate) fn trace_back(&self, mut id: u32, depth: u64, path: &mut Vec<P::State>) {
        let states = &self.states[..];
        let links = &self.links[..];
        path.extend((0..depth as usize + 1).map(|_| {
            let parent = links[id as usize].parent();
            states[replace(&mut id, parent) as usize].clone()
        }));
        debug_assert_eq!(links[id as usize].parent(), id);
    }

    /// The states from `id` back to its root.
    pub(crate) fn path_from(&self, id: u32) -> Result<Vec<P::State>, Limit> {
        let len = self.ancestors(id).count() as u64;
        let mut path = try_vec_with_capacity(len)?;
        self.trace_back(id, len - 1, &mut path);
        Ok(path)
    }

    /// The states from the root of `id` to `id`.
    pub(crate) fn path_to(&self, id: u32) -> Result<Vec<P::State>, Limit> {
        let mut path = self.path_from(id)?;
        path.reverse();
        Ok(path)
    }
}

impl<P: SearchProblem, C: Copy + PartialOrd, B: StateTable<P>> Arena<P, C, B> {
    /// Inserts a real `state` as a root with the cost `g`, unless it is stored already.
    pub(crate) fn insert_root(
        &mut self,
        problem: &P,
        state: P::State,
        g: C,
        context: &mut Context<'_>,
    ) -> Result<Lookup, Abort> {
        context.deadline.tick()?;
        let class = self.options.merges_symmetric.then(|| problem.representative(&state));
        let state = class.flatten().unwrap_or(state);
        B::validate_state(problem, &state)?;
        self.insert_state(problem, state, Link::new(self.len() as u32, g), context)
    }

    /// Inserts a state that is in its stored form, unless it is stored already.
    #[inline]
    pub(crate) fn insert_state(
        &mut self,
        problem: &P,
        state: P::State,
        link: Link<C>,
        context: &mut Context<'_>,
    ) -> Result<Lookup, Abort> {
        let (id, duplicate) = self.insert_or_return(problem, state, link, context)?;
        Ok(Lookup { id, is_new: duplicate.is_none() })
    }

    /// As `insert_state`. It returns the id, and `state` itself if that is a duplicate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert_or_return(
        &mut self,
        problem: &P,
        state: P::State,
        link: Link<C>,
        context: &mut Context<'_>,
    ) -> Result<(u32, Option<P::State>), Abort> {
        self.reserve(1, context)?;
        let key = self.compute_key(problem, &state);
        let Lookup { id, is_new } = self.find_or_insert(problem, key, &state, link)?;
        if !is_new {
            return Ok((id, Some(state)));
        }
        self.append(problem, key, state, link, &context.budget)?;
        Ok((id, None))
    }

    /// As `insert_state`, but a stored state takes `link` if that is cheaper. Returns its id, and
    /// what changed, if anything.
    #[inline(always)]
    pub(crate) fn relax_state(
        &mut self,
        problem: &P,
        state: P::State,
        link: Link<C>,
        context: &mut Context<'_>,
    ) -> Result<(u32, Option<Reached<C>>), Abort> {
        self.reserve(1, context)?;
        let key = self.compute_key(problem, &state);
        let lookup = self.find_or_insert(problem, key, &state, link)?;
        Ok((lookup.id, self.relax(problem, lookup, key, state, link, &context.budget)?))
    }

    /// The core of `relax_state`, after the table's lookup. Capacity is reserved.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn relax(
        &mut self,
        problem: &P,
        Lookup { id, is_new }: Lookup,
        key: u64,
        state: P::State,
        link: Link<C>,
        budget: &MemoryBudget,
    ) -> Result<Option<Reached<C>>, Limit> {
        let mut was_closed = false;
        if is_new {
            self.append(problem, key, state, link, budget)?;
        } else if Self::IS_WEIGHTED && link.g() < self.link(id).g() && self.options.reopens {
            // The two states are equal, but a field that `Eq` ignores may depend on the path.
            B::charge_heap(problem, &state, &mut self.heap_use, budget)?;
            let old_state = replace(&mut self.states[id as usize], state);
            let old_link = replace(&mut self.links[id as usize], link);
            was_closed = old_link.is_closed();
            if was_closed && self.versions.has_capacity(self.len()) {
                self.versions.push(id, old_state, old_link, budget)?;
            } else {
                B::refund_heap(problem, [&old_state].into_iter(), &mut self.heap_use, budget);
            }
        } else {
            return Ok(None);
        }
        Ok(Some(Reached { g: link.g(), id, is_new, was_closed }))
    }

    /// Appends a state that the table has just recorded. Capacity is reserved.
    #[inline(always)]
    fn append(
        &mut self,
        problem: &P,
        key: u64,
        state: P::State,
        link: Link<C>,
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        let charged = B::charge_heap(problem, &state, &mut self.heap_use, budget);
        self.states.appender().push(state);
        self.links.appender().push(link);
        if Self::STORES_KEYS {
            self.keys.appender().push(key as u32);
        }
        charged
    }

    /// Reserves capacity for `additional` more states.
    #[inline(always)]
    pub(crate) fn reserve(
        &mut self,
        additional: usize,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        while !self.try_reserve(additional, &context.budget)? {
            context.poll()?;
        }
        Ok(())
    }

    /// One step of `reserve`, which takes only microseconds. Returns whether it has finished.
    #[inline(always)]
    pub(crate) fn try_reserve(
        &mut self,
        additional: usize,
        budget: &MemoryBudget,
    ) -> Result<bool, Abort> {
        if self.len() + additional <= self.capacity {
            Ok(true)
        } else {
            self.grow(additional, budget)
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, additional: usize, budget: &MemoryBudget) -> Result<bool, Abort> {
        let id_count = self.len() + additional;
        if id_count > link::MAX_ID_COUNT {
            return Err(Error::TooManyStates.into());
        }
        self.states.reserve(additional, budget)?;
        self.links.reserve(additional, budget)?;
        let mut capacity =
            self.states.capacity().min(self.links.capacity()).min(link::MAX_ID_COUNT);
        if Self::STORES_KEYS {
            self.keys.reserve(additional, budget)?;
            capacity = capacity.min(self.keys.capacity());
        }
        let table_capacity = if P::HAS_DOMINANCE {
            self.fronts.try_reserve(additional, budget)?
        } else {
            B::try_reserve(&mut self.table, id_count, &self.states, &self.keys, budget)?
        };
        self.capacity = capacity.min(table_capacity);
        self.table.id_bound = if P::HAS_DOMINANCE { 0 } else { self.capacity.max(self.len()) };
        Ok(id_count <= self.capacity)
    }

    /// No id below `id` will be looked up again.
    #[inline]
    pub(crate) fn evict_below(&mut self, id: usize) {
        self.min_live_id = id;
        B::evict_below(&mut self.table, id);
    }
}

impl<P: SearchProblem, C, B> core::fmt::Debug for Arena<P, C, B> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Arena({} states)", self.states.len())
    }
}
