use crate::run::{assert_rejected, assert_written_with_closed_stdout, run_demo, run_for_stdout};

#[test]
fn demo_compares_algorithms() {
    assert_eq!(run_demo("string_swap"), ["bfs 4", "dbfs 4", "table 4"]);
}

#[test]
fn swaps_operate_on_unicode_characters() {
    for algorithm in ["bfs", "dbfs", "table"] {
        let route =
            |words: &str| run_for_stdout(&format!("string_swap {words} --algo {algorithm}"), "");
        assert_eq!(route("日éé éé日"), "日éé\né日é\néé日\n2\n");
        assert_eq!(route("same same"), "same\n0\n");
        // Reversing n different letters takes n(n - 1)/2 swaps.
        assert_eq!(route("abcdef fedcba").lines().last(), Some("15"));
        assert_eq!(route("abcdefghijklmnopqrstuvwxyz zyxwvutsrqponmlkjihgfedcbb"), "no solution\n");
    }
}

#[test]
fn rejects_missing_target_word() {
    assert_rejected("string_swap AB", "", "<TO>");
}

#[test]
fn dot_shows_the_two_trees() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("trees.dot");
    run_for_stdout(&format!("string_swap AABBAA BAAAAB --dot {}", path.display()), "");
    let dot = std::fs::read_to_string(&path).unwrap();
    assert!(dot.contains("step0 [label=\"AABBAA\"") && dot.contains("step4 [label=\"BAAAAB\""));
    assert_rejected("string_swap --dot no/such/directory/out.dot", "", "cannot write no/such");
}

#[test]
fn dot_is_written_when_stdout_is_closed() {
    let letters = "a".repeat(200);
    assert_written_with_closed_stdout(&format!("string_swap b{letters} {letters}b --dot"), "}");
}
