//! Extension calls, and each `queue` helper beside its raw call. The compiler knows no argument, so
//! it can remove no check. `c/calls.c` has the extension calls in C.

use libopencl_sys::{ext::*, *};
use programs::{code, probes};
use std::ptr::{dangling_mut, null, null_mut};

extension! {
    struct Declared = "cl_khr_command_buffer" {
        fn clFinalizeCommandBufferKHR(command_buffer: cl_command_buffer_khr) -> cl_int;
    }
}

struct Arguments {
    declared: Declared,
    current: KhrCommandBuffer,
    old: KhrCommandBuffer,
    usm: IntelUnifiedSharedMemory,
    commands: cl_command_buffer_khr,
    properties: *const cl_command_properties_khr,
    context: cl_context,
    device: cl_device_id,
    queue: cl_command_queue,
    queues: &'static [cl_command_queue],
    four_queues: &'static [cl_command_queue],
    kernel: cl_kernel,
    buffer: cl_mem,
    flag: bool,
    flags: cl_bitfield,
    number: cl_uint,
    events: cl_uint,
    offset: usize,
    size: usize,
    global: &'static [usize],
    local: Option<&'static [usize]>,
    host: *mut [f32],
    wait: &'static [cl_event],
    event: *mut cl_event,
}

#[inline(always)]
unsafe fn copy(table: &KhrCommandBuffer, a: &Arguments) -> cl_int {
    table.clCommandCopyBufferKHR(
        a.commands,
        null_mut(),
        a.properties,
        a.buffer,
        a.buffer,
        0,
        a.offset,
        a.size,
        0,
        null(),
        null_mut(),
        null_mut(),
    )
}

probes! {
    a: Arguments;
    finalize_single finalize_loop: a.current.clFinalizeCommandBufferKHR(a.commands);
    declared_single declared_loop: a.declared.clFinalizeCommandBufferKHR(a.commands);
    memcpy_single memcpy_loop: a.usm.clEnqueueMemcpyINTEL(a.queue, a.number, a.host.cast(), a.host.cast(), a.size, 0, null(), null_mut());
    copy_single copy_loop: copy(&a.current, a);
    old_copy_single old_copy_loop: copy(&a.old, a);

    create_single create_loop: code(queue::create(a.context, a.device, a.flag));
    raw_create_single raw_create_loop: {
        let mut status = CL_SUCCESS;
        clCreateCommandQueue(a.context, a.device, a.flags, &mut status);
        status
    };
    finish_single finish_loop: code(queue::finish(a.queues));
    raw_finish_single raw_finish_loop: clFinish(a.queue);
    finish_four_single finish_four_loop: code(queue::finish(a.four_queues));
    raw_finish_four_single raw_finish_four_loop: a.four_queues.iter().fold(0, |_, &queue| clFinish(queue));
    release_single release_loop: code(queue::release(a.queues));
    raw_release_single raw_release_loop: clReleaseCommandQueue(a.queue);
    enqueue_kernel_single enqueue_kernel_loop: code(queue::enqueue_kernel(a.queue, a.kernel, a.global, a.local, a.wait, a.event.as_mut()));
    raw_enqueue_kernel_single raw_enqueue_kernel_loop:
        clEnqueueNDRangeKernel(a.queue, a.kernel, a.number, null(), a.global.as_ptr(), a.local.map_or(null(), <[_]>::as_ptr), a.events, a.wait.as_ptr(), a.event);
    read_single read_loop: code(queue::read(a.queue, a.buffer, &mut *a.host));
    raw_read_single raw_read_loop: clEnqueueReadBuffer(a.queue, a.buffer, CL_BLOCKING, 0, a.size, a.host.cast(), 0, null(), null_mut());
    write_single write_loop: code(queue::write(a.queue, a.buffer, &*a.host));
    raw_write_single raw_write_loop: clEnqueueWriteBuffer(a.queue, a.buffer, CL_BLOCKING, 0, a.size, a.host.cast(), 0, null(), null_mut());
    enqueue_read_single enqueue_read_loop: code(queue::enqueue_read(a.queue, a.buffer, a.offset, a.host, a.flag, a.wait, a.event.as_mut()));
    raw_enqueue_read_single raw_enqueue_read_loop:
        clEnqueueReadBuffer(a.queue, a.buffer, a.number, a.offset, a.size, a.host.cast(), a.events, a.wait.as_ptr(), a.event);
    enqueue_write_single enqueue_write_loop: code(queue::enqueue_write(a.queue, a.buffer, a.offset, a.host, a.flag, a.wait, a.event.as_mut()));
    raw_enqueue_write_single raw_enqueue_write_loop:
        clEnqueueWriteBuffer(a.queue, a.buffer, a.number, a.offset, a.size, a.host.cast(), a.events, a.wait.as_ptr(), a.event);
}

fn main() {
    let resolve = |name: &std::ffi::CStr| unsafe { clGetExtensionFunctionAddress(name.as_ptr()) };
    let table = |patch| {
        unsafe { KhrCommandBuffer::load_with(Some(CL_MAKE_VERSION(0, 9, patch)), resolve) }.unwrap()
    };
    let arguments = Arguments {
        declared: unsafe { Declared::load_with(None, resolve) }.unwrap(),
        current: table(8),
        old: table(4),
        usm: unsafe { IntelUnifiedSharedMemory::load_with(None, resolve) }.unwrap(),
        commands: dangling_mut(),
        properties: null(),
        context: dangling_mut(),
        device: dangling_mut(),
        queue: dangling_mut(),
        queues: vec![dangling_mut()].leak(),
        four_queues: vec![dangling_mut(); 4].leak(),
        kernel: dangling_mut(),
        buffer: dangling_mut(),
        flag: true,
        flags: CL_QUEUE_PROFILING_ENABLE,
        number: 1,
        events: 1,
        offset: 4,
        size: 16,
        global: &[64],
        local: Some(&[8]),
        host: vec![0.0; 4].leak(),
        wait: vec![dangling_mut()].leak(),
        event: Box::leak(Box::new(null_mut())),
    };
    run(&arguments);
}
