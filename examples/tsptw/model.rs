//! The travelling salesperson problem with time windows, as a search problem.

use statewalk::{SearchProblem, Weighted};

/// A set of nodes is one bit for each.
pub const MAX_NODE_COUNT: usize = 64;
/// Times are integers, in millionths of the input's unit.
pub const TIME_SCALE: f64 = 1e6;

/// Node 0 is the depot. A vehicle that arrives before a node's earliest time waits at no cost.
pub struct Tsptw {
    travel_times: Vec<Vec<i64>>,
    /// The earliest and the latest arrival at each node.
    windows: Vec<[i64; 2]>,
    /// From each node to each other, the latest departure that can arrive in time by any route.
    latest_departures: Vec<Vec<i64>>,
    /// The cheapest edge into each node, and the cheapest out of it.
    cheapest_edges: Vec<[i64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tour {
    unvisited: u64,
    time: i64,
    node: u8,
}

impl Tour {
    pub fn key(&self) -> (u64, u8) {
        (self.unvisited, self.node)
    }

    /// Of two tours with the same key, the earlier can do all that the later can.
    pub fn dominates(&self, other: &Self) -> bool {
        self.time <= other.time
    }
}

fn list_nodes(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let node = set.lowest_one()?;
        set &= set - 1;
        Some(node as usize)
    })
}

impl Tsptw {
    pub fn new(travel_times: Vec<Vec<i64>>, windows: Vec<[i64; 2]>) -> Self {
        let count = windows.len();
        let mut least = travel_times.clone();
        for via in 0..count {
            for (from, to) in (0..count * count).map(|pair| (pair / count, pair % count)) {
                least[from][to] = least[from][to].min(least[from][via] + least[via][to]);
            }
        }
        let latest_departures =
            Vec::from_fn(count, |from| Vec::from_fn(count, |to| windows[to][1] - least[from][to]));
        let cheapest_edges = Vec::from_fn(count, |node| {
            let others = (0..count).filter(move |&other| other != node);
            let incoming = others.clone().map(|from| travel_times[from][node]).min();
            let outgoing = others.map(|to| travel_times[node][to]).min();
            [incoming.unwrap_or(0), outgoing.unwrap_or(0)]
        });
        Self { travel_times, windows, latest_departures, cheapest_edges }
    }

    pub fn start(&self) -> Tour {
        let unvisited = u64::MAX >> (MAX_NODE_COUNT - self.windows.len()) & !1;
        Tour { unvisited, time: self.windows[0][0], node: 0 }
    }

    /// The rest of a tour enters each unvisited node and the depot, and leaves each of those nodes and
    /// the current one.
    pub fn compute_lower_bound(&self, tour: &Tour) -> i64 {
        if self.is_goal(tour) {
            return 0;
        }
        let ends = [self.cheapest_edges[0][0], self.cheapest_edges[usize::from(tour.node)][1]];
        let [incoming, outgoing] = list_nodes(tour.unvisited).fold(ends, |sums, node| {
            [sums[0] + self.cheapest_edges[node][0], sums[1] + self.cheapest_edges[node][1]]
        });
        incoming.max(outgoing)
    }
}

impl SearchProblem for Tsptw {
    type State = Tour;
    /// The next node.
    type Move = u8;

    #[inline]
    fn successors(&self, tour: &Tour, mut emit: impl FnMut(u8, Tour)) {
        let travel_times = &self.travel_times[usize::from(tour.node)];
        let targets = if tour.unvisited == 0 { u64::from(tour.node != 0) } else { tour.unvisited };
        for node in list_nodes(targets) {
            let [earliest, latest] = self.windows[node];
            let time = earliest.max(tour.time + travel_times[node]);
            let unvisited = tour.unvisited & !(1 << node);
            let departures = &self.latest_departures[node];
            if time <= latest && list_nodes(unvisited).all(|other| time <= departures[other]) {
                emit(node as u8, Tour { unvisited, time, node: node as u8 });
            }
        }
    }

    fn is_goal(&self, tour: &Tour) -> bool {
        tour.unvisited == 0 && tour.node == 0
    }
}

impl Weighted for Tsptw {
    type Cost = i64;

    #[inline]
    fn cost(&self, from: &Tour, &node: &u8, _: &Tour) -> i64 {
        self.travel_times[usize::from(from.node)][usize::from(node)]
    }
}
