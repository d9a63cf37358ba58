//! Watches and limits what this program allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

thread_local!(static SEEN: Cell<Allocations> = const { Cell::new(Allocations { count: 0, bytes: 0, frees: 0 }) });

thread_local!(static BUDGET: Cell<usize> = const { Cell::new(usize::MAX) });

/// The number of an allocation, and what runs before it.
type Interruption = Option<(usize, fn())>;

thread_local!(static INTERRUPTION: Cell<Interruption> = const { Cell::new(None) });

#[derive(Clone, Copy, Default)]
pub struct Allocations {
    pub count: usize,
    pub bytes: usize,
    pub frees: usize,
}

unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Allocations { count, bytes, frees } = SEEN.get();
        if let Some((_, interrupt)) = INTERRUPTION.get().filter(|&(number, _)| number == count) {
            INTERRUPTION.set(None);
            interrupt();
        }
        if bytes.saturating_add(layout.size()) > BUDGET.get() {
            return std::ptr::null_mut();
        }
        SEEN.set(Allocations {
            count: count + 1,
            bytes: bytes.saturating_add(layout.size()),
            frees,
        });
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        SEEN.set(Allocations { frees: SEEN.get().frees + 1, ..SEEN.get() });
        System.dealloc(memory, layout);
    }
}

/// What this thread asks for during `work`.
pub fn during(work: impl FnOnce()) -> Allocations {
    SEEN.take();
    work();
    SEEN.get()
}

/// Runs `work` while this thread can allocate only so many bytes in all.
pub fn within<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    SEEN.take();
    BUDGET.set(bytes);
    let result = work();
    BUDGET.set(usize::MAX);
    result
}

/// Runs `work`, and `interrupt` within its allocation of that number.
#[cfg(all(feature = "checked", feature = "debug"))]
pub fn interrupted(number: usize, interrupt: fn(), work: impl FnOnce()) {
    INTERRUPTION.set(Some((number, interrupt)));
    during(work);
}
