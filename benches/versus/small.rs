//! Small searches on terrain, through the free functions and closures that return a `Vec`.

use crate::case::Case;
use crate::closures::{astar, dijkstra};
use crate::everyday::{Map, Pos};
use crate::workloads::Class::Small;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("dijkstra, 10² terrain", Small, || compare_dijkstra(10, 3000)),
    ("dijkstra, 25² terrain", Small, || compare_dijkstra(25, 500)),
    ("dijkstra, 50² terrain", Small, || compare_dijkstra(50, 150)),
    ("astar, 10² terrain", Small, || compare_astar(10, 3000)),
    ("astar, 25² terrain", Small, || compare_astar(25, 500)),
    ("astar, 50² terrain", Small, || compare_astar(50, 150)),
];

fn compare_dijkstra(side: usize, query_count: usize) -> Case {
    let map = Map::random(side, 20);
    dijkstra(|&cell| map.list_edges(cell), map.generate_queries(query_count))
}

fn compare_astar(side: usize, query_count: usize) -> Case {
    let map = Map::random(side, 20);
    astar(|&cell| map.list_edges(cell), Pos::manhattan_distance, map.generate_queries(query_count))
}
