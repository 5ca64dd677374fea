//! The iterators and `BestFirstSearch`, on the maps and closures of `variety`.

use pathfinding::prelude as peer;
use statewalk::{BestFirstSearch, Error, bfs_iter, dijkstra_iter, from_fn, from_weighted_fn};

use crate::case::Case;
use crate::closures::{case, cost, expect_finished};
use crate::everyday::{Map, Pos};
use crate::workloads::Class::Lazy;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("bfs_iter, 40²", Lazy, || compare_bfs_iter(40, 100)),
    ("bfs_iter, 1000²", Lazy, || compare_bfs_iter(1000, 1)),
    ("dijkstra_iter, 40²", Lazy, || compare_dijkstra_iter(40, 100)),
    ("dijkstra_iter, 1000²", Lazy, || compare_dijkstra_iter(1000, 1)),
    ("dijkstra_iter, 20 x 20 matrix, 40²", Lazy, || compare_matrix(40)),
    ("dijkstra_iter, 20 x 20 matrix, 200²", Lazy, || compare_matrix(200)),
    ("BestFirstSearch as dijkstra, 40²", Lazy, || compare_driven::<false>(40, 200)),
    ("BestFirstSearch as dijkstra, 1000²", Lazy, || compare_driven::<false>(1000, 2)),
    ("BestFirstSearch as astar, 40²", Lazy, || compare_driven::<true>(40, 300)),
    ("BestFirstSearch as astar, 1000²", Lazy, || compare_driven::<true>(1000, 2)),
];

const WALLS: u8 = 10;

fn compare_bfs_iter(side: usize, query_count: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&cell: &Pos| Vec::from_iter(map.list_neighbors(cell));
    case!(
        moves,
        map.generate_queries(query_count),
        |&[start, _]| peer::bfs_reach(start, moves).map(|cell| cell.0 as u64).sum::<u64>(),
        bfs_iter(from_fn(moves), start).map(|item| expect_finished(item).0.0 as u64).sum::<u64>()
    )
}

fn compare_dijkstra_iter(side: usize, query_count: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&cell: &Pos| map.list_edges(cell);
    case!(
        moves,
        map.generate_queries(query_count),
        |[start, _]| peer::dijkstra_reach(start, moves)
            .map(|item| u64::from(item.total_cost))
            .sum::<u64>(),
        dijkstra_iter(from_weighted_fn(moves), *start)
            .map(|item| u64::from(expect_finished(item).1))
            .sum::<u64>()
    )
}

/// Each of 20 searches stops at the last of the 20 targets.
fn compare_matrix(side: usize) -> Case {
    fn sum_row(targets: &[Pos], items: impl Iterator<Item = (Pos, u32)>) -> u64 {
        let found = items.filter(|item| targets.contains(&item.0)).take(targets.len());
        found.map(|item| u64::from(item.1)).sum()
    }
    let map = Map::random(side, WALLS);
    let moves = |&cell: &Pos| map.list_edges(cell);
    let targets = Vec::from_iter(map.generate_queries(10).into_iter().flatten());
    case!(
        moves,
        Vec::from_iter(targets.iter().map(|&start| (start, targets.clone()))),
        |(start, targets)| sum_row(
            targets,
            peer::dijkstra_reach(start, moves).map(|item| (item.node, item.total_cost))
        ),
        sum_row(targets, dijkstra_iter(from_weighted_fn(moves), *start).map(expect_finished))
    )
}

fn drive_search(
    [start, goal]: [Pos; 2],
    moves: impl Fn(&Pos) -> Vec<(Pos, u32)>,
    heuristic: impl Fn(&Pos) -> u32 + Copy,
) -> Result<u64, Error> {
    let mut search = BestFirstSearch::new();
    search.push_start(start, 0, heuristic)?;
    while let Some(node) = search.pop()? {
        if *search.state(node) == goal {
            return Ok(cost(Some((search.solution_to(node), search.cost(node)))));
        }
        for (next, edge_cost) in moves(search.state(node)) {
            search.push_successor(node, (), next, edge_cost, heuristic)?;
        }
    }
    Ok(0)
}

fn compare_driven<const IS_ASTAR: bool>(side: usize, query_count: usize) -> Case {
    let map = Map::random(side, WALLS);
    let moves = |&cell: &Pos| map.list_edges(cell);
    case!(
        moves,
        map.generate_queries(query_count),
        |&[start, goal]| cost(if IS_ASTAR {
            peer::astar(&start, moves, |cell| cell.manhattan_distance(&goal), |&cell| cell == goal)
        } else {
            peer::dijkstra(&start, moves, |&cell| cell == goal)
        }),
        expect_finished(drive_search([start, goal], moves, |cell| if IS_ASTAR {
            cell.manhattan_distance(&goal)
        } else {
            0
        }))
    )
}
