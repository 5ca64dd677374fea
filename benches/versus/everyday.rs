//! The rows of everyday work: closures that mostly return a `Vec`, plain structs, and searches of
//! 100 to 100,000 states. Each row has many different queries, or one that is too long for the
//! processor to learn its branches.

use std::collections::BTreeSet;

use fastrand::Rng;
use pathfinding::prelude as peer;
use statewalk::{SearchProblem, from_weighted_fn};

use crate::case::{Case, shared};
use crate::closures::{astar, bfs, case, cost, dijkstra, expect_finished};
use crate::workloads::Class::Everyday;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("astar, 10² grid, 20% walls", Everyday, || Map::random(10, 20).astar(3000)),
    ("astar, 100² grid, exact heuristic", Everyday, || Map::random(100, 0).astar(500)),
    ("astar, 300² grid, 20% walls", Everyday, || Map::random(300, 20).astar(40)),
    ("astar, 201² maze of corridors", Everyday, || Map::maze(201).astar(30)),
    ("astar, 8-puzzle as an array", Everyday, || astar(slide, misplacement, scrambled(60))),
    ("idastar, 8-puzzle as an array", Everyday, || {
        case!(
            slide,
            scrambled(60),
            |[start, goal]| cost(peer::idastar(
                start,
                slide,
                |s| misplacement(s, goal),
                |s| s == goal
            )),
            cost(expect_finished(statewalk::idastar(
                from_weighted_fn(slide).with_goal(*goal),
                *start,
                |s| misplacement(s, goal)
            )))
        )
    }),
    ("dijkstra, 100² grid of terrain", Everyday, || {
        let map = Map::random(100, 0);
        dijkstra(|&at| map.list_edges(at), map.generate_queries(40))
    }),
    ("dijkstra, 141² grid with turn costs", Everyday, turns),
    ("dijkstra, adjacency lists of 200", Everyday, || roads(200, 1000)),
    ("dijkstra, adjacency lists of 100,000", Everyday, || roads(100_000, 4)),
    ("dijkstra, complete graph of 1,000", Everyday, || {
        let mut rng = Rng::with_seed(4);
        let edge_costs = shared(Vec::from_iter(
            (0..1000).map(|_| Vec::from_iter((0..1000).map(|_| rng.u32(1..1_000_000)))),
        ));
        dijkstra(
            |&from: &usize| edge_costs[from].iter().copied().enumerate(),
            pairs(8, |rng| rng.usize(..1000)),
        )
    }),
    ("bfs, 100² grid, 20% walls", Everyday, || {
        let map = Map::random(100, 20);
        bfs(|&at| Vec::from_iter(map.list_neighbors(at)), map.generate_queries(60))
    }),
    ("bfs, three jugs", Everyday, jugs),
    ("bfs, `BTreeSet` states", Everyday, || {
        let toggle = |lit: &BTreeSet<u8>| {
            Vec::from_iter((0..12).map(|lamp| {
                let mut next = lit.clone();
                if !next.remove(&lamp) {
                    next.insert(lamp);
                }
                next
            }))
        };
        bfs(toggle, pairs(8, |rng| (0..12).filter(|_| rng.bool()).collect()))
    }),
    ("bfs, short `String`s", Everyday, || {
        let change_a_letter = |word: &String| {
            let with = |(at, letter)| [&word[..at], letter, &word[at + 1..]].concat();
            Vec::from_iter(
                (0..6).flat_map(|at| ["a", "c", "g", "t"].map(|letter| with((at, letter)))),
            )
        };
        bfs(
            change_a_letter,
            pairs(8, |rng| (0..6).map(|_| ['a', 'c', 'g', 't'][rng.usize(..4)]).collect()),
        )
    }),
    ("bfs, `Vec`s of 100 pairs", Everyday, || {
        let bump = |pieces: &Vec<(u32, u8)>| {
            Vec::from_iter((0..4).map(|piece| {
                let mut next = pieces.clone();
                next[piece * 25].0 = (next[piece * 25].0 + 1) % 12;
                next
            }))
        };
        let mut goal = vec![(0, 1); 100];
        (0..4).for_each(|piece| goal[piece * 25].0 = 11);
        bfs(bump, vec![[vec![(0, 1); 100], goal]])
    }),
    ("bfs, a microsecond a state", Everyday, || {
        let churn = |seed: u64| {
            (0..200).fold(seed, |x, _| (x ^ x >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        };
        bfs(
            move |&n: &u64| Vec::from_iter((1..5).map(|door| churn(4 * n + door) % 20_000)),
            pairs(4, |rng| rng.u64(..20_000)),
        )
    }),
];

fn pairs<S>(count: usize, mut pick: impl FnMut(&mut Rng) -> S) -> Vec<[S; 2]> {
    let mut rng = Rng::with_seed(9);
    (0..count).map(|_| [(); 2].map(|()| pick(&mut rng))).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos(pub i32, pub i32);

impl Pos {
    pub fn manhattan_distance(&self, other: &Self) -> u32 {
        self.0.abs_diff(other.0) + self.1.abs_diff(other.1)
    }
}

/// What entering each cell costs; 0 for a wall.
pub struct Map(Vec<Vec<u32>>);

impl Map {
    pub fn random(side: usize, percent_walls: u8) -> &'static Self {
        let mut rng = Rng::with_seed(side as u64);
        let mut cell = |_| if rng.u8(..100) < percent_walls { 0 } else { rng.u32(1..10) };
        shared(Self((0..side).map(|_| (0..side).map(&mut cell).collect()).collect()))
    }

    /// A maze with one way between any two cells.
    fn maze(side: usize) -> &'static Self {
        let (mut cells, mut rng, mut stack) =
            (vec![vec![0; side]; side], Rng::with_seed(1), vec![(1usize, 1usize)]);
        while let Some(&(x, y)) = stack.last() {
            cells[y][x] = 1;
            let around = [(x + 2, y), (x, y + 2), (x.wrapping_sub(2), y), (x, y.wrapping_sub(2))];
            match rng.choice(Vec::from_iter(
                around.into_iter().filter(|&(x, y)| x < side && y < side && cells[y][x] == 0),
            )) {
                Some(next) => {
                    cells[y.midpoint(next.1)][x.midpoint(next.0)] = 1;
                    stack.push(next);
                }
                None => drop(stack.pop()),
            }
        }
        shared(Self(cells))
    }

    pub fn cost(&self, Pos(x, y): Pos) -> u32 {
        self.0.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(0)
    }

    pub fn list_neighbors(&self, Pos(x, y): Pos) -> impl Iterator<Item = Pos> {
        [Pos(x + 1, y), Pos(x - 1, y), Pos(x, y + 1), Pos(x, y - 1)]
            .into_iter()
            .filter(|&next| self.cost(next) > 0)
    }

    pub fn list_edges(&self, at: Pos) -> Vec<(Pos, u32)> {
        self.list_neighbors(at).map(|next| (next, self.cost(next))).collect()
    }

    /// Pairs of open cells.
    pub fn generate_queries(&self, count: usize) -> Vec<[Pos; 2]> {
        let side = self.0.len() as i32;
        let pick = |rng: &mut Rng| {
            std::iter::repeat_with(|| Pos(rng.i32(0..side), rng.i32(0..side)))
                .find(|&at| self.cost(at) > 0)
        };
        pairs(count, |rng| pick(rng).expect("the iterator is infinite"))
    }

    fn astar(&'static self, queries: usize) -> Case {
        astar(
            |&at| Vec::from_iter(self.list_neighbors(at).map(|next| (next, 1))),
            Pos::manhattan_distance,
            self.generate_queries(queries),
        )
    }
}

