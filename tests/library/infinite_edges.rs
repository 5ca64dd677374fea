//! The graph is what `successors` emits: closures and `with_cost` drop edges of infinite cost.

use fastrand::Rng;
use statewalk::{
    Cost, Fault, KnownGoals, Ranked, Search, SearchProblem, TwoBit, Weighted, check,
    from_weighted_fn,
};

use crate::graph::{Graph, Line};
use crate::harness::{create_boxed_problem, fault};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Seconds(f64);

impl Cost for Seconds {
    const ZERO: Self = Self(0.0);
    const MAX: Self = Self(f64::MAX);

    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    fn times(self, weight: f64) -> Self {
        Self(self.0 * weight)
    }

    fn to_depth(self) -> u64 {
        self.0.to_depth()
    }
}

/// Asserts that every search of `problem` from node 0 sees the graph `finite`.
fn assert_same_graph<P>(problem: P, finite: &Graph<false>)
where
    P: Weighted<State = u32, Cost = Seconds> + KnownGoals + Ranked + Copy,
{
    let move_counts = finite.compute_goal_distances(|_| 1);
    let costs = finite.compute_goal_distances(|edge| edge.cost);
    let to_seconds = |cost: Option<u64>| cost.map(|cost| Seconds(cost as f64));
    let count_moves = |path: statewalk::Solution<u32, P::Move>| path.moves().len() as u64;
    let unit = problem.unit_cost();
    on_built_in_storing_backends!(|search| {
        assert_eq!(search().bfs(problem, 0).unwrap().map(count_moves), move_counts[0]);
        assert_eq!(search().dbfs(problem, 0).unwrap().map(count_moves), move_counts[0]);
        let found = search().dijkstra_bidirectional(problem, 0).unwrap();
        assert_eq!(found.map(|found| found.1), to_seconds(costs[0]));
        let layer_sizes = search().layers(problem, 0).into_sizes().unwrap();
        let reachable_count = finite.compute_depths_from(&[0]).iter().flatten().count();
        assert_eq!(layer_sizes.iter().sum::<u64>(), reachable_count as u64);
        let table = search().exhaustive_from_goal(unit).unwrap();
        let cost_table = search().dijkstra_from_goal(problem).unwrap();
        let unit_table = search().dijkstra_from_goal(unit).unwrap();
        for node in 0..finite.nodes {
            assert_eq!(table.distance(&node), move_counts[node as usize]);
            assert_eq!(unit_table.distance(&node), move_counts[node as usize]);
            assert_eq!(cost_table.distance(&node), to_seconds(costs[node as usize]));
        }
    });
    // `TwoBit` cannot represent one-way edges in general, so it may report them.
    match Search::with_backend(TwoBit::new()).exhaustive_from_goal(unit) {
        Ok(table) => {
            assert!((0..finite.nodes).map(|node| table.distance(&node)).eq(move_counts));
        }
        error => assert_eq!(fault(error), Some(Fault::NotReversible)),
    }
    check(problem, 0).unwrap().predecessors().unwrap().costs().unwrap();
}

#[test]
fn edge_may_be_infinite_in_one_direction() {
    for seed in (0..200).filter(|seed| seed % 16 != 0) {
        let (graph, _) = Graph::<true>::random_low_cost(seed);
        let mut rng = Rng::with_seed(seed);
        let is_infinite = Vec::from_iter(graph.edges.iter().map(|_| rng.u8(..5) == 0));
        let get_cost = |index: usize| {
            Seconds(if is_infinite[index] { f64::INFINITY } else { graph.edges[index].cost as f64 })
        };
        let kept = (0..graph.edges.len()).filter(|&index| !is_infinite[index]);
        let edges = kept.map(|index| graph.edges[index]).collect();
        let finite = Graph { nodes: graph.nodes, edges, goals: graph.goals.clone() };
        assert_same_graph(graph.by_ref().with_cost(|_, &index, _| get_cost(index)), &finite);
        let closure = from_weighted_fn(|&node: &u32| {
            let leaving = (0..graph.edges.len()).filter(|&index| graph.edges[index].from == node);
            Vec::from_iter(leaving.map(|index| (graph.edges[index].to, get_cost(index))))
        });
        let ranked = closure.with_ranks(graph.nodes.into(), |&n| n.into(), |rank| rank as u32);
        assert_same_graph(&ranked.with_goals(graph.goals.clone()).reversible(), &finite);
    }
}

#[test]
fn every_backend_drops_infinite_edges() {
    let get_cost = |cell: u64| if cell.is_multiple_of(11) { f32::INFINITY } else { 1.0 };
    let corridor = Line(12).with_cost(|_, (), &to| get_cost(to)).with_goal(7);
    on_built_in_backends!(|search| {
        assert_eq!(search().dbfs(corridor, 1).unwrap().unwrap().moves().len(), 6);
        let table = search().exhaustive_from_goal(corridor.unit_cost()).unwrap();
        assert_eq!([0, 1, 11].map(|cell| table.distance(&cell)), [Some(7), Some(6), Some(4)]);
    });
}

#[test]
fn start_needs_no_incoming_edge() {
    let ladder = &create_boxed_problem(13, 9, |n| match n {
        12 => vec![2],
        _ => Vec::from_iter([n.wrapping_sub(1), n + 1].into_iter().filter(|&n| n < 12)),
    });

    on_built_in_storing_backends!(|search| {
        assert_eq!(search().bfs(ladder, 12).unwrap().unwrap().moves().len(), 8);
        assert_eq!(search().dbfs(ladder, 12).unwrap().unwrap().moves().len(), 8);
        assert_eq!(search().dijkstra_bidirectional(ladder, 12).unwrap().unwrap().1, 8);
        assert_eq!(search().layers(ladder, 12).into_sizes().unwrap().iter().sum::<u64>(), 13);
    });
}

#[test]
fn infinite_cost_from_adapter_is_rejected() {
    struct Blocked;

    impl SearchProblem for Blocked {
        type State = u64;
        type Move = ();
        const REVERSIBLE: bool = true;

        fn successors(&self, state: &u64, emit: impl FnMut((), u64)) {
            Line(3).successors(state, emit);
        }

        fn is_goal(&self, &state: &u64) -> bool {
            state == 2
        }
    }

    impl Weighted for Blocked {
        type Cost = f64;

        fn cost(&self, _: &u64, (): &(), &to: &u64) -> f64 {
            if to == 2 { f64::INFINITY } else { 1.0 }
        }
    }

    let mut search = Search::new();
    let errors = [
        search.dijkstra(Blocked, 0).err(),
        search.idastar(Blocked, 0, |_| 0.0).err(),
        search.idastar(Blocked.prune_moves(|_, _| false), 0, |_| 0.0).err(),
        search.beam(Blocked, 0, |_| 0.0, 9).err(),
        search.all_cheapest(Blocked, 0, |_| 0.0).err(),
        search.dijkstra_from_goal(Blocked.with_goal(2)).err(),
        check(Blocked, 0).unwrap().costs().err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(error.to_string().contains("skip it in `successors`"), "{error}");
    }
}
