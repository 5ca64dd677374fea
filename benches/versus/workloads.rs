//! The rows of the table.

use fastrand::Rng;
use statewalk::adaptors::WithGoal;
use statewalk::{Backend, Dense, Hashed, Ranked, Search, SearchProblem, StoresStates, TwoBit};

use crate::case::{
    Case, all_shortest, astar, dijkstra, idastar, length, many_bfs, many_dbfs, queries, shared,
    whole_bfs, whole_table,
};
use crate::puzzles::grid::{Cell, Grid};
use crate::puzzles::octile::{INTEGER_LENGTHS, Octile};
use crate::puzzles::pancakes::Pancakes;
use crate::puzzles::swaps::Swaps;
use crate::puzzles::tiles::{Board, Tiles};
use crate::puzzles::{cube::Cube, hanoi::Hanoi};
use crate::spaces;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Hashed,
    Dense,
    TwoBit,
    /// On `Hashed`, through closures and free functions.
    Everyday,
    /// Likewise, for the searches that are not among the others.
    Variety,
    /// Weighted searches of at most 2,500 states.
    Small,
    /// The baseline is a hand-written loop.
    HandWritten,
    /// The iterators and `BestFirstSearch`.
    Lazy,
    /// Each row names its own baseline.
    LargeSpaces,
}

pub type Row = (&'static str, Class, fn() -> Case);

pub const ROWS: &[Row] = &[
    ("bfs, whole 8-puzzle", Class::Hashed, || whole_tiles(3, 3)),
    ("bfs, whole 2x5 tiles", Class::Hashed, || whole_tiles(2, 5)),
    ("bfs, all 10 pancakes", Class::Hashed, || {
        whole_bfs::<9, _>(Pancakes::new(10), Pancakes::new(10).sorted())
    }),
    ("bfs, 2048² grid, 25% walls", Class::Hashed, || whole_grid(2048)),
    ("bfs, 64² grid, 25% walls", Class::Hashed, || whole_grid(64)),
    ("bfs, `Vec<u8>` words", Class::Hashed, || {
        let word = b"AAABBBCCCDDD".to_vec();
        whole_bfs::<11, _>(Swaps { goal: word.clone() }, word)
    }),
    ("dbfs, 1,000 8-puzzle boards", Class::Hashed, || {
        many_dbfs::<4, _>(Tiles::ordered(3, 3), random_states(&Tiles::ordered(3, 3), 1000))
    }),
    ("idastar, 15-puzzle, Manhattan", Class::Hashed, || {
        let tiles = Tiles::ordered(4, 4);
        idastar::<4, _>(tiles.clone(), scrambled(&tiles, 12), tiles.manhattan())
    }),
    ("astar, 15-puzzle, Manhattan", Class::Hashed, || {
        let (tiles, manhattan) = (Tiles::ordered(4, 4), Tiles::ordered(4, 4).manhattan());
        let queries = scrambled(&tiles, 12).into_iter().map(|board| [board, tiles.goal]).collect();
        astar::<4, _, _>(Hashed::new(), tiles, queries, move |board, _| manhattan(board))
    }),
    ("astar, 512² octile grid", Class::Hashed, || octile_astar(Hashed::new())),
    ("dijkstra, 512² octile grid", Class::Hashed, || octile_dijkstra(Hashed::new())),
    ("bfs, 10,000 knight's trips", Class::Hashed, || {
        let mut rng = Rng::with_seed(7);
        let queries = (0..10_000).map(|_| [(); 2].map(|()| (rng.i8(0..8), rng.i8(0..8)))).collect();
        many_bfs::<8, _>(spaces::knight(), queries, |p, start| length(statewalk::bfs(p, start)))
    }),
    ("bfs, `String` lock codes", Class::Hashed, || {
        whole_bfs::<10, _>(spaces::lock(), "00000".into())
    }),
    ("bfs, 64-byte boards", Class::Hashed, || {
        whole_bfs::<12, _>(
            spaces::pieces(),
            std::array::from_fn(|at| if at < 3 { at as u8 + 1 } else { 0 }),
        )
    }),
    ("bfs, 2 one-way moves a state", Class::Hashed, || whole_bfs::<2, _>(spaces::triple(), 1)),
    ("bfs, 50 moves a state", Class::Hashed, || whole_bfs::<50, _>(spaces::lights(), 0)),
    ("bfs, random one-way graph", Class::Hashed, || whole_bfs::<4, _>(spaces::random_digraph(), 0)),
    ("bfs, a million thin layers", Class::Hashed, || whole_bfs::<2, _>(spaces::ring(), 0)),
    ("all_shortest, farthest 8-puzzle", Class::Hashed, || {
        all_shortest::<4, _>(Tiles::ordered(3, 3), Board::new(&[8, 6, 7, 2, 5, 4, 3, 0, 1]))
    }),
    ("distance, 500,000 in a table", Class::Hashed, || pancake_queries(Hashed::new(), false)),
    ("solve, 100,000 in a table", Class::Hashed, || pancake_queries(Hashed::new(), true)),
    ("distance, 500,000 in a table", Class::Dense, || pancake_queries(Dense::new(), false)),
    ("solve, 100,000 in a table", Class::Dense, || pancake_queries(Dense::new(), true)),
    ("bfs, 5,000 short trips, 8192² grid", Class::Dense, || {
        let (grid, mut rng) = (Grid::new(8192, 8192, |_, _| true), Rng::with_seed(8));
        let mut trip = |_| {
            let (row, column) = (rng.u32(..8180), rng.u32(..8180));
            [grid.cell(row, column), grid.cell(row + rng.u32(..12), column + rng.u32(..12))]
        };
        let (queries, mut search) =
            ((0..5000).map(&mut trip).collect(), Search::with_backend(Dense::new()));
        many_bfs::<4, _>(grid, queries, move |p, start| length(search.bfs(p, start)))
    }),
    ("astar, 512² octile grid", Class::Dense, || octile_astar(Dense::new())),
    ("dijkstra, 512² octile grid", Class::Dense, || octile_dijkstra(Dense::new())),
    ("table, 10 pancakes", Class::TwoBit, || {
        whole_table::<9, _, _>(TwoBit::new(), Pancakes::new(10), Pancakes::new(10).sorted())
    }),
    ("table, 2048² grid", Class::TwoBit, || {
        let (grid, start) = random_grid(2048);
        whole_table::<4, _, _>(TwoBit::new(), grid, start)
    }),
    ("table, 2x5 tiles", Class::Dense, || {
        whole_table::<4, _, _>(Dense::new(), Tiles::ordered(2, 5), Board::ordered(10))
    }),
    ("table, 2x2x2 cube", Class::TwoBit, || {
        whole_table::<9, _, _>(TwoBit::new(), Cube::new(), Cube::SOLVED)
    }),
    ("table, Hanoi with 11 discs", Class::TwoBit, || {
        whole_table::<6, _, _>(TwoBit::new(), Hanoi::new(11), Hanoi::START)
    }),
];

fn pancake_queries<B: Backend<&'static Pancakes> + 'static>(backend: B, solves: bool) -> Case {
    let states = random_states(&Pancakes::new(9), if solves { 100_000 } else { 500_000 });
    queries::<8, _, _>(backend, Pancakes::new(9), states, solves)
}

fn whole_tiles(rows: usize, columns: usize) -> Case {
    whole_bfs::<4, _>(Tiles::ordered(rows, columns), Board::ordered(rows * columns))
}

fn whole_grid(side: u32) -> Case {
    let (grid, start) = random_grid(side);
    whole_bfs::<4, _>(grid, start)
}

/// A quarter of the cells are walls, but none near the corner where the start is.
fn random_grid(side: u32) -> (Grid, Cell) {
    let mut rng = Rng::with_seed(side.into());
    let grid = Grid::new(side, side, |row, column| rng.u8(..4) > 0 || row + column < 8);
    let start = grid.cell(0, 0);
    (grid, start)
}

fn random_states<P: Ranked>(problem: &P, count: usize) -> Vec<P::State> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| problem.unrank(rng.u64(..problem.rank_count()))).collect()
}

