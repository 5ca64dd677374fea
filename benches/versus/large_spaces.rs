//! Bidirectional A* and fingerprints against this library's plain searches, and landmarks against the peer.

use std::collections::BTreeSet;

use fastrand::Rng;
use pathfinding::prelude as peer;
use statewalk::{
    Fingerprinted, Landmarks, Ranked, Search, SearchProblem, from_fn, from_weighted_fn,
};

use crate::case::{Case, length, shared};
use crate::closures::{cost, expect_finished};
use crate::everyday::{Map, Pos};
use crate::hand_written::create_case;
use crate::puzzles::pancakes::{Pancakes, Stack};
use crate::workloads::Class::LargeSpaces;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("astar_bidirectional against astar, 10 pancakes", LargeSpaces, || compare_on_pancakes(10)),
    ("astar_bidirectional against astar, 14 pancakes", LargeSpaces, || compare_on_pancakes(14)),
    ("Landmarks against the peer's astar, 50² terrain", LargeSpaces, || {
        compare_landmarks(50, 300)
    }),
    ("Landmarks against the peer's astar, 500² terrain", LargeSpaces, || {
        compare_landmarks(500, 20)
    }),
    ("Fingerprinted against Hashed, commit of 4", LargeSpaces, || compare_on_commit(4)),
    ("Fingerprinted against Hashed, commit of 7", LargeSpaces, || compare_on_commit(7)),
];

/// GAP-2: the adjacent pancakes that are not adjacent in `target`, ignoring the two smallest.
fn create_gap_heuristic(count: u32, target: Stack) -> impl Fn(&Stack) -> u64 {
    let get_pancake = |stack: Stack, index: u32| (stack >> (4 * index) & 15) as usize;
    // The last row is for the plate. Pancakes are numbered from the largest.
    let mut is_gap = [[false; 16]; 17];
    for below in (0..count as usize - 2).chain([16]) {
        is_gap[below][..count as usize - 2].fill(true);
    }
    is_gap[16][get_pancake(target, 0)] = false;
    for index in 1..count {
        let [below, above] = [index - 1, index].map(|index| get_pancake(target, index));
        is_gap[below][above] = false;
        is_gap[above][below] = false;
    }
    move |&stack| {
        let pancakes = (0..count).map(|index| get_pancake(stack, index));
        pancakes
            .fold((16, 0), |(below, sum), above| (above, sum + u64::from(is_gap[below][above])))
            .1
    }
}

fn compare_on_pancakes(count: u32) -> Case {
    let pancakes = shared(Pancakes::new(count));
    let mut rng = Rng::with_seed(1);
    let stacks = shared(Vec::from_fn(30, |_| pancakes.unrank(rng.u64(..pancakes.rank_count()))));
    let to_goal = shared(create_gap_heuristic(count, pancakes.sorted()));
    let solve_forward =
        move |&start| expect_finished(statewalk::astar(pancakes.unit_cost(), start, to_goal));
    let solve_both_ways = move |&start| {
        let from_start = create_gap_heuristic(count, start);
        expect_finished(statewalk::astar_bidirectional(
            pancakes.unit_cost(),
            start,
            to_goal,
            from_start,
        ))
    };
    create_case(
        move || stacks.iter().filter_map(solve_forward).map(|found| found.1).sum(),
        move || stacks.iter().filter_map(solve_both_ways).map(|found| found.1).sum(),
    )
}

/// The peer has the Manhattan distance. The time of the build is not included.
fn compare_landmarks(side: usize, query_count: usize) -> Case {
    let map = Map::random(side, 20);
    let moves = |&cell: &Pos| map.list_edges(cell);
    let queries = shared(map.generate_queries(query_count));
    let landmarks = expect_finished(Landmarks::build(from_weighted_fn(moves), queries[0][0], 16));
    let solve_by_peer = move |[start, goal]: &[Pos; 2]| {
        cost(peer::astar(start, moves, |cell| cell.manhattan_distance(goal), |cell| cell == goal))
    };
    let solve = move |&[start, goal]: &[Pos; 2]| {
        cost(expect_finished(statewalk::astar(
            from_weighted_fn(moves).with_goal(goal),
            start,
            landmarks.heuristic_to(&goal),
        )))
    };
    create_case(
        move || queries.iter().map(solve_by_peer).sum(),
        move || queries.iter().map(&solve).sum(),
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    Working,
    Prepared,
    Committed,
    Aborted,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Message {
    Prepared(usize),
    Commit,
    Abort,
}

/// A state of the two-phase commit protocol (Gray and Lamport, 2006).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Commit {
    participants: Vec<Phase>,
    coordinator: Phase,
    votes: Vec<bool>,
    messages: BTreeSet<Message>,
}

impl Commit {
    pub fn new(count: usize) -> Self {
        let participants = vec![Phase::Working; count];
        Self {
            participants,
            coordinator: Phase::Working,
            votes: vec![false; count],
            messages: BTreeSet::new(),
        }
    }

    pub fn list_successors(&self) -> Vec<Self> {
        let mut successors = Vec::new();
        let mut add_if = |is_enabled: bool, change: &dyn Fn(&mut Self)| {
            if is_enabled {
                change(successors.push_mut(self.clone()));
            }
        };
        let is_undecided = self.coordinator == Phase::Working;
        let has_all_votes = self.votes.iter().all(|&vote| vote);
        for (phase, message) in
            [(Phase::Committed, Message::Commit), (Phase::Aborted, Message::Abort)]
        {
            add_if(is_undecided && (has_all_votes || phase == Phase::Aborted), &|next| {
                next.coordinator = phase;
                next.messages.insert(message);
            });
            for index in 0..self.votes.len() {
                add_if(self.messages.contains(&message), &|next| next.participants[index] = phase);
            }
        }
        for (index, &phase) in self.participants.iter().enumerate() {
            add_if(is_undecided && self.messages.contains(&Message::Prepared(index)), &|next| {
                next.votes[index] = true
            });
            add_if(phase == Phase::Working, &|next| next.participants[index] = Phase::Aborted);
            add_if(phase == Phase::Working, &|next| {
                next.participants[index] = Phase::Prepared;
                next.messages.insert(Message::Prepared(index));
            });
        }
        successors
    }

    pub fn is_inconsistent(&self) -> bool {
        self.participants.contains(&Phase::Committed) && self.participants.contains(&Phase::Aborted)
    }
}

fn compare_on_commit(count: usize) -> Case {
    let protocol = from_fn(Commit::list_successors).with_goal_test(Commit::is_inconsistent);
    let mut search = Search::with_backend(Fingerprinted::new());
    // The number of reachable states is 6ⁿ + 4ⁿ + 2ⁿ.
    let states = [6u64, 4, 2].map(|base| base.pow(count as u32)).iter().sum();
    let case = create_case(
        move || states + length(statewalk::bfs(protocol, Commit::new(count))),
        move || length(search.bfs(protocol, Commit::new(count))) + search.stats().states,
    );
    Case { states, ..case }
}
