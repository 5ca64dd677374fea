//! Every container of states charges the heap memory that they own.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use statewalk::{Limit, Search, SearchProblem, from_fn};

const PAYLOAD_BYTES: usize = 4096;

thread_local! {
    static LIVE_COUNT: Cell<usize> = const { Cell::new(0) };
    static PEAK_COUNT: Cell<usize> = const { Cell::new(0) };
}

/// A heap allocation that counts its live instances.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Payload(Vec<u8>);

impl Payload {
    fn new() -> Self {
        LIVE_COUNT.set(LIVE_COUNT.get() + 1);
        PEAK_COUNT.set(PEAK_COUNT.get().max(LIVE_COUNT.get()));
        Self(vec![1; PAYLOAD_BYTES])
    }
}

impl Clone for Payload {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl Drop for Payload {
    fn drop(&mut self) {
        LIVE_COUNT.set(LIVE_COUNT.get() - 1);
    }
}

/// Runs `query` under a limit of 4 MiB, and asserts that the live payloads stay near it.
#[track_caller]
fn run_within_limit<R>(query: impl FnOnce(&mut Search) -> R) -> R {
    PEAK_COUNT.set(0);
    let result = query(&mut Search::new().max_memory(4 << 20));
    assert!(PEAK_COUNT.get() * PAYLOAD_BYTES < 5 << 20, "{} payloads", PEAK_COUNT.get());
    result
}

#[test]
fn k_cheapest_charges_its_paths() {
    let grid = from_fn(|&(x, y, _): &(u8, u8, Payload)| {
        let cells = [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 12 && y < 12);
        cells.map(|(x, y)| (x, y, Payload::new()))
    });
    let grid = grid.with_goal_test(|state| (state.0, state.1) == (11, 11));
    let start = (0, 0, Payload::new());
    let result = run_within_limit(|search| search.k_cheapest(grid, start, |_| 0, usize::MAX));
    assert_eq!(result.err(), Some(Limit::Memory.into()));
}

#[test]
fn count_paths_charges_pending_successors() {
    let fan = from_fn(|_: &(u32, Payload)| (1..).map(|n| (n, Payload::new())));
    let fan = fan.with_goal_test(|_| false);
    let result = run_within_limit(|search| search.count_paths(fan, (0, Payload::new())));
    assert_eq!(result, Err(Limit::Memory.into()));
}

#[test]
fn iddfs_fits_large_states_in_a_tight_limit() {
    let tree = from_fn(|&(n, _): &(u32, Payload)| [2 * n, 2 * n + 1].map(|n| (n, Payload::new())));
    let tree = tree.with_goal_test(|state| state.0 == (3 << 11) + 5);
    let found = run_within_limit(|search| search.iddfs(tree, (1, Payload::new())));
    assert_eq!(found.unwrap().unwrap().moves().len(), 12);
    let pruned = tree.prune_moves(|(), ()| false);
    let found = run_within_limit(|search| search.iddfs(pruned, (1, Payload::new())));
    assert_eq!(found.unwrap().unwrap().moves().len(), 12);
}

/// The bytes that each state is charged for owning `value`.
fn measure_charge<T: Clone + Eq + Hash>(value: T) -> u64 {
    let chain = from_fn(|(n, value): &(u16, T)| (*n < 1999).then(|| (n + 1, value.clone())));
    let mut search = Search::new();
    search.bfs_all(chain, (0, value.clone())).unwrap();
    let estimated = search.stats().peak_bytes;
    let mut search = Search::new();
    search.bfs_all(chain.with_heap_bytes(|_| 0), (0, value)).unwrap();
    (estimated - search.stats().peak_bytes) / 2000
}

#[test]
fn trees_are_charged_by_their_nodes() {
    // A leaf holds 11 elements and 12 bytes of header, and the allocator adds 8 and rounds up to 16.
    assert!((100..140).contains(&measure_charge(BTreeSet::from([3u64, 9, 20]))));
    assert!((100..140).contains(&measure_charge(BTreeSet::from([(-4i32, 1i32), (0, 7), (0, 9)]))));
    assert!((170..250).contains(&measure_charge(BTreeMap::from([(1usize, 9u64), (4, 2), (5, 0)]))));
    assert!((1100..2400).contains(&measure_charge(BTreeSet::from_iter(0..100u64))));
    assert!((100..150).contains(&measure_charge(vec![false; 100])));
}
