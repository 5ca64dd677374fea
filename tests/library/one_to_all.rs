//! The maps from a start, and the table of costs to a goal.

use statewalk::{
    DistanceMap, Search, SearchProblem, Starts, StoresStates, bfs_within, dijkstra_all,
    dijkstra_within, from_fn, from_weighted_fn,
};

use crate::graph::{Graph, Scaled};

/// Asserts that `listed` has each node that has a distance, once, nearest first.
fn assert_lists<C: Scaled>(listed: impl Iterator<Item = (u32, C)>, expected: &[Option<u64>]) {
    let mut listed = Vec::from_iter(listed.map(|(node, distance)| (node, distance.to_units())));
    assert!(listed.is_sorted_by_key(|entry| entry.1));
    listed.sort();
    assert_eq!(listed, Vec::from_iter((0..).zip(expected).filter_map(|(n, d)| Some((n, (*d)?)))));
}

/// `measure` validates a path and returns its distance.
fn assert_map<P, C, B>(
    map: DistanceMap<P, C, B>,
    (distances, bound): (&[Option<u64>], u64),
    measure: impl Fn(&[u32], &[usize]) -> u64,
) where
    P: SearchProblem<State = u32, Move = usize>,
    C: Scaled,
    B: StoresStates<P>,
{
    let expected = Vec::from_iter(distances.iter().map(|d| d.filter(|&d| d <= bound)));
    assert_lists(map.iter(), &expected);
    assert_eq!(map.len(), expected.iter().flatten().count() as u64);
    for (node, distance) in (0..).zip(expected) {
        assert_eq!(map.distance(&node).map(C::to_units), distance);
        let path = map.path_to(&node).unwrap();
        assert!(path.iter().all(|path| *path.end() == node));
        assert_eq!(path.map(|path| measure(path.states(), path.moves())), distance);
    }
}

fn assert_maps_match_oracle<const TWO_WAY: bool, C: Scaled>() {
    on_storing_backends!(|search| {
        let mut search = search();
        for seed in 0..300 {
            let (graph, starts) = Graph::<TWO_WAY>::random_low_cost(seed);
            let problem = graph.with_cost_type::<C>();
            let create_starts = || Starts::any(starts.clone());
            let moves = graph.compute_depths_from(&starts);
            let costs = graph.compute_costs_from(&starts);
            let cost =
                |states: &[u32], moves: &[usize]| graph.validate_path(&starts, states, moves);
            let length = |states: &[u32], moves: &[usize]| {
                cost(states, moves);
                moves.len() as u64
            };
            assert_map(
                search.bfs_all(problem, create_starts()).unwrap(),
                (&moves, u64::MAX),
                length,
            );
            assert_map(
                search.dijkstra_all(problem, create_starts()).unwrap(),
                (&costs, u64::MAX),
                cost,
            );
            for bound in [0, seed % 5, seed % 23] {
                let map = search.bfs_within(problem, create_starts(), bound).unwrap();
                assert_map(map, (&moves, bound), length);
                let map =
                    search.dijkstra_within(problem, create_starts(), C::from_units(bound)).unwrap();
                assert_map(map, (&costs, bound), cost);
            }
        }
    });
}

#[test]
fn distance_maps_match_oracle() {
    assert_maps_match_oracle::<false, u64>();
    assert_maps_match_oracle::<true, f32>();
}

fn assert_tables_match_oracle<const TWO_WAY: bool, C: Scaled>() {
    on_storing_backends!(|search| {
        let mut search = search();
        for seed in 0..400 {
            let (mut graph, _) = Graph::<TWO_WAY>::random_low_cost(seed);
            // An edge and its reverse edge have different costs.
            graph.edges.iter_mut().step_by(2).for_each(|edge| edge.cost = edge.cost * 3 % 7);
            let expected = graph.compute_goal_distances(|edge| edge.cost);
            let table = search.dijkstra_from_goal(graph.with_cost_type::<C>()).unwrap();
            assert_lists(table.iter(), &expected);
            assert_eq!(table.len(), expected.iter().flatten().count() as u64);
            for (node, cost) in (0..).zip(expected) {
                assert_eq!(table.distance(&node).map(C::to_units), cost, "{seed}");
                let solved = table.solve(node).unwrap().zip(table.distance(&node));
                assert_eq!(
                    solved.map(|found| graph.validate_cost(&[node], &found)),
                    cost,
                    "{seed}"
                );
            }
        }
    });
}

#[test]
fn cost_tables_match_oracle() {
    assert_tables_match_oracle::<false, u64>();
    assert_tables_match_oracle::<true, f64>();
}

#[test]
fn bounded_map_of_infinite_space_outlives_later_queries() {
    let plane = from_fn(|&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
    let unweighted = Vec::from_iter((0..30).map(|r| bfs_within(plane, (0, 0), r).unwrap()));
    let weighted = Vec::from_iter((0..30).map(|r| dijkstra_within(plane, (0, 0), r).unwrap()));
    for maps in [unweighted, weighted] {
        for (r, map) in (0..).zip(maps) {
            assert_eq!(map.len(), 2 * r * (r + 1) + 1);
            assert_eq!(map.distance(&(0, r as i32)), Some(r));
        }
    }
}

#[test]
fn bound_equal_to_max_depth_is_accepted() {
    let chain = from_fn(|&n: &u32| [n + 1]);
    let mut search = Search::new().max_depth(3);
    assert_eq!(search.bfs_within(chain, 0, 3).unwrap().len(), 4);
    assert_eq!(search.dijkstra_within(chain, 0, 3).unwrap().len(), 4);
}

/// Five moves from each of 20,000 nodes, with random costs.
pub fn get_road_edges(&n: &u32) -> [(u32, u32); 5] {
    let mut rng = fastrand::Rng::with_seed(n.into());
    [1, 19_999, 141, 19_859, 142].map(|step| ((n + step) % 20_000, rng.u32(1..9)))
}

#[test]
fn large_map_matches_pathfinding() {
    let reference = pathfinding::prelude::dijkstra_all(&0, get_road_edges);
    let actual = dijkstra_all(from_weighted_fn(get_road_edges), 0).unwrap();
    assert_eq!(actual.len(), reference.len() as u64 + 1);
    assert!(reference.iter().all(|(node, &(_, cost))| actual.distance(node) == Some(cost)));
}

#[test]
fn threads_build_the_same_map() {
    let flips = from_fn(|&bits: &u32| (0..16).map(move |bit| bits ^ 1 << bit));
    let shared = Search::new().threads(2).bfs_within(flips, 0, 9).unwrap();
    assert!(shared.iter().eq(bfs_within(flips, 0, 9).unwrap().iter()));
    assert!(shared.iter().all(|(bits, moves)| moves == u64::from(bits.count_ones())));
}
