//! The maps from a start, and the table of costs to a goal.

use statewalk::{Search, bfs_within, dijkstra_all, dijkstra_within, from_fn, from_weighted_fn};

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
