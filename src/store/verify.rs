//! Verifies every entry of a saved table with a breadth-first search from the problem's goals.
//!
//! The search keeps its own visited set, so it unranks only ranks that the problem has produced,
//! unless the problem is `GAPLESS`. A rank that a stale table has reached may now be a gap.

use core::iter::successors;
use std::io::{self, ErrorKind};
use std::vec::Vec;

use super::error::StoreError;
use crate::problem::{KnownGoals, Ranked};
use crate::rank_array::{RankTable, Width};

/// A step is bottom-up if there are fewer unvisited ranks than this for each frontier state.
const BOTTOM_UP_RATIO: u64 = 2;

/// Fails with `OtherProblem` unless a rebuild would give the same entries and `layer_sizes`.
/// `table` must have an entry for each rank of `problem`.
pub fn verify_entries<P: Ranked + KnownGoals, D: AsRef<[u8]>>(
    problem: &P,
    table: &RankTable<D>,
    layer_sizes: &[u64],
) -> Result<(), StoreError> {
    let mut visited = VisitedSet::new(problem.rank_count())?;
    for goal in problem.goals() {
        visited.insert(rank_representative(problem, &goal))?;
    }
    let mut frontier = Vec::new();
    let mut neighbor_ranks = Vec::new();
    let mut unvisited_count = problem.rank_count();
    for (depth, &expected_size) in (0..).zip(layer_sizes) {
        require_match(visited.finish_layer(&mut frontier) == expected_size)?;
        unvisited_count -= expected_size;
        let is_bottom_up =
            P::GAPLESS && P::REVERSIBLE && unvisited_count / BOTTOM_UP_RATIO < expected_size;
        for &(block_index, mask) in &frontier {
            for rank in iterate_ranks(block_index, mask) {
                let state = problem.unrank(rank);
                require_match(table.code(rank) == table.width.code(depth))?;
                require_match(problem.is_goal(&state) == (depth == 0))?;
                // Queries follow `successors`, which the search does not call unless `REVERSIBLE`.
                if !P::REVERSIBLE && depth > 0 && table.width != Width::TWO_BITS {
                    let min_code = find_min_successor_code(problem, table, &state);
                    require_match(min_code == table.width.code(depth - 1))?;
                }
                if !is_bottom_up {
                    problem.predecessors(&state, |previous| {
                        neighbor_ranks.push(rank_representative(problem, &previous));
                    });
                }
            }
            // A separate loop lets the processor overlap the cache misses.
            neighbor_ranks.drain(..).try_for_each(|rank| visited.insert(rank))?;
        }
        if is_bottom_up {
            step_bottom_up(problem, &mut visited)?;
        }
    }
    require_match(visited.finish_layer(&mut frontier) == 0)?;

    // This includes the padding after the last rank, which `distance_by_rank` reads.
    let entry_count = table.bytes.as_ref().len() as u64 * 8 / u64::from(table.width.bits());
    let blocks = visited.blocks.iter().enumerate();
    let unvisited = blocks.flat_map(|(index, block)| iterate_ranks(index, !block.visited));
    require_match(unvisited.take_while(|&rank| rank < entry_count).all(|r| table.code(r) == 0))
}

#[inline]
fn require_match(is_match: bool) -> Result<(), StoreError> {
    if is_match { Ok(()) } else { Err(StoreError::OtherProblem) }
}

#[inline]
fn rank_representative<P: Ranked>(problem: &P, state: &P::State) -> u64 {
    problem.rank(problem.representative(state).as_ref().unwrap_or(state))
}

/// The least non-zero entry among the successors of `state`, or `u64::MAX` if there is none.
fn find_min_successor_code<P: Ranked, D: AsRef<[u8]>>(
    problem: &P,
    table: &RankTable<D>,
    state: &P::State,
) -> u64 {
    let mut min_code = u64::MAX;
    problem.successors(state, |_, next| {
        let rank = rank_representative(problem, &next);
        // A state that cannot reach a goal may be outside the ranking, with a colliding rank.
        if rank < problem.rank_count()
            && (1..min_code).contains(&table.code(rank))
            && problem.unrank(rank) == problem.representative(&next).unwrap_or(next)
        {
            min_code = table.code(rank);
        }
    });
    min_code
}

/// Inserts each unvisited rank that has a successor in a finished layer. Requires `GAPLESS`.
fn step_bottom_up<P: Ranked>(problem: &P, visited: &mut VisitedSet) -> Result<(), StoreError> {
    for block_index in 0..visited.blocks.len() {
        let unvisited = iterate_ranks(block_index, !visited.blocks[block_index].visited);
        for rank in unvisited.take_while(|&rank| rank < problem.rank_count()) {
            let state = problem.unrank(rank);
            if problem.representative(&state).is_some_and(|class| class != state) {
                continue;
            }
            let mut is_reached = false;
            problem.successors(&state, |_, next| {
                is_reached = is_reached || visited.is_finished(rank_representative(problem, &next));
            });
            if is_reached {
                visited.insert(rank)?;
            }
        }
    }
    Ok(())
}

/// The ranks of the block at `block_index` whose bits are set in `mask`, in ascending order.
#[inline]
fn iterate_ranks(block_index: usize, mask: u64) -> impl Iterator<Item = u64> {
    successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)))
        .take_while(|&mask| mask != 0)
        .map(move |mask| block_index as u64 * 64 + u64::from(mask.trailing_zeros()))
}

/// Bit masks for 64 consecutive ranks.
#[derive(Clone, Copy, Default)]
struct Block {
    visited: u64,
    /// The subset of `visited` that is in a finished layer.
    finished: u64,
}

struct VisitedSet {
    rank_count: u64,
    blocks: Vec<Block>,
    /// The indexes of the blocks with a rank in the unfinished layer, so that the cost of a small
    /// layer does not depend on `rank_count`.
    dirty_indexes: Vec<usize>,
}

impl VisitedSet {
    fn new(rank_count: u64) -> io::Result<Self> {
        // The cast is lossless: the table is in memory, and is at least as large as `blocks`.
        let block_count = rank_count.div_ceil(64) as usize;
        let mut blocks = Vec::new();
        blocks.try_reserve_exact(block_count).map_err(|_| ErrorKind::OutOfMemory)?;
        blocks.resize(block_count, Block::default());
        Ok(Self { rank_count, blocks, dirty_indexes: Vec::new() })
    }

    /// Adds `rank` to the unfinished layer, unless it is already visited.
    #[inline]
    fn insert(&mut self, rank: u64) -> Result<(), StoreError> {
        require_match(rank < self.rank_count)?;
        let block_index = (rank / 64) as usize;
        let block = &mut self.blocks[block_index];
        let updated = block.visited | 1 << (rank % 64);
        if (block.visited == block.finished) & (updated != block.visited) {
            self.dirty_indexes.push(block_index);
        }
        block.visited = updated;
        Ok(())
    }

    #[inline]
    fn is_finished(&self, rank: u64) -> bool {
        rank < self.rank_count && self.blocks[(rank / 64) as usize].finished >> (rank % 64) & 1 != 0
    }

    /// Moves the unfinished layer to `frontier`, as block indexes and masks, and returns its size.
    fn finish_layer(&mut self, frontier: &mut Vec<(usize, u64)>) -> u64 {
        self.dirty_indexes.sort_unstable();
        frontier.clear();
        frontier.extend(self.dirty_indexes.drain(..).map(|index| {
            let block = &mut self.blocks[index];
            (index, block.visited ^ core::mem::replace(&mut block.finished, block.visited))
        }));
        frontier.iter().map(|(_, mask)| u64::from(mask.count_ones())).sum()
    }
}
