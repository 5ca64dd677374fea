//! Adapter faults that every search reports, and unusual adapters that it must accept.

use std::hash::{Hash, Hasher};

use statewalk::{
    Dense, Fault, KnownGoals, Ranked, Search, SearchProblem, Solution, TwoBit, bfs, from_fn,
    from_moves_fn, from_weighted_fn,
};

use crate::graph::{Graph, Line, parse_node};
use crate::harness::{create_boxed_problem, fault, with_unreachable_goal};
use crate::puzzles::tiles::{Board, Tiles};

/// A line of 12 states whose listed goals and ranks can be wrong.
#[derive(Clone, Copy)]
pub struct FaultyLine {
    pub listed: &'static [u64],
    pub accepted: &'static [u64],
    pub rank: fn(u64) -> u64,
}

pub const VALID_LINE: FaultyLine = FaultyLine { listed: &[11], accepted: &[11], rank: |n| n };

impl SearchProblem for FaultyLine {
    type State = u64;
    type Move = ();
    const REVERSIBLE: bool = true;

    fn successors(&self, n: &u64, emit: impl FnMut((), u64)) {
        Line(12).successors(n, emit);
    }

    fn is_goal(&self, n: &u64) -> bool {
        self.accepted.contains(n)
    }
}

impl KnownGoals for FaultyLine {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        self.listed.to_vec()
    }
}

impl Ranked for FaultyLine {
    fn rank_count(&self) -> u64 {
        12
    }

