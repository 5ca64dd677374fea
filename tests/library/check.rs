//! Each check catches an adapter that is broken in just that way, and passes the bundled ones.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use statewalk::{
    Error, Fault, Ranked, SearchProblem, check, check_up_to, from_fn, from_moves_fn,
    from_weighted_fn,
};

use crate::faults::{FaultyLine, VALID_LINE};
use crate::graph::{Graph, Line};
use crate::puzzles::cube::Cube;
use crate::puzzles::grid::Grid;
use crate::puzzles::hanoi::Hanoi;
use crate::puzzles::octile::{LENGTHS, Octile};
use crate::puzzles::pancakes::Pancakes;
use crate::puzzles::patterns::Pattern;
use crate::puzzles::swaps::Swaps;
use crate::puzzles::tiles::Tiles;

#[track_caller]
fn assert_fault<T>(result: Result<T, Error>, expected: Fault, evidence: &str) {
    let error = result.err().expect("the fault is caught");
    assert!(matches!(error, Error::Adapter { fault, .. } if fault == expected), "{error}");
    assert!(error.to_string().contains(evidence), "{error}");
}

#[test]
fn check_reports_state_count_and_completeness() {
    let seen = |states| check_up_to(Line(50), 0, states).map(|c| (c.states(), c.is_complete()));
    assert_eq!([0, 49, 50].map(seen), [Ok((1, false)), Ok((49, false)), Ok((50, true))]);
    let infinite = check(from_fn(|&n: &u64| [2 * n, 2 * n + 1]), 1).unwrap();
    assert_eq!(
        infinite.to_string(),
        "no fault in successors, Hash on the nearest 10000 states; there are more"
    );
}

#[test]
fn check_rejects_nondeterministic_successors() {
    let calls = Cell::new(0);
    let nondeterministic = from_fn(|&n: &u8| {
        calls.set(calls.get() + 1);
        if n == 1 && calls.get() % 2 == 0 { [0, 2] } else { [2, 0] }.map(|next| next / 2)
    });
    assert_fault(check(nondeterministic, 0), Fault::NotRepeatable, "1 led to [");
}

#[test]
fn check_rejects_equal_states_with_different_hashes() {
    /// A position, and a step count that only `Hash` reads.
    #[derive(Clone, Debug, Eq)]
    struct Position(u8, u32);
    impl PartialEq for Position {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl Hash for Position {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            (self.0, self.1).hash(hasher);
        }
    }
    let ring = from_fn(|position: &Position| [Position((position.0 + 1) % 5, position.1 + 1)]);
    assert_fault(
        check(ring, Position(0, 0)),
        Fault::HashMismatch,
        "Position(0, 0) equals Position(0, 5)",
    );
}

#[test]
fn check_rejects_reversible_start_without_incoming_edge() {
    let differ_once =
        |a: &str, b: &str| a.chars().zip(b.chars()).filter(|(a, b)| a != b).count() == 1;
    let ladder = from_fn(|&word: &&str| {
        ["cot", "cog", "dog"].into_iter().filter(move |next| differ_once(word, next))
    });
    assert!(check(ladder, "cat").is_ok() && check(ladder.reversible(), "cot").is_ok());
    assert_fault(
        check(ladder.reversible(), "cat"),
        Fault::NotReversible,
        r#""cat" leads to "cot""#,
    );
}

#[test]
fn check_detects_every_reachable_irreversible_edge() {
    for (one_way, _) in (0..300).map(Graph::<false>::random) {
        let reached = one_way.compute_depths_from(&[0]);
        let Graph { nodes, edges, goals } = one_way;
        let is_reversible = edges.iter().all(|edge| {
            let has_reverse_edge =
                edges.iter().any(|back| (back.to, back.from) == (edge.from, edge.to));
            has_reverse_edge || reached[edge.from as usize].is_none()
        });
        assert_eq!(check(Graph::<true> { nodes, edges, goals }, 0).is_ok(), is_reversible);
    }
}

#[test]
fn check_rejects_missing_or_extra_predecessor() {
    let checked = |predecessors: fn(&u8) -> Vec<u8>| {
        let ring = from_fn(|&n: &u8| [(n + 1) % 4]).with_predecessors(predecessors);
        check(ring, 0)?.predecessors().map(drop)
    };
    assert_eq!(checked(|&n| vec![(n + 3) % 4]), Ok(()));
    let missing = checked(|&n| Vec::from_iter(n.checked_sub(1)));
    assert_fault(missing, Fault::WrongPredecessors, "3 leads to 0, whose predecessors are only []");
    let extra = checked(|&n| vec![(n + 3) % 4, 2]);
    assert_fault(extra, Fault::WrongPredecessors, "2 is given as a predecessor of 0");
}

