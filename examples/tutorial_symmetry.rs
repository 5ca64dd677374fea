//! The Towers of Hanoi with four pegs. The two auxiliary pegs are interchangeable, so a search up
//! to symmetry visits about half of the states.

use statewalk::{Error, Search, SearchProblem, check, from_moves_fn};

const DISCS: usize = 8;

/// The peg of each disc, smallest disc first. The discs start on peg 0 and must reach peg 3.
type Pegs = [u8; DISCS];

fn list_moves(pegs: &Pegs) -> Vec<((u8, u8), Pegs)> {
    let top_disc = |peg: u8| pegs.iter().position(|&disc_peg| disc_peg == peg).unwrap_or(DISCS);
    let pairs = (0..4).flat_map(|from| (0..4).map(move |to| (from, to)));
    let apply_move = |(from, to)| {
        let mut next = *pegs;
        next[top_disc(from)] = to;
        ((from, to), next)
    };
    pairs.filter(|&(from, to)| top_disc(from) < top_disc(to)).map(apply_move).collect()
}

/// Returns the smaller of a state and its mirror image, in which pegs 1 and 2 are swapped.
fn representative(pegs: &Pegs) -> Pegs {
    pegs.map(|peg| [0, 2, 1, 3][usize::from(peg)]).min(*pegs)
}

fn main() -> Result<(), Error> {
    let hanoi = from_moves_fn(list_moves).reversible().with_goal([3; DISCS]);
    let reduced = hanoi.up_to_symmetry(representative);
    // The check fails if mirror images have different moves, or if only one of them is a goal.
    check(reduced, [0; DISCS])?;

    let mut search = Search::new();
    search.bfs(hanoi, [0; DISCS])?;
    let full_state_count = search.stats().states;
    let solution = search.bfs(reduced, [0; DISCS])?.expect("the goal is reachable");
    println!(
        "{} moves, from {} states instead of {full_state_count}",
        solution.moves().len(),
        search.stats().states
    );
    // The solution's moves apply to the actual states, not to their representatives.
    println!("{:?}", solution.moves());
    Ok(())
}