    fn rank(&self, &n: &u64) -> u64 {
        (self.rank)(n)
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

#[test]
fn false_reversible_declaration_is_reported() {
    let graph = Graph::<true>::parse("s-a a>b b-c c-d d>e e-f f-t", "t");
    let expected = Some(Fault::NotReversible);
    on_all_backends!(|search| {
        assert_eq!(fault(search().bfs(&graph, parse_node('s'))), expected);
        assert_eq!(fault(search().layers(&graph, parse_node('s')).into_sizes()), expected);
        let reversed = graph.by_ref().with_goal(parse_node('s'));
        assert_eq!(fault(search().exhaustive_from_goal(&reversed)), expected);
        assert_eq!(fault(search().dbfs(&reversed, parse_node('b'))), expected);
    });
    let growing = from_fn(|word: &String| [format!("{word}a")]).reversible();
    assert_eq!(fault(bfs(with_unreachable_goal(growing), String::new())), expected);
}

#[test]
fn listed_non_goal_is_reported() {
    let faulty = FaultyLine { listed: &[11, 5], ..VALID_LINE };
    on_all_backends!(|search| {
        assert_eq!(fault(search().dbfs(faulty, 0)), Some(Fault::FalseGoal));
        assert_eq!(fault(search().exhaustive_from_goal(faulty)), Some(Fault::FalseGoal));
    });
}

#[test]
fn unlisted_goal_is_reported() {
    on_all_backends!(|search| {
        for accepted in [&[11, 0], &[11, 2], &[11, 5], &[11, 6], &[11, 10]] {
            let faulty = FaultyLine { accepted, ..VALID_LINE };
            assert_eq!(fault(search().dbfs(faulty, 0)), Some(Fault::UnlistedGoal));
            assert_eq!(fault(search().exhaustive_from_goal(faulty)), Some(Fault::UnlistedGoal));
        }
    });
}

/// A batch keeps 32 bits of a rank, and the low 32 bits of this rank are in range.
#[test]
fn rank_above_32_bits_is_reported_in_wide_layer() {
    let tree = from_fn(|&n: &u64| [2 * n + 1, 2 * n + 2].into_iter().filter(|&n| n < 500));
    let ranked = tree.with_ranks(500, |&n| if n == 300 { n + (1 << 32) } else { n }, |rank| rank);
    let found = Search::with_backend(Dense::new()).bfs(ranked.with_goal(499), 0);
    assert_eq!(fault(found), Some(Fault::RankOutOfRange));
}

#[test]
fn invalid_ranks_are_reported() {
    type Rank = fn(u64) -> u64;
    let cases: [(Rank, Fault); 5] = [
        (|n| if n == 3 { 12 } else { n }, Fault::RankOutOfRange),
        (|n| if n == 3 { u64::MAX } else { n }, Fault::RankOutOfRange),
        (|n| if n == 3 { 1 } else { n }, Fault::RankCollision),
        (|n| if n == 8 { 10 } else { n }, Fault::RankCollision),
        (|n| n.max(1), Fault::RankCollision),
    ];
    on_each!(
        |search| {
            for (rank, expected) in cases {
                let faulty = FaultyLine { rank, ..VALID_LINE };
                assert_eq!(fault(search().bfs(faulty, 0)), Some(expected));
                assert_eq!(fault(search().dbfs(faulty, 0)), Some(expected));
                assert_eq!(fault(search().exhaustive_from_goal(faulty)), Some(expected));
                assert_eq!(fault(search().layers(faulty, 0).into_sizes()), Some(expected));
            }
        },
        Search::with_backend(Dense::new()),
        Search::with_backend(TwoBit::new())
    );
}

#[test]
fn table_has_no_distance_for_unsolvable_board_with_colliding_rank() {
    let tiles = Tiles::ordered(2, 3);
    let unsolvable = Board::new(&[1, 2, 3, 5, 4, 0]);
    on_each!(
        |search| {
            let table = search().exhaustive_from_goal(&tiles).unwrap();
            assert_eq!((table.distance(&unsolvable), table.solve(unsolvable)), (None, Ok(None)));
            assert_eq!(table.distance_by_rank(tiles.rank(&unsolvable)), Some(0));
            assert_eq!(table.distance_by_rank(tiles.rank_count()), None);
            assert_eq!(fault(search().bfs(&tiles, unsolvable)), Some(Fault::RankCollision));
        },
        Search::with_backend(Dense::new()),
        Search::with_backend(TwoBit::new())
    );
}

#[test]
fn goal_rank_collision_is_reported_beyond_sampled_states() {
    struct Long;
    impl SearchProblem for Long {
        type State = u64;
        type Move = ();
        const REVERSIBLE: bool = true;
        fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64)) {
            Line(10_000).successors(&n, &mut emit);
            if n == 9000 {
                emit((), 20_000);
            }
        }
        fn is_goal(&self, &n: &u64) -> bool {
            n == 20_000
        }
    }
    impl Ranked for Long {
        fn rank_count(&self) -> u64 {
            10_000
        }
        fn rank(&self, &n: &u64) -> u64 {
            if n == 20_000 { 9001 } else { n }
        }
        fn unrank(&self, rank: u64) -> u64 {
            rank
        }
    }
    assert_eq!(fault(Search::with_backend(TwoBit::new()).bfs(Long, 0)), Some(Fault::RankCollision));
}

#[test]
fn dbfs_verifies_exhausted_backward_frontier() {
    for seed in 0..400 {
        let (one_way, _) = Graph::<false>::random(seed);
        let min_cost = one_way.compute_goal_distances(|_| 1)[0];
        let Graph { nodes, edges, goals } = one_way;
        let claimed = Graph::<true> { nodes, edges, goals };
        on_all_backends!(|search| {
            match search().dbfs(&claimed, 0) {
                Ok(found) => {
                    assert_eq!(claimed.validate_length(&[0], found).is_some(), min_cost.is_some())
                }
                error => assert_eq!(fault(error), Some(Fault::NotReversible), "{seed}"),
            }
        });
    }
}

#[test]
fn dbfs_bounds_forward_verification() {
    let isolated_goal = create_boxed_problem(1 << 21, 1 << 20, |n| {
        (0..20).filter(move |_| n != 1 << 20).map(move |b| n ^ 1 << b)
    });

    on_all_backends!(|search| {
        for mut search in [search(), search().max_states(50), search().max_depth(3)] {
            assert_eq!(search.dbfs(&isolated_goal, 0), Ok(None));
            assert!(search.stats().states < 600, "{:?}", search.stats());
        }
    });
}

