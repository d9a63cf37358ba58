//! What stands in for an [empty transfer](super#empty-transfers).

use crate::calls::refusal::require;
use crate::calls::slices::wait_list;
use crate::calls::{answer::info, check, text, Error};
use crate::headers::*;
use crate::hooks::functions::*;
use core::ptr::null_mut;

/// # Safety
/// The handles are null or valid.
#[inline]
pub(super) unsafe fn transfer(
    queue: cl_command_queue,
    buffer: cl_mem,
    offset: usize,
    blocking: bool,
    wait: &[cl_event],
    event: Option<&mut cl_event>,
) -> Result<(), Error> {
    // SAFETY: the caller's promise, and the marker is released or handed over exactly once.
    unsafe {
        check_buffer(queue, buffer, offset)?;
        check_wait_list(blocking, wait)?;
        let marker = enqueue_marker(queue, wait)?;
        let outcome = if blocking { check(clWaitForEvents(1, &marker)) } else { Ok(()) };
        match event {
            Some(event) if outcome.is_ok() => *event = marker,
            _ => _ = clReleaseEvent(marker),
        }
        outcome
    }
}

/// # Safety
/// The handles are null or valid.
#[inline]
unsafe fn check_buffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    offset: usize,
) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    unsafe {
        let context: cl_context = info(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)?;
        require(
            context == info(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT)?,
            CL_INVALID_CONTEXT,
            rule!("the buffer is of another context than the queue"),
        )?;
        let size = info(clGetMemObjectInfo, buffer, CL_MEM_SIZE)?;
        require(
            offset <= size,
            CL_INVALID_VALUE,
            rule!("the transfer starts at byte {offset}, but the buffer has {size}"),
        )
    }
}

/// Behind a failed event, a marker hangs on some drivers and succeeds on others.
///
/// # Safety
/// Each event is null or valid.
#[inline]
unsafe fn check_wait_list(blocking: bool, wait: &[cl_event]) -> Result<(), Error> {
    let has_not_failed = |&event: &cl_event| {
        // SAFETY: the caller's promise.
        let status = unsafe { info(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) };
        let status: cl_int = status.or(Err(Error(CL_INVALID_EVENT_WAIT_LIST)))?;
        require(
            status >= 0,
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            rule!("an event in the wait list has failed with {}", Error(status)),
        )
    };
    let (count, events) = wait_list(wait)?;
    wait.iter().try_for_each(has_not_failed)?;
    if blocking && count > 0 {
        // SAFETY: the caller's promise.
        check(unsafe { clWaitForEvents(count, events) })?;
        // NVIDIA's wait succeeds for a failed user event.
        wait.iter().try_for_each(has_not_failed)?;
    }
    Ok(())
}

/// # Safety
/// The handles are valid.
#[inline]
unsafe fn enqueue_marker(queue: cl_command_queue, wait: &[cl_event]) -> Result<cl_event, Error> {
    let ((count, wait), mut marker) = (wait_list(wait)?, null_mut());
    // SAFETY: the caller's promise, and the platform has the functions of its version.
    unsafe {
        if platform_version(queue).is_ok_and(|version| version < (1, 2)) {
            if count > 0 {
                check(clEnqueueWaitForEvents(queue, count, wait))?;
            }
            check(clEnqueueMarker(queue, &mut marker))?;
        } else {
            check(clEnqueueMarkerWithWaitList(queue, count, wait, &mut marker))?;
        }
    }
    Ok(marker)
}

/// An old driver's dispatch table has no slot for a newer function, and ICD loaders do not check.
///
/// # Safety
/// `queue` is valid.
#[inline]
unsafe fn platform_version(queue: cl_command_queue) -> Result<(u32, u32), Error> {
    // On the stack, since the helpers allocate nothing.
    let mut text = [0; 1024];
    let (size, value) = (text.len(), text.as_mut_ptr().cast());
    // SAFETY: the caller's promise, and `value` has `size` bytes.
    unsafe {
        let device = info(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)?;
        // Unwatched, since the queue keeps a sub-device that the program has released.
        let platform = info(crate::calls::clGetDeviceInfo, device, CL_DEVICE_PLATFORM)?;
        check(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, size, value, null_mut()))?;
    }
    text::version(&text).ok_or(Error(CL_INVALID_VALUE))
}
