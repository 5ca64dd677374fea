//! Hashing a state to 32 well-mixed bits.

use core::hash::{BuildHasher, Hash, Hasher};

/// The last multiplication spreads any hasher's bits into the high ones, which are kept.
#[inline(always)]
pub fn short_hash(hasher: &impl BuildHasher, state: &impl Hash) -> u32 {
    let mut packer = Packer { hasher: hasher.build_hasher(), word: 0, bits: 0 };
    state.hash(&mut packer);
    packer.flush();
    (packer.hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// Packs adjacent small fields into words, since each write to a hasher waits for the one before
/// (benchmark row "bfs, `Vec`s of 100 pairs").
///
/// The fields reach the hasher in their original order, and a partial word is padded at its end.
/// States that feed `Hash` different sequences therefore feed the hasher different sequences.
struct Packer<H> {
    hasher: H,
    word: u64,
    bits: u32,
}

impl<H: Hasher> Packer<H> {
    /// Writes the pending small fields, if there are any.
    #[inline]
    fn flush(&mut self) {
        if self.bits > 0 {
            self.write_folded(self.word);
            self.word = 0;
            self.bits = 0;
        }
    }

    /// A multiplying hasher carries bits only upward, so words that differ only at the top, as
    /// round floats do, would often collide. Folding the high half into the low one prevents that.
    #[inline]
    fn write_folded(&mut self, word: u64) {
        self.hasher.write_u64(word ^ word >> 32);
    }
}

macro_rules! pack {
    ($($write:ident: $type:ty),*) => {$(
        #[inline]
        fn $write(&mut self, value: $type) {
            if self.bits + <$type>::BITS > u64::BITS {
                self.flush();
            }
            self.word |= u64::from(value) << self.bits;
            self.bits += <$type>::BITS;
        }
    )*};
}

impl<H: Hasher> Hasher for Packer<H> {
    pack!(write_u8: u8, write_u16: u16, write_u32: u32);

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.flush();
        self.hasher.write(bytes);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.flush();
        self.write_folded(word);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write_u128(&mut self, words: u128) {
        self.write_u64(words as u64);
        self.write_u64((words >> 64) as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.hasher.finish() ^ self.word
    }
}
