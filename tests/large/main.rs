//! Tests of the library that search too many states to run unoptimized.
//!
//! Optimized code takes several times as long to build, so every other test is in `tests/library`.

#[path = "../../examples/puzzles/mod.rs"]
mod puzzles;

#[allow(dead_code, unused_macros, reason = "`tests/library` uses the rest")]
#[macro_use]
#[path = "../library/harness.rs"]
mod harness;
#[path = "../library/saved_tables.rs"]
mod saved_tables;
#[path = "../library/tree_backend.rs"]
mod tree_backend;

mod deepening;
mod fingerprinted;
mod store;
mod tables;
mod threads;
