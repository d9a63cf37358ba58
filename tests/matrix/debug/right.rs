//! Right programs that could look wrong. Each gets no report, and leaves no leak.

use super::*;
use crate::session::eventually;
use libopencl_sys::debug::leaks;
use std::collections::HashSet;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// Releases the session too.
#[track_caller]
unsafe fn assert_clean(s: &Session) {
    queue::release(&[s.queue]).unwrap();
    seen(cl::clReleaseContext(s.context).unwrap()).is_nothing();
    assert!(leaks().is_empty(), "{:#?}", leaks());
}

pub unsafe fn handles_from_queries_and_retains_are_counted(s: &Session) {
    listen();
    let context = cl::info::<CL_QUEUE_CONTEXT>(s.queue).unwrap();
    cl::retain(context).unwrap();
    let program =
        cl::clCreateProgramWithSource(context, &["kernel void a() {} kernel void b() {}"]);
    let program = program.unwrap();
    cl::release(context).unwrap();
    cl::clBuildProgram(program, &cl::info::<CL_CONTEXT_DEVICES>(context).unwrap(), c"").unwrap();
    let kernels = cl::clCreateKernelsInProgram(program).unwrap();
    assert_eq!(leaks().iter().filter(|it| it.to_string().contains("2 kernels")).count(), 1);
    let same = cl::info::<CL_KERNEL_PROGRAM>(kernels[0]).unwrap();
    cl::retain(same).unwrap();
    cl::release(program).unwrap();
    cl::info::<CL_PROGRAM_NUM_KERNELS>(same).unwrap();
    cl::release(same).unwrap();
    for kernel in kernels {
        queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None).unwrap();
        s.finish();
        cl::release(kernel).unwrap();
    }
    // The crate's own questions fail here, and "no device" is no mistake.
    cl::describe_device(s.device);
    ext::inspect(s.platform).unwrap();
    _ = ext::IntelAccelerator::load(s.platform);
    for kind in [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU] {
        clGetDeviceIDs(s.platform, kind, 0, null_mut(), &mut 0);
    }
    assert_clean(s);
}

pub unsafe fn objects_outlive_their_parents(s: &Session) {
    listen();
    let context = cl::clCreateContext(&[], &[s.device], None).unwrap();
    let queue = queue::create(context, s.device, false).unwrap();
    let buffer = cl::clCreateBuffer(context, 0, 8).unwrap();
    let region = cl_buffer_region { origin: 0, size: 4 };
    let part = cl::clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region).unwrap();
    cl::release(buffer).unwrap();
    cl::release(context).unwrap();
    let mut event = null_mut();
    queue::enqueue_write(queue, part, 0, &[1], true, &[], Some(&mut event)).unwrap();
    cl::release(part).unwrap();
    cl::clWaitForEvents(&[event]).unwrap();
    cl::release(event).unwrap();
    cl::release(queue).unwrap();
    assert_clean(s);
}

pub unsafe fn sub_devices_are_counted_and_roots_are_not(s: &Session) {
    listen();
    // A root device has no count, so these do nothing.
    (0..3).for_each(|_| cl::release(s.device).unwrap());
    cl::retain(s.device).unwrap();
    for _ in 0..3 {
        let parts = cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_BY_COUNTS, 1]).unwrap();
        assert!(leaks().iter().any(|leak| leak.function() == "clCreateSubDevices"));
        cl::retain(parts[0]).unwrap();
        cl::release(parts[0]).unwrap();
        cl::info::<CL_DEVICE_NAME>(cl::info::<CL_DEVICE_PARENT_DEVICE>(parts[0]).unwrap()).unwrap();
        cl::release(parts[0]).unwrap();
    }
    assert_clean(s);
}

/// Makes, uses and releases a buffer and an event, and gives their addresses.
unsafe fn one_life(s: &Session, queue: cl_command_queue) -> [usize; 2] {
    let (buffer, mut event) = (cl::clCreateBuffer(s.context, 0, 4).unwrap(), null_mut());
    queue::enqueue_write(queue, buffer, 0, &[1], true, &[], Some(&mut event)).unwrap();
    cl::clWaitForEvents(&[event]).unwrap();
    cl::release(event).unwrap();
    cl::release(buffer).unwrap();
    [buffer as usize, event as usize]
}

pub unsafe fn an_address_that_is_used_again_is_new(s: &Session) {
    listen();
    let addresses = HashSet::<_>::from_iter((0..2000).flat_map(|_| one_life(s, s.queue)));
    assert!(addresses.len() < 4000, "the driver used no address again");
    assert_clean(s);
}

