//! The program's queues, and the order of the launches in them.

use super::checker::{self, Checker};
use super::contexts::{Context, CONTEXTS};
use super::driver::{self, next, Next};
use super::log::Log;
use super::objects::Objects;
use super::pending;
use super::sync::lock;
use libopencl_sys::*;
use std::sync::{Arc, Mutex, OnceLock};

pub static QUEUES: Objects<Queue> = Objects::new();

pub struct Queue {
    pub handle: cl_command_queue,
    pub id: u32,
    pub context: Arc<Context>,
    pub device: cl_device_id,
    pub is_in_order: bool,
    checker: OnceLock<Arc<Checker>>,
    epochs: Mutex<Epochs>,
}

// SAFETY: any thread may use an OpenCL object.
unsafe impl Send for Queue {}
// SAFETY: as above.
unsafe impl Sync for Queue {}

#[derive(Default)]
struct Epochs {
    current: u64,
    /// How many launches have begun, and how many of those calls have not yet returned.
    begun: u64,
    unreturned: u32,
}

/// A launch that is being enqueued. Those that threads enqueue at the same time share an epoch, since
/// their commands may be in any order.
pub struct Turn<'a> {
    queue: &'a Queue,
    pub epoch: u64,
}

impl Queue {
    unsafe fn new(handle: cl_command_queue) -> Option<Self> {
        let context: cl_context =
            driver::info(next::clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT)?;
        let device = driver::info(next::clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE)?;
        let properties: cl_bitfield =
            driver::info(next::clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES)?;
        let context = CONTEXTS.get(context)?;
        context.note_queue_on(device);
        Some(Self {
            handle,
            id: checker::next_queue_id(),
            context,
            device,
            is_in_order: properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0,
            checker: OnceLock::new(),
            epochs: Mutex::default(),
        })
    }

    /// Also gives whether this is the first call that has one.
    pub unsafe fn checker(&self, log: &'static Log) -> Option<(&Arc<Checker>, bool)> {
        let is_first = self.checker.get().is_none()
            && self.checker.set(self.context.checker(self.device, log)?).is_ok();
        Some((self.checker.get()?, is_first))
    }

    pub fn begin_launch(&self) -> Turn<'_> {
        let mut epochs = lock(&self.epochs);
        epochs.current += u64::from(self.is_in_order && epochs.unreturned == 0);
        epochs.begun += 1;
        epochs.unreturned += 1;
        Turn { queue: self, epoch: epochs.current }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.queue.epochs).unreturned -= 1;
    }
}

unsafe fn made(queue: cl_command_queue) -> cl_command_queue {
    QUEUES.insert(queue, || Queue::new(queue))
}

pub unsafe fn clCreateCommandQueue(
    context: cl_context,
    device: cl_device_id,
    properties: cl_command_queue_properties,
    status: *mut cl_int,
) -> cl_command_queue {
    made(next::clCreateCommandQueue(context, device, properties, status))
}

pub unsafe fn clCreateCommandQueueWithProperties(
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_queue_properties,
    status: *mut cl_int,
) -> cl_command_queue {
    made(next::clCreateCommandQueueWithProperties(context, device, properties, status))
}

pub unsafe fn clCreateCommandQueueWithPropertiesKHR(
    next: Next<clCreateCommandQueueWithPropertiesKHR_fn>,
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_queue_properties_khr,
    status: *mut cl_int,
) -> cl_command_queue {
    made(next(context, device, properties, status))
}

pub unsafe fn clRetainCommandQueue(queue: cl_command_queue) -> cl_int {
    let status = next::clRetainCommandQueue(queue);
    // After its last release, a program may still get it from a query.
    if status == CL_SUCCESS && !QUEUES.retain(queue) {
        made(queue);
    }
    status
}

pub unsafe fn clReleaseCommandQueue(queue: cl_command_queue) -> cl_int {
    if let Some(record) = QUEUES.release(queue) {
        pending::forget_events(record.id);
    }
    next::clReleaseCommandQueue(queue)
}

/// `enqueue` makes a barrier that waits for all commands before it.
unsafe fn barrier(queue: cl_command_queue, enqueue: impl FnOnce() -> cl_int) -> cl_int {
    let Some(record) = QUEUES.get(queue) else { return enqueue() };
    let at_rest = |epochs: &Epochs| (epochs.unreturned == 0).then_some(epochs.begun);
    let before = at_rest(&lock(&record.epochs));
    let status = enqueue();
    let mut epochs = lock(&record.epochs);
    epochs.current +=
        u64::from(status == CL_SUCCESS && before.is_some() && before == at_rest(&epochs));
    status
}

pub unsafe fn clEnqueueBarrier(queue: cl_command_queue) -> cl_int {
    barrier(queue, || next::clEnqueueBarrier(queue))
}

pub unsafe fn clEnqueueBarrierWithWaitList(
    queue: cl_command_queue,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    let enqueue = || next::clEnqueueBarrierWithWaitList(queue, count, waits, event);
    match count {
        0 => barrier(queue, enqueue),
        _ => enqueue(),
    }
}
