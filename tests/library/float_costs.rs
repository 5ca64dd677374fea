//! Floating-point sums tie within their accumulated rounding error, and no further.

use std::f32::consts::SQRT_2;

use statewalk::{
    Cost, Fault, Search, SearchProblem, all_cheapest, from_fn, from_weighted_fn, k_cheapest,
};

use crate::harness::fault;

#[test]
fn exact_heuristic_keeps_only_path() {
    for length in 1..=500u32 {
        let diagonal = from_weighted_fn(|&n: &u32| [(n + 1, SQRT_2)]).with_goal(length);
        let heuristic = |&n: &u32| length.saturating_sub(n) as f32 * SQRT_2;
        let (paths, _) = all_cheapest(diagonal, 0, heuristic).unwrap().unwrap();
        assert_eq!((paths.count(), paths.iter().count()), (Ok(1), 1), "{length}");
        assert_eq!(k_cheapest(diagonal, 0, heuristic, 1).unwrap().len(), 1, "{length}");
    }
}

/// Counts the cheapest paths where a chain of `edge_count` steps runs beside one direct edge.
fn count_chain_paths<C: Cost>(edge_count: u32, step: C, direct: C) -> u128 {
    let graph = from_weighted_fn(|&node: &u32| match node {
        0 => vec![(1, step), (edge_count, direct)],
        _ => vec![(node + 1, step)],
    });
    let found = all_cheapest(graph.with_goal(edge_count), 0, |_| C::ZERO);
    found.unwrap().unwrap().0.count().unwrap()
}

#[test]
fn long_paths_tie_within_their_rounding_error() {
    for edge_count in [2, 3, 10, 50, 333, 5000] {
        let total = f64::from(edge_count) / 10.0;
        assert_eq!(count_chain_paths(edge_count, 0.1, total), 2, "{edge_count}");
        assert_eq!(count_chain_paths(edge_count, 0.1, total as f32), 2, "{edge_count}");
        assert_eq!(count_chain_paths(edge_count, 0.1, total * (1.0 + 1e-12)), 1, "{edge_count}");
    }
}

#[test]
fn exact_sums_that_differ_do_not_tie() {
    let roads = from_weighted_fn(|&node: &u32| match node / 2 {
        0 => vec![(2, 8e6f32)],
        stage @ 1..=12 => vec![(2 * stage + 2, 7.0), (2 * stage + 3, 7.5)],
        _ => vec![],
    });
    let roads = roads.with_ranks(28, |&node| node.into(), |rank| rank as u32).with_goal(26);
    let fork = from_weighted_fn(|&node: &u32| match node {
        0 => vec![(1, 8e6f32), (2, 7_999_999.5)],
        2 => vec![(3, 1.0)],
        _ => vec![],
    });
    let fork = fork.with_ranks(4, |&node| node.into(), |rank| rank as u32).with_goals([1, 3]);
    on_built_in_storing_backends!(|search| {
        let (paths, cost) = search().all_cheapest(roads, 0, |_| 0.0).unwrap().unwrap();
        assert_eq!((paths.count(), cost), (Ok(1), 8_000_084.0));
        let found = search().astar(&fork, 0, |&node| if node == 0 { 8e6 } else { 0.0 });
        assert_eq!(found.unwrap().unwrap().1, 8e6);
    });
}

#[test]
fn budget_tolerates_only_rounding_error() {
    let tenths = from_weighted_fn(|&n: &u32| [(n + 1, 0.1f32)]);
    for step_count in 0..300u16 {
        let range = Search::new().dijkstra_within(tenths, 0, f32::from(step_count) / 10.0);
        assert_eq!(range.unwrap().len(), u64::from(step_count) + 1);
    }
    let exact = from_weighted_fn(|&n: &u32| [(n + 1, if n == 0 { 8e6f32 } else { 0.5 })]);
    assert_eq!(Search::new().dijkstra_within(exact, 0, 8e6).unwrap().len(), 2);
}

#[test]
fn overestimate_on_found_path_is_reported() {
    let king = from_fn(|&(x, y): &(u64, u64)| [(x + 1, y), (x, y + 1), (x + 1, y + 1)]);
    let king = king.with_goal((5, 2));
    let manhattan = |&(x, y): &(u64, u64)| x.abs_diff(5) + y.abs_diff(2);
    assert_eq!(fault(all_cheapest(king, (0, 0), manhattan)), Some(Fault::Overestimate));
    assert_eq!(fault(k_cheapest(king, (0, 0), manhattan, 3)), Some(Fault::Overestimate));
}

#[test]
fn each_part_of_a_pair_is_validated_and_rounded() {
    for cost in [(1.0, f64::NAN), (1.0, -1.0), (f64::NAN, 1.0)] {
        let line = from_weighted_fn(move |&n: &u32| [(n + 1, cost)]).with_goal(1);
        assert_eq!(fault(Search::new().dijkstra(line, 0)), Some(Fault::InvalidCost));
    }
    assert_eq!(count_chain_paths(3, (0.1, 0.1), (0.3, 0.3)), 2);
    assert_eq!(count_chain_paths(3, (0.1, 0.1), (0.3, 0.4)), 1);
    assert_eq!(count_chain_paths(4, (0.25, 0.1), (1.0, 0.4 + 1e-12)), 1);
}
