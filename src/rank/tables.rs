//! Lookup tables that process several positions of a permutation at once. Values are packed four
//! bits each, with the first in the lowest bits.

/// The rank of any four values by their relative order. Of two equal values the earlier counts as
/// the smaller, so arbitrary bits after the last position do not affect the relative order of the
/// others.
pub static RANK_OF_FOUR: [u8; 1 << 16] = {
    let mut table = [0; 1 << 16];
    let mut prefix = 0;
    while prefix < table.len() {
        let a = prefix & 15;
        let b = prefix >> 4 & 15;
        let c = prefix >> 8 & 15;
        let d = prefix >> 12;
        let first = (b < a) as u8 + (c < a) as u8 + (d < a) as u8;
        table[prefix] = first * 6 + ((c < b) as u8 + (d < b) as u8) * 2 + (d < c) as u8;
        prefix += 1;
    }
    table
};

/// Computes the contribution of the first four positions to the rank of a permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrefixRanker {
    /// A common divisor of the four weights.
    unit: u64,
    /// The four weights divided by `unit`, 16 bits each, with the first in the highest bits.
    weights: u64,
    /// The amount to subtract from the weighted sum, indexed by [`RANK_OF_FOUR`]. It counts the
    /// weight of each position once for each smaller value before that position.
    corrections: [u16; 32],
}

impl PrefixRanker {
    /// `position_weights` must belong to a ranking with `n <= 16`, and be 0 after the last
    /// position.
    pub const fn new(position_weights: &[u64; 16]) -> Self {
        let unit = if position_weights[3] == 0 { 1 } else { position_weights[3] };
        let a = position_weights[0] / unit;
        let b = position_weights[1] / unit;
        let c = position_weights[2] / unit;
        let d = position_weights[3] / unit;
        let mut corrections = [0; 32];
        let mut pattern = 0;
        while pattern < 24 {
            let prefix = PERMUTATIONS_OF_SEVEN[pattern] >> 12;
            let w = prefix & 15;
            let x = prefix >> 4 & 15;
            let y = prefix >> 8 & 15;
            let z = prefix >> 12;
            let last_smaller_count = (w < z) as u64 + (x < z) as u64 + (y < z) as u64;
            let sum =
                (w < x) as u64 * b + ((w < y) as u64 + (x < y) as u64) * c + last_smaller_count * d;
            corrections[pattern] = sum as u16;
            pattern += 1;
        }
        Self { unit, weights: a << 48 | b << 32 | c << 16 | d, corrections }
    }

    /// Returns the contribution of the four values in `prefix`. They are spread 16 bits apart, so
    /// that one multiplication computes their weighted sum.
    #[inline]
    pub fn rank(&self, prefix: u16) -> u64 {
        let pairs = u64::from(prefix) << 24 | u64::from(prefix);
        let spread_values = (pairs << 12 | pairs) & 0x000f_000f_000f_000f;
        let weighted_sum = (spread_values.wrapping_mul(self.weights) >> 48) as u16;
        let correction = self.corrections[usize::from(RANK_OF_FOUR[usize::from(prefix)] % 32)];
        u64::from(weighted_sum.wrapping_sub(correction)) * self.unit
    }
}

/// Returns a word in which nibble `i` is 1 if `i > value`, and 0 otherwise.
#[inline]
pub const fn flag_greater_values(value: u64) -> u64 {
    0x1111_1111_1111_1110 << (4 * value)
}

/// The sum of [`flag_greater_values`] for the two values packed in the index.
pub static GREATER_FLAGS_OF_PAIR: [u64; 256] = {
    let mut table = [0; 256];
    let mut pair = 0;
    while pair < 256 {
        table[pair as usize] = flag_greater_values(pair & 15) + flag_greater_values(pair >> 4);
        pair += 1;
    }
    table
};

/// The permutations of `0..7`, indexed by rank.
pub static PERMUTATIONS_OF_SEVEN: [u32; 5040] = {
    let mut table = [0; 5040];
    let mut rank = 0;
    while rank < table.len() {
        let mut values = 0;
        let mut quotient = rank as u64;
        let mut length = 1;
        while length <= 7 {
            values = prepend_value(quotient % length, values);
            quotient /= length;
            length += 1;
        }
        table[rank] = (values & 0x0fff_ffff) as u32;
        rank += 1;
    }
    table
};

/// Inserts `first` before `values`, and increments each of `values` that is at least `first`. The
/// nibbles after the last position receive arbitrary bits, which never carry into lower nibbles.
#[inline]
pub const fn prepend_value(first: u64, values: u64) -> u64 {
    const ONES: u64 = 0x1111_1111_1111_1111;
    const HIGH: u64 = ONES * 8;
    let repeated_first = first * ONES;
    let low_is_no_smaller = (values | HIGH) - (repeated_first & !HIGH);
    let is_no_smaller =
        (values & !repeated_first | !(values ^ repeated_first) & low_is_no_smaller) & HIGH;
    values.wrapping_add(is_no_smaller >> 3) << 4 | first
}
