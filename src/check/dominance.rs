//! The checks of an optimization model: of a dominance rule, and of an upper bound on rewards.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::{vec, vec::Vec};
use core::fmt::Debug;
use core::hash::Hash;

use super::Checked;
use crate::algorithms::dijkstra::dijkstra;
use crate::beam::{Objective, Optimum};
use crate::error::{Error, Fault, Limit};
use crate::problem::{
    Cost, SearchProblem, Weighted, certainly_exceeds, from_weighted_fn, hash_dominance_key,
};

/// Each state is compared with this many of the states that were found before it with the same key.
const MAX_COMPARED_STATES: usize = 256;

/// For each node, its neighbors with the costs of the edges.
type Adjacency<C> = Vec<Vec<(usize, C)>>;

/// The best total from any of `sources`, each of which has an initial total, to each node.
fn compute_best_totals<C: Cost, const MAXIMIZES: bool>(
    edges: &Adjacency<C>,
    sources: impl Iterator<Item = (usize, C)>,
) -> Result<Vec<Option<C>>, Error> {
    let mut totals = vec![None; edges.len()];
    let mut is_queued = vec![false; edges.len()];
    // Each entry is a node, and the number of edges on a path that has improved it.
    let mut queue = VecDeque::new();
    let mut offers = Vec::from_iter(sources);
    let mut edge_count = 0;
    loop {
        for (node, total) in offers.drain(..) {
            if totals[node].is_none_or(|best| Optimum::<C, MAXIMIZES>::is_better(total, best)) {
                totals[node] = Some(total);
                if !core::mem::replace(&mut is_queued[node], true) {
                    queue.push_back((node, edge_count));
                }
            }
        }
        let Some((node, count)) = queue.pop_front() else { break };
        if count >= edges.len() {
            return Err(Error::PositiveCycle);
        }
        is_queued[node] = false;
        edge_count = count + 1;
        let total = totals[node].unwrap_or(C::ZERO);
        offers.extend(edges[node].iter().map(|&(to, cost)| (to, total.plus(cost))));
    }
    Ok(totals)
}

/// The edges between the checked states.
struct Subgraph<C> {
    outgoing: Adjacency<C>,
    incoming: Adjacency<C>,
    goals: Vec<usize>,
    /// The states that have an edge to an unchecked one.
    exits: Vec<usize>,
}

impl<C: Cost> Subgraph<C> {
    /// The best total from each state to a goal. An exit counts as a goal with the total `exit_total`.
    fn compute_totals_to_goal<const MAXIMIZES: bool>(
        &self,
        exit_total: Option<C>,
    ) -> Result<Vec<Option<C>>, Error> {
        let goals = self.goals.iter().map(|&goal| (goal, C::ZERO));
        let exits = self.exits.iter().filter_map(|&exit| Some((exit, exit_total?)));
        compute_best_totals::<C, MAXIMIZES>(&self.incoming, goals.chain(exits))
    }
}

impl<P: Weighted<State: Hash + Debug>> Checked<P> {
    /// Verifies the rule given to [`with_dominance`](SearchProblem::with_dominance), for a search of
    /// least cost: no checked state that it prunes leads to a cheaper solution than the state that it
    /// keeps. If the check is complete, `dijkstra` must also find the same cost with and without it.
    ///
    /// ```
    /// use statewalk::{SearchProblem, check, from_weighted_fn};
    ///
    /// // Each step uses 1 or 2 units of fuel.
    /// let drive = from_weighted_fn(|&(position, fuel): &(u8, u8)| {
    ///     (1..=fuel.min(2)).map(move |used| ((position + 1, fuel - used), 1))
    /// });
    /// let drive = drive.with_goal_test(|state| state.0 == 4);
    /// check(drive.with_dominance(|s| s.0, |a, b| a.1 >= b.1), (0, 5))?.dominance()?;
    /// assert!(check(drive.with_dominance(|s| s.0, |a, b| a.1 <= b.1), (0, 5))?.dominance().is_err());
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// Bellman-Ford on the checked states, and up to 512 calls of the rule for each of them.
    ///
    /// # Errors
    /// [`Fault::UnsoundDominance`], or [`Limit::States`] if the check is incomplete and has no goal.
    pub fn dominance(self) -> Result<Self, Error> {
        let graph = self.build_subgraph()?;
        let expected = self.compare_dominated_states::<false>(&graph)?;
        if self.is_complete {
            let states = self.checked_states();
            let key_ids = self.number_keys();
            let pruned = from_weighted_fn(|&id: &usize| graph.outgoing[id].iter().copied())
                .with_goal_test(|&id| self.problem.is_goal(&states[id]))
                .with_dominance(
                    |&id| key_ids[id],
                    |&a, &b| self.problem.dominates(&states[a], &states[b]),
                );
            let cost = match dijkstra(pruned, 0) {
                Err(Error::Adapter { fault: Fault::UnsoundDominance, .. }) => None,
                result => result?.map(|found| found.1),
            };
            require!(
                !self.is_clearly_better::<false>(expected, cost),
                UnsoundDominance,
                "the least cost from {:?} is {expected:?}, but {cost:?} with the rule",
                states[0]
            );
        }
        Ok(self.record_pass("the dominance rule"))
    }

