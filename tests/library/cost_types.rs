//! Each cost type, and special cost and heuristic values.

use std::time::Duration;

use statewalk::{
    Cost, Error, Fault, Search, SearchProblem, dijkstra_within, from_moves_fn, from_weighted_fn,
};

use crate::graph::{Graph, Scaled};

/// The cost from node 0 to a goal by each search. The first `UNINFORMED_COUNT` take no
/// heuristic, and all but the last `SUBOPTIMAL_COUNT` are optimal.
fn run_searches<C: Cost>(
    graph: &Graph<false>,
    cost: &dyn Fn(usize) -> C,
    h: &dyn Fn(&u32) -> C,
) -> [Result<Option<C>, Error>; 10] {
    let p = graph.with_cost(|_, &edge, _| cost(edge));
    let mut search = Search::new();
    let at_goal = |(node, cost): (u32, C)| p.is_goal(&node).then_some(cost);
    [
        search.dijkstra(p, 0).map(|found| Some(found?.1)),
        search.dijkstra_bidirectional(p, 0).map(|found| Some(found?.1)),
        search.dijkstra_all(p, 0).map(|map| map.iter().find_map(at_goal)),
        search.dijkstra_from_goal(p).map(|table| table.distance(&0)),
        search.astar(p, 0, h).map(|found| Some(found?.1)),
        search.weighted_astar(p, 0, h, 1.0).map(|found| Some(found?.1)),
        search.all_cheapest(p, 0, h).map(|found| Some(found?.1)),
        search.k_cheapest(p, 0, h, 2).map(|found| Some(found.first()?.1)),
        search.greedy(p, 0, h).map(|found| Some(found?.1)),
        search.beam(p, 0, h, 1000).map(|found| Some(found?.1)),
    ]
}

const UNINFORMED_COUNT: usize = 4;
const SUBOPTIMAL_COUNT: usize = 2;

#[track_caller]
fn assert_all_equal<C: Cost>(
    results: &[Result<Option<C>, Error>],
    expected: Result<Option<C>, Error>,
) {
    assert_eq!(results, vec![expected; results.len()]);
}

fn assert_matches_oracle<C: Scaled>() {
    for seed in 0..300 {
        let (graph, _) = Graph::<false>::random_low_cost(seed);
        let heuristic_values = graph.generate_heuristic::<C>(seed);
        let all = run_searches(&graph, &|e| C::from_units(graph.edges[e].cost), &|&n| {
            heuristic_values[n as usize]
        });
        assert_all_equal(
            &all[..all.len() - SUBOPTIMAL_COUNT],
            Ok(graph.compute_min_cost(&[0]).map(C::from_units)),
        );
    }
}

/// A length, and then the turns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Trip(u32, u32);

impl Cost for Trip {
    const ZERO: Self = Trip(0, 0);
    const MAX: Self = Trip(u32::MAX, u32::MAX);

    fn plus(self, other: Self) -> Self {
        let sums = self.0.checked_add(other.0).zip(self.1.checked_add(other.1));
        sums.map_or(Self::MAX, |(length, turns)| Trip(length, turns))
    }

    fn times(self, weight: f64) -> Self {
        Trip(self.0.times(weight), self.1)
    }

    fn to_depth(self) -> u64 {
        self.0.into()
    }
}

impl Scaled for Trip {
    fn from_units(units: u64) -> Self {
        Trip(units as u32, 0)
    }

    fn to_units(self) -> u64 {
        self.0.into()
    }
}

#[test]
fn each_cost_type_matches_oracle() {
    assert_matches_oracle::<i16>();
    assert_matches_oracle::<f32>();
    assert_matches_oracle::<Duration>();
    assert_matches_oracle::<Trip>();
}

#[test]
fn lexicographic_cost_breaks_ties_by_turn_count() {
    let steps = from_moves_fn(|&(x, y, _): &(u32, u32, char)| {
        [('E', (x + 1, y, 'E')), ('N', (x, y + 1, 'N'))]
    });
    let trips = steps.with_cost(|from, &heading, _| Trip(1, u32::from(from.2 != heading)));
    let trips = trips.with_goal_test(|&(x, y, _)| (x, y) == (3, 2));
    let (path, cost) = statewalk::dijkstra(trips, (0, 0, 'N')).unwrap().unwrap();
    assert_eq!((String::from_iter(path.moves()).as_str(), cost), ("NNEEE", Trip(5, 1)));
}

/// Searches a chain of three edges with `costs`. Node 1 has the heuristic value `heuristic`.
fn search_chain<C: Cost>(costs: [C; 3], heuristic: C) -> [Result<Option<C>, Error>; 10] {
    let graph = Graph::parse("a>b b>c c>d", "d");
    run_searches(&graph, &|edge| costs[edge], &|&node| if node == 1 { heuristic } else { C::ZERO })
}

