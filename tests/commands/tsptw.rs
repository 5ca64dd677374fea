use fastrand::Rng;

use crate::run::{assert_rejected, read_dataset, run_for_output, run_for_stdout};

const TRIANGLE: &str = "3\n0 1 5.5\n9 0 2\n4 9 0\n0 99\n0 99\n0 99\n";
const TRIANGLE_TOUR: &str = "tour: 0 1 2 0\ncost: 7.00\nproven optimal\n";

/// The least travel time of the tours that continue from `node` at `time`, by trying them all.
fn find_least_time(
    times: &[Vec<u32>],
    windows: &[[u32; 2]],
    node: usize,
    time: u32,
    unvisited: u32,
) -> Option<u32> {
    let targets = (0..times.len())
        .filter(|&next| if unvisited == 0 { next == 0 } else { unvisited >> next & 1 == 1 });
    let totals = targets.filter_map(|next| {
        let arrival = Some(windows[next][0].max(time + times[node][next]))
            .filter(|&arrival| arrival <= windows[next][1])?;
        let rest = if next == 0 {
            0
        } else {
            find_least_time(times, windows, next, arrival, unvisited ^ 1 << next)?
        };
        Some(times[node][next] + rest)
    });
    totals.min()
}

#[test]
fn random_instances_match_brute_force() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(2..9);
        let times = Vec::from_fn(count, |_| Vec::from_fn(count, |_| rng.u32(..20)));
        let mut windows = Vec::from_fn(count, |_| [rng.u32(..50), rng.u32(50..70)]);
        windows[0] = [0, 85];
        let rows = times
            .iter()
            .map(|row| format!("{row:?}\n"))
            .chain(windows.iter().map(|row| format!("{row:?}\n")));
        let text = run_for_stdout("tsptw -", format!("{count}\n{}", String::from_iter(rows)));
        let expected = find_least_time(&times, &windows, 0, 0, (1 << count) - 2)
            .map_or("no tour meets the time windows\n".into(), |cost| {
                format!("cost: {cost}.00\nproven optimal\n")
            });
        assert!(text.ends_with(&expected), "{seed}: {text}");
    }
}

#[test]
fn built_in_instance_is_solved_with_progress() {
    let output = run_for_output("tsptw", "");
    assert!(String::from_utf8_lossy(&output.stdout).ends_with("proven optimal\n"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("incumbent"));
}

/// The best-known values are those listed with the Solomon-Potvin-Bengio instances.
#[test]
fn published_instances_reach_their_best_known_values() {
    let Some(instance) = read_dataset("tsptw/rc_201.1.txt") else { return };
    assert!(
        run_for_stdout("tsptw - --threads 2", instance).ends_with("cost: 444.54\nproven optimal\n")
    );
}

#[test]
fn common_ways_to_save_a_file_give_the_same_tour() {
    let variants = [
        TRIANGLE.into(),
        format!("\u{feff}{}", TRIANGLE.replace('\n', "\r\n")),
        format!("Small instance\n\n{}# the end\n", TRIANGLE.replace(' ', "\t")),
        TRIANGLE.replace(' ', ",").replace('\n', ",\n\n"),
    ];
    for text in variants {
        assert_eq!(run_for_stdout("tsptw -", text), TRIANGLE_TOUR);
    }
}

#[test]
fn malformed_input_is_rejected_with_its_line() {
    let cases = [
        (String::new(), "the input is empty"),
        ("65\n".into(), "line 1: expected a node count from 1 to 64"),
        (TRIANGLE.replace("5.5", "5 5"), "line 2: expected 3 travel times, found 4"),
        (TRIANGLE.replace("9 0 2", "9 0 -2"), "line 3: \"-2\" is not a time"),
        (TRIANGLE.replace("9 0 2", "9 NaN 2"), "line 3: \"NaN\" is not a time"),
        (
            TRIANGLE.replacen("0 99", "100 99", 1),
            "line 5: the earliest arrival is after the latest",
        ),
        (TRIANGLE.replacen("0 99\n", "", 1), "the input ends after line 6"),
        (format!("{TRIANGLE}1 2\n"), "line 8: expected the end"),
    ];
    for (text, message) in cases {
        assert_rejected("tsptw -", text, message);
    }
    assert_rejected("tsptw --timeout 0", "", "no tour was found");
    assert_rejected("tsptw --timeout NaN", "", "--timeout");
}
