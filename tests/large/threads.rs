//! Results do not depend on the thread count.

use std::hash::{BuildHasherDefault, Hasher};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use rayon::prelude::*;
use statewalk::{
    Dense, Error, Fault, Hashed, KnownGoals, Limit, Ranked, Search, SearchProblem, from_fn,
};

use crate::harness::{collect_errors, fault, repeat_error, with_unreachable_goal};
use crate::puzzles::pancakes::Pancakes;

/// 200,000 states with wide layers. If `TWO_WAY`, every edge has a reverse edge.
///
/// The goals are fields, because each goal adaptor would instantiate the engine again.
#[derive(Clone, Copy)]
struct ModularGraph<'a, const TWO_WAY: bool> {
    first_goal: u64,
    goal_count: u64,
    /// Replaces the range of goals in `is_goal`.
    predicate: Option<&'a (dyn Fn(u64) -> bool + Sync)>,
}

const DIRECTED: ModularGraph<false> =
    ModularGraph { first_goal: 1, goal_count: 1, predicate: None };
const UNDIRECTED: ModularGraph<true> =
    ModularGraph { first_goal: 1, goal_count: 1, predicate: None };

const STATE_COUNT: u64 = 200_003;

impl<'a, const TWO_WAY: bool> ModularGraph<'a, TWO_WAY> {
    fn with_predicate(self, predicate: &'a (dyn Fn(u64) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    fn get_forward_neighbors(n: u64) -> [u64; 2] {
        [(n * 2) % STATE_COUNT, (n + 317) % STATE_COUNT]
    }

    fn get_backward_neighbors(n: u64) -> [u64; 2] {
        [(n * STATE_COUNT.div_ceil(2)) % STATE_COUNT, (n + STATE_COUNT - 317) % STATE_COUNT]
    }
}

impl<const TWO_WAY: bool> SearchProblem for ModularGraph<'_, TWO_WAY> {
    type State = u64;
    type Move = ();
    const REVERSIBLE: bool = TWO_WAY;

    fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64)) {
        Self::get_forward_neighbors(n).into_iter().for_each(|next| emit((), next));
        Self::get_backward_neighbors(n)
            .into_iter()
            .filter(|_| TWO_WAY)
            .for_each(|next| emit((), next));
    }

    fn predecessors(&self, &n: &u64, emit: impl FnMut(u64)) {
        Self::get_backward_neighbors(n)
            .into_iter()
            .chain(Self::get_forward_neighbors(n).into_iter().filter(|_| TWO_WAY))
            .for_each(emit);
    }

    fn is_goal(&self, &n: &u64) -> bool {
        match self.predicate {
            Some(predicate) => predicate(n),
            None => n.wrapping_sub(self.first_goal) < self.goal_count,
        }
    }
}

impl<const TWO_WAY: bool> KnownGoals for ModularGraph<'_, TWO_WAY> {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        self.first_goal..self.first_goal + self.goal_count
    }
}

impl<const TWO_WAY: bool> Ranked for ModularGraph<'_, TWO_WAY> {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        STATE_COUNT
    }

    fn rank(&self, &n: &u64) -> u64 {
        n
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

/// Keeps 15 bits, so that states share hashes and probe sequences cross partition boundaries.
#[derive(Default)]
struct CollidingHasher(u64);

impl Hasher for CollidingHasher {
    fn finish(&self) -> u64 {
        self.0 % 32_749
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.wrapping_mul(257) + u64::from(byte));
    }
}

