//! Every limit holds in the weighted searches, the distance maps, path enumeration and `dfs`.

use std::ops::ControlFlow;
use std::time::Duration;

use statewalk::{
    Error, KnownGoals, Limit, Ranked, Search, SearchProblem, StoresStates, Weighted, from_fn,
};

use crate::harness::zero_heuristic;

/// The numbers up to `last`, which is the goal. Each leads to the next `width` of them.
fn create_chain(
    last: u64,
    width: u64,
) -> impl Weighted<State = u64, Cost = u64> + KnownGoals + Ranked {
    from_fn(move |&n: &u64| n + 1..=last.min(n + width))
        .with_predecessors(move |&n| n.saturating_sub(width)..n)
        .with_ranks(last + 1, |&n| n, |rank| rank)
        .with_goal(last)
}

/// Asserts that each search returns the error `expected`, and stays within its limits.
#[track_caller]
fn assert_all_results<P, B>(search: &dyn Fn() -> Search<B>, p: P, expected: Option<Error>)
where
    P: Weighted<State = u64, Cost = u64> + KnownGoals,
    B: for<'a> StoresStates<&'a P>,
{
    type Query<B, P> = fn(&mut Search<B>, &P) -> Option<Error>;
    let queries: [(&str, Query<B, P>); 13] = [
        ("bfs_all", |s, p| s.bfs_all(p, 0).err()),
        ("bfs_within", |s, p| s.bfs_within(p, 0, 1 << 40).err()),
        ("dijkstra_all", |s, p| s.dijkstra_all(p, 0).err()),
        ("dijkstra_within", |s, p| s.dijkstra_within(p, 0, 1 << 40).err()),
        ("dijkstra_from_goal", |s, p| s.dijkstra_from_goal(p).err()),
        ("dijkstra_bidirectional", |s, p| s.dijkstra_bidirectional(p, 0).err()),
        ("all_cheapest", |s, p| s.all_cheapest(p, 0, zero_heuristic).err()),
        ("k_cheapest", |s, p| s.k_cheapest(p, 0, zero_heuristic, 3).err()),
        ("count_paths", |s, p| s.count_paths(p, 0).err()),
        ("weighted_astar", |s, p| s.weighted_astar(p, 0, zero_heuristic, 2.0).err()),
        ("greedy", |s, p| s.greedy(p, 0, zero_heuristic).err()),
        ("beam", |s, p| s.beam(p, 0, zero_heuristic, 5).err()),
        ("dfs", |s, p| s.dfs(p, 0).err()),
    ];
    for (name, query) in queries {
        let mut search = search();
        assert_eq!(query(&mut search, &p), expected, "{name}");
        let stats = search.stats();
        let limits = search.limits_mut();
        assert!(stats.states <= limits.max_states, "{name}");
        assert!(stats.peak_bytes <= limits.max_memory, "{name}");
    }
    assert_eq!(
        search().start_astar(&p, 0, zero_heuristic).step(u64::MAX).err(),
        expected,
        "start_astar"
    );
}

#[test]
fn max_depth_is_inclusive() {
    on_storing_backends!(|search| {
        for last in [0, 1, 4, 5] {
            assert_all_results(&|| search().max_depth(last), create_chain(last, 1), None);
            assert_all_results(
                &|| search().max_depth(last),
                create_chain(last + 1, 1),
                Some(Limit::Depth.into()),
            );
        }
    });
}

#[test]
fn state_memory_and_time_limits_stop_every_search() {
    on_storing_backends!(|search| {
        let long_chain = || create_chain(100_000, 3);
        assert_all_results(
            &|| search().max_states(0),
            create_chain(0, 1),
            Some(Limit::States.into()),
        );
        assert_all_results(&|| search().max_states(500), long_chain(), Some(Limit::States.into()));
        for bytes in [0, 300, 100_000] {
            assert_all_results(
                &|| search().max_memory(bytes),
                long_chain(),
                Some(Limit::Memory.into()),
            );
        }
        assert_all_results(
            &|| search().timeout(Duration::ZERO),
            long_chain(),
            Some(Limit::Time.into()),
        );
        assert_all_results(&|| search().timeout(Duration::MAX), create_chain(9, 3), None);
        let cancel_after_2000 = |stats: &statewalk::Stats| {
            if stats.expanded < 2000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        assert_all_results(
            &|| search().on_progress(cancel_after_2000),
            long_chain(),
            Some(Error::Cancelled),
        );
    });
}

#[test]
fn limits_stop_unbounded_successors() {
    let infinite = || create_chain(1 << 60, 1 << 59);
    let small = || Search::new().max_memory(4 << 20);
    assert_all_results(&small, infinite(), Some(Limit::Memory.into()));
    let cancelled = || small().on_progress(|_| ControlFlow::Break(()));
    assert_all_results(&cancelled, infinite(), Some(Error::Cancelled));
    let with_timeout = || Search::new().timeout(Duration::from_millis(2));
    assert_all_results(&with_timeout, infinite(), Some(Limit::Time.into()));
}

#[test]
fn limits_stop_unbounded_k_cheapest() {
    let list = |mut search: Search| {
        search.k_cheapest(create_chain(60, 3), 0, zero_heuristic, usize::MAX).err()
    };
    assert_eq!(list(Search::new().max_memory(1 << 20)), Some(Limit::Memory.into()));
    assert_eq!(list(Search::new().max_states(10_000)), Some(Limit::States.into()));
    assert_eq!(list(Search::new().timeout(Duration::from_millis(5))), Some(Limit::Time.into()));
}

/// A query fills the whole batch capacity that it inherits before it reads the clock again.
#[test]
fn cancelled_queries_do_not_grow_batch_size() {
    let mut search = Search::new().on_progress(|_| ControlFlow::Break(()));
    let peaks = [(); 12].map(|()| {
        assert_eq!(
            search.dijkstra(create_chain(1 << 60, 1 << 59), 0).err(),
            Some(Error::Cancelled)
        );
        search.stats().peak_bytes
    });
    assert!(peaks[11] <= 2 * peaks[0], "{peaks:?}");
}

#[test]
fn timeout_holds_within_an_edge_cost_lookup() {
    let jumps = statewalk::from_weighted_fn(|&n: &u64| (n + 1..).map(|next| (next, 1u64)));
    let problem = jumps.with_predecessors(|&n| 0..n).with_goal(3);
    let mut search = Search::new().timeout(std::time::Duration::from_millis(20));
    assert_eq!(search.dijkstra_from_goal(problem).err(), Some(Limit::Time.into()));
}
