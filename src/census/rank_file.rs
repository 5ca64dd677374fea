//! A file of ascending ranks: blocks of varint differences, each verified before it is decoded.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::vec::Vec;

use crc32fast::Hasher;

use super::error::{CensusError, attach_path};

const BLOCK_BYTES: usize = 32 << 10;
const MAX_VARINT_BYTES: usize = 10;

/// A file, and the seed that ties its checksums to its census and its name.
#[derive(Debug)]
pub struct Name {
    pub path: PathBuf,
    pub seed: u32,
}

pub struct Writer {
    path: PathBuf,
    file: File,
    /// Of every block so far, so that none can be dropped or moved.
    checksum: Hasher,
    block: Vec<u8>,
    last: u64,
    count: u64,
}

impl Writer {
    pub fn create(Name { path, seed }: Name) -> Result<Self, CensusError> {
        let file = File::create(&path).map_err(attach_path(&path))?;
        let checksum = Hasher::new_with_initial(seed);
        Ok(Self { path, file, checksum, block: Vec::new(), last: 0, count: 0 })
    }

    #[inline]
    pub fn push(&mut self, rank: u64) -> Result<(), CensusError> {
        let mut rest = rank - core::mem::replace(&mut self.last, rank);
        while rest >= 0x80 {
            self.block.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.block.push(rest as u8);
        self.count += 1;
        if self.block.len() > BLOCK_BYTES - MAX_VARINT_BYTES { self.write_block() } else { Ok(()) }
    }

    fn write_block(&mut self) -> Result<(), CensusError> {
        self.checksum.update(&self.block);
        let header = [self.block.len() as u32, self.checksum.clone().finalize()];
        self.block.splice(..0, header.into_iter().flat_map(u32::to_le_bytes));
        self.file.write_all(&self.block).map_err(attach_path(&self.path))?;
        self.block.clear();
        Ok(())
    }

    /// Ends the file with an empty block, and returns how many ranks it holds.
    pub fn finish(mut self, should_sync: bool) -> Result<u64, CensusError> {
        if !self.block.is_empty() {
            self.write_block()?;
        }
        self.write_block()?;
        if should_sync {
            self.file.sync_all().map_err(attach_path(&self.path))?;
        }
        Ok(self.count)
    }
}

pub struct Reader {
    path: PathBuf,
    /// Where the next block begins.
    offset: u64,
    checksum: Hasher,
    block: Vec<u8>,
    position: usize,
    last: u64,
    has_ended: bool,
}

impl Reader {
    pub fn new(Name { path, seed }: Name) -> Self {
        let checksum = Hasher::new_with_initial(seed);
        Self {
            path,
            offset: 0,
            checksum,
            block: Vec::new(),
            position: 0,
            last: 0,
            has_ended: false,
        }
    }

    pub fn create_corruption_error(&self) -> CensusError {
        CensusError::Damaged(self.path.clone())
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<u64>, CensusError> {
        if self.position == self.block.len() && !self.read_block()? {
            return Ok(None);
        }
        let mut difference = 0;
        for (shift, &byte) in (0..64).step_by(7).zip(&self.block[self.position..]) {
            difference |= u64::from(byte & 0x7f) << shift;
            self.position += 1;
            if byte < 0x80 {
                self.last = self
                    .last
                    .checked_add(difference)
                    .ok_or_else(|| self.create_corruption_error())?;
                return Ok(Some(self.last));
            }
        }
        Err(self.create_corruption_error())
    }

    /// False at the end of the file.
    #[cold]
    fn read_block(&mut self) -> Result<bool, CensusError> {
        if self.has_ended {
            return Ok(false);
        }
        // Every thread merges dozens of files, which held open would pass the system's limit.
        let mut file = File::open(&self.path).map_err(attach_path(&self.path))?;
        file.seek(SeekFrom::Start(self.offset)).map_err(attach_path(&self.path))?;
        let mut header = [[0; 4]; 2];
        file.read_exact(header.as_flattened_mut()).map_err(attach_path(&self.path))?;
        let [length, checksum] = header.map(u32::from_le_bytes);
        self.block.resize(BLOCK_BYTES.min(length as usize), 0);
        file.read_exact(&mut self.block).map_err(attach_path(&self.path))?;
        self.checksum.update(&self.block);
        self.offset += (size_of_val(&header) + self.block.len()) as u64;
        self.position = 0;
        self.has_ended = length == 0;
        let has_excess =
            self.has_ended && file.read(&mut [0]).map_err(attach_path(&self.path))? > 0;
        if has_excess
            || self.block.len() != length as usize
            || self.checksum.clone().finalize() != checksum
        {
            return Err(self.create_corruption_error());
        }
        Ok(!self.has_ended)
    }
}
