//! `with_max_cost`.

use std::time::Duration;

use statewalk::{
    Error, Fault, SearchProblem, astar_bidirectional, cheapest_paths_iter, dijkstra,
    dijkstra_bidirectional, dijkstra_iter, from_weighted_fn, minimize,
};

use crate::harness::fault;

#[test]
fn a_float_sum_is_within_a_bound_up_to_its_rounding_error() {
    let line =
        from_weighted_fn(|&n: &i32| [(n + 1, 0.1), (n - 1, 0.1)]).reversible().with_max_cost(0.3);
    assert_eq!(dijkstra_iter(line, 0).count(), 7);
    for (goal, is_within) in [(3, true), (4, false)] {
        assert_eq!(dijkstra(line.with_goal(goal), 0).unwrap().is_some(), is_within);
        assert_eq!(dijkstra_bidirectional(line.with_goal(goal), 0).unwrap().is_some(), is_within);
    }
    for bound in [-1.0, f64::NAN] {
        let result = dijkstra(line.with_max_cost(bound).with_goal(0), 0);
        assert!(matches!(result, Err(Error::InvalidBound { .. })));
    }
}

#[test]
fn minimize_ends_once_its_lower_bound_rules_out_every_path() {
    // Two million cells are within the cost bound.
    let plane = from_weighted_fn(|&(x, y): &(i64, i64)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, 1))
    });
    let solve = |max_cost: i64, weight: i64| {
        let problem = plane.with_goal((1000, 0)).with_max_cost(max_cost);
        let mut search = statewalk::Search::new().max_states(500_000);
        let best =
            search.minimize(problem, (0, 0), |&(x, y)| weight * ((x - 1000).abs() + y.abs()));
        best.map(|best| best.map(|best| best.value))
    };
    assert_eq!([solve(999, 1), solve(1000, 1)], [Ok(None), Ok(Some(1000))]);
    assert_eq!(fault(solve(1000, 2)), Some(Fault::Overestimate));
}

#[test]
fn spur_searches_keep_the_rounding_error_of_their_prefix() {
    for length in 1..60u32 {
        let chain = from_weighted_fn(move |&n: &u32| match n {
            n if n < length => vec![(n + 1, 0.1)],
            n if n == length => vec![(100, 0.1), (101, 0.1)],
            100 | 101 => vec![(200, 0.1)],
            _ => vec![],
        });
        let problem = chain.with_goal(200).with_max_cost(f64::from(length + 2) / 10.0);
        assert_eq!(cheapest_paths_iter(problem, 0, |_| 0.0).count(), 2, "{length}");
    }
}

#[test]
fn the_cost_that_dijkstra_reports_is_a_sufficient_bound() {
    for seed in 1..30u32 {
        let grid = from_weighted_fn(move |&(x, y): &(u32, u32)| {
            // Every monotone path has the same exact cost, and its own rounding error.
            let get_cost = move |line: u32| 1.0 + (line * seed % 7) as f32 / 7.0;
            let edges = [
                ((x + 1, y), x),
                ((x, y + 1), y),
                ((x.wrapping_sub(1), y), 0),
                ((x, y.wrapping_sub(1)), 0),
            ];
            edges
                .into_iter()
                .filter(|((x, y), _)| *x.max(y) < 20)
                .map(move |(next, line)| (next, get_cost(line)))
        });
        let grid = grid.reversible().with_goal((19, 19));
        let problem = grid.with_max_cost(dijkstra(grid, (0, 0)).unwrap().unwrap().1);
        assert!(dijkstra_bidirectional(problem, (0, 0)).unwrap().is_some(), "{seed}");
        assert!(minimize(problem, (0, 0), |_| 0.0).unwrap().is_some(), "{seed}");
    }
}

#[test]
fn a_duration_above_64_bits_is_within_an_equal_bound() {
    let cost = Duration::from_secs(8_589_934_591 * 8);
    let edge = from_weighted_fn(|&n: &u8| [(1 - n, cost)]).reversible().with_goal(1);
    let found =
        astar_bidirectional(edge.with_max_cost(cost), 0, |_| Duration::ZERO, |_| Duration::ZERO);
    assert_eq!(found.unwrap().unwrap().1, cost);
}
