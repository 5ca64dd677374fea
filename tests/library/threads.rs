//! Edge cases of parallel search. `tests/large/threads.rs` compares results across thread counts.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use statewalk::{Limit, Search, SearchProblem, from_fn};

use crate::harness::with_unreachable_goal;

#[test]
fn limits_stop_infinite_successors_in_wide_layer() {
    let emitted = AtomicUsize::new(0);
    let fan = from_fn(|&n: &u64| {
        (0..if n == 0 { 5000 } else { u64::MAX }).map(|n| n % 100_000).inspect(|_| {
            assert!(
                emitted.fetch_add(1, SeqCst) < 20_000_000,
                "the successor iterator was not stopped"
            );
        })
    });
    let fan = &fan.reversible().with_ranks(100_001, |&n| n, |n| n).with_goal(100_000);
    let search = || Search::new().threads(2);
    assert_eq!(search().max_states(9000).bfs(fan, 0), Err(Limit::States.into()));
    assert_eq!(search().max_depth(1).bfs(fan, 0), Err(Limit::Depth.into()));
    on_built_in_backends!(|search| {
        assert_eq!(search().threads(2).max_memory(4 << 20).bfs(fan, 0), Err(Limit::Memory.into()));
    });
}

#[test]
fn parallel_search_charges_state_heap() {
    let tree =
        from_fn(|(n, payload): &(u64, Vec<u8>)| [2 * n, 2 * n + 1].map(|n| (n, payload.clone())));
    let mut search = Search::new().threads(2).max_memory(32 << 20).max_states(64 << 10);
    assert_eq!(
        search.bfs(with_unreachable_goal(tree), (1, vec![0; 1024])),
        Err(Limit::Memory.into())
    );
}

#[test]
fn high_degree_state_preserves_visit_order() {
    let hubs = from_fn(|&n: &u64| match n {
        0 => 1..9000,
        100 | 5000 => n * 10_000..n * 10_000 + 200_000,
        _ if n < 9000 => n + 9000..n + 9001,
        _ => 0..0,
    });
    let sequential = Search::new().explore_bfs(with_unreachable_goal(hubs), 0);
    assert!(Search::new().threads(3).explore_bfs(with_unreachable_goal(hubs), 0) == sequential);
}

#[test]
fn workers_have_at_least_the_stack_of_a_main_thread() {
    #[inline(never)]
    fn use_stack() {
        std::hint::black_box(&mut [0u8; 3 << 20]);
    }

    let hypercube = from_fn(|&bits: &u32| {
        if bits % 1024 == 255 && rayon::current_thread_index().is_some() {
            use_stack();
        }
        (0..16).map(move |index| bits ^ 1 << index)
    });
    let map = Search::new().threads(2).bfs_all(hypercube.reversible(), 0).unwrap();
    assert_eq!(map.len(), 1 << 16);
}
