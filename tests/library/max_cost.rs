//! `with_max_cost`.

use std::task::Poll;

use statewalk::{
    Cheapest, Error, Search, SearchProblem, Starts, Weighted, astar, dijkstra,
    dijkstra_bidirectional, dijkstra_iter, from_weighted_fn,
};

use crate::graph::{Graph, Scaled};

fn assert_matches_oracle<C: Scaled>() {
    for seed in 0..400 {
        let (graph, starts) = Graph::<false>::random_tiny(seed);
        let create_starts = || Starts::any(starts.clone());
        let bound = seed % 7;
        let problem = graph.with_cost_type::<C>().with_max_cost(C::from_units(bound));
        let values = graph.generate_heuristic::<C>(seed);
        let heuristic = |&node: &u32| values[node as usize];
        let mut costs = Vec::from_iter(graph.list_paths(&starts).into_iter().map(|path| path.0));
        costs.retain(|&cost| cost <= bound);
        let expected = costs.first().copied();
        let validate = |found: Result<Option<_>, Error>| {
            found.unwrap().map(|path| graph.validate_cost::<C>(&starts, &path))
        };

        on_built_in_storing_backends!(|search| {
            assert_eq!(
                validate(search().astar(problem, create_starts(), heuristic)),
                expected,
                "{seed}"
            );
            assert_eq!(
                validate(search().dijkstra_bidirectional(problem, create_starts())),
                expected,
                "{seed}"
            );
        });
        let mut search = Search::new();
        for found in [
            search.greedy(problem, create_starts(), heuristic),
            search.weighted_astar(problem, create_starts(), heuristic, 3.0),
        ] {
            assert_eq!(validate(found).map(|cost| cost <= bound), expected.map(|_| true), "{seed}");
        }
        match search.beam(problem, create_starts(), heuristic, 99) {
            Err(error) => assert_eq!(error, Error::BeamTooNarrow),
            found => assert_eq!(
                validate(found).map(|cost| cost <= bound),
                expected.map(|_| true),
                "{seed}"
            ),
        }
        let all = search.all_cheapest(problem, create_starts(), heuristic).unwrap();
        assert_eq!(all.map(|found| found.1.to_units()), expected, "{seed}");
        let paths = search.k_cheapest(problem, create_starts(), heuristic, 9999).unwrap();
        assert_eq!(Vec::from_iter(paths.iter().map(|path| path.1.to_units())), costs, "{seed}");

        let table = search.dijkstra_from_goal(problem).unwrap();
        for (node, distance) in (0..).zip(graph.compute_goal_distances(|edge| edge.cost)) {
            let expected = distance.filter(|&distance| distance <= bound);
            assert_eq!(table.distance(&node).map(C::to_units), expected);
            assert_eq!(table.solve(node).unwrap().is_some(), expected.is_some());
        }
        let mut run = search.start_astar(problem, create_starts(), heuristic);
        let found = (0..).find_map(|step| match run.step(step % 2).unwrap() {
            Poll::Ready(found) => Some(found),
            Poll::Pending => None,
        });
        assert_eq!(validate(Ok(found.unwrap())), expected, "{seed}");
    }
}

#[test]
fn bounded_searches_match_the_oracle() {
    assert_matches_oracle::<u64>();
    assert_matches_oracle::<f64>();
}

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
fn a_heuristic_proves_a_bound_unless_it_is_inflated() {
    fn solve<P: Weighted<State = (i64, i64), Cost = i64>>(plane: P, weight: i64) -> Cheapest<P> {
        astar(plane, (0, 0), |&(x, y)| weight * ((x - 30_000).abs() + y.abs()))
    }
    let get_edges = |&(x, y): &(i64, i64)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, 1))
    };
    let plane = from_weighted_fn(get_edges).with_goal((30_000, 0));
    assert_eq!(solve(plane.with_max_cost(29_999), 1), Ok(None));
    assert_eq!(solve(plane.with_max_cost(30_000), 2).unwrap().unwrap().1, 30_000);
}
