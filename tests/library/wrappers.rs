//! A wrapper that uses `forward_problem!` behaves as the problem inside it.

use statewalk::{
    Fault, KnownGoals, Ranked, Search, SearchProblem, Starts, Weighted, bfs, check, dbfs,
    forward_problem, from_fn, from_moves_fn, from_weighted_fn, iddfs,
};

use crate::graph::Graph;
use crate::harness::fault;

struct Wrapper<P>(P);

impl<P: SearchProblem> SearchProblem for Wrapper<P> {
    forward_problem!(P, self => &self.0);
}

impl<P: Weighted> Weighted for Wrapper<P> {
    forward_problem!(P, self => &self.0; weighted);
}

impl<P: Ranked> Ranked for Wrapper<P> {
    forward_problem!(P, self => &self.0; ranked);
}

impl<P: KnownGoals> KnownGoals for Wrapper<P> {
    forward_problem!(P, self => &self.0; known_goals);
}

#[test]
fn wrapped_graphs_give_the_same_results_and_counts() {
    let mut search = Search::new();
    for seed in 0..200 {
        let (graph, starts) = Graph::<true>::random(seed);
        let starts = || Starts::any(starts.clone());
        let expected = (search.dijkstra_bidirectional(&graph, starts()), search.stats().expanded);
        let actual = search.dijkstra_bidirectional(Wrapper(&graph), starts());
        assert_eq!((actual, search.stats().expanded), expected, "{seed}");
    }
}

#[test]
fn a_wrapper_keeps_the_check_of_symmetric_goals() {
    let line = from_fn(|&n: &i32| [n - 1, n + 1].into_iter().filter(|n| n.abs() <= 9));
    let line = line.with_goal(-5).up_to_symmetry(|n| n.abs());
    assert_eq!(fault(bfs(Wrapper(line), 0)), Some(Fault::AsymmetricGoal));
}

#[test]
fn a_wrapper_keeps_the_pruning_rule() {
    let dial = from_moves_fn(|&n: &u8| [('+', (n + 1) % 9)]).with_goal(5).prune_moves(|_, _| true);
    assert!(check(Wrapper(dial).unit_cost(), 0).unwrap().pruning().is_err());
    assert_eq!(iddfs(Wrapper(dial), 0), iddfs(dial, 0));
}

#[test]
fn a_wrapper_keeps_dropped_edges_and_ranks() {
    let get_edges =
        |&n: &u8| [((n + 1) % 9, if n == 2 { f32::INFINITY } else { 1.0 }), ((n + 8) % 9, 1.0)];
    let ring = from_weighted_fn(get_edges).reversible().with_goal(3);
    let ring = ring.with_ranks(9, |&n| n.into(), |rank| rank as u8);
    assert_eq!(dbfs(Wrapper(ring), 1).unwrap().unwrap().moves().len(), 7);
    assert_eq!(Wrapper(ring).rank(&4), 4);
}
