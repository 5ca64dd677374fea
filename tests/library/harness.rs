//! Helpers that run a test on several backends and keep the number of engine instantiations low.
//!
//! Build time is proportional to the number of distinct combinations of problem type, backend,
//! search and heuristic type. Every closure has its own type, even if it is inside a macro body or
//! a generic function. Prefer `Graph`, `Line`, `create_boxed_problem` and `zero_heuristic` to new
//! closures, and run the backend matrix only where the backend can affect the result.

use std::hash::Hasher;

use statewalk::adaptors::WithGoalTest;
use statewalk::generic::Executor;
use statewalk::{
    Backend, Error, Fault, KnownGoals, Ranked, Search, SearchProblem, Weighted, from_fn,
};

/// Runs `$body` once for each backend that stores states. `$search` is a closure that creates a search.
macro_rules! on_storing_backends {
    (|$search:ident| $body:block) => {
        on_each!(
            |$search| $body,
            statewalk::Search::new(),
            statewalk::Search::with_backend(statewalk::Dense::new()),
            statewalk::Search::with_backend(crate::tree_backend::Tree::new())
        )
    };
}

/// Runs `$body` on the storing backends and on `TwoBit`, which requires a reversible problem.
macro_rules! on_all_backends {
    (|$search:ident| $body:block) => {{
        on_storing_backends!(|$search| $body);
        on_each!(|$search| $body, statewalk::Search::with_backend(statewalk::TwoBit::new()));
    }};
}

/// Runs `$body` on `Hashed` and `Dense`.
macro_rules! on_built_in_storing_backends {
    (|$search:ident| $body:block) => {
        on_each!(
            |$search| $body,
            statewalk::Search::new(),
            statewalk::Search::with_backend(statewalk::Dense::new())
        )
    };
}

/// Runs `$body` on `Hashed`, `Dense` and `TwoBit`.
macro_rules! on_built_in_backends {
    (|$search:ident| $body:block) => {{
        on_built_in_storing_backends!(|$search| $body);
        on_each!(|$search| $body, statewalk::Search::with_backend(statewalk::TwoBit::new()));
    }};
}

/// Runs `$body` once for each expression `$make`. `$search` is a closure that evaluates it.
macro_rules! on_each {
    (|$search:ident| $body:block, $($make:expr),*) => {{$({
        // Shown only if the test fails.
        println!("on {}", stringify!($make));
        let $search = || $make;
        $body
    })*}};
}

/// Gives every key the same hash.
#[derive(Default)]
pub struct ConstantHasher;

impl Hasher for ConstantHasher {
    fn finish(&self) -> u64 {
        u64::MAX / 3
    }

    fn write(&mut self, _: &[u8]) {}
}

/// Returns the adapter fault in `result`, if there is one.
pub fn fault<T>(result: Result<T, Error>) -> Option<Fault> {
    match result {
        Err(Error::Adapter { fault, .. }) => Some(fault),
        _ => None,
    }
}

/// Replaces the goal of `problem` with a test that no state passes.
pub fn with_unreachable_goal<P: SearchProblem>(
    problem: P,
) -> WithGoalTest<P, fn(&P::State) -> bool> {
    problem.with_goal_test(|_| false)
}

/// Returns the error, if any, of each of the four breadth-first searches.
pub fn collect_errors<P, B, T>(
    search: impl Fn() -> Search<B, T>,
    p: P,
    start: u64,
) -> [Option<Error>; 4]
where
    P: KnownGoals<State = u64> + Copy,
    B: Backend<P>,
    T: Executor<P, B>,
{
    [
        search().bfs(p, start).err(),
        search().dbfs(p, start).err(),
        search().exhaustive_from_goal(p).err(),
        search().layers(p, start).into_sizes().err(),
    ]
}

pub fn repeat_error(error: impl Into<Error>) -> [Option<Error>; 4] {
    let error = error.into();
    [(); 4].map(|()| Some(error.clone()))
}

/// A heuristic that has the same type at every call site, unlike `|_| 0`.
pub fn zero_heuristic<S>(_: &S) -> u64 {
    0
}

/// Returns a reversible problem on the states `0..rank_count`, in which every edge costs 1.
///
/// The result is built from the library's closure adaptors and is lazy, so `successors` may be
/// infinite. Its underlying type does not depend on `successors`, so all callers share one
/// instantiation of each search.
pub fn create_boxed_problem<'a, I: IntoIterator<Item = u64, IntoIter: 'a>>(
    rank_count: u64,
    goal: u64,
    successors: impl Fn(u64) -> I + 'a,
) -> impl Weighted<State = u64, Move = (), Cost = u64> + KnownGoals + Ranked {
    type Successors<'a> = Box<dyn Fn(&u64) -> Box<dyn Iterator<Item = u64> + 'a> + 'a>;
    let boxed: Successors<'a> = Box::new(move |&state| Box::new(successors(state).into_iter()));
    let rank: fn(&u64) -> u64 = |&state| state;
    let unrank: fn(u64) -> u64 = |rank| rank;
    from_fn(boxed).reversible().with_ranks(rank_count, rank, unrank).with_goal(goal)
}
