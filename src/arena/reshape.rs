//! What a few searches do to an arena besides growing it.

use super::{Arena, Indexer, Link, Versions};
use crate::context::{Context, HeapUse, MemoryBudget};
use crate::error::{Abort, Fault, Limit};
use crate::memory::Buffer;

use crate::state_table::StateTable;

/// A larger result is not worth rebuilding to save memory: there cannot be many of them.
const MAX_SHRUNK_LEN: usize = 1 << 17;

impl<S: Clone + Eq, B> Arena<S, (), B> {
    /// The same arena with each state's depth as its cost. Parents must precede their children.
    pub(crate) fn into_depths(self, budget: &MemoryBudget) -> Result<Arena<S, u64, B>, Limit> {
        let mut links = Buffer::<Link<u64>>::new();
        links.reserve(self.len(), budget)?;
        let mut appender = links.appender();
        for link in self.links.iter() {
            // A root is its own parent, which has no link yet.
            let depth = appender.get(link.parent() as usize).map_or(0, |parent| parent.g() + 1);
            appender.push(Link::new(link.parent(), depth));
        }
        drop(appender);
        budget.refund(self.links.bytes());
        let Self { states, keys, table, heap_use, options, .. } = self;
        Ok(Arena {
            states,
            links,
            keys,
            table,
            versions: Versions::new(),
            capacity: 0,
            min_live_id: 0,
            heap_use,
            options,
        })
    }
}

impl<S: Clone + Eq, C: Copy + PartialOrd, B: StateTable<S>> Arena<S, C, B> {
    /// Drops the first `count` states, and numbers the rest from 0.
    pub(crate) fn remove_first(
        &mut self,
        indexer: &impl Indexer<S, B>,
        count: usize,
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        indexer.refund_heap(&self.states[..count], &mut self.heap_use, budget);
        self.states.remove_first(count);
        self.links.remove_first(count);
        self.keys.remove_first(count.min(self.keys.len()));
        for link in self.links.iter_mut() {
            *link = Link::new(link.parent().saturating_sub(count as u32), link.g());
        }

        self.renumber(count)
    }

    fn renumber(&mut self, removed_count: usize) -> Result<(), Limit> {
        self.capacity = 0;
        self.min_live_id = 0;
        self.table.renumber(removed_count, &self.states)
    }

    pub(crate) fn clear(&mut self, budget: &MemoryBudget) -> Result<(), Limit> {
        self.drain(budget, |_, _| {})
    }

    /// Empties the arena, and passes each state to `consume` with its link.
    #[inline]
    pub(crate) fn drain(
        &mut self,
        budget: &MemoryBudget,
        mut consume: impl FnMut(S, Link<C>),
    ) -> Result<(), Limit> {
        let len = self.len();
        for (state, link) in self.states.drain().zip(self.links.drain()) {
            consume(state, link);
        }
        self.keys.clear();
        self.versions.clear();
        self.heap_use.clear(budget);
        self.renumber(len)
    }

    /// Keeps only the states that `is_kept` accepts, and numbers them from 0. Parents are not renumbered.
    /// After an error, the arena may only be cleared.
    pub(crate) fn retain(
        &mut self,
        indexer: &impl Indexer<S, B>,
        mut is_kept: impl FnMut(usize, Link<C>) -> bool,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        let old_len = self.len();
        let Self { states, links, keys, table, .. } = self;
        let mut len = 0;
        for id in 0..old_len {
            states.swap(len, id);
            links[len] = links[id];
            if Self::STORES_KEYS {
                keys[len] = keys[id];
            }
            len += usize::from(is_kept(id, links[id]));
        }
        table.renumber::<S>(old_len, &[])?;
        while table.try_reserve::<S>(len, (&[], &[]), &context.budget)? < len {}
        table.id_bound = len;
        // The kept states are distinct, and none prunes another, so each gets its index as its id.
        for (id, state) in states[..len].iter().enumerate() {
            context.deadline.tick()?;
            let entry = (indexer.compute_key(table, state), state, links[id]);
            let lookup = indexer.find_or_insert(table, entry, &states[..id], &mut links[..id])?;
            if !lookup.is_new {
                return Err(Fault::NotRepeatable.into());
            }
        }
        indexer.refund_heap(&states[len..], &mut self.heap_use, &context.budget);
        states.truncate(len);
        links.truncate(len);
        keys.truncate(len.min(keys.len()));

        self.capacity = 0;
        Ok(())
    }

    /// Takes the states out, which stay charged, and leaves the arena empty with a small table.
    pub(crate) fn take_states(&mut self, budget: &MemoryBudget) -> Result<Buffer<S>, Limit> {
        let states = core::mem::take(&mut self.states);
        self.links.clear();
        self.keys.clear();
        self.heap_use = HeapUse::default();
        self.renumber(states.len())?;
        B::shrink_to_fit(&mut self.table, &[], budget)?;
        Ok(states)
    }

    /// Shrinks the arena of a result, of which there may be many. A table that has come back from an
    /// earlier result is left alone, since it would only have to grow again.
    pub(crate) fn shrink_result(&mut self, context: &mut Context<'_>) -> Result<(), Abort> {
        if self.table.is_reused || self.len() > MAX_SHRUNK_LEN {
            Ok(())
        } else {
            self.shrink_to_fit(context)
        }
    }

    /// Restores any evicted states, and frees the memory that only further insertions would need.
    pub(crate) fn shrink_to_fit(&mut self, context: &mut Context<'_>) -> Result<(), Abort> {
        self.states.shrink_to_fit(&context.budget)?;
        self.links.shrink_to_fit(&context.budget)?;
        B::shrink_to_fit(&mut self.table, &self.states, &context.budget)?;
        self.min_live_id = 0;
        self.grow(0, context)?;
        Ok(())
    }
}