#[test]
fn check_rejects_inconsistent_goals() {
    let checked = |faulty| check(faulty, 0).unwrap().goals();
    assert!(checked(VALID_LINE).is_ok());
    assert_fault(
        checked(FaultyLine { listed: &[11, 40], ..VALID_LINE }),
        Fault::FalseGoal,
        "40 is listed",
    );
    assert_fault(
        checked(FaultyLine { accepted: &[4, 11], ..VALID_LINE }),
        Fault::UnlistedGoal,
        "4 is a goal",
    );
}

#[test]
fn check_rejects_invalid_ranks() {
    let checked = |rank| check(FaultyLine { rank, ..VALID_LINE }, 0).unwrap().ranks();
    assert!(checked(|n| n).is_ok());
    assert_fault(checked(|n| n + n / 11), Fault::RankOutOfRange, "11 has rank 12 of 12");
    assert_fault(checked(|n| n.min(10)), Fault::RankCollision, "10 and 11 both have rank 10");
    assert_fault(checked(|n| 11 - n), Fault::RankCollision, "11 has rank 0, which unranks to 0");
}

#[test]
fn check_rejects_gap_in_gapless_ranking() {
    /// A line whose 5 is a wall.
    struct Walled;
    impl SearchProblem for Walled {
        type State = u64;
        type Move = ();
        const REVERSIBLE: bool = true;
        fn successors(&self, n: &u64, mut emit: impl FnMut((), u64)) {
            [n.wrapping_sub(1), n + 1]
                .into_iter()
                .filter(|&n| n < 9 && n != 5)
                .for_each(|n| emit((), n));
        }
        fn is_goal(&self, _: &u64) -> bool {
            false
        }
    }
    impl Ranked for Walled {
        const GAPLESS: bool = true;
        fn rank_count(&self) -> u64 {
            9
        }
        fn rank(&self, &n: &u64) -> u64 {
            n
        }
        fn unrank(&self, rank: u64) -> u64 {
            rank
        }
    }
    assert_fault(check(Walled, 0).unwrap().ranks(), Fault::RankGap, "rank 5 unranks to 5");
}

#[test]
fn check_rejects_inadmissible_heuristic() {
    let graph = Graph::<false>::parse("a>b:3 b>c:3 a>c:9 a>d:1", "c");
    let checked = |heuristic_values: [u64; 4]| {
        check(&graph, 0).unwrap().heuristic(|&n| heuristic_values[n as usize])
    };
    assert!(checked([6, 0, 0, 1000]).is_ok());
    assert_fault(
        checked([7, 0, 0, 0]),
        Fault::Overestimate,
        "0 is estimated at 7, but reaches a goal for 6",
    );
    assert_fault(checked([0, 0, 1, 0]), Fault::Overestimate, "2 is estimated at 1");
    let without_reached_goal = check_up_to(Line(50), 0, 10).unwrap().heuristic(|_| 99);
    assert_eq!(without_reached_goal.err(), Some(statewalk::Limit::States.into()));
}

#[test]
fn check_validates_float_heuristic() {
    let tenths = from_weighted_fn(|&n: &u8| (n < 9).then_some((n + 1, 0.1))).with_goal(9);
    let checked = |scale: f64| check(tenths, 0)?.heuristic(|&n| f64::from(9 - n) * scale);
    assert!(checked(0.1).is_ok());
    assert_fault(checked(0.101), Fault::Overestimate, "8 is estimated at 0.101");
    assert_fault(checked(f64::NAN), Fault::InvalidCost, "0 is estimated at NaN");
}

#[test]
fn check_rejects_invalid_costs() {
    let checked = |costs: [f64; 2]| {
        check(from_weighted_fn(|&n: &u8| costs.map(|cost| (1 - n, cost))), 0)?.costs().map(drop)
    };
    assert_eq!(checked([0.0, f64::INFINITY]), Ok(()));
    assert_fault(checked([-1.0, 1.0]), Fault::InvalidCost, "0 leads to 1 for -1.0");
    assert_fault(checked([1.0, f64::NAN]), Fault::InvalidCost, "0 leads to 1 for NaN");

    let toggle = from_fn(|&n: &u8| [1 - n]);
    let calls = Cell::new(0);
    let rising = toggle.with_cost(|_, _, _| calls.replace(calls.get() + 1));
    assert_fault(check(rising, 0).unwrap().costs(), Fault::NotRepeatable, "0 led to 1 for");

    let uphill = toggle.with_cost(|_, _, &to| 1 + to);
    let between = |cost: fn(&u8, &u8) -> u8| check(uphill.with_cost_between(cost), 0)?.costs();
    assert!(between(|_, to| 1 + to).is_ok());
    assert_fault(between(|from, _| 1 + from), Fault::WrongCostBetween, "0 leads to 1 for");
}

