//! `astar_bidirectional` against Bellman-Ford.

use statewalk::{
    Error, Fault, Limit, Search, SearchProblem, Starts, astar_bidirectional, check,
    from_weighted_fn,
};

use crate::graph::{Graph, Scaled};
use crate::harness::{fault, zero_heuristic};

/// Consistent heuristics: the distances to a goal and from a start, in a graph whose edges are cheaper.
fn generate_heuristics<C: Scaled, const TWO_WAY: bool>(
    graph: &Graph<TWO_WAY>,
    starts: &[u32],
    seed: u64,
) -> [Vec<C>; 2] {
    let mut rng = fastrand::Rng::with_seed(seed);
    [true, false].map(|is_to_goal| {
        let mut relaxed = graph.clone();
        relaxed
            .edges
            .iter_mut()
            .for_each(|edge| edge.cost = rng.u64(..=2 * edge.cost).min(edge.cost));
        let distances = if is_to_goal {
            relaxed.compute_goal_distances(|edge| edge.cost)
        } else {
            relaxed.compute_costs_from(starts)
        };
        distances.into_iter().map(|distance| distance.map_or(C::MAX, C::from_units)).collect()
    })
}

macro_rules! assert_matches_oracle {
    ($search:expr, $two_way:literal, $cost:ty) => {
        let mut search = $search;
        for seed in 0..1000 {
            let (graph, starts) = Graph::<$two_way>::random_low_cost(seed);
            let [to_goal, from_start] = generate_heuristics::<$cost, _>(&graph, &starts, seed);
            let found = search.astar_bidirectional(
                graph.with_cost_type::<$cost>(),
                Starts::any(starts.clone()),
                |&node| to_goal[node as usize],
                |&node| from_start[node as usize],
            );
            let cost = found.unwrap().map(|found| graph.validate_cost(&starts, &found));
            assert_eq!(cost, graph.compute_min_cost(&starts), "{seed}");
        }
    };
}

#[test]
fn costs_match_the_oracle() {
    on_storing_backends!(|search| {
        assert_matches_oracle!(search(), false, u64);
    });
    assert_matches_oracle!(Search::new(), true, f64);
}

#[test]
fn bounds_on_the_cost_are_inclusive() {
    for seed in 0..1000 {
        let (graph, starts) = Graph::<false>::random_low_cost(seed);
        let Some(least) = graph.compute_min_cost(&starts).filter(|&cost| cost > 0) else {
            continue;
        };
        let [to_goal, from_start] = generate_heuristics::<u64, _>(&graph, &starts, seed);
        let find_cost = |max_depth, max_cost| {
            let found = Search::new().max_depth(max_depth).astar_bidirectional(
                graph.by_ref().with_max_cost(max_cost),
                Starts::any(starts.clone()),
                |&node| to_goal[node as usize],
                |&node| from_start[node as usize],
            );
            found.map(|found| Some(found?.1))
        };
        assert_eq!(find_cost(least, least), Ok(Some(least)), "{seed}");
        assert_eq!(find_cost(u64::MAX, least - 1), Ok(None), "{seed}");
        assert_eq!(find_cost(least - 1, u64::MAX), Err(Limit::Depth.into()), "{seed}");
    }
}

#[test]
fn an_inconsistent_or_swapped_heuristic_is_an_error() {
    let graph = Graph::<true>::parse("a-b:1 b-c:1 c-d:1 d-e:1", "e");
    type Heuristic = fn(&u32) -> u64;
    let to_goal: Heuristic = |&node| 4 - u64::from(node);
    let from_start: Heuristic = |&node| node.into();
    let jumping: Heuristic = |&node| [4, 0, 2, 0, 0][node as usize];
    let inflated: Heuristic = |&node| 2 * u64::from(node);
    assert_eq!(astar_bidirectional(&graph, 0, to_goal, from_start).unwrap().unwrap().1, 4);
    for [first, second] in [[jumping, from_start], [to_goal, inflated], [from_start, to_goal]] {
        assert_eq!(fault(astar_bidirectional(&graph, 0, first, second)), Some(Fault::Inconsistent));
        assert_eq!(
            fault(check(&graph, 0).unwrap().consistency(first, second)),
            Some(Fault::Inconsistent)
        );
    }
}

#[test]
fn a_doubled_cost_that_overflows_is_an_error() {
    let line = from_weighted_fn(|&n: &u8| [(n.wrapping_add(1), 20u8), (n.wrapping_sub(1), 20)])
        .reversible();
    let find_cost =
        |goal| Ok(astar_bidirectional(line.with_goal(goal), 0, |_| 0, |_| 0)?.unwrap().1);
    assert_eq!([find_cost(6), find_cost(7)], [Ok(120), Err(Error::CostOverflow)]);
}

#[test]
fn limits_hold() {
    let plane = from_weighted_fn(|&(x, y): &(i64, i64)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, 1u64))
    });
    let searches = [
        (Search::new().max_states(999), Limit::States),
        (Search::new().max_memory(99_999), Limit::Memory),
        (Search::new().timeout(std::time::Duration::from_millis(1)), Limit::Time),
    ];
    for (mut search, limit) in searches {
        let found = search.astar_bidirectional(
            plane.reversible().with_goal((1 << 40, 0)),
            (0, 0),
            zero_heuristic,
            zero_heuristic,
        );
        assert_eq!(found, Err(limit.into()));
    }
}
