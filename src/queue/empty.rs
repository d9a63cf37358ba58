//! What stands in for an [empty transfer](super#empty-transfers).

use crate::{calls::*, headers::*};
use core::ffi::c_void;
use core::ptr::null_mut;

/// Gives a status, as the driver's call beside it does. With a `Result`, each transfer that is not
/// empty takes more instructions.
///
/// # Safety
/// The arguments are valid for `clEnqueueReadBuffer`.
#[cold]
#[inline]
pub(super) unsafe fn transfer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: bool,
    offset: usize,
    count: cl_uint,
    wait: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    // SAFETY: the caller's promise, and the marker is released or handed over exactly once.
    let enqueue = || unsafe {
        check_buffer(queue, buffer, offset)?;
        check_wait_list(blocking, count, wait)?;
        let mut marker = null_mut();
        check(clEnqueueMarkerWithWaitList(queue, count, wait, &mut marker))?;
        let outcome = if blocking { check(clWaitForEvents(1, &marker)) } else { Ok(()) };
        match event.as_mut() {
            Some(event) if outcome.is_ok() => *event = marker,
            _ => _ = clReleaseEvent(marker),
        }
        outcome
    };
    enqueue().err().map_or(CL_SUCCESS, |error: Error| error.0)
}

/// # Safety
/// The handles are null or valid.
#[inline]
unsafe fn check_buffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    offset: usize,
) -> Result<(), Error> {
    // SAFETY: the caller's promise, and each answer is as wide as a pointer.
    unsafe {
        let context: usize = info(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)?;
        if context != info(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT)? {
            return Err(Error(CL_INVALID_CONTEXT));
        }
        if offset > info(clGetMemObjectInfo, buffer, CL_MEM_SIZE)? {
            return Err(Error(CL_INVALID_VALUE));
        }
    }
    Ok(())
}

/// Behind a failed event, a marker hangs on some drivers and succeeds on others.
///
/// # Safety
/// `wait` has `count` events, each null or valid.
#[inline]
unsafe fn check_wait_list(
    blocking: bool,
    count: cl_uint,
    wait: *const cl_event,
) -> Result<(), Error> {
    // SAFETY: the caller's promise, and a status is a `cl_int`.
    let none_has_failed = || unsafe {
        (0..count as usize).try_for_each(|index| {
            match info::<_, cl_int>(
                clGetEventInfo,
                *wait.add(index),
                CL_EVENT_COMMAND_EXECUTION_STATUS,
            ) {
                Ok(0..) => Ok(()),
                Ok(_) => Err(Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)),
                Err(_) => Err(Error(CL_INVALID_EVENT_WAIT_LIST)),
            }
        })
    };
    none_has_failed()?;
    if blocking && count > 0 {
        // SAFETY: the caller's promise.
        check(unsafe { clWaitForEvents(count, wait) })?;
        // NVIDIA's wait succeeds for a failed user event.
        none_has_failed()?;
    }
    Ok(())
}

type GetInfo<H> = unsafe extern "system" fn(H, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

/// # Safety
/// `handle` is null or valid, and `T` is an integer of the answer's size.
#[inline]
unsafe fn info<H, T: Default>(get: GetInfo<H>, handle: H, key: cl_uint) -> Result<T, Error> {
    let mut answer = T::default();
    // SAFETY: the caller's promise.
    check(unsafe { get(handle, key, size_of::<T>(), (&raw mut answer).cast(), null_mut()) })?;
    Ok(answer)
}
