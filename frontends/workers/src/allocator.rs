//! Free lists of small blocks in front of the system's allocator, for the thread that computes.
//!
//! A fifth of the engine's time would otherwise go to `malloc` and `free`. Allocators such as
//! mimalloc reserve address space up front, which defeats the memory cap.
//!
//! Invariant: a small block is always obtained with the full size of its class, so any thread may
//! keep or free it.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System, handle_alloc_error};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

/// Sizes are rounded up to a multiple of this, which is also the alignment of a small block.
const STEP: usize = 16;
const CLASSES: usize = 48;
const BLOCKS_IN_A_LIST: usize = 256;

struct FreeList {
    /// Each free block starts with the address of the next.
    first: Cell<*mut u8>,
    /// How many more blocks the list may take.
    room: Cell<usize>,
}

impl FreeList {
    const fn without_room() -> Self {
        Self {
            first: Cell::new(ptr::null_mut()),
            room: Cell::new(0),
        }
    }

    /// Takes the block that was freed last.
    #[inline]
    fn pop(&self) -> Option<*mut u8> {
        let block = self.first.get();
        if block.is_null() {
            return None;
        }
        // SAFETY: the list owns the block, and `push` wrote an address at its start.
        self.first.set(unsafe { block.cast::<*mut u8>().read() });
        self.room.set(self.room.get() + 1);
        Some(block)
    }

    /// Keeps `block` if there is room, and says whether it did.
    ///
    /// # Safety
    /// `block` has the full size of this list's class, and nothing else uses it any more.
    #[inline]
    unsafe fn push(&self, block: *mut u8) -> bool {
        if self.room.get() == 0 {
            return false;
        }
        // SAFETY: the smallest class has the size and the alignment for an address.
        unsafe { block.cast::<*mut u8>().write(self.first.replace(block)) };
        self.room.set(self.room.get() - 1);
        true
    }
}

thread_local! {
    // No room at first: a thread that comes and goes would leak its lists.
    static LISTS: [FreeList; CLASSES] = const { [const { FreeList::without_room() }; CLASSES] };
}

/// The binary's global allocator.
pub struct Allocator;

/// The size class of a small block. Large or strictly aligned blocks have none.
#[inline]
fn class_of(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / STEP;
    (class < CLASSES && layout.align() <= STEP).then_some(class)
}

/// The layout with which a block is obtained from the system.
#[inline]
fn padded(layout: Layout) -> Layout {
    match class_of(layout) {
        // SAFETY: `STEP` is a power of two, and the size is small.
        Some(class) => unsafe { Layout::from_size_align_unchecked((class + 1) * STEP, STEP) },
        None => layout,
    }
}

/// Neither this nor [`give_back`] is inlined. A copy at each call would make the binary far larger,
/// and a short request spends much of its time fetching code.
///
/// # Safety
/// As for [`GlobalAlloc::alloc`].
#[inline(never)]
unsafe fn take_block(layout: Layout) -> *mut u8 {
    if let Some(class) = class_of(layout)
        && let Some(block) = LISTS.with(|lists| lists[class].pop())
    {
        return block;
    }
    unsafe { System.alloc(padded(layout)) }
}

/// # Safety
/// As for [`GlobalAlloc::dealloc`].
#[inline(never)]
unsafe fn give_back(block: *mut u8, layout: Layout) {
    if let Some(class) = class_of(layout)
        && LISTS.with(|lists| unsafe { lists[class].push(block) })
    {
        return;
    }
    unsafe { System.dealloc(block, padded(layout)) }
}

// SAFETY: every block comes from `System` with the layout `padded` gives, and goes back with it. A
// block in a list is owned by that list, and has room for an address.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { take_block(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { give_back(block, layout) }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(padded(layout)) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (class_of(layout), class_of(wanted)) {
            (None, None) => unsafe { System.realloc(block, layout, size) },
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

/// The layout of a block that GMP asks for.
fn limbs(size: usize) -> Layout {
    Layout::from_size_align(size.max(1), STEP)
        .unwrap_or_else(|_| handle_alloc_error(Layout::new::<u8>()))
}

/// GMP has no way to report a failed allocation.
fn or_abort(block: *mut u8, size: usize) -> *mut c_void {
    if block.is_null() {
        handle_alloc_error(limbs(size))
    } else {
        block.cast()
    }
}

/// Lets this thread keep the small blocks that it frees. They leak if the thread ends.
pub(crate) fn adopt_thread() {
    LISTS.with(|lists| {
        for list in lists {
            list.room.set(BLOCKS_IN_A_LIST);
        }
    });
}

/// Makes GMP and MPFR take their memory from [`Allocator`]. Without this they only run slower.
///
/// # Safety
/// No number of GMP or MPFR may exist yet, and no other thread may be using those libraries: call
/// this first in `main`. An earlier block is smaller than its size class, so it would overflow
/// when it was used again.
pub unsafe fn install_in_gmp() {
    // SAFETY, for all three: GMP passes the size with which each block was obtained.
    extern "C" fn allocate(size: usize) -> *mut c_void {
        or_abort(unsafe { Allocator.alloc(limbs(size)) }, size)
    }
    unsafe extern "C" fn reallocate(block: *mut c_void, old: usize, new: usize) -> *mut c_void {
        let moved = unsafe { Allocator.realloc(block.cast(), limbs(old), limbs(new).size()) };
        or_abort(moved, new)
    }
    unsafe extern "C" fn free(block: *mut c_void, size: usize) {
        unsafe { Allocator.dealloc(block.cast(), limbs(size)) }
    }

    // SAFETY: the caller promises that no block of the earlier functions exists.
    unsafe {
        gmp_mpfr_sys::gmp::set_memory_functions(Some(allocate), Some(reallocate), Some(free))
    };
}

#[cfg(test)]
mod tests;
