//! A saved table opens unchanged or is rejected.

use std::assert_matches;
use std::fs;

use statewalk::{
    Dense, GoalTable, KnownGoals, Ranked, Search, SearchProblem, StoreError, TwoBit, from_fn,
};

use crate::graph::{Graph, Line};
use crate::puzzles::tiles::{Board, Tiles};
use crate::saved_tables::{serialize_dense_table, try_open_tables};

/// Format version 1. Every later release must open these files: never write them again.
const DENSE_V1: &[u8] = include_bytes!("../fixtures/line-300-dense-v1.table");
const TWO_BIT_V1: &[u8] = include_bytes!("../fixtures/line-300-two-bit-v1.table");

#[test]
fn version_1_still_opens() {
    for bytes in [DENSE_V1, TWO_BIT_V1] {
        let table = GoalTable::from_bytes(Line(300), "line of 300", bytes).unwrap();
        assert_eq!((table.len(), table.layer_sizes()), (300, &[1; 300][..]));
        assert!((0..300).all(|n| table.distance(&n) == Some(299 - n)));
    }
}

#[test]
fn random_tables_round_trip() {
    for (graph, _) in (0..300).map(Graph::<false>::random) {
        // One byte more in front leaves the cells unaligned.
        let bytes = [&[0][..], &serialize_dense_table(&graph)].concat();
        let table = GoalTable::from_bytes(&graph, "key", &bytes[1..]).unwrap();
        assert_eq!(
            Vec::from_iter((0..graph.nodes).map(|n| table.distance(&n))),
            graph.compute_goal_distances(|_| 1)
        );
    }
}

