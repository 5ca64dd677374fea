//! The buffer pool: each thread keeps some freed blocks, so that a query which follows another
//! allocates nothing and faults no pages in. Only `Block` knows of it.

use alloc::alloc::Layout;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem::ManuallyDrop;

use super::{Block, HUGE_PAGE, MIN_ALIGN, Mapping};

/// The most bytes that one thread keeps.
const MAX_POOLED_BYTES: usize = 16 << 20;
/// Class `n` holds the blocks of 2ⁿ bytes. The last holds mappings of any size.
const MAPPED_CLASS: usize = HUGE_PAGE.ilog2() as usize;

struct BufferPool {
    classes: [Vec<ManuallyDrop<Block>>; MAPPED_CLASS + 1],
    bytes: usize,
}

std::thread_local! {
    static POOL: RefCell<BufferPool> =
        const { RefCell::new(BufferPool { classes: [const { Vec::new() }; _], bytes: 0 }) };
}

#[inline]
fn find_class(layout: Layout, is_mapped: bool) -> Option<usize> {
    if is_mapped {
        return Some(MAPPED_CLASS);
    }
    let is_pooled = layout.size().is_power_of_two() && layout.size() < HUGE_PAGE;
    (is_pooled && layout.align() == MIN_ALIGN).then(|| layout.size().ilog2() as usize)
}

/// The bytes that `block` occupies. A reused mapping may be longer than its layout.
#[inline]
fn measure_block(block: &Block) -> usize {
    block.mapping.as_ref().map_or(block.size(), Mapping::size)
}

/// Runs `operation` on this thread's pool, unless the thread is exiting.
#[inline]
fn access_pool<R>(operation: impl FnOnce(&mut BufferPool) -> Option<R>) -> Option<R> {
    POOL.try_with(|pool| operation(&mut *pool.try_borrow_mut().ok()?)).ok()?
}

#[inline]
pub fn take_block(layout: Layout) -> Option<Block> {
    let class = find_class(layout, Mapping::suits(layout))?;
    let mut block = access_pool(|pool| {
        let block = pool.classes[class].pop()?;
        pool.bytes -= measure_block(&block);
        Some(ManuallyDrop::into_inner(block))
    })?;
    if class == MAPPED_CLASS {
        block.remap(layout)?;
    }
    Some(block)
}

/// Keeps `block` if the pool has a class and capacity for it, and otherwise deallocates it.
#[inline]
pub fn put_block(block: ManuallyDrop<Block>) {
    let class = find_class(block.layout, block.mapping.is_some());
    let bytes = measure_block(&block);
    let mut block = Some(block);
    access_pool(|pool| {
        let blocks = &mut pool.classes[class?];
        if pool.bytes + bytes <= MAX_POOLED_BYTES && blocks.try_reserve(1).is_ok() {
            pool.bytes += bytes;
            blocks.push(block.take()?);
        }
        Some(())
    });
    block.into_iter().for_each(Block::deallocate);
}

impl Drop for BufferPool {
    fn drop(&mut self) {
        self.classes.iter_mut().flat_map(core::mem::take).for_each(Block::deallocate);
    }
}
