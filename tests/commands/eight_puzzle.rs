use crate::run::{apply_moves, assert_rejected, read_dataset, run_demo, run_for_stdout};

const ALGORITHMS: [&str; 6] = ["bfs", "dbfs", "table", "astar", "idastar", "iddfs"];

#[test]
fn demo_compares_algorithms() {
    assert_eq!(run_demo("eight_puzzle"), ALGORITHMS.map(|name| format!("{name} 19")));
}

/// The first board is the sample of POJ 1077, which takes 19 moves.
#[test]
fn prints_one_line_per_board() {
    let boards = " 2  3  4  1  5  x  7  6  8 \n2 1 3 4 5 6 7 8 x\n12345678x\n";
    for algorithm in ALGORITHMS {
        let answers = run_for_stdout(&format!("eight_puzzle - --algo {algorithm}"), boards);
        let [moves, "unsolvable", ""] = Vec::from_iter(answers.lines())[..] else {
            panic!("{answers}")
        };
        assert_eq!(moves.len(), 19);
        assert_eq!(apply_moves(&[2, 3, 4, 1, 5, 0, 7, 6, 8], moves), [1, 2, 3, 4, 5, 6, 7, 8, 0]);
    }
    assert_eq!(run_for_stdout("eight_puzzle -", ""), "");
}

/// The sample of Luogu P1379.
#[test]
fn parity_is_relative_to_goal() {
    for algorithm in ALGORITHMS {
        let line = format!("eight_puzzle - --count --goal 123804765 --algo {algorithm}");
        assert_eq!(run_for_stdout(&line, "283104765\n123456780"), "4\nunsolvable\n");
    }
}

#[test]
fn reads_common_board_formats() {
    let utf16 = Vec::from_iter("\u{feff}123x46758".encode_utf16().flat_map(u16::to_le_bytes));
    let forms = [
        "1,2,3,X,4,6,7,5,8",
        "\u{feff}123\r\n_46\r\n\r\n758\r\n",
        "3\n 1  2  3\n 0  4  6\n 7  5  8\n",
        "My boards\n\n1\t2\t3\r0\t4\t6\r7\t5\t8",
        "# easy\n[[1, 2, 3], [0, 4, 6], [7, 5, 8]] # three moves",
        "123 046 758",
        "7. 1 2 3 0 4 6 7 5 8",
        "1 2 3\n9 4 6\n7 5 8",
    ];
    for form in forms.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(run_for_stdout("eight_puzzle -", form), "rdr\n");
    }
    assert!(
        run_for_stdout("eight_puzzle - --show", "123456 7x8".replace(' ', ""))
            .contains("7 _ 8   7 8 _")
    );
}

/// 3 could also be the size, and 120 a row.
#[test]
fn reads_leading_board_count() {
    for count in [1, 2, 3, 9, 100, 120, 1000] {
        for board in ["120\n453\n786\n", "3\n1 2 0 4 5 3 7 8 6\n\n"] {
            let input = format!("{count}\n{}", board.repeat(count));
            assert_eq!(run_for_stdout("eight_puzzle - --algo astar", input), "dd\n".repeat(count));
        }
    }
    assert_eq!(run_for_stdout("eight_puzzle -", "120\n453\n786"), "dd\n");
}

#[test]
fn rejects_invalid_boards_with_line_number() {
    for (input, message) in [
        ("12345678x\n1 2 3 4 5 6 7 8", "line 2: expected 3 or 9 cells, found 8"),
        ("123\n456\n12345678x", "line 3: expected 3 cells, found 9"),
        ("\n123\n456", "line 2: the input ends after 6"),
        ("1 2 3 4 5 6 7 8 10", "line 1: \"10\" is not a tile"),
        ("1 2 3 4 5 6 7 0 9", "two blanks"),
        (
            "3\n4 1 2\n5   3\n7 8 6",
            "line 3: expected 3 cells, found 2; write the blank as x, _ or 0",
        ),
        ("2\n12345678x", "line 1: 2 is neither this puzzle's size, 3, nor the number of boards, 1"),
        ("2\n12345678x\n11345678x", "line 3: the board has tile 1 twice"),
        ("1 2 3 4 5 6 7 8 blank\n12345678x", "line 1: \"blank\" is not a tile"),
        ("1234567é", "line 1: \"1234567é\" is not a tile"),
        ("NaN,2,3,4,5,6,7,8,0\n12345678x", "line 1: \"N\" is not a tile"),
        ("blank12345678\n12345678x", "line 1: \"blank12345678\" is not a tile"),
        ("11345678x", "tile 1 twice"),
        ("0234567x8", "two blanks"),
        ("4\n1 2 3 4", "line 2: expected 3 or 9 cells, found 4"),
        ("12345678x\n4\n1 2 3 4", "line 2: size 4"),
        ("3\n", "ends after 0"),
        ("only a title", "no board"),
    ] {
        assert_rejected("eight_puzzle -", input, message);
    }
    assert_rejected("eight_puzzle -", [0xff, 0, 0x80], "line 1");
    assert_rejected("eight_puzzle no-such-file", "", "no-such-file");
    assert_rejected("eight_puzzle --goal 123", "", "expected 9 cells");
}

/// Princeton names each file after its fewest moves.
#[test]
fn solves_princeton_boards() {
    for moves in 0..=31 {
        let Some(board) = read_dataset(&format!("princeton/puzzle3x3-{moves:02}.txt")) else {
            return;
        };
        assert_eq!(run_for_stdout("eight_puzzle - --count", board), format!("{moves}\n"));
    }
}
