//! The checks that require a weighted problem: of edge costs, of a heuristic, and of a pruning
//! rule.

use alloc::{vec, vec::Vec};
use core::fmt::Debug;
use core::hash::Hash;

use super::{Checked, have_same_members};
use crate::algorithms::distance_map::DistanceMap;
use crate::error::{Error, Fault, Limit};
use crate::path::Starts;
use crate::problem::{
    Cost, SearchProblem, Weighted, canonicalize_state, certainly_exceeds, from_weighted_fn,
    is_inconsistent, least_cost_between,
};
use crate::search::Search;

/// Returns the minimum cost from any of `sources` to each reachable node. `edges[node]` lists the
/// outgoing edges of `node` as pairs of target and cost.
fn compute_min_costs<C: Cost>(
    edges: &[Vec<(usize, C)>],
    sources: impl IntoIterator<Item = usize>,
) -> Result<DistanceMap<impl SearchProblem<State = usize>, C>, Error> {
    let graph = from_weighted_fn(|&node: &usize| edges[node].iter().copied());
    Search::new().dijkstra_all(graph, Starts::any(sources))
}

impl<P: Weighted<State: Hash + Debug>> Checked<P> {
    pub(super) fn collect_weighted_moves(
        &self,
        state: &P::State,
    ) -> Vec<(P::Move, P::State, P::Cost)> {
        let mut moves = Vec::new();
        self.problem.successors(state, |mv, next| {
            let cost = self.problem.cost(state, &mv, &next);
            moves.push((mv, next, cost));
        });
        moves
    }

    /// Verifies that the edge costs of the checked states are deterministic, finite, neither
    /// negative nor NaN, consistent with [`cost_between`](Weighted::cost_between), and equal for
    /// equivalent states.
    ///
    /// ```
    /// use statewalk::{check, from_weighted_fn};
    ///
    /// let ring = |cost: i32| from_weighted_fn(move |&n: &u8| [((n + 1) % 10, cost)]);
    /// check(ring(2), 0)?.costs()?;
    /// assert!(check(ring(-2), 0).and_then(|report| report.costs()).is_err());
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// The check takes O(b²) time for each state with `b` moves.
    ///
    /// # Errors
    /// Returns [`Fault::NotRepeatable`], [`Fault::InfiniteCost`], [`Fault::InvalidCost`],
    /// [`Fault::WrongCostBetween`] or [`Fault::AsymmetricMoves`], respectively.
    pub fn costs(self) -> Result<Self, Error> {
        let problem = &self.problem;
        let canonical_edges = |state: &_| {
            let moves = self.collect_weighted_moves(state).into_iter();
            Vec::from_iter(moves.map(|(_, next, cost)| (canonicalize_state(problem, next), cost)))
        };
        for state in self.checked_states() {
            let moves = self.collect_weighted_moves(state);
            let repeated = self.collect_weighted_moves(state);
            for ((_, next, cost), (_, _, repeated_cost)) in moves.iter().zip(&repeated) {
                require!(cost.is_valid(), InvalidCost, "{state:?} leads to {next:?} for {cost:?}");
                require!(*cost <= Cost::MAX, InfiniteCost, "{state:?} leads to {next:?}");
                require!(
                    cost == repeated_cost,
                    NotRepeatable,
                    "{state:?} led to {next:?} for {cost:?} and then for {repeated_cost:?}"
                );
            }
            // This loop runs after the validity check, because one invalid cost corrupts the
            // minimum over the parallel edges.
            for (_, next, _) in &moves {
                let min_cost = least_cost_between(problem, state, next);
                let declared_cost = problem.cost_between(state, next);
                require!(
                    min_cost == declared_cost,
                    WrongCostBetween,
                    "{state:?} leads to {next:?} for {min_cost:?}, not {declared_cost:?}"
                );
            }
            for [a, b] in self.collect_equivalent_pairs(state) {
                let from_a = canonical_edges(&a);
                let from_b = canonical_edges(&b);
                require!(
                    have_same_members(&from_a, &from_b),
                    AsymmetricMoves,
                    "{a:?} counts as {b:?}, but they lead to {from_a:?} and to {from_b:?}"
                );
            }
        }
        Ok(self.record_pass("costs"))
    }

