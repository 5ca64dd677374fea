use crate::run::{apply_moves, assert_rejected, read_dataset, run_for_stdout};

fn format_board(tiles: &[u8]) -> String {
    Vec::from_iter(tiles.iter().map(u8::to_string)).join(",")
}

#[test]
fn demo_draws_solution() {
    assert!(run_for_stdout("fifteen_puzzle", "").ends_with("13 14 15  _\n"));
}

/// On an even width the blank's row counts too.
#[test]
fn parity_includes_blank_row() {
    let boards =
        "1 2 3 4 5 6 7 8 9 10 11 0 13 14 15 12\n4\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 15 14 x";
    assert_eq!(run_for_stdout("fifteen_puzzle -", boards), "d\nunsolvable\n");
    assert_rejected("fifteen_puzzle -", "1 2 3 4 5 6 7 8 x", "line 1: expected 4 or 16 cells");
}

#[test]
fn reads_online_judge_format() {
    let boards = "2\n\n1 2 3 4\n5 6 7 8\n9 10 16 11\n13 14 15 12\n\n2 1 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0";
    assert_eq!(run_for_stdout("fifteen_puzzle -", boards), "rd\nunsolvable\n");
}

/// Each board's Manhattan distance equals the length of its expected solution.
#[test]
fn reads_numbered_boards() {
    let cache = tempfile::tempdir().unwrap();
    let command_line = format!("fifteen_puzzle - --cache {}", cache.path().display());
    let first = "1 2 3 4 5 6 7 8 9 10 0 11 13 14 15 12";
    let second = "1 2 3 4 5 6 7 8 9 10 11 12 0 13 14 15";
    for input in [
        format!("  1  {first}\n  2  {second}"),
        format!("2\n1. {first}\n2) {second}"),
        format!("Instances\r\n12,{first},2\r\n15,{second},3\r\n"),
    ] {
        assert_eq!(run_for_stdout(&command_line, input), "rd\nrrr\n");
    }
    assert_eq!(run_for_stdout(&command_line, format!("12: {first}")), "rd\n");
    for (input, message) in [
        (format!("12 {first}"), "\"12\" could also be the first cell"),
        (format!("1 {first}\n{second}"), "line 2, read as a number and 16 cells: expected 17"),
        (format!("{first} 7"), "tile 7 twice"),
        (format!("x {first}"), "\"x\" is not an instance number"),
        (format!("1 {first} x"), "\"x\" is not a solution length"),
    ] {
        assert_rejected("fifteen_puzzle -", input, message);
    }
}

/// The tables apply to every goal by symmetry. A* on Manhattan distance, which has none, is the oracle.
#[test]
fn solution_is_optimal_for_any_goal() {
    use crate::tiles::{Board, Tiles};
    // The 16 goals share three sets of tables.
    let cache = tempfile::tempdir().unwrap();
    let command_line = format!("fifteen_puzzle - --cache {}", cache.path().display());
    let mut rng = fastrand::Rng::with_seed(4);
    for blank in 0..16 {
        let mut goal = Vec::from_iter(1..16);
        rng.shuffle(&mut goal);
        goal.insert(blank, 0);
        let tiles = Tiles::new(4, 4, Board::new(&goal));
        let apply_random_move = |board: Board, _| {
            let exits = &tiles.exits[board.blank()];
            board.swap(board.blank(), exits[rng.usize(..exits.len())].1)
        };
        let board = (0..120).fold(tiles.goal, apply_random_move);
        let min_moves = statewalk::astar(&tiles, board, tiles.manhattan()).unwrap().unwrap().1;
        let start = Vec::from_iter((0..16).map(|cell| board.tile(cell) as u8));
        let moves = run_for_stdout(
            &format!("{command_line} --goal {}", format_board(&goal)),
            format_board(&start),
        );
        assert_eq!(
            (apply_moves(&start, moves.trim()), moves.trim().len() as u64),
            (goal, min_moves)
        );
    }
}

#[test]
fn solves_princeton_boards() {
    let boards = (0..=45).map(|moves| read_dataset(&format!("princeton/puzzle4x4-{moves:02}.txt")));
    let Some(boards) = boards.collect::<Option<Vec<String>>>() else { return };
    let expected: String = (0..=45).map(|moves| format!("{moves}\n")).collect();
    assert_eq!(run_for_stdout("fifteen_puzzle - --count", boards.join("\n")), expected);
}
