//! A backend on `hashbrown` that stores only state ids, and borrows the states in each call.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use statewalk::{Limit, Search, SearchProblem, StateIndex, from_fn};

/// A hash table of indices into the search's `states`. Create one with `Ids::default()`.
#[derive(Clone, Debug, Default)]
pub struct Ids<S>(HashTable<u32>, PhantomData<S>);

impl<S: Clone + Eq + Hash> StateIndex for Ids<S> {
    type State = S;

    fn clear(&mut self) {
        self.0.clear();
    }

    fn try_reserve(&mut self, additional: usize, states: &[S]) -> Result<(), Limit> {
        let hash = |&id: &u32| FxBuildHasher.hash_one(&states[id as usize]);
        self.0.try_reserve(additional, hash).map_err(|_| Limit::Memory)
    }

    fn find(&self, state: &S, states: &[S]) -> Option<u32> {
        self.0.find(FxBuildHasher.hash_one(state), |&id| states[id as usize] == *state).copied()
    }

    fn find_or_insert(&mut self, state: &S, states: &[S]) -> u32 {
        let hash = |&id: &u32| FxBuildHasher.hash_one(&states[id as usize]);
        let is_match = |&id: &u32| states[id as usize] == *state;
        let entry = self.0.entry(FxBuildHasher.hash_one(state), is_match, hash);
        *entry.or_insert(states.len() as u32).get()
    }

    fn allocated_bytes(&self) -> u64 {
        self.0.allocation_size() as u64
    }
}

fn main() -> Result<(), statewalk::Error> {
    let mut search = Search::with_backend(Ids::default());
    let doubling = from_fn(|&n: &u32| [n + 1, n * 2]).with_goal(100);
    println!("{:?}", search.bfs(doubling, 1)?.expect("100 is reachable").states());
    Ok(())
}
