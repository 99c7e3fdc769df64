//! The allocator is called directly here. `tests/gmp.rs` installs it in a process of its own.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::*;

const LARGEST_SMALL: usize = STEP * CLASSES;

/// A live block, with the same byte throughout, so that an overlap with another block shows.
struct Block {
    start: *mut u8,
    layout: Layout,
    byte: u8,
}

// SAFETY: a `Block` is the only owner of its memory.
unsafe impl Send for Block {}

impl Block {
    fn new(size: usize, align: usize, byte: u8) -> Self {
        let layout = Layout::from_size_align(size, align).unwrap();
        let start = unsafe { Allocator.alloc(layout) };
        let mut block = Self {
            start,
            layout,
            byte,
        };
        block.bytes().fill(byte);
        block
    }

    fn bytes(&mut self) -> &mut [u8] {
        assert!(!self.start.is_null() && self.start.addr().is_multiple_of(self.layout.align()));
        unsafe { std::slice::from_raw_parts_mut(self.start, self.layout.size()) }
    }

    fn resize(&mut self, size: usize) {
        let (kept, byte) = (size.min(self.layout.size()), self.byte);
        self.start = unsafe { Allocator.realloc(self.start, self.layout, size) };
        self.layout = Layout::from_size_align(size, self.layout.align()).unwrap();
        self.bytes()[kept..].fill(byte);
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let byte = self.byte;
        assert!(
            self.bytes().iter().all(|found| *found == byte),
            "a block was overwritten"
        );
        unsafe { Allocator.dealloc(self.start, self.layout) };
    }
}

/// Runs `test` on a thread whose lists are empty and have no room.
fn on_new_thread(test: impl FnOnce() + Send + 'static) {
    std::thread::spawn(test).join().unwrap();
}

fn blocks_kept() -> usize {
    let length = |list: &FreeList| {
        let (mut block, mut length) = (list.first.get(), 0);
        while !block.is_null() {
            block = unsafe { block.cast::<*mut u8>().read() };
            length += 1;
        }
        length
    };
    LISTS.with(|lists| lists.iter().map(length).sum())
}

#[test]
fn padding_covers_the_request_and_stays_in_its_class() {
    for size in 1..=2 * LARGEST_SMALL {
        for align in [1, 8, 16, 32, 4096] {
            let layout = Layout::from_size_align(size, align).unwrap();
            let full = padded(layout);
            assert!(full.size() >= size && full.size() < size + STEP && full.align() >= align);
            assert_eq!(class_of(full), class_of(layout));
            assert_eq!(
                class_of(layout).is_some(),
                size <= LARGEST_SMALL && align <= STEP
            );
        }
    }
}

#[test]
fn only_an_adopted_thread_keeps_blocks() {
    on_new_thread(|| {
        drop(Block::new(24, 8, 1));
        assert_eq!(blocks_kept(), 0);

        adopt_thread();
        let address = Block::new(17, 1, 2).start;
        assert_eq!(blocks_kept(), 1);
        assert_eq!(Block::new(32, 16, 3).start, address);
    });
}

#[test]
fn a_full_list_returns_blocks_to_the_system() {
    on_new_thread(|| {
        adopt_thread();
        for _ in 0..2 {
            let blocks: Vec<_> = (0..2 * BLOCKS_IN_A_LIST)
                .map(|_| Block::new(40, 8, 7))
                .collect();
            assert_eq!(blocks_kept(), 0);
            drop(blocks);
            assert_eq!(blocks_kept(), BLOCKS_IN_A_LIST);
        }
    });
}

#[test]
fn a_zeroed_block_is_zero_after_a_used_one_is_freed() {
    on_new_thread(|| {
        adopt_thread();
        let layout = Block::new(100, 4, 0xff).layout;
        let start = unsafe { Allocator.alloc_zeroed(layout) };
        let mut zeroed = Block {
            start,
            layout,
            byte: 0,
        };
        assert_eq!(zeroed.bytes(), [0; 100]);
    });
}

#[test]
fn a_block_from_another_thread_has_the_full_size_of_its_class() {
    let block = Block::new(33, 1, 5);
    on_new_thread(move || {
        adopt_thread();
        let address = block.start;
        drop(block);

        assert_eq!(Block::new(48, 16, 6).start, address);
        #[cfg(target_os = "linux")]
        assert!(unsafe { libc::malloc_usable_size(address.cast()) } >= 48);
    });
}

#[test]
fn live_blocks_keep_their_contents_through_random_use() {
    on_new_thread(|| {
        adopt_thread();
        let mut random = SmallRng::seed_from_u64(1);
        let mut live: Vec<Block> = Vec::new();
        for _ in 0..20_000 {
            let size = random.random_range(1..=LARGEST_SMALL + 200);
            if live.len() < 100 {
                live.push(Block::new(
                    size,
                    1 << random.random_range(0..7),
                    random.random(),
                ));
                continue;
            }

            let chosen = random.random_range(0..live.len());
            if random.random() {
                live[chosen].resize(size);
            } else {
                live.swap_remove(chosen);
            }
        }
        assert!(blocks_kept() > 0);
    });
}