macro_rules! assert_threads_agree {
    ($search:ident, $problem:expr) => {
        let problem = $problem;
        let sequential = $search().exhaustive_from_goal(problem).unwrap();
        assert!(sequential.layer_sizes().iter().any(|&size| size > 20_000));
        let farthest = sequential.iter().max_by_key(|&(_, moves)| moves).unwrap().0;
        let scattered_goals = problem.with_predicate(&|n| n % 50_021 == 7);
        // Many starts and goals make the first layers of `dbfs` wide.
        let create_starts = || statewalk::Starts::any((0..5000).map(|n| n * 13));
        let many_goals = ModularGraph { first_goal: 100_001, goal_count: 5000, ..problem };
        let expected_paths = [
            $search().bfs(problem, farthest),
            $search().bfs(scattered_goals, farthest),
            $search().dbfs(many_goals, create_starts()),
        ];
        let expected_sizes = $search().layers(problem, farthest).into_sizes();
        for threads in [1, 2, 3, 8] {
            let search = || $search().threads(threads);
            let table = search().exhaustive_from_goal(problem).unwrap();
            assert!(table.iter().eq(sequential.iter()));
            assert_eq!(table.solve(farthest), sequential.solve(farthest));
            let paths = [
                search().bfs(problem, farthest),
                search().bfs(scattered_goals, farthest),
                search().dbfs(many_goals, create_starts()),
            ];
            assert_eq!(paths, expected_paths);
            assert_eq!(search().layers(problem, farthest).into_sizes(), expected_sizes);
        }
    };
}

#[test]
fn results_are_independent_of_thread_count() {
    on_built_in_backends!(|search| {
        assert_threads_agree!(search, UNDIRECTED);
    });
    on_each!(
        |search| {
            assert_threads_agree!(search, DIRECTED);
        },
        Search::with_backend(Dense::new()),
        Search::with_backend(Hashed::with_hasher(BuildHasherDefault::<CollidingHasher>::new()))
    );
}

