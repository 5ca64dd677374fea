//! States that `up_to_symmetry` or `Eq` makes equivalent. Solutions must follow concrete edges.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::task::Poll;

use statewalk::{
    Backend, Error, Fault, KnownGoals, Search, SearchProblem, Solution, Starts, StoresStates,
    TwoBit, Weighted, astar, bfs, check, dbfs, dfs, from_fn, from_moves_fn,
};

use crate::graph::{Edge, Graph};
use crate::harness::{fault, zero_heuristic};

/// A graph of classes, and the concrete graph, in which the nodes `3n..3n + 3` are the class `n`.
struct SymmetricGraph<const TWO_WAY: bool> {
    classes: Graph<TWO_WAY>,
    concrete: Graph<TWO_WAY>,
    start: u32,
}

impl<const TWO_WAY: bool> SymmetricGraph<TWO_WAY> {
    fn new(seed: u64) -> Self {
        let (mut classes, _) = Graph::<TWO_WAY>::random_tiny(seed);
        classes.edges.truncate(if TWO_WAY { 14 } else { 12 });
        classes.edges.iter_mut().for_each(|edge| edge.cost += 1);
        let lift = |&Edge { from, to, cost }: &Edge| {
            let turn = (to + 2 * from) * cost as u32;
            (0..3).map(move |i| Edge { from: 3 * from + i, to: 3 * to + (i + turn) % 3, cost })
        };
        let edges = classes.edges.iter().flat_map(lift).collect();
        let goals = classes.goals.iter().flat_map(|goal| 3 * goal..3 * goal + 3).collect();
        let concrete = Graph { nodes: 3 * classes.nodes, edges, goals };
        Self { start: seed as u32 % concrete.nodes, classes, concrete }
    }

    /// Only the representatives have ranks.
    fn symmetric(
        &self,
    ) -> impl Weighted<State = u32, Move = usize, Cost = u64> + KnownGoals + statewalk::Ranked + Copy
    {
        let rank = |&node: &u32| {
            assert_eq!(node % 3, 1, "only representatives have ranks");
            u64::from(node / 3)
        };
        let ranked =
            (&self.concrete).with_ranks(self.classes.nodes.into(), rank, |r| 3 * r as u32 + 1);
        ranked.up_to_symmetry(|node| node / 3 * 3 + 1)
    }

    /// Asserts that `path` follows concrete edges, and returns its move count and cost.
    fn validate_path<S: PathState>(&self, start: u32, path: &Solution<S, usize>) -> (u64, u64) {
        let nodes = Vec::from_iter((0..).zip(path).map(|(steps, state)| state.node_after(steps)));
        (path.moves().len() as u64, self.concrete.validate_path(&[start], &nodes, path.moves()))
    }

    /// Like `validate_path`, and asserts that `path` ends at a goal.
    fn validate_solution<S: PathState>(&self, start: u32, path: &Solution<S, usize>) -> (u64, u64) {
        assert!(self.concrete.goals.contains(&path.end().node_after(path.moves().len() as u32)));
        self.validate_path(start, path)
    }
}

trait PathState: Clone + Eq {
    fn from_node(node: u32) -> Self;
    /// Asserts that the state was reached in `steps` moves, and returns its node.
    fn node_after(&self, steps: u32) -> u32;
}

impl PathState for u32 {
    fn from_node(node: u32) -> Self {
        node
    }

    fn node_after(&self, _: u32) -> u32 {
        *self
    }
}

/// `Eq` sees only the node's class, and ignores the steps, which also make the state large.
#[derive(Clone, Debug, Eq)]
struct ClassState {
    node: u32,
    steps: Vec<usize>,
}

impl PartialEq for ClassState {
    fn eq(&self, other: &Self) -> bool {
        self.node / 3 == other.node / 3
    }
}

impl Hash for ClassState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.node / 3).hash(hasher);
    }
}

impl PathState for ClassState {
    fn from_node(node: u32) -> Self {
        Self { node, steps: vec![] }
    }

