//! Handles that are used after their last release. Each is retained behind the crate, so that the
//! driver does not crash.

use super::*;
use libopencl_sys::debug::Kind::Released;
use std::ptr::{null, null_mut};
use std::sync::mpsc;

pub unsafe fn a_released_handle_is_reported_in_each_form(s: &Session) {
    listen();
    let (buffer, made) = placed(cl::clCreateBuffer(s.context, 0, 4).unwrap());
    (0..2).for_each(|_| _ = behind_the_crate(s).clRetainMemObject.unwrap()(buffer));
    cl::clRetainMemObject(buffer).unwrap();
    cl::clReleaseMemObject(buffer).unwrap();
    seen(queue::write(s.queue, buffer, &[1])).is_nothing();

    let (_, released) = placed(cl::release(buffer));
    let [made, released] = [made, released].map(|place| format!("{place}\n"));
    let (made_by, released_by) = ("made by clCreateBuffer at", "released by clReleaseMemObject at");
    let parts = ["is a buffer that was already released", made_by, &made, released_by, &released];
    seen(queue::write(s.queue, buffer, &[1])).is(Released, "clEnqueueWriteBuffer", &parts);
    // This one makes several calls.
    seen(queue::read(s.queue, buffer, &mut [0; 0])).is(Released, "clEnqueueReadBuffer", &parts);
    seen(cl::info::<CL_MEM_SIZE>(buffer)).is(Released, "clGetMemObjectInfo", &parts);
    seen(clRetainMemObject(buffer)).is(Released, "clRetainMemObject", &parts);
    seen(clReleaseMemObject(buffer)).is(Released, "clReleaseMemObject", &parts);
}

pub unsafe fn a_released_event_in_a_wait_list_is_reported(s: &Session) {
    listen();
    let (buffer, q, mut event) = (s.buffer(&[0]), s.queue, null_mut());
    let (_, made) = placed(queue::enqueue_write(q, buffer, 0, &[1], true, &[], Some(&mut event)));
    behind_the_crate(s).clRetainEvent.unwrap()(event);
    let (_, released) = placed(clReleaseEvent(event));
    let parts = ["wait_list` has an event that was already released", &made, &released];
    seen(clEnqueueMarkerWithWaitList(q, 1, &event, null_mut())).is(
        Released,
        "clEnqueueMarkerWithWaitList",
        &parts,
    );
    seen(queue::enqueue_write(q, buffer, 0, &[1], true, &[event], None)).is(
        Released,
        "clEnqueueWriteBuffer",
        &parts,
    );
}

pub unsafe fn a_kernels_released_buffer_is_reported(s: &Session) {
    let (kernel, buffer) = scale(s);
    behind_the_crate(s).clRetainMemObject.unwrap()(buffer);
    let (_, released) = placed(clReleaseMemObject(buffer));
    let parts = ["argument 0 of kernel `k` is a buffer that was already released", &released];
    seen(clEnqueueNDRangeKernel(s.queue, kernel, 1, null(), &64, null(), 0, null(), null_mut()))
        .is(Released, "clEnqueueNDRangeKernel", &parts);
    seen(cl::clSetKernelArg(kernel, 0, &buffer)).is(Released, "clSetKernelArg", &parts);

    cl::clSetKernelArg(kernel, 0, &s.buffer(&[0_f32; 64])).unwrap();
    seen(queue::enqueue_kernel(s.queue, kernel, &[64], None, &[], None)).is_nothing();
    s.finish();
}

pub unsafe fn a_handle_from_a_query_is_still_released(s: &Session) {
    let (kernel, _) = scale(s);
    let program = cl::info::<CL_KERNEL_PROGRAM>(kernel).unwrap();
    let (_, released) = placed(clReleaseProgram(program));
    let again = cl::info::<CL_KERNEL_PROGRAM>(kernel).unwrap_or(program);
    seen(cl::info::<CL_PROGRAM_NUM_DEVICES>(again)).is(
        Released,
        "clGetProgramInfo",
        &["`program` is a program that was", &released, "refuses it, even if a kernel gives it"],
    );
}

/// Most drivers run it on a thread of their own.
pub unsafe fn a_mistake_in_a_callback_has_its_place(s: &Session) {
    listen();
    let (buffer, mut event, (sender, receiver)) = (s.buffer(&[0]), null_mut(), mpsc::channel());
    queue::enqueue_write(s.queue, buffer, 0, &[1], false, &[], Some(&mut event)).unwrap();
    let other = Sendable::new(s.buffer(&[0]));
    behind_the_crate(s).clRetainMemObject.unwrap()(other.get());
    cl::release(other.get()).unwrap();
    let callback = move |_, _| _ = sender.send(seen(cl::release(other.get())));
    cl::clSetEventCallback(event, CL_COMPLETE, callback).unwrap();
    s.finish();
    receiver.recv().unwrap().is(Released, "clReleaseMemObject", &["was already released"]);
}

pub unsafe fn an_images_released_buffer_is_reported(s: &Session) {
    listen();
    let buffer = cl::clCreateBuffer(s.context, 0, 64).unwrap();
    behind_the_crate(s).clRetainMemObject.unwrap()(buffer);
    let (_, released) = placed(clReleaseMemObject(buffer));
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
    let (image_type, image_width) = (CL_MEM_OBJECT_IMAGE1D_BUFFER, 4);
    let shape = cl_image_desc { image_type, image_width, buffer, ..Default::default() };
    let parts = ["`image_desc` has a buffer that was already released", &released];
    seen(cl::clCreateImage(s.context, 0, &format, &shape, ())).is(
        Released,
        "clCreateImage",
        &parts,
    );
}

