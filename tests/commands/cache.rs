use std::fs;
use std::process::Command;

use crate::run::{assert_rejected, create_command, run_for_output, run_for_stdout};

#[test]
fn cache_is_reused_and_rebuilt_when_corrupt() {
    for (example, board) in
        [("eight_puzzle", "123x46758"), ("fifteen_puzzle", "1 2 3 4 5 6 7 8 9 x 11 12 13 10 14 15")]
    {
        let directory = tempfile::tempdir().unwrap();
        let cache = directory.path().join("new");
        let line = format!("{example} - --count --cache {}", cache.display());
        assert_eq!(run_for_stdout(&line, board), "3\n");
        let table = fs::read_dir(&cache).unwrap().next().unwrap().unwrap().path();
        let original = fs::read(&table).unwrap();
        let written = fs::metadata(&table).unwrap().modified().unwrap();

        let warm = run_for_output(&line, board);
        assert_eq!((&warm.stdout[..], &warm.stderr[..]), (&b"3\n"[..], &b""[..]));
        assert_eq!(fs::metadata(&table).unwrap().modified().unwrap(), written);

        fs::write(&table, &original[..original.len() - 1]).unwrap();
        let rebuilt = run_for_output(&line, board);
        let warning = String::from_utf8_lossy(&rebuilt.stderr);
        let length = original.len();
        let expected = format!(
            "{}: file length is {} bytes, expected {length}\n",
            table.display(),
            length - 1
        );
        assert!(rebuilt.stdout == b"3\n" && warning.ends_with(&expected), "{warning}");
        assert_eq!(fs::read(&table).unwrap(), original);
        assert_rejected(&format!("{example} - --cache {}", table.display()), board, "cannot write");
    }
}

/// A file size limit simulates a full disk.
#[cfg(unix)]
#[test]
fn failed_save_leaves_the_old_file_intact() {
    let directory = tempfile::tempdir().unwrap();
    let cache = directory.path().to_str().unwrap();
    run_for_stdout(&format!("eight_puzzle --algo table --cache {cache}"), "");
    let table = fs::read_dir(cache).unwrap().next().unwrap().unwrap().path();
    fs::write(&table, "old").unwrap();

    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 20; exec \"$0\" --algo table --cache \"$1\""]);
    let failed =
        limited.arg(create_command("eight_puzzle").get_program()).arg(cache).output().unwrap();
    assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot write"));
    assert_eq!(
        (fs::read(&table).unwrap(), fs::read_dir(cache).unwrap().count()),
        (b"old".into(), 1)
    );
}
