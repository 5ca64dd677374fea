//! An id offset wraps only after millions of states, too many for a test through `Search`.

use alloc::vec::Vec;

use super::dense::MAX_ID_OFFSET;
use super::{Dense, Hashed, IdTable, StateTable};
use crate::context::MemoryBudget;
use crate::indexing::StateKeys;
use crate::problem::{Ranked, SearchProblem, from_fn};

fn create_problem() -> impl Ranked<State = u64> {
    from_fn(|_: &u64| []).with_ranks(200, |&number| number, |rank| rank)
}

/// Inserts the last of `states`, which must be new.
fn insert_last<P: Ranked<State = u64>, B: StateKeys<P>>(
    table: &mut IdTable<B>,
    problem: &P,
    states: &[u64],
) {
    let budget = MemoryBudget::new(u64::MAX);
    let (state, earlier) = states.split_last().unwrap();
    while B::try_reserve(table, states.len(), earlier, &[], &budget).unwrap() < states.len() {}
    let key = table.backend.compute_key(problem, state);
    assert!(B::find_or_insert(table, key, state, earlier).unwrap().is_new);
}

fn find_id<P: Ranked<State = u64>, B: StateKeys<P>>(
    table: &IdTable<B>,
    problem: &P,
    state: u64,
    states: &[u64],
) -> Option<u32> {
    B::find_id(table, table.backend.compute_key(problem, &state), &state, states).unwrap()
}

/// Inserts 7 and 8, removes the 7, and then clears the table.
fn assert_renumbering<P: Ranked<State = u64>, B: StateKeys<P>>(
    table: &mut IdTable<B>,
    problem: &P,
) {
    insert_last(table, problem, &[7]);
    insert_last(table, problem, &[7, 8]);
    B::renumber(table, 1, &[8]).unwrap();
    assert_eq!([7, 8].map(|state| find_id(table, problem, state, &[8])), [None, Some(0)]);
    table.id_bound = 1;
    B::clear(table, 200, &MemoryBudget::new(u64::MAX)).unwrap();
    assert_eq!(find_id(table, problem, 8, &[8]), None);
}

#[test]
fn rank_index_survives_an_offset_reset() {
    for id_offset in [MAX_ID_OFFSET - 1, MAX_ID_OFFSET] {
        let problem = create_problem();
        let mut table = IdTable::new(Dense);
        <Dense as StateTable<u64>>::clear(&mut table, 200, &MemoryBudget::new(u64::MAX)).unwrap();
        table.rank_index.id_offset = id_offset;
        assert_renumbering(&mut table, &problem);
        assert!(table.rank_index.id_offset <= 2);
    }
}

/// A window of three ids slides past the last id that a slot can encode.
#[test]
fn hash_index_survives_an_offset_reset() {
    let problem = create_problem();
    let mut table = IdTable::new(Hashed::new());
    assert_renumbering(&mut table, &problem);
    let late_offset = (u32::MAX >> table.hash_index.layout.tag_bits) - 20;
    table.hash_index.layout.id_offset = late_offset;
    let states = Vec::from_iter(100..140);
    for id in 0..states.len() {
        let first_id = id.saturating_sub(2);
        table.hash_index.evict_below(first_id);
        insert_last(&mut table, &problem, &states[..=id]);
        for (other_id, &state) in states.iter().enumerate() {
            let expected = (first_id..=id).contains(&other_id).then_some(other_id as u32);
            assert_eq!(find_id(&table, &problem, state, &states), expected);
        }
    }
    assert_ne!(table.hash_index.layout.id_offset, late_offset);
}
