use crate::run::{assert_rejected, read_dataset, run_for_output, run_for_stdout};

/// OEIS A079761.
#[test]
fn default_census_finds_2x2x2_cube_radius() {
    let output = run_for_output("census", "");
    assert!(String::from_utf8_lossy(&output.stdout).ends_with("\n11 2644\n"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("3674160 states, radius 11"));
}

/// The radii are those of OEIS A092113, A382111 and the SlidingTilesSolver results.
#[test]
fn every_backend_gives_the_published_layers() {
    for (puzzle, radius, file) in [
        ("pancake:9", 10, "pancake9"),
        ("hanoi:10", 49, "hanoi4_10"),
        ("Tiles:2X4", 36, "slide2x4"),
    ] {
        let counts = run_for_stdout(&format!("census {puzzle}"), "");
        assert_eq!(counts.lines().count(), radius + 1);
        if let Some(text) = read_dataset(&format!("layers/{file}.txt")) {
            let sizes = text.lines().filter(|line| !line.starts_with('#')).enumerate();
            assert_eq!(
                counts,
                String::from_iter(sizes.map(|(depth, size)| format!("{depth} {size}\n")))
            );
        }
        for options in ["hashed --threads 3", "dense --threads 1"] {
            assert_eq!(run_for_stdout(&format!("census {puzzle} --backend {options}"), ""), counts);
        }
    }
}

#[test]
fn running_out_of_memory_names_only_the_commands_own_setting() {
    let directory = tempfile::tempdir().unwrap();
    let output =
        run_for_output(&format!("census --memory 100 --dir {}", directory.path().display()), "");
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "error: cannot count cube2 within --memory 100 B: the search ran out of memory\n"
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn oversized_or_invalid_puzzle_is_rejected_before_searching() {
    assert_rejected("census pancake:14", "", "needs at least 31.7 GiB");
    assert_rejected("census hanoi:31 --backend dense", "", "needs at least");
    assert_rejected("census pancake:12 --backend hashed", "", "needs at least");
    assert_rejected("census --memory 1M", "", "raise --memory");
    for puzzle in ["pancake:17", "hanoi:0", "tiles:4x5", "tiles:9", "cube3", "pancake:many"] {
        assert_rejected(&format!("census {puzzle}"), "", "invalid value");
    }
}
