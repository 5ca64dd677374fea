//! Helpers that save goal tables and open them again.

use statewalk::{Dense, GoalTable, KnownGoals, Ranked, Search, StoreError, TwoBit};

pub fn serialize_dense_table<P: Ranked + KnownGoals>(problem: P) -> Vec<u8> {
    let table = Search::with_backend(Dense::new()).exhaustive_from_goal(problem);
    let mut bytes = vec![];
    table.unwrap().write_to("key", &mut bytes).unwrap();
    bytes
}

/// Whether the tables of `saved`, from both backends, open for `opened`.
pub fn try_open_tables<P: Ranked + KnownGoals>(saved: P, opened: P) -> [bool; 2] {
    let mut two_bit = vec![];
    let table = Search::with_backend(TwoBit::new()).exhaustive_from_goal(&saved).unwrap();
    table.write_to("key", &mut two_bit).unwrap();
    [serialize_dense_table(&saved), two_bit].map(|bytes| {
        match GoalTable::from_bytes(&opened, "key", bytes) {
            Err(StoreError::OtherProblem) => false,
            table => table.map(|_| true).unwrap(),
        }
    })
}
