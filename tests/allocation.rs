//! What the engine allocates. This has a binary to itself, as it replaces the allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pseudotonga::{Assumption, Bot, Options};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    /// The bytes in use, and the most that have been.
    static BYTES: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn note(bytes: isize) {
    let (used, most) = BYTES.get();
    // Only what lasts until the next allocation counts: the engine probes for room, and frees that at once.
    BYTES.set((used + bytes, if bytes > 0 { most.max(used) } else { most }));
}

struct Counting;

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        note(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_long_search_allocates_no_more_than_the_shortest() {
    // PVS, and then PUCT, which takes no fewer nodes than 12.
    for (puct_cells, least) in [(256, 1), (0, 12)] {
        // The first bot also reads the weights.
        let [_, short, long] = [least, least, 300].map(|nodes| {
            let mut options = Options::default();
            (options.nodes, options.hash_mb) = (Some(nodes), 1);
            options.assume = Assumption::Strong;
            options.set("puct_cells", puct_cells).unwrap();
            let before = ALLOCATIONS.get();
            Bot::init_with(&options, 16, 7, 7).unwrap();
            ALLOCATIONS.get() - before
        });
        assert!(short > 0);
        assert_eq!(short, long, "{puct_cells}");
    }
}

#[test]
fn a_plan_stays_within_the_hash_memory_however_many_nodes_it_has() {
    const HASH_MB: usize = 2;
    let most_bytes = |assume: &str, nodes, hash_mb| {
        let mut options = Options::default();
        (options.nodes, options.hash_mb) = (Some(nodes), hash_mb);
        options.assume = assume.parse().unwrap();
        BYTES.set((0, 0));
        Bot::init_with(&options, 6, 2, 2).unwrap();
        BYTES.get().1
    };
    // The weights, the network's activations and the bank of replicas are no tables.
    let beside_tables = most_bytes("liberties:first", 20, 1) - (1 << 20);
    for assume in ["liberties:first", "server"] {
        let tables = most_bytes(assume, u64::MAX, HASH_MB) - beside_tables.max(0);
        assert!(
            tables <= (HASH_MB << 20) as isize + (1 << 18),
            "{assume}: {tables}"
        );
    }
}
