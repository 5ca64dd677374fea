//! The cheapest paths in order, by Yen's algorithm with Lawler's partition.

mod enumerator;
pub mod iter;

use alloc::vec::Vec;
use core::hash::Hash;

use enumerator::{PathEnumerator, estimate_bytes};

use crate::backend::StoresStates;
use crate::context::Progress;
use crate::error::Error;
use crate::frontier::OneThread;
use crate::path::{Priced, Starts};
use crate::problem::{Requires, Weighted};
use crate::search::Search;

/// The `k` cheapest paths, or all if there are fewer, cheapest first. The `heuristic` is as for
/// [`astar`](crate::astar).
///
/// No path repeats a state, each ends at its first goal, and paths differ if their states do.
/// Symmetric paths are different paths, so this search stores the real states. On a ranked backend
/// all of them then need ranks, and not only the representatives.
///
/// ```
/// use statewalk::{SearchProblem, from_weighted_fn, k_cheapest};
///
/// let steps = |&n: &u32| [(n + 1, 2), (n + 2, 3)].into_iter().filter(|step| step.0 <= 3);
/// let stairs = from_weighted_fn(steps);
/// let paths = k_cheapest(stairs.with_goal(3), 0, |_| 0, 5)?;
/// assert_eq!(Vec::from_iter(paths.iter().map(|(_, cost)| *cost)), [5, 5, 6]);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// Up to one A* search for each state of each path returned.
///
/// # Errors
/// As for [`astar`](crate::astar), or [`Fault::Overestimate`](crate::Fault::Overestimate) if a path that is found shows that
/// the heuristic is inadmissible.
pub fn k_cheapest<P>(
    problem: P,
    start: P::State,
    heuristic: impl FnMut(&P::State) -> P::Cost,
    k: usize,
) -> Result<Vec<Priced<P>>, Error>
where
    P: Weighted<State: Hash>,
{
    let () = Requires::<P>::GOAL;
    Search::with_default(|search| search.k_cheapest(problem, start, heuristic, k))
}

impl<B> Search<B, OneThread, Progress<'_>> {
    /// [`k_cheapest`] with these settings. The counters add up over all its spur searches.
    pub fn k_cheapest<P>(
        &mut self,
        problem: P,
        start: impl Into<Starts<P::State>>,
        mut heuristic: impl FnMut(&P::State) -> P::Cost,
        k: usize,
    ) -> Result<Vec<Priced<P>>, Error>
    where
        P: Weighted,
        B: StoresStates<P>,
    {
        let () = Requires::<P>::GOAL;
        self.run_query(|mut query| {
            let mut paths = PathEnumerator::new(&problem, start.into(), k, &mut query)?;
            let mut found = Vec::<Priced<P>>::new();
            while found.len() < k
                && let Some(path) = paths.find_next(&problem, &mut heuristic, query.context)?
            {
                query
                    .context
                    .budget
                    .charge(estimate_bytes::<P, B>(&problem, path.0.states().iter()))?;
                // Rounding in the heuristic can put a later path slightly below an earlier one.
                found.insert(found.partition_point(|earlier| earlier.1 <= path.1), path);
            }
            Ok(found)
        })
    }
}
