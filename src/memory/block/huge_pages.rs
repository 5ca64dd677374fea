//! Large blocks on Linux's transparent huge pages.

use alloc::alloc::Layout;
use alloc::boxed::Box;
use core::ptr::NonNull;

use super::HUGE_PAGE;

/// Anonymous pages, which the kernel zeroes when they are first touched.
#[derive(Debug)]
pub struct Mapping(Box<memmap2::MmapMut>);

impl Mapping {
    pub fn new(layout: Layout) -> Option<Self> {
        if layout.size() < HUGE_PAGE || layout.align() > 4096 {
            return None;
        }
        // Linux aligns a mapping to huge pages only if its length is a multiple of them.
        let pages = memmap2::MmapMut::map_anon(layout.size().next_multiple_of(HUGE_PAGE)).ok()?;
        // The last part stays on small pages, so that no more is resident than was charged.
        // A kernel without huge pages refuses the advice, and the memory works all the same.
        let whole = layout.size() / HUGE_PAGE * HUGE_PAGE;
        let _ = pages.advise_range(memmap2::Advice::HugePage, 0, whole);
        Some(Self(pages.into()))
    }

    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    /// Makes the mapping at least `size` bytes long. It moves pages instead of copying them.
    pub fn grow(&mut self, size: usize) -> Option<NonNull<u8>> {
        if size > self.0.len() {
            let options = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the mapping is anonymous, so there is no file whose end it could pass.
            unsafe { self.0.remap(size.next_multiple_of(HUGE_PAGE), options) }.ok()?;
        }
        NonNull::new(self.start())
    }
}