    fn node_after(&self, steps: u32) -> u32 {
        assert_eq!(self.steps.len(), steps as usize);
        self.node
    }
}

/// Tests the searches that every backend supports.
fn assert_unweighted_searches<const TWO_WAY: bool, P, B>(
    case: &SymmetricGraph<TWO_WAY>,
    search: impl Fn() -> Search<B>,
    p: P,
) where
    P: KnownGoals<State: PathState, Move = usize> + Copy,
    B: Backend<P>,
    statewalk::generic::OneThread: statewalk::generic::Executor<P, B>,
{
    let min_moves = case.concrete.compute_goal_distances(|_| 1);
    let from_node = P::State::from_node;
    let table = search().exhaustive_from_goal(p).unwrap();
    assert_eq!(table.len(), min_moves.iter().flatten().count() as u64 / 3);
    for (node, min_moves) in (0..).zip(min_moves) {
        assert_eq!(table.distance(&from_node(node)), min_moves);
        for found in [
            search().bfs(p, from_node(node)),
            search().dbfs(p, from_node(node)),
            table.solve(from_node(node)),
        ] {
            assert_eq!(found.unwrap().map(|path| case.validate_solution(node, &path).0), min_moves);
        }
    }
    let mut depths =
        Vec::from_iter(case.classes.compute_depths_from(&[case.start / 3]).into_iter().flatten());
    depths.sort();
    let sizes = depths.chunk_by(u64::eq).map(|layer| layer.len() as u64).collect();
    assert_eq!(search().layers(p, from_node(case.start)).into_sizes(), Ok(sizes));
}

/// Tests the searches that store states. `paths` is the number of distinct cheapest paths.
fn assert_weighted_searches<const TWO_WAY: bool, P, B>(
    case: &SymmetricGraph<TWO_WAY>,
    mut search: Search<B>,
    p: P,
    paths: usize,
) where
    P: Weighted<State: PathState, Move = usize, Cost = u64> + KnownGoals + Copy,
    B: StoresStates<P>,
{
    let node = case.start;
    let from_node = P::State::from_node;
    let h = zero_heuristic;
    let min_cost = case.concrete.compute_min_cost(&[node]);
    let cost = |found: Result<Option<(_, u64)>, Error>| {
        let (path, cost) = found.unwrap()?;
        assert_eq!(case.validate_solution(node, &path).1, cost);
        Some(cost)
    };
    assert_eq!(cost(search.dijkstra(p, from_node(node))), min_cost);
    assert_eq!(cost(search.dijkstra_bidirectional(p, from_node(node))), min_cost);
    assert_eq!(cost(search.astar(p, from_node(node), h)), min_cost);
    assert_eq!(cost(search.weighted_astar(p, from_node(node), h, 2.0)), min_cost);
    assert_eq!(cost(search.greedy(p, from_node(node), h)).is_some(), min_cost.is_some());
    assert_eq!(cost(search.beam(p, from_node(node), h, 7)).is_some(), min_cost.is_some());
    let some =
        search.dfs(p, from_node(node)).unwrap().map(|path| case.validate_solution(node, &path));
    assert_eq!(some.is_some(), min_cost.is_some());
    assert_eq!(search.count_paths(p, from_node(node)), count_walks(&case.classes, &[node / 3]));

    let mut listed = BTreeSet::new();
    if let Some((all, _)) = search.all_cheapest(p, from_node(node), h).unwrap() {
        assert_eq!(all.count(), Ok(paths as u128));
        for path in &all {
            assert_eq!(Some(case.validate_solution(node, &path).1), min_cost);
            assert!(listed.insert(path.into_parts().1));
        }
    }
    assert_eq!(listed.len(), paths);

    let table = search.dijkstra_from_goal(p).unwrap();
    let map = search.dijkstra_all(p, from_node(node)).unwrap();
    let moves = search.bfs_all(p, from_node(node)).unwrap();
    let costs = case.classes.compute_costs_from(&[node / 3]);
    let min_moves = case.classes.compute_depths_from(&[node / 3]);
    for (other, to_goal) in (0..).zip(case.concrete.compute_goal_distances(|edge| edge.cost)) {
        let state = from_node(other);
        let class = other as usize / 3;
        assert_eq!(table.distance(&state), to_goal);
        assert_eq!(
            table
                .solve(from_node(other))
                .unwrap()
                .map(|path| case.validate_solution(other, &path).1),
            to_goal
        );
        assert_eq!(
            (map.distance(&state), moves.distance(&state)),
            (costs[class], min_moves[class])
        );
        assert_eq!(
            map.path_to(&state).unwrap().map(|path| case.validate_path(node, &path).1),
            costs[class]
        );
        let path = moves.path_to(&state).unwrap();
        assert_eq!(path.map(|path| case.validate_path(node, &path).0), min_moves[class]);
    }

    let Ok(Poll::Ready(found)) = search.start_astar(p, from_node(node), h).step(u64::MAX) else {
        panic!()
    };
    assert_eq!(cost(Ok(found)), min_cost);
}

