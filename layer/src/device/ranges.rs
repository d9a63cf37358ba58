//! Commands on SVM or USM that reach into a zone. Some drivers refuse a range that passes the end of
//! an allocation, and would not see that this one does.

use super::allocations::{self, TRIAL};
use super::driver::{self, next, Next};
use super::queues::QUEUES;
use libopencl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::SeqCst;

/// Gives the driver's error, if the range reaches into a zone and the driver refuses such ranges.
///
/// `trial` makes the same call, with no wait list, for [`TRIAL`] bytes at the address that it gets.
unsafe fn refusal(
    queue: cl_command_queue,
    address: *const c_void,
    size: usize,
    trial: impl FnOnce(cl_command_queue, *mut c_void) -> cl_int,
) -> Option<cl_int> {
    let allocation = allocations::exceeded(address as usize, size)?;
    let (guard, queue) = (allocation.guard.as_ref()?, QUEUES.get(queue)?);
    // If the command goes ahead, the next launch is not to blame.
    guard.state.was_mapped.store(true, SeqCst);
    let own_queue = driver::new_queue(queue.context.handle, queue.device)?;
    allocation.try_without_zones(&queue.context, |memory| {
        let status = trial(own_queue.handle, memory);
        next::clFinish(own_queue.handle);
        status
    })
}

/// The same for the two ends of a copy, which `copy` makes without blocking.
unsafe fn refusal_of_copy(
    queue: cl_command_queue,
    (to, from): (*mut c_void, *const c_void),
    size: usize,
    copy: impl Fn(cl_command_queue, *mut c_void, *const c_void) -> cl_int,
) -> Option<cl_int> {
    let mut bytes = [0_u8; TRIAL];
    let host = bytes.as_mut_ptr().cast();
    refusal(queue, to, size, |queue, to| copy(queue, to, host))
        .or_else(|| refusal(queue, from, size, |queue, from| copy(queue, host, from)))
}

pub unsafe fn clEnqueueSVMMemcpy(
    queue: cl_command_queue,
    blocks: cl_bool,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, to, from| {
        next::clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, TRIAL, 0, null(), null_mut())
    };
    refusal_of_copy(queue, (to, from), size, trial).unwrap_or_else(|| {
        next::clEnqueueSVMMemcpy(queue, blocks, to, from, size, count, waits, event)
    })
}

pub unsafe fn clEnqueueSVMMemFill(
    queue: cl_command_queue,
    address: *mut c_void,
    pattern: *const c_void,
    pattern_size: usize,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, at| {
        next::clEnqueueSVMMemFill(queue, at, pattern, pattern_size, TRIAL, 0, null(), null_mut())
    };
    refusal(queue, address, size, trial).unwrap_or_else(|| {
        next::clEnqueueSVMMemFill(queue, address, pattern, pattern_size, size, count, waits, event)
    })
}

pub unsafe fn clEnqueueSVMMap(
    queue: cl_command_queue,
    blocks: cl_bool,
    flags: cl_map_flags,
    address: *mut c_void,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, at| match next::clEnqueueSVMMap(
        queue,
        CL_TRUE,
        flags,
        at,
        TRIAL,
        0,
        null(),
        null_mut(),
    ) {
        CL_SUCCESS => next::clEnqueueSVMUnmap(queue, at, 0, null(), null_mut()),
        status => status,
    };
    refusal(queue, address, size, trial).unwrap_or_else(|| {
        next::clEnqueueSVMMap(queue, blocks, flags, address, size, count, waits, event)
    })
}

pub unsafe fn clEnqueueSVMMigrateMem(
    queue: cl_command_queue,
    pointers: cl_uint,
    addresses: *mut *const c_void,
    sizes: *const usize,
    flags: cl_mem_migration_flags,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, at: *mut c_void| {
        next::clEnqueueSVMMigrateMem(
            queue,
            1,
            &mut at.cast_const(),
            &TRIAL,
            flags,
            0,
            null(),
            null_mut(),
        )
    };
    let mut ranges = driver::slice(addresses, pointers as usize)
        .iter()
        .zip(driver::slice(sizes, pointers as usize));
    // The zones must keep their contents.
    let flags = flags & !CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    ranges.find_map(|(&address, &size)| refusal(queue, address, size, trial)).unwrap_or_else(|| {
        next::clEnqueueSVMMigrateMem(queue, pointers, addresses, sizes, flags, count, waits, event)
    })
}

pub unsafe fn clEnqueueMemcpyINTEL(
    next: Next<clEnqueueMemcpyINTEL_fn>,
    queue: cl_command_queue,
    blocks: cl_bool,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, to, from| next(queue, CL_FALSE, to, from, TRIAL, 0, null(), null_mut());
    refusal_of_copy(queue, (to, from), size, trial)
        .unwrap_or_else(|| next(queue, blocks, to, from, size, count, waits, event))
}

pub unsafe fn clEnqueueMemFillINTEL(
    next: Next<clEnqueueMemFillINTEL_fn>,
    queue: cl_command_queue,
    address: *mut c_void,
    pattern: *const c_void,
    pattern_size: usize,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, at| next(queue, at, pattern, pattern_size, TRIAL, 0, null(), null_mut());
    refusal(queue, address, size, trial)
        .unwrap_or_else(|| next(queue, address, pattern, pattern_size, size, count, waits, event))
}

pub unsafe fn clEnqueueMemsetINTEL(
    next: Next<clEnqueueMemsetINTEL_fn>,
    queue: cl_command_queue,
    address: *mut c_void,
    value: cl_int,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, at| next(queue, at, value, TRIAL, 0, null(), null_mut());
    refusal(queue, address, size, trial)
        .unwrap_or_else(|| next(queue, address, value, size, count, waits, event))
}

pub unsafe fn clEnqueueMigrateMemINTEL(
    next: Next<clEnqueueMigrateMemINTEL_fn>,
    queue: cl_command_queue,
    address: *const c_void,
    size: usize,
    flags: cl_mem_migration_flags,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let trial = |queue, at: *mut c_void| next(queue, at, TRIAL, flags, 0, null(), null_mut());
    let flags = flags & !CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    refusal(queue, address, size, trial)
        .unwrap_or_else(|| next(queue, address, size, flags, count, waits, event))
}
