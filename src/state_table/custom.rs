//! Backends that users write.

use super::{IdTable, Lookup, StateTable};
use crate::context::MemoryBudget;
use crate::error::{Abort, Fault, Limit};

/// A backend of your own that stores only ids, and borrows the states that they stand for.
///
/// The library keeps the states, and passes them to each call: `states[id as usize]` is the state of
/// any id that the index holds. Pass an empty index to
/// [`Search::with_backend`](crate::Search::with_backend), which clones it for each side of a search.
/// The [guide](crate::guide::backend) shows one on `hashbrown`.
pub trait StateIndex: Clone {
    /// The state type of the problems that this backend serves.
    type State;

    /// Removes every id.
    fn clear(&mut self);

    /// Reserves capacity for `additional` more ids.
    ///
    /// # Errors
    /// [`Limit::Memory`] if an allocation fails, which ends the search with that error.
    fn try_reserve(&mut self, additional: usize, states: &[Self::State]) -> Result<(), Limit>;

    /// The id of `state`, if it has one.
    fn find(&self, state: &Self::State, states: &[Self::State]) -> Option<u32>;

    /// The id of `state`. If it has none, that is `states.len()` from now on; capacity is reserved.
    fn find_or_insert(&mut self, state: &Self::State, states: &[Self::State]) -> u32;

    /// About how many bytes the index holds. It counts towards `max_memory` and is read often.
    fn allocated_bytes(&self) -> u64;

    /// A hint that `state` is about to be looked up.
    fn will_find(&self, state: &Self::State) {
        let _ = state;
    }

    /// A hint that no state with an id below `id` will be looked up again.
    fn may_forget_below(&mut self, id: u32) {
        let _ = id;
    }
}

/// A backend of your own on a map that must own its keys, such as a `BTreeMap`: from a copy of each
/// state to the id that the search gave it. Every `Visited` is a [`StateIndex`]. Prefer that trait
/// where the map allows it, since it stores each state only once.
pub trait Visited: Clone {
    /// The state type of the problems that this backend serves.
    type State;

    /// Removes every state.
    fn reset(&mut self);

    /// The id of `state`, if it has one.
    fn get(&self, state: &Self::State) -> Option<u32>;

    /// The id of `state`, which is `id` from now on if it had none.
    fn get_or_insert(&mut self, state: &Self::State, id: u32) -> u32;

    /// About how many bytes the map holds. It counts towards `max_memory` and is read often.
    fn bytes(&self) -> u64;

    /// A hint that `state` is about to be looked up.
    fn prefetch(&self, state: &Self::State) {
        let _ = state;
    }

    /// A hint that no state with an id below `id` will be looked up again.
    fn forget_below(&mut self, id: u32) {
        let _ = id;
    }
}

#[diagnostic::do_not_recommend]
impl<V: Visited> StateIndex for V {
    type State = V::State;

    fn clear(&mut self) {
        self.reset();
    }

    fn try_reserve(&mut self, _: usize, _: &[V::State]) -> Result<(), Limit> {
        Ok(())
    }

    fn find(&self, state: &V::State, _: &[V::State]) -> Option<u32> {
        self.get(state)
    }

    fn find_or_insert(&mut self, state: &V::State, states: &[V::State]) -> u32 {
        self.get_or_insert(state, states.len() as u32)
    }

    fn allocated_bytes(&self) -> u64 {
        self.bytes()
    }

    fn will_find(&self, state: &V::State) {
        self.prefetch(state);
    }

    fn may_forget_below(&mut self, id: u32) {
        self.forget_below(id);
    }
}

/// What the library tracks about a user's table.
#[derive(Debug, Default)]
pub struct CustomAccount {
    charged_bytes: usize,
    min_live_id: usize,
}

impl<S, V: StateIndex<State = S>> StateTable<S> for V {
    const HAS_KEYS: bool = false;

    fn clear(table: &mut IdTable<Self>, _: u64, _: &MemoryBudget) -> Result<(), Limit> {
        StateIndex::clear(&mut table.backend);
        table.custom_account = CustomAccount::default();
        Ok(())
    }

    fn try_reserve(
        table: &mut IdTable<Self>,
        id_count: usize,
        states: &[S],
        _: &[u32],
        budget: &MemoryBudget,
    ) -> Result<usize, Limit> {
        StateIndex::try_reserve(&mut table.backend, id_count - states.len(), states)?;
        let bytes = usize::try_from(table.backend.allocated_bytes()).map_err(|_| Limit::Memory)?;
        budget.refund(core::mem::take(&mut table.custom_account.charged_bytes));
        budget.charge(bytes)?;
        table.custom_account.charged_bytes = bytes;
        Ok(id_count)
    }

    fn find_id(
        table: &IdTable<Self>,
        _: u64,
        state: &S,
        states: &[S],
    ) -> Result<Option<u32>, Abort> {
        Ok(table.backend.find(state, states))
    }

    fn find_or_insert(
        table: &mut IdTable<Self>,
        _: u64,
        state: &S,
        states: &[S],
    ) -> Result<Lookup, Abort> {
        let id = StateIndex::find_or_insert(&mut table.backend, state, states);
        // Only a false `REVERSIBLE` leads to an evicted state.
        if (id as usize) < table.custom_account.min_live_id {
            return Err(Fault::NotReversible.into());
        }
        Ok(Lookup { id, is_new: id as usize == states.len() })
    }

    fn evict_below(table: &mut IdTable<Self>, id: usize) {
        table.custom_account.min_live_id = id;
        table.backend.may_forget_below(id as u32);
    }

    fn renumber(table: &mut IdTable<Self>, _: usize, states: &[S]) -> Result<(), Limit> {
        table.custom_account.min_live_id = 0;
        StateIndex::clear(&mut table.backend);
        StateIndex::try_reserve(&mut table.backend, states.len(), &[])?;
        for (id, state) in states.iter().enumerate() {
            StateIndex::find_or_insert(&mut table.backend, state, &states[..id]);
        }
        Ok(())
    }

    fn shrink_to_fit(
        table: &mut IdTable<Self>,
        states: &[S],
        _: &MemoryBudget,
    ) -> Result<(), Limit> {
        if table.custom_account.min_live_id > 0 {
            <Self as StateTable<S>>::renumber(table, 0, states)?;
        }
        Ok(())
    }

    fn create_prefetcher(table: &IdTable<Self>) -> impl Fn(u64, &S) {
        |_, state| table.backend.will_find(state)
    }
}
