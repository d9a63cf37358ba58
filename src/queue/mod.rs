//! Command-queue helpers: slices in place of counts and pointers, and `Result` in place of codes.
//!
//! They own nothing, allocate nothing but [`create_all`]'s result, and use only OpenCL 1.2. An
//! empty wait list is passed as null, as drivers demand. An `event` is written only on success, and
//! is then the caller's to release.
//!
//! # Empty transfers
//!
//! Drivers disagree about a transfer of no bytes, so none is passed on. On every driver:
//!
//! - The buffer must be of the queue's context, and the offset within it.
//! - A marker is enqueued in the transfer's place, and the event is the marker's. It waits for the
//!   wait list or, if that is empty, for all earlier commands in the queue.
//! - A blocking call returns when the marker has completed.
//! - If an event in the wait list has failed, or fails while a blocking call waits, nothing is
//!   enqueued and the error is `CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST`.

mod empty;

use crate::{calls::*, headers::*};
use alloc::vec::Vec;
use core::ptr::{self, null, null_mut};

/// The longest slice whose length is passed on as a count.
const MOST: usize = cl_int::MAX as usize;

/// Creates an in-order queue. Release it with [`release`].
///
/// # Safety
/// `context` is valid, and `device` is one of its devices.
#[inline]
pub unsafe fn create(
    context: cl_context,
    device: cl_device_id,
    profiling: bool,
) -> Result<cl_command_queue, Error> {
    let properties = if profiling { CL_QUEUE_PROFILING_ENABLE } else { 0 };
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise.
    let queue = unsafe { clCreateCommandQueue(context, device, properties, &mut status) };
    check(status).map(|()| queue)
}

/// Creates one queue for each device, in order. If one fails, those already made are released.
///
/// # Safety
/// As for [`create`], for each device.
#[inline]
pub unsafe fn create_all(
    context: cl_context,
    devices: &[cl_device_id],
    profiling: bool,
) -> Result<Vec<cl_command_queue>, Error> {
    let mut queues = Vec::with_capacity(devices.len());
    for &device in devices {
        // SAFETY: the caller's promise.
        match unsafe { create(context, device, profiling) } {
            Ok(queue) => queues.push(queue),
            Err(error) => {
                // SAFETY: these queues were just made, and nobody else has them.
                let _ = unsafe { release(&queues) };
                return Err(error);
            }
        }
    }
    Ok(queues)
}

/// Waits for each queue in turn. Skips null ones, goes on after a failure, and returns the first error.
///
/// # Safety
/// Each queue is null or valid.
#[inline]
pub unsafe fn finish(queues: &[cl_command_queue]) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    each(queues, |queue| unsafe { clFinish(queue) })
}

/// Releases each queue. Skips null ones, goes on after a failure, and returns the first error.
///
/// # Safety
/// Each queue is null, or valid with a reference that the caller gives up.
#[inline]
pub unsafe fn release(queues: &[cl_command_queue]) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    each(queues, |queue| unsafe { clReleaseCommandQueue(queue) })
}

/// Enqueues a kernel over as many dimensions as `global` has. Without `local`, the driver picks the
/// size of a work-group.
///
/// # Errors
/// `CL_INVALID_WORK_DIMENSION` if `global` is empty or `local` has another length, or the driver's.
///
/// # Safety
/// The handles are valid, and the kernel stays within its arguments over this range.
#[inline]
pub unsafe fn enqueue_kernel(
    queue: cl_command_queue,
    kernel: cl_kernel,
    global: &[usize],
    local: Option<&[usize]>,
    wait: &[cl_event],
    event: Option<&mut cl_event>,
) -> Result<(), Error> {
    let (local, length) =
        local.map_or((null(), global.len()), |local| (local.as_ptr(), local.len()));
    // Zero wraps round, so one test checks both counts.
    if length != global.len() || length.wrapping_sub(1) | wait.len() > MOST {
        wait_list(wait)?;
        return Err(refusal(CL_INVALID_WORK_DIMENSION));
    }
    let (dimensions, global) = (length as cl_uint, global.as_ptr());
    let ((count, wait), event) = (wait_list(wait)?, event_pointer(event));
    // SAFETY: the caller's promise, and both sizes have `dimensions` entries.
    check(unsafe {
        clEnqueueNDRangeKernel(queue, kernel, dimensions, null(), global, local, count, wait, event)
    })
}

/// Fills `target` from the start of `buffer`, and waits for that.
///
/// # Safety
/// The handles are valid, and the bytes read are valid values of `T`.
#[inline]
pub unsafe fn read<T: Copy>(
    queue: cl_command_queue,
    buffer: cl_mem,
    target: &mut [T],
) -> Result<(), Error> {
    // SAFETY: the caller's promise, and the borrow outlasts a blocking transfer.
    unsafe { enqueue_read(queue, buffer, 0, target, true, &[], None) }
}

