//! Problems with no type of the user's.

use statewalk::{
    Dense, KnownGoals, Ranked, Search, SearchProblem, Weighted, bfs, check, dbfs, dijkstra,
    dijkstra_bidirectional, exhaustive_from_goal, from_fn, from_moves_fn, from_weighted_fn,
};

/// From 1, a number takes a doubling for each binary digit after the first and a step for each 1.
#[test]
fn directed_closure_with_predecessors_finds_shortest_paths() {
    let forward = from_fn(|&n: &u32| [n + 1, n * 2]);
    let both = forward
        .with_predecessors(|&n| n.checked_sub(1).into_iter().chain((n % 2 == 0).then_some(n / 2)));
    for goal in 1..200u32 {
        let min_moves = goal.ilog2() + goal.count_ones() - 1;
        let table = exhaustive_from_goal(both.with_goal(goal)).unwrap();
        for found in
            [bfs(forward.with_goal(goal), 1), dbfs(both.with_goal(goal), 1), table.solve(1)]
        {
            assert_eq!(found.unwrap().unwrap().moves().len() as u32, min_moves);
        }
    }
}

/// Asserts that a ring of 12 has kept all that it was given: a mirror, the goals 5 and 7, ranks,
/// predecessors, a cost of 3 away from 0 and 2 towards it, a pruning rule and a heap size.
fn assert_all_items_forwarded<P>(ring: P)
where
    P: Weighted<State = u8, Move = char, Cost = u16> + KnownGoals + Ranked,
{
    assert!(P::REVERSIBLE && P::HAS_GOAL && P::HAS_COSTS && P::PRUNES_MOVES);
    assert!(ring.is_redundant(&'+', &'-') && !ring.is_redundant(&'+', &'+'));
    assert_eq!((ring.representative(&11), ring.heap_bytes(&0)), (Some(1), Some(9)));
    assert_eq!((ring.given_goals(), Vec::from_iter(ring.goals())), (&[5, 7][..], vec![5, 7]));
    assert_eq!((ring.rank_count(), ring.rank(&4), ring.unrank(4)), (7, 4, 4));
    assert_eq!((ring.cost(&1, &'+', &2), ring.cost_between(&2, &1)), (3, Some(2)));
    let mut before = vec![];
    ring.predecessors(&0, |previous| before.push(previous));
    assert_eq!(before, [1, 11]);
}

#[test]
fn adaptors_chain_in_any_order() {
    let ring = from_moves_fn(|&n: &u8| [('+', (n + 1) % 12), ('-', (n + 11) % 12)]);
    let mirror = |&n: &u8| n.min((12 - n) % 12);
    macro_rules! chain {
        ($p:expr;) => { $p };
        ($p:expr; $step:ident $($rest:ident)*) => { chain!(chain!(@$step $p); $($rest)*) };
        (@goals $p:expr) => { $p.with_goals([5, 7, 5]) };
        (@back $p:expr) => { $p.reversible() };
        (@cost $p:expr) => { $p.with_cost(|a, _, b| 2 + u16::from(mirror(a) < mirror(b))) };
        (@ranks $p:expr) => { $p.with_ranks(7, |&n| n.into(), |rank| rank as u8) };
        (@mirror $p:expr) => { $p.up_to_symmetry(mirror) };
        (@prune $p:expr) => { $p.prune_moves(|last, next| last != next) };
        (@heap $p:expr) => { $p.with_heap_bytes(|_| 9) };
        (@goal $p:expr) => { $p.with_goal(1) };
        (@test $p:expr) => { $p.with_goal_test(|&n| n == 2) };
        (@unit $p:expr) => { $p.unit_cost() };
        (@before $p:expr) => { $p.with_predecessors(|&n| [(n + 1) % 12, (n + 11) % 12]) };
    }
    // Each adaptor comes both before and after each other one, and a later one overrides.
    assert_all_items_forwarded(chain!(ring; goals back cost ranks mirror prune heap));
    assert_all_items_forwarded(chain!(ring; heap prune mirror ranks cost back goals));
    assert_all_items_forwarded(
        chain!(ring; back ranks mirror prune heap cost goal test goals before),
    );
    assert_all_items_forwarded(chain!(ring; before goals back ranks mirror prune heap unit cost));

    let p = chain!(ring; mirror ranks goals cost before);
    let found = Search::with_backend(Dense::new()).dijkstra_bidirectional(&p, 10);
    let (path, cost) = found.unwrap().unwrap();
    assert_eq!((path.states(), path.moves(), cost), (&[10, 9, 8, 7][..], &['-'; 3][..], 9));
    check(p, 10).and_then(|c| c.costs()?.goals()?.ranks()?.predecessors()).unwrap();
}

#[test]
fn cost_adaptors_override_costs_in_both_directions() {
    let hill = from_weighted_fn(|&n: &i32| [(n + 1, 3u8), (n - 1, 1)]).reversible().with_goal(10);
    let hill = hill.with_cost_between(|from, to| if from < to { 3 } else { 1 });
    assert_eq!(dijkstra_bidirectional(hill, 0).unwrap().unwrap().1, 30);
    assert_eq!(dijkstra_bidirectional(hill.unit_cost(), 0).unwrap().unwrap().1, 10);
    let halved = hill.with_cost(|_, &cost, _| f64::from(cost) / 2.0);
    let found = Search::new().max_depth(15).dijkstra_bidirectional(halved, 0);
    assert_eq!(found.unwrap().unwrap().1, 15.0);
}

#[test]
fn with_goals_accepts_empty_and_large_sets() {
    let ring = from_fn(|&n: &u32| [(n + 1) % 1000]);
    assert_eq!(dijkstra(ring.with_goals([]), 0), Ok(None));
    let sevens = ring.with_goals((0..100_000).map(|n| 7 * n));
    assert!((0..700_000).all(|n| sevens.is_goal(&n) == (n % 7 == 0)));
}