/// The costs of all the paths, and how many of them are cheapest.
fn list_path_costs<const TWO_WAY: bool>(graph: &Graph<TWO_WAY>, start: u32) -> (Vec<u64>, usize) {
    let costs = Vec::from_iter(graph.list_paths(&[start]).into_iter().map(|path| path.0));
    let cheapest = costs.partition_point(|&cost| cost == costs[0]);
    (costs, cheapest)
}

fn assert_matches_oracle<const TWO_WAY: bool>() {
    for seed in 0..200 {
        println!("seed {seed}");
        let case = SymmetricGraph::<TWO_WAY>::new(seed);
        let p = case.symmetric();
        let (costs, cheapest) = list_path_costs(&case.concrete, case.start);
        on_storing_backends!(|search| {
            assert_unweighted_searches(&case, search, p);
            assert_weighted_searches(&case, search(), p, cheapest);
        });
        check(p, case.start).and_then(|c| c.costs()?.goals()?.predecessors()?.ranks()).unwrap();

        let found = Search::new().k_cheapest(p, case.start, zero_heuristic, 8).unwrap();
        let found = found.iter().map(|found| case.concrete.validate_cost(&[case.start], found));
        assert!(found.eq(costs.iter().copied().take(8)));
        let found = Search::new().idastar(p, case.start, zero_heuristic).unwrap();
        assert_eq!(
            found.map(|found| case.concrete.validate_cost(&[case.start], &found)),
            costs.first().copied()
        );

        // Symmetric starts are different starts.
        let starts = [case.start, (case.start + 1) % case.concrete.nodes];
        assert_eq!(
            Search::new().count_paths(p, Starts::any(starts)),
            count_walks(&case.concrete, &starts)
        );
        let mut unweighted = case.concrete.clone();
        unweighted.edges.iter_mut().for_each(|edge| edge.cost = 1);
        let all = Search::new().all_shortest(p, Starts::any(starts)).unwrap();
        let listed = BTreeSet::from_iter(all.iter().map(|path| path.into_parts().0));
        let mut expected = unweighted.list_paths(&starts);
        expected.truncate(expected.partition_point(|path| path.0 == expected[0].0));
        assert_eq!(all.count(), Ok(expected.len() as u128));
        assert_eq!(listed, expected.into_iter().map(|path| path.1).collect());
    }
}

#[test]
fn symmetric_directed_graphs_match_oracle() {
    assert_matches_oracle::<false>();
}

#[test]
fn symmetric_reversible_graphs_match_oracle() {
    assert_matches_oracle::<true>();
    for case in (0..200).map(SymmetricGraph::<true>::new) {
        assert_unweighted_searches(&case, || Search::with_backend(TwoBit::new()), case.symmetric());
    }
}

