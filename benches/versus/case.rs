//! The shapes of a comparison: one problem, handed to both libraries.

use std::cell::RefCell;
use std::hash::Hash;
use std::hint::black_box;
use std::time::Duration;

use pathfinding::prelude as peer;
use smallvec::SmallVec;
use statewalk::adaptors::WithGoal;
use statewalk::{Backend, KnownGoals, Search, SearchProblem, Solution, StoresStates, Weighted};

use crate::timing;

/// Each side returns a number that sums up its answers.
pub struct Case {
    pub peer: Box<dyn FnMut() -> u64>,
    pub ours: Box<dyn FnMut() -> u64>,
    /// Times the calls of `successors` that a `Hashed` search makes, and nothing else.
    pub floor: Box<dyn FnMut() -> Duration>,
    /// The states held at once; 0 for a row of many queries.
    pub states: u64,
}

pub trait Problem: SearchProblem<State: Hash + Send + Sync> + Sync + 'static {}
impl<P: SearchProblem<State: Hash + Send + Sync> + Sync + 'static> Problem for P {}

/// The successors as the peer takes them. `N` is enough to keep them off the heap.
#[inline(always)]
pub fn next<P: SearchProblem, const N: usize>(p: &P, state: &P::State) -> SmallVec<P::State, N> {
    let mut all = SmallVec::new();
    p.successors(state, |_, next| all.push(next));
    all
}

/// A path's number of states; 0 for none.
pub fn length<S, M>(found: Result<Option<Solution<S, M>>, statewalk::Error>) -> u64 {
    found.expect("the search ends").map_or(0, |solution| solution.states().len() as u64)
}

pub fn peer_length<S>(found: Option<Vec<S>>) -> u64 {
    found.map_or(0, |path| path.len() as u64)
}

/// Lets the three closures of a case share a value.
pub fn shared<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// A problem that notes each state that it expands.
pub struct Recorder<'a, P: SearchProblem>(&'a P, RefCell<Vec<P::State>>);

impl<P: SearchProblem> SearchProblem for Recorder<'_, P> {
    type State = P::State;
    type Move = P::Move;
    const REVERSIBLE: bool = P::REVERSIBLE;

    fn successors(&self, state: &P::State, emit: impl FnMut(P::Move, P::State)) {
        self.1.borrow_mut().push(state.clone());
        self.0.successors(state, emit);
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }
}

impl<P: Weighted> Weighted for Recorder<'_, P> {
    type Cost = P::Cost;

    fn cost(&self, from: &P::State, mv: &P::Move, to: &P::State) -> P::Cost {
        self.0.cost(from, mv, to)
    }
}

