//! Explicit graphs, and an oracle for them that shares nothing with the library.

use std::time::Duration;

use fastrand::Rng;
use statewalk::{Cost, KnownGoals, Ranked, SearchProblem, Solution, Weighted};

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub cost: u64,
}

/// A move is the index of its edge in `edges`.
#[derive(Clone, Debug)]
pub struct Graph<const TWO_WAY: bool> {
    pub nodes: u32,
    pub edges: Vec<Edge>,
    pub goals: Vec<u32>,
}

/// A cost type that converts to and from the oracle's integer units.
pub trait Scaled: Cost {
    fn from_units(units: u64) -> Self;
    fn to_units(self) -> u64;
}

macro_rules! scaled {
    ($($type:ty: $from_units:expr, $to_units:expr;)*) => {$(
        impl Scaled for $type {
            fn from_units(units: u64) -> Self {
                $from_units(units)
            }

            fn to_units(self) -> u64 {
                $to_units(self)
            }
        }
    )*};
}

// Sums of quarters are exact, and sums of tenths are rounded.
scaled! {
    u64: |n| n, |n| n;
    i16: |n| n as i16, |n| n as u64;
    f32: |n| n as f32 / 4.0, |x| (x * 4.0) as u64;
    f64: |n| n as f64 / 10.0, |x: f64| (x * 10.0).round() as u64;
    Duration: Duration::from_secs, |time: Duration| time.as_secs();
}

pub fn parse_node(letter: char) -> u32 {
    letter as u32 - 'a' as u32
}

impl<const TWO_WAY: bool> Graph<TWO_WAY> {
    /// `a-b` is a two-way edge, and `a>b:3` a one-way edge that costs 3.
    pub fn parse(edges: &str, goals: &str) -> Self {
        let mut graph =
            Self { nodes: 26, edges: vec![], goals: goals.chars().map(parse_node).collect() };
        for edge in edges.split_whitespace() {
            let [from, to] = [0, 2].map(|index| parse_node(edge.as_bytes()[index].into()));
            let cost = edge.get(4..).map_or(1, |cost| cost.parse().unwrap());
            graph.add_edge(Edge { from, to, cost }, edge.contains('-'));
        }
        graph
    }

    fn add_edge(&mut self, edge: Edge, two_way: bool) {
        self.edges.push(edge);
        self.edges.extend(two_way.then_some(Edge { from: edge.to, to: edge.from, ..edge }));
    }

    /// Returns a graph and its starts, which may have self-loops, parallel edges, duplicates or be empty.
    pub fn random(seed: u64) -> (Self, Vec<u32>) {
        let mut rng = Rng::with_seed(seed);
        let nodes = rng.u32(1..if seed.is_multiple_of(16) { 300 } else { 24 });
        let mut sample_nodes =
            || (0..[0, 1, 1, 1, 1, 2, 4][rng.usize(..7)]).map(|_| rng.u32(..nodes)).collect();
        let goals = sample_nodes();
        let starts = sample_nodes();
        let mut graph = Self { nodes, edges: vec![], goals };
        let max_cost = [1, 3, 20, 1 << 40][rng.usize(..4)];
        for _ in 0..rng.u32(..=nodes * if TWO_WAY { 2 } else { 4 }) {
            let from = rng.u32(..nodes);
            let to = rng.u32(..nodes);
            let cost = rng.u64(..=max_cost);
            graph.add_edge(Edge { from, to, cost }, TWO_WAY);
        }
        (graph, starts)
    }

    /// Like `random`, with costs that any type can hold, and that often tie or are zero.
    pub fn random_low_cost(seed: u64) -> (Self, Vec<u32>) {
        let (mut graph, starts) = Self::random(seed);
        graph.edges.iter_mut().for_each(|edge| edge.cost %= 21);
        (graph, starts)
    }

