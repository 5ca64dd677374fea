//! `Landmarks` against Bellman-Ford.

use std::ops::Sub;

use statewalk::{
    Landmarks, Limit, Search, SearchProblem, Starts, StoresStates, Weighted, from_fn,
    from_weighted_fn,
};

use crate::graph::{Graph, Scaled};

/// Asserts that the heuristics to a few goals never exceed the true costs, and lead A* to them.
fn assert_admissible<P, B, const TWO_WAY: bool>(
    graph: &Graph<TWO_WAY>,
    landmarks: &Landmarks<P, B>,
    seed: u64,
) where
    P: Weighted<State = u32, Move = usize, Cost: Scaled + Sub<Output = P::Cost>>,
    B: StoresStates<P>,
{
    let mut rng = fastrand::Rng::with_seed(seed);
    for _ in 0..3 {
        let [start, goal] = [(); 2].map(|()| rng.u32(..graph.nodes));
        let graph = Graph::<TWO_WAY> { goals: vec![goal], ..graph.clone() };
        let distances = graph.compute_goal_distances(|edge| edge.cost);
        let from_all = landmarks.heuristic_to(&goal);
        let from_few = landmarks.heuristic_between(&start, &goal);
        for (node, distance) in (0..).zip(&distances) {
            assert!(
                distance.is_none_or(|distance| from_all(&node) <= Scaled::from_units(distance)),
                "{seed}"
            );
            assert!(from_few(&node) <= from_all(&node), "{seed}");
        }
        let found = statewalk::astar(landmarks.problem().with_goal(goal), start, from_all).unwrap();
        assert_eq!(
            found.map(|found| graph.validate_cost(&[start], &found)),
            distances[start as usize],
            "{seed}"
        );
    }
}

#[test]
fn heuristics_are_admissible_on_directed_and_disconnected_graphs() {
    on_storing_backends!(|search| {
        for seed in 0..400 {
            let (graph, starts) = Graph::<false>::random(seed);
            let landmarks =
                search().build_landmarks(&graph, Starts::any(starts), seed as usize % 12);
            assert_admissible(&graph, &landmarks.unwrap(), seed);
        }
    });
}

#[test]
fn float_heuristics_are_admissible_despite_rounding() {
    for seed in 0..400 {
        let (graph, _) = Graph::<true>::random_low_cost(seed);
        assert_admissible(
            &graph,
            &Landmarks::build(graph.with_cost_type::<f64>(), 0, 5).unwrap(),
            seed,
        );
    }
}

#[test]
fn a_landmark_at_every_state_is_exact() {
    for seed in (1..200).step_by(2) {
        let (graph, _) = Graph::<false>::random(seed);
        let landmarks =
            Search::new().build_landmarks(&graph, Starts::any(0..graph.nodes), 99).unwrap();
        if graph.edges.iter().all(|edge| edge.cost > 0) {
            for (goal, cost) in (0..).zip(graph.compute_costs_from(&[0])) {
                assert_eq!(landmarks.heuristic_to(&goal)(&0), cost.unwrap_or(u64::MAX), "{seed}");
            }
        }
    }
}

#[test]
fn threads_share_landmarks_that_see_a_wall() {
    // A wall divides a 40 x 40 grid, except in its last row.
    let grid = from_weighted_fn(|&(x, y): &(i32, i32)| {
        let is_open = |&(x, y): &(i32, i32)| {
            (0..40).contains(&x) && (0..40).contains(&y) && (x != 20 || y == 39)
        };
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
            .into_iter()
            .filter(is_open)
            .map(|next| (next, 1u32))
    });
    let landmarks = Landmarks::build(grid, (0, 0), 4).unwrap();
    let count_expansions = || {
        let mut search = Search::new();
        let found = search.astar(grid.with_goal((39, 0)), (0, 0), landmarks.heuristic_to(&(39, 0)));
        (found.unwrap().unwrap().1, search.stats().expanded)
    };
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(count_expansions).join().unwrap()),
        (117, 117)
    );
}

#[test]
fn limits_hold() {
    let create_line = |len: u64| from_fn(move |&n: &u64| (n < len).then_some(n + 1));
    let build =
        |mut search: Search, len, count| search.build_landmarks(create_line(len), 0, count).err();
    assert_eq!(build(Search::new().max_states(1000), 999, 8), None);
    assert_eq!(build(Search::new().max_states(999), 999, 8), Some(Limit::States.into()));
    assert_eq!(build(Search::new().max_memory(1 << 20), 999, 999), Some(Limit::Memory.into()));
    assert_eq!(
        build(Search::new().timeout(std::time::Duration::from_millis(1)), u64::MAX, 8),
        Some(Limit::Time.into())
    );
}

#[test]
fn float_heuristics_are_consistent_far_from_every_landmark() {
    let line = from_weighted_fn(|&n: &i32| {
        [n - 1, n + 1].into_iter().filter(|n| (0..2000).contains(n)).map(|n| (n, 0.1f32))
    });
    let landmarks = Landmarks::build(line, 0, 4).unwrap();
    for start in (0..1990).step_by(7) {
        let [to_goal, from_start] = [start + 3, start].map(|end| landmarks.heuristic_to(&end));
        assert!(to_goal(&start) > 0.299);
        let found = statewalk::astar_bidirectional(
            line.reversible().with_goal(start + 3),
            start,
            to_goal,
            from_start,
        );
        assert_eq!(found.unwrap().unwrap().0.moves().len(), 3);
    }
}

#[test]
fn a_goal_that_the_build_has_not_seen_has_no_dead_ends() {
    let landmarks =
        Landmarks::build(from_weighted_fn(|&n: &u32| [((n + 1) % 4, 2u32)]), 0, 2).unwrap();
    assert_eq!([landmarks.heuristic_to(&99)(&0), landmarks.heuristic_between(&0, &99)(&2)], [0, 0]);
}

#[test]
fn an_outlier_edge_leaves_the_other_distances() {
    fn estimate<C: statewalk::Cost + Sub<Output = C>>(step: C, outlier: C) -> [C; 2] {
        let line = from_weighted_fn(|&n: &u32| {
            (n < 100).then_some((n + 1, if n == 80 { outlier } else { step }))
        });
        let landmarks = Landmarks::build(line, 0, 16).unwrap();
        [landmarks.heuristic_to(&50)(&0), landmarks.heuristic_to(&100)(&90)]
    }
    for outlier in [1e6, 1e9, 1e30, f32::MAX] {
        let [near, far] = estimate(1.1, outlier);
        assert!(
            (54.8..=55.0).contains(&near) && (10.9..=11.0).contains(&far),
            "{outlier}: {near}, {far}"
        );
    }
    for outlier in [u32::MAX / 2, u32::MAX - 1, u32::MAX] {
        assert_eq!(estimate(3, outlier), [150, 30], "{outlier}");
    }
}
