//! Command-queue helpers: slices in place of counts and pointers, and `Result` in place of codes.
//!
//! They own nothing, allocate nothing but [`create_all`]'s result, and work on drivers of every
//! OpenCL version. An empty wait list is passed as null, as drivers demand. An `event` is written
//! only on success, and is then the caller's to release.
//!
//! # Empty transfers
//!
//! Drivers disagree about a transfer of no bytes, so none is passed on. On every driver:
//!
//! - The buffer must be of the queue's context, and the offset within it.
//! - A marker is enqueued in the transfer's place, and the event is the marker's. It waits for the
//!   wait list or, if that is empty, for all earlier commands in the queue. Before OpenCL 1.2 it
//!   waits for both, and so do later commands.
//! - A blocking call returns when the marker has completed.
//! - If an event in the wait list has failed, or fails while a blocking call waits, nothing is
//!   enqueued and the error is `CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST`.

mod empty;

use crate::calls::slices::{optional, size_in_bytes, span, wait_list, work};
use crate::calls::{self, check, room, Error};
use crate::headers::*;
use crate::hooks::functions::*;
use alloc::vec::Vec;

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
    // SAFETY: the caller's promise.
    calls::create(|status| unsafe { clCreateCommandQueue(context, device, properties, status) })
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
    let mut queues = room::room(devices.len())?;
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
/// `CL_INVALID_WORK_DIMENSION` if `global` is empty or `local` has another length,
/// `CL_INVALID_WORK_GROUP_SIZE` if a local size is 0, or the driver's.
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
    scope!(clEnqueueNDRangeKernel (
        queue, kernel, global = List(global), local = local.map(List), wait = List(wait)
    ) [] {
        let (dimensions, offset, global, local) = work(None, global, local)?;
        let ((count, wait), event) = (wait_list(wait)?, optional(event));
        // SAFETY: the caller's promise, and both sizes have `dimensions` entries.
        check(unsafe {
            clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, wait, event)
        })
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
    scope!(clEnqueueReadBuffer (
        queue, buffer, offset, length = target.len(), blocking, wait = List(wait)
    ) [] {
        let (offset, size) = byte_range::<T>(offset, target.len())?;
        if size == 0 {
            // SAFETY: the caller's promise.
            return unsafe { empty::transfer(queue, buffer, offset, blocking, wait, event) };
        }
        let ((count, wait), event) = (wait_list(wait)?, optional(event));
        let (blocking, target) = (blocking.into(), target.cast());
        // SAFETY: the caller's promise, and `target` has `size` bytes.
        check(unsafe {
            clEnqueueReadBuffer(queue, buffer, blocking, offset, size, target, count, wait, event)
        })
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
    scope!(clEnqueueWriteBuffer (
        queue, buffer, offset, length = source.len(), blocking, wait = List(wait)
    ) [Type::element::<T>()] {
        let (offset, size) = byte_range::<T>(offset, source.len())?;
        if size == 0 {
            // SAFETY: the caller's promise.
            return unsafe { empty::transfer(queue, buffer, offset, blocking, wait, event) };
        }
        let ((count, wait), event) = (wait_list(wait)?, optional(event));
        let (blocking, source) = (blocking.into(), source.cast());
        // SAFETY: the caller's promise, and `source` has `size` bytes.
        check(unsafe {
            clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, source, count, wait, event)
        })
    })
}

/// Makes the call for each queue that is not null, and keeps the first error.
#[inline]
fn each(
    queues: &[cl_command_queue],
    call: impl Fn(cl_command_queue) -> cl_int,
) -> Result<(), Error> {
    let outcomes = queues.iter().filter(|queue| !queue.is_null()).map(|&queue| check(call(queue)));
    outcomes.fold(Ok(()), Result::and)
}

/// The offset and size in bytes.
#[inline]
fn byte_range<T>(offset: usize, length: usize) -> Result<(usize, usize), Error> {
    let (offset, size) = (size_in_bytes::<T>(offset)?, size_in_bytes::<T>(length)?);
    span(offset, size)?;
    Ok((offset, size))
}
