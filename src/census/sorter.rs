//! Sorts more ranks than fit in memory.

use core::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::vec::Vec;

use super::directory::{Directory, remove};
use super::error::CensusError;
use super::first_error::FirstError;
use super::rank_file::{Reader, Writer};
use crate::context::MemoryBudget;
use crate::error::Error;
use crate::memory::Buffer;

/// This many runs of one size are merged into one, which bounds the blocks in memory at once.
const FAN_IN: usize = 32;

pub struct Sorter<'a> {
    directory: &'a Directory,
    thread: usize,
    first_error: &'a FirstError,
    budget: MemoryBudget,
    ranks: Buffer<u64>,
    /// The spilled runs, each with how many times it has been merged; those counts never rise.
    runs: Vec<(usize, u32)>,
    next_run: usize,
}

impl<'a> Sorter<'a> {
    pub fn new(
        directory: &'a Directory,
        thread: usize,
        memory: u64,
        first_error: &'a FirstError,
    ) -> Self {
        // The rest is for messages and file blocks.
        let budget = MemoryBudget::new(memory - (memory / 4).min(4 << 20));
        Self {
            directory,
            thread,
            first_error,
            budget,
            ranks: Buffer::new(),
            runs: Vec::new(),
            next_run: 0,
        }
    }

    pub fn add(&mut self, ranks: &[u64]) -> Result<(), CensusError> {
        for chunk in ranks.chunks(512) {
            if self.ranks.reserve(chunk.len(), &self.budget).is_err() {
                self.spill()?;
                self.ranks.reserve(chunk.len(), &self.budget).map_err(Error::from)?;
            }
            self.ranks.appender().extend(chunk.iter().copied());
        }
        Ok(())
    }

    fn spill(&mut self) -> Result<(), CensusError> {
        let mut kept = self.runs.len();
        let mut level = 0;
        while kept >= FAN_IN && self.runs[kept - FAN_IN].1 == level {
            kept -= FAN_IN;
            level += 1;
        }
        let mut run = Writer::create(self.directory.run(self.next_run, self.thread))?;
        self.merge(kept, |rank| run.push(rank))?;
        run.finish(false)?;
        self.runs.push((self.next_run, level));
        self.next_run += 1;
        Ok(())
    }

    /// Emits every distinct rank in ascending order, and leaves the sorter empty.
    pub fn drain(
        &mut self,
        emit: impl FnMut(u64) -> Result<(), CensusError>,
    ) -> Result<(), CensusError> {
        self.merge(0, emit)
    }

    /// Likewise for what is in memory and in all runs but the first `kept`.
    fn merge(
        &mut self,
        kept: usize,
        mut emit: impl FnMut(u64) -> Result<(), CensusError>,
    ) -> Result<(), CensusError> {
        let mut last = None;
        let first_error = self.first_error;
        let mut emit_once = |rank: u64| {
            if last.replace(rank) == Some(rank) {
                Ok(())
            } else {
                first_error.check().and_then(|()| emit(rank))
            }
        };
        let name = |&(number, _): &(usize, u32)| self.directory.run(number, self.thread);
        let mut files = Vec::from_iter(self.runs[kept..].iter().map(name).map(Reader::new));
        let mut heads = BinaryHeap::new();
        for (index, file) in files.iter_mut().enumerate() {
            heads.extend(file.next()?.map(|rank| Reverse((rank, index))));
        }
        self.ranks.sort_unstable();
        // No rank is `u64::MAX`, so that empties the files.
        for &bound in self.ranks.iter().chain(&[u64::MAX]) {
            while let Some(mut head) = heads.peek_mut().filter(|head| head.0.0 < bound) {
                let (rank, index) = head.0;
                emit_once(rank)?;
                match files[index].next()? {
                    Some(next) => head.0.0 = next,
                    None => drop(PeekMut::pop(head)),
                }
            }
            if bound != u64::MAX {
                emit_once(bound)?;
            }
        }
        self.ranks.clear();
        self.runs.split_off(kept).iter().try_for_each(|run| remove(&name(run).path))
    }
}
