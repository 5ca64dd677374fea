//! The header of a saved table. Every number is little-endian.

use std::format;
use std::io::Read;
use std::vec::Vec;

use super::error::StoreError;
use crate::context::MemoryBudget;
use crate::memory::Buffer;
use crate::rank_array::Width;

const MAGIC: [u8; 8] = *b"SWALKTBL";
const VERSION: u32 = 1;
const FIXED_BYTES: usize = 40;
pub const CHECKSUM_BYTES: usize = 4;

pub struct Header {
    pub width: Width,
    pub rank_count: u64,
    pub key: Vec<u8>,
    pub layer_sizes: Buffer<u64>,
    pub cell_bytes: u64,
    /// Of the bytes read so far.
    pub checksum: crc32fast::Hasher,
}

pub fn encode(key: &str, width: Width, rank_count: u64, layer_sizes: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::from(MAGIC);
    bytes.extend([VERSION, width.bits()].into_iter().flat_map(u32::to_le_bytes));
    let counts = [rank_count, layer_sizes.len() as u64, key.len() as u64];
    bytes.extend(counts.iter().chain(layer_sizes).flat_map(|count| count.to_le_bytes()));
    bytes.extend(key.as_bytes());
    bytes
}

impl Header {
    /// Reads from the start of a table of `length` bytes. It allocates only what that length holds.
    pub fn read(source: &mut impl Read, length: u64) -> Result<Self, StoreError> {
        let mut fixed = [0; FIXED_BYTES];
        let min_length = FIXED_BYTES + CHECKSUM_BYTES;
        if length < min_length as u64 {
            return Err(StoreError::Damaged(format!(
                "file length is {length} bytes, expected at least {min_length}"
            )));
        }
        source.read_exact(&mut fixed)?;
        if !fixed.starts_with(&MAGIC) {
            return Err(StoreError::Damaged(format!(
                "magic number is \"{}\", expected \"{}\"",
                fixed[..MAGIC.len()].escape_ascii(),
                MAGIC.escape_ascii()
            )));
        }
        let [version, bits] = [2, 3].map(|index| u32::from_le_bytes(fixed.as_chunks().0[index]));
        let [rank_count, layers, key_bytes] =
            [2, 3, 4].map(|index| u64::from_le_bytes(fixed.as_chunks().0[index]));
        if version > VERSION {
            return Err(StoreError::NewerVersion(version));
        }
        if version < VERSION {
            return Err(StoreError::Damaged(format!(
                "format version is {version}, expected {VERSION}"
            )));
        }
        let width = Width::with_bits(bits).ok_or_else(|| {
            StoreError::Damaged(format!("entry width is {bits} bits, expected 2, 8, 16, 32 or 64"))
        })?;
        let words = u128::from(width.words(rank_count)) + u128::from(layers);
        let expected = (FIXED_BYTES + CHECKSUM_BYTES) as u128 + 8 * words + u128::from(key_bytes);
        if expected != length.into() {
            return Err(StoreError::Damaged(format!(
                "file length is {length} bytes, expected {expected}"
            )));
        }

        let budget = MemoryBudget::new(u64::MAX);
        let mut rest = Buffer::<u8>::zeroed(8 * layers + key_bytes, &budget)?;
        source.read_exact(&mut rest)?;
        let (sizes, key) = rest.split_at(8 * layers as usize);
        let mut layer_sizes = Buffer::new();
        layer_sizes.reserve(layers as usize, &budget)?;
        layer_sizes.appender().extend(sizes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&fixed);
        checksum.update(&rest);
        let cell_bytes = 8 * width.words(rank_count);
        Ok(Self { width, rank_count, key: key.to_vec(), layer_sizes, cell_bytes, checksum })
    }
}
