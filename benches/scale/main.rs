//! Large searches: against hand-written loops, and on two threads against one.
//!
//! `cargo bench --all-features --bench scale`, with `-- WORD` for the rows whose name has WORD.

#[allow(dead_code, reason = "its `main` is for the example")]
#[path = "../../examples/hashbrown_backend.rs"]
mod hashbrown_backend;
#[path = "../../examples/puzzles/mod.rs"]
mod puzzles;
#[path = "../timing/mod.rs"]
mod timing;

mod by_hand;

use std::cell::LazyCell;

use puzzles::{
    grid::Grid,
    hanoi::Hanoi,
    pancakes::Pancakes,
    swaps::Swaps,
    tiles::{Board, Tiles},
};
use statewalk::generic::Executor;
use statewalk::{
    Backend, Dense, Error, GoalTable, Hashed, KnownGoals, Ranked, Search, SearchProblem, Solution,
    Threads, TwoBit, bfs, from_fn,
};

/// A stack of 9 pancakes that takes 9 flips or more.
const FAR: u64 = 0x7_5316_4280;

/// One number that any change to a layer would change.
fn digest(sizes: &[u64]) -> u64 {
    sizes.iter().fold(0, |digest: u64, &size| digest.wrapping_mul(1_000_003).wrapping_add(size))
}

fn moves<S, M>(found: Result<Option<Solution<S, M>>, Error>) -> u64 {
    found.expect("the search ends").map_or(0, |solution| solution.moves().len() as u64)
}

fn row(name: &str, baseline: impl FnMut() -> u64, ours: impl FnMut() -> u64) {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if words.is_empty() || words.iter().any(|word| name.contains(word)) {
        let race = timing::race(name, baseline, ours);
        let [baseline, ours] = [race.baseline, race.ours].map(timing::show);
        println!("| {name} | {baseline} | {ours} | {:.2}x |", race.ratio);
    }
}

fn two_threads<P: KnownGoals + Clone, B: Backend<P> + Copy>(name: &str, backend: B, problem: P)
where
    Threads: Executor<P, B>,
{
    let table = |threads| {
        let search = Search::with_backend(backend).threads(threads);
        digest(search.exhaustive_from_goal(problem.clone()).expect("the table fits").layer_sizes())
    };
    row(&format!("2 threads against 1: {name}"), || table(1), || table(2));
}

fn compare_threads_on_bfs<P>(name: &str, problem: P, start: P::State)
where
    P: SearchProblem<State: std::hash::Hash + Send + Sync> + Sync,
{
    let problem = &problem.with_goal_test(|_| false);
    let count_states = |threads| {
        let mut search = Search::new().threads(threads);
        moves(search.bfs(problem, start.clone())) + search.stats().states
    };
    row(
        &format!("2 threads against 1: Hashed bfs, {name}"),
        || count_states(1),
        || count_states(2),
    );
}

fn compare_verification<P: Ranked + KnownGoals>(name: &str, problem: &P) {
    let build_table = || {
        Search::with_backend(Dense::new()).exhaustive_from_goal(problem).expect("the table fits")
    };
    let saved = LazyCell::new(|| {
        let mut bytes = Vec::new();
        build_table().write_to(name, &mut bytes).expect("writing to a Vec succeeds");
        bytes
    });
    row(
        &format!("Verifying against building: Dense table, {name}"),
        || digest(build_table().layer_sizes()),
        || {
            let table = GoalTable::from_bytes(problem, name, &saved[..]);
            digest(table.expect("the table is current").layer_sizes())
        },
    );
}

fn main() {
    println!("| Comparison | Baseline | statewalk | Speed-up |\n|---|--:|--:|--:|");
    let tiles = &Tiles::ordered(3, 3);
    let mut rng = fastrand::Rng::with_seed(1);
    let boards = Vec::from_iter((0..200).map(|_| tiles.unrank(rng.u64(..tiles.rank_count()))));
    let mut one_way = Search::new();
    let mut two_way = Search::new();
    row(
        "dbfs against bfs: 200 8-puzzle boards",
        || boards.iter().map(|&board| moves(one_way.bfs(tiles, board))).sum(),
        || boards.iter().map(|&board| moves(two_way.dbfs(tiles, board))).sum(),
    );
    let grid = &Grid::new(1024, 1024, |row, column| rng.u8(..4) > 0 || row + column < 8);
    let closure = from_fn(|&cell: &u32| {
        let around = [cell - grid.stride(), cell - 1, cell + 1, cell + grid.stride()];
        around.into_iter().filter(|&next| grid.is_open(next))
    });
    let start = grid.cell(0, 0);
    let goal = grid.cell(1023, 1023);
    row(
        "A closure against a trait: 1024² grid",
        || moves(bfs(grid.with_goal(goal), start)),
        || moves(bfs(closure.reversible().with_goal(goal), start)),
    );
    let stack = &Pancakes::new(9);
    row(
        "Hashed against a `hashbrown` backend: pancake:9",
        || moves(Search::with_backend(hashbrown_backend::Ids::default()).bfs(stack, FAR)),
        || moves(Search::new().bfs(stack, FAR)),
    );
    let hanoi = Hanoi::new(14);
    row(
        "TwoBit against a bitmap loop: hanoi:14",
        || digest(&by_hand::bitmap_census(hanoi)),
        || {
            let layers = Search::with_backend(TwoBit::new()).layers(hanoi, Hanoi::START);
            digest(&layers.into_sizes().expect("the layers fit"))
        },
    );
    for threads in [1, 2] {
        let hanoi = Hanoi::new(13);
        row(
            &format!("Census on {threads} against a sort in memory: hanoi:13"),
            || digest(&by_hand::sorting_census(&hanoi, &Hanoi::START)),
            || {
                let directory = tempfile::tempdir().expect("a temporary directory");
                let census = statewalk::Census::new("hanoi", directory.path()).threads(threads);
                let counted =
                    census.run(hanoi, Hanoi::START, |_| std::ops::ControlFlow::Continue(()));
                digest(counted.expect("the disk has free space").layer_sizes())
            },
        );
    }
    compare_verification("pancake:10", &Pancakes::new(10));
    compare_verification("hanoi:11", &Hanoi::new(11).with_goal(Hanoi::START));
    compare_verification("1024² grid", &grid.with_goal(start));
    two_threads("TwoBit table, pancake:11", TwoBit::new(), Pancakes::new(11));
    two_threads("Dense table, pancake:11", Dense::new(), Pancakes::new(11));
    two_threads("TwoBit table, tiles:3x4", TwoBit::new(), Tiles::ordered(3, 4));
    two_threads("TwoBit table, hanoi:13", TwoBit::new(), Hanoi::new(13).with_goal(Hanoi::START));
    two_threads("Hashed table, pancake:11", Hashed::new(), Pancakes::new(11));
    let mix =
        |n: u64| (n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20).wrapping_mul(n | 1) % 4_000_037;
    compare_threads_on_bfs(
        "random one-way graph",
        from_fn(|&n: &u64| [1, 2, 3, 4].map(|edge| mix(4 * n + edge))),
        0,
    );
    compare_threads_on_bfs("tiles:2x5", Tiles::ordered(2, 5), Board::ordered(10));
    for (name, word) in
        [("words of 12 letters", "AAABBBCCCDDD"), ("words of 14 letters", "AAAABBBBCCCDDD")]
    {
        compare_threads_on_bfs(name, Swaps { goal: word.into() }, word.into());
    }
    two_threads("Hashed table, hanoi:12", Hashed::new(), Hanoi::new(12).with_goal(Hanoi::START));
}
