//! `minimize`, `maximize` and `beam`, against brute force and dynamic programs.

use std::assert_matches;
use std::ops::ControlFlow;

use fastrand::Rng;
use statewalk::{
    Error, Fault, Limit, Search, SearchProblem, Starts, Weighted, beam, bfs, check, from_fn,
    from_weighted_fn, maximize, minimize,
};

use crate::graph::Graph;
use crate::harness::{fault, zero_heuristic};

#[test]
fn minimize_reports_ever_tighter_bounds_around_the_least_cost() {
    on_storing_backends!(|search| {
        let mut search = search();
        for seed in 0..1000 {
            let (graph, starts) = Graph::<false>::random(seed);
            let values = graph.generate_heuristic::<u64>(seed);
            let expected = graph.compute_min_cost(&starts);
            let mut reports = Vec::new();
            let best = search.minimize_with(
                &graph,
                Starts::any(starts.clone()),
                |&node| values[node as usize],
                |best| {
                    reports.push(best.clone());
                },
            );
            assert_eq!(best.unwrap().as_ref(), reports.last(), "{seed}");
            assert_eq!(
                reports.last().map(|best| (best.value, best.is_optimal)),
                expected.map(|cost| (cost, true))
            );
            assert!(
                reports.is_sorted_by(|a, b| a.value >= b.value && a.bound <= b.bound && a != b),
                "{seed}"
            );
            for report in reports {
                assert!(Some(report.bound) <= expected, "{seed}");
                graph.validate_cost(&starts, &(report.solution, report.value));
            }
        }
    });
}

/// The greatest reward from `node` to a goal, in a graph whose edges all lead to greater nodes.
fn compute_max_rewards(graph: &Graph<false>) -> Vec<Option<u64>> {
    let mut rewards = vec![None; graph.nodes as usize];
    for node in (0..graph.nodes).rev() {
        let edges = graph.edges.iter().filter(|edge| edge.from == node);
        let totals = edges.filter_map(|edge| Some(edge.cost + rewards[edge.to as usize]?));
        rewards[node as usize] = totals.chain(graph.goals.contains(&node).then_some(0)).max();
    }
    rewards
}

#[test]
fn maximize_finds_the_longest_path() {
    on_storing_backends!(|search| {
        let mut search = search();
        for seed in 0..1000 {
            let (mut graph, starts) = Graph::<false>::random_low_cost(seed);
            graph.edges.retain(|edge| edge.from < edge.to);
            let rewards = compute_max_rewards(&graph);
            let upper_bound = |&node: &u32| match rewards[node as usize] {
                _ if seed % 4 == 0 => u64::MAX,
                reward => reward.unwrap_or(0) + u64::from(node) * seed % 9,
            };
            let best = search.maximize(&graph, Starts::any(starts.clone()), upper_bound).unwrap();
            assert!(best.as_ref().is_none_or(|best| best.is_optimal && best.bound == best.value));
            let value = best.map(|best| graph.validate_cost(&starts, &(best.solution, best.value)));
            assert_eq!(
                value,
                starts.iter().filter_map(|&start| rewards[start as usize]).max(),
                "{seed}"
            );
        }
    });
}

#[test]
fn maximize_ends_on_cycles() {
    let get_value =
        |edges| Ok(maximize(Graph::<false>::parse(edges, "c"), 0, |_| u64::MAX)?.unwrap().value);
    assert_eq!(get_value("a-b:0 b>c:4 c-d:0"), Ok(4));
    for edges in ["a-b:1 b>c:4", "a>c:1 c>c:1", "a>c:9 a>b:0 b>d:0 d>e:0 e>b:1 e>c:0"] {
        assert_eq!(get_value(edges), Err(Error::PositiveCycle), "{edges}");
    }
}

/// The weight and the value of each item.
struct Knapsack(Vec<(u32, u64)>);

impl Knapsack {
    fn random(seed: u64, count: usize, max_value: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self(Vec::from_fn(count, |_| (rng.u32(..max_value as u32), rng.u64(..max_value))))
    }

    /// A state is the next item and the free weight. Each one is a solution.
    fn to_problem(
        &self,
    ) -> impl Weighted<State = (usize, u32), Move = u64, Cost = u64> + Sync + Copy {
        let list_choices = |&(index, free): &(usize, u32)| {
            let choices = self.0.get(index).into_iter().flat_map(|&item| [(0, 0), item]);
            choices.filter_map(move |(weight, value)| {
                Some(((index + 1, free.checked_sub(weight)?), value))
            })
        };
        from_weighted_fn(list_choices)
            .with_goal_test(|_| true)
            .with_dominance(|s| s.0, |a, b| a.1 >= b.1)
    }