    /// Verifies that `heuristic` is admissible: it never exceeds the cost of a path to a goal
    /// within the checked states. Start the check at or near a goal, so that such paths exist.
    ///
    /// ```
    /// use statewalk::{SearchProblem, check, from_weighted_fn};
    ///
    /// let countdown = from_weighted_fn(|&n: &u32| [(n.saturating_sub(1), 2u32)]).with_goal(0);
    /// check(countdown, 5)?.heuristic(|&n| 2 * n)?;
    /// assert!(check(countdown, 5)?.heuristic(|&n| 3 * n).is_err());
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// The check runs Dijkstra's algorithm once on the checked states, and calls `heuristic` at
    /// most twice for each.
    ///
    /// # Errors
    /// Returns [`Fault::Overestimate`] if a heuristic value is too high, and [`Fault::InvalidCost`]
    /// if one is negative or NaN. Returns [`Limit::States`] if the check is incomplete and contains
    /// no goal, because admissibility cannot be tested then.
    pub fn heuristic(self, mut heuristic: impl FnMut(&P::State) -> P::Cost) -> Result<Self, Error> {
        let states = self.checked_states();
        let mut incoming_edges = vec![Vec::new(); states.len()];
        for (from, state) in states.iter().enumerate() {
            let heuristic_value = heuristic(state);
            require!(
                heuristic_value.is_valid(),
                InvalidCost,
                "{state:?} is estimated at {heuristic_value:?}"
            );
            for (_, next, cost) in self.collect_weighted_moves(state) {
                if let Some(to) = self.find_id(&next) {
                    incoming_edges[to].push((from, cost));
                }
            }
        }
        let goals = (0..states.len()).filter(|&id| self.problem.is_goal(&states[id]));
        let goal_distances = compute_min_costs(&incoming_edges, goals)?;
        if goal_distances.is_empty() && !self.is_complete {
            return Err(Limit::States.into());
        }
        for (id, cost) in goal_distances.iter() {
            let state = &states[id];
            let heuristic_value = heuristic(&states[id]);
            require!(
                !certainly_exceeds(heuristic_value, cost, states.len()),
                Overestimate,
                "{state:?} is estimated at {heuristic_value:?}, but reaches a goal for {cost:?}"
            );
        }
        let check_name = if goal_distances.is_empty() {
            "the heuristic's sign (there is no goal)"
        } else {
            "the heuristic"
        };
        drop(goal_distances);
        Ok(self.record_pass(check_name))
    }

    /// Verifies that the two heuristics of [`astar_bidirectional`](crate::astar_bidirectional) are
    /// consistent on each edge from a checked state, and 0 at the goals and at the start, respectively.
    ///
    /// ```
    /// use statewalk::{SearchProblem, check, from_fn};
    ///
    /// let line = from_fn(|&n: &u64| (n < 9).then_some(n + 1)).with_goal(9);
    /// check(line, 0)?.consistency(|&n| 9 - n, |&n| n)?;
    /// assert!(check(line, 0)?.consistency(|&n| (9 - n) / 2 * 2, |&n| n).is_err());
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// The check calls both heuristics once for each state and for each edge.
    ///
    /// # Errors
    /// Returns [`Fault::Inconsistent`], or [`Fault::InvalidCost`] for a negative or NaN value.
    pub fn consistency(
        self,
        mut to_goal: impl FnMut(&P::State) -> P::Cost,
        mut from_start: impl FnMut(&P::State) -> P::Cost,
    ) -> Result<Self, Error> {
        let mut evaluate = |state: &P::State| {
            let class = canonicalize_state(&self.problem, state.clone());
            [to_goal(&class), from_start(&class)]
        };
        for (id, state) in self.checked_states().iter().enumerate() {
            let values @ [ahead, behind] = evaluate(state);
            require!(
                ahead.is_valid() && behind.is_valid(),
                InvalidCost,
                "{state:?} has the values {values:?}"
            );
            require!(
                id > 0 || behind == Cost::ZERO,
                Inconsistent,
                "the start {state:?} has the values {values:?}"
            );
            let is_goal = self.problem.is_goal(state);
            require!(
                !is_goal || ahead == Cost::ZERO,
                Inconsistent,
                "the goal {state:?} has the values {values:?}"
            );
            let scale = if ahead < Cost::MAX { ahead.plus(behind) } else { behind };
            for (_, next, cost) in self.collect_weighted_moves(state) {
                let next_values @ [next_ahead, next_behind] = evaluate(&next);
                require!(
                    !is_inconsistent(ahead, cost.plus(next_ahead), scale)
                        && !is_inconsistent(next_behind, cost.plus(behind), scale),
                    Inconsistent,
                    "{state:?} with the values {values:?} leads to {next:?} with {next_values:?} for {cost:?}"
                );
            }
        }
        Ok(self.record_pass("consistency"))
    }

