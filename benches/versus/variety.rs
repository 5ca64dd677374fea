//! The rows of the other searches, each on a small map and a large one. A step costs what its
//! new cell does, from 1 to 9, and the closures return a `Vec`.

use ordered_float::OrderedFloat;
use pathfinding::prelude as peer;
use statewalk::{SearchProblem, from_fn, from_weighted_fn};

use crate::case::{Case, shared};
use crate::closures::{astar, case, cost, expect_finished};
use crate::everyday::{Map, Pos};
use crate::workloads::Class::Variety;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("bfs_all, 40²", Variety, || bfs_all(40, 100)),
    ("bfs_all, 1000²", Variety, || bfs_all(1000, 1)),
    ("dijkstra_all, 40²", Variety, || dijkstra_all(40, 100)),
    ("dijkstra_all, 1000²", Variety, || dijkstra_all(1000, 1)),
    ("dijkstra_within, 100 cells", Variety, || dijkstra_within(28, 1000)),
    ("dijkstra_within, 30,000 cells", Variety, || dijkstra_within(450, 5)),
    ("dijkstra_from_goal, 40²", Variety, || dijkstra_from_goal(40, 100)),
    ("dijkstra_from_goal, 1000²", Variety, || dijkstra_from_goal(1000, 1)),
    ("dijkstra_bidirectional, 40²", Variety, || bidirectional::<true>(40, 300)),
    ("dijkstra_bidirectional, 1000²", Variety, || bidirectional::<true>(1000, 3)),
    ("dijkstra_bidirectional, scanned costs, 40²", Variety, || bidirectional::<false>(40, 300)),
    ("dijkstra_bidirectional, scanned costs, 1000²", Variety, || bidirectional::<false>(1000, 3)),
    ("dijkstra_bidirectional, random graph of 100,000", Variety, compare_on_random_graph),
    ("bfs, 8,192 `BTreeSet` states", Variety, compare_on_sets),
    ("all_cheapest, 40²", Variety, || all_cheapest(40, 200)),
    ("all_cheapest, 1000²", Variety, || all_cheapest(1000, 4)),
    ("k_cheapest, 5 paths, 20²", Variety, || k_cheapest(20, 30)),
    ("k_cheapest, 5 paths, 100²", Variety, || k_cheapest(100, 4)),
    ("astar, `f64` diagonals, 40²", Variety, || float_diagonals(40, 500)),
    ("astar, `f64` diagonals, 1000²", Variety, || float_diagonals(1000, 6)),
    ("astar, `u32` diagonals, 40²", Variety, || integer_diagonals(40, 500)),
    ("astar, `u32` diagonals, 1000²", Variety, || integer_diagonals(1000, 6)),
    ("weighted_astar, 40²", Variety, || weighted_astar(40, 500)),
    ("weighted_astar, 1000²", Variety, || weighted_astar(1000, 4)),
    ("dfs, 40²", Variety, || dfs(40, 100)),
    ("dfs, 1000²", Variety, || dfs(1000, 1)),
    ("count_paths, 20²", Variety, || count_paths(20, 200)),
    ("count_paths, 20 x 10,000", Variety, || count_paths(10_000, 1)),
];

const WALLS: u8 = 10;

fn bfs_all(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| Vec::from_iter(map.list_neighbors(at));
    // The peer's `bfs_reach` gives no distances, so it does less.
    case!(
        moves,
        map.generate_queries(queries),
        |&[start, _]| peer::bfs_reach(start, moves).count() as u64,
        expect_finished(statewalk::bfs_all(from_fn(moves), start)).len()
    )
}

fn dijkstra_all(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| peer::dijkstra_all(start, moves)
            .get(goal)
            .map_or(0, |found| found.1.into()),
        expect_finished(statewalk::dijkstra_all(from_weighted_fn(moves), *start))
            .distance(goal)
            .map_or(0, u64::from)
    )
}

