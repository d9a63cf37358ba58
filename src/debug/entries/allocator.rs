//! Memory that Rust frees.

use crate::debug::checks::{check_freed, has_host_accesses};
use std::alloc::{GlobalAlloc, Layout, System};

/// An allocator that passes everything on to `A`, and reports memory that is freed or moved while a
/// driver still has its address.
///
/// `&vec` lends nothing past a call, so Rust lets a program drop or grow a `Vec` that an unfinished
/// transfer uses. With this allocator, that is a [`Kind::Race`](crate::debug::Kind::Race) with the
/// line of the drop. The memory of a `CL_MEM_USE_HOST_PTR` buffer whose commands have ended may be
/// freed, and is reported only if the buffer is used again.
///
/// ```
/// use libopencl_sys::debug::Allocator;
///
/// #[global_allocator]
/// static ALLOCATOR: Allocator = Allocator::SYSTEM;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator<A = System>(A);

impl Allocator {
    /// The system's allocator, watched.
    pub const SYSTEM: Self = Self(System);
}

impl<A> Allocator<A> {
    /// Another allocator, watched.
    pub const fn new(inner: A) -> Self {
        Self(inner)
    }
}

// SAFETY: each call is passed on unchanged, and no check unwinds.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Allocator<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.0.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if has_host_accesses() {
            check_freed(block as usize, layout.size(), "freed");
        }
        // SAFETY: the caller's promise.
        unsafe { self.0.dealloc(block, layout) }
    }

    /// Whether the block really moves is chance, so it always counts as moved.
    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if has_host_accesses() {
            check_freed(block as usize, layout.size(), "moved");
        }
        // SAFETY: the caller's promise.
        unsafe { self.0.realloc(block, layout, size) }
    }
}
