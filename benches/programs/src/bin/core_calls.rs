//! `clFlush` through the chosen binding, alone in a function and in a loop. `c/calls.c` is the same
//! in C.

use std::hint::black_box;

#[cfg(not(feature = "ocl-core"))]
type Queue = *mut std::ffi::c_void;
#[cfg(feature = "ocl-core")]
type Queue = &'static ocl_core::CommandQueue;

#[inline(always)]
#[allow(unused_unsafe)]
fn flush(queue: Queue) -> i32 {
    #[cfg(feature = "cl3")]
    return cl3::command_queue::flush(queue).err().unwrap_or(0);
    #[cfg(feature = "ocl-core")]
    return i32::from(ocl_core::flush(queue).is_err());
    #[cfg(not(any(feature = "cl3", feature = "ocl-core")))]
    return unsafe { programs::cl!(clFlush(queue.cast())) };
}

// Adding 1 keeps the call from becoming a jump.
#[no_mangle]
#[inline(never)]
fn core_single(queue: Queue) -> i32 {
    flush(queue) + 1
}

#[no_mangle]
#[inline(never)]
fn core_loop(queue: Queue, count: usize) -> i32 {
    (0..count).map(|_| flush(queue)).sum()
}

fn main() {
    let queue = std::ptr::dangling_mut();
    #[cfg(feature = "ocl-core")]
    let queue =
        &*Box::leak(Box::new(unsafe { ocl_core::CommandQueue::from_raw_create_ptr(queue) }));
    let count = programs::count();
    assert_eq!(black_box(core_loop as fn(_, _) -> _)(queue, count), 0);
    for _ in 0..count {
        assert_eq!(black_box(core_single as fn(_) -> _)(queue), 1);
    }
}