#[test]
fn negative_and_nan_costs_are_rejected() {
    assert_all_equal(&search_chain([1i16, -1, 1], 0), Err(Fault::InvalidCost.into()));
    assert_all_equal(
        &search_chain([1i16; 3], -1)[UNINFORMED_COUNT..],
        Err(Fault::InvalidCost.into()),
    );
    for bad in [-0.5, f32::NAN, f32::NEG_INFINITY] {
        assert_all_equal(&search_chain([1.0, bad, 1.0], 0.0), Err(Fault::InvalidCost.into()));
        assert_all_equal(
            &search_chain([1.0; 3], bad)[UNINFORMED_COUNT..],
            Err(Fault::InvalidCost.into()),
        );
        let range = dijkstra_within(from_weighted_fn(|&n: &u8| [(n, 1.0)]), 0, bad);
        assert!(range.unwrap_err().to_string().starts_with(&format!("the cost bound is {bad:?};")));
    }
    assert_all_equal(&search_chain([-0.0f32, 1.0, -0.0], -0.0), Ok(Some(1.0)));
}

#[test]
fn cost_overflow_is_reported() {
    assert_all_equal(&search_chain([100u8, 100, 54], 0), Ok(Some(254)));
    assert_all_equal(&search_chain([100u8, 100, 55], 0), Err(Error::CostOverflow));
    assert_all_equal(&search_chain([200u8; 3], 100), Err(Error::CostOverflow));
    assert_all_equal(&search_chain([20_000i16; 3], 0), Err(Error::CostOverflow));
    assert_all_equal(&search_chain([f32::MAX / 2.5; 3], 0.0), Err(Error::CostOverflow));
    assert_all_equal(
        &search_chain([Duration::MAX / 2; 3], Duration::ZERO),
        Err(Error::CostOverflow),
    );
    assert_all_equal(&search_chain([Trip(1, 1 << 31); 3], Trip::ZERO), Err(Error::CostOverflow));
}

#[test]
fn durations_may_exceed_u64_nanoseconds() {
    let duration = Duration::from_secs(10_000_000_000);
    assert_all_equal(&search_chain([duration; 3], duration), Ok(Some(duration * 3)));
}

#[test]
fn infinite_cost_edge_is_dropped() {
    assert_all_equal(&search_chain([1.0, f32::INFINITY, 1.0], 0.0), Ok(None));
    let graph = Graph::parse("a>c a>b a>b b>c", "c");
    let costs = [f32::INFINITY, f32::INFINITY, 2.0, 3.0];
    assert_all_equal(&run_searches(&graph, &|edge| costs[edge], &|_| 0.0), Ok(Some(5.0)));
}

#[test]
fn max_heuristic_value_marks_dead_end() {
    assert_all_equal(&search_chain([1u8; 3], u8::MAX)[UNINFORMED_COUNT..], Ok(None));
    assert_all_equal(&search_chain([1.0; 3], f32::MAX)[UNINFORMED_COUNT..], Ok(None));
    assert_all_equal(&search_chain([1.0; 3], f32::INFINITY)[UNINFORMED_COUNT..], Ok(None));
    assert_all_equal(&search_chain([Trip(1, 0); 3], Trip::MAX)[UNINFORMED_COUNT..], Ok(None));
}

#[test]
fn unweighted_searches_drop_infinite_cost_edges() {
    use statewalk::{bfs, bfs_all, check, dbfs, dijkstra, dijkstra_from_goal, from_fn};
    let edge_cost = |n: i32| if (0..9).contains(&n) && n != 5 { 1.0 } else { f64::INFINITY };
    let closure = from_weighted_fn(|&n: &i32| [n - 1, n + 1].map(|next| (next, edge_cost(next))));
    let weighted =
        from_fn(|&n: &i32| [n - 1, n + 1]).reversible().with_cost(|_, _, &to| edge_cost(to));
    on_each!(
        |line| {
            assert_eq!(bfs(line().with_goal(7), 0).map(|found| found.is_some()), Ok(false));
            assert_eq!(dbfs(line().with_goal(7), 0).map(|found| found.is_some()), Ok(false));
            assert!(dijkstra(line().unit_cost().with_goal(7), 0).unwrap().is_none());
            assert_eq!(bfs_all(line(), 0).unwrap().len(), 5);
            assert_eq!(check(line(), 0).unwrap().costs().unwrap().states(), 5);
        },
        closure.reversible(),
        weighted
    );
    // A weighted search finds a predecessor even if the reverse edge is infinite.
    let one_way_ring =
        from_weighted_fn(|&n: &u8| [((n + 1) % 9, 1.0), ((n + 8) % 9, f32::INFINITY)]);
    let table = dijkstra_from_goal(one_way_ring.reversible().with_goal(0)).unwrap();
    assert_eq!(table.distance(&1), Some(8.0));
}
