//! Free lists of small blocks in front of the system's allocator, for the thread that computes.
//!
//! A fifth of the engine's time would otherwise go to `malloc` and `free`. Allocators such as mimalloc reserve address
//! space up front, which defeats the memory cap.
//!
//! Invariant: a small block is always obtained with the full size of its class, so any thread may keep or free it.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System, handle_alloc_error};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

const STEP: usize = 16;
const CLASSES: usize = 48;
const BLOCKS_IN_A_LIST: usize = 256;

struct FreeList {
    /// Each free block starts with the address of the next.
    first: Cell<*mut u8>,
    room: Cell<usize>,
}

thread_local! {
    // No room at first: a thread that comes and goes would leak its lists.
    static LISTS: [FreeList; CLASSES] = const { [const { FreeList { first: Cell::new(ptr::null_mut()), room: Cell::new(0) } }; CLASSES] };
}

/// The binary's global allocator.
pub struct Allocator;

#[inline]
fn class_of(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / STEP;
    (class < CLASSES && layout.align() <= STEP).then_some(class)
}

#[inline]
fn held(layout: Layout) -> Layout {
    // SAFETY: `STEP` is a power of two, and the size is small.
    class_of(layout).map_or(layout, |class| unsafe {
        Layout::from_size_align_unchecked((class + 1) * STEP, STEP)
    })
}

// SAFETY: every block comes from `System` with the layout `held` gives, and goes back with it. A block in a list is
// owned by that list, and has room for an address.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let kept = class_of(layout).and_then(|class| {
            LISTS.with(|lists| {
                let (list, block) = (&lists[class], lists[class].first.get());
                (!block.is_null()).then(|| {
                    list.first.set(unsafe { block.cast::<*mut u8>().read() });
                    list.room.set(list.room.get() + 1);
                    block
                })
            })
        });
        kept.unwrap_or_else(|| unsafe { System.alloc(held(layout)) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LISTS.with(|lists| {
            match class_of(layout)
                .map(|class| &lists[class])
                .filter(|list| list.room.get() > 0)
            {
                Some(list) => {
                    unsafe { block.cast::<*mut u8>().write(list.first.replace(block)) };
                    list.room.set(list.room.get() - 1);
                }
                None => unsafe { System.dealloc(block, held(layout)) },
            }
        })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(held(layout)) }
    }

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

/// By default glibc grows a thread's heap a page at a time, with a system call for each. Call it before the thread starts.
pub(crate) fn grow_in_large_steps() {
    // SAFETY: these only set numbers. The first turns off the adaptive threshold for mapping, so the second fixes one.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

/// Gives this thread its lists, and sends GMP's and MPFR's memory through them. The process must hold no number yet.
pub(crate) fn adopt_thread() {
    // SAFETY, for all three: GMP passes the size with which each block was obtained.
    extern "C" fn allocate(size: usize) -> *mut c_void {
        or_abort(unsafe { Allocator.alloc(limbs(size)) }, size)
    }
    unsafe extern "C" fn reallocate(block: *mut c_void, old: usize, new: usize) -> *mut c_void {
        or_abort(
            unsafe { Allocator.realloc(block.cast(), limbs(old), new.max(1)) },
            new,
        )
    }
    unsafe extern "C" fn free(block: *mut c_void, size: usize) {
        unsafe { Allocator.dealloc(block.cast(), limbs(size)) }
    }
    LISTS.with(|lists| {
        lists
            .iter()
            .for_each(|list| list.room.set(BLOCKS_IN_A_LIST))
    });
    // SAFETY: no block of the earlier functions exists, and no other thread computes.
    unsafe {
        gmp_mpfr_sys::gmp::set_memory_functions(Some(allocate), Some(reallocate), Some(free))
    };
}
