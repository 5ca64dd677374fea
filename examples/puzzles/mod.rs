//! The problem definitions that the examples, the tests and the benchmarks share.

#![allow(dead_code, reason = "each program uses only some of them")]

pub mod cube;
pub mod grid;
pub mod hanoi;
pub mod octile;
pub mod pancakes;
pub mod patterns;
pub mod swaps;
pub mod tiles;
