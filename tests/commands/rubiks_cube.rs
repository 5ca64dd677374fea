use crate::run::{assert_rejected, run_for_output, run_for_stdout};

#[test]
fn demo_draws_and_solves_cube() {
    let text = run_for_stdout("rubiks_cube", "");
    assert!(text.contains("L L R  U F F  R R F  L B U"), "{text}");
    assert_eq!(text.lines().last().unwrap().split(' ').count(), 11);
}

/// A half turn of U and R, six times over, changes nothing, and `R U R' U'` six times neither.
#[test]
fn solution_may_be_shorter_than_scramble() {
    let scrambles =
        ["R2 U2 ".repeat(6), "R2 U2 ".repeat(5), "R U R' U' ".repeat(5), "R L R".into()];
    assert_eq!(
        run_for_stdout("rubiks_cube -", scrambles.join("\n")),
        "\nR2 U2\nR U R' U'\nR2 L'\n"
    );
}

/// The `dbfs` oracle shares only the turn definitions with the command.
#[test]
fn solutions_are_valid_and_optimal_for_any_thread_count() {
    use crate::stickers::{FACES, Stickers};
    use statewalk::{SearchProblem, dbfs, from_fn};
    let name = |turn: usize| format!("{}{}", FACES[turn / 3].0, ["", "2", "'"][turn % 3]);
    let turns = Stickers::turns();
    let mut rng = fastrand::Rng::with_seed(1);
    let apply_turns = |cube, words: &str| {
        let turn = |word| turns[(0..18).position(|turn| name(turn) == word).unwrap()];
        words.split_whitespace().fold(cube, |cube: Stickers, word| cube.then(&turn(word)))
    };
    let mut scramble = |_| Vec::from_iter((0..9).map(|_| name(rng.usize(..18)))).join(" ");
    let scrambles = Vec::from_iter((0..6).map(&mut scramble));
    let solutions = run_for_stdout("rubiks_cube - --threads 1", scrambles.join("\n"));
    assert_eq!(solutions, run_for_stdout("rubiks_cube - --threads 3", scrambles.join("\n")));
    let cube = from_fn(|cube: &Stickers| turns.map(|turn| cube.then(&turn))).reversible();
    for (scramble, solution) in scrambles.iter().zip(solutions.lines()) {
        let start = apply_turns(Stickers::solved(), scramble);
        assert_eq!(apply_turns(start, solution), Stickers::solved());
        let shortest = dbfs(cube.with_goal(Stickers::solved()), start).unwrap().unwrap();
        assert_eq!(solution.split_whitespace().count(), shortest.moves().len());
    }
}

#[test]
fn reads_common_scramble_formats() {
    let typed = "\u{feff}My scrambles\r\n\r\n1. R U2 F’ # easy\r\nRU2F′\r\n3\tR,U2',F`\r\nNext: (R U2) F' // too";
    assert_eq!(run_for_stdout("rubiks_cube -", typed), "F U2 R'\n".repeat(4));
    let lists = "[R U2 F']\n[R, U2, F']\n[\"R U2\", \"F'\"]\n1) R1 U'2 F3\n12:30 R U2 F'";
    assert_eq!(run_for_stdout("rubiks_cube -", lists), "F U2 R'\n".repeat(5));
}

/// Asserts that each scramble is the same cube as its expansion into face turns.
#[track_caller]
fn assert_equivalent(pairs: &[(&str, &str)]) {
    let (scrambles, expansions): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let expected = run_for_stdout("rubiks_cube -", expansions.join("\n"));
    assert_eq!(expected.lines().count(), pairs.len());
    assert_eq!(run_for_stdout("rubiks_cube -", scrambles.join("\n")), expected);
}

#[test]
fn expands_commutators_conjugates_and_groups() {
    assert_equivalent(&[
        ("[L D, B]", "L D B D' L' B'"),
        ("[D2 B: L]", "D2 B L B' D2"),
        ("Case 4: [F: [R, U]]", "F R U R' U' F'"),
        ("[[R: U], D]", "R U R' D R U' R' D'"),
        ("[L, F]'", "F L F' L'"),
        ("(L F2)3", "L F2 L F2 L F2"),
        ("(L F)2' (D B)'*2", "F' L' F' L' B' D' B' D'"),
        ("((L)2 D)2 (F)0", "L2 D L2 D"),
    ]);
}

/// The expansions follow from the definitions: `Rw = L x`, `M = R L' x'`, `E = U D' y'` and
/// `S = F' B z`.
#[test]
fn reads_wide_turns_slices_and_rotations() {
    assert_equivalent(&[
        ("Rw U", "L F"),
        ("l U", "R B"),
        ("u F", "D R"),
        ("Dw F", "U L"),
        ("f U", "B L"),
        ("Bw2 U", "F2 D"),
        ("M U", "R L' B"),
        ("E F", "U D' L"),
        ("S U", "F' B L"),
        ("x U y F z' R", "F R B"),
        ("M2 E2 S2", "R2 L2 U2 D2 F2 B2"),
    ]);
    let errors = run_for_output("rubiks_cube -", "R\nx R").stderr;
    assert!(String::from_utf8_lossy(&errors).starts_with("note: line 2 moves the centres"));
}

/// `R U` has order 105 and `R U2 D' B D'` order 1260, the maximum.
#[test]
fn repeat_counts_are_unbounded() {
    let zeros = "0".repeat(100_000);
    let nested = format!("{}F{}", "(".repeat(100), ")999999999".repeat(100));
    let scrambles = format!("(R U)105{zeros}1\n(R U2 D' B D')1260\n{nested}");
    assert_eq!(run_for_stdout("rubiks_cube -", scrambles), "U' R'\n\nF'\n");
}