#[test]
fn symmetry_through_eq_matches_oracle() {
    for seed in 0..300 {
        println!("seed {seed}");
        let case = SymmetricGraph::<true>::new(seed);
        let edges = &case.concrete.edges;
        let moves = from_moves_fn(|ClassState { node, steps }: &ClassState| {
            let after =
                |e: usize| ClassState { node: edges[e].to, steps: [steps, &[e][..]].concat() };
            let leaving = (0..edges.len()).filter(|&e| edges[e].from == *node);
            Vec::from_iter(leaving.map(|e| (e, after(e))))
        });
        let p = moves
            .reversible()
            .with_goals(case.concrete.goals.iter().copied().map(ClassState::from_node));
        let weighted = p.by_ref().with_cost(|_, &edge, _| edges[edge].cost);
        let (costs, cheapest) = list_path_costs(&case.classes, case.start / 3);
        assert_unweighted_searches(&case, Search::new, &p);
        assert_weighted_searches(&case, Search::new(), weighted, cheapest);
        let found =
            statewalk::k_cheapest(weighted, ClassState::from_node(case.start), zero_heuristic, 8)
                .unwrap();
        let found = found.iter().map(|(path, _)| case.validate_solution(case.start, path).1);
        assert!(found.eq(costs.into_iter().take(8)));
        check(weighted, ClassState::from_node(case.start))
            .and_then(|c| c.costs()?.goals())
            .unwrap();
    }
}

/// The widest layers of a gapless ranking use the bottom-up step.
#[test]
fn gapless_ranking_may_include_non_representatives() {
    let flips = from_fn(|&bits: &u16| (0..14).map(move |bit| bits ^ 1 << bit)).reversible();
    let mirror = |&bits: &u16| bits.min(bits.reverse_bits() >> 2);
    let ranked = flips.with_ranks(1 << 14, |&bits| bits.into(), |rank| rank as u16).gapless();
    let p = ranked.up_to_symmetry(mirror).with_goal(0);
    on_built_in_backends!(|search| {
        let table = search().exhaustive_from_goal(p).unwrap();
        assert_eq!(table.len(), ((1 << 14) + (1 << 7)) / 2);
        assert!((0..1 << 14).all(|bits| table.distance(&bits) == Some(bits.count_ones().into())));
        assert_eq!(search().layers(p, 0).into_sizes().unwrap(), table.layer_sizes());
    });
}

#[test]
fn asymmetric_goal_never_gives_wrong_path() {
    let line = from_fn(|&n: &i32| [n - 1, n + 1].into_iter().filter(|n| n.abs() < 9)).reversible();
    let line = line.with_ranks(17, |&n| (n + 8) as u64, |rank| rank as i32 - 8);
    for (start, goal) in (-8..9i32).flat_map(|start| [-3, 3].map(|goal| (start, goal))) {
        let p = line.with_goal(goal).up_to_symmetry(|n| n.abs());
        let assert_optimal_or_fault = |found: Result<Option<Solution<i32, ()>>, Error>| match found
        {
            Ok(path) => assert_eq!(path.unwrap().moves().len() as u32, start.abs_diff(goal)),
            error => assert_eq!(fault(error), Some(Fault::AsymmetricGoal)),
        };
        on_built_in_backends!(|search| {
            assert_optimal_or_fault(search().bfs(p, start));
            assert_optimal_or_fault(search().dbfs(p, start));
            assert_eq!(fault(search().exhaustive_from_goal(p)), Some(Fault::AsymmetricGoal));
        });
        let mut search = Search::new();
        assert_eq!(fault(search.dijkstra_from_goal(p)), Some(Fault::AsymmetricGoal));
        assert_optimal_or_fault(search.dfs(p, start));
        assert_optimal_or_fault(search.iddfs(p, start));
        assert_optimal_or_fault(search.all_shortest(p, start).map(|all| all.iter().next()));
        assert_optimal_or_fault(
            search.all_cheapest(p, start, zero_heuristic).map(|all| all?.0.iter().next()),
        );
        assert_optimal_or_fault(
            search.k_cheapest(p, start, zero_heuristic, 1).map(|mut found| Some(found.pop()?.0)),
        );
        for found in [
            search.dijkstra(p, start),
            search.dijkstra_bidirectional(p, start),
            search.beam(p, start, zero_heuristic, 9),
        ] {
            assert_optimal_or_fault(found.map(|found| Some(found?.0)));
        }
    }
}

