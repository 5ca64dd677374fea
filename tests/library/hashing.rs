//! Distinct states get distinct hashes, whatever the layout of their fields.

use std::cell::Cell;
use std::hash::{Hash, Hasher, RandomState};

use statewalk::{Hashed, Search, from_fn};

thread_local! {
    static COMPARISON_COUNT: Cell<u64> = const { Cell::new(0) };
}

/// A state that counts its comparisons.
#[derive(Clone, Eq)]
struct Counted<T>(T);

impl<T: PartialEq> PartialEq for Counted<T> {
    fn eq(&self, other: &Self) -> bool {
        COMPARISON_COUNT.set(COMPARISON_COUNT.get() + 1);
        self.0 == other.0
    }
}

impl<T: Hash> Hash for Counted<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[track_caller]
fn assert_few_collisions<T: Clone + Eq + Hash>(values: Vec<T>) {
    let state_count = values.len() as u64;
    let star = from_fn(|state: &Counted<Option<T>>| {
        let leaf_count = if state.0.is_none() { values.len() } else { 0 };
        values[..leaf_count].iter().map(|value| Counted(Some(value.clone())))
    });
    COMPARISON_COUNT.set(0);
    let mut seeded = Search::with_backend(Hashed::with_hasher(RandomState::new()));
    assert_eq!(seeded.bfs_all(star, Counted(None)).unwrap().len(), state_count + 1);
    assert_eq!(Search::new().bfs_all(star, Counted(None)).unwrap().len(), state_count + 1);
    assert!(COMPARISON_COUNT.get() < 10 * state_count, "{}", COMPARISON_COUNT.get());
}

#[test]
fn adjacent_strings_do_not_collide() {
    let text = "the quick brown fox jumps over the lazy dog";
    let cuts = (0..text.len()).flat_map(|end| (0..=end).map(move |start| (start, end)));
    let split = |(start, end): (usize, usize)| [&text[..start], &text[start..end], &text[end..]];
    assert_few_collisions(cuts.map(split).collect());
}

#[test]
fn narrow_tags_between_wide_fields_do_not_collide() {
    /// Each element is hashed as a one-byte tag, followed by a word if the tag is 1.
    #[derive(Clone, PartialEq, Eq)]
    struct Tagged([bool; 10]);

    impl Hash for Tagged {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            for &is_present in &self.0 {
                hasher.write_u8(is_present.into());
                if is_present {
                    hasher.write_u64(7);
                }
            }
        }
    }

    let to_state = |bits: u32| Tagged(std::array::from_fn(|index| bits >> index & 1 == 1));
    assert_few_collisions((0..1024).map(to_state).collect());
}