/// A state that is compared by its `key` alone.
#[derive(Clone, Copy, Debug)]
struct Keyed<T> {
    key: u64,
    ignored: T,
}

impl<T> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T> Eq for Keyed<T> {}

impl<T> PartialOrd for Keyed<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Keyed<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key.cmp(&other.key)
    }
}

impl<T> Hash for Keyed<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

#[test]
fn solution_replays_when_mirror_images_are_equal() {
    type Point = [i64; 2];
    let create_state = |[x, y]: Point| {
        let a = x.unsigned_abs();
        let b = y.unsigned_abs();
        Keyed { key: a.max(b) * 5 + a.min(b), ignored: [x, y] }
    };
    let board = from_moves_fn(|&Keyed { ignored: [x, y], .. }: &Keyed<Point>| {
        let steps = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|[a, b]| ([a, b], [x + a, y + b]));
        let on_board = steps.into_iter().filter(|(_, to)| to.iter().all(|n| n.abs() < 5));
        on_board.map(|(step, to)| (step, create_state(to)))
    });
    let unrank = |key| create_state([key as i64 / 5, key as i64 % 5]);
    let board =
        &board.reversible().with_ranks(25, |at| at.key, unrank).with_goal(create_state([1, 0]));
    for start in (-4..5).flat_map(|x| (-4..5).map(move |y| create_state([x, y]))) {
        let assert_replays = |solution: Solution<Keyed<Point>, Point>| {
            let mut at = start.ignored;
            assert_eq!(solution.states()[0].ignored, at);
            for (step, state) in solution.moves().iter().zip(&solution.states()[1..]) {
                at = [at[0] + step[0], at[1] + step[1]];
                assert_eq!(state.ignored, at);
            }
            let [x, y] = start.ignored.map(i64::abs);
            assert_eq!(
                (create_state(at).key, solution.moves().len() as u64),
                (5, (x + y).abs_diff(1))
            );
        };
        let heuristic = |at: &Keyed<Point>| (at.key / 5).saturating_sub(1);
        on_built_in_backends!(|search| {
            assert_replays(search().bfs(board, start).unwrap().unwrap());
            assert_replays(search().dbfs(board, start).unwrap().unwrap());
            assert_replays(
                search().exhaustive_from_goal(board).unwrap().solve(start).unwrap().unwrap(),
            );
        });
        on_built_in_storing_backends!(|search| {
            assert!(
                search().all_shortest(board, start).unwrap().iter().map(assert_replays).count() > 0
            );
            assert_replays(search().dijkstra(board, start).unwrap().unwrap().0);
            assert_replays(search().astar(board, start, heuristic).unwrap().unwrap().0);
        });
        assert_replays(Search::new().idastar(board, start, heuristic).unwrap().unwrap().0);
    }
}

#[test]
fn infinite_edge_is_not_a_reverse_edge() {
    // A state with few moves is expanded directly, and one with many in a batch.
    for infinite_edge_count in [1, 20] {
        let line = from_weighted_fn(|&n: &i32| {
            let mut moves = vec![(n, f64::INFINITY); infinite_edge_count];
            moves.extend([(n - 1, 1.0), (n + 1, 1.0)]);
            moves.extend((n == 0).then_some((-10, 1.0)));
            moves
        });
        let line = line.reversible().with_goal(100);
        assert_eq!(fault(statewalk::dijkstra_bidirectional(line, 0)), Some(Fault::NotReversible));
        assert_eq!(fault(statewalk::dijkstra_within(line, 0, 1.5)), Some(Fault::NotReversible));
    }
}