pub unsafe fn many_threads_make_and_release(s: &Session) {
    listen();
    let work = || {
        let queue = queue::create(s.context, s.device, false).unwrap();
        (0..100).for_each(|_| _ = one_life(s, queue));
        cl::release(queue).unwrap();
    };
    std::thread::scope(|scope| (0..16).for_each(|_| _ = scope.spawn(work)));
    assert_clean(s);
}

pub unsafe fn another_librarys_handles_are_not_judged(s: &Session) {
    listen();
    let create = behind_the_crate(s).clCreateBuffer.unwrap();
    let (buffer, kept) = [0; 2].map(|_| create(s.context, 0, 4, null_mut(), &mut 0)).into();
    cl::retain(buffer).unwrap();
    cl::release(buffer).unwrap();
    queue::write(s.queue, buffer, &[1]).unwrap();
    cl::release(buffer).unwrap();
    cl::retain(kept).unwrap();
    assert_clean(s);
}

pub unsafe fn a_callback_may_release(s: &Session) {
    static RELEASED: AtomicUsize = AtomicUsize::new(0);
    listen();
    let buffer = s.buffer(&[0]);
    for _ in 0..20 {
        let (other, mut event) = (Sendable::new(s.buffer(&[0])), null_mut());
        queue::enqueue_write(s.queue, buffer, 0, &[1], false, &[], Some(&mut event)).unwrap();
        // It keeps the event for the driver, which need not survive the last release here.
        behind_the_crate(s).clRetainEvent.unwrap()(event);
        let release = move |event, _| {
            cl::clReleaseEvent(event).unwrap();
            cl::clReleaseMemObject(other.get()).unwrap();
            RELEASED.fetch_add(1, SeqCst);
        };
        cl::clSetEventCallback(event, CL_COMPLETE, release).unwrap();
    }
    s.finish();
    eventually(|| RELEASED.load(SeqCst) == 20);
    cl::release(buffer).unwrap();
    assert_clean(s);
}

extension! {
    struct Own = "cl_intel_unified_shared_memory" {
        fn clSetKernelArgMemPointerINTEL(kernel: cl_kernel, at: cl_uint, to: *mut u8) -> cl_int;
    }
}

pub unsafe fn a_users_table_may_set_an_argument(s: &Session) {
    let (kernel, buffer) = scale(s);
    cl::release(buffer).unwrap();
    let usm = ext::IntelUnifiedSharedMemory::load(s.platform).unwrap().checked();
    let memory = usm.clHostMemAllocINTEL(s.context, &[], 256, 0).unwrap();
    check(Own::load(s.platform).unwrap().clSetKernelArgMemPointerINTEL(kernel, 0, memory.cast()))
        .unwrap();
    seen(queue::enqueue_kernel(s.queue, kernel, &[64], None, &[], None)).is_nothing();
    s.finish();
}

pub unsafe fn a_function_that_was_looked_up_may_make_events(s: &Session) {
    listen();
    let look_up =
        |name: &std::ffi::CStr| clGetExtensionFunctionAddressForPlatform(s.platform, name.as_ptr());
    let released = || {
        let mut event = null_mut();
        cl::clEnqueueMarkerWithWaitList(s.queue, &[], Some(&mut event)).unwrap();
        behind_the_crate(s).clRetainEvent.unwrap()(event);
        s.finish();
        cl::release(event).map(|()| event).unwrap()
    };
    // A table's calls are seen, however it was loaded.
    ext::IntelUnifiedSharedMemory::load_with(None, look_up).unwrap();
    assert_eq!(seen(cl::release(released())).reports.len(), 1);
    // Now the handle may be a new event's, at the same address.
    assert!(!look_up(c"clEnqueueMemcpyINTEL").is_null());
    seen(cl::release(released())).is_nothing();
}

pub unsafe fn a_queue_outlives_its_sub_device(s: &Session) {
    listen();
    let part = cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_BY_COUNTS, 1]).unwrap()[0];
    let context = cl::clCreateContext(&[], &[part], None).unwrap();
    let (queue, mut event) = (queue::create(context, part, false).unwrap(), null_mut());
    let buffer = cl::clCreateBuffer(context, 0, 4).unwrap();
    // Not every driver lets its queue keep the device.
    behind_the_crate(s).clRetainDevice.unwrap()(part);
    cl::release(part).unwrap();
    // An empty transfer asks for the version of the queue's device.
    queue::enqueue_write(queue, buffer, 0, &[0; 0], true, &[], Some(&mut event)).unwrap();
    seen(cl::release(event)).is_nothing();
}
