//! What a thread allocates and keeps between queries. This needs its own allocator, and so its own program.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use statewalk::{Dense, Search, SearchProblem, dbfs, from_fn, from_weighted_fn};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call goes to `System` as it is.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller upholds the contract of `GlobalAlloc::alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: `System` allocated the block.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Counts the allocations in 100 queries, after the same ones have warmed the buffers up.
fn count_allocations(mut query: impl FnMut(u32) -> usize) -> u64 {
    let mut round = || {
        let before = ALLOCATIONS.get();
        assert!((0..100).all(|start| query(start * 97) > 20));
        ALLOCATIONS.get() - before
    };
    round();
    round();
    round()
}

#[test]
fn reused_search_does_not_allocate_for_small_ranges() {
    let steps = |&n: &u32| [1, 100, 9900, 9999].map(|step| ((n + step) % 10_000, 1 + n % 3));
    let p = from_weighted_fn(steps).with_ranks(10_000, |&n| n.into(), |rank| rank as u32);
    let floats = p.with_cost(|_, &cost, _| f64::from(cost) / 10.0);
    let mut hashed = Search::new();
    let mut dense = Search::with_backend(Dense::new());
    let counts = [
        count_allocations(|start| hashed.bfs_within(p, start, 6).unwrap().iter().count()),
        count_allocations(|start| hashed.dijkstra_within(p, start, 12).unwrap().iter().count()),
        count_allocations(|start| {
            hashed.dijkstra_within(floats, start, 1.2).unwrap().iter().count()
        }),
        count_allocations(|start| dense.bfs_within(p, start, 6).unwrap().iter().count()),
        count_allocations(|start| dense.dijkstra_within(p, start, 12).unwrap().iter().count()),
    ];
    assert_eq!(counts, [0; 5]);
}

#[test]
fn an_idle_thread_keeps_at_most_two_mebibytes() {
    let plane = from_fn(|&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
    // Without `reversible`, each side indexes all its states.
    let plane = plane.with_predecessors(|&(x, y)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
    let initial_bytes = LIVE_BYTES.get();
    for distance in [10, 700, 60, 250, 400, 250] {
        assert!(dbfs(plane.with_goal((distance, 0)), (0, 0)).unwrap().is_some());
        let kept_bytes = LIVE_BYTES.get() - initial_bytes;
        assert!(kept_bytes <= 2 << 20, "{kept_bytes} bytes after a distance of {distance}");
    }
}
