//! The example commands, end to end.

mod run;
#[allow(dead_code, reason = "only part of it serves as an oracle")]
#[path = "../../examples/rubiks_cube/stickers.rs"]
mod stickers;
#[allow(dead_code, reason = "only part of it serves as an oracle")]
#[path = "../../examples/puzzles/tiles.rs"]
mod tiles;

mod cache;
mod census;
#[cfg(all(feature = "distributed", unix))]
mod distributed;
mod eight_puzzle;
mod fifteen_puzzle;
mod maze;
mod rubiks_cube;
mod string_swap;
mod tsptw;
mod tutorials;
