//! Listing paths by a depth-first traversal of the DAG.

use alloc::vec::Vec;
use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

use super::{OutgoingEdge, ShortestPaths};
use crate::error::Fault;
use crate::path::Solution;
use crate::problem::{Edge, SearchProblem};

/// A node with more edges than this generates its successors once, and not once for each edge.
const MAX_UNCACHED_DEGREE: usize = 8;

impl<P: SearchProblem> ShortestPaths<P> {
    /// The paths, each built on demand, in the order of the starts and of `successors`.
    ///
    /// # Panics
    /// If the problem violates its contract so that a later path cannot be replayed, though the first could.
    pub fn iter(&self) -> Paths<'_, P> {
        Paths {
            dag: self,
            untried_starts: 0..self.starts.len(),
            solution: Solution { states: Vec::new(), moves: Vec::new() },
            stack: Vec::new(),
            successful_len: 0,
            is_blocked: alloc::vec![false; self.nodes.len()],
            failed_nodes: Vec::new(),
        }
    }
}

/// The iterator of [`ShortestPaths::iter`].
pub struct Paths<'a, P: SearchProblem> {
    dag: &'a ShortestPaths<P>,
    untried_starts: Range<usize>,
    /// The path so far, and a frame for each of its states.
    solution: Solution<P::State, P::Move>,
    stack: Vec<ListingFrame<P>>,
    /// How many frames of the stack have led to a goal.
    successful_len: usize,
    /// True on the stack, and for `failed_nodes`, which lead to a goal only through the stack.
    /// Skipping those keeps a cycle of zero-cost edges from stalling the traversal.
    is_blocked: Vec<bool>,
    failed_nodes: Vec<u32>,
}

struct ListingFrame<P: SearchProblem> {
    node: u32,
    untried: Range<usize>,
    /// The real successors that follow the last edge taken, if the node has many edges.
    successors: alloc::vec::IntoIter<Edge<P>>,
}

impl<P: SearchProblem> Paths<'_, P> {
    /// Makes `solution` the next path. Returns false if there is none.
    pub(super) fn advance(&mut self) -> Result<bool, Fault> {
        let ShortestPaths { problem, starts, outgoing, edges, .. } = self.dag;
        loop {
            let (state, node) = if let Some(frame) = self.stack.last_mut() {
                let mut untried = frame.untried.by_ref().map(|index| edges[index]);
                let Some(edge) = untried.find(|edge| !self.is_blocked[edge.to as usize]) else {
                    self.backtrack();
                    continue;
                };
                let (mv, state) = frame
                    .find_step(self.dag, self.solution.end(), edge)
                    .ok_or(Fault::AsymmetricMoves)?;
                self.solution.moves.push(mv);
                (state, edge.to)
            } else if let Some(index) = self.untried_starts.next() {
                starts[index].clone()
            } else {
                return Ok(false);
            };
            let untried = outgoing[node as usize].clone();
            let is_end = untried.is_empty();
            let mut successors = Vec::new();
            if untried.len() > MAX_UNCACHED_DEGREE {
                problem.successors(&state, |mv, next| successors.push((mv, next)));
            }
            self.solution.states.push(state);
            self.is_blocked[node as usize] = true;
            self.stack.push(ListingFrame { node, untried, successors: successors.into_iter() });
            if is_end {
                self.successful_len = self.stack.len();
                return if problem.is_goal(self.solution.end()) {
                    Ok(true)
                } else {
                    Err(Fault::AsymmetricGoal)
                };
            }
        }
    }

    fn backtrack(&mut self) {
        self.solution.states.pop();
        self.solution.moves.pop();
        self.failed_nodes.extend(self.stack.pop().map(|frame| frame.node));
        if self.stack.len() < self.successful_len {
            self.successful_len = self.stack.len();
            self.failed_nodes.drain(..).for_each(|node| self.is_blocked[node as usize] = false);
        }
    }
}

impl<P: SearchProblem> ListingFrame<P> {
    /// The real move from the real state `from` along `edge`.
    fn find_step(
        &mut self,
        dag: &ShortestPaths<P>,
        from: &P::State,
        edge: OutgoingEdge,
    ) -> Option<Edge<P>> {
        let ShortestPaths { problem, edge_source, .. } = dag;
        let target = &dag.nodes[edge.to as usize];
        // The edges are in the order of `successors`, unless a symmetry or a coarse `Eq` permutes them.
        let is_symmetric = |step: &Edge<P>| problem.representative(&step.1).is_some();
        let is_match = |step: &Edge<P>| {
            step.1 == *target
                && (edge_source.compute_cost_key)(problem, from, step) == edge.cost_key
        };
        match self.successors.find(|step| is_symmetric(step) || is_match(step)) {
            Some(step) if !is_symmetric(&step) => Some(step),
            _ => {
                self.successors = Default::default();
                (edge_source.find_steps)(problem, from, target)
                    .into_iter()
                    .nth(edge.member_index as usize)
            }
        }
    }
}

impl<P: SearchProblem<Move: Clone>> Iterator for Paths<'_, P> {
    type Item = Solution<P::State, P::Move>;

    fn next(&mut self) -> Option<Self::Item> {
        let has_next =
            self.advance().unwrap_or_else(|fault| panic!("a path cannot be replayed: {fault}"));
        has_next.then(|| self.solution.clone())
    }
}

impl<P: SearchProblem<Move: Clone>> FusedIterator for Paths<'_, P> {}

impl<'a, P: SearchProblem<Move: Clone>> IntoIterator for &'a ShortestPaths<P> {
    type Item = Solution<P::State, P::Move>;
    type IntoIter = Paths<'a, P>;

    fn into_iter(self) -> Paths<'a, P> {
        self.iter()
    }
}

impl<P: SearchProblem> fmt::Debug for Paths<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Paths").finish_non_exhaustive()
    }
}
