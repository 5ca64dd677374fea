use crate::run::{apply_moves, run_for_stdout};

#[test]
fn tiles_tutorial_solves_farthest_board() {
    let text = run_for_stdout("tutorial_tiles", "");
    let lines = Vec::from_iter(text.lines());
    for moves in &lines[..3] {
        assert_eq!(apply_moves(&[8, 6, 7, 2, 5, 4, 3, 0, 1], moves), [1, 2, 3, 4, 5, 6, 7, 8, 0]);
        assert_eq!(moves.len(), 31);
    }
    assert_eq!(lines[3], "181440 boards can be solved");
}

#[test]
fn map_tutorial_finds_nearest_goal() {
    let text = run_for_stdout("tutorial_map", "");
    assert!(
        text.starts_with("*****~....\n*##*~~.###\n*#.*~..#..\n*#.##..#..\n**.....###\n"),
        "{text}"
    );
    assert!(text.ends_with("(6, 3) is nearest, and costs 10.5\n"), "{text}");
}

/// Eight discs take 33 moves (OEIS A007664).
#[test]
fn symmetry_tutorial_solves_hanoi() {
    assert!(run_for_stdout("tutorial_symmetry", "").starts_with("33 moves"));
}

#[test]
fn database_tutorial_fetches_each_row_once() {
    let expected =
        "[0, 2, 1, 3, 4] takes 10 minutes\n[2, 1, 3, 4] takes 8 minutes\n4 rows fetched\n";
    assert_eq!(run_for_stdout("tutorial_database", ""), expected);
}

#[test]
fn knapsack_tutorial_finds_the_best_load() {
    let expected = "[\"stove\", \"camera\", \"map\", \"water\"] is worth 44; optimal: true\n";
    assert_eq!(run_for_stdout("tutorial_knapsack", ""), expected);
}