#[test]
fn check_rejects_invalid_symmetries() {
    let ring = from_fn(|&n: &u8| [(n + 1) % 12, (n + 11) % 12]);
    let checked = |goal, costly_state, representative: fn(&u8) -> u8| {
        let weighted =
            ring.with_goal(goal).with_cost(move |_, _, &to| u8::from(to == costly_state));
        check(weighted.up_to_symmetry(representative), 0)?.costs().map(drop)
    };
    let mirror = |&n: &u8| n.min((12 - n) % 12);
    assert_eq!(checked(6, 6, mirror), Ok(()));
    assert_fault(checked(5, 6, mirror), Fault::AsymmetricGoal, "7 counts as 5");
    assert_fault(checked(6, 5, mirror), Fault::AsymmetricMoves, "8 counts as 4");
    assert_fault(checked(6, 6, |n| (12 - n) % 12), Fault::NotIdempotent, "1 maps to 11");
    assert_fault(checked(0, 0, |&n| n.min(9)), Fault::AsymmetricMoves, "11 counts as 9");
}

#[test]
fn check_rejects_unsound_pruning() {
    let torus =
        from_moves_fn(|&(x, y): &(u8, u8)| [('x', ((x + 1) % 30, y)), ('y', (x, (y + 1) % 30))]);
    for states in [100, 900] {
        let checked = |rule: fn(&char, &char) -> bool| {
            check_up_to(torus.prune_moves(rule), (0, 0), states)?.pruning().map(drop)
        };
        assert_eq!(checked(|last, next| last > next), Ok(()));
        assert_fault(checked(|last, next| last != next), Fault::UnsoundPruning, "(1, 1) can be");
    }
}

#[test]
fn check_accepts_valid_random_graphs() -> Result<(), Error> {
    for seed in 0..300 {
        let (graph, _) = Graph::<false>::random_low_cost(seed);
        let heuristic_values = graph.generate_heuristic::<f64>(seed);
        let checked = check(graph.with_cost_type::<f64>(), 0)?.costs()?.pruning()?;
        checked.heuristic(|&node| heuristic_values[node as usize])?;
    }
    Ok(())
}

#[test]
fn check_accepts_example_adapters() -> Result<(), Error> {
    for (rows, columns) in [(2, 2), (3, 3), (2, 5), (3, 4), (4, 4)] {
        let tiles = Tiles::ordered(rows, columns);
        check(&tiles, tiles.goal)?
            .predecessors()?
            .goals()?
            .ranks()?
            .heuristic(tiles.manhattan())?;
    }
    for count in [1, 2, 7, 16] {
        let stack = Pancakes::new(count);
        check(&stack, stack.sorted())?.predecessors()?.goals()?.ranks()?;
    }
    assert!(!check(Cube::new(), Cube::SOLVED)?.predecessors()?.ranks()?.is_complete());
    for discs in [1, 5, 31] {
        check(Hanoi::new(discs), Hanoi::START)?.predecessors()?.ranks()?;
    }
    let grid = Grid::new(9, 13, |row, column| (row * 5 + column * 3) % 7 != 1);
    assert!(check(&grid, grid.cell(0, 0))?.predecessors()?.ranks()?.states() > 50);
    let octile = Octile::new(grid.clone(), LENGTHS);
    let corner = grid.cell(0, 0);
    let octile_distance = |&cell: &u32| octile.compute_octile_distance(cell, corner);
    check(octile.by_ref().with_goal(corner), corner)?
        .predecessors()?
        .ranks()?
        .heuristic(octile_distance)?;
    let pattern = Pattern::new(&[1, 4, 5], 0);
    let goal = pattern.placement(0x541, 0);
    // Of the 560 sets of three cells, 72 cut the others in two.
    assert_eq!(check(&pattern, goal)?.predecessors()?.goals()?.ranks()?.states(), (560 + 72) * 6);
    let word = Vec::from_iter("AABBAA".chars());
    assert_eq!(check(Swaps { goal: word.clone() }, word)?.predecessors()?.goals()?.states(), 15);
    Ok(())
}