pub unsafe fn a_kernels_freed_allocation_is_reported(s: &Session) {
    let (kernel, _) = scale(s);
    let memory = cl::clSVMAlloc(s.context, CL_MEM_READ_WRITE, 256, 0).unwrap();
    cl::clSetKernelArgSVMPointer(kernel, 0, memory.cast()).unwrap();
    seen(queue::enqueue_kernel(s.queue, kernel, &[64], None, &[], None)).is_nothing();
    s.finish();
    // Without a context, the ICD loader keeps the free from the driver.
    let (_, freed) = placed(clSVMFree(null_mut(), memory.cast()));
    let (launch, parts) =
        ("clEnqueueNDRangeKernel", ["an allocation that was already freed", &freed]);
    seen(queue::enqueue_kernel(s.queue, kernel, &[64], None, &[], None))
        .is(Released, launch, &parts);
    s.finish();
}

pub unsafe fn a_callback_that_asks_about_its_released_event_is_told_why(s: &Session) {
    listen();
    let (event, (sender, receiver)) = (s.user_event(), mpsc::channel());
    let ask = cl::info::<CL_EVENT_COMMAND_TYPE>;
    cl::clSetEventCallback(event, CL_COMPLETE, move |event, _| _ = sender.send(seen(ask(event))))
        .unwrap();
    let driver = behind_the_crate(s);
    driver.clRetainEvent.unwrap()(event);
    cl::release(event).unwrap();
    driver.clSetUserEventStatus.unwrap()(event, CL_COMPLETE);
    let why = "Intel's driver refuses it, even in its own callback";
    receiver.recv().unwrap().is(Released, "clGetEventInfo", &[why]);
}

pub unsafe fn a_kernels_released_sampler_is_reported(s: &Session) {
    listen();
    let kernel = s.kernel(c"kernel void k(sampler_t how) {}");
    let (mode, filter) = (CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    let (sampler, made) = placed(cl::clCreateSampler(s.context, false, mode, filter).unwrap());
    seen(cl::clSetKernelArg(kernel, 0, &sampler).unwrap()).is_nothing();
    let leaks = libopencl_sys::debug::leaks();
    kit::assert_contains(&format!("{leaks:?}"), &["1 sampler was never released", &made]);

    behind_the_crate(s).clRetainSampler.unwrap()(sampler);
    let (_, released) = placed(cl::release(sampler));
    let parts = ["argument 0 of kernel `k` is a sampler that was already released", &released];
    seen(cl::clEnqueueTask(s.queue, kernel, &[], None)).is(Released, "clEnqueueTask", &parts);
    seen(cl::clSetKernelArg(kernel, 0, &sampler)).is(Released, "clSetKernelArg", &parts);
    s.finish();
}

/// The C library gives a block of this size back to the system at once.
const LARGE: usize = 64 << 20;

pub unsafe fn a_copy_with_freed_svm_is_reported_where_that_is_sure(s: &Session) {
    listen();
    let allocate = |size| cl::clSVMAlloc(s.context, CL_MEM_READ_WRITE, size, 0).unwrap().cast();
    let (large, small, host) = (allocate(LARGE), allocate(64), (&raw mut *Box::leak(Box::new(0))));
    let (_, freed) = placed(cl::clSVMFree(s.context, large));
    // Without a queue, the ICD loader keeps the copy from the driver.
    let (q, function, host) = (null_mut(), "clEnqueueSVMMemcpy", host.cast());
    seen(clEnqueueSVMMemcpy(q, CL_TRUE, large.byte_add(8), host, 4, 0, null(), null_mut())).is(
        Released,
        function,
        &["`dst_ptr` points into an allocation that was already freed", &freed],
    );
    seen(clEnqueueSVMMemcpy(q, CL_TRUE, host, large, 4, 0, null(), null_mut())).is(
        Released,
        function,
        &["`src_ptr` points into an allocation that was already freed", &freed],
    );
    // The host's own memory may lie there now.
    cl::clSVMFree(s.context, small);
    seen(clEnqueueSVMMemcpy(q, CL_TRUE, host, small, 4, 0, null(), null_mut()))
        .is_failure(function, &["`command_queue` is null"]);
}

pub unsafe fn a_copy_to_freed_usm_is_reported(s: &Session) {
    listen();
    let usm = ext::IntelUnifiedSharedMemory::load(s.platform).unwrap();
    let memory = usm.clHostMemAllocINTEL(s.context, null(), LARGE, 0, &mut 0);
    let (_, freed) = placed(usm.clMemBlockingFreeINTEL(s.context, memory));
    // The driver refuses a wait list that has a count and no events.
    let (q, host) = (s.queue, crate::session::pointer(&0));
    seen(usm.clEnqueueMemcpyINTEL(q, CL_TRUE, memory, host, 4, 1, null(), null_mut())).is(
        Released,
        "clEnqueueMemcpyINTEL",
        &["`dst_ptr` points into an allocation that was already freed", &freed],
    );
}