/// Boards that are 70 random moves from the goal, with no move undoing the one before.
fn scrambled(tiles: &Tiles, count: usize) -> Vec<Board> {
    let mut rng = Rng::with_seed(2);
    let mut step = |(before, board): (Board, Board)| {
        let mut onward = Vec::new();
        tiles.successors(&board, |_, next| onward.extend((next != before).then_some(next)));
        (board, onward[rng.usize(..onward.len())])
    };
    (0..count).map(|_| (0..70).fold((tiles.goal, tiles.goal), |pair, _| step(pair)).1).collect()
}

/// Pairs of cells that a path joins.
fn generate_queries(grid: &Grid, start: Cell, count: usize) -> Vec<[Cell; 2]> {
    let table = statewalk::exhaustive_from_goal(grid.with_goal(start)).expect("the grid fits");
    let (cells, mut rng) = (Vec::from_iter(table.iter()), Rng::with_seed(3));
    (0..count).map(|_| [(); 2].map(|()| cells[rng.usize(..cells.len())].0)).collect()
}

fn octile_astar<B: StoresStates<WithGoal<&'static Octile<u64>>> + 'static>(backend: B) -> Case {
    let (grid, start) = random_grid(512);
    let map = shared(Octile::new(grid.clone(), INTEGER_LENGTHS));
    astar::<8, _, _>(backend, map.clone(), generate_queries(&grid, start, 60), |&a, &b| {
        map.compute_octile_distance(a, b)
    })
}

fn octile_dijkstra<B: StoresStates<WithGoal<&'static Octile<u64>>> + 'static>(backend: B) -> Case {
    let (grid, start) = random_grid(512);
    dijkstra::<8, _, _>(
        backend,
        Octile::new(grid.clone(), INTEGER_LENGTHS),
        generate_queries(&grid, start, 12),
    )
}
