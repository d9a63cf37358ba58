//! Command buffers. A replay's launches are checked together, after its last command.

use super::dispatches::{self, Dispatch};
use super::driver::{self, Next};
use super::kernels::Value;
use super::launches::{self, Events};
use super::log;
use super::memory::Memory;
use super::objects::Objects;
use super::queues::{Queue, QUEUES};
use super::sync::lock;
use libopencl_sys::*;
use protocol::device::Gap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex};

static COMMAND_BUFFERS: Objects<CommandBuffer> = Objects::new();

struct CommandBuffer {
    queue: Arc<Queue>,
    launches: Mutex<Vec<Recorded>>,
}

struct Recorded {
    dispatch: Dispatch,
    /// By which the program may change it, or 0.
    mutable_handle: usize,
    /// A command buffer keeps the memory of its launches.
    memory: Vec<Arc<Memory>>,
}

impl Recorded {
    fn new(dispatch: Dispatch, mutable_handle: usize) -> Self {
        let object = |value: &Value| match value {
            Value::Memory(memory) => memory.upgrade(),
            _ => None,
        };
        Self {
            memory: dispatch.arguments.values.iter().filter_map(object).collect(),
            dispatch,
            mutable_handle,
        }
    }
}

pub unsafe fn clCreateCommandBufferKHR(
    next: Next<clCreateCommandBufferKHR_fn>,
    count: cl_uint,
    queues: *const cl_command_queue,
    properties: *const cl_command_buffer_properties_khr,
    status: *mut cl_int,
) -> cl_command_buffer_khr {
    COMMAND_BUFFERS.insert(next(count, queues, properties, status), || {
        let &[queue] = driver::slice(queues, count as usize) else { return None };
        Some(CommandBuffer { queue: QUEUES.get(queue)?, launches: Mutex::default() })
    })
}

pub unsafe fn clRetainCommandBufferKHR(
    next: Next<clRetainCommandBufferKHR_fn>,
    buffer: cl_command_buffer_khr,
) -> cl_int {
    COMMAND_BUFFERS.retain(buffer);
    next(buffer)
}

pub unsafe fn clReleaseCommandBufferKHR(
    next: Next<clReleaseCommandBufferKHR_fn>,
    buffer: cl_command_buffer_khr,
) -> cl_int {
    COMMAND_BUFFERS.release(buffer);
    next(buffer)
}

pub unsafe fn clCommandNDRangeKernelKHR(
    next: Next<clCommandNDRangeKernelKHR_fn>,
    buffer: cl_command_buffer_khr,
    queue: cl_command_queue,
    properties: *const cl_command_properties_khr,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    count: cl_uint,
    waits: *const cl_sync_point_khr,
    point: *mut cl_sync_point_khr,
    mutable_handle: *mut cl_mutable_command_khr,
) -> cl_int {
    let status = next(
        buffer,
        queue,
        properties,
        kernel,
        dimensions,
        offset,
        global,
        local,
        count,
        waits,
        point,
        mutable_handle,
    );
    let record = || {
        let dispatch = Dispatch::new(
            kernel,
            dispatches::range(dimensions, offset, global, local)?,
            log::get()?,
        )?;
        let recorded =
            Recorded::new(dispatch, mutable_handle.as_ref().map_or(0, |&it| it as usize));
        let buffer = COMMAND_BUFFERS.get(buffer)?;
        let mut launches = lock(&buffer.launches);
        // A loop may record one launch many times, and one check serves them all.
        let is_same = |it: &Recorded| {
            Arc::ptr_eq(&it.dispatch.arguments, &recorded.dispatch.arguments)
                && Arc::ptr_eq(&it.dispatch.kernel, &recorded.dispatch.kernel)
                && (it.dispatch.place, it.mutable_handle)
                    == (recorded.dispatch.place, recorded.mutable_handle)
        };
        if !launches.iter().rev().take(16).any(is_same) {
            launches.push(recorded);
        }
        Some(())
    };
    if status == CL_SUCCESS {
        record();
    }
    status
}

pub unsafe fn clUpdateMutableCommandsKHR(
    next: Next<clUpdateMutableCommandsKHR_fn>,
    buffer: cl_command_buffer_khr,
    count: cl_uint,
    types: *const cl_command_buffer_update_type_khr,
    updates: *mut *const c_void,
) -> cl_int {
    let status = next(buffer, count, types, updates);
    let Some(buffer) = COMMAND_BUFFERS.get(buffer).filter(|_| status == CL_SUCCESS) else {
        return status;
    };
    let pairs =
        driver::slice(types, count as usize).iter().zip(driver::slice(updates, count as usize));
    for (_, &update) in
        pairs.filter(|(&kind, _)| kind == CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR)
    {
        let update: &cl_mutable_dispatch_config_khr = &*update.cast();
        let mut launches = lock(&buffer.launches);
        if let Some(it) =
            launches.iter_mut().find(|it| it.mutable_handle == update.command as usize)
        {
            let former = std::mem::replace(
                it,
                Recorded::new(updated(&it.dispatch, update), it.mutable_handle),
            );
            drop(launches);
            drop(former.memory);
        }
    }
    status
}

unsafe fn updated(dispatch: &Dispatch, update: &cl_mutable_dispatch_config_khr) -> Dispatch {
    let mut dispatch = dispatch.clone();
    let arguments = Arc::make_mut(&mut dispatch.arguments);
    for it in driver::slice(update.arg_list, update.num_args as usize) {
        arguments.set(it.arg_index, Value::of(it.arg_size, it.arg_value));
    }
    for it in driver::slice(update.arg_svm_list, update.num_svm_args as usize) {
        arguments.set(it.arg_index, Value::Pointer(it.arg_value as usize));
    }
    let former = dispatch.range;
    let or = |new: *const usize, old: Option<&[usize; 3]>| {
        if new.is_null() {
            old.map_or(new, |it| it.as_ptr())
        } else {
            new
        }
    };
    let range = dispatches::range(
        former.dimensions as cl_uint,
        or(update.global_work_offset, Some(&former.offset)),
        or(update.global_work_size, Some(&former.global)),
        or(update.local_work_size, former.local.as_ref()),
    );
    Dispatch { range: range.unwrap_or(former), ..dispatch }
}

pub unsafe fn clEnqueueCommandBufferKHR(
    next: Next<clEnqueueCommandBufferKHR_fn>,
    queue_count: cl_uint,
    queues: *mut cl_command_queue,
    buffer: cl_command_buffer_khr,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let (events, enqueue) = (Events { count, waits, event }, |it: Events| {
        next(queue_count, queues, buffer, it.count, it.waits, it.event)
    });
    let replay = || {
        let buffer = COMMAND_BUFFERS.get(buffer)?;
        let queue = match driver::slice(queues, queue_count as usize) {
            [] => buffer.queue.clone(),
            &[queue] => {
                QUEUES.get(queue).filter(|it| Arc::ptr_eq(&it.context, &buffer.queue.context))?
            }
            _ => return None,
        };
        let dispatches =
            Vec::from_iter(lock(&buffer.launches).iter().map(|it| it.dispatch.clone()));
        Some((queue, dispatches, log::get()?))
    };
    match replay() {
        Some((_, dispatches, _)) if dispatches.is_empty() => enqueue(events),
        Some((queue, dispatches, log)) => {
            launches::submit(&queue, &dispatches, true, events, log, enqueue)
        }
        None => launches::unchecked(Gap::SeveralQueues, enqueue(events)),
    }
}
