//! Comparisons on one closure, as a user of `pathfinding` would write it, through free functions.

use std::cell::RefCell;
use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude as peer;
use statewalk::{SearchProblem, from_fn, from_weighted_fn};

use crate::case::{Case, length, peer_length, shared};
use crate::timing;

pub trait State: Clone + Eq + Hash + 'static {}
impl<S: Clone + Eq + Hash + 'static> State for S {}

/// Builds a [`Case`] whose sides each add up their answers to `$queries`. Both bodies see a query as
/// `$query` and the successor closure as `$moves`.
macro_rules! case {
    ($moves:ident, $queries:expr, |$query:pat_param| $run_peer:expr, $ours:expr) => {{
        let ($moves, queries) = (crate::case::shared($moves), crate::case::shared($queries));
        crate::case::Case {
            peer: Box::new(move || queries.iter().map(|$query| $run_peer).sum()),
            ours: Box::new(move || queries.iter().map(|$query| $ours).sum()),
            floor: Box::new(move || {
                crate::closures::floor($moves, |$moves| {
                    std::hint::black_box(queries.iter().map(|$query| $ours).sum::<u64>());
                })
            }),
            states: 0,
        }
    }};
}
pub(crate) use case;

/// Records the states that `search` hands to `moves`, and times those calls alone.
pub fn floor<S: Clone, I: IntoIterator>(
    moves: impl Fn(&S) -> I,
    search: impl Fn(&dyn Fn(&S) -> I),
) -> std::time::Duration {
    let states = RefCell::new(Vec::new());
    search(&|state| {
        states.borrow_mut().push(state.clone());
        moves(state)
    });
    let expand = |state| moves(state).into_iter().for_each(|next| drop(black_box(next)));
    let states = states.into_inner();
    timing::median((0..3).map(|_| timing::time(|| states.iter().for_each(expand)).0))
}

/// 1 more than a path's cost; 0 for none.
pub fn cost<T>(found: Option<(T, u32)>) -> u64 {
    found.map_or(0, |(_, cost)| u64::from(cost) + 1)
}

pub fn expect_finished<T>(result: Result<T, statewalk::Error>) -> T {
    result.expect("the search ends")
}

pub fn bfs<S: State, I: IntoIterator<Item = S>>(
    moves: impl Fn(&S) -> I + 'static,
    queries: Vec<[S; 2]>,
) -> Case {
    case!(
        moves,
        queries,
        |[start, goal]| peer_length(peer::bfs(start, moves, |state| state == goal)),
        length(statewalk::bfs(from_fn(moves).with_goal(goal.clone()), start.clone()))
    )
}

pub fn dijkstra<S: State, I: IntoIterator<Item = (S, u32)>>(
    moves: impl Fn(&S) -> I + 'static,
    queries: Vec<[S; 2]>,
) -> Case {
    case!(
        moves,
        queries,
        |[start, goal]| cost(peer::dijkstra(start, moves, |state| state == goal)),
        cost(expect_finished(statewalk::dijkstra(
            from_weighted_fn(moves).with_goal(goal.clone()),
            start.clone()
        )))
    )
}

/// `heuristic` takes a state and the goal.
pub fn astar<S: State, I: IntoIterator<Item = (S, u32)>>(
    moves: impl Fn(&S) -> I + 'static,
    heuristic: impl Fn(&S, &S) -> u32 + 'static,
    queries: Vec<[S; 2]>,
) -> Case {
    let heuristic = shared(heuristic);
    case!(
        moves,
        queries,
        |[start, goal]| cost(peer::astar(start, moves, |s| heuristic(s, goal), |s| s == goal)),
        cost(expect_finished(statewalk::astar(
            from_weighted_fn(moves).with_goal(goal.clone()),
            start.clone(),
            |s| heuristic(s, goal)
        )))
    )
}