#[test]
fn rejects_invalid_and_ambiguous_notation() {
    for (input, message) in [
        ("R U\nR Q2", "line 2: column 3: \"Q2\" is not a turn"),
        ("Rw2Uw2Q\nR", "line 1: column 7"),
        ("R U22", "column 3: \"U22\" has an invalid amount"),
        ("R 3Rw", "\"3Rw\" is not a turn"),
        ("2[R, U]", "column 1"),
        ("(R U", "expected ')'"),
        ("[R, U)", "column 6: ')' has no matching"),
        ("[R, ]", "expected a turn after"),
        ("[F: R, U]", "its own square brackets"),
        ("[R U, F, D]", "its own square brackets"),
        ("F: [R, U]", "\"F\" before ':' is ambiguous"),
        ("(R U)x2", "x after a group is ambiguous"),
        ("(R U) x3", "invalid amount"),
        ("(R U)*", "expected a repeat count"),
        ("R [u'] F", "ambiguous"),
        (&"[(".repeat(100_000), "nested more than 100 deep"),
    ] {
        assert_rejected("rubiks_cube -", input, message);
    }
}

/// `D L2 B'`, as computed by the Python package magiccube.
const FACELETS: &str = "LLBDUUDUURRDRRUFFURFFBFFBLLUDDUDDFRRUBBDLLDLLLFFBBRBBR";

/// The solved cube's facelet string with the letters at some indices replaced.
fn edit_facelets(edits: &[(usize, char)]) -> String {
    let mut letters = Vec::from_iter("URFDLB".chars().flat_map(|face| [face; 9]));
    edits.iter().for_each(|&(index, letter)| letters[index] = letter);
    String::from_iter(letters)
}

#[test]
fn reads_facelet_strings() {
    let forms = [
        FACELETS.into(),
        format!("Cube 2: {} # lower case", FACELETS.to_lowercase()),
        Vec::from_iter((0..6).map(|face| &FACELETS[9 * face..][..9])).join(" "),
        Vec::from_iter(FACELETS.chars().map(String::from)).join(","),
        "OOBYWWYWWRRYRRWGGWRGGBGGBOOWYYWYYGRRWBBYOOYOOOGGBBRBBR".into(),
    ];
    assert_eq!(run_for_stdout("rubiks_cube -", forms.join("\n")), "B L2 D'\n".repeat(forms.len()));
    assert_eq!(run_for_stdout("rubiks_cube -", edit_facelets(&[])), "\n");
    assert_eq!(run_for_stdout("rubiks_cube -", "RU".repeat(104)), "R U\n");
}

/// The corner URF has the indices 8, 9 and 20; the edges UR, UF and DF have 5 and 10, 7 and 19, and
/// 28 and 25.
#[test]
fn rejects_impossible_cubes() {
    for (edits, message) in [
        (&[(0, 'R')][..], "wrong colour counts: 10 of 'R', 8 of 'U'"),
        (&[(4, 'R'), (13, 'U')], "the centres are \"RUFDLB\""),
        (&[(9, 'F'), (20, 'R')], "nonexistent corner \"UFR\" at URF"),
        (&[(10, 'D'), (28, 'R')], "nonexistent edge \"UD\" at UR"),
        (&[(10, 'F'), (25, 'R')], "duplicated edge \"UF\" at UR and UF"),
        (&[(8, 'F'), (9, 'U'), (20, 'R')], "a corner is twisted"),
        (&[(5, 'R'), (10, 'U')], "an edge is flipped"),
        (&[(10, 'F'), (19, 'R')], "permutation parities"),
    ] {
        assert_rejected("rubiks_cube -", edit_facelets(edits), message);
    }
    assert_rejected("rubiks_cube -", &FACELETS[1..], "found 53 facelets, expected 54");
    let faces = Vec::from_iter((0..6).map(|face| &FACELETS[9 * face..][..9])).join("\n");
    assert_rejected("rubiks_cube -", faces, "line 1: a facelet string spans several lines");
}

#[test]
fn reads_cstimer_exports() {
    let time_list = "Generated By csTimer on 2025-03-09\nsolves/total: 2/3\n\nsingle\n    best: 9.41\n\n\
        mean of 3\n    current: DNF (σ = 1.20)\n\nTime List:\n1. (9.41)   L D2   @2025-03-09 08:15:00\n\
        2. 1:03.77+[PB: #2]   B'\n3. (DNF(12.08))   F2 U \n";
    let csv = "No.;Time;Comment;Scramble;Date;P.1\n1;9.41;;L D2;2025-03-09 08:15:00;9.41\n\
        2;1:03.77+;\"R; #2\";B';2025-03-09 08:17:00;1:01.77\n3;DNF(12.08);;F2 U;2025-03-09 08:19:00;\n";
    let expected = "D2 L'\nB\nU' F2\n";
    assert_eq!(run_for_stdout("rubiks_cube -", time_list.repeat(2)), expected.repeat(2));
    assert_eq!(run_for_stdout("rubiks_cube -", csv), expected);
    assert_rejected("rubiks_cube -", time_list.replace("L D2", "L Q2"), "line 11: column 15");
    assert_rejected("rubiks_cube -", time_list.replace("B'", ""), "line 12: the solve has no");
    assert_rejected("rubiks_cube -", csv.replace(";;L", ";L"), "line 2: found 5 columns");
    assert_rejected("rubiks_cube -", "{\"session1\":[]}", "JSON is not supported");
}

/// OEIS A080638.
#[test]
fn class_counts_match_published_counts() {
    assert_eq!(
        run_for_stdout("rubiks_cube --classes 5", ""),
        "0 1\n1 2\n2 9\n3 75\n4 934\n5 12077\n"
    );
}
