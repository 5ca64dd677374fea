//! Counting paths without listing them.

use alloc::vec::Vec;
use core::ops::Range;

use super::{OutgoingEdge, ShortestPaths};
use crate::error::Error;
use crate::problem::SearchProblem;

/// Counting gives up after this many steps within cycles of zero-cost edges.
const MAX_STEPS_IN_CYCLES: usize = 1 << 26;

/// The number of paths from a node to a goal.
#[derive(Clone, Copy)]
struct NodeCount {
    path_count: u128,
    /// Whether those paths have met the stack. The number is then valid only if the node is entered by
    /// an edge of positive cost, which no cycle can contain.
    has_met_stack: bool,
}

/// A node on the stack, with the edge into it, its untried edges, and the paths from it so far.
struct CountingFrame {
    edge: OutgoingEdge,
    untried: Range<usize>,
    count: NodeCount,
}

impl<P: SearchProblem> ShortestPaths<P> {
    /// The number of paths, which is 0 if there is none.
    ///
    /// # Complexity
    /// Linear in the states on the paths and in their edges, unless zero-cost edges form cycles.
    ///
    /// # Errors
    /// [`Error::CountOverflow`] beyond `u128::MAX`, or if cycles of zero-cost edges are so dense that
    /// only listing the paths through them would tell. The other methods still work.
    pub fn count(&self) -> Result<u128, Error> {
        let mut counts: Vec<Option<NodeCount>> = alloc::vec![None; self.nodes.len()];
        let mut is_on_stack = alloc::vec![false; self.nodes.len()];
        let mut stack = Vec::<CountingFrame>::new();
        let create_start_edge = |&(_, to): &(_, u32)| OutgoingEdge {
            to,
            member_index: 0,
            cost_key: 0,
            is_zero_cost: false,
        };
        let mut start_edges = self.starts.iter().map(create_start_edge);
        let mut total = NodeCount { path_count: 0, has_met_stack: false };
        for _ in 0..MAX_STEPS_IN_CYCLES + 2 * (self.edges.len() + self.starts.len()) {
            let next_edge = match stack.last_mut() {
                Some(frame) => frame.untried.next().map(|index| self.edges[index]),
                None => start_edges.next(),
            };
            let count = if let Some(edge) = next_edge {
                let node = edge.to as usize;
                match counts[node] {
                    _ if is_on_stack[node] => NodeCount { path_count: 0, has_met_stack: true },
                    Some(count) if !(edge.is_zero_cost && count.has_met_stack) => {
                        NodeCount { has_met_stack: false, ..count }
                    }
                    _ => {
                        let untried = self.outgoing[node].clone();
                        let count = NodeCount {
                            path_count: untried.is_empty().into(),
                            has_met_stack: false,
                        };
                        is_on_stack[node] = true;
                        stack.push(CountingFrame { edge, untried, count });
                        continue;
                    }
                }
            } else {
                let Some(CountingFrame { edge, count, .. }) = stack.pop() else {
                    return Ok(total.path_count);
                };
                let depends_on_stack = edge.is_zero_cost && count.has_met_stack;
                is_on_stack[edge.to as usize] = false;
                if !depends_on_stack {
                    counts[edge.to as usize] = Some(count);
                }
                NodeCount { has_met_stack: depends_on_stack, ..count }
            };
            let sum = stack.last_mut().map_or(&mut total, |frame| &mut frame.count);
            sum.has_met_stack |= count.has_met_stack;
            sum.path_count =
                sum.path_count.checked_add(count.path_count).ok_or(Error::CountOverflow)?;
        }
        Err(Error::CountOverflow)
    }
}
