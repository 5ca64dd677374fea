//! A backend written outside the crate.

use std::collections::BTreeMap;

use statewalk::Visited;

#[derive(Clone)]
pub struct Tree<S>(BTreeMap<S, u32>);

impl<S> Tree<S> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }
}

impl<S: Clone + Ord> Visited for Tree<S> {
    type State = S;

    fn reset(&mut self) {
        self.0.clear();
    }

    fn get(&self, state: &S) -> Option<u32> {
        self.0.get(state).copied()
    }

    fn get_or_insert(&mut self, state: &S, id: u32) -> u32 {
        *self.0.entry(state.clone()).or_insert(id)
    }

    fn bytes(&self) -> u64 {
        (self.0.len() * 2 * size_of::<(S, u32)>()) as u64
    }
}
