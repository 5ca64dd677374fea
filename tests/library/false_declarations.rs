//! A false symmetry, pruning rule or `REVERSIBLE` gives the right result or an error.

use statewalk::{Error, Fault, SearchProblem, from_fn, from_moves_fn, iddfs};

use crate::graph::{Graph, Line};
use crate::harness::{create_boxed_problem, fault, zero_heuristic};

#[test]
fn asymmetric_goal_is_never_reported_unreachable() {
    // The goal (4, 0) is two moves from every representative.
    let counters = from_fn(|&(a, b): &(u64, u64)| {
        let successors = [(a + 1, b), (a, b + 1), (a.wrapping_sub(1), b), (a, b.wrapping_sub(1))];
        successors.into_iter().filter(|&(a, b)| a < 5 && b < 5)
    });
    let problem = counters
        .reversible()
        .with_goal_test(|&state| state == (4, 0))
        .up_to_symmetry(|&(a, b)| (a.min(b), a.max(b)))
        .with_ranks(25, |&(a, b)| a * 5 + b, |rank| (rank / 5, rank % 5));
    let expected = Some(Fault::AsymmetricGoal);
    on_built_in_backends!(|search| {
        assert_eq!(fault(search().bfs(problem, (0, 0))), expected);
    });
    on_built_in_storing_backends!(|search| {
        assert_eq!(fault(search().dfs(problem, (0, 0))), expected);
        assert_eq!(fault(search().all_shortest(problem, (0, 0))), expected);
        assert_eq!(fault(search().count_paths(problem, (0, 0))), expected);
        assert_eq!(fault(search().dijkstra(problem, (0, 0))), expected);
        assert_eq!(fault(search().all_cheapest(problem, (0, 0), zero_heuristic)), expected);
        assert_eq!(fault(search().beam(problem, (0, 0), zero_heuristic, 99)), expected);
        assert_eq!(
            fault(search().start_astar(problem, (0, 0), zero_heuristic).step(999)),
            expected
        );
    });
    assert_eq!(fault(iddfs(problem, (0, 0))), expected);
}

#[test]
fn unsound_pruning_is_reported() {
    // Forbidding a repeated move leaves a finite tree on the segment, and an infinite one on the ring.
    let segment = from_moves_fn(|&n: &u8| (n < 9).then_some(('+', n + 1))).with_goal(4);
    let ring = from_moves_fn(|&n: &u8| [('+', (n + 1) % 12), ('-', (n + 11) % 12)]).with_goal(4);
    let is_repeat = |last: &char, next: &char| last == next;
    assert_eq!(fault(iddfs(segment.prune_moves(is_repeat), 0)), Some(Fault::UnsoundPruning));
    assert_eq!(fault(iddfs(ring.prune_moves(is_repeat), 0)), Some(Fault::UnsoundPruning));
}

#[test]
fn table_reports_edge_that_skips_layer() {
    for (from, to) in [(0, 9), (0, 11), (3, 6), (7, 10)] {
        let problem = &create_boxed_problem(12, 11, |n| {
            let mut successors = Vec::from_iter((n == from).then_some(to));
            Line(12).successors(&n, |(), next| successors.push(next));
            successors
        });

        let weighted = problem.with_cost(|_, (), _| 1.0);
        let expected = Some(Fault::NotReversible);
        on_built_in_storing_backends!(|search| {
            assert_eq!(fault(search().exhaustive_from_goal(problem)), expected);
            assert_eq!(fault(search().exhaustive_from_goal(weighted.unit_cost())), expected);
            assert_eq!(fault(search().dijkstra_from_goal(problem)), expected);
            assert_eq!(fault(search().dijkstra_from_goal(weighted)), expected);
        });
    }
}

#[test]
fn table_reports_start_without_incoming_edges() {
    let graph = Graph::<true>::parse("a>b b>c c-d d-e x-y", "e");
    let expected = Err(Error::from(Fault::NotReversible));
    on_all_backends!(|search| {
        let table = search().exhaustive_from_goal(&graph).unwrap();
        assert_eq!(
            [0, 1, 23].map(|node| table.solve(node)),
            [expected.clone(), expected.clone(), Ok(None)]
        );
    });
    on_storing_backends!(|search| {
        let table = search().dijkstra_from_goal(&graph).unwrap();
        assert_eq!([0, 23].map(|node| table.solve(node)), [expected.clone(), Ok(None)]);
    });
}
