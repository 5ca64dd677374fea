//! Estimating the heap memory that a state owns from what it feeds to `Hash`.

use core::hash::{Hash, Hasher};

/// What an allocator spends on a block besides its contents.
const BLOCK_OVERHEAD: usize = 16;
/// A node of `BTreeSet` or `BTreeMap` has this capacity, is about half full in a large tree, and has
/// a header.
const TREE_NODE_CAPACITY: usize = 11;
const TREE_NODE_MEAN_LEN: usize = 6;
const TREE_NODE_HEADER: usize = 16;
/// A tree is recognized if its elements have at most this many integer fields.
const MAX_FIELD_COUNT: usize = 4;
/// The order of this many elements decides whether a sequence is a tree.
const MAX_COMPARED_ELEMENTS: usize = 16;

pub fn estimate_from_hash(state: &impl Hash) -> usize {
    let mut recorder =
        Recorder { bytes: BLOCK_OVERHEAD, slice_end: None, integers: smallvec::SmallVec::new() };
    state.hash(&mut recorder);
    recorder.bytes + estimate_tree_overhead(&recorder.integers)
}

#[derive(Clone, Copy)]
struct Integer {
    value: u64,
    bytes: u8,
}

impl Integer {
    fn to_signed(self) -> i64 {
        let shift = 64 - 8 * self.bytes.min(8);
        (self.value << shift) as i64 >> shift
    }
}

/// The bytes that B-trees take beyond their elements. A tree is hashed as its length, followed by
/// that many elements in ascending order, one integer at a time.
fn estimate_tree_overhead(mut integers: &[Integer]) -> usize {
    let mut overhead = 0;
    while let Some(len) = integers.split_off_first() {
        let len = usize::try_from(len.value)
            .ok()
            .filter(|&n| n > 0 && len.bytes as usize == size_of::<usize>());
        let Some(len) = len else { continue };
        let mut layouts = (1..=MAX_FIELD_COUNT).filter_map(|field_count| {
            Some((field_count, integers.get(..len.checked_mul(field_count)?)?))
        });
        let Some((field_count, fields)) =
            layouts.find(|&(count, fields)| is_ascending(fields, count))
        else {
            continue;
        };
        let element_bytes: usize =
            fields[..field_count].iter().map(|field| field.bytes as usize).sum();
        let node_count =
            if len <= TREE_NODE_CAPACITY { 1 } else { len.div_ceil(TREE_NODE_MEAN_LEN) };
        let node_bytes = TREE_NODE_CAPACITY * element_bytes + TREE_NODE_HEADER + BLOCK_OVERHEAD;
        // One block and the length have been counted already.
        overhead +=
            node_count * node_bytes - len * element_bytes - BLOCK_OVERHEAD - size_of::<usize>();
        integers = &integers[fields.len()..];
    }
    overhead
}

/// Whether the elements, of `field_count` integers each, ascend as signed or as unsigned tuples.
fn is_ascending(fields: &[Integer], field_count: usize) -> bool {
    let ascends_by = |get_key: fn(&Integer) -> i128| {
        let elements = fields.chunks(field_count).take(MAX_COMPARED_ELEMENTS);
        elements.is_sorted_by(|a, b| a.iter().map(get_key).lt(b.iter().map(get_key)))
    };
    ascends_by(|field| field.value.into()) || ascends_by(|field| field.to_signed().into())
}

struct Recorder {
    bytes: usize,
    /// The address after the last slice.
    slice_end: Option<usize>,
    integers: smallvec::SmallVec<Integer, 64>,
}

impl Recorder {
    #[inline]
    fn record(&mut self, value: u64, bytes: usize) {
        self.bytes += bytes;
        self.integers.push(Integer { value, bytes: bytes as u8 });
    }
}

/// Integers are hashed from copies, whose addresses say nothing.
macro_rules! record_integers {
    ($($write:ident($integer:ty)),*) => {$(
        #[inline]
        fn $write(&mut self, value: $integer) {
            self.record(value as u64, size_of::<$integer>());
        }
    )*};
}

impl Hasher for Recorder {
    /// The rows of a `Vec<Vec<_>>` lie apart, and each has a header and a block of its own.
    /// Those of a `Vec<[_; N]>` hash alike, but are contiguous.
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let start = bytes.as_ptr().addr();
        let last_end = self.slice_end.replace(start + bytes.len());
        let is_apart = last_end.is_some_and(|end| start.wrapping_sub(end) >= size_of::<usize>());
        self.bytes +=
            bytes.len() + if is_apart { 3 * size_of::<usize>() + BLOCK_OVERHEAD } else { 0 };
        // The preceding length is this slice's, and so no tree's.
        if self.integers.last().is_some_and(|last| last.bytes as usize == size_of::<usize>()) {
            self.integers.pop();
        }
    }

    // The signed integers go through these.
    record_integers!(write_u8(u8), write_u16(u16), write_u32(u32));
    record_integers!(write_u64(u64), write_u128(u128), write_usize(usize));

    /// An enum's discriminant is hashed as an `isize`, and mostly stored in a byte.
    #[inline]
    fn write_isize(&mut self, value: isize) {
        self.record(value as u64, 1);
    }

    fn finish(&self) -> u64 {
        0
    }
}
