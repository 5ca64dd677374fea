//! `all_shortest` against listing every walk.

use std::collections::BTreeSet;

use statewalk::{Error, Limit, SearchProblem, Starts, all_shortest, from_fn};

use crate::graph::{Graph, Line};
use crate::puzzles::grid::Grid;

/// Every walk from a start that gets one move nearer to a goal at each step.
fn list_shortest_walks<const TWO_WAY: bool>(
    graph: &Graph<TWO_WAY>,
    starts: &[u32],
) -> BTreeSet<Vec<u32>> {
    let to_goal = graph.compute_goal_distances(|_| 1);
    let Some(min_moves) = starts.iter().filter_map(|&start| to_goal[start as usize]).min() else {
        return BTreeSet::new();
    };
    let mut walks = BTreeSet::from_iter(starts.iter().map(|&start| vec![start]));
    for remaining in (0..=min_moves).rev() {
        walks.retain(|walk| to_goal[walk[walk.len() - 1] as usize] == Some(remaining));
        let extend_walk = |walk: &Vec<u32>| {
            let leaving = graph.edges.iter().filter(|edge| walk.last() == Some(&edge.from));
            Vec::from_iter(leaving.map(|edge| [&walk[..], &[edge.to]].concat()))
        };
        if remaining > 0 {
            walks = walks.iter().flat_map(extend_walk).collect();
        }
    }
    walks
}

fn assert_matches_oracle<const TWO_WAY: bool>() {
    on_storing_backends!(|search| {
        for (graph, starts) in (0..400).map(Graph::<TWO_WAY>::random) {
            let expected = list_shortest_walks(&graph, &starts);
            let paths = search().all_shortest(&graph, Starts::any(starts.clone())).unwrap();
            assert_eq!(paths.count(), Ok(expected.len() as u128), "{graph:?}");
            assert_eq!(paths.iter().count(), expected.len());
            assert_eq!(BTreeSet::from_iter(paths.iter().map(|path| path.into_parts().0)), expected);
            assert!(paths.iter().all(|path| graph.validate_length(&starts, Some(path)).is_some()));
            let on_paths = BTreeSet::from_iter(expected.iter().flatten());
            assert_eq!(paths.states().len(), on_paths.len());
            assert_eq!(BTreeSet::from_iter(paths.states()), on_paths);
        }
    });
}

#[test]
fn all_shortest_matches_oracle() {
    assert_matches_oracle::<false>();
    assert_matches_oracle::<true>();
}

/// Corner to corner on an n by n grid there are 2(n - 1) choose n - 1 paths.
#[test]
fn path_count_is_exact_or_reports_overflow() {
    let corner_to_corner = |side| {
        let grid = Grid::new(side, side, |_, _| true);
        let start = grid.cell(0, 0);
        let goal = grid.cell(side - 1, side - 1);
        all_shortest(grid.with_goal(goal), start).unwrap()
    };
    assert_eq!(corner_to_corner(11).count(), Ok(184_756));
    assert_eq!(corner_to_corner(51).count(), Ok(100_891_344_545_564_193_334_812_497_256));
    let too_many = corner_to_corner(80);
    assert_eq!(too_many.count(), Err(Error::CountOverflow));
    assert_eq!(too_many.iter().nth(1000).unwrap().moves().len(), 158);
    assert_eq!(too_many.states().len(), 6400);
}

#[test]
fn all_shortest_respects_limits_and_handles_long_paths() {
    on_storing_backends!(|search| {
        assert_eq!(search().max_depth(4).all_shortest(Line(5), 0).unwrap().count(), Ok(1));
        assert_eq!(search().max_depth(3).all_shortest(Line(5), 0).err(), Some(Limit::Depth.into()));
        assert_eq!(
            search().max_states(4).all_shortest(Line(5), 0).err(),
            Some(Limit::States.into())
        );
    });
    let chain = from_fn(|&n: &u32| [n + 1]).with_goal(100_000);
    assert_eq!(
        Vec::from_iter(all_shortest(chain, 0).unwrap().iter().map(|p| p.moves().len())),
        [100_000]
    );
}
