//! A finished packed rank array as a goal table, over any bytes that hold it as little-endian
//! words.

use alloc::{vec, vec::Vec};

use super::packed_array::Width;
use crate::direction::backward_fault;
use crate::error::Fault;
use crate::frontier::GoalDistances;
use crate::memory::try_vec_with_capacity;
use crate::path::{Found, Solution};
use crate::problem::{Ranked, canonicalize_state, check_goal_symmetry, checked_rank, find_edge};

/// The entries of a finished search from the goals, in which each depth is a distance to a goal.
#[derive(Debug)]
pub struct RankTable<D> {
    pub(crate) bytes: D,
    pub(crate) width: Width,
}

/// Returns the first move from `state` to a successor whose rank satisfies `accepts_rank`, with
/// that successor. If there is none, the problem's reverse edges are wrong, and the result is the
/// corresponding fault.
#[inline]
pub fn find_step_to_rank<P: Ranked>(
    problem: &P,
    state: &P::State,
    accepts_rank: impl Fn(u64) -> bool,
) -> Result<(P::Move, P::State), Fault> {
    let step = find_edge(problem, state, |next| {
        let rank = problem.rank(problem.representative(next).as_ref().unwrap_or(next));
        rank < problem.rank_count() && accepts_rank(rank)
    });
    step.ok_or(backward_fault::<P>())
}

impl<D: AsRef<[u8]>> RankTable<D> {
    pub(crate) fn new(bytes: D, width: Width) -> Self {
        Self { bytes, width }
    }

    /// Returns the entry of `rank`, which must be less than `rank_count`.
    #[inline]
    pub(crate) fn code(&self, rank: u64) -> u64 {
        if self.width == Width::BYTE {
            return self.bytes.as_ref()[rank as usize].into();
        }
        let (word, shift) = self.width.locate(rank);
        u64::from_le_bytes(self.bytes.as_ref().as_chunks().0[word]) >> shift & self.width.mask()
    }

    /// Returns the entry of `state` if the search visited that state or its representative. A
    /// different state with the same rank yields `None`.
    #[inline]
    fn find_code<P: Ranked>(&self, problem: &P, state: &P::State) -> Option<u64> {
        let representative = problem.representative(state);
        let state = representative.as_ref().unwrap_or(state);
        let rank = problem.rank(state);
        // Test the entry first, because an unvisited rank may be a gap, which must not be unranked.
        let code = (rank < problem.rank_count()).then(|| self.code(rank))?;
        (code != 0 && problem.unrank(rank) == *state).then_some(code)
    }

    /// Follows a shortest path from `state`, whose entry is `code`, and returns the goal at its
    /// end. `on_step` receives each earlier state and the move from it.
    #[inline]
    fn follow_path_to_goal<P: Ranked>(
        &self,
        problem: &P,
        mut state: P::State,
        mut code: u64,
        mut on_step: impl FnMut(P::State, P::Move),
    ) -> Result<P::State, Fault> {
        // A path has fewer than `rank_count` moves, unless the table was built for another problem.
        for _ in 0..problem.rank_count() {
            if code == 1 && problem.is_goal(&state) {
                return Ok(state);
            }
            check_goal_symmetry(problem, &state)?;
            code = self.width.previous_code(code);
            let accepts_rank = |rank| code != 0 && self.code(rank) == code;
            let (mv, next) = find_step_to_rank(problem, &state, accepts_rank)?;
            on_step(core::mem::replace(&mut state, next), mv);
        }
        Err(backward_fault::<P>())
    }

    /// Returns the distance of `state`, whose entry is `code`, by following a path to a goal.
    fn count_steps<P: Ranked>(&self, problem: &P, state: P::State, code: u64) -> u64 {
        let mut step_count = 0;
        match self.follow_path_to_goal(problem, state, code, |_, _| step_count += 1) {
            Ok(_) => step_count,
            Err(fault) => panic!("the goal table is inconsistent with its problem: {fault}"),
        }
    }

