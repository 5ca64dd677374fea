//! States that are long or on the heap take other code paths through the engine than integers do.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;

use statewalk::{Fault, Limit, Ranked, Search, SearchProblem, Weighted, from_fn};

use crate::harness::{fault, with_unreachable_goal};

const BITS: u32 = 13;

/// Flips one bit of a number that is encoded as an `S`. Each move is listed twice.
struct Flips<S> {
    encode: fn(u32) -> S,
    decode: fn(&S) -> u32,
    /// This number has no move at all.
    dead_end: Option<u32>,
}

impl<S: Clone + Eq> SearchProblem for Flips<S> {
    type State = S;
    type Move = u32;
    const REVERSIBLE: bool = true;

    fn successors(&self, state: &S, mut emit: impl FnMut(u32, S)) {
        let number = (self.decode)(state);
        for bit in (0..BITS).chain(0..BITS).filter(|_| self.dead_end != Some(number)) {
            emit(bit, (self.encode)(number ^ 1 << bit));
        }
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.decode)(state).count_ones() == BITS
    }
}

impl<S: Clone + Eq> Weighted for Flips<S> {
    type Cost = u64;

    fn cost(&self, _: &S, &bit: &u32, _: &S) -> u64 {
        u64::from(bit) + 1
    }
}

impl<S: Clone + Eq> Ranked for Flips<S> {
    fn rank_count(&self) -> u64 {
        1 << BITS
    }

    fn rank(&self, state: &S) -> u64 {
        (self.decode)(state).into()
    }

    fn unrank(&self, rank: u64) -> S {
        (self.encode)(rank as u32)
    }
}

fn assert_searches_succeed<S: Clone + Debug + Eq + Hash>(
    encode: fn(u32) -> S,
    decode: fn(&S) -> u32,
) {
    let [flips, broken] =
        [None, Some(0b101_1010)].map(|dead_end| Flips { encode, decode, dead_end });
    let choose =
        |k: u64| (0..k).fold(1, |ways, taken| ways * (u64::from(BITS) - taken) / (taken + 1));
    let binomials = Vec::from_iter((0..=BITS.into()).map(choose));
    let all_flips = (1..=u64::from(BITS)).sum();
    on_built_in_storing_backends!(|search| {
        assert_eq!(search().layers(&flips, encode(0)).into_sizes().unwrap(), binomials);
        let solution = search().bfs(&flips, encode(0)).unwrap().unwrap();
        assert_eq!(solution.moves(), Vec::from_iter(0..BITS));
        assert_eq!(search().dijkstra(&flips, encode(0)).unwrap().unwrap().1, all_flips);
        assert_eq!(
            search().all_shortest(&flips, encode(0)).unwrap().count(),
            Ok((1..=u128::from(BITS)).product())
        );
        assert_eq!(fault(search().bfs(&broken, encode(0))), Some(Fault::NotReversible));
        assert_eq!(fault(search().dijkstra(&broken, encode(0))), Some(Fault::NotReversible));
    });
    let unset =
        |state: &S| (0..BITS).filter(|bit| decode(state) >> bit & 1 == 0).map(u64::from).sum();
    assert_eq!(Search::new().idastar(&flips, encode(0), unset).unwrap().unwrap().1, all_flips);
}

#[test]
fn searches_accept_string_states() {
    assert_searches_succeed(|number| number.to_string(), |text| text.parse().unwrap());
}

#[test]
fn searches_accept_large_array_states() {
    assert_searches_succeed(|number| [number; 12], |array| array[11]);
}

