//! Solutions, and the replay that builds one from stored states.

mod replay;
mod solution;
mod starts;

pub use replay::{replay, replay_best, replay_cheapest, try_vec_with_capacity};
pub use solution::{Cheapest, Found, Incumbent, NextMove, Optimized, Priced, Solution};
pub use starts::{Starts, deduplicate_starts};