    /// Computes the distance of a state that has no entry from the distances of its successors. A
    /// two-bit table omits the states whose incoming edges were all dropped.
    #[inline]
    fn find_source_distance<P: Ranked>(&self, problem: &P, state: &P::State) -> Option<u64> {
        let mut min_distance = None;
        if P::MAY_DROP_EDGES && self.width == Width::TWO_BITS {
            problem.successors(state, |_, next| {
                let code = self.find_code(problem, &next);
                let distance = code.map(|code| self.count_steps(problem, next, code) + 1);
                min_distance = min_distance.into_iter().chain(distance).min();
            });
        }
        min_distance
    }

    /// Returns the distance of `rank`, or `None` if it is unvisited or out of range. Heuristics
    /// call this in their innermost loop, so only the common width of one byte is inlined.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn distance_by_rank<P: Ranked>(&self, problem: &P, rank: u64) -> Option<u64> {
        if self.width != Width::BYTE {
            return self.distance_by_rank_in_words(problem, rank);
        }
        // The padding entries after the last rank are 0, so the bounds check of the slice is
        // sufficient.
        let code = *self.bytes.as_ref().get(usize::try_from(rank).ok()?)?;
        u64::from(code).checked_sub(1)
    }

    #[cold]
    fn distance_by_rank_in_words<P: Ranked>(&self, problem: &P, rank: u64) -> Option<u64> {
        match (rank < problem.rank_count()).then(|| self.code(rank))? {
            0 => None,
            code if self.width != Width::TWO_BITS => Some(code - 1),
            code => Some(self.count_steps(problem, problem.unrank(rank), code)),
        }
    }

    /// Enumerates the states of a two-bit table with their distances in linear time, by a
    /// depth-first traversal from each goal along the edges that lead to the next layer.
    fn traverse_from_goals<P: Ranked>(&self, problem: &P) -> impl Iterator<Item = (P::State, u64)> {
        let mut visited = vec![0u64; problem.rank_count().div_ceil(64) as usize];
        let mut stack = Vec::new();
        let mut goals = (0..problem.rank_count())
            .filter(|&rank| self.code(rank) == 1)
            .map(|rank| (problem.unrank(rank), 0))
            .filter(|(state, _)| problem.is_goal(state));
        core::iter::from_fn(move || {
            let (state, distance) = stack.pop().or_else(|| goals.next())?;
            problem.successors(&state, |_, next| {
                let next = canonicalize_state(problem, next);
                let Ok(rank) = checked_rank(problem, &next) else { return };
                let word = &mut visited[(rank / 64) as usize];
                let bit = 1 << (rank % 64);
                if *word & bit == 0 && self.code(rank) == self.width.code(distance + 1) {
                    *word |= bit;
                    stack.push((next, distance + 1));
                }
            });
            Some((state, distance))
        })
    }
}

impl<P: Ranked, D: AsRef<[u8]>> GoalDistances<P> for RankTable<D> {
    #[inline]
    fn distance(&self, problem: &P, state: &P::State) -> Option<u64> {
        let Some(code) = self.find_code(problem, state) else {
            return self.find_source_distance(problem, state);
        };
        Some(match self.width {
            Width::TWO_BITS => self.count_steps(problem, state.clone(), code),
            _ => code - 1,
        })
    }

    fn solve(&self, problem: &P, state: P::State) -> Found<P> {
        let Some(code) = self.find_code(problem, &state) else {
            return Ok(None);
        };
        let mut states = try_vec_with_capacity(code)?;
        let mut moves = try_vec_with_capacity(code - 1)?;
        let goal = self.follow_path_to_goal(problem, state, code, |state, mv| {
            states.push(state);
            moves.push(mv);
        })?;
        states.push(goal);
        Ok(Some(Solution { states, moves }))
    }

    fn iter<'a>(&'a self, problem: &'a P) -> impl Iterator<Item = (P::State, u64)> + 'a {
        let is_two_bit = self.width == Width::TWO_BITS;
        let traversed = is_two_bit.then(|| self.traverse_from_goals(problem));
        let scanned = (0..if is_two_bit { 0 } else { problem.rank_count() }).filter_map(|rank| {
            let distance = self.code(rank).checked_sub(1)?;
            Some((problem.unrank(rank), distance))
        });
        traversed.into_iter().flatten().chain(scanned)
    }
}
