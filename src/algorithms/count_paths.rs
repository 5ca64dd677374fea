//! Counting all paths, by a depth-first search that memoizes each state's count.

use alloc::vec::Vec;
use core::hash::Hash;

use crate::arena::{Arena, ExpansionOptions, Link};
use crate::backend::StoresStates;
use crate::context::{Context, HeapUse, Progress};
use crate::direction::Forward;
use crate::error::{Error, Limit};
use crate::frontier::OneThread;
use crate::indexing::StateKeys;
use crate::memory::Buffer;
use crate::path::{Starts, deduplicate_starts};
use crate::problem::{Requires, SearchProblem};
use crate::search::Search;
use crate::verify::confirm_no_path;

/// How many paths lead from `start` to a goal, of any length. A path ends at its first goal.
///
/// Paths differ if their moves do, so two moves to one state count twice.
///
/// ```
/// use statewalk::{SearchProblem, count_paths, from_fn};
///
/// let stairs = from_fn(|&n: &u32| [n + 1, n + 2].into_iter().filter(|&n| n <= 10));
/// assert_eq!(count_paths(stairs.with_goal(10), 0)?, 89);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Linear in the states that `start` leads to, and in their edges.
///
/// # Errors
/// [`Error::Cycle`] if a cycle lies on a path to a goal; one that leads to none does no harm.
/// Also [`Error::CountOverflow`], the memory limit, or a problem that violates its contract.
pub fn count_paths<P>(problem: P, start: P::State) -> Result<u128, Error>
where
    P: SearchProblem<State: Hash>,
{
    let () = Requires::<P>::GOAL;
    Search::with_default(|search| search.count_paths(problem, start))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`count_paths`] with these settings. A path longer than `max_depth` is an error.
    pub fn count_paths<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
    ) -> Result<u128, Error>
    where
        P: SearchProblem,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::GOAL;
        let () = Requires::<P>::NO_MAX_COST;
        self.run_goal_query(problem, start.into(), |problem, starts, mut query| {
            let mut arena = query.create_arena(&problem, ExpansionOptions::DEFAULT)?;
            let path_count = count_from_starts(&problem, starts, &mut arena, query.context)?;
            if path_count == 0 {
                confirm_no_path(&problem, starts, arena.backend(), |_| false, query.context)?;
            }
            Ok(path_count)
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Status {
    #[default]
    Unvisited,
    OnPath,
    /// On the current path, and reached again from further along it.
    OnCycle,
    Counted,
}

/// The paths from a state to a goal, and the most moves in one of them.
#[derive(Clone, Copy, Default)]
struct StateCount {
    path_count: u128,
    max_length: u32,
    status: Status,
}

/// Marks the end of a state's successors on the stack.
const END_MARKER: u32 = u32::MAX;

fn count_from_starts<P: SearchProblem, B: StateKeys<P>>(
    problem: &P,
    starts: &[P::State],
    arena: &mut Arena<P::State, (), B>,
    context: &mut Context<'_>,
) -> Result<u128, Error> {
    let mut roots = Vec::new();
    for start in starts {
        roots.push((start, arena.insert_root(problem, start.clone(), (), context)?.id));
    }
    let mut stack = Buffer::new();
    stack.extend(deduplicate_starts(roots).into_iter().map(|root| root.1), &context.budget)?;
    let mut path = Buffer::<u32>::new();
    let mut counts = Buffer::<StateCount>::new();
    let mut total = StateCount::default();
    let mut successors = Buffer::new();
    let mut heap_use = HeapUse::default();
    while let Some(mut id) = stack.pop() {
        if counts.len() < arena.len() {
            let new_ids = counts.len()..arena.len();
            context.count_states(new_ids.len() as u64)?;
            counts.extend(new_ids.map(|_| StateCount::default()), &context.budget)?;
        }
        if id == END_MARKER {
            id = path.pop().expect("each end marker has its state on the path");
            let count = &mut counts[id as usize];
            if count.status == Status::OnCycle && count.path_count > 0 {
                return Err(Error::Cycle);
            }
            count.status = Status::Counted;
        }
        let count = &mut counts[id as usize];
        match count.status {
            Status::Counted => {}
            Status::OnPath | Status::OnCycle => {
                count.status = Status::OnCycle;
                continue;
            }
            Status::Unvisited if path.len() as u64 > context.limits.max_depth => {
                return Err(Limit::Depth.into());
            }
            Status::Unvisited if problem.is_goal(arena.state(id)) => {
                *count = StateCount { path_count: 1, max_length: 0, status: Status::Counted };
            }
            Status::Unvisited => {
                count.status = Status::OnPath;
                path.push(id, &context.budget)?;
                context.stats.depth = context.stats.depth.max(path.len() as u64);
                stack.push(END_MARKER, &context.budget)?;
                // Every edge counts here, even one back to the parent, which `Arena::expand` would skip.
                let source = (arena.state(id), ());
                arena.options.visit_edges(
                    problem,
                    Forward,
                    source,
                    context,
                    |_, next, (), context| {
                        B::charge_heap(problem, &next, &mut heap_use, &context.budget)?;
                        Ok(successors.push(next, &context.budget)?)
                    },
                )?;
                heap_use.clear(&context.budget);
                for next in successors.drain() {
                    let lookup = arena.insert_state(problem, next, Link::new(id, ()), context)?;
                    stack.push(lookup.id, &context.budget)?;
                }
                continue;
            }
        }
        let StateCount { path_count, max_length, .. } = counts[id as usize];
        if path_count > 0 && path.len() as u64 + u64::from(max_length) > context.limits.max_depth {
            return Err(Limit::Depth.into());
        }
        let parent = path.last().map_or(&mut total, |&parent| &mut counts[parent as usize]);
        parent.path_count =
            parent.path_count.checked_add(path_count).ok_or(Error::CountOverflow)?;
        parent.max_length = parent.max_length.max(if path_count > 0 { max_length + 1 } else { 0 });
    }
    Ok(total.path_count)
}
