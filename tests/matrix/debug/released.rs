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
        &["`program` is a program that was", &released],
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