    /// As [`dominance`](Self::dominance), for [`maximize`](crate::maximize): no checked state that the
    /// rule prunes leads to a greater total reward than the state that it keeps.
    ///
    /// ```
    /// use statewalk::{SearchProblem, check, from_weighted_fn};
    ///
    /// // Three turns, in each of which a coin can be spent for a reward of 5.
    /// let game = from_weighted_fn(|&(turn, coins): &(u8, u8)| {
    ///     let choices = (0..=coins.min(1)).filter(move |_| turn < 3);
    ///     choices.map(move |spent| ((turn + 1, coins - spent), 5 * spent))
    /// });
    /// let game = game.with_goal_test(|s| s.0 == 3).with_dominance(|s| s.0, |a, b| a.1 >= b.1);
    /// check(game, (0, 2))?.reward_dominance()?.upper_bound(|s| 5 * s.1)?;
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`dominance`](Self::dominance), or [`Error::PositiveCycle`].
    pub fn reward_dominance(self) -> Result<Self, Error> {
        self.compare_dominated_states::<true>(&self.build_subgraph()?)?;
        Ok(self.record_pass("the dominance rule"))
    }

    /// Verifies a bound for [`maximize`](crate::maximize): no path to a goal within the checked states
    /// gains more than `upper_bound` of its first state. See [`reward_dominance`](Self::reward_dominance)
    /// for an example.
    ///
    /// # Errors
    /// [`Fault::Underestimate`], [`Error::PositiveCycle`], or [`Limit::States`] if the check is
    /// incomplete and has no goal.
    pub fn upper_bound(
        self,
        mut upper_bound: impl FnMut(&P::State) -> P::Cost,
    ) -> Result<Self, Error> {
        let rewards = self.build_subgraph()?.compute_totals_to_goal::<true>(None)?;
        for (state, reward) in self.checked_states().iter().zip(rewards) {
            let bound = upper_bound(state);
            require!(
                !self.is_clearly_better::<true>(reward, Some(bound)),
                Underestimate,
                "{state:?} has the bound {bound:?}, but gains {reward:?}"
            );
        }
        Ok(self.record_pass("the upper bound"))
    }

    fn build_subgraph(&self) -> Result<Subgraph<P::Cost>, Error> {
        let no_edges = vec![Vec::new(); self.len];
        let mut graph = Subgraph {
            outgoing: no_edges.clone(),
            incoming: no_edges,
            goals: vec![],
            exits: vec![],
        };
        for (from, state) in self.checked_states().iter().enumerate() {
            graph.goals.extend(self.problem.is_goal(state).then_some(from));
            for (_, next, cost) in self.collect_weighted_moves(state) {
                require!(cost.is_valid(), InvalidCost, "{state:?} leads to {next:?} for {cost:?}");
                if let Some(to) = self.find_id(&next) {
                    graph.outgoing[from].push((to, cost));
                    graph.incoming[to].push((from, cost));
                } else {
                    graph.exits.push(from);
                }
            }
        }
        if graph.goals.is_empty() && !self.is_complete {
            Err(Limit::States.into())
        } else {
            Ok(graph)
        }
    }

    /// For each state, the id of the first state with the same key.
    fn number_keys(&self) -> Vec<usize> {
        let states = self.checked_states();
        let mut first_ids = BTreeMap::<u32, Vec<usize>>::new();
        Vec::from_iter(states.iter().enumerate().map(|(id, state)| {
            let ids = first_ids.entry(hash_dominance_key(&self.problem, state)).or_default();
            let first = ids
                .iter()
                .copied()
                .find(|&first| self.problem.have_same_key(&states[first], state));
            first.unwrap_or_else(|| *ids.push_mut(id))
        }))
    }

    /// Whether the total `a` beats `b` by more than rounding accounts for. `None` is the worst.
    fn is_clearly_better<const MAXIMIZES: bool>(
        &self,
        a: Option<P::Cost>,
        b: Option<P::Cost>,
    ) -> bool {
        let Some((a, b)) = a.zip(b) else { return a.is_some() };
        if MAXIMIZES {
            certainly_exceeds(a, b, self.len)
        } else {
            certainly_exceeds(b, a, self.len)
        }
    }

    /// Tests the rule on pairs of states, and returns the best total of a solution without it.
    fn compare_dominated_states<const MAXIMIZES: bool>(
        &self,
        graph: &Subgraph<P::Cost>,
    ) -> Result<Option<P::Cost>, Error> {
        let states = self.checked_states();
        let from_start =
            compute_best_totals::<_, MAXIMIZES>(&graph.outgoing, [(0, Cost::ZERO)].into_iter())?;
        let known = graph.compute_totals_to_goal::<MAXIMIZES>(None)?;
        let ideal_total = if MAXIMIZES { Cost::MAX } else { Cost::ZERO };
        let optimistic = graph.compute_totals_to_goal::<MAXIMIZES>(Some(ideal_total))?;
        let compare = |a: usize, b: usize| {
            let Some((to_a, to_b)) = from_start[a].zip(from_start[b]) else { return Ok(()) };
            let through_a = optimistic[a].map(|total| to_a.plus(total));
            let through_b = known[b].map(|total| to_b.plus(total));
            let is_pruned = !Optimum::<_, MAXIMIZES>::is_better(to_b, to_a)
                && self.problem.dominates(&states[a], &states[b]);
            require!(
                !(is_pruned && self.is_clearly_better::<MAXIMIZES>(through_b, through_a)),
                UnsoundDominance,
                "{:?} prunes {:?}, but their best solutions total {through_a:?} and {through_b:?}",
                states[a],
                states[b]
            );
            Ok(())
        };
        let mut ids_by_key = vec![Vec::new(); states.len()];
        for (id, key_id) in self.number_keys().into_iter().enumerate() {
            for &earlier in ids_by_key[key_id].iter().rev().take(MAX_COMPARED_STATES) {
                compare(earlier, id)?;
                compare(id, earlier)?;
            }
            ids_by_key[key_id].push(id);
        }
        Ok(known[0])
    }
}
