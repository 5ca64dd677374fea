//! Solutions, and the replay that builds one from stored states.

mod replay;
mod solution;
mod starts;

pub use replay::{find_edge_by_cost, replay, replay_best, replay_by_costs, replay_cheapest};
pub use solution::{Cheapest, Found, Incumbent, NextMove, Optimized, Priced, Solution};
pub use starts::{Starts, deduplicate_starts};
