//! `idastar` and `iddfs` with pruned moves, and on threads.

use std::assert_matches;

use fastrand::Rng;
use statewalk::{
    Hashed, Limit, Search, SearchProblem, Weighted, check, dijkstra, from_fn, from_moves_fn,
    idastar,
};

use crate::puzzles::cube::Cube;
use crate::puzzles::tiles::{Board, Tiles};

/// Three dials that turn by one to three notches. Turns of different dials commute at any cost.
fn create_dials(
    seed: u64,
) -> impl Weighted<State = [u8; 3], Move = (usize, u8), Cost = u32> + Sync {
    let turns = from_moves_fn(|&dials: &[u8; 3]| {
        (0..3).flat_map(|dial| [1, 2, 3].map(|by| (dial, by))).map(move |(dial, by)| {
            let mut next = dials;
            next[dial] = (next[dial] + by) % 4;
            ((dial, by), next)
        })
    });
    let create_cost_rng =
        move |dial: usize, by: u8| Rng::with_seed(seed * 99 + dial as u64 * 4 + u64::from(by));
    turns.with_cost(move |_, &(dial, by), _| create_cost_rng(dial, by).u32(..8)).with_goal([0; 3])
}

#[test]
fn pruning_preserves_min_cost_with_zero_cost_cycles() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let pruned = create_dials(seed).prune_moves(|a, b| b.0 < a.0);
        let start = [(); 3].map(|()| rng.u8(..4));
        let min_cost = dijkstra(&pruned, start).unwrap().unwrap().1;
        let (solution, cost) = idastar(&pruned, start, |_| 0).unwrap().unwrap();
        assert_eq!(
            (cost, solution.states()[0], *solution.end()),
            (min_cost, start, [0; 3]),
            "{seed}"
        );
        let on_threads = Search::new().threads(2).idastar(&pruned, start, |_| 0);
        assert_eq!(on_threads, Ok(Some((solution, cost))));
    }
}

#[test]
fn parallel_iddfs_returns_sequential_solution() {
    let cube = Cube::new();
    let mut rng = Rng::with_seed(1);

    let pruned = cube.by_ref().prune_moves(|last, next| last / 3 == next / 3);
    check(pruned.unit_cost(), Cube::SOLVED).unwrap().pruning().unwrap();
    let apply_random_turn = |state, rng: &mut Rng| {
        let mut successors = vec![];
        cube.successors(&state, |_, next| successors.push(next));
        rng.choice(successors).unwrap()
    };
    let scrambles = std::iter::repeat_with(|| {
        (0..30).fold(Cube::SOLVED, |state, _| apply_random_turn(state, &mut rng))
    });
    let min_moves = 8;
    let is_deep = |&start: &_| {
        let solution =
            statewalk::dbfs(cube.by_ref().with_goal(Cube::SOLVED), start).unwrap().unwrap();
        solution.moves().len() as u64 == min_moves
    };
    for start in scrambles.filter(is_deep).take(4) {
        let sequential = Search::new().iddfs(pruned, start).unwrap().unwrap();
        assert_eq!((sequential.moves().len() as u64, *sequential.end()), (min_moves, Cube::SOLVED));
        for threads in [2, 5] {
            assert_eq!(
                Search::new().threads(threads).iddfs(pruned, start),
                Ok(Some(sequential.clone()))
            );
        }
        let cut_off = Search::new().threads(2).max_states(100_000).iddfs(pruned, start);
        assert_eq!(cut_off, Err(Limit::States.into()));
    }
}

/// Without pruning, only an iteration of over four million states is split among threads.
#[test]
fn threads_split_long_iteration_with_transposition_table() {
    let tree = from_fn(|&n: &u64| [0, 1, 2, 3].map(|digit| 4 * n + digit));
    let tree = tree.with_goal_test(|&n| n >> 24 == 1 && n % 5_000_011 == 7);
    let sequential = Search::new().iddfs(tree, 1).unwrap().unwrap();
    let mut search = Search::new().threads(3);
    assert_eq!(search.idastar(tree, 1, |_| 0).unwrap().unwrap().1, 12);
    assert_eq!(search.iddfs(tree, 1), Ok(Some(sequential)));
}

#[test]
fn any_hasher_gives_the_same_solution() {
    let mut search = Search::with_backend(Hashed::with_hasher(std::hash::RandomState::new()));
    assert_eq!(
        search.idastar(create_dials(1), [3; 3], |_| 0),
        idastar(create_dials(1), [3; 3], |_| 0)
    );
}

#[test]
fn parallel_idastar_ignores_fault_beyond_goal() {
    let tree = statewalk::from_weighted_fn(|&n: &u64| [(2 * n, 1), (2 * n + 1, 1)]);
    let tree = tree.with_goal((1 << 18) + 1000).prune_moves(|_, _| false);
    let heuristic = |&n: &u64| -i32::from(n >= (1 << 19) + 4096);
    let sequential = idastar(tree, 1, heuristic);
    assert_matches!(sequential, Ok(Some((_, 18))));
    assert_eq!(Search::new().threads(3).idastar(tree, 1, heuristic), sequential);
}

#[test]
fn pruned_idastar_uses_bounded_memory() {
    // Branches end at random, so that batches mix nodes of many depths.
    let random_tree = from_fn(|&n: &u64| {
        let mut rng = Rng::with_seed(n);
        Vec::from_iter((0..rng.usize(..5)).map(|_| rng.u64(..)))
    });
    let random_tree = random_tree.with_goal_test(|_| false).prune_moves(|_, _| false);
    let mut search = Search::new().max_states(2_000_000);
    let starts = statewalk::Starts::any(0..200);
    let noise = |&n: &u64| n % 16;
    assert_eq!(search.idastar(random_tree, starts, noise), Err(Limit::States.into()));
    assert!(search.stats().peak_bytes < 2 << 20, "{:?}", search.stats());
}

#[test]
fn idastar_proves_an_eight_puzzle_unsolvable() {
    let tiles = Tiles::ordered(3, 3);
    let mut search = Search::new();
    let start = Board::new(&[2, 1, 3, 4, 5, 6, 7, 8, 0]);
    assert_eq!(search.idastar(&tiles, start, tiles.manhattan()), Ok(None));
    assert!(search.stats().expanded < 60_000_000, "{:?}", search.stats());
}

#[test]
fn iddfs_uses_bounded_memory() {
    let tree = from_fn(|&n: &u64| [2 * n, 2 * n + 1]);
    let mut search = Search::new();
    assert_eq!(search.iddfs(tree.with_goal(1 << 20), 1).unwrap().unwrap().moves().len(), 20);
    let stats = search.stats();
    assert!(stats.states > 1_000_000 && stats.peak_bytes < 8 << 20, "{stats:?}");
}