    fn create_bound(&self) -> impl Fn(&(usize, u32)) -> u64 + Sync + Copy {
        |state| self.0[state.0..].iter().map(|item| item.1).sum()
    }

    fn solve_by_table(&self, capacity: u32) -> u64 {
        let mut best = vec![0; capacity as usize + 1];
        for &(weight, value) in &self.0 {
            for free in (weight as usize..best.len()).rev() {
                best[free] = best[free].max(best[free - weight as usize] + value);
            }
        }
        best[capacity as usize]
    }
}

#[test]
fn knapsacks_match_a_dynamic_program_at_any_limit() {
    for seed in 0..100 {
        let knapsack = Knapsack::random(seed, seed as usize % 30, 2 + seed % 7 * 10);
        let capacity = 2 * seed as u32;
        let expected = knapsack.solve_by_table(capacity);
        for max_states in [1, 20, 300, u64::MAX] {
            let mut search = Search::new().max_states(max_states);
            let best = search
                .maximize(knapsack.to_problem(), (0, capacity), knapsack.create_bound())
                .unwrap()
                .unwrap();
            assert!(best.value <= expected && expected <= best.bound, "{seed}");
            assert_eq!(best.solution.moves().iter().sum::<u64>(), best.value);
            assert_eq!(best.is_optimal, best.value == best.bound);
            assert!(best.is_optimal || max_states < u64::MAX);
        }
        let checked = check(knapsack.to_problem(), (0, capacity / 8)).unwrap();
        checked.reward_dominance().unwrap().upper_bound(knapsack.create_bound()).unwrap();
    }
}

#[test]
#[cfg(feature = "parallel")]
fn threads_give_the_result_of_one_thread() {
    let knapsack = Knapsack::random(1, 60, 3000);
    for width in [None, Some(300)] {
        let mut search = Search::new();
        search.limits_mut().beam_width = width;
        let expected = search.maximize(knapsack.to_problem(), (0, 40_000), knapsack.create_bound());
        let stats = search.stats();
        let mut search = search.threads(3);
        assert_eq!(
            search.maximize(knapsack.to_problem(), (0, 40_000), knapsack.create_bound()),
            expected
        );
        assert_eq!(
            (search.stats().states, search.stats().expanded),
            (stats.states, stats.expanded)
        );
    }
}

#[test]
fn a_fixed_width_takes_any_evaluation_and_claims_nothing() {
    let knapsack = Knapsack::random(2, 20, 50);
    let get_best = |width| {
        Search::new().beam_width(width).maximize(knapsack.to_problem(), (0, 150), zero_heuristic)
    };
    let [narrow, wide] = [1, 9999].map(|width| get_best(width).unwrap().unwrap());
    assert!(narrow.value < wide.value);
    assert_eq!(
        (wide.value, wide.bound, wide.is_optimal),
        (knapsack.solve_by_table(150), u64::MAX, false)
    );
    let fork = Graph::<false>::parse("a>b:1 a>c:2 c>d:1", "d");
    assert_eq!(
        Search::new().beam_width(1).minimize(&fork, 0, zero_heuristic),
        Err(Error::BeamTooNarrow)
    );
}

#[test]
fn a_bound_that_a_solution_refutes_is_an_error() {
    let graph = Graph::<false>::parse("a>b:1 b>c:1 a>c:5", "c");
    assert_eq!(
        fault(minimize(&graph, 0, |&node| 9 * u64::from(2 - node))),
        Some(Fault::Overestimate)
    );
    assert_eq!(fault(minimize(&graph, 0, |_| 1)), Some(Fault::Overestimate));
    assert_eq!(fault(maximize(&graph, 0, zero_heuristic)), Some(Fault::Underestimate));
    assert_eq!(fault(check(&graph, 0).unwrap().upper_bound(|_| 4)), Some(Fault::Underestimate));
}

/// Each state has 64 successors, whose costs are random.
fn create_fan(goal_depth: u32) -> impl Weighted<State = (u32, u64), Cost = u64> + Copy {
    let list_edges = |&(depth, n): &(u32, u64)| {
        let mix =
            move |index: u64| (n ^ n >> 31).wrapping_add(index).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (1..=64).map(move |index| ((depth + 1, mix(index)), (1 << 20) + (mix(index) >> 50)))
    };
    from_weighted_fn(list_edges).with_goal_test(move |state| state.0 == goal_depth)
}

