//! Looking a state up: in the state table, or in the Pareto fronts if the problem has a dominance rule.

use super::fronts::covers;
use super::{Arena, Link};
use crate::error::Abort;
use crate::problem::{SearchProblem, hash_dominance_key};
use crate::state_table::{Lookup, StateTable};

impl<P: SearchProblem, C: Copy + PartialOrd, B: StateTable<P>> Arena<P, C, B> {
    #[inline(always)]
    pub(super) fn compute_key(&self, problem: &P, state: &P::State) -> u64 {
        if P::HAS_DOMINANCE {
            hash_dominance_key(problem, state).into()
        } else {
            B::compute_key(&self.table, problem, state)
        }
    }

    /// Starts to load the table entry of `state`.
    #[cfg(feature = "fingerprint")]
    #[inline(always)]
    pub(crate) fn prefetch_state(&self, problem: &P, state: &P::State) {
        B::create_prefetcher(&self.table)(self.compute_key(problem, state), state);
    }

    /// The id that `state` probably has, if it is stored. It starts to load the state with that id.
    #[cfg(feature = "fingerprint")]
    #[inline(always)]
    pub(crate) fn guess_id(&self, problem: &P, state: &P::State) -> u32 {
        let id = B::create_id_guesser(&self.table)(self.compute_key(problem, state));
        crate::memory::prefetch(&self.states, id as usize);
        id
    }

    /// Finds `state` or one that prunes it, or else records the next id for it. Capacity is reserved.
    #[inline(always)]
    pub(super) fn find_or_insert(
        &mut self,
        problem: &P,
        key: u64,
        state: &P::State,
        link: Link<C>,
    ) -> Result<Lookup, Abort> {
        let Self { table, fronts, states, links, .. } = self;
        if P::HAS_DOMINANCE {
            Ok(fronts.find_or_insert(problem, (key as u32, state), link, states, links))
        } else {
            B::find_or_insert(table, key, state, states)
        }
    }

    /// The id of a state that is in its stored form.
    #[inline(always)]
    pub(crate) fn find_id(&self, problem: &P, state: &P::State) -> Result<Option<u32>, Abort> {
        let key = self.compute_key(problem, state);
        if P::HAS_DOMINANCE {
            let front = self.fronts.list_front(problem, (key as u32, state), &self.states);
            Ok(front.filter(|&id| self.state(id) == state).min())
        } else {
            B::find_id(&self.table, key, state, &self.states)
        }
    }

    /// The id of the representative of any `state`.
    #[inline(always)]
    pub(crate) fn find_class_id(
        &self,
        problem: &P,
        state: &P::State,
    ) -> Result<Option<u32>, Abort> {
        self.find_id(problem, problem.representative(state).as_ref().unwrap_or(state))
    }

    /// Whether `state` is stored at no more than the cost `g`, or one that dominates it at less.
    #[inline]
    pub(crate) fn prunes(&self, problem: &P, state: &P::State, g: C) -> Result<bool, Abort> {
        if !P::HAS_DOMINANCE {
            return Ok(self.find_id(problem, state)?.is_some_and(|id| self.link(id).g() <= g));
        }
        let hash = hash_dominance_key(problem, state);
        Ok(self.fronts.list_front(problem, (hash, state), &self.states).any(|id| {
            let stored_g = self.link(id).g();
            stored_g < g && covers(problem, self.state(id), state)
                || stored_g == g && self.state(id) == state
        }))
    }
}
