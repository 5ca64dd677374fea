//! Goal tables of whole puzzles. If `../shared/data` is present, the published layer sizes too.

use std::path::Path;

use statewalk::{Dense, Search, TwoBit};

use crate::puzzles::pancakes::Pancakes;
use crate::puzzles::tiles::{Board, Tiles};

/// Compares with a file of counts, if the collection is there.
fn assert_layers(name: &str, sizes: &[u64]) {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/layers");
    if directory.is_dir() {
        let text = std::fs::read_to_string(directory.join(name)).unwrap();
        let counts = text.lines().filter(|line| !line.starts_with('#'));
        assert_eq!(sizes, Vec::from_iter(counts.map(|count| count.parse::<u64>().unwrap())));
    }
}

/// OEIS A089473.
#[test]
fn eight_puzzle_layers_match_published_counts() {
    let tiles = Tiles::ordered(3, 3);
    on_all_backends!(|search| {
        let table = search().exhaustive_from_goal(&tiles).unwrap();
        let layers = table.layer_sizes();
        assert_eq!(
            (table.len(), layers.len() - 1, layers[24], layers[31]),
            (181_440, 31, 24_047, 2)
        );
        assert_layers("slide3x3.txt", layers);
        assert_eq!(search().layers(&tiles, tiles.goal).into_sizes().unwrap(), layers);
        for farthest in [[8, 6, 7, 2, 5, 4, 3, 0, 1], [6, 4, 7, 8, 5, 0, 3, 2, 1]] {
            let board = Board::new(&farthest);
            assert_eq!(table.distance(&board), Some(31));
            assert_eq!(search().dbfs(&tiles, board).unwrap().unwrap().moves().len(), 31);
        }
    });
}

/// OEIS A092113. The widest layers use the bottom-up step.
#[test]
fn nine_pancake_layers_match_published_counts() {
    let stack = Pancakes::new(9);
    let hashed = statewalk::exhaustive_from_goal(&stack).unwrap();
    assert_eq!((hashed.len(), hashed.layer_sizes().len() - 1), (362_880, 10));
    assert_layers("pancake9.txt", hashed.layer_sizes());
    on_each!(
        |search| {
            let table = search().exhaustive_from_goal(&stack).unwrap();
            assert!(table.stats().expanded < 300_000);
            assert_eq!(table.layer_sizes(), hashed.layer_sizes());
            assert!(table.iter().all(|(state, moves)| hashed.distance(&state) == Some(moves)));
            let (last, moves) = hashed.iter().last().unwrap();
            assert_eq!(search().bfs(&stack, last).unwrap().unwrap().moves().len() as u64, moves);

            let mut layers = search().layers(&stack, stack.sorted());
            while let Some(layer) = layers.next_layer().unwrap() {
                let matching =
                    layer.iter().filter(|state| hashed.distance(state) == Some(layer.depth()));
                assert_eq!(matching.count() as u64, hashed.layer_sizes()[layer.depth() as usize]);
            }
        },
        Search::with_backend(Dense::new()),
        Search::with_backend(TwoBit::new())
    );
}

#[test]
fn ranked_tables_use_documented_memory() {
    let stack = Pancakes::new(10);
    let bits_per_rank = |bytes: u64| bytes as f64 * 8.0 / 3_628_800.0;
    let two_bit = Search::with_backend(TwoBit::new()).exhaustive_from_goal(&stack).unwrap();
    assert!(bits_per_rank(two_bit.stats().peak_bytes) < 3.3);
    assert!(bits_per_rank(TwoBit::table_bytes(3_628_800)) > 3.1);
    let dense = Search::with_backend(Dense::new()).exhaustive_from_goal(&stack).unwrap();
    assert!(bits_per_rank(dense.stats().peak_bytes) < 9.4);
}
