//! Inserting into a hash table from many threads.
//!
//! Each slot keeps the newer of two entries and displaces the older, which is an atomic maximum. The
//! resulting table does not depend on the order of the insertions (Shun and Blelloch, 2014).

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::resize::{IDS_PER_STEP, Rebuild};
use super::{BUCKET_LEN, HashIndex, SlotLayout};
use crate::context::{Context, WorkerPool};
use crate::error::Abort;
use crate::memory::{hash_to_index, prefetch_for_write};

/// How many entries ahead of its insertion a home bucket is prefetched.
const PREFETCH_DISTANCE: usize = 32;
/// Each thread zeroes this many slots between two readings of the clock.
const SLOTS_PER_PART: usize = 1 << 20;

/// A table that threads can share. Relaxed ordering suffices, since nothing reads it until they join.
#[derive(Clone, Copy, Debug)]
pub struct SharedIndex<'a> {
    slots: &'a [AtomicU32],
    layout: SlotLayout,
}

impl SharedIndex<'_> {
    /// Inserts the ids from `first_id` on, which have these `hashes`. Their states must be new and distinct.
    pub fn insert_all(self, first_id: usize, hashes: &[u32]) {
        let Self { slots, layout } = self;
        let find_home = |hash: u32| hash_to_index(hash, slots.len() / BUCKET_LEN) * BUCKET_LEN;
        hashes
            .iter()
            .take(PREFETCH_DISTANCE)
            .for_each(|&hash| prefetch_for_write(slots, find_home(hash)));
        for (offset, &hash) in hashes.iter().enumerate() {
            if let Some(&later) = hashes.get(offset + PREFETCH_DISTANCE) {
                prefetch_for_write(slots, find_home(later));
            }
            let mut entry = layout.encode(hash, (first_id + offset) as u32);
            let mut index = find_home(hash);
            while entry >= layout.min_live_slot {
                entry = entry.min(slots[index].fetch_max(entry, Relaxed));
                index = if index + 1 == slots.len() { 0 } else { index + 1 };
            }
        }
    }
}

impl HashIndex {
    pub fn share(&mut self) -> SharedIndex<'_> {
        SharedIndex { slots: AtomicU32::from_mut_slice(&mut self.slots), layout: self.layout }
    }

    /// Does what remains of a rebuild of `len` ids, if one is in progress.
    pub fn finish_rebuild(
        &mut self,
        len: usize,
        fill_hashes: &(dyn Fn(usize, &mut [u32]) + Sync),
        pool: WorkerPool<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Abort> {
        let Some(Rebuild { slot_count, next_id }) = self.rebuild else { return Ok(()) };
        while self.slots.len() < slot_count {
            let remaining = slot_count - self.slots.len();
            let part_len = remaining.div_ceil(pool.threads()).min(SLOTS_PER_PART);
            let lens = Vec::from_fn(pool.threads(), |index| {
                part_len.min(remaining.saturating_sub(index * part_len))
            });
            self.slots.append_parts(&lens, |mut parts| {
                pool.fork(context, &mut parts, |part, _| {
                    part.fill(0);
                    Ok(())
                })
            })?;
            context.poll()?;
        }
        let index = self.share();
        let part_len = (len - next_id).div_ceil(pool.threads());
        let mut first_ids = Vec::from_fn(pool.threads(), |index| next_id + index * part_len);
        pool.fork(context, &mut first_ids, |&mut first_id, context| {
            let end = len.min(first_id + part_len);
            let mut hashes = [0; IDS_PER_STEP];
            for id in (first_id..end).step_by(IDS_PER_STEP) {
                context.deadline.check()?;
                let hashes = &mut hashes[..IDS_PER_STEP.min(end - id)];
                fill_hashes(id, hashes);
                index.insert_all(id, hashes);
            }
            Ok(())
        })?;
        self.rebuild = None;
        Ok(())
    }
}
