//! Breadth-first search that stores no states, only a packed array with one entry for each rank.
//!
//! An entry is 0 for an unvisited rank and otherwise encodes the rank's depth. `frontier` owns the
//! arrays, `step` divides the expansion of one layer into tasks, `top_down` and `bottom_up` find
//! the ranks of the next layer, and `table` answers queries on the finished array.

mod bottom_up;
mod frontier;
mod packed_array;
#[cfg(feature = "parallel")]
mod parallel;
mod step;
mod table;
mod top_down;
mod word;

pub use frontier::RankFrontier;
pub use packed_array::Width;
pub use table::RankTable;