#[test]
fn a_limit_is_an_error_only_without_a_solution() {
    let cancel_after = |count: u64| {
        Search::new().on_progress(move |stats| {
            if stats.expanded > count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    };
    let searches =
        [Search::new().max_states(5000), Search::new().max_memory(200_000), cancel_after(99)];
    for mut search in searches {
        let best = search.minimize(create_fan(12), (0, 1), zero_heuristic).unwrap().unwrap();
        assert!(!best.is_optimal && best.bound < best.value && best.solution.moves().len() == 12);
    }
    let mut search = Search::new().max_states(5000);
    assert_eq!(
        search.minimize(create_fan(u32::MAX), (0, 1), zero_heuristic).err(),
        Some(Limit::States.into())
    );
    let result = cancel_after(0).minimize(create_fan(12), (0, 1), zero_heuristic);
    assert_eq!(result.err(), Some(Error::Cancelled));
}

#[test]
fn beam_memory_does_not_grow_with_the_depth() {
    let [shallow, deep] = [40, 400].map(|depth| {
        let mut search = Search::new();
        assert_matches!(
            search
                .beam(create_fan(depth), (0, 1), zero_heuristic, 100)
                .map(|found| found.is_some()),
            Ok(true)
        );
        search.stats().peak_bytes
    });
    assert!(deep <= shallow + (32 << 10) && deep < 512 << 10, "{shallow} and {deep} bytes");
}

#[test]
fn beams_end_on_cycles_longer_than_their_history() {
    let ring = from_fn(|&n: &u32| [(n + 1) % 10_000]).with_goal(10_000);
    assert_eq!(beam(ring, 0, zero_heuristic, 2), Ok(None));
    assert_eq!(minimize(ring, 0, zero_heuristic), Ok(None));
    let torus =
        from_fn(|&(x, y): &(u8, u8)| [((x + 1) % 90, y), (x, (y + 1) % 90), ((x + 89) % 90, y)])
            .with_goal((45, 89));
    let length = bfs(torus, (0, 0)).unwrap().unwrap().moves().len() as u64;
    assert_eq!(minimize(torus, (0, 0), zero_heuristic).unwrap().unwrap().value, length);
}

#[test]
fn a_path_through_many_goals_takes_linear_time() {
    let call_count = std::cell::Cell::new(0);
    let chain = from_fn(|&n: &u32| {
        call_count.update(|count| count + 1);
        (n < 4000).then_some(n + 1)
    });
    let best = Search::new().maximize_with(chain.with_goal_test(|_| true), 0, |_| u64::MAX, |_| {});
    assert_eq!(best.unwrap().unwrap().value, 4000);
    assert!(call_count.get() < 200 * 4000, "{} calls", call_count.get());
}

#[test]
fn minimize_leaves_an_infinite_path() {
    let list_steps = |&(position, time): &(i64, u64)| {
        [((position + 1, time + 1), 1u64), ((position - 1, time + 1), 2)]
    };
    let line = from_weighted_fn(list_steps).with_goal_test(|state| state.0 == -3);
    assert_eq!(minimize(line, (0, 0), zero_heuristic).unwrap().unwrap().value, 6);

    // No state repeats, but each lap of the ring is dominated by the one before.
    let ring = from_weighted_fn(|&(position, time): &(u32, u64)| {
        [(((position + 1) % 1000, time + 1), 1u64)]
    });
    let ring = ring.with_dominance(|s| s.0, |a, b| a.1 <= b.1).with_goal_test(|_| false);
    assert_eq!(minimize(ring, (0, 0), zero_heuristic), Ok(None));
}

#[test]
#[cfg(feature = "parallel")]
fn threads_hold_no_more_states_than_the_memory_limit_allows() {
    let token = std::sync::Arc::new(());
    let max_live_count = std::sync::atomic::AtomicUsize::new(0);
    let fan = from_weighted_fn(|(depth, n, token): &(u32, u64, std::sync::Arc<()>)| {
        max_live_count
            .fetch_max(std::sync::Arc::strong_count(token), std::sync::atomic::Ordering::Relaxed);
        Vec::from_iter((0..40).map(|index| ((depth + 1, n * 40 + index, token.clone()), 1u64)))
    });
    let problem = fan.with_heap_bytes(|_| 4096).with_goal_test(|state| state.0 == 4);
    let mut search = Search::new().max_memory(32 << 20).beam_width(1000).threads(2);
    assert_eq!(search.minimize(problem, (0, 0, token), zero_heuristic).unwrap().unwrap().value, 4);
    assert!(max_live_count.into_inner() * 4096 <= 32 << 20);
}
