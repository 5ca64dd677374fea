//! The most valuable load that fits a knapsack, by `maximize` with a dominance rule.

use statewalk::{Error, SearchProblem, from_moves_fn, maximize};

/// The name, the weight and the value of each item.
const ITEMS: [(&str, u32, u32); 6] = [
    ("tent", 11, 20),
    ("stove", 7, 10),
    ("camera", 5, 11),
    ("rope", 4, 5),
    ("map", 1, 6),
    ("water", 9, 17),
];
const CAPACITY: u32 = 22;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Load {
    /// The next item to decide on.
    index: usize,
    free_weight: u32,
}

fn main() -> Result<(), Error> {
    // A move says whether the next item is taken.
    let choices = from_moves_fn(|&Load { index, free_weight }: &Load| {
        let weights = ITEMS.get(index).map(|item| [(false, 0), (true, item.1)]);
        weights.into_iter().flatten().filter_map(move |(is_taken, weight)| {
            Some((
                is_taken,
                Load { index: index + 1, free_weight: free_weight.checked_sub(weight)? },
            ))
        })
    });
    let problem = choices
        .with_cost(|load, &is_taken, _| if is_taken { ITEMS[load.index].2 } else { 0 })
        .with_goal_test(|load| load.index == ITEMS.len())
        // With the same items left, more free weight is never worse.
        .with_dominance(|load| load.index, |a, b| a.free_weight >= b.free_weight);
    // No load can gain more than all the remaining items.
    let upper_bound = |load: &Load| ITEMS[load.index..].iter().map(|item| item.2).sum();

    let start = Load { index: 0, free_weight: CAPACITY };
    let best = maximize(problem, start, upper_bound)?.expect("the empty load fits");
    let taken = ITEMS.iter().zip(best.solution.moves()).filter(|(_, is_taken)| **is_taken);
    let names = Vec::from_iter(taken.map(|(item, _)| item.0));
    println!("{names:?} is worth {}; optimal: {}", best.value, best.is_optimal);
    Ok(())
}
