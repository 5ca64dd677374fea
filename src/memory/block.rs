//! Raw memory: from the allocator when small, and mapped on huge pages when large.

#[cfg(feature = "std")]
mod pool;

use alloc::alloc::{Layout, alloc, alloc_zeroed, dealloc};
use core::mem::{ManuallyDrop, replace};
use core::ptr::{NonNull, without_provenance_mut};

use crate::context::MemoryBudget;
use crate::error::Limit;

pub const HUGE_PAGE: usize = 2 << 20;
/// Every block has at least the alignment that `malloc` gives, so it can serve most item types.
pub const MIN_ALIGN: usize = 2 * size_of::<usize>();

/// The size to which a block grows to hold `len + additional` items. It does not depend on the
/// memory limit, so a search that fits within one limit fits within every higher one.
pub fn compute_grown_size(len: usize, additional: usize, item_size: usize) -> usize {
    let required = len.saturating_add(additional).saturating_mul(item_size);
    let mut size = 1024;
    while size < required {
        // Growth dominates the time of a small search, and unused capacity the memory of a large one.
        size = match size {
            0..0x4000 => size * 4,
            0x4000..0x10_0000 => size * 2,
            // One huge page is faster to fault in than half as many bytes of small pages.
            0x10_0000..HUGE_PAGE => HUGE_PAGE,
            _ => size
                .saturating_add(size / 4)
                .checked_next_multiple_of(HUGE_PAGE)
                .unwrap_or(required),
        };
    }
    size
}

/// Owns `layout.size()` bytes at `start`, or nothing if that size is zero.
#[derive(Debug)]
pub struct Block {
    start: NonNull<u8>,
    layout: Layout,
    /// `deallocate` drops it, so that the block's owners need no code for that.
    mapping: ManuallyDrop<Option<Mapping>>,
}

// SAFETY: a block is plain bytes with a single owner.
unsafe impl Send for Block {}
// SAFETY: a shared block only gives out its address.
unsafe impl Sync for Block {}

impl Block {
    /// No memory, at an address that is aligned for `T`.
    #[inline]
    pub const fn empty<T>() -> Self {
        let Ok(layout) = Layout::new::<[T; 0]>().align_to(MIN_ALIGN) else { unreachable!() };
        let Some(start) = NonNull::new(without_provenance_mut(layout.align())) else {
            unreachable!()
        };
        Self { start, layout, mapping: ManuallyDrop::new(None) }
    }

    /// Takes a block from the pool, or else allocates one.
    #[inline]
    pub fn new(layout: Layout, is_zeroed: bool) -> Option<Self> {
        assert!(layout.size() > 0 && layout.align() >= MIN_ALIGN);
        #[cfg(feature = "std")]
        if let Some(block) = pool::take_block(layout) {
            if is_zeroed {
                // SAFETY: the block owns this many bytes.
                unsafe { block.start.write_bytes(0, layout.size()) };
            }
            return Some(block);
        }
        Self::allocate(layout, is_zeroed)
    }

    #[inline(never)]
    fn allocate(layout: Layout, is_zeroed: bool) -> Option<Self> {
        let mut mapping = Mapping::new(layout);
        let start = match &mut mapping {
            Some(mapping) => mapping.start(),
            // SAFETY: the size is not zero.
            None if is_zeroed => unsafe { alloc_zeroed(layout) },
            // SAFETY: the size is not zero.
            None => unsafe { alloc(layout) },
        };
        Some(Self { start: NonNull::new(start)?, layout, mapping: ManuallyDrop::new(mapping) })
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// Grows a block of `len` items so that it holds `additional` more, and returns its capacity.
    #[cold]
    pub fn grow(
        &mut self,
        len: usize,
        additional: usize,
        item_size: usize,
        budget: &MemoryBudget,
    ) -> Result<usize, Limit> {
        let size = compute_grown_size(len, additional, item_size);
        self.resize(size, len * item_size, budget)?;
        Ok(size.checked_div(item_size).unwrap_or(isize::MAX as usize))
    }

    /// Changes the size and the charge for it, and preserves the first `live_bytes`. On failure
    /// nothing changes.
    #[inline(never)]
    pub fn resize(
        &mut self,
        size: usize,
        live_bytes: usize,
        budget: &MemoryBudget,
    ) -> Result<(), Limit> {
        let old_size = self.size();
        assert!(live_bytes <= size.min(old_size));
        budget.charge(size.saturating_sub(old_size))?;
        let result = self.reallocate(size, live_bytes).ok_or(Limit::Memory);
        budget.refund(size.max(old_size) - self.size());
        result
    }

    #[inline]
    fn reallocate(&mut self, size: usize, live_bytes: usize) -> Option<()> {
        let layout = Layout::from_size_align(size, self.layout.align()).ok()?;
        if size > self.size() && self.remap(layout).is_some() {
            return Some(());
        }
        if self.size() >= HUGE_PAGE && self.mapping.is_none() {
            // SAFETY: the allocator gave `start` for `self.layout`, and `layout` is valid.
            self.start =
                NonNull::new(unsafe { alloc::alloc::realloc(self.start(), self.layout, size) })?;
            self.layout = layout;
            return Some(());
        }
        let other = Self::new(layout, false)?;
        // SAFETY: the blocks are distinct, and each holds at least `live_bytes`.
        unsafe { other.start.copy_from_nonoverlapping(self.start, live_bytes) };
        *self = other;
        Some(())
    }

    /// Makes a mapped block serve `layout`, without copying. Returns `None` for any other block.
    #[inline]
    fn remap(&mut self, layout: Layout) -> Option<()> {
        self.start = self.mapping.as_mut()?.grow(layout.size())?;
        self.layout = layout;
        Some(())
    }

    /// `extern "C"` declares that it cannot unwind, which saves each owner a landing pad.
    #[inline(never)]
    extern "C" fn release(&mut self) {
        let block = ManuallyDrop::new(replace(self, Self::empty::<u8>()));
        cfg_select! {
            feature = "std" => pool::put_block(block),
            _ => Self::deallocate(block),
        }
    }

    fn deallocate(mut block: ManuallyDrop<Self>) {
        if block.mapping.take().is_none() {
            // SAFETY: the allocator gave `start` for this layout, whose size is not zero.
            unsafe { dealloc(block.start(), block.layout) };
        }
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        if self.size() > 0 {
            self.release();
        }
    }
}

cfg_select! {
    all(feature = "huge-pages", target_os = "linux") => {
        mod huge_pages;
        use huge_pages::Mapping;
    }
    _ => {
        /// Without huge pages nothing is mapped.
        #[derive(Debug)]
        enum Mapping {}

        impl Mapping {


            fn new(_: Layout) -> Option<Self> {
                None
            }

            fn start(&mut self) -> *mut u8 {
                match *self {}
            }



            fn grow(&mut self, _: usize) -> Option<NonNull<u8>> {
                match *self {}
            }
        }
    }
}