fn dijkstra_within(budget: u32, queries: usize) -> Case {
    let map = Map::random(1000, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, _]| {
            let in_range =
                peer::dijkstra_reach(start, moves).take_while(|step| step.total_cost <= budget);
            in_range.map(|step| u64::from(step.total_cost)).sum::<u64>()
        },
        expect_finished(statewalk::dijkstra_within(from_weighted_fn(moves), *start, budget))
            .iter()
            .map(|step| u64::from(step.1))
            .sum::<u64>()
    )
}

/// The steps into `at`, as the peer takes them.
fn backward(map: &Map, at: Pos) -> Vec<(Pos, u32)> {
    map.list_neighbors(at).map(|previous| (previous, map.cost(at))).collect()
}

fn dijkstra_from_goal(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| peer::dijkstra_all(goal, |&at| backward(map, at))
            .get(start)
            .map_or(0, |found| found.1.into()),
        {
            let field =
                from_weighted_fn(moves).reversible().with_cost_between(|_, &to| map.cost(to));
            expect_finished(statewalk::dijkstra_from_goal(field.with_goal(*goal)))
                .distance(start)
                .map_or(0, u64::from)
        }
    )
}

/// With `PRICED` both sides are told what a backward step costs; without, only the peer is.
fn bidirectional<const HAS_COST_BETWEEN: bool>(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| cost(peer::dijkstra_bidirectional(start, goal, moves, |&at| backward(
            map, at
        ))),
        {
            let trip = from_weighted_fn(moves).reversible().with_goal(*goal);
            match HAS_COST_BETWEEN {
                true => cost(expect_finished(statewalk::dijkstra_bidirectional(
                    trip.with_cost_between(|_, &to| map.cost(to)),
                    *start,
                ))),
                false => cost(expect_finished(statewalk::dijkstra_bidirectional(trip, *start))),
            }
        }
    )
}

/// Each side lists up to a hundred paths.
fn all_cheapest(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| {
            let found =
                peer::astar_bag(start, moves, |at| at.manhattan_distance(goal), |at| at == goal);
            found.map_or(0, |(paths, cost)| paths.take(100).count() as u64 + u64::from(cost))
        },
        {
            let found =
                statewalk::all_cheapest(from_weighted_fn(moves).with_goal(*goal), *start, |at| {
                    at.manhattan_distance(goal)
                });
            expect_finished(found)
                .map_or(0, |(paths, cost)| paths.iter().take(100).count() as u64 + u64::from(cost))
        }
    )
}

/// The peer's `yen` takes no heuristic, so ours gets none.
fn k_cheapest(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| peer::yen(start, moves, |at| at == goal, 5)
            .iter()
            .map(|path| u64::from(path.1))
            .sum::<u64>(),
        expect_finished(statewalk::k_cheapest(
            from_weighted_fn(moves).with_goal(*goal),
            *start,
            |_| 0,
            5
        ))
        .iter()
        .map(|path| u64::from(path.1))
        .sum::<u64>()
    )
}

fn diagonals<C: Copy>(map: &Map, Pos(x, y): Pos, lengths: [C; 2]) -> Vec<(Pos, C)> {
    let steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
    let steps = steps.map(|(dx, dy)| (Pos(x + dx, y + dy), lengths[usize::from(dx * dy != 0)]));
    steps.filter(|step| map.cost(step.0) > 0).collect()
}

/// The straight and the diagonal steps between two cells, if there were no walls.
fn compute_octile_distance(a: &Pos, b: &Pos) -> [u32; 2] {
    let (across, down) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    [across.abs_diff(down), across.min(down)]
}

fn float_diagonals(side: usize, queries: usize) -> Case {
    const LENGTHS: [f64; 2] = [1.0, std::f64::consts::SQRT_2];
    let map = Map::random(side, 25);
    let moves = |&at: &Pos| diagonals(map, at, LENGTHS);
    let heuristic = shared(|a: &Pos, b: &Pos| {
        f64::from(compute_octile_distance(a, b)[0])
            + f64::from(compute_octile_distance(a, b)[1]) * LENGTHS[1]
    });
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| {
            let wrapped = |&at: &Pos| diagonals(map, at, LENGTHS.map(OrderedFloat));
            let found = peer::astar(
                start,
                wrapped,
                |at| OrderedFloat(heuristic(at, goal)),
                |at| at == goal,
            );
            found.map_or(0, |(_, length)| (length.0 * 1e3).round() as u64)
        },
        {
            let found = statewalk::astar(from_weighted_fn(moves).with_goal(*goal), *start, |at| {
                heuristic(at, goal)
            });
            expect_finished(found).map_or(0, |(_, length)| (length * 1e3).round() as u64)
        }
    )
}

