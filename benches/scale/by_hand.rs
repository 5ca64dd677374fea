//! What a specialist would write for one puzzle, with no limits, checks or reuse.

use statewalk::{Ranked, SearchProblem};

use crate::puzzles::hanoi::Hanoi;

/// The layer sizes, from sorting each layer's neighbours in memory and merging out the last two.
pub fn sorting_census<P: Ranked>(problem: &P, start: &P::State) -> Vec<u64> {
    let mut before = vec![];
    let mut layer = vec![problem.rank(start)];
    let mut sizes = vec![];
    while !layer.is_empty() {
        sizes.push(layer.len() as u64);
        let mut next = Vec::new();
        for &rank in &layer {
            problem.successors(&problem.unrank(rank), |_, state| next.push(problem.rank(&state)));
        }
        next.sort_unstable();
        next.dedup();
        for earlier in [&before, &layer] {
            let mut earlier = earlier.iter().peekable();
            next.retain(|rank| {
                while earlier.next_if(|&old| old < rank).is_some() {}
                earlier.peek() != Some(&rank)
            });
        }
        (before, layer) = (layer, next);
    }
    sizes
}

/// The layer sizes, from three bitmaps: seen, this layer and the next.
pub fn bitmap_census(hanoi: Hanoi) -> Vec<u64> {
    let words = hanoi.rank_count().div_ceil(64) as usize;
    let mut seen = vec![0u64; words];
    let mut layer = vec![0u64; words];
    let mut next = vec![0u64; words];
    (seen[0], layer[0]) = (1, 1);
    let mut sizes = vec![1];
    loop {
        for (word, bits) in (0..).zip(&mut layer) {
            while *bits != 0 {
                let state = word * 64 + u64::from(bits.trailing_zeros());
                *bits &= *bits - 1;
                hanoi.successors(&state, |(), to| {
                    let word = to as usize / 64;
                    let bit = 1 << (to % 64);
                    next[word] |= bit;
                });
            }
        }
        let mut size = 0;
        for (next, seen) in next.iter_mut().zip(&mut seen).filter(|(next, _)| **next != 0) {
            *next &= !*seen;
            *seen |= *next;
            size += u64::from(next.count_ones());
        }
        if size == 0 {
            return sizes;
        }
        sizes.push(size);
        std::mem::swap(&mut layer, &mut next);
    }
}
