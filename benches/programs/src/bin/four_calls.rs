//! Sets an argument, launches, reads and asks for a buffer's size, through the chosen binding. The
//! compiler knows no length. Each command has a wait list and an event. `local` is the launch with a
//! local size. `c/four_calls.cpp` is the same in C++.

use programs::{code, probes};
use std::ffi::c_void;
use std::ptr::dangling_mut;

// Each binding reads a part.
#[allow(dead_code)]
struct Arguments {
    handle: *mut c_void,
    index: u32,
    value: &'static [u32],
    global: &'static [usize],
    local: &'static [usize],
    blocking: bool,
    start: usize,
    host: *mut [f32],
    wait: &'static [*mut c_void],
    event: *mut *mut c_void,
    // What a caller of the raw form has ready.
    raw: Raw,
    #[cfg(feature = "ocl-core")]
    objects: (ocl_core::CommandQueue, ocl_core::Kernel, ocl_core::Mem),
}

#[allow(dead_code)]
struct Raw {
    size: usize,
    count: u32,
    blocking: u32,
}

#[cfg(all(feature = "ours", not(feature = "checked")))]
probes! {
    a: Arguments;
    argument_single argument_loop: libopencl_sys::clSetKernelArg(a.handle.cast(), a.index, a.raw.size, a.value.as_ptr().cast());
    launch_single launch_loop: libopencl_sys::clEnqueueNDRangeKernel(
        a.handle.cast(), a.handle.cast(), a.raw.count, std::ptr::null(), a.global.as_ptr(), std::ptr::null(), a.raw.count, a.wait.as_ptr().cast(), a.event.cast());
    local_single local_loop: libopencl_sys::clEnqueueNDRangeKernel(
        a.handle.cast(), a.handle.cast(), a.raw.count, std::ptr::null(), a.global.as_ptr(), a.local.as_ptr(), a.raw.count, a.wait.as_ptr().cast(), a.event.cast());
    read_single read_loop: libopencl_sys::clEnqueueReadBuffer(
        a.handle.cast(), a.handle.cast(), a.raw.blocking, a.start, a.raw.size, a.host.cast(), a.raw.count, a.wait.as_ptr().cast(), a.event.cast());
    query_single query_loop: {
        let mut size = 0_usize;
        let (key, value) = (libopencl_sys::CL_MEM_SIZE, (&raw mut size).cast());
        let status = libopencl_sys::clGetMemObjectInfo(a.handle.cast(), key, size_of::<usize>(), value, std::ptr::null_mut());
        code(libopencl_sys::check(status).map(|()| std::hint::black_box(size)))
    };
}

#[cfg(feature = "checked")]
use libopencl_sys::{checked as cl, cl_event, CL_MEM_SIZE};

#[cfg(feature = "checked")]
impl Arguments {
    #[inline(always)]
    unsafe fn wait(&self) -> &[cl_event] {
        std::slice::from_raw_parts(self.wait.as_ptr().cast(), self.wait.len())
    }
}

#[cfg(feature = "checked")]
probes! {
    a: Arguments;
    argument_single argument_loop: code(cl::clSetKernelArg(a.handle.cast(), a.index, a.value));
    launch_single launch_loop: code(cl::clEnqueueNDRangeKernel(
        a.handle.cast(), a.handle.cast(), None, a.global, None, a.wait(), Some(&mut *a.event.cast())));
    local_single local_loop: code(cl::clEnqueueNDRangeKernel(
        a.handle.cast(), a.handle.cast(), None, a.global, Some(a.local), a.wait(), Some(&mut *a.event.cast())));
    read_single read_loop: code(cl::clEnqueueReadBuffer(
        a.handle.cast(), a.handle.cast(), a.blocking, a.start, a.host, a.wait(), Some(&mut *a.event.cast())));
    query_single query_loop: code(cl::info::<CL_MEM_SIZE>(a.handle.cast()).map(std::hint::black_box));
}

// cl3 takes counts and pointers, as the raw form does.
#[cfg(feature = "cl3")]
probes! {
    a: Arguments;
    argument_single argument_loop: code(cl3::kernel::set_kernel_arg(a.handle, a.index, a.raw.size, a.value.as_ptr().cast()));
    launch_single launch_loop: code(cl3::command_queue::enqueue_nd_range_kernel(
        a.handle, a.handle, a.raw.count, std::ptr::null(), a.global.as_ptr(), std::ptr::null(), a.raw.count, a.wait.as_ptr()));
    local_single local_loop: code(cl3::command_queue::enqueue_nd_range_kernel(
        a.handle, a.handle, a.raw.count, std::ptr::null(), a.global.as_ptr(), a.local.as_ptr(), a.raw.count, a.wait.as_ptr()));
    read_single read_loop: code(cl3::command_queue::enqueue_read_buffer(
        a.handle, a.handle, a.raw.blocking, a.start, a.raw.size, a.host.cast(), a.raw.count, a.wait.as_ptr()));
    query_single query_loop:
        code(cl3::memory::get_mem_object_info(a.handle, cl3::memory::CL_MEM_SIZE).map(|size| std::hint::black_box(usize::from(size))));
}

// Its `Event` is a handle, which it wants to be null.
#[cfg(feature = "ocl-core")]
probes! {
    a: Arguments;
    argument_single argument_loop: code(ocl_core::set_kernel_arg(
        &a.objects.1, a.index, ocl_core::ArgVal::from_raw(size_of_val(a.value), a.value.as_ptr().cast(), false)));
    launch_single launch_loop: code(ocl_core::enqueue_kernel(
        &a.objects.0, &a.objects.1, a.raw.count, None, &[a.global[0], 1, 1],
        None, Some(a.wait), Some(&mut *a.event.cast::<ocl_core::Event>())));
    local_single local_loop: code(ocl_core::enqueue_kernel(
        &a.objects.0, &a.objects.1, a.raw.count, None, &[a.global[0], 1, 1],
        Some([a.local[0], 1, 1]), Some(a.wait), Some(&mut *a.event.cast::<ocl_core::Event>())));
    read_single read_loop:
        code(ocl_core::enqueue_read_buffer(&a.objects.0, &a.objects.2, a.blocking, a.start, &mut *a.host, Some(a.wait), Some(&mut *a.event.cast::<ocl_core::Event>())));
    query_single query_loop: code(ocl_core::get_mem_object_info(&a.objects.2, ocl_core::MemInfo::Size).map(std::hint::black_box));
}

fn main() {
    let handle = dangling_mut();
    let wait: &[_] = vec![handle].leak();
    run(Box::leak(Box::new(Arguments {
        handle,
        index: 0,
        value: &[1, 2],
        global: &[64],
        local: &[8],
        blocking: true,
        start: 4,
        host: vec![0.0; 4].leak(),
        wait,
        event: Box::leak(Box::new(std::ptr::null_mut())),
        raw: Raw { size: 8, count: 1, blocking: 1 },
        #[cfg(feature = "ocl-core")]
        objects: unsafe {
            use ocl_core::*;
            (
                CommandQueue::from_raw_create_ptr(handle),
                Kernel::from_raw_create_ptr(handle),
                Mem::from_raw_create_ptr(handle),
            )
        },
    })));
}