/// Records what `search` expands, and times those expansions alone.
pub fn floor<P: SearchProblem>(
    problem: &'static P,
    search: impl Fn(&Recorder<'_, P>) + 'static,
) -> Box<dyn FnMut() -> Duration> {
    Box::new(move || {
        let recorder = Recorder(problem, RefCell::default());
        search(&recorder);
        let states = recorder.1.into_inner();
        let expand = |state| problem.successors(state, |_, next| drop(black_box(next)));
        // A short search is raced many times over, which trains the branch predictor.
        let rounds = (1_000_000 / states.len().max(1)).clamp(3, 1000);
        timing::median((0..rounds).map(|_| timing::time(|| states.iter().for_each(expand)).0))
    })
}

/// The last state that a breadth-first search finds, and how many it finds.
fn farthest<P: Problem>(problem: &P, start: &P::State) -> (P::State, u64) {
    // Another thread's buffer pool takes the memory, which would otherwise hide what a row allocates.
    let find_last = || {
        let mut layers = statewalk::layers(problem, start.clone());
        let mut last = None;
        while let Some(layer) = layers.next_layer().expect("the space fits") {
            last = layer.iter().last();
        }
        (last.expect("a start"), layers.stats().states)
    };
    std::thread::scope(|scope| scope.spawn(find_last).join().expect("the search does not panic"))
}

/// The free function `bfs`, to the state that it finds last.
pub fn whole_bfs<const N: usize, P: Problem>(problem: P, start: P::State) -> Case {
    let (goal, states) = farthest(&problem, &start);
    let (p, start) = (shared(problem.with_goal(goal)), shared(start));
    Case {
        peer: Box::new(move || {
            peer_length(peer::bfs(start, |s| next::<_, N>(p, s), |s| p.is_goal(s)))
        }),
        ours: Box::new(move || length(statewalk::bfs(p, start.clone()))),
        floor: floor(p, |p| drop(statewalk::bfs(p, start.clone()))),
        states,
    }
}

/// A whole table of a reversible problem. The peer has none, so it runs as in `whole_bfs`.
pub fn whole_table<const N: usize, P, B>(backend: B, problem: P, goal: P::State) -> Case
where
    P: Problem + Clone,
    B: Backend<&'static WithGoal<P>> + Copy + 'static,
{
    let far = farthest(&problem, &goal).0;
    let case = whole_bfs::<N, P>(problem.clone(), goal.clone());
    let p = shared(problem.with_goal(goal));
    let ours = move || {
        let table = Search::with_backend(backend).exhaustive_from_goal(p).expect("the space fits");
        table.distance(&far).map_or(0, |moves| moves + 1)
    };
    Case { ours: Box::new(ours), ..case }
}

/// `dbfs` from each start on one `Search`, against `bfs_bidirectional`.
pub fn many_dbfs<const N: usize, P>(problem: P, starts: Vec<P::State>) -> Case
where
    P: Problem + KnownGoals,
{
    let (p, starts) = (shared(problem), shared(starts));
    let goal = shared(p.goals().into_iter().next().expect("one goal"));
    let step = |state: &P::State| next::<_, N>(p, state);
    let run_peer = move |start| peer_length(peer::bfs_bidirectional(start, goal, step, step));
    let mut search = Search::new();
    Case {
        peer: Box::new(move || starts.iter().map(run_peer).sum()),
        ours: Box::new(move || starts.iter().map(|s| length(search.dbfs(p, s.clone()))).sum()),
        floor: floor(p, |p| {
            let search = |s: &P::State| drop(statewalk::dbfs(p.with_goal(goal.clone()), s.clone()));
            starts.iter().for_each(search);
        }),
        states: 0,
    }
}

/// The successors with their costs, as the peer takes them.
#[inline(always)]
fn list_edges<P: Weighted, const N: usize>(
    p: &P,
    from: &P::State,
) -> SmallVec<(P::State, P::Cost), N> {
    let mut all = SmallVec::new();
    p.successors(from, |mv, to| {
        let cost = p.cost(from, &mv, &to);
        all.push((to, cost));
    });
    all
}

fn cost<T>(found: Option<(T, u64)>) -> u64 {
    found.map_or(0, |(_, cost)| cost + 1)
}

/// `astar` for each start and goal, on one `Search`. `heuristic` takes a state and the goal.
pub fn astar<const N: usize, P, B>(
    backend: B,
    problem: P,
    queries: Vec<[P::State; 2]>,
    heuristic: impl Fn(&P::State, &P::State) -> u64 + 'static,
) -> Case
where
    P: Problem<State: Copy> + Weighted<Cost = u64>,
    B: StoresStates<WithGoal<&'static P>> + 'static,
{
    let (p, queries, heuristic) = (shared(problem), shared(queries), shared(heuristic));
    let run_peer = move |[start, goal]: &[P::State; 2]| {
        cost(peer::astar(
            start,
            |s| list_edges::<_, N>(p, s),
            |s| heuristic(s, goal),
            |s| s == goal,
        ))
    };
    let mut search = Search::with_backend(backend);
    let mut run_ours = move |&[start, goal]: &[P::State; 2]| {
        cost(
            search
                .astar(p.with_goal(goal), start, |s| heuristic(s, &goal))
                .expect("the search ends"),
        )
    };
    Case {
        peer: Box::new(move || queries.iter().map(run_peer).sum()),
        ours: Box::new(move || queries.iter().map(&mut run_ours).sum()),
        floor: floor(p, move |p| {
            for &[start, goal] in queries {
                drop(statewalk::astar(p.with_goal(goal), start, |s| heuristic(s, &goal)));
            }
        }),
        states: 0,
    }
}

/// `dijkstra` for each start and goal, on one `Search`.
pub fn dijkstra<const N: usize, P, B>(backend: B, problem: P, queries: Vec<[P::State; 2]>) -> Case
where
    P: Problem<State: Copy> + Weighted<Cost = u64> + Clone,
    B: StoresStates<WithGoal<&'static P>> + 'static,
{
    let case = astar::<N, P, B>(backend.clone(), problem.clone(), queries.clone(), |_, _| 0);
    let (p, queries, mut search) =
        (shared(problem), shared(queries), Search::with_backend(backend));
    let mut run_ours = move |&[start, goal]: &[P::State; 2]| {
        cost(search.dijkstra(p.with_goal(goal), start).expect("the search ends"))
    };
    let run_peer = move |[start, goal]: &[P::State; 2]| {
        cost(peer::dijkstra(start, |s| list_edges::<_, N>(p, s), |s| s == goal))
    };
    let ours = Box::new(move || queries.iter().map(&mut run_ours).sum());
    Case { peer: Box::new(move || queries.iter().map(&run_peer).sum()), ours, ..case }
}

/// The free function `idastar` from each start.
pub fn idastar<const N: usize, P: Problem<State: Copy> + Weighted<Cost = u64>>(
    problem: P,
    starts: Vec<P::State>,
    heuristic: impl Fn(&P::State) -> u64 + 'static,
) -> Case {
    let (p, starts, heuristic) = (shared(problem), shared(starts), shared(heuristic));
    let run_peer =
        move |s| cost(peer::idastar(s, |s| list_edges::<_, N>(p, s), heuristic, |s| p.is_goal(s)));
    let run_ours =
        move |&start| cost(statewalk::idastar(p, start, heuristic).expect("the search ends"));
    Case {
        peer: Box::new(move || starts.iter().map(run_peer).sum()),
        ours: Box::new(move || starts.iter().map(run_ours).sum()),
        floor: floor(p, move |p| {
            starts.iter().for_each(|&s| drop(statewalk::idastar(p, s, heuristic)))
        }),
        states: 0,
    }
}

/// `bfs` for each start and goal, by whatever `solve` calls.
pub fn many_bfs<const N: usize, P: Problem<State: Copy>>(
    problem: P,
    queries: Vec<[P::State; 2]>,
    mut solve: impl FnMut(WithGoal<&'static P>, P::State) -> u64 + 'static,
) -> Case {
    let (p, queries) = (shared(problem), shared(queries));
    let run_peer = move |[start, goal]: &[P::State; 2]| {
        peer_length(peer::bfs(start, |s| next::<_, N>(p, s), |s| s == goal))
    };
    Case {
        peer: Box::new(move || queries.iter().map(run_peer).sum()),
        ours: Box::new(move || {
            queries.iter().map(|&[start, goal]| solve(p.with_goal(goal), start)).sum()
        }),
        floor: floor(p, move |p| {
            queries
                .iter()
                .for_each(|&[start, goal]| drop(statewalk::bfs(p.with_goal(goal), start)));
        }),
        states: 0,
    }
}

/// Lists every shortest path, against `astar_bag` with no heuristic.
pub fn all_shortest<const N: usize, P: Problem<State: Copy, Move: Clone> + Weighted<Cost = u64>>(
    problem: P,
    start: P::State,
) -> Case {
    let p = shared(problem);
    let run_peer =
        move || peer::astar_bag(&start, |s| list_edges::<_, N>(p, s), |_| 0, |s| p.is_goal(s));
    let run_ours = move || statewalk::all_shortest(p, start).expect("the search ends");
    Case {
        peer: Box::new(move || run_peer().map_or(0, |(paths, _)| paths.count() as u64)),
        ours: Box::new(move || run_ours().iter().count() as u64),
        floor: floor(p, move |p| drop(statewalk::all_shortest(p, start))),
        states: 0,
    }
}

/// Queries of a table built beforehand, against the map that `dijkstra_all` returns.
/// With `solves` they ask for paths, and otherwise for distances.
pub fn queries<const N: usize, P, B>(
    backend: B,
    problem: P,
    states: Vec<P::State>,
    solves: bool,
) -> Case
where
    P: Problem<State: Copy> + KnownGoals,
    B: Backend<&'static P> + 'static,
{
    let (p, states) = (shared(problem), shared(states));
    let goal = p.goals().into_iter().next().expect("one goal");
    let parents = peer::dijkstra_all(&goal, |s| list_edges::<_, N>(&p.unit_cost(), s));
    let table = shared(Search::with_backend(backend).exhaustive_from_goal(p).expect("it fits"));
    let run_peer = move |state| match solves {
        true => peer::build_path(state, &parents).len() as u64,
        false => parents.get(state).map_or(0, |&(_, distance)| distance),
    };
    let run_ours = move |&state| match solves {
        true => length(table.solve(state)),
        false => table.distance(&state).unwrap_or(0),
    };
    Case {
        peer: Box::new(move || states.iter().map(&run_peer).sum()),
        ours: Box::new(move || states.iter().map(run_ours).sum()),
        floor: floor(p, move |p| {
            let paths = states.iter().filter(|_| solves).filter_map(|&s| table.solve(s).ok()?);
            paths.for_each(|path| {
                p.1.borrow_mut().extend(path.states().split_last().expect("a start").1)
            });
        }),
        states: 0,
    }
}