/// Copies `source` to the start of `buffer`, and waits until `source` is no longer needed.
///
/// # Safety
/// The handles are valid.
#[inline]
pub unsafe fn write<T: Copy>(
    queue: cl_command_queue,
    buffer: cl_mem,
    source: &[T],
) -> Result<(), Error> {
    // SAFETY: the caller's promise, and the borrow outlasts a blocking transfer.
    unsafe { enqueue_write(queue, buffer, 0, source, true, &[], None) }
}

/// Fills `target` from `buffer`, starting `offset` elements in. `target` may be
/// [empty](self#empty-transfers). For a `Vec`, pass `&mut v[..]`.
///
/// # Errors
/// `CL_INVALID_VALUE` if the range overflows or ends past the buffer, or the driver's.
///
/// # Safety
/// The handles are valid, and the bytes read are valid values of `T`. Until the transfer completes,
/// `target` stays allocated and nothing else touches it.
#[inline]
pub unsafe fn enqueue_read<T: Copy>(
    queue: cl_command_queue,
    buffer: cl_mem,
    offset: usize,
    target: *mut [T],
    blocking: bool,
    wait: &[cl_event],
    event: Option<&mut cl_event>,
) -> Result<(), Error> {
    let (offset, size) = byte_range::<T>(offset, target.len())?;
    let ((count, wait), event) = (wait_list(wait)?, event_pointer(event));
    // SAFETY: the caller's promise, and `target` has `size` bytes.
    check(unsafe {
        match size {
            0 => empty::transfer(queue, buffer, blocking, offset, count, wait, event),
            _ => clEnqueueReadBuffer(
                queue,
                buffer,
                blocking.into(),
                offset,
                size,
                target.cast(),
                count,
                wait,
                event,
            ),
        }
    })
}

/// Copies `source` into `buffer`, starting `offset` elements in. `source` may be
/// [empty](self#empty-transfers). For a `Vec`, pass `&v[..]`.
///
/// # Errors
/// `CL_INVALID_VALUE` if the range overflows or ends past the buffer, or the driver's.
///
/// # Safety
/// The handles are valid. Until the transfer completes, `source` stays allocated and unchanged.
#[inline]
pub unsafe fn enqueue_write<T: Copy>(
    queue: cl_command_queue,
    buffer: cl_mem,
    offset: usize,
    source: *const [T],
    blocking: bool,
    wait: &[cl_event],
    event: Option<&mut cl_event>,
) -> Result<(), Error> {
    let (offset, size) = byte_range::<T>(offset, source.len())?;
    let ((count, wait), event) = (wait_list(wait)?, event_pointer(event));
    // SAFETY: the caller's promise, and `source` has `size` bytes.
    check(unsafe {
        match size {
            0 => empty::transfer(queue, buffer, blocking, offset, count, wait, event),
            _ => clEnqueueWriteBuffer(
                queue,
                buffer,
                blocking.into(),
                offset,
                size,
                source.cast(),
                count,
                wait,
                event,
            ),
        }
    })
}

#[inline]
fn each(
    queues: &[cl_command_queue],
    call: impl Fn(cl_command_queue) -> cl_int,
) -> Result<(), Error> {
    check(match *queues {
        // The commonest case need not pay for the loop's registers.
        [queue] if !queue.is_null() => call(queue),
        _ => first_failure(queues, call),
    })
}

#[inline(never)]
fn first_failure(queues: &[cl_command_queue], call: impl Fn(cl_command_queue) -> cl_int) -> cl_int {
    let statuses = queues.iter().filter(|queue| !queue.is_null()).map(|&queue| call(queue));
    statuses.fold(CL_SUCCESS, |first, status| if first == CL_SUCCESS { status } else { first })
}

/// The offset and size in bytes. The end must fit too, or it would wrap in a driver's bounds check.
#[inline]
fn byte_range<T>(offset: usize, length: usize) -> Result<(usize, usize), Error> {
    match offset.checked_add(length).and_then(|end| end.checked_mul(size_of::<T>())) {
        Some(_) => Ok((offset * size_of::<T>(), length * size_of::<T>())),
        None => Err(refusal(CL_INVALID_VALUE)),
    }
}

#[inline]
fn wait_list(wait: &[cl_event]) -> Result<(cl_uint, *const cl_event), Error> {
    if wait.len() > MOST {
        return Err(refusal(CL_INVALID_EVENT_WAIT_LIST));
    }
    Ok((wait.len() as cl_uint, if wait.is_empty() { null() } else { wait.as_ptr() }))
}

/// Out of line, or the compiler loads the code ahead of each check, on the common path.
#[cold]
#[inline(never)]
fn refusal(code: cl_int) -> Error {
    Error(code)
}

#[inline]
fn event_pointer(event: Option<&mut cl_event>) -> *mut cl_event {
    event.map_or(null_mut(), ptr::from_mut)
}