/// The lift's floor, and for each element the floors of its generator and its chip.
type Facility = (u8, [[u8; 2]; 5]);
/// The floor to go to, and the one or two items to take.
type Ride = (u8, [usize; 2]);

/// Advent of Code 2016, day 11: no chip may be with another's generator and without its own.
fn apply_ride(&(lift, mut pairs): &Facility, (floor, items): Ride) -> Option<Facility> {
    let is_legal = floor.abs_diff(lift) == 1 && items.iter().all(|&i| pairs[i / 2][i % 2] == lift);
    items.iter().for_each(|&i| pairs[i / 2][i % 2] = floor);
    let is_safe = |&[own, chip]: &[u8; 2]| own == chip || pairs.iter().all(|pair| pair[0] != chip);
    (is_legal && pairs.iter().all(is_safe)).then_some((floor, pairs))
}

#[test]
fn solutions_for_interchangeable_pairs_replay() {
    let rides = from_moves_fn(|&facility: &Facility| {
        let loads = (0..10).flat_map(|a| (a..10).map(move |b| [a, b]));
        let floors = (0..4).filter(move |floor| facility.0.abs_diff(*floor) == 1);
        let rides = floors.flat_map(move |floor| loads.clone().map(move |items| (floor, items)));
        rides.filter_map(move |mv| Some((mv, apply_ride(&facility, mv)?)))
    });
    let start = (0, [[1, 2], [0, 0], [1, 2], [1, 2], [1, 2]]);
    let top = (3, [[3; 2]; 5]);
    let sorted = |&(lift, mut pairs): &Facility| {
        pairs.sort();
        (lift, pairs)
    };
    let p = rides.reversible().with_goal(top).up_to_symmetry(sorted);
    let min_moves = pathfinding::prelude::bfs(
        &start,
        |facility| {
            let mut classes = vec![];
            rides.successors(facility, |_, next| classes.push(sorted(&next)));
            classes
        },
        |facility| *facility == top,
    );
    let table = statewalk::exhaustive_from_goal(p).unwrap();
    let weighted = astar(p, start, zero_heuristic).map(|found| Some(found?.0));
    let plans = [bfs(p, start), dbfs(p, start), table.solve(start), weighted, dfs(p, start)];
    let lengths = plans.map(|plan| {
        let plan = plan.unwrap().unwrap();
        assert_eq!(
            plan.moves().iter().try_fold(start, |from_node, &mv| apply_ride(&from_node, mv)),
            Some(top)
        );
        plan.states().len()
    });
    assert_eq!(lengths[..4], [min_moves.unwrap().len(); 4]);
}

/// Counts walks by their length. One with more moves than there are nodes contains a cycle.
fn count_walks<const TWO_WAY: bool>(graph: &Graph<TWO_WAY>, starts: &[u32]) -> Result<u128, Error> {
    let mut walk_counts = Vec::from_iter((0..graph.nodes).map(|n| u128::from(starts.contains(&n))));
    let mut total = 0u128;
    for length in 0..3 * graph.nodes {
        for &goal in &graph.goals {
            let arrived = std::mem::take(&mut walk_counts[goal as usize]);
            if arrived > 0 && length >= graph.nodes {
                return Err(Error::Cycle);
            }
            total = total.saturating_add(arrived);
        }
        let mut next = vec![0u128; walk_counts.len()];
        for edge in &graph.edges {
            next[edge.to as usize] =
                next[edge.to as usize].saturating_add(walk_counts[edge.from as usize]);
        }
        walk_counts = next;
    }
    Ok(total)
}
