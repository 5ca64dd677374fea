//! Verifies a problem's contracts on a bounded part of its state space.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt::{self, Debug};
use core::hash::{BuildHasher, Hash};
use core::ops::ControlFlow;

use rustc_hash::FxBuildHasher;

use crate::arena::Arena;
use crate::backend::create_arena_frontier;
use crate::context::{Context, Limits};
use crate::direction::Forward;
use crate::error::{Abort, Error, Fault, Limit};
use crate::frontier::{Frontier, Retention, StopCondition};
use crate::problem::{
    Edgeless, KnownGoals, Ranked, SearchProblem, canonicalize_state, from_fn, has_unfiltered_edge,
};
use crate::state_table::{Hashed, TablePool};

/// A state with more moves than this is assumed to have infinitely many.
const MAX_MOVES: usize = 1 << 22;
/// The number of successors of each state whose moves are compared with those of the equal stored
/// state.
const MAX_COMPARED_SUCCESSORS: usize = 32;
/// The number of states that are compared pairwise. An inconsistent `Hash` prevents the state table
/// from finding equal states, so only a direct comparison detects it.
const MAX_PAIRWISE_STATES: usize = 2000;

/// Verifies the contracts that apply to every problem, on the 10,000 states nearest to `start`:
/// `successors` is deterministic, equal states have equal hashes, and the `REVERSIBLE` declaration
/// holds. States that are equivalent, by `Eq` or by a symmetry, must also have the same moves and
/// the same result from `is_goal`.
///
/// The returned [`Checked`] has methods that verify the optional contracts. A check covers only
/// states that are reachable from `start`, so run it from each kind of start state that you search
/// from.
///
/// ```
/// use statewalk::{SearchProblem, check, from_fn};
///
/// let dial = from_fn(|&n: &u8| [(n + 1) % 10, (n + 9) % 10]).reversible().with_goal(0);
/// let report = check(dial, 3)?.goals()?;
/// assert_eq!(report.to_string(), "no fault in successors, Hash, REVERSIBLE, goals on all 10 states");
///
/// let ratchet = from_fn(|&n: &u8| [(n + 1) % 10]).reversible();
/// let error = check(ratchet, 3).unwrap_err().to_string();
/// assert!(error.starts_with("3 leads to 4, but 4 leads only to [5]"));
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// The check takes O(b²) time for each state with `b` moves.
///
/// # Errors
/// Returns [`Error::Adapter`] if a contract is violated. Its message shows the states involved and
/// the remedy. Returns [`Error::Limit`] if the states exceed the default memory limit, or if one
/// state has more than 2²² moves.
pub fn check<P>(problem: P, start: P::State) -> Result<Checked<P>, Error>
where
    P: SearchProblem<State: Hash + Debug>,
{
    check_up_to(problem, start, 10_000)
}

/// Runs [`check`] on the `max_states` states nearest to `start`. `start` itself is checked even if
/// `max_states` is 0.
///
/// ```
/// use statewalk::{check_up_to, from_fn};
///
/// let counter = from_fn(|&n: &u64| [n + 1]);
/// let report = check_up_to(counter, 0, 100)?;
/// assert_eq!(report.states(), 100);
/// assert!(!report.is_complete());
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Complexity
/// The check takes O(b²) time for each state with `b` moves, and stores every checked state.
///
/// # Errors
/// Returns the same errors as [`check`].
pub fn check_up_to<P>(problem: P, start: P::State, max_states: u64) -> Result<Checked<P>, Error>
where
    P: SearchProblem<State: Hash + Debug>,
{
    let (arena, len, is_complete) = explore(&problem, start, max_states.max(1))?;
    let is_symmetric = problem.representative(&arena.states()[0]).is_some();
    let mut passed_checks = alloc::vec!["successors", "Hash"];
    passed_checks.extend(P::REVERSIBLE.then_some("REVERSIBLE"));
    passed_checks.extend(is_symmetric.then_some("the symmetry"));
    let checked = Checked { problem, arena, len, is_complete, passed_checks };
    for state in checked.checked_states() {
        checked.check_successors(state)?;
        checked.check_symmetry(state)?;
    }
    let nearest = &checked.checked_states()[..len.min(MAX_PAIRWISE_STATES)];
    for (index, state) in nearest.iter().enumerate() {
        nearest[..index].iter().try_for_each(|earlier| check_hash_consistency(earlier, state))?;
    }
    Ok(checked)
}

/// An arena of states that are not replaced by their representatives.
type UnreducedArena<P> = Arena<<P as SearchProblem>::State, (), Hashed>;

