//! Many equally good paths, stored as the graph of the edges that they use.
//!
//! The graph is a DAG, except for cycles of zero-cost edges.

mod count;
mod paths;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

pub use paths::Paths;
use smallvec::SmallVec;

use crate::context::MemoryBudget;
use crate::error::Error;
use crate::memory::Buffer;
use crate::path::deduplicate_starts;
use crate::problem::{Cost, Edge, SearchProblem, Weighted, is_in_class};

/// All the shortest or cheapest paths; see [`all_shortest`](crate::all_shortest) and
/// [`all_cheapest`](crate::all_cheapest).
///
/// Paths differ if their states do. Of several best moves between two states, a path has the first.
/// No path repeats a state, or a class of symmetric ones, and each ends at its first goal. The result
/// owns the problem, because each path is replayed from its start when it is listed.
pub struct ShortestPaths<P: SearchProblem> {
    problem: P,
    edge_source: EdgeSource<P>,
    /// Each real start, with its node.
    starts: Vec<(P::State, u32)>,
    /// The stored states that are on some path, the farthest from a start first.
    nodes: Buffer<P::State>,
    /// For each node, its range of `edges`, which is empty for a goal.
    outgoing: Buffer<Range<usize>>,
    edges: Buffer<OutgoingEdge>,
}

/// An edge between two nodes.
#[derive(Clone, Copy, Debug)]
pub struct DagEdge {
    pub from: u32,
    pub to: u32,
    pub cost_key: u64,
    pub is_zero_cost: bool,
}

#[derive(Clone, Copy, Debug)]
struct OutgoingEdge {
    to: u32,
    /// Which of the distinct members of the target's class it leads to. It is 0 without a symmetry.
    member_index: u32,
    cost_key: u64,
    is_zero_cost: bool,
}

/// A number that tells most costs apart.
pub fn compute_cost_key(cost: impl Cost) -> u64 {
    cost.to_key().unwrap_or_else(|| cost.to_depth())
}

type Edges<P> = SmallVec<Edge<P>, 1>;

/// How to generate real edges, with or without costs.
pub struct EdgeSource<P: SearchProblem> {
    /// The first best move from a real state to each distinct member of a class.
    find_steps: fn(&P, &<P as SearchProblem>::State, &<P as SearchProblem>::State) -> Edges<P>,
    compute_cost_key: fn(&P, &<P as SearchProblem>::State, &Edge<P>) -> u64,
}

impl<P: SearchProblem> EdgeSource<P> {
    pub const UNWEIGHTED: Self = Self {
        find_steps: |problem, from, class| find_best_steps(problem, from, class, |_, _| ()),
        compute_cost_key: |_, _, _| 0,
    };
}

impl<P: Weighted> EdgeSource<P> {
    pub const WEIGHTED: Self = Self {
        find_steps: |problem, from, class| {
            find_best_steps(problem, from, class, |mv, next| problem.cost(from, mv, next))
        },
        compute_cost_key: |problem, from, (mv, next)| {
            compute_cost_key(problem.cost(from, mv, next))
        },
    };
}

fn find_best_steps<P: SearchProblem, C: Copy + PartialOrd>(
    problem: &P,
    from: &P::State,
    class: &P::State,
    get_cost: impl Fn(&P::Move, &P::State) -> C,
) -> Edges<P> {
    let mut steps = Edges::<P>::new();
    let mut least_cost = None;
    problem.successors(from, |mv, next| {
        if is_in_class(problem, &next, class) {
            let cost = get_cost(&mv, &next);
            if least_cost.is_none_or(|least| cost < least) {
                least_cost = Some(cost);
                steps.clear();
            }
            if least_cost == Some(cost) && steps.iter().all(|step| step.1 != next) {
                steps.push((mv, next));
            }
        }
    });
    steps
}

impl<P: SearchProblem> ShortestPaths<P> {
    /// The `dag_edges` from each node are contiguous, and in the order of `successors`.
    pub(crate) fn new(
        problem: P,
        edge_source: EdgeSource<P>,
        starts: Vec<(P::State, u32)>,
        nodes: Buffer<P::State>,
        dag_edges: &[DagEdge],
        budget: &MemoryBudget,
    ) -> Result<Self, Error> {
        let mut outgoing = Buffer::new();
        outgoing.extend(nodes.iter().map(|_| 0..0), budget)?;
        // For each node, the last node that has edges to it, and their number.
        let mut last_sources = Buffer::new();
        last_sources.extend(nodes.iter().map(|_| (u32::MAX, 0)), budget)?;
        let mut edges = Buffer::new();
        for siblings in dag_edges.chunk_by(|a, b| a.from == b.from) {
            let first_edge = edges.len();
            for &DagEdge { from, to, cost_key, is_zero_cost } in siblings {
                let (last_source, edge_count) = last_sources[to as usize];
                let member_index = if last_source == from { edge_count } else { 0 };
                let count_members = || {
                    (edge_source.find_steps)(&problem, &nodes[from as usize], &nodes[to as usize])
                        .len()
                };
                if member_index == 0 || (member_index as usize) < count_members() {
                    last_sources[to as usize] = (from, member_index + 1);
                    edges
                        .push(OutgoingEdge { to, member_index, cost_key, is_zero_cost }, budget)?;
                }
            }
            outgoing[siblings[0].from as usize] = first_edge..edges.len();
        }
        let starts = deduplicate_starts(starts);
        let paths = Self { problem, edge_source, starts, nodes, outgoing, edges };
        paths.iter().advance()?;
        Ok(paths)
    }

    /// Each state that is on some path, or on a zero-cost detour from one, nearest to a start first.
    /// Under a symmetry they are the representatives.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &P::State> + DoubleEndedIterator {
        self.nodes.iter().rev()
    }
}

impl<P: SearchProblem> fmt::Debug for ShortestPaths<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShortestPaths").field("states", &self.nodes.len()).finish_non_exhaustive()
    }
}
