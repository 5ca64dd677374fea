//! Verifies every entry of a saved table against a breadth-first search from the problem's goals.
//!
//! The search keeps two bits of its own for each rank, so it unranks only ranks that the problem has
//! produced, unless the problem is `GAPLESS`. A rank that a stale table has reached may now be a gap.

use super::error::StoreError;
use crate::context::{Context, Limits};
use crate::direction::Backward;
use crate::error::Abort;
use crate::frontier::{Frontier, StopCondition, for_each_goal};
use crate::problem::{KnownGoals, Ranked};
use crate::rank_array::{RankFrontier, RankTable, Width};

/// Fails with `OtherProblem` unless a rebuild would give the same entries and `layer_sizes`.
/// `table` must have an entry for each rank of `problem`.
pub fn verify_entries<P: Ranked + KnownGoals, D: AsRef<[u8]>>(
    problem: &P,
    table: &RankTable<D>,
    layer_sizes: &[u64],
) -> Result<(), StoreError> {
    match matches_rebuild(problem, table, layer_sizes) {
        Ok(true) => Ok(()),
        Err(Abort::Limit(limit)) => Err(limit.into()),
        _ => Err(StoreError::OtherProblem),
    }
}

fn matches_rebuild<P: Ranked + KnownGoals, D: AsRef<[u8]>>(
    problem: &P,
    table: &RankTable<D>,
    layer_sizes: &[u64],
) -> Result<bool, Abort> {
    let context = &mut Context::new(Limits { max_memory: u64::MAX, ..Limits::default() }, None);
    let mut frontier = RankFrontier::new(Width::TWO_BITS, problem.rank_count(), &context.budget)?;
    frontier.needs_two_way_edges = table.width == Width::TWO_BITS;
    for_each_goal(problem, context, |goal, context| {
        frontier.seed(problem, goal, context).map(drop)
    })?;
    for (depth, &expected_size) in (0..).zip(layer_sizes) {
        // Queries follow `successors`, which the search does not call unless `REVERSIBLE`.
        let leads_nearer = |rank| {
            P::REVERSIBLE
                || depth == 0
                || table.width == Width::TWO_BITS
                || find_min_successor_code(problem, table, &problem.unrank(rank))
                    == table.width.code(depth - 1)
        };
        let is_match = Frontier::<P>::layer_len(&frontier) == expected_size
            && frontier
                .list_ranks()
                .all(|rank| table.code(rank) == table.width.code(depth) && leads_nearer(rank));
        if !is_match
            || frontier.advance(problem, Backward, &StopCondition::AT_GOAL, context)?.is_some()
        {
            return Ok(false);
        }
    }
    // This includes the padding after the last rank, which `distance_by_rank` reads.
    let entry_count = table.bytes.as_ref().len() as u64 * 8 / u64::from(table.width.bits());
    Ok((0..entry_count).filter(|&rank| table.code(rank) != 0).count() as u64
        == context.stats.states
        && Frontier::<P>::layer_len(&frontier) == 0)
}

/// The least non-zero entry among the successors of `state`, or `u64::MAX` if there is none.
fn find_min_successor_code<P: Ranked, D: AsRef<[u8]>>(
    problem: &P,
    table: &RankTable<D>,
    state: &P::State,
) -> u64 {
    let mut min_code = u64::MAX;
    problem.successors(state, |_, next| {
        let rank = problem.rank(problem.representative(&next).as_ref().unwrap_or(&next));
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
