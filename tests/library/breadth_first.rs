//! `bfs`, `dbfs`, `layers` and tables against the oracle, on every backend.

use std::hash::BuildHasherDefault;
use std::sync::Arc;

use statewalk::generic::Executor;
use statewalk::{
    Backend, Dense, GoalTable, Hashed, Search, SearchProblem, Side, Starts, bfs, dbfs,
    exhaustive_from_goal, from_fn, layers,
};

use crate::graph::{Graph, Line, parse_node};
use crate::harness::ConstantHasher;
use crate::tree_backend::Tree;

/// Compares all four searches with the oracle, and returns the minimum move count.
fn assert_matches_oracle<'a, const TWO_WAY: bool, B, T>(
    search: impl Fn() -> Search<B, T>,
    graph: &'a Graph<TWO_WAY>,
    starts: &[u32],
) -> Option<u64>
where
    B: Backend<&'a Graph<TWO_WAY>>,
    T: Executor<&'a Graph<TWO_WAY>, B>,
{
    let to_goal = graph.compute_goal_distances(|_| 1);
    let min_moves = starts.iter().filter_map(|&start| to_goal[start as usize]).min();
    let create_starts = || Starts::any(starts.iter().copied());
    let mut reused = search();
    assert_eq!(
        graph.validate_length(starts, reused.dbfs(graph, create_starts()).unwrap()),
        min_moves,
        "{graph:?}"
    );
    assert_eq!(
        graph.validate_length(starts, reused.bfs(graph, create_starts()).unwrap()),
        min_moves,
        "{graph:?}"
    );
    assert_eq!(reused.dbfs(graph, create_starts()), search().dbfs(graph, create_starts()));

    let table = search().exhaustive_from_goal(graph).unwrap();
    for (node, &distance) in (0..).zip(&to_goal) {
        assert_eq!(table.distance(&node), distance, "{graph:?}");
        assert_eq!(graph.validate_length(&[node], table.solve(node).unwrap()), distance);
    }
    let mut listed = Vec::from_iter(table.iter());
    listed.sort_unstable();
    assert_eq!(listed, list_reached(&to_goal));
    assert_eq!(table.len(), listed.len() as u64);
    assert_eq!(table.layer_sizes().iter().sum::<u64>(), table.len());

    let mut layers = search().layers(graph, create_starts());
    let mut listed = vec![];
    while let Some(layer) = layers.next_layer().unwrap() {
        assert_eq!(layer.iter().count() as u64, layer.len());
        listed.extend(layer.iter().map(|node| (node, layer.depth())));
    }
    assert!(layers.next_layer().unwrap().is_none());
    listed.sort_unstable();
    assert_eq!(listed, list_reached(&graph.compute_depths_from(starts)), "{graph:?}");
    min_moves
}

fn list_reached(distances: &[Option<u64>]) -> Vec<(u32, u64)> {
    (0..).zip(distances).filter_map(|(node, &distance)| Some((node, distance?))).collect()
}

#[test]
fn edge_cases_match_oracle() {
    // Edges, starts, goals, fewest moves.
    let cases = [
        ("s-a s-b t-c t-d a-x c-x b-d", "s", "t", Some(3)), // 4 if sides switch after each node
        ("s-g", "s", "g", Some(1)),                         // the meeting state comes once
        ("s>t", "s", "t", Some(1)),
        ("t>s", "s", "t", None),
        ("", "s", "s", Some(0)),
        ("s-s s-a s-a a-a a-t", "s", "t", Some(2)),
        ("s-a a-b b-s b-c c-d d-e e-f f-b", "s", "e", Some(3)),
        ("s-a a-b b-t u-b", "ssu", "tt", Some(2)),
        ("s>a a>b b>s b>t", "s", "t", Some(3)),
        ("s-a t-b", "s", "t", None),
        ("s-a", "s", "", None),
        ("s-t", "", "t", None),
    ];
    for (edges, starts, goals, min_moves) in cases {
        let starts = Vec::from_iter(starts.chars().map(parse_node));
        let one_way = Graph::<false>::parse(edges, goals);
        let two_way = Graph::<true>::parse(edges, goals);
        on_storing_backends!(|search| {
            assert_eq!(assert_matches_oracle(search, &one_way, &starts), min_moves)
        });
        if !edges.contains('>') {
            on_all_backends!(|search| {
                assert_eq!(assert_matches_oracle(search, &two_way, &starts), min_moves)
            });
        }
    }
}

#[test]
fn constant_hash_preserves_results() {
    let search =
        || Search::with_backend(Hashed::with_hasher(BuildHasherDefault::<ConstantHasher>::new()));
    for (graph, starts) in (0..100).map(Graph::<true>::random) {
        assert_matches_oracle(search, &graph, &starts);
        let create_starts = || Starts::any(starts.clone());
        assert_eq!(
            search().dbfs(&graph, create_starts()),
            Search::new().dbfs(&graph, create_starts())
        );
    }
}