#[test]
fn heap_states_keep_order_and_are_dropped() {
    let token = Arc::new(());
    let problem = from_fn(|(n, token): &(u64, Arc<()>)| {
        ModularGraph::<false>::get_forward_neighbors(*n).map(|next| (next, Arc::clone(token)))
    });
    let start = || (1, Arc::clone(&token));
    assert!(
        Search::new().threads(3).explore_bfs(with_unreachable_goal(problem), start())
            == Search::new().explore_bfs(with_unreachable_goal(problem), start())
    );
    assert!(
        Search::new()
            .threads(3)
            .max_states(90_000)
            .bfs(with_unreachable_goal(problem), start())
            .is_err()
    );
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn limits_and_cancellation_stop_workers() {
    let stack = Pancakes::new(10);
    let farthest =
        statewalk::bfs(stack.by_ref().with_goal_test(|&s| s == 0x97_5318_6420), stack.sorted());
    let farthest = *farthest.unwrap().unwrap().end();
    on_built_in_backends!(|search| {
        let search = || search().threads(4);
        assert_eq!(
            collect_errors(|| search().max_states(15_000), &stack, farthest),
            repeat_error(Limit::States)
        );
        let mut limited = search().max_states(200_000);
        assert_eq!(
            (limited.bfs(&stack, farthest), limited.stats().states),
            (Err(Limit::States.into()), 200_000)
        );
        assert_eq!(search().max_depth(7).bfs(&stack, farthest), Err(Limit::Depth.into()));

        let mut cancelled = search().on_progress(|stats| match stats.expanded {
            ..50_000 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        assert_eq!(cancelled.bfs(&stack, farthest), Err(Error::Cancelled));
        // The layer that it stopped in ends at 133,906.
        assert!(cancelled.stats().expanded < 100_000, "{:?}", cancelled.stats());
    });
    let infinite = from_fn(|&n: &u64| [2 * n, 2 * n + 1]);
    let mut search = Search::new().threads(4).max_memory(8 << 20);
    assert_eq!(search.bfs(with_unreachable_goal(infinite), 1), Err(Limit::Memory.into()));
    assert!(search.stats().peak_bytes <= 8 << 20);
    let mut search = Search::new().threads(4).timeout(Duration::from_millis(20));
    assert_eq!(search.bfs(with_unreachable_goal(infinite), 1), Err(Limit::Time.into()));
}

#[test]
fn worker_panic_or_fault_propagates_to_caller() {
    let deep = statewalk::exhaustive_from_goal(UNDIRECTED).unwrap().iter().nth(150_000).unwrap().0;
    on_built_in_backends!(|search| {
        let mut search = search().threads(4);
        let panic_at_deep = |n| n == deep && panic!("in the adapter");
        let panicking = UNDIRECTED.with_predicate(&panic_at_deep);
        assert!(catch_unwind(AssertUnwindSafe(|| search.bfs(panicking, 1))).is_err());
        assert!(search.bfs(UNDIRECTED, deep).unwrap().is_some());
    });
    let with_dead_end = from_fn(|&n: &u64| {
        let mut moves = vec![];
        UNDIRECTED.successors(&n, |(), next| moves.extend((n != deep).then_some(next)));
        moves
    });
    assert_eq!(
        fault(Search::new().threads(4).bfs(with_unreachable_goal(with_dead_end.reversible()), 1)),
        Some(Fault::NotReversible)
    );
}

/// If the thread count is not a power of two, buckets span partition boundaries.
#[test]
fn no_state_is_lost_at_partition_boundaries() {
    let mut search = Search::new().threads(48);
    for seed in 1..16 {
        // A tree: 5,000 states, each with 50 children at random numbers.
        let tree = from_fn(|&n: &u64| {
            let mut rng = fastrand::Rng::with_seed(seed << 32 | n);
            match n {
                0 => Vec::from_iter(1..=5000),
                1..=5000 => Vec::from_iter((0..50).map(|_| rng.u64(5001..))),
                _ => vec![],
            }
        });
        assert_eq!(
            (search.bfs(with_unreachable_goal(tree), 0), search.stats().states),
            (Ok(None), 255_001)
        );
    }
}

#[test]
fn search_is_reusable_after_worker_fault() {
    let mut search = Search::with_backend(Dense::new()).threads(2);
    let starts = || statewalk::Starts::any(0..5000);
    let invalid_starts = statewalk::Starts::any((0..5000).chain([STATE_COUNT - 1]));
    let shift = from_fn(|&n: &u64| [n + 5000]).with_ranks(STATE_COUNT, |&n| n, |rank| rank);
    assert_eq!(
        fault(search.bfs(with_unreachable_goal(shift), invalid_starts)),
        Some(Fault::RankOutOfRange)
    );
    let problem = ModularGraph { first_goal: 150_000, ..DIRECTED };
    assert_eq!(search.bfs(problem, starts()), Search::new().bfs(problem, starts()));
}

#[test]
fn progress_callback_can_use_rayon() {
    let (done, wait) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let report = |_: &statewalk::Stats| {
            std::hint::black_box((0..5000u64).into_par_iter().map(std::hint::black_box).max());
            ControlFlow::Continue(())
        };
        on_built_in_backends!(|search| {
            for _ in 0..4 {
                let search = search().threads(8).on_progress(report);
                assert_eq!(search.exhaustive_from_goal(UNDIRECTED).unwrap().len(), STATE_COUNT);
            }
        });
        let tree = from_fn(|&n: &u64| [2 * n, 2 * n + 1]).with_goal(1 << 20);
        assert!(Search::new().threads(8).on_progress(report).iddfs(tree, 1).is_ok());
        done.send(()).unwrap();
    });
    // A deadlock must fail the test, and not hang it.
    wait.recv_timeout(Duration::from_secs(300)).unwrap();
}

#[test]
fn searches_in_parallel_iterator_do_not_nest() {
    let outer = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    on_built_in_backends!(|search| {
        let live = AtomicUsize::new(0);
        let query = |start| {
            assert!(live.fetch_add(1, SeqCst) < 2);
            let mut search = search().threads(2).max_states(40_000);
            assert!(search.bfs(UNDIRECTED.with_predicate(&|_| false), start).is_err());
            live.fetch_sub(1, SeqCst);
        };
        outer.install(|| (0..24).into_par_iter().for_each(query));
    });
}
