//! The checking kernel on one device of one context.

use super::driver::{self, checked, next, own_event, ObjectCount, Owned, OwnedEvent, OwnedQueue};
use super::log::{self, Log};
use super::pages::{Delivery, Pages, Slot};
use super::sync::{lock, wait_until};
use super::zones::{self, Base, Guard, Target};
use libopencl_sys::*;
use protocol::device::{Check, Occasion, Position, ZONES_OF_A_CHECK as ZONES, ZONE_SIZE};
use std::ffi::CString;
use std::ptr::{self, null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const SOURCE: &str = include_str!("check.cl");

/// The kernel's arguments.
const BASES: usize = ZONES / 2;
const OUTCOMES: cl_uint = BASES as cl_uint;
const TASK: cl_uint = OUTCOMES + 1;

/// As in check.cl.
#[derive(Default)]
#[repr(C, align(64))]
struct Task {
    starts: [u64; ZONES],
    seeds: [u32; ZONES],
    slot: u32,
    generation: u32,
    is_new: u32,
    is_old: u32,
}

pub struct Checker {
    /// A thread takes one while it sets its arguments.
    kernels: Mutex<Vec<CheckKernel>>,
    program: Owned<_cl_program>,
    pub pages: Pages,
    /// For the checks that belong to no launch. Nothing of the program's can hold it up.
    pub own_queue: Arc<OwnedQueue>,
    pub own_queue_id: u32,
    work_items: usize,
    pub has_faulted: AtomicBool,
}

/// A kernel object, and the arguments that it has.
struct CheckKernel {
    kernel: Owned<_cl_kernel>,
    allocations: [Option<u64>; BASES],
    outcomes: usize,
}

pub fn next_queue_id() -> u32 {
    static IDS: AtomicU32 = AtomicU32::new(1);
    IDS.fetch_add(1, Relaxed)
}

impl Checker {
    /// Builds the kernel and tries it. This waits for the device.
    pub unsafe fn new(
        context: cl_context,
        device: cl_device_id,
        objects: &ObjectCount,
        log: &'static Log,
    ) -> Option<Self> {
        let program = build(context, device)?.counted_in(objects);
        let own_queue = Arc::new(driver::new_queue(context, device)?.counted_in(objects));
        let kernel = CheckKernel::new(&program)?;
        let platform = driver::info(next::clGetDeviceInfo, device, CL_DEVICE_PLATFORM)?;
        let is_nvidia = driver::text(next::clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)
            .contains("cl_nv_create_buffer");
        let pinned = is_nvidia.then(|| driver::extension(platform, c"clCreateBufferNV")).flatten();
        let pages = |delivery| Pages::new(context, &own_queue, objects, delivery);
        let mut checker = Self {
            work_items: work_items(kernel.kernel.handle, device)?,
            kernels: Mutex::new(vec![kernel]),
            program,
            pages: pages(pinned.map_or(Delivery::Direct, Delivery::Pinned)),
            own_queue: own_queue.clone(),
            own_queue_id: next_queue_id(),
            has_faulted: AtomicBool::new(false),
        };
        if checker.delivers(log) {
            return Some(checker);
        }
        lock(&checker.kernels).clear();
        checker.pages = pages(Delivery::Read);
        checker.delivers(log).then_some(checker)
    }

    unsafe fn delivers(&self, log: &'static Log) -> bool {
        let Some(slot) = self.empty_check(log) else { return false };
        let queue = self.own_queue.handle;
        let has_run =
            self.run(queue, &slot, &[], &[], false).is_ok() && next::clFinish(queue) == CL_SUCCESS;
        let is_delivered = has_run && slot.has_finished();
        slot.give_back();
        is_delivered
    }

    /// Whether the device refuses even an empty check, as it does after a fault.
    pub unsafe fn is_dead(&self, log: &'static Log) -> bool {
        let Some(slot) = self.empty_check(log) else { return false };
        let outcome = self.run(self.own_queue.handle, &slot, &[], &[], true).and_then(|event| {
            checked(next::clFlush(self.own_queue.handle))?;
            let state = || event.as_ref().map_or(Ok(true), |it| driver::has_completed(it.handle));
            wait_until(Duration::from_secs(1), || state() != Ok(false));
            state()
        });
        match outcome {
            Ok(true) if slot.has_finished() => slot.give_back(),
            _ => slot.abandon(),
        }
        outcome.is_err_and(|it| {
            ![CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY].contains(&it)
        })
    }

    unsafe fn empty_check(&self, log: &'static Log) -> Option<Slot> {
        let slot = self.pages.take(log)?;
        let check =
            Check { position: self.own_position(), occasion: Occasion::Before, zones: Vec::new() };
        slot.entry().write(&check);
        Some(slot)
    }

    /// Whether the zones that it would check are those that a kernel can write to.
    pub fn reaches(&self, guard: &Guard) -> bool {
        let is_direct = matches!(self.pages.delivery, Delivery::Direct);
        (is_direct || !guard.needs_shared_memory) && !guard.state.is_given_up.load(Relaxed)
    }

    pub fn own_position(&self) -> Position {
        Position { order: log::next_order(), queue: self.own_queue_id, epoch: 0, after: Vec::new() }
    }

    /// Enqueues the check that is in `slot`.
    pub unsafe fn run(
        &self,
        queue: cl_command_queue,
        slot: &Slot,
        targets: &[Target],
        waits: &[cl_event],
        wants_event: bool,
    ) -> Result<Option<OwnedEvent>, cl_int> {
        let idle = lock(&self.kernels).pop();
        let mut kernel =
            idle.or_else(|| CheckKernel::new(&self.program)).ok_or(CL_OUT_OF_HOST_MEMORY)?;
        kernel.set(slot, targets)?;
        let is_read = matches!(self.pages.delivery, Delivery::Read);
        let ((count, list), size, mut event) =
            (driver::wait_list(waits), &self.work_items, null_mut());
        let place = if wants_event || is_read { &raw mut event } else { null_mut() };
        checked(next::clEnqueueNDRangeKernel(
            queue,
            kernel.kernel.handle,
            1,
            null(),
            size,
            size,
            count,
            list,
            place,
        ))?;
        lock(&self.kernels).push(kernel);
        match own_event(event) {
            Some(ran) if is_read => {
                slot.enqueue_read(queue, ran.handle, &mut event)?;
                Ok(own_event(event))
            }
            ran => Ok(ran),
        }
    }

    /// Some drivers keep a buffer for as long as it is a kernel's argument.
    pub unsafe fn forget(&self, allocation: u64) {
        let has_it = |it: &mut CheckKernel| it.allocations.contains(&Some(allocation));
        let mut kernels = Vec::from_iter(lock(&self.kernels).extract_if(.., has_it));
        kernels.retain_mut(|kernel| kernel.set_bases(&[]).is_ok());
        lock(&self.kernels).append(&mut kernels);
    }
}

unsafe fn build(context: cl_context, device: cl_device_id) -> Option<Owned<_cl_program>> {
    let source = next::clCreateProgramWithSource(
        context,
        1,
        &mut SOURCE.as_ptr().cast(),
        &SOURCE.len(),
        &mut 0,
    );
    let program = Owned::new(source, next::clReleaseProgram)?;
    // PoCL prints the number of warnings.
    let options = CString::new(format!("-w -DZONES={ZONES} -DZONE_SIZE={ZONE_SIZE}")).ok()?;
    let devices: Vec<usize> = driver::list(next::clGetContextInfo, context, CL_CONTEXT_DEVICES);
    // A sub-device need not be among the context's devices.
    let (count, list) =
        if devices.contains(&(device as usize)) { (1, &raw const device) } else { (0, null()) };
    checked(next::clBuildProgram(program.handle, count, list, options.as_ptr(), None, null_mut()))
        .ok()?;
    Some(program)
}

/// A CPU is quickest with one loop, and a GPU with a work-item for each 16 bytes.
unsafe fn work_items(kernel: cl_kernel, device: cl_device_id) -> Option<usize> {
    let kind: cl_device_type = driver::info(next::clGetDeviceInfo, device, CL_DEVICE_TYPE)?;
    if kind & CL_DEVICE_TYPE_GPU == 0 || kind & CL_DEVICE_TYPE_CPU != 0 {
        return Some(1);
    }
    let (key, mut most) = (CL_KERNEL_WORK_GROUP_SIZE, 1_usize);
    next::clGetKernelWorkGroupInfo(
        kernel,
        device,
        key,
        size_of::<usize>(),
        (&raw mut most).cast(),
        null_mut(),
    );
    Some(most.clamp(1, ZONE_SIZE / 16))
}

impl CheckKernel {
    unsafe fn new(program: &Owned<_cl_program>) -> Option<Self> {
        let kernel = next::clCreateKernel(program.handle, c"opencl_watch_check".as_ptr(), &mut 0);
        let kernel = Owned::new(kernel, next::clReleaseKernel)?;
        // No allocation has the id 0, so every argument is set.
        let mut new = Self { kernel, allocations: [Some(0); BASES], outcomes: 0 };
        new.set_bases(&[]).ok().and(Some(new))
    }

    unsafe fn set_value<T>(&self, index: cl_uint, value: &T) -> Result<(), cl_int> {
        checked(next::clSetKernelArg(
            self.kernel.handle,
            index,
            size_of::<T>(),
            ptr::from_ref(value).cast(),
        ))
    }

    unsafe fn set(&mut self, slot: &Slot, targets: &[Target]) -> Result<(), cl_int> {
        self.set_bases(targets)?;
        if self.outcomes != slot.buffer() as usize {
            self.set_value(OUTCOMES, &slot.buffer())?;
            self.outcomes = slot.buffer() as usize;
        }
        let mut task = Task {
            slot: slot.index as u32,
            generation: slot.entry().generation(),
            ..Task::default()
        };
        for (at, target) in targets.iter().enumerate() {
            let Some(start) = target.start else { continue };
            task.starts[at] = start as u64;
            task.seeds[at] = zones::seed(target.zone.allocation, target.zone.side);
            task.is_new |= u32::from(target.is_new) << at;
            task.is_old |= u32::from(!target.is_new) << at;
        }
        self.set_value(TASK, &task)
    }

    unsafe fn set_bases(&mut self, targets: &[Target]) -> Result<(), cl_int> {
        for at in 0..BASES {
            let (kernel, index, target) = (self.kernel.handle, at as cl_uint, targets.get(2 * at));
            let allocation = target.map(|it| it.zone.allocation);
            if self.allocations[at] != allocation {
                match target.map_or(Base::Buffer(0), |it| it.base) {
                    Base::Buffer(handle) => self.set_value(index, &handle),
                    Base::Svm(address) => {
                        checked(next::clSetKernelArgSVMPointer(kernel, index, address as _))
                    }
                    Base::Usm(address, set) => checked(set(kernel, index, address as _)),
                }?;
                self.allocations[at] = allocation;
            }
        }
        Ok(())
    }
}
