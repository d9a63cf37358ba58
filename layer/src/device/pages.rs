//! The slots in the log to which one device writes its outcomes.

use super::driver::{self, next, own_memory, CreateBufferNV, ObjectCount, OwnedMemory, OwnedQueue};
use super::log::{self, Log};
use super::sync::lock;
use libopencl_sys::*;
use protocol::device::log::{Entry, Outcome, Outcomes, Page, SLOTS_OF_A_PAGE};
use std::ptr::{self, null, null_mut};
use std::sync::{Arc, Mutex, Weak};

/// How an outcome gets from the device to the host.
#[derive(Clone, Copy)]
pub enum Delivery {
    /// The kernel writes to the log.
    Direct,
    /// It writes to host memory of the driver's. NVIDIA keeps a copy of any other on the device.
    Pinned(CreateBufferNV),
    /// A read follows each check.
    Read,
}

pub struct Pages {
    pub delivery: Delivery,
    context: usize,
    queue: Arc<OwnedQueue>,
    objects: ObjectCount,
    /// They go with the context's last reference, while a slot may stay until its outcome is read.
    buffers: Mutex<Vec<OwnedMemory>>,
    free: Arc<Mutex<Vec<Slot>>>,
}

/// A page of the log, for as long as any of its slots is left.
struct Lease {
    page: &'static Page,
    outcomes: &'static Outcomes,
    buffer: usize,
    pinned: Option<(OwnedMemory, Arc<OwnedQueue>)>,
    free: Weak<Mutex<Vec<Slot>>>,
}

#[derive(Clone)]
pub struct Slot {
    lease: Arc<Lease>,
    pub index: usize,
}

impl Pages {
    pub fn new(
        context: cl_context,
        queue: &Arc<OwnedQueue>,
        objects: &ObjectCount,
        delivery: Delivery,
    ) -> Self {
        let (context, queue, objects) = (context as usize, queue.clone(), objects.clone());
        Self { delivery, context, queue, objects, buffers: Mutex::default(), free: Arc::default() }
    }

    pub unsafe fn take(&self, log: &'static Log) -> Option<Slot> {
        if let Some(slot) = lock(&self.free).pop() {
            return Some(slot);
        }
        let page = log.take_page()?;
        let free = Arc::downgrade(&self.free);
        let mut lease = Lease { page, outcomes: &page.outcomes, buffer: 0, pinned: None, free };
        self.add_buffer(&mut lease, log)?;
        let lease = Arc::new(lease);
        let slot = |index| Slot { lease: lease.clone(), index };
        lock(&self.free).extend((1..SLOTS_OF_A_PAGE).rev().map(slot));
        Some(slot(0))
    }

    unsafe fn add_buffer(&self, lease: &mut Lease, log: &'static Log) -> Option<()> {
        let (context, size) = (self.context as cl_context, size_of::<Outcomes>());
        let in_log = ptr::from_ref(lease.outcomes).cast_mut().cast();
        let buffer = own_memory(match self.delivery {
            Delivery::Direct => {
                next::clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, in_log, &mut 0)
            }
            Delivery::Pinned(create) => {
                create(context, 0, CL_MEM_LOCATION_HOST_NV, size, null_mut(), &mut 0)
            }
            Delivery::Read => next::clCreateBuffer(context, 0, size, null_mut(), &mut 0),
        })?
        .counted_in(&self.objects);
        lease.buffer = buffer.handle as usize;
        if let Delivery::Pinned(_) = self.delivery {
            let (queue, flags) = (self.queue.handle, CL_MAP_READ | CL_MAP_WRITE);
            let mapped = next::clEnqueueMapBuffer(
                queue,
                buffer.handle,
                CL_FALSE,
                flags,
                0,
                size,
                0,
                null(),
                null_mut(),
                &mut 0,
            );
            next::clFlush(queue);
            ptr::NonNull::new(mapped)?.cast::<Outcomes>().write_bytes(0, 1);
            lease.outcomes = &*mapped.cast();
            lease.pinned = Some((buffer, self.queue.clone()));
            log.mirror(lease.page, lease.outcomes);
        } else {
            lock(&self.buffers).push(buffer);
        }
        Some(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(log) = log::existing() {
            log.give_back(self.page);
        }
        if let Some((buffer, queue)) = &self.pinned {
            let mapped = ptr::from_ref(self.outcomes).cast_mut().cast();
            // SAFETY: that is the buffer's mapping, which nothing reads any more.
            unsafe {
                next::clEnqueueUnmapMemObject(
                    queue.handle,
                    buffer.handle,
                    mapped,
                    0,
                    null(),
                    null_mut(),
                )
            };
        }
    }
}

impl Slot {
    pub fn entry(&self) -> &Entry {
        &self.lease.page.entries[self.index]
    }

    pub fn outcome(&self) -> &Outcome {
        &self.lease.outcomes[self.index]
    }

    pub fn buffer(&self) -> cl_mem {
        self.lease.buffer as cl_mem
    }

    pub fn has_finished(&self) -> bool {
        self.outcome().is_of(self.entry())
    }

    pub unsafe fn enqueue_read(
        &self,
        queue: cl_command_queue,
        after: cl_event,
        event: *mut cl_event,
    ) -> Result<(), cl_int> {
        let (size, place) = (size_of::<Outcome>(), ptr::from_ref(self.outcome()).cast_mut().cast());
        let offset = self.index * size;
        driver::checked(next::clEnqueueReadBuffer(
            queue,
            self.buffer(),
            CL_FALSE,
            offset,
            size,
            place,
            1,
            &after,
            event,
        ))
    }

    /// The device will not write to it again.
    pub fn give_back(self) {
        self.entry().clear();
        if let Some(free) = self.lease.free.upgrade() {
            lock(&free).push(self);
        }
    }

    /// The device may yet write to it, so it is never used again.
    pub fn abandon(self) {
        self.entry().clear();
        std::mem::forget(self);
    }
}