#[test]
fn keys_differing_in_high_bits_rarely_collide() {
    #[derive(Clone, Eq)]
    struct Key<'a>((u64, u64), &'a std::cell::Cell<u64>);
    impl PartialEq for Key<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.1.set(self.1.get() + 1);
            self.0 == other.0
        }
    }
    impl std::hash::Hash for Key<'_> {
        fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }

    let comparisons = std::cell::Cell::new(0);
    let high_bits = from_fn(|key: &Key| {
        let (a, b) = key.0;
        let flipped = (56..64).flat_map(|bit| [(a ^ 1 << bit, b), (a, b ^ 1 << bit)]);
        Vec::from_iter(flipped.map(|words| Key(words, &comparisons)))
    });
    let sizes = layers(high_bits, Key((0, 0), &comparisons)).into_sizes().unwrap();
    assert_eq!((sizes.iter().sum::<u64>(), sizes[8]), (1 << 16, 12_870));
    // Each is compared with its state's parent, and about once in the table.
    assert!(comparisons.get() < 3 * (16 << 16), "{comparisons:?} for 2^20 moves");
}

#[test]
fn unweighted_searches_handle_long_path() {
    let line = Line(100_001);
    on_all_backends!(|search| {
        assert_eq!(search().bfs(line, 0).unwrap().unwrap().moves().len(), 100_000);
        assert_eq!(search().dbfs(line, 0).unwrap().unwrap().moves().len(), 100_000);
        let table = search().exhaustive_from_goal(line).unwrap();
        assert!(table.iter().all(|(n, distance)| n + distance == 100_000));
        assert!(table.solve(0).unwrap().unwrap().into_parts().0.into_iter().eq(0..line.0));
    });
}

#[test]
fn bfs_handles_thousands_of_successors() {
    let star = from_fn(|n: &String| Vec::from_iter((0..5000).map(|i| format!("{n}.{i}"))));
    let solution = bfs(star.with_goal("r.1.4999".into()), "r".into()).unwrap().unwrap();
    assert_eq!(solution.states(), ["r", "r.1", "r.1.4999"]);
}

#[test]
fn layers_accepts_zero_sized_state() {
    assert_eq!(layers(from_fn(|&(): &()| [(), ()]).reversible(), ()).into_sizes(), Ok(vec![1]));
}

#[test]
fn dbfs_expands_smaller_frontier_by_whole_layers() {
    let graph = Graph::<true>::parse("s-a s-b s-c a-d d-e e-t", "t");
    let explored = Search::new().explore_dbfs(&graph, parse_node('s')).unwrap();
    let side =
        |side| Vec::from_iter(explored.nodes().iter().filter(|n| n.side == side).map(|n| n.state));
    assert_eq!(side(Side::Start), Vec::from_iter("sabc".chars().map(parse_node)));
    assert_eq!(side(Side::Goal), Vec::from_iter("teda".chars().map(parse_node)));
}

#[test]
fn smart_pointers_and_goal_adaptors_forward_problem() {
    type Found = Result<Option<statewalk::Solution<u64, ()>>, statewalk::Error>;
    let moves = |found: Found| found.unwrap().unwrap().moves().len();
    let mut dense = Search::with_backend(Dense::new());
    assert_eq!(moves(dense.dbfs(Box::new(Line(9)), 0)), 8);
    assert_eq!(moves(dense.dbfs(Arc::new(Line(9)).with_goal(3), 0)), 3);
    assert_eq!(moves(dense.bfs(Line(9).by_ref().with_goal_test(|n| n % 4 == 3), 4)), 1);
    assert_eq!(moves(dbfs(Line(9), "2".parse().unwrap())), 6);
}

#[test]
fn threads_share_a_table_in_a_static() {
    static TABLE: std::sync::LazyLock<GoalTable<Line>> =
        std::sync::LazyLock::new(|| exhaustive_from_goal(Line(50)).unwrap());
    let threads = [0, 7].map(|n| std::thread::spawn(move || TABLE.distance(&n)));
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [Some(49), Some(42)]);
}

#[test]
fn state_index_backend_matches_oracle() {
    let search = || Search::with_backend(crate::hashbrown_backend::Ids::default());
    for (graph, starts) in (0..200).map(Graph::<true>::random) {
        assert_matches_oracle(search, &graph, &starts);
    }
}

#[test]
fn state_index_reports_failed_allocation() {
    #[derive(Clone)]
    struct Full;
    impl statewalk::StateIndex for Full {
        type State = u64;
        fn clear(&mut self) {}
        fn try_reserve(&mut self, _: usize, _: &[u64]) -> Result<(), statewalk::Limit> {
            Err(statewalk::Limit::Memory)
        }
        fn find(&self, _: &u64, _: &[u64]) -> Option<u32> {
            None
        }
        fn find_or_insert(&mut self, _: &u64, _: &[u64]) -> u32 {
            panic!("no capacity was reserved")
        }
        fn allocated_bytes(&self) -> u64 {
            0
        }
    }
    assert_eq!(Search::with_backend(Full).bfs(Line(9), 0), Err(statewalk::Limit::Memory.into()));
}

#[test]
fn custom_backend_accepts_state_without_hash() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Hour(u8);

    let clock = from_fn(|&Hour(h): &Hour| [Hour((h + 5) % 12), Hour((h + 7) % 12)]).reversible();
    let clock = clock.with_goal(Hour(3));
    let search = || Search::with_backend(Tree::new());
    let route = [0, 5, 10, 3].map(Hour);

    assert_eq!(search().bfs(&clock, Hour(0)).unwrap().unwrap().states(), route);
    assert_eq!(search().dbfs(&clock, Hour(0)).unwrap().unwrap().states(), route);
    assert_eq!(search().exhaustive_from_goal(&clock).unwrap().distance(&Hour(0)), Some(3));
    let mut layers = search().layers(&clock, Hour(0));
    while layers.next_layer().unwrap().is_some() {}
    assert_eq!(layers.sizes(), [1, 2, 2, 2, 2, 2, 1]);
}