fn turns() -> Case {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Walker {
        at: Pos,
        facing: (i32, i32),
    }
    let map = Map::random(141, 25);
    let moves = |&Walker { at, facing: (dx, dy) }: &Walker| {
        let mut moves = vec![
            (Walker { at, facing: (dy, -dx) }, 1000),
            (Walker { at, facing: (-dy, dx) }, 1000),
        ];
        let ahead = Pos(at.0 + dx, at.1 + dy);
        if map.cost(ahead) > 0 {
            moves.push((Walker { at: ahead, facing: (dx, dy) }, 1));
        }
        moves
    };
    dijkstra(
        moves,
        map.generate_queries(6)
            .into_iter()
            .map(|trip| trip.map(|at| Walker { at, facing: (1, 0) }))
            .collect(),
    )
}

/// Each town has two-way roads to three of the next few hundred.
fn roads(towns: usize, queries: usize) -> Case {
    let (mut rng, mut roads) = (Rng::with_seed(5), vec![Vec::new(); towns]);
    for from in (0..towns).flat_map(|town| [town; 3]) {
        let (to, length) = ((from + rng.usize(1..300)) % towns, rng.u32(1..1000));
        roads[from].push((to, length));
        roads[to].push((from, length));
    }
    dijkstra(move |&town: &usize| roads[town].clone(), pairs(queries, |rng| rng.usize(..towns)))
}

fn jugs() -> Case {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Jugs {
        litres: [u32; 3],
    }
    const SIZES: [u32; 3] = [96, 59, 37];
    let pour = |jugs: &Jugs| {
        let mut all = Vec::new();
        for (from, to) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            let (mut next, poured) =
                (jugs.clone(), jugs.litres[from].min(SIZES[to] - jugs.litres[to]));
            next.litres[from] -= poured;
            next.litres[to] += poured;
            all.push(next);
        }
        all
    };
    bfs(
        pour,
        pairs(1000, |rng| rng.u32(..60))
            .into_iter()
            .map(|trip| trip.map(|n| Jugs { litres: [96 - n, n, 0] }))
            .collect(),
    )
}

type Board = [u8; 9];

fn slide(board: &Board) -> Vec<(Board, u32)> {
    let blank = board.iter().position(|&tile| tile == 0).expect("a blank");
    let is_beside =
        |&cell: &usize| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1;
    let swap = |cell| {
        let mut next = *board;
        next.swap(blank, cell);
        (next, 1)
    };
    (0..9).filter(is_beside).map(swap).collect()
}

/// The Manhattan distance to the board that has each tile on the cell of its own number.
fn misplacement(board: &Board, _: &Board) -> u32 {
    let tiles = (0u8..).zip(board).filter(|&(_, &tile)| tile != 0);
    tiles
        .map(|(cell, &tile)| {
            u32::from((cell / 3).abs_diff(tile / 3) + (cell % 3).abs_diff(tile % 3))
        })
        .sum()
}

fn scrambled(count: usize) -> Vec<[Board; 2]> {
    let (goal, mut rng) = ([0, 1, 2, 3, 4, 5, 6, 7, 8], Rng::with_seed(6));
    let mut wander = |board, _| rng.choice(slide(&board)).expect("a move").0;
    (0..count).map(|_| [(0..300).fold(goal, &mut wander), goal]).collect()
}
