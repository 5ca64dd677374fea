//! Dominance and beam search, against hand-written loops on the same successor code.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use statewalk::{SearchProblem, from_weighted_fn};

use crate::case::{Case, shared};
use crate::closures::{cost, expect_finished};
use crate::hand_written::create_case;
use crate::workloads::Class::HandWritten;
use crate::workloads::Row;

pub const ROWS: &[Row] = &[
    ("dominance, fuel-limited route, 20²", HandWritten, || compare_fuel_routes(20)),
    ("dominance, fuel-limited route, 100²", HandWritten, || compare_fuel_routes(100)),
    ("dominance, timetable of 300 stops", HandWritten, || compare_timetables(300)),
    ("dominance, timetable of 10,000 stops", HandWritten, || compare_timetables(10_000)),
    ("beam, width 100", HandWritten, || compare_beams(100)),
    ("beam, width 10,000", HandWritten, || compare_beams(10_000)),
];

/// A node, and how much of a resource has been used to reach it.
type Label = (u32, u32);

/// Label setting: a label is dominated if an earlier one at its node has used no more.
fn set_labels<I: Iterator<Item = (Label, u32)>>(
    node_count: usize,
    [start, goal]: [u32; 2],
    successors: impl Fn(&Label) -> I,
) -> Option<(Vec<Label>, u32)> {
    let mut least_used = vec![u32::MAX; node_count];
    let mut settled: Vec<(Label, u32)> = Vec::new();
    let mut queue = BinaryHeap::from([Reverse((0, 0, start, u32::MAX))]);
    while let Some(Reverse((g, used, node, parent))) = queue.pop() {
        if used >= least_used[node as usize] {
            continue;
        }
        least_used[node as usize] = used;
        settled.push(((node, used), parent));
        if node == goal {
            let ancestors =
                std::iter::successors(settled.last(), |entry| settled.get(entry.1 as usize));
            return Some((ancestors.map(|entry| entry.0).collect(), g));
        }
        for ((next, next_used), edge_cost) in successors(&(node, used)) {
            if next_used < least_used[next as usize] {
                queue.push(Reverse((g + edge_cost, next_used, next, settled.len() as u32 - 1)));
            }
        }
    }
    None
}

fn compare_label_setting<I: Iterator<Item = (Label, u32)>>(
    node_count: usize,
    queries: Vec<[u32; 2]>,
    successors: impl Fn(&Label) -> I + Copy + 'static,
) -> Case {
    let queries = shared(queries);
    let solve = move |&[start, goal]: &[u32; 2]| {
        let problem =
            from_weighted_fn(successors).with_dominance(|label| label.0, |a, b| a.1 <= b.1);
        cost(expect_finished(statewalk::dijkstra(
            problem.with_goal_test(|label| label.0 == goal),
            (start, 0),
        )))
    };
    create_case(
        move || queries.iter().map(|&query| cost(set_labels(node_count, query, successors))).sum(),
        move || queries.iter().map(solve).sum(),
    )
}

/// Each edge of a grid has a cost, and uses an unrelated amount of fuel.
fn compare_fuel_routes(side: u32) -> Case {
    let mut rng = Rng::with_seed(5);
    let node_count = side * side;
    let edges = shared(Vec::from_iter((0..node_count).map(|node| {
        let left = node.checked_sub(1).filter(|_| node % side > 0);
        let right = Some(node + 1).filter(|next| next % side > 0);
        let neighbors = [
            left,
            right,
            node.checked_sub(side),
            Some(node + side).filter(|&next| next < node_count),
        ];
        Vec::from_iter(
            neighbors.into_iter().flatten().map(|next| (next, rng.u32(1..60), rng.u32(1..20))),
        )
    })));
    let queries = (0..(400 / side).pow(2) / 8)
        .map(|_| [rng.u32(..side), node_count - 1 - rng.u32(..side)])
        .collect();
    compare_label_setting(node_count as usize, queries, move |&(node, used)| {
        let steps =
            edges[node as usize].iter().map(move |&(next, cost, fuel)| ((next, used + fuel), cost));
        steps.filter(move |((_, used), _)| *used <= 15 * side)
    })
}

/// The cheapest fare by a deadline, on lines that each depart at a fixed interval.
fn compare_timetables(stop_count: u32) -> Case {
    let mut rng = Rng::with_seed(6);
    let mut create_line =
        |_| (rng.u32(..stop_count), rng.u32(5..60), rng.u32(5..90), rng.u32(1..50));
    let lines = shared(Vec::from_fn(stop_count as usize, |_| Vec::from_fn(5, &mut create_line)));
    let queries =
        (0..100_000 / stop_count).map(|_| [rng.u32(..stop_count), rng.u32(..stop_count)]).collect();
    compare_label_setting(stop_count as usize, queries, move |&(stop, time)| {
        let rides = lines[stop as usize].iter().map(move |&(next, interval, duration, fare)| {
            ((next, time.next_multiple_of(interval) + duration), fare)
        });
        rides.filter(|((_, arrival), _)| *arrival <= 600)
    })
}

const TURN_COUNT: u32 = 60;

/// A state is a turn and a random board, with 12 moves of random cost.
fn list_turns(&(turn, board): &(u32, u64)) -> impl Iterator<Item = ((u32, u64), u32)> + use<> {
    (1..=12).map(move |mv: u64| {
        let mixed = (board ^ board >> 29).wrapping_add(mv).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((turn + 1, mixed), (mixed >> 40) as u32)
    })
}

/// Generates a whole layer, selects the best, drops duplicates, and keeps a parent for each state.
fn search_beam_by_hand(width: usize) -> u64 {
    let mut layer = vec![(0, (0, 1), 0)];
    let mut parents: Vec<Vec<u32>> = Vec::new();
    let mut successors = Vec::new();
    let mut seen = FxHashSet::default();
    for _ in 0..TURN_COUNT {
        for (index, &(g, state, _)) in (0..).zip(&layer) {
            successors.extend(list_turns(&state).map(|(next, cost)| (g + cost, next, index)));
        }
        if successors.len() > width {
            successors.select_nth_unstable_by_key(width, |successor| successor.0);
            successors.truncate(width);
        }
        seen.clear();
        layer.clear();
        layer.extend(successors.drain(..).filter(|successor| seen.insert(successor.1)));
        parents.push(layer.iter().map(|successor| successor.2).collect());
    }
    std::hint::black_box(parents);
    cost(layer.iter().map(|successor| ((), successor.0)).min())
}

fn compare_beams(width: usize) -> Case {
    let problem = from_weighted_fn(list_turns).with_goal_test(|state| state.0 == TURN_COUNT);
    create_case(
        move || search_beam_by_hand(width),
        move || cost(expect_finished(statewalk::beam(problem, (0, 1), |_| 0, width))),
    )
}
