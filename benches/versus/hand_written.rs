//! Rows whose baseline is a hand-written loop on the same successor code, and not `pathfinding`.

use std::time::Duration;

use fastrand::Rng;
use statewalk::{Dense, Search, SearchProblem, from_weighted_fn};

use crate::case::{Case, shared};
use crate::everyday::{Map, Pos};
use crate::workloads::Class::HandWritten;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("astar on Dense, 50² grid", HandWritten, || compare_dense_astar(50, 500)),
    ("astar on Dense, 500² grid", HandWritten, || compare_dense_astar(500, 10)),
    ("idastar with prune_moves, 15-puzzle", HandWritten, compare_pruned_idastar),
];

pub fn create_case(
    baseline: impl FnMut() -> u64 + 'static,
    ours: impl FnMut() -> u64 + 'static,
) -> Case {
    Case {
        peer: Box::new(baseline),
        ours: Box::new(ours),
        floor: Box::new(|| Duration::ZERO),
        states: 0,
    }
}

/// A* on reused arrays, with a ring of buckets that spans the greatest rise in `f`.
struct GridAstar {
    side: i32,
    /// For each cell, the query that last reached it, its `g` and its parent.
    nodes: Vec<(u32, u32, Pos)>,
    buckets: [Vec<(Pos, u32)>; 16],
    query_number: u32,
}

impl GridAstar {
    fn find_path(&mut self, map: &Map, start: Pos, goal: Pos) -> Option<(Vec<Pos>, u32)> {
        let Self { side, nodes, buckets, query_number } = self;
        let get_index = |Pos(x, y): Pos| (y * *side + x) as usize;
        *query_number += 1;
        buckets.iter_mut().for_each(Vec::clear);
        let mut f = start.manhattan_distance(&goal);
        nodes[get_index(start)] = (*query_number, 0, start);
        buckets[f as usize % 16].push((start, 0));
        let mut open_count = 1;
        while open_count > 0 {
            let Some((cell, g)) = buckets[f as usize % 16].pop() else {
                f += 1;
                continue;
            };
            open_count -= 1;
            if cell == goal {
                let get_parent = |&cell: &Pos| (cell != start).then(|| nodes[get_index(cell)].2);
                let mut path = Vec::from_iter(std::iter::successors(Some(goal), get_parent));
                path.reverse();
                return Some((path, g));
            }
            if g > nodes[get_index(cell)].1 {
                continue;
            }
            for next in map.list_neighbors(cell) {
                let next_g = g + map.cost(next);
                let node = &mut nodes[get_index(next)];
                if node.0 != *query_number || next_g < node.1 {
                    *node = (*query_number, next_g, cell);
                    buckets[(next_g + next.manhattan_distance(&goal)) as usize % 16]
                        .push((next, next_g));
                    open_count += 1;
                }
            }
        }
        None
    }
}

fn compare_dense_astar(side: i32, query_count: usize) -> Case {
    let map = Map::random(side as usize, 20);
    let queries = shared(map.generate_queries(query_count));
    let nodes = vec![(0, 0, Pos(0, 0)); (side * side) as usize];
    let mut baseline = GridAstar { side, nodes, buckets: Default::default(), query_number: 0 };
    let grid =
        from_weighted_fn(|&cell: &Pos| map.list_neighbors(cell).map(|next| (next, map.cost(next))));
    let grid = grid.with_ranks(
        (side * side) as u64,
        move |&Pos(x, y)| (y * side + x) as u64,
        move |rank| Pos(rank as i32 % side, rank as i32 / side),
    );
    let mut search = Search::with_backend(Dense::new());
    let mut solve = move |&[start, goal]: &[Pos; 2]| {
        let found =
            search.astar(grid.with_goal(goal), start, |cell| cell.manhattan_distance(&goal));
        found.expect("no limit is reached").map_or(0, |found| u64::from(found.1))
    };
    let mut solve_by_hand = move |&[start, goal]: &[Pos; 2]| {
        baseline.find_path(map, start, goal).map_or(0, |found| u64::from(found.1))
    };
    create_case(
        move || queries.iter().map(&mut solve_by_hand).sum(),
        move || queries.iter().map(&mut solve).sum(),
    )
}

/// A 15-puzzle board with four bits for each cell, its blank, and its Manhattan distance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board {
    tiles: u64,
    blank: u8,
    distance: u8,
}

/// The Manhattan distance of each tile from each cell.
struct Fifteen([[u8; 16]; 16]);

impl SearchProblem for Fifteen {
    type State = Board;
    /// A direction. Opposite directions differ in their lowest bit.
    type Move = u8;

    #[inline(always)]
    fn successors(
        &self,
        &Board { tiles, blank, distance }: &Board,
        mut emit: impl FnMut(u8, Board),
    ) {
        let directions =
            [(blank >= 4, 12), (blank < 12, 4), (blank % 4 > 0, 15), (blank % 4 < 3, 1)];
        for (direction, (is_legal, offset)) in (0..).zip(directions) {
            if is_legal {
                let cell = (blank + offset) % 16;
                let tile = tiles >> (4 * cell) & 15;
                let distances = &self.0[tile as usize];
                let distance =
                    distance + distances[usize::from(blank % 16)] - distances[usize::from(cell)];
                emit(
                    direction,
                    Board {
                        tiles: tiles ^ tile << (4 * cell) ^ tile << (4 * blank),
                        blank: cell,
                        distance,
                    },
                );
            }
        }
    }

    fn is_goal(&self, board: &Board) -> bool {
        board.distance == 0
    }
}

fn search_recursively(puzzle: &Fifteen, board: &Board, last_move: u8, remaining: u8) -> bool {
    let mut is_solved = puzzle.is_goal(board);
    puzzle.successors(board, |mv, next| {
        if !is_solved && mv ^ 1 != last_move && next.distance < remaining {
            is_solved = search_recursively(puzzle, &next, mv, remaining - 1);
        }
    });
    is_solved
}

fn compare_pruned_idastar() -> Case {
    let get_distance = |tile: usize, cell: usize| {
        ((tile / 4).abs_diff(cell / 4) + (tile % 4).abs_diff(cell % 4)) as u8
    };
    let puzzle = shared(Fifteen(std::array::from_fn(|tile| {
        std::array::from_fn(|cell| get_distance(tile, cell))
    })));
    let mut rng = Rng::with_seed(3);
    let mut move_randomly = |board, _| {
        let mut successors = Vec::new();
        puzzle.successors(&board, |_, next| successors.push(next));
        rng.choice(successors).expect("each board has a move")
    };
    let goal = Board { tiles: 0xfedc_ba98_7654_3210, blank: 0, distance: 0 };
    let starts = shared(Vec::from_iter((0..30).map(|_| (0..150).fold(goal, &mut move_randomly))));
    let solve_by_hand = |start: &Board| {
        let mut bounds = (start.distance..).step_by(2);
        bounds.find(|&bound| search_recursively(puzzle, start, u8::MAX, bound)).map_or(0, u64::from)
    };
    let solve = move |&start: &Board| {
        let problem = puzzle.unit_cost().prune_moves(|last, next| last ^ next == 1);
        let found = statewalk::idastar(problem, start, |board| board.distance.into());
        found.expect("no limit is reached").map_or(0, |found| found.1)
    };
    create_case(
        move || starts.iter().map(solve_by_hand).sum(),
        move || starts.iter().map(solve).sum(),
    )
}
