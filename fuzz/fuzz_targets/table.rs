//! No bytes make opening a table panic, and one that opens has the right distances.

#![no_main]

#[path = "../../examples/puzzles/mod.rs"]
mod puzzles;

use puzzles::pancakes::Pancakes;
use statewalk::{GoalTable, exhaustive_from_goal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // With a valid checksum the fuzzer gets past it, to the tests against the problem.
    let bytes = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    if let Ok(table) = GoalTable::from_bytes(Pancakes::new(4), "", bytes) {
        let truth = exhaustive_from_goal(Pancakes::new(4)).expect("24 states");
        assert_eq!(table.layer_sizes(), truth.layer_sizes());
        assert!(truth.iter().all(|(stack, moves)| table.distance(&stack) == Some(moves)));
    }
});
