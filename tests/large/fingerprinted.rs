//! `Fingerprinted` on structured states, where a hash that is not pseudorandom collides.

use statewalk::{Fingerprinted, Search, from_fn};

/// Counts the distributions of tokens over a ring of records, of which only the first word changes.
fn count_token_states(record_len: usize, record_count: usize, token_count: u64) -> u64 {
    let pass_token = |words: &Vec<u64>| {
        let indexes = (0..words.len()).step_by(record_len).filter(|&index| words[index] > 0);
        Vec::from_iter(indexes.map(|index| {
            let mut next = words.clone();
            next[index] -= 1;
            next[(index + record_len) % words.len()] += 1;
            next
        }))
    };
    let mut start = vec![0; record_len * record_count];
    start[0] = token_count;
    let layers = Search::with_backend(Fingerprinted::new()).layers(from_fn(pass_token), start);
    layers.into_sizes().unwrap().iter().sum()
}

/// There are C(t + r - 1, t) distributions of t tokens over r records.
#[test]
fn no_state_is_lost_at_any_record_size() {
    for record_len in [1, 2, 3, 4, 5, 6, 7, 12, 16, 32] {
        assert_eq!(count_token_states(record_len, 10, 6), 5005, "{record_len} words");
    }
    assert_eq!(count_token_states(8, 14, 9), 497_420);
}
