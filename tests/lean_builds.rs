//! The tests of the library that need no feature, on the builds without `std` or huge pages.
//!
//! A checkout turns `std` on for its tests, so `.ci/package` runs these in the packaged crate.

#![cfg(not(feature = "huge-pages"))]
// Some helpers are used only by the omitted tests.
#![allow(dead_code, unused_macros)]

#[path = "../examples/puzzles/mod.rs"]
mod puzzles;

#[macro_use]
#[path = "library/harness.rs"]
mod harness;
#[path = "library/graph.rs"]
mod graph;
#[path = "library/tree_backend.rs"]
mod tree_backend;

#[path = "library/faults.rs"]
mod faults;
#[path = "library/large_states.rs"]
mod large_states;
#[path = "library/least_cost.rs"]
mod least_cost;
#[path = "library/limits.rs"]
mod limits;
#[path = "library/reuse.rs"]
mod reuse;