/// Returns the states nearest to `start` without symmetry reduction, the number of them to check,
/// and whether those are all the reachable states. It relies on no contract except that of `Hash`.
fn explore<P>(
    problem: &P,
    start: P::State,
    max_states: u64,
) -> Result<(UnreducedArena<P>, usize, bool), Error>
where
    P: SearchProblem<State: Hash>,
{
    let has_infinite_degree = core::cell::Cell::new(false);
    let one_way = from_fn(|state: &P::State| {
        let all = collect_successors(problem, state);
        has_infinite_degree.update(|is_infinite| is_infinite || all.len() > MAX_MOVES);
        all
    });
    let context = &mut Context::new(Limits { max_states, ..Limits::default() }, None);
    let tables = &mut TablePool::new(Hashed::new());
    let mut frontier =
        create_arena_frontier(tables, &one_way, Retention::Everything, &context.budget)?;
    frontier.seed(&one_way, start, context)?;
    loop {
        let is_complete = match frontier.advance(&one_way, Forward, &StopCondition::NEVER, context)
        {
            _ if has_infinite_degree.get() => return Err(Limit::States.into()),
            Ok(_) if frontier.layer_ids().is_empty() => true,
            Ok(_) => continue,
            Err(Abort::Limit(Limit::States)) => false,
            Err(abort) => return Err(abort.into()),
        };
        return Ok((frontier.arena, context.stats.states as usize, is_complete));
    }
}