#[test]
fn open_requires_the_backend_that_built_the_table() {
    let directory = tempfile::tempdir().unwrap();
    let tiles = Tiles::ordered(2, 4);
    let path = directory.path().join("tiles");
    let built = Search::with_backend(TwoBit::new()).exhaustive_from_goal(&tiles).unwrap();
    built.save("2x4", &path).unwrap();
    assert!(fs::metadata(&path).unwrap().len() < tiles.rank_count() / 4 + 400);

    let opened: GoalTable<_, TwoBit> = GoalTable::open(&tiles, "2x4", &path).unwrap();
    assert!(opened.iter().eq(built.iter()) && opened.layer_sizes() == built.layer_sizes());
    assert_matches!(
        GoalTable::<_, Dense>::open(&tiles, "2x4", &path),
        Err(StoreError::OtherBackend("TwoBit"))
    );
    assert_matches!(
        GoalTable::<_, Dense>::open(&tiles, "2x4", directory.path().join("none")),
        Err(StoreError::Io(_))
    );
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn every_truncation_and_bit_flip_is_rejected() {
    let bytes = serialize_dense_table(Line(9));
    let file = tempfile::NamedTempFile::new().unwrap();
    let cut = (0..bytes.len()).map(|len| bytes[..len].to_vec());
    let flipped = (0..bytes.len() * 8).map(|bit| {
        let mut altered = bytes.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        altered
    });
    for altered in cut.chain(flipped).chain([[&bytes[..], &[0]].concat()]) {
        fs::write(&file, &altered).unwrap();
        let from_file = GoalTable::<_, Dense>::open(Line(9), "key", &file).unwrap_err();
        for error in [from_file, GoalTable::from_bytes(Line(9), "key", altered).unwrap_err()] {
            assert!(
                matches!(error, StoreError::Damaged(_) | StoreError::NewerVersion(_)),
                "{error}"
            );
        }
    }
    let mut newer = bytes;
    newer[8] = 2;
    assert_matches!(GoalTable::from_bytes(Line(9), "key", newer), Err(StoreError::NewerVersion(2)));
}

#[test]
fn other_problem_with_the_same_key_is_rejected() {
    fn is_rejected<P: Ranked + KnownGoals>(saved: impl Ranked + KnownGoals, opened: P) -> bool {
        matches!(
            GoalTable::from_bytes(opened, "key", serialize_dense_table(saved)),
            Err(StoreError::OtherProblem)
        )
    }
    let other_key =
        GoalTable::from_bytes(Line(9), "lock", serialize_dense_table(Line(9))).unwrap_err();
    assert_matches!(other_key, StoreError::OtherKey(key) if key == "key");
    assert!(is_rejected(Line(9), Line(10)));
    assert!(is_rejected(Line(9), Line(9).with_goal(3)));
    assert!(is_rejected(Tiles::ordered(2, 3), Tiles::ordered(3, 2)));
    assert!(is_rejected(Tiles::ordered(2, 3), Tiles::new(2, 3, Board::new(&[2, 1, 3, 4, 5, 0]))));
    let graph = |edges, goals| Graph::<false>::parse(edges, goals);
    for changed in ["a>b b>c c>d a>d", "a>b c>d", "a>b b>c c>d e>a"] {
        assert!(is_rejected(graph("a>b b>c c>d", "d"), graph(changed, "d")), "{changed}");
    }
    assert!(is_rejected(graph("a>b", "bc"), graph("a>b", "b")));
}

/// Modulo 3, a state three moves out looks like the goal's own layer.
#[test]
fn two_bit_table_is_rejected_after_adding_an_edge() {
    let saved = Graph::<true>::parse("a-b b-c c-d", "a");
    let mut bytes = vec![];
    let table = Search::with_backend(TwoBit::new()).exhaustive_from_goal(&saved).unwrap();
    table.write_to("key", &mut bytes).unwrap();
    let opened = GoalTable::from_bytes(Graph::<true>::parse("a-b b-c c-d a-d", "a"), "key", bytes);
    assert_matches!(opened, Err(StoreError::OtherProblem));
}

#[test]
fn invalid_layer_sizes_are_rejected_despite_a_valid_checksum() {
    for extra in [0, 1, u64::MAX] {
        let saved = serialize_dense_table(Line(3));
        let mut bytes = [&saved[..64], &extra.to_le_bytes(), &saved[64..saved.len() - 4]].concat();
        bytes[24] += 1;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let error = GoalTable::from_bytes(Line(3), "key", bytes).unwrap_err();
        let expected = format!("size {extra} of layer 3 is out of range");
        assert!(error.to_string().contains(&expected), "{error}");
    }
}

/// Removes an edge or adds a goal, and checks both directions of the edit against the oracle.
fn check_random_edits<const TWO_WAY: bool>(
    open_all: impl Fn(&Graph<TWO_WAY>, &Graph<TWO_WAY>) -> Vec<bool>,
) {
    for seed in 0..1000 {
        let (original, _) = Graph::<TWO_WAY>::random(seed);
        let mut edited = original.clone();
        if seed % 4 == 0 {
            edited.goals.push(original.nodes / 2);
        } else {
            edited.edges.truncate(original.edges.len().saturating_sub(1 + usize::from(TWO_WAY)));
        }
        let expected =
            original.compute_goal_distances(|_| 1) == edited.compute_goal_distances(|_| 1);
        let results = [open_all(&original, &edited), open_all(&edited, &original)].concat();
        assert!(results.iter().all(|&is_opened| is_opened == expected), "seed {seed}");
    }
}

#[test]
fn table_opens_exactly_when_an_edit_changes_no_distance() {
    check_random_edits::<true>(|saved, opened| try_open_tables(saved, opened).into());
    check_random_edits::<false>(|saved, opened| {
        vec![GoalTable::from_bytes(opened, "key", serialize_dense_table(saved)).is_ok()]
    });
}

#[test]
fn any_altered_entry_is_rejected_despite_a_valid_checksum() {
    // 26 ranks, of which 3 are reached, and 6 entries of padding.
    let graph = Graph::<false>::parse("a>b b>c", "c");
    let saved = serialize_dense_table(&graph);
    let body_length = saved.len() - 4;
    for index in body_length - 32..body_length {
        let mut bytes = saved[..body_length].to_vec();
        bytes[index] ^= 1;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        assert_matches!(GoalTable::from_bytes(&graph, "key", bytes), Err(StoreError::OtherProblem));
    }
}

#[test]
fn symmetric_table_verifies() {
    let create_ring = |goal| {
        from_fn(|&n: &u64| [(n + 1) % 10, (n + 9) % 10])
            .reversible()
            .with_goal(goal)
            .up_to_symmetry(|&n| n.min(10 - n))
            .with_ranks(10, |&n| n, |rank| rank)
    };
    assert_eq!(try_open_tables(create_ring(0), create_ring(0)), [true; 2]);
    assert_eq!(try_open_tables(create_ring(0), create_ring(5)), [false; 2]);
}

#[test]
fn unverified_variants_check_key_checksum_and_rank_count_only() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let open_both = |rank_count, key, bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let problem = || Line(rank_count).with_goal(3);
        [
            GoalTable::<_, Dense>::open_unverified(problem(), key, &file).map(|t| t.distance(&0)),
            GoalTable::from_bytes_unverified(problem(), key, bytes).map(|t| t.distance(&0)),
        ]
    };
    let mut bytes = serialize_dense_table(Line(9));
    assert_matches!(open_both(9, "key", &bytes), [Ok(Some(8)), Ok(Some(8))]);
    let verified = GoalTable::<_, Dense>::open(Line(9).with_goal(3), "key", &file).map(drop);
    assert_matches!(verified, Err(StoreError::OtherProblem));
    for result in open_both(9, "other", &bytes) {
        assert_matches!(result, Err(StoreError::OtherKey(_)));
    }
    for result in open_both(99, "key", &bytes) {
        assert_matches!(result, Err(StoreError::OtherProblem));
    }
    *bytes.last_mut().unwrap() ^= 1;
    for result in open_both(9, "key", &bytes) {
        assert_matches!(result, Err(StoreError::Damaged(_)));
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let [link, inner, file, circle] =
        ["link", "sub/link", "sub/file", "circle"].map(|name| directory.path().join(name));
    fs::create_dir(directory.path().join("sub")).unwrap();
    for (target, link) in [("sub/link", &link), ("file", &inner), ("circle", &circle)] {
        symlink(target, link).unwrap();
    }
    let table = Search::with_backend(Dense::new()).exhaustive_from_goal(Line(9)).unwrap();
    table.save("key", &link).unwrap();
    for (mode, path) in [(0o600, &file), (0o666, &file), (0o440, &link)] {
        assert_eq!(fs::read(&file).unwrap(), serialize_dense_table(Line(9)));
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        table.save("key", path).unwrap();
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, mode);
    }
    assert!(table.save("key", &circle).is_err());
    assert!([link, inner, circle].iter().all(|link| link.is_symlink()));
}

#[test]
fn file_errors_name_the_path_and_the_values() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("t.bin");
    let open_table = || GoalTable::<_, Dense>::open(Line(9), "key", &path).unwrap_err();
    assert_matches!(open_table(), StoreError::Io(error) if error.kind() == std::io::ErrorKind::NotFound);
    assert!(open_table().to_string().contains("t.bin: "));
    for (bytes, expected) in [
        (&serialize_dense_table(Line(9))[..100], "t.bin: file length is 100 bytes, expected 135"),
        (b"", "t.bin: file length is 0 bytes, expected at least 44"),
        (&[b'x'; 50], r#"t.bin: magic number is "xxxxxxxx", expected "SWALKTBL""#),
    ] {
        fs::write(&path, bytes).unwrap();
        let message = open_table().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