#[test]
fn non_reflexive_eq_does_not_corrupt_next_query() {
    #[derive(Clone, Debug, PartialEq)]
    struct FloatState(u64, f32);
    impl Eq for FloatState {}

    let create_state = |n: u64| FloatState(n, if n == 20 { f32::NAN } else { 0.0 });
    let tree = from_fn(|&FloatState(n, _): &FloatState| {
        (1..=8).map(move |child| create_state((8 * n + child) % 1000))
    });
    let mut search = Search::with_backend(Dense::new());
    let tree = tree.with_ranks(1000, |at| at.0, create_state).with_goal(create_state(999));
    assert_eq!(fault(search.bfs(tree, create_state(0))), Some(Fault::RankCollision));
    let solution = search.bfs(Line(1000).with_goal(30), 0).unwrap().unwrap();
    assert_eq!(solution.moves().len(), 30);
}

#[test]
fn unnamed_moves_return_emitted_states() {
    let create_keyed = |key: u64, steps: u64| Keyed { key, ignored: steps };
    let ring = from_fn(|from: &Keyed<u64>| {
        [1, 39].map(|by| create_keyed((from.key + by) % 40, from.ignored + 1))
    });
    let ring = ring
        .reversible()
        .with_ranks(40, |at| at.key, |key| create_keyed(key, 77))
        .with_goal(create_keyed(20, 88));
    let emitted = Vec::from_iter((0..=18).map(|steps| (2 + steps, 100 + steps)));
    let starts =
        statewalk::Starts::any([create_keyed(0, 50), create_keyed(2, 100), create_keyed(2, 200)]);
    let listed = |solution: Solution<Keyed<u64>, ()>| {
        assert_eq!(solution.moves().len(), 18);
        Vec::from_iter(solution.into_iter().map(|at| (at.key, at.ignored)))
    };
    on_all_backends!(|search| {
        assert_eq!(listed(search().bfs(ring, starts.clone()).unwrap().unwrap()), emitted);
    });
    let mirrored = ring.up_to_symmetry(|from| create_keyed(from.key.max((40 - from.key) % 40), 66));
    assert_eq!(listed(statewalk::bfs(mirrored, create_keyed(2, 100)).unwrap().unwrap()), emitted);
}

#[test]
fn field_ignored_by_eq_is_never_stale() {
    let graph = Graph::<true>::parse("s-m:5 s-a:1 a-m:1 m-g:1 s-b:9 b-m:9 g-h:1", "");
    let via = |from: u64, to: u32| Keyed { key: to.into(), ignored: from };
    let roads = from_weighted_fn(|at: &Keyed<u64>| {
        let leaving = graph.edges.iter().filter(|edge| u64::from(edge.from) == at.key);
        Vec::from_iter(leaving.map(|edge| (via(at.key, edge.to), edge.cost)))
    });
    let roads = roads.reversible().with_ranks(26, |at| at.key, |key| via(77, key as u32));
    let roads = &roads.with_goal(via(88, parse_node('h')));
    let start = via(99, parse_node('s'));
    let unweighted = &roads.unit_cost();
    let format_path = |solution: Solution<Keyed<u64>, u64>| {
        assert_eq!(solution.states()[0].ignored, 99);
        assert!(solution.states().array_windows().all(|[from, to]| to.ignored == from.key));
        String::from_iter(solution.into_iter().map(|at| char::from(b'a' + at.key as u8)))
    };
    on_all_backends!(|search| {
        let table = search().exhaustive_from_goal(unweighted).unwrap();
        for found in
            [search().bfs(unweighted, start), search().dbfs(unweighted, start), table.solve(start)]
        {
            assert_eq!(format_path(found.unwrap().unwrap()), "smgh");
        }
    });
    on_storing_backends!(|search| {
        assert!(
            search().all_shortest(unweighted, start).unwrap().iter().map(format_path).eq(["smgh"])
        );
        assert_eq!(format_path(search().dijkstra(roads, start).unwrap().unwrap().0), "samgh");
        assert_eq!(format_path(search().astar(roads, start, |_| 0).unwrap().unwrap().0), "samgh");
    });
    assert_eq!(
        format_path(Search::new().idastar(roads, start, |_| 0).unwrap().unwrap().0),
        "samgh"
    );
}