fn integer_diagonals(side: usize, queries: usize) -> Case {
    const LENGTHS: [u32; 2] = [470_832, 665_857];
    let map = Map::random(side, 25);
    let heuristic = |a: &Pos, b: &Pos| {
        compute_octile_distance(a, b)[0] * LENGTHS[0]
            + compute_octile_distance(a, b)[1] * LENGTHS[1]
    };
    astar(|&at| diagonals(map, at, LENGTHS), heuristic, map.generate_queries(queries))
}

/// Ties may lead the two to different costs, so they compare only whether there is a path.
fn weighted_astar(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| map.list_edges(at);
    case!(
        moves,
        map.generate_queries(queries),
        |[start, goal]| cost(peer::astar(
            start,
            moves,
            |at| 3 * at.manhattan_distance(goal),
            |at| at == goal
        ))
        .min(1),
        cost(expect_finished(statewalk::weighted_astar(
            from_weighted_fn(moves).with_goal(*goal),
            *start,
            |at| at.manhattan_distance(goal),
            3.0
        )))
        .min(1)
    )
}

/// There is no goal, so that both visit every state.
fn dfs(side: usize, queries: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&at: &Pos| Vec::from_iter(map.list_neighbors(at));
    case!(
        moves,
        map.generate_queries(queries),
        |&[start, _]| u64::from(peer::dfs(start, moves, |at| at.0 < 0).is_some()),
        u64::from(
            expect_finished(statewalk::dfs(from_fn(moves).with_goal_test(|at| at.0 < 0), start))
                .is_some()
        )
    )
}

/// Paths that go right or down, and are few enough for the peer's `usize`: each leaves a row only
/// from its first two cells, or else ends at the row's last.
fn count_paths(rows: i32, queries: i32) -> Case {
    let moves = move |&Pos(x, y): &Pos| {
        let steps = [(x < 19, Pos(x + 1, y)), (x < 2 && y + 1 < rows, Pos(x, y + 1))];
        Vec::from_iter(steps.into_iter().filter(|step| step.0).map(|step| step.1))
    };
    case!(
        moves,
        Vec::from_iter((0..queries).map(|n| Pos(n % 2, n % 5))),
        |&start| peer::count_paths(start, moves, |at| at.0 == 19) as u64,
        expect_finished(statewalk::count_paths(
            from_fn(moves).with_goal_test(|at| at.0 == 19),
            start
        )) as u64
    )
}

fn compare_on_random_graph() -> Case {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut edges = vec![Vec::new(); 100_000];
    for _ in 0..800_000 {
        let [from, to, cost] = [rng.u32(..100_000), rng.u32(..100_000), rng.u32(1..=100)];
        edges[from as usize].push((to, cost));
        edges[to as usize].push((from, cost));
    }
    let edges = shared(edges);
    let successors = |&node: &u32| edges[node as usize].iter().copied();
    case!(
        successors,
        Vec::from_iter((0..40).map(|node| [node, node + 500])),
        |[start, goal]| cost(peer::dijkstra_bidirectional(start, goal, successors, successors)),
        cost(expect_finished(statewalk::dijkstra_bidirectional(
            from_weighted_fn(successors).reversible().with_goal(*goal),
            *start
        )))
    )
}

fn compare_on_sets() -> Case {
    type Set = std::collections::BTreeSet<u32>;
    let toggle = |set: &Set| {
        Vec::from_iter((0..13).map(|item| {
            let mut next = set.clone();
            if !next.remove(&item) {
                next.insert(item);
            }
            next
        }))
    };
    crate::closures::bfs(toggle, vec![[Set::new(), Set::from_iter(0..13)]])
}
