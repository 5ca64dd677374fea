//! The fast paths give the results of the plain one. A small state is expanded directly, filtered and
//! inserted without branches; the same state with padding takes none of those paths.

use std::hash::Hash;

use fastrand::Rng;
use statewalk::{SearchProblem, bfs_all, dijkstra, dijkstra_all, from_fn, from_weighted_fn};

type Edges = Vec<Vec<(u32, u32)>>;

/// The distances in order of discovery, the sorted costs, and the cost of a path to the last node.
type Results = (Vec<(u32, u64)>, Vec<(u32, u32)>, Option<u32>);

fn run_searches<const PADDING: usize>(edges: &Edges) -> Results {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Padded<const PADDING: usize>(u32, [u64; PADDING]);

    let pad = |node: u32| Padded(node, [0; PADDING]);
    let get_edges = |state: &Padded<PADDING>| {
        edges[state.0 as usize].iter().map(|&(next, cost)| (pad(next), cost))
    };
    let depths = bfs_all(from_fn(|state| get_edges(state).map(|edge| edge.0)), pad(0)).unwrap();
    let weighted = from_weighted_fn(get_edges).with_goal(pad(edges.len() as u32 - 1));
    let costs = dijkstra_all(&weighted, pad(0)).unwrap();
    let mut costs = Vec::from_iter(costs.iter().map(|(state, cost)| (state.0, cost)));
    costs.sort_unstable();
    let depths = Vec::from_iter(depths.iter().map(|(state, depth)| (state.0, depth)));
    (depths, costs, dijkstra(&weighted, pad(0)).unwrap().map(|found| found.1))
}

#[test]
fn small_and_padded_states_give_the_same_results() {
    let mut rng = Rng::with_seed(1);
    // These reach direct expansion, the filter for dense graphs, and batches of one or many keys.
    for (node_count, degree, max_cost) in
        [(50, 3, 9), (300, 100, 999), (9000, 4, 3), (9000, 8, 9999)]
    {
        let mut draw_edges =
            |_| Vec::from_iter((0..degree).map(|_| (rng.u32(..node_count), rng.u32(..=max_cost))));
        let edges = Edges::from_iter((0..node_count).map(&mut draw_edges));
        let actual = run_searches::<0>(&edges);
        assert_eq!(actual, run_searches::<4>(&edges), "{node_count} nodes of degree {degree}");
        let peer = pathfinding::prelude::dijkstra_all(&0, |&node| edges[node as usize].clone());
        assert_eq!(actual.1.len(), peer.len() + 1);
        assert!(actual.1[1..].iter().all(|(node, cost)| peer[node].1 == *cost));
    }
}