/// Collects the successors of `state`, and stops as soon as there are more than `MAX_MOVES`.
fn collect_successors<P: SearchProblem>(problem: &P, state: &P::State) -> Vec<P::State> {
    let mut states = Vec::new();
    problem.try_successors(state, |_, next| {
        states.push(next);
        if states.len() > MAX_MOVES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    states
}

fn collect_predecessors<P: SearchProblem>(problem: &P, state: &P::State) -> Vec<P::State> {
    let mut states = Vec::new();
    problem.predecessors(state, |previous| states.push(previous));
    states
}

/// Returns an [`Error::Adapter`] with `$fault` from the enclosing function unless `$condition` is
/// true. The remaining arguments format the details, as for `format!`.
macro_rules! require {
    ($condition:expr, $fault:ident, $($details:tt)*) => {
        let is_satisfied: bool = $condition;
        if !is_satisfied {
            let details: alloc::string::String = alloc::format!($($details)*);
            return Err(Error::Adapter { fault: Fault::$fault, details });
        }
    };
}

mod costs;
mod dominance;

/// Returns whether `a` and `b` are equal as sets.
fn have_same_members<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    a == b || a.iter().all(|item| b.contains(item)) && b.iter().all(|item| a.contains(item))
}

fn check_hash_consistency<S: Eq + Hash + Debug>(a: &S, b: &S) -> Result<(), Error> {
    let is_consistent = a != b || FxBuildHasher.hash_one(a) == FxBuildHasher.hash_one(b);
    require!(is_consistent, HashMismatch, "{a:?} equals {b:?}");
    Ok(())
}

/// The report of a successful [`check`]. Its `Display` output lists the verified contracts and the
/// number of checked states.
///
/// Its methods verify further contracts on the same states. Each returns the report, so that calls
/// can be chained, or an [`Error::Adapter`] for the first violation.
///
/// ```
/// use statewalk::{SearchProblem, check, from_fn};
///
/// let ring = from_fn(|&n: &u8| [(n + 1) % 10, (n + 9) % 10]).reversible().with_goal(0);
/// let report = check(ring, 3)?.predecessors()?.goals()?;
/// assert_eq!(report.states(), 10);
/// assert!(report.is_complete());
/// # Ok::<(), statewalk::Error>(())
/// ```
pub struct Checked<P: SearchProblem> {
    problem: P,
    arena: UnreducedArena<P>,
    /// The number of checked states, which are a prefix of the states in `arena`.
    len: usize,
    is_complete: bool,
    passed_checks: Vec<&'static str>,
}

impl<P: SearchProblem<State: Hash + Debug>> Checked<P> {
    /// Returns the number of states that were checked.
    #[must_use]
    pub fn states(&self) -> u64 {
        self.len as u64
    }

    /// Returns whether the checked states are all the states that are reachable from the start.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    fn record_pass(mut self, check_name: &'static str) -> Self {
        self.passed_checks.push(check_name);
        self
    }

    fn checked_states(&self) -> &[P::State] {
        &self.arena.states()[..self.len]
    }

    /// Returns the index of the checked state that equals `state`, if there is one.
    fn find_id(&self, state: &P::State) -> Option<usize> {
        let id = self.arena.find_id(&Edgeless::<_, u64>::NEW, state).ok()?? as usize;
        (id < self.len).then_some(id)
    }

    /// Returns pairs of states that a search treats as identical: each sampled successor of `state`
    /// with the equal state that was stored first, and `state` with its representative.
    fn collect_equivalent_pairs(&self, state: &P::State) -> Vec<[P::State; 2]> {
        let representative_pair =
            self.problem.representative(state).map(|class| [state.clone(), class]);
        let pair_with_stored =
            |next: P::State| Some([self.checked_states()[self.find_id(&next)?].clone(), next]);
        let sampled_successors =
            collect_successors(&self.problem, state).into_iter().take(MAX_COMPARED_SUCCESSORS);
        sampled_successors.filter_map(pair_with_stored).chain(representative_pair).collect()
    }

    /// Verifies that `representative` is idempotent at `state`, and that equivalent states have the
    /// same goal status and the same successors.
    fn check_symmetry(&self, state: &P::State) -> Result<(), Error> {
        let problem = &self.problem;
        let canonicalize_state = |state| canonicalize_state(problem, state);
        if let Some(representative) = problem.representative(state) {
            let second_representative = canonicalize_state(representative.clone());
            let is_idempotent = second_representative == representative;
            require!(
                is_idempotent,
                NotIdempotent,
                "{state:?} maps to {representative:?}, and that to {second_representative:?}"
            );
        }
        let canonical_successors = |state: &_| {
            Vec::from_iter(collect_successors(problem, state).into_iter().map(canonicalize_state))
        };
        for [a, b] in self.collect_equivalent_pairs(state) {
            let goal_tests_agree = problem.is_goal(&a) == problem.is_goal(&b);
            require!(goal_tests_agree, AsymmetricGoal, "{a:?} counts as {b:?}");
            let from_a = canonical_successors(&a);
            let from_b = canonical_successors(&b);
            require!(
                have_same_members(&from_a, &from_b),
                AsymmetricMoves,
                "{a:?} counts as {b:?}, but they lead to {from_a:?} and to {from_b:?}"
            );
        }
        Ok(())
    }

    /// Verifies that the successors of `state` are deterministic and hash consistently, and that
    /// each has a reverse edge if the problem is `REVERSIBLE`.
    fn check_successors(&self, state: &P::State) -> Result<(), Error> {
        let copy = state.clone();
        let first = collect_successors(&self.problem, state);
        let second = collect_successors(&self.problem, &copy);
        require!(first == second, NotRepeatable, "{state:?} led to {first:?} and then {second:?}");
        for (next, repeated) in first.iter().zip(&second) {
            check_hash_consistency(next, repeated)?;
            if P::REVERSIBLE {
                let reverse_targets = collect_successors(&self.problem, next);
                require!(
                    has_unfiltered_edge(&self.problem, next, |returned| returned == state),
                    NotReversible,
                    "{state:?} leads to {next:?}, but {next:?} leads only to {reverse_targets:?}"
                );
                reverse_targets
                    .iter()
                    .try_for_each(|returned| check_hash_consistency(state, returned))?;
            }
        }
        Ok(())
    }

    /// Verifies that `predecessors` is the exact inverse of `successors` at every checked state.
    /// See [`Checked`] for an example.
    ///
    /// # Complexity
    /// The check takes O(b²) time for each state with `b` incoming and outgoing edges.
    ///
    /// # Errors
    /// Returns [`Fault::WrongPredecessors`] if a predecessor is missing or has no move to the
    /// state.
    pub fn predecessors(self) -> Result<Self, Error> {
        for state in self.checked_states() {
            for next in collect_successors(&self.problem, state) {
                let listed = collect_predecessors(&self.problem, &next);
                require!(
                    listed.contains(state),
                    WrongPredecessors,
                    "{state:?} leads to {next:?}, whose predecessors are only {listed:?}"
                );
            }
            for previous in collect_predecessors(&self.problem, state) {
                let targets = collect_successors(&self.problem, &previous);
                require!(
                    targets.contains(state),
                    WrongPredecessors,
                    "{previous:?} is given as a predecessor of {state:?}, but leads only to {targets:?}"
                );
            }
        }
        Ok(self.record_pass("predecessors"))
    }

    /// Verifies that no two checked states have one fingerprint, as [`Fingerprinted`](crate::Fingerprinted)
    /// requires. They would if `Hash` read less than `Eq`.
    ///
    /// ```
    /// use statewalk::{check, from_fn};
    ///
    /// check(from_fn(|&n: &u8| [(n + 1) % 10]), 0)?.fingerprints()?;
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// The check takes O(n log n) time for `n` checked states.
    ///
    /// # Errors
    /// Returns [`Fault::FingerprintCollision`].
    #[cfg(feature = "fingerprint")]
    pub fn fingerprints(self) -> Result<Self, Error> {
        let mut fingerprinter = crate::fingerprinted::Fingerprinter::default();
        let mut states = BTreeMap::new();
        for state in self.checked_states() {
            let other =
                states.insert(fingerprinter.compute_fingerprint(state), state).unwrap_or(state);
            require!(other == state, FingerprintCollision, "{other:?} and {state:?} hash alike");
        }
        Ok(self.record_pass("fingerprints"))
    }

    /// Verifies that `is_goal` accepts every state in `goals`, and that `goals` lists every checked
    /// state that `is_goal` accepts, up to symmetry. See [`Checked`] for an example.
    ///
    /// # Complexity
    /// The check takes O((n + g) log g) time for `n` checked states and `g` goals.
    ///
    /// # Errors
    /// Returns [`Fault::FalseGoal`] or [`Fault::UnlistedGoal`], respectively.
    pub fn goals(self) -> Result<Self, Error>
    where
        P: KnownGoals,
    {
        let canonicalize = |state: &P::State| canonicalize_state(&self.problem, state.clone());
        let mut goals_by_hash = BTreeMap::<u64, Vec<P::State>>::new();
        for goal in self.problem.goals() {
            require!(self.problem.is_goal(&goal), FalseGoal, "{goal:?} is listed as a goal");
            goals_by_hash
                .entry(FxBuildHasher.hash_one(canonicalize(&goal)))
                .or_default()
                .push(canonicalize(&goal));
        }
        for state in self.checked_states() {
            let bucket = goals_by_hash.get(&FxBuildHasher.hash_one(canonicalize(state)));
            let is_listed = bucket.is_some_and(|bucket| bucket.contains(&canonicalize(state)));
            let is_goal = self.problem.is_goal(state);
            require!(is_listed || !is_goal, UnlistedGoal, "{state:?} is a goal");
        }
        Ok(self.record_pass("goals"))
    }

    /// Verifies that the ranks of the checked states are in range and distinct, and that `unrank`
    /// inverts `rank`. Under a symmetry, it ranks the representatives. If the problem declares
    /// `GAPLESS`, it also tests that declaration on a sample of ranks spread evenly over the range.
    /// The sample's size is roughly the number of checked states or 10,000, whichever is greater.
    ///
    /// ```
    /// use statewalk::{SearchProblem, check, from_fn};
    ///
    /// let ring = from_fn(|&n: &u8| [(n + 1) % 10]);
    /// let ranked = ring.with_ranks(10, |&n: &u8| u64::from(n), |rank: u64| rank as u8);
    /// check(ranked, 0)?.ranks()?;
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Complexity
    /// The check takes O(n log n) time for `n` checked states, plus O(b²) for each rank with `b`
    /// moves that is sampled for `GAPLESS`.
    ///
    /// # Errors
    /// Returns [`Fault::RankOutOfRange`], [`Fault::RankCollision`] or [`Fault::RankGap`].
    pub fn ranks(self) -> Result<Self, Error>
    where
        P: Ranked,
    {
        let problem = &self.problem;
        let rank_count = self.problem.rank_count();
        let representatives = Vec::from_iter(
            self.checked_states().iter().map(|state| canonicalize_state(problem, state.clone())),
        );
        let mut ranked = Vec::from_iter(
            representatives
                .iter()
                .map(|representative| (problem.rank(representative), representative)),
        );
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.dedup();
        for (&(rank, a), &(next_rank, b)) in ranked.iter().zip(&ranked[1..]) {
            require!(rank != next_rank, RankCollision, "{a:?} and {b:?} both have rank {rank}");
        }
        for &(rank, state) in &ranked {
            require!(
                rank < rank_count,
                RankOutOfRange,
                "{state:?} has rank {rank} of {rank_count}"
            );
            let unranked = problem.unrank(rank);
            require!(
                unranked == *state,
                RankCollision,
                "{state:?} has rank {rank}, which unranks to {unranked:?}"
            );
        }
        if P::GAPLESS {
            // An odd stride visits every residue of a power-of-two field that is packed into the
            // rank.
            let stride = usize::try_from((rank_count / self.states().max(10_000)) | 1);
            for rank in (0..rank_count).step_by(stride.unwrap_or(usize::MAX)) {
                let state = problem.unrank(rank);
                let is_valid_state =
                    problem.rank(&state) == rank && self.check_successors(&state).is_ok();
                require!(is_valid_state, RankGap, "rank {rank} unranks to {state:?}");
            }
        }
        Ok(self.record_pass("ranks"))
    }
}

impl<P: SearchProblem> fmt::Display for Checked<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passed_checks = self.passed_checks.join(", ");
        let states = self.len;
        if self.is_complete {
            write!(f, "no fault in {passed_checks} on all {states} states")
        } else {
            write!(f, "no fault in {passed_checks} on the nearest {states} states; there are more")
        }
    }
}

impl<P: SearchProblem> Debug for Checked<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checked({self})")
    }
}
