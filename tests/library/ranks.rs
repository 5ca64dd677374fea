//! The ranking functions, compared with enumeration in order.

use fastrand::Rng;
use statewalk::rank::{Combinations, MixedRadix, Permutations};

fn list_sequences(n: u8, k: usize) -> Vec<Vec<u8>> {
    (0..k).fold(vec![vec![]], |shorter, _| {
        let extend = |start: &Vec<u8>| {
            let unused = (0..n).filter(|value| !start.contains(value));
            Vec::from_iter(unused.map(|value| [&start[..], &[value]].concat()))
        };
        shorter.iter().flat_map(extend).collect()
    })
}

fn pack_values(values: &[u8]) -> u64 {
    values.iter().rfold(0, |word, &value| word << 4 | u64::from(value))
}

#[test]
fn permutations_are_lexicographic() {
    for (n, k) in [
        (0, 0),
        (1, 1),
        (5, 0),
        (3, 3),
        (4, 4),
        (6, 6),
        (7, 6),
        (7, 7),
        (8, 8),
        (9, 4),
        (16, 3),
        (17, 3),
        (40, 2),
    ] {
        let orders = Permutations::partial(n.into(), k);
        let all = list_sequences(n, k);
        assert_eq!(orders.count(), all.len() as u64);
        for (rank, values) in (0..).zip(&all) {
            let mut unranked = vec![0; k];
            orders.unrank(rank, &mut unranked);
            assert_eq!((orders.rank(values), &unranked), (rank, values));
            if n <= 16 {
                assert_eq!(orders.rank_packed(pack_values(values)), rank);
                assert_eq!(orders.unrank_packed(rank), pack_values(values));
            }
        }
    }
}

#[test]
fn packed_ranks_of_every_shape_count_the_unused_values() {
    let mut rng = Rng::with_seed(2);
    for (n, k) in (0..=16).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        let orders = Permutations::partial(n, k);
        let mut values = Vec::from_iter(0..n as u8);
        for _ in 0..200 {
            rng.shuffle(&mut values);
            let digit = |index: usize| {
                values[index..].iter().filter(|&&v| v < values[index]).count() as u64
            };
            let rank = (0..k).fold(0, |rank, index| rank * (n - index) as u64 + digit(index));
            let unused_bits = rng.u64(..).unbounded_shl(4 * k as u32);
            assert_eq!(
                orders.rank_packed(pack_values(&values[..k]) | unused_bits),
                rank,
                "{k} of {n}"
            );
            assert_eq!(orders.unrank_packed(rank), pack_values(&values[..k]), "{k} of {n}");
        }
    }
}

#[test]
fn the_largest_permutations_keep_their_order() {
    let mut rng = Rng::with_seed(1);
    for (n, k) in [(9, 9), (12, 12), (15, 15), (16, 16), (17, 17), (20, 20), (256, 8)] {
        let orders = Permutations::partial(n, k);
        let unrank = |rank| {
            let mut values = vec![0; k];
            orders.unrank(rank, &mut values);
            assert_eq!(orders.rank(&values), rank);
            values
        };
        assert_eq!(
            unrank(orders.count() - 1),
            Vec::from_iter((0..n).rev().take(k).map(|v| v as u8))
        );
        for rank in (0..2000).map(|_| rng.u64(1..orders.count())) {
            assert!(unrank(rank - 1) < unrank(rank));
        }
    }
}

#[test]
fn combinations_are_ordered_by_mask() {
    for (n, k) in [(0, 0), (5, 0), (5, 5), (12, 5)] {
        let sets = Combinations::new(n, k as usize);
        let masks = Vec::from_iter((0..1u64 << n).filter(|mask| mask.count_ones() == k));
        assert_eq!(sets.count(), masks.len() as u64);
        for (rank, &mask) in (0..).zip(&masks) {
            assert_eq!((sets.rank(mask), sets.unrank(rank)), (rank, mask));
        }
    }
    let halves = Combinations::new(64, 32);
    assert_eq!(halves.count(), 1_832_624_140_942_590_534);
    assert_eq!(halves.unrank(halves.count() - 1), u64::MAX << 32);
    assert_eq!(halves.rank(u64::MAX << 32), halves.count() - 1);
}

#[test]
fn mixed_radix_is_division_with_remainder() {
    let mut rng = Rng::with_seed(2);
    for [a, b, c] in
        [[3, 1, 5], [1, 1, 1], [3, 5, (1 << 63) / 15], [65_535, 65_537, u64::from(u32::MAX) + 2]]
    {
        let digits = MixedRadix::new([a, b, c]);
        for rank in (0..1000).map(|_| rng.u64(..a * b * c)).chain([0, a * b * c - 1]) {
            let expected = [rank / c / b, rank / c % b, rank % c];
            assert_eq!((digits.unrank(rank), digits.rank(expected)), (expected, rank));
        }
    }
}

#[test]
#[should_panic(expected = "too many ranks")]
fn overflowing_rank_count_is_rejected() {
    let _ = Permutations::new(21);
}

/// A pair is two sets of positions on a ring of six, under its twelve rotations and reflections.
#[test]
fn class_representative_is_min_image() {
    let image = |set: u32, symmetry: usize| {
        let position = |index: usize| (if symmetry < 6 { index } else { 6 - index } + symmetry) % 6;
        (0..6).map(|index| (set >> index & 1) << position(index)).sum::<u32>()
    };
    let classes = statewalk::rank::Classes::new(12, [64, 64], image, image);
    // There are 13 bracelets of six beads in two colours.
    assert_eq!(classes.count(), 13 * 64);
    for pair in (0..64 * 64).map(|n| [n / 64, n % 64]) {
        let min_image = (0..12).map(|symmetry| pair.map(|set| image(set, symmetry))).min().unwrap();
        assert_eq!(classes.representative(pair), min_image);
        assert_eq!(classes.rank_of_class(pair), classes.rank(min_image));
        assert_eq!(classes.unrank(classes.rank(min_image)), min_image);
    }
}
