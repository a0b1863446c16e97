//! The search allocates nothing. It has a binary to itself, as it replaces the allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pseudotonga::{Bot, Options};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_long_search_allocates_no_more_than_none() {
    // The first bot also reads the weights.
    let [_, short, long] = [1, 1, 300].map(|nodes| {
        let mut options = Options::default();
        (options.nodes, options.hash_mb) = (Some(nodes), 1);
        let before = ALLOCATIONS.get();
        Bot::init_with(&options, 16, 7, 7).unwrap();
        ALLOCATIONS.get() - before
    });
    assert!(short > 0);
    assert_eq!(short, long);
}
