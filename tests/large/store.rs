//! Opening a large saved table detects any change to the problem.

use statewalk::{Ranked, SearchProblem};

use crate::puzzles::grid::Grid;
use crate::saved_tables::try_open_tables;

#[test]
fn grid_table_is_rejected_after_adding_a_wall() {
    let opens_with = |side, is_wall: fn(u32, u32) -> bool| {
        let open = Grid::new(side, side, |_, _| true);
        let walled = Grid::new(side, side, |r, c| !is_wall(r, c));
        let corner = open.cell(0, 0);
        try_open_tables(open.with_goal(corner), walled.with_goal(corner))
    };
    assert_eq!(opens_with(300, |_, column| column == 150), [false; 2]);
    assert_eq!(opens_with(500, |row, column| (row, column) == (499, 499)), [false; 2]);
    assert_eq!(opens_with(1000, |_, column| column == 500), [false; 2]);
    assert_eq!(opens_with(1000, |_, _| false), [true; 2]);
}

#[test]
fn large_table_is_rejected_after_a_small_distant_edit() {
    let create_grid = |has_wall: bool| {
        let is_open = |row: u32, column: u32| {
            let offsets = [row.abs_diff(450), column.abs_diff(420)];
            !(has_wall && matches!(offsets, [0, 0..=2] | [0..=2, 0]))
        };
        let grid = Grid::new(600, 600, is_open);
        let goal = grid.cell(0, 0);
        grid.with_goal(goal)
    };
    assert_eq!(try_open_tables(create_grid(false), create_grid(true)), [false; 2]);
    assert_eq!(try_open_tables(create_grid(true), create_grid(false)), [false; 2]);
    assert_eq!(try_open_tables(create_grid(true), create_grid(true)), [true; 2]);
}

/// Words of 19 bits, each a move from those that differ in one bit. Those with
/// `gap` bits set do not exist, and those with `cut` bits set gain no more.
struct Words<const GAPLESS: bool> {
    gap: Option<u32>,
    cut: Option<u32>,
}

impl<const GAPLESS: bool> SearchProblem for Words<GAPLESS> {
    type State = u64;
    type Move = ();
    const REVERSIBLE: bool = true;

    fn successors(&self, &word: &u64, mut emit: impl FnMut((), u64)) {
        for next in (0..19).map(|bit| word ^ 1 << bit) {
            if self.gap != Some(next.count_ones()) && self.cut != Some((word & next).count_ones()) {
                emit((), next);
            }
        }
    }

    fn is_goal(&self, &word: &u64) -> bool {
        word == 0
    }
}

impl<const GAPLESS: bool> Ranked for Words<GAPLESS> {
    const GAPLESS: bool = GAPLESS;

    fn rank_count(&self) -> u64 {
        1 << 19
    }

    fn rank(&self, &word: &u64) -> u64 {
        word
    }

    fn unrank(&self, rank: u64) -> u64 {
        assert_ne!(self.gap, Some(rank.count_ones()), "a gap was unranked");
        rank
    }
}

#[test]
fn verification_never_unranks_a_gap() {
    let words = |gap| Words::<false> { gap, cut: None }.with_goal(0);
    assert_eq!(try_open_tables(words(None), words(None)), [true; 2]);
    assert_eq!(try_open_tables(words(Some(19)), words(None)), [false; 2]);
    assert_eq!(try_open_tables(words(None), words(Some(12))), [false; 2]);
}

#[test]
fn gapless_table_is_rejected_when_states_become_unreachable() {
    let words = |cut| Words::<true> { gap: None, cut }.with_goal(0);
    assert_eq!(try_open_tables(words(None), words(None)), [true; 2]);
    assert_eq!(try_open_tables(words(Some(13)), words(Some(13))), [true; 2]);
    assert_eq!(try_open_tables(words(None), words(Some(13))), [false; 2]);
}
