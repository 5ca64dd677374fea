//! `all_shortest` against listing every walk.

use statewalk::{Error, Limit, SearchProblem, all_shortest, from_fn};

use crate::graph::Line;
use crate::puzzles::grid::Grid;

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
