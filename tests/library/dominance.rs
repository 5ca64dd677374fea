//! Dominance rules, against searches without them and against dynamic programs.

use std::cell::RefCell;

use fastrand::Rng;
use statewalk::{
    Error, Fault, Search, SearchProblem, Weighted, check, dijkstra, dijkstra_iter,
    from_weighted_fn, minimize,
};

use crate::harness::fault;

/// A node, and the fuel that has been used to reach it.
type Label = (u32, u32);

struct FuelGraph {
    /// For each node, the target, the cost and the fuel of each edge.
    edges: Vec<Vec<(u32, u32, u32)>>,
    capacity: u32,
    expanded: RefCell<Vec<Label>>,
}

impl FuelGraph {
    fn random(seed: u64, node_count: u32, min_cost: u32) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut create_edge = |_| (rng.u32(..node_count), rng.u32(min_cost..9), rng.u32(..9));
        let edges = Vec::from_fn(node_count as usize, |_| Vec::from_fn(3, &mut create_edge));
        Self { edges, capacity: 10 + seed as u32 % 30, expanded: RefCell::default() }
    }

    /// Bellman-Ford on every label. Returns the least cost for each node and amount of fuel.
    fn compute_costs(&self) -> Vec<Vec<Option<u32>>> {
        let mut costs = vec![vec![None; self.capacity as usize + 1]; self.edges.len()];
        costs[0][0] = Some(0);
        loop {
            let before = costs.clone();
            for (node, row) in (0..).zip(&before) {
                for (used, g) in (0..).zip(row).filter_map(|(used, g)| Some((used, (*g)?))) {
                    for ((next, used), cost) in self.list_edges((node, used)) {
                        let least = &mut costs[next as usize][used as usize];
                        *least = Some(least.map_or(g + cost, |least: u32| least.min(g + cost)));
                    }
                }
            }
            if costs == before {
                return costs;
            }
        }
    }

    fn list_edges(&self, (node, used): Label) -> Vec<(Label, u32)> {
        let edges = self.edges[node as usize].iter().filter(|edge| used + edge.2 <= self.capacity);
        edges.map(|&(next, cost, fuel)| ((next, used + fuel), cost)).collect()
    }

    fn to_problem(
        &self,
        is_sound: bool,
    ) -> impl Weighted<State = Label, Move = u32, Cost = u32> + Copy {
        let list_edges = |&label: &Label| {
            self.expanded.borrow_mut().push(label);
            self.list_edges(label)
        };
        from_weighted_fn(list_edges)
            .with_dominance(
                |label| label.0,
                move |a, b| if is_sound { a.1 <= b.1 } else { a.1 >= b.1 },
            )
            .with_goal_test(is_last_node)
    }
}

fn is_last_node(label: &Label) -> bool {
    label.0 == 11
}

#[test]
fn fuel_limited_routes_match_a_dynamic_program() {
    for seed in 0..300 {
        let graph = FuelGraph::random(seed, 12, 0);
        let expected = graph.compute_costs()[11].iter().flatten().copied().min();
        let problem = graph.to_problem(true);
        assert_eq!(dijkstra(problem, (0, 0)).unwrap().map(|found| found.1), expected, "{seed}");
        assert_eq!(
            minimize(problem, (0, 0), |_| 0).unwrap().map(|best| best.value),
            expected,
            "{seed}"
        );
        check(problem, (0, 0)).unwrap().dominance().unwrap();
    }
}

#[test]
fn dijkstra_iter_yields_and_expands_exactly_the_pareto_fronts() {
    for seed in 0..200 {
        let graph = FuelGraph::random(seed, 12 + seed as u32 % 40, 1);
        let mut expected = Vec::new();
        for (node, costs) in (0..).zip(graph.compute_costs()) {
            let mut least = u32::MAX;
            for (used, cost) in (0..).zip(costs) {
                if let Some(cost) = cost.filter(|&cost| cost < least) {
                    least = cost;
                    expected.push(((node, used), cost));
                }
            }
        }
        let mut labels = dijkstra_iter(graph.to_problem(true), (0, 0));
        let mut yielded = Vec::from_iter(labels.by_ref().map(Result::unwrap));
        assert!(graph.expanded.take().iter().eq(yielded.iter().map(|item| &item.0)), "{seed}");
        for (label, cost) in &yielded {
            assert_eq!(labels.path_to(label).unwrap().unwrap().moves().iter().sum::<u32>(), *cost);
        }
        yielded.sort();
        assert_eq!(yielded, expected, "{seed}");
    }
}

#[test]
fn check_rejects_each_rule_that_changes_the_result() {
    let mut rejected_count = 0;
    for seed in 0..200 {
        let graph = FuelGraph::random(seed, 12, 1);
        let expected = graph.compute_costs()[11].iter().flatten().copied().min();
        let problem = graph.to_problem(false);
        let result = dijkstra(problem, (0, 0)).map(|found| found.map(|found| found.1));
        assert!(result != Ok(None) || expected.is_none(), "{seed}");
        if result != Ok(expected) {
            assert_eq!(
                fault(check(problem, (0, 0)).unwrap().dominance()),
                Some(Fault::UnsoundDominance)
            );
            rejected_count += 1;
        }
    }
    assert!(rejected_count > 0);
}

/// An earlier time dominates a later one only because it can wait, which must therefore not be pruned.
#[test]
fn waiting_in_a_timetable_is_not_lost() {
    let create_timetable = |waiting_cost: u32| {
        let list_edges = move |&(stop, time): &(u32, u32)| {
            let wait = (time < 99).then_some(((stop, time + 1), waiting_cost));
            wait.into_iter()
                .chain((time % 7 == 6 && time < 90).then_some(((stop + 1, time + 3), 10)))
        };
        from_weighted_fn(list_edges)
            .with_dominance(|s| s.0, |a, b| a.1 <= b.1)
            .with_goal_test(|s| s.0 == 5)
    };
    assert_eq!(dijkstra(create_timetable(0), (0, 0)).unwrap().unwrap().1, 50);
    assert_eq!(minimize(create_timetable(0), (0, 0), |_| 0).unwrap().unwrap().value, 50);
    // If waiting costs something, the rule is false.
    assert_eq!(fault(dijkstra(create_timetable(1), (0, 0))), Some(Fault::UnsoundDominance));
    assert_eq!(fault(minimize(create_timetable(1), (0, 0), |_| 0)), Some(Fault::UnsoundDominance));
    assert_eq!(
        fault(check(create_timetable(1), (0, 0)).unwrap().dominance()),
        Some(Fault::UnsoundDominance)
    );
}

#[test]
fn limits_hold_under_a_rule() {
    let infinite =
        from_weighted_fn(|&(n, m): &(u64, u64)| [((n + 1, m), 1u64), ((n + 2, m + 1), 1)]);
    let problem = infinite.with_dominance(|s| s.0, |a, b| a.1 <= b.1).with_goal_test(|_| false);
    for mut search in [
        Search::new().max_memory(1 << 20),
        Search::new().max_states(40_000),
        Search::new().max_depth(9),
    ] {
        assert!(matches!(search.dijkstra(problem, (0, 0)), Err(Error::Limit(_))));
        assert!(search.stats().peak_bytes <= search.limits_mut().max_memory);
    }
}
