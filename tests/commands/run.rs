//! Builds and runs an example.

use std::collections::HashMap;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{LazyLock, Mutex};

pub fn create_command(line: &str) -> Command {
    static BUILT: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let mut words = line.split_whitespace();
    let name = words.next().unwrap();
    let build = || escargot::CargoBuild::new().example(name).all_features().run().unwrap();
    let mut built = BUILT.lock().unwrap();
    let mut command =
        Command::new(built.entry(name.into()).or_insert_with(|| build().path().into()));
    command.args(words);
    command
}

pub fn run_for_output(line: &str, input: impl AsRef<[u8]>) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    create_command(line).stdin(file).output().unwrap()
}

/// The standard output of a run that succeeds.
pub fn run_for_stdout(line: &str, input: impl AsRef<[u8]>) -> String {
    let output = run_for_output(line, input);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that a run fails with `message`, without a panic or standard output.
#[track_caller]
pub fn assert_rejected(line: &str, input: impl AsRef<[u8]>, message: &str) {
    let output = run_for_output(line, input);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {errors}");
    assert!(errors.contains(message) && output.stdout.is_empty(), "{line}: {errors}");
}

/// Asserts that a run whose output is closed still writes the file that the last option asks for.
#[track_caller]
pub fn assert_written_with_closed_stdout(line: &str, suffix: &str) {
    let directory = tempfile::tempdir().unwrap();
    let (_, closed) = std::io::pipe().unwrap();
    let path = directory.path().join("out");
    assert!(create_command(line).arg(&path).stdout(closed).status().unwrap().success());
    assert!(std::fs::read_to_string(path).unwrap().trim_end().ends_with(suffix));
}

/// The algorithms and move counts in the table of a run whose standard input stays open.
pub fn run_demo(line: &str) -> Vec<String> {
    let mut child =
        create_command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    let text = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let rows = text.lines().skip_while(|line| !line.starts_with("algorithm")).skip(1);
    rows.map(|row| Vec::from_iter(row.split_whitespace().take(2)).join(" ")).collect()
}

/// A file of the published collection, if that is beside the checkout.
pub fn read_dataset(name: &str) -> Option<String> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    directory.is_dir().then(|| std::fs::read_to_string(directory.join(name)).unwrap())
}

/// The board after the blank, 0, has made `moves`.
pub fn apply_moves(tiles: &[u8], moves: &str) -> Vec<u8> {
    let mut tiles = tiles.to_vec();
    let side = tiles.len().isqrt();
    for direction in moves.chars() {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let to = match direction {
            'u' => blank - side,
            'd' => blank + side,
            'l' if blank % side > 0 => blank - 1,
            'r' if blank % side < side - 1 => blank + 1,
            _ => panic!("{direction} is not a valid move"),
        };
        tiles.swap(blank, to);
    }
    tiles
}
