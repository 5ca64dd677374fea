//! One `Search` serves many queries.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use statewalk::{Error, Limit, Search, SearchProblem, bfs, from_fn};

use crate::graph::{Graph, Line};
use crate::harness::with_unreachable_goal;
use crate::puzzles::tiles::{Board, Tiles};

#[test]
fn reused_search_matches_new_search() {
    on_all_backends!(|search| {
        let mut reused = search();
        for (graph, _) in (0..200).map(Graph::<true>::random) {
            assert_eq!(reused.dbfs(&graph, 0), search().dbfs(&graph, 0));
            assert_eq!(reused.bfs(&graph, 0), search().bfs(&graph, 0));
        }
    });
}

#[test]
fn search_is_reusable_across_state_types_and_threads() {
    let mut search = Search::new();
    assert!(search.bfs(Line(5000), 0).unwrap().is_some());
    let growing = from_fn(|word: &String| [format!("{word}a"), format!("{word}b")]);
    let mut search = std::thread::spawn(move || {
        let found = search.bfs(growing.with_goal("abba".into()), String::new());
        assert_eq!(found.unwrap().unwrap().moves().len(), 4);
        search
    })
    .join()
    .unwrap();

    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[repr(align(128))]
    struct Aligned(u8);
    let count = from_fn(|n: &Aligned| {
        assert!(std::ptr::from_ref(n).is_aligned());
        [Aligned(n.0 + 1)]
    });
    assert!(search.bfs(count.with_goal(Aligned(200)), Aligned(0)).unwrap().is_some());
}

#[test]
fn search_is_reusable_after_error_or_panic() {
    on_all_backends!(|search| {
        let mut search = search().max_states(40);
        assert_eq!(search.dbfs(Line(100), 0), Err(Error::Limit(Limit::States)));
        search.limits_mut().max_states = u64::MAX;
        let panicking = Line(100).with_goal_test(|&n| n == 60 && panic!("in the adapter"));
        assert!(catch_unwind(AssertUnwindSafe(|| search.bfs(panicking, 0))).is_err());
        assert_eq!(search.dbfs(Line(100), 50).unwrap().unwrap().moves().len(), 49);
    });
}

#[test]
fn layers_returns_no_partial_layer_after_panic() {
    let panicking =
        from_fn(|&n: &u32| if n == 2 { panic!("in the adapter") } else { [2 * n, 2 * n + 1] });
    let mut layers = statewalk::layers(panicking, 1);
    assert!(catch_unwind(AssertUnwindSafe(|| while layers.next_layer().is_ok() {})).is_err());
    assert_eq!(layers.next_layer().err(), Some(Error::Cancelled));
}

#[test]
fn pooled_buffers_never_cause_memory_error() {
    let tiles = Tiles::ordered(3, 3);
    let board = Board::new(&[8, 6, 7, 2, 5, 4, 3, 0, 1]);
    let mut search = Search::new();
    search.bfs(&tiles, board).unwrap();
    for limit in [search.stats().peak_bytes, 4 << 20, 2 << 20] {
        search.limits_mut().max_memory = limit;
        assert_eq!(search.dbfs(&tiles, board).unwrap().unwrap().moves().len(), 31);
        assert!(search.stats().peak_bytes <= limit);
    }
}

#[test]
fn every_state_is_dropped_once() {
    let token = Rc::new(());
    let ring = from_fn(|(n, token): &(u32, Rc<()>)| {
        [1, 7, 993, 999].map(|step| ((n + step) % 1000, token.clone()))
    });
    let ring = ring.reversible();
    let state = |n| (n, token.clone());
    assert!(bfs(ring.with_goal(state(500)), state(0)).unwrap().is_some());
    let mut search = Search::new().max_states(100);
    assert!(search.dbfs(ring.with_goal(state(500)), state(0)).is_err());
    assert!(statewalk::layers(ring, state(0)).into_sizes().is_ok());
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn search_is_not_retried_after_memory_error() {
    let calls = Cell::new(0);
    let tree = from_fn(|&n: &u64| {
        calls.set(calls.get() + 1);
        [2 * n, 2 * n + 1]
    });
    let mut search = Search::new().max_memory(1 << 20);
    for _ in 0..2 {
        assert_eq!(search.bfs(with_unreachable_goal(tree), 1), Err(Limit::Memory.into()));
        assert_eq!(calls.take(), search.stats().expanded);
        assert_eq!(search.dijkstra(with_unreachable_goal(tree), 1), Err(Limit::Memory.into()));
        assert!(calls.take() < search.stats().expanded * 9 / 8);
        search.bfs(tree.with_goal(5), 1).unwrap();
        calls.set(0);
    }
}

/// A state that decrements a shared counter in `eq`, and panics when the counter reaches zero.
#[derive(Clone, Debug, Eq, PartialOrd, Ord)]
struct CountdownState(u64, Rc<Cell<u32>>);

impl CountdownState {
    fn decrement_or_panic(&self) {
        self.1.set(self.1.get().saturating_sub(1));
        if self.1.get() == 0 {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new(()));
        }
    }
}

impl PartialEq for CountdownState {
    fn eq(&self, other: &Self) -> bool {
        self.decrement_or_panic();
        self.0 == other.0
    }
}

impl Hash for CountdownState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[test]
fn panic_in_eq_or_heuristic_leaks_no_state() {
    let countdown = Rc::new(Cell::new(0));
    let state = |n| CountdownState(n, countdown.clone());
    let cube = from_fn(|&CountdownState(n, _): &CountdownState| {
        (0..12).map(move |bit| state(n ^ 1 << bit))
    });
    let cube = &cube.reversible().with_ranks(4096, |at| at.0, state).with_goal(state(4095));
    let heuristic = |at: &CountdownState| {
        at.decrement_or_panic();
        0
    };
    let assert_no_leak = |search: &dyn Fn() -> bool| {
        let reference_count = Rc::strong_count(&countdown);
        for calls in (0..15).map(|power| (1 << power) + power) {
            countdown.set(calls);
            let outcome = catch_unwind(AssertUnwindSafe(search));
            assert!(
                outcome.unwrap_or(true) && Rc::strong_count(&countdown) == reference_count,
                "{calls}"
            );
        }
    };
    on_each!(
        |search| {
            assert_no_leak(&|| search().bfs(cube, state(0)).is_ok());
            assert_no_leak(&|| search().dbfs(cube, state(0)).is_ok());
            assert_no_leak(&|| search().exhaustive_from_goal(cube).is_ok());
            assert_no_leak(&|| search().astar(cube, state(0), heuristic).is_ok());
        },
        Search::new(),
        Search::with_backend(statewalk::Dense::new())
    );
    assert_no_leak(&|| Search::new().idastar(cube, state(0), heuristic).is_ok());
}

#[test]
fn batch_size_of_previous_query_does_not_change_result() {
    let hub = statewalk::from_fn(|&n: &u32| match n {
        0 => Vec::from_iter(1..=200),
        _ => Vec::from_iter((n == 1).then_some(200)),
    });
    let hub = hub.with_goal(200);
    let mut search = Search::new();
    let fresh = search.dfs(hub, 0);
    search.bfs(hub, 0).unwrap();
    assert_eq!(search.dfs(hub, 0), fresh);
}