    /// Verifies that the rule given to [`prune_moves`](SearchProblem::prune_moves) preserves a
    /// cheapest path from the start to each checked state. A state is skipped if an unchecked state
    /// can be reached at no greater cost.
    ///
    /// ```
    /// use statewalk::{SearchProblem, check, from_moves_fn};
    ///
    /// // A cheapest path on a ring never reverses its direction.
    /// let ring = from_moves_fn(|&n: &u8| [('+', (n + 1) % 10), ('-', (n + 9) % 10)]);
    /// let pruned = ring.unit_cost().prune_moves(|last: &char, next: &char| last != next);
    /// check(pruned, 0)?.pruning()?;
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// The check runs Dijkstra's algorithm twice on a graph with O(nb) nodes and O(nb²) edges, for
    /// `n` checked states with `b` moves each.
    ///
    /// # Errors
    /// Returns [`Fault::UnsoundPruning`] if the rule removes every cheapest path to some state.
    pub fn pruning(self) -> Result<Self, Error> {
        // The allowed moves depend on the previous move, so each node of the graph is a move. The
        // moves from state `id` are the nodes `first_node_ids[id]..first_node_ids[id + 1]`.
        let moves = Vec::from_iter(
            self.checked_states().iter().map(|state| self.collect_weighted_moves(state)),
        );
        let mut first_node_ids = vec![1];
        for state_moves in &moves {
            first_node_ids.push(first_node_ids[first_node_ids.len() - 1] + state_moves.len());
        }
        let all_moves = Vec::from_iter(moves.iter().flatten());
        // StateHandle 0 is the start, before any move.
        let mut target_ids = vec![Some(0)];
        target_ids.extend(all_moves.iter().map(|step| self.find_id(&step.1)));
        let is_redundant = |last: usize, next: usize| {
            last > 0 && self.problem.is_redundant(&all_moves[last - 1].0, &all_moves[next - 1].0)
        };
        let build_graph = |applies_pruning: bool| {
            let collect_edges = |(node, target_id): (usize, &Option<usize>)| {
                let is_kept = |&next: &usize| !(applies_pruning && is_redundant(node, next));
                let successor_nodes = target_id.map_or(0..0, |target_id| {
                    first_node_ids[target_id]..first_node_ids[target_id + 1]
                });
                successor_nodes.filter(is_kept).map(|next| (next, all_moves[next - 1].2)).collect()
            };
            Vec::from_iter(target_ids.iter().enumerate().map(collect_edges))
        };
        let full_graph = build_graph(false);
        let pruned_graph = build_graph(true);
        let mut min_costs = vec![[None; 2]; self.len];
        let mut min_unchecked_cost = None;
        for (graph_index, graph) in [&full_graph, &pruned_graph].into_iter().enumerate() {
            for (node, cost) in compute_min_costs(graph, [0])?.iter() {
                // Nodes arrive in order of cost, so the first cost for each state is its minimum.
                let min_cost = match target_ids[node] {
                    Some(id) => &mut min_costs[id][graph_index],
                    None => &mut min_unchecked_cost,
                };
                min_cost.get_or_insert(cost);
            }
        }
        for (state, &[cost, pruned_cost]) in self.checked_states().iter().zip(&min_costs) {
            // Skip a state if an equally cheap path to it could pass through an unchecked state.
            let is_conclusive =
                |&cost: &P::Cost| min_unchecked_cost.is_none_or(|boundary| cost < boundary);
            let Some(cost) = cost.filter(is_conclusive) else {
                continue;
            };
            require!(
                pruned_cost.is_some_and(|pruned| !certainly_exceeds(pruned, cost, self.len)),
                UnsoundPruning,
                "{state:?} can be reached at cost {cost:?}, but with pruning {}",
                pruned_cost
                    .map_or("not at all".into(), |cost| alloc::format!("only at cost {cost:?}"))
            );
        }
        Ok(self.record_pass("pruning"))
    }
}