    /// Like `random_low_cost`, but dense, and so small that every path can be listed.
    pub fn random_tiny(seed: u64) -> (Self, Vec<u32>) {
        let (mut graph, mut starts) = Self::random_low_cost(seed);
        graph.nodes = graph.nodes.min(7);
        graph.edges.truncate(26);
        let ends = graph.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]);
        ends.chain(&mut graph.goals).chain(&mut starts).for_each(|node| *node %= 7);
        (graph, starts)
    }

    /// The same problem with costs of type `C`.
    pub fn with_cost_type<C: Scaled>(
        &self,
    ) -> impl Weighted<State = u32, Move = usize, Cost = C> + KnownGoals + Ranked + Copy {
        self.with_cost(|_, &edge, _| C::from_units(self.edges[edge].cost))
    }

    /// Returns a random heuristic value for each node: admissible, but usually inconsistent.
    pub fn generate_heuristic<C: Scaled>(&self, seed: u64) -> Vec<C> {
        let mut rng = Rng::with_seed(seed);
        let heuristic = |min_cost| match min_cost {
            Some(min_cost) => C::from_units(rng.u64(..=2 * min_cost).min(min_cost)),
            None => [C::ZERO, C::from_units(9), C::MAX][rng.usize(..3)],
        };
        self.compute_goal_distances(|edge| edge.cost).into_iter().map(heuristic).collect()
    }

    /// Every path that repeats no node and ends at its first goal, with its cost, cheapest first.
    pub fn list_paths(&self, starts: &[u32]) -> Vec<(u64, Vec<u32>)> {
        let mut open = Vec::from_iter(starts.iter().map(|&start| (0, vec![start])));
        let mut paths = vec![];
        while let Some((cost, path)) = open.pop() {
            let end = path[path.len() - 1];
            if self.goals.contains(&end) {
                paths.push((cost, path));
                continue;
            }
            for to in (0..self.nodes).filter(|to| !path.contains(to)) {
                let moves = self.edges.iter().filter(|edge| (edge.from, edge.to) == (end, to));
                let min_cost = moves.map(|edge| edge.cost).min();
                open.extend(
                    min_cost.map(|min_cost| (cost + min_cost, [&path[..], &[to]].concat())),
                );
            }
        }
        paths.sort();
        paths.dedup();
        paths
    }

    /// Bellman-Ford: the least total `weight` from `sources` along `edges`.
    fn run_bellman_ford(&self, sources: &[u32], edges: &[(u32, u32, u64)]) -> Vec<Option<u64>> {
        let mut best: Vec<_> = (0..self.nodes).map(|n| sources.contains(&n).then_some(0)).collect();
        loop {
            let before = best.clone();
            for &(from, to, weight) in edges {
                let via = best[from as usize].map(|total: u64| total + weight);
                best[to as usize] = best[to as usize].into_iter().chain(via).min();
            }
            if best == before {
                return best;
            }
        }
    }

    pub fn compute_depths_from(&self, starts: &[u32]) -> Vec<Option<u64>> {
        self.run_bellman_ford(starts, &Vec::from_iter(self.edges.iter().map(|e| (e.from, e.to, 1))))
    }

    pub fn compute_costs_from(&self, starts: &[u32]) -> Vec<Option<u64>> {
        self.run_bellman_ford(
            starts,
            &Vec::from_iter(self.edges.iter().map(|e| (e.from, e.to, e.cost))),
        )
    }

    /// The least cost from a start to a goal.
    pub fn compute_min_cost(&self, starts: &[u32]) -> Option<u64> {
        let costs = self.compute_costs_from(starts);
        self.goals.iter().filter_map(|&goal| costs[goal as usize]).min()
    }

    /// Asserts that a path follows edges from one of `starts`, and returns its cost.
    #[track_caller]
    pub fn validate_path(&self, starts: &[u32], states: &[u32], moves: &[usize]) -> u64 {
        assert!(starts.contains(&states[0]) && states.len() == moves.len() + 1);
        for (step, &edge) in states.array_windows().zip(moves) {
            assert_eq!(*step, [self.edges[edge].from, self.edges[edge].to]);
        }
        moves.iter().map(|&edge| self.edges[edge].cost).sum()
    }

    /// Asserts that a solution is valid and has its reported cost, and returns that cost.
    #[track_caller]
    pub fn validate_cost<C: Scaled>(
        &self,
        starts: &[u32],
        found: &(Solution<u32, usize>, C),
    ) -> u64 {
        let (solution, cost) = found;
        assert!(self.goals.contains(solution.end()));
        assert_eq!(
            self.validate_path(starts, solution.states(), solution.moves()),
            cost.to_units()
        );
        cost.to_units()
    }

    /// The least total `weight` from each node to a goal.
    pub fn compute_goal_distances(&self, weight: impl Fn(&Edge) -> u64) -> Vec<Option<u64>> {
        self.run_bellman_ford(
            &self.goals,
            &Vec::from_iter(self.edges.iter().map(|e| (e.to, e.from, weight(e)))),
        )
    }

    /// Asserts that a solution is valid, and returns its number of moves.
    pub fn validate_length(
        &self,
        starts: &[u32],
        found: Option<Solution<u32, usize>>,
    ) -> Option<u64> {
        let solution = found?;
        assert!(self.goals.contains(solution.end()));
        self.validate_path(starts, solution.states(), solution.moves());
        Some(solution.moves().len() as u64)
    }
}