#[cfg(feature = "parallel")]
#[test]
#[ignore = "reserves 16 GiB of addresses, which a small machine refuses"]
fn ranks_above_32_bits_do_not_collide() {
    /// 12 x 12 states. The ranks of the later half straddle 2³².
    struct Torus;
    const FIRST_RANKS: [u64; 2] = [0, (1 << 32) - 36];

    impl SearchProblem for Torus {
        type State = u64;
        type Move = ();
        const REVERSIBLE: bool = true;

        fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64)) {
            let row = n / 12;
            let column = n % 12;
            for step in [1, 11] {
                emit((), (row + step) % 12 * 12 + column);
                emit((), row * 12 + (column + step) % 12);
            }
        }

        fn is_goal(&self, _: &u64) -> bool {
            false
        }
    }

    impl Ranked for Torus {
        fn rank_count(&self) -> u64 {
            FIRST_RANKS[1] + 72
        }

        fn rank(&self, &n: &u64) -> u64 {
            FIRST_RANKS[n as usize / 72] + n % 72
        }

        fn unrank(&self, rank: u64) -> u64 {
            rank.checked_sub(FIRST_RANKS[1]).map_or(rank, |n| 72 + n)
        }
    }

    let search = || Search::with_backend(statewalk::Dense::new()).max_memory(u64::MAX);
    let mut sequential = search();
    let mut threaded = search().threads(2);
    for goal in 0..144 {
        let moves: u64 = [goal / 12, goal % 12].map(|at: u64| at.min(12 - at)).iter().sum();
        let problem = Torus.with_goal(goal);
        assert_eq!(sequential.bfs(&problem, 0).unwrap().unwrap().moves().len() as u64, moves);
        assert_eq!(threaded.bfs(&problem, 0).unwrap().unwrap().moves().len() as u64, moves);
        assert_eq!(sequential.dijkstra(problem.unit_cost(), 0).unwrap().unwrap().1, moves);
    }
}

/// Searches an infinite tree of states that each take `bytes` in all, allocator's blocks included.
fn assert_memory_near_limit<T: Clone + Eq + Hash>(payload: T, bytes: u64) {
    const LIMIT: u64 = 8 << 20;
    let children = |(n, payload): &(u64, T)| [2 * n, 2 * n + 1].map(|n| (n, payload.clone()));
    let tree = &from_fn(children).with_predecessors(children).with_goal((3, payload.clone()));
    let start = || (2, payload.clone());
    let mut search = Search::new().max_memory(LIMIT).max_states(4 * LIMIT / bytes);
    for name in ["bfs", "dbfs", "dijkstra"] {
        let error = match name {
            "bfs" => search.bfs(tree, start()).err(),
            "dbfs" => search.dbfs(tree, start()).err(),
            _ => search.dijkstra(tree, start()).err(),
        };
        let stored_bytes = search.stats().states * bytes;
        assert_eq!(error, Some(Limit::Memory.into()), "{name}, {bytes}");
        assert!((LIMIT / 4..2 * LIMIT).contains(&stored_bytes), "{name}, {bytes}: {stored_bytes}");
    }
    assert_eq!(search.exhaustive_from_goal(tree).err(), Some(Limit::Memory.into()));
}

#[test]
fn state_heap_counts_towards_max_memory() {
    assert_memory_near_limit(vec![7u64; 128], 1072);
    assert_memory_near_limit(vec![7u64; 40_000], 320_048);
    assert_memory_near_limit("word".repeat(50), 240);
    assert_memory_near_limit(vec![[1i32, 2]; 30], 288);
    assert_memory_near_limit(vec![vec![1u8; 4]; 10], 608);
    assert_memory_near_limit(vec![String::from("ab"); 10], 608);
}

#[test]
fn growing_states_reach_max_memory() {
    let growing = with_unreachable_goal(from_fn(|word: &String| [format!("{word}abcdefgh")]));
    let search = || Search::new().max_memory(1 << 20).max_states(750);
    let errors = [
        search().bfs(&growing, String::new()).err(),
        search().layers(&growing, String::new()).into_sizes().err(),
        search().all_shortest(&growing, String::new()).err(),
        search().astar(&growing, String::new(), |_| 0).err(),
        search().idastar(&growing, String::new(), |word| (1 << 20) - word.len() as u64 / 8).err(),
    ];
    assert_eq!(errors, [const { Some(statewalk::Error::Limit(Limit::Memory)) }; 5]);
}

#[test]
fn with_heap_bytes_overrides_estimate() {
    let heap_bytes = Cell::new(0);
    let chain = from_fn(|n: &Vec<u64>| [vec![n[0] + 1]]).with_heap_bytes(|_| heap_bytes.get());
    let chain = &chain.with_ranks(1001, |n| n[0], |n| vec![n]).with_goal(vec![1000]);
    on_built_in_storing_backends!(|search| {
        let mut search = search().max_memory(1 << 20);
        heap_bytes.set(500);
        assert!(search.bfs(chain, vec![0]).is_ok());
        heap_bytes.set(2000);
        assert_eq!(search.bfs(chain, vec![0]), Err(Limit::Memory.into()));
        assert!((400..530).contains(&search.stats().states), "{:?}", search.stats());
    });
}