impl<const TWO_WAY: bool> SearchProblem for Graph<TWO_WAY> {
    type State = u32;
    type Move = usize;
    const REVERSIBLE: bool = TWO_WAY;

    fn successors(&self, &node: &u32, mut emit: impl FnMut(usize, u32)) {
        let leaving = self.edges.iter().enumerate().filter(|(_, edge)| edge.from == node);
        leaving.for_each(|(index, edge)| emit(index, edge.to));
    }

    fn predecessors(&self, &node: &u32, mut emit: impl FnMut(u32)) {
        if TWO_WAY {
            return self.successors(&node, |_, next| emit(next));
        }
        self.edges.iter().filter(|edge| edge.to == node).for_each(|edge| emit(edge.from));
    }

    fn is_goal(&self, node: &u32) -> bool {
        self.goals.contains(node)
    }
}

impl<const TWO_WAY: bool> Weighted for Graph<TWO_WAY> {
    type Cost = u64;

    fn cost(&self, _: &u32, &edge: &usize, _: &u32) -> u64 {
        self.edges[edge].cost
    }
}

impl<const TWO_WAY: bool> KnownGoals for Graph<TWO_WAY> {
    fn goals(&self) -> impl IntoIterator<Item = u32> {
        self.goals.clone()
    }
}

/// Two ranks in three are gaps.
impl<const TWO_WAY: bool> Ranked for Graph<TWO_WAY> {
    fn rank_count(&self) -> u64 {
        u64::from(self.nodes) * 3
    }

    fn rank(&self, &node: &u32) -> u64 {
        u64::from(node) * 3 + 2
    }

    fn unrank(&self, rank: u64) -> u32 {
        assert_eq!(rank % 3, 2, "a gap was unranked");
        (rank / 3) as u32
    }
}

/// The numbers below a bound, each next to its neighbours, with the last as the goal.
#[derive(Clone, Copy, Debug)]
pub struct Line(pub u64);

impl SearchProblem for Line {
    type State = u64;
    type Move = ();
    const REVERSIBLE: bool = true;

    fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64)) {
        [n.wrapping_sub(1), n + 1].into_iter().filter(|&n| n < self.0).for_each(|n| emit((), n));
    }

    fn is_goal(&self, &n: &u64) -> bool {
        n + 1 == self.0
    }
}

impl Weighted for Line {
    type Cost = u64;

    fn cost(&self, _: &u64, (): &(), _: &u64) -> u64 {
        1
    }
}

impl KnownGoals for Line {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.0 - 1]
    }
}

impl Ranked for Line {
    const GAPLESS: bool = true;

    fn rank_count(&self) -> u64 {
        self.0
    }

    fn rank(&self, &n: &u64) -> u64 {
        n
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}
