//! The functions that allocate, free and describe SVM and USM.

use super::allocations::{around, free, retire, Allocation, Request};
use super::driver::{self, next, put, Next};
use super::memory::ACCESS;
use libopencl_sys::*;
use protocol::device::MemoryKind;
use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::Arc;

pub unsafe fn clSVMAlloc(
    context: cl_context,
    flags: cl_svm_mem_flags,
    size: usize,
    alignment: cl_uint,
) -> *mut c_void {
    let is_host_visible = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0;
    // The checking kernel reads and writes.
    let writable = if (flags & ACCESS).count_ones() == 1 {
        flags & !ACCESS | CL_MEM_READ_WRITE
    } else {
        flags
    };
    Request { context, kind: MemoryKind::Svm, size, alignment, is_host_visible }.make(
        |size, has_zones| {
            next::clSVMAlloc(context, if has_zones { writable } else { flags }, size, alignment)
        },
    )
}

pub unsafe fn clSVMFree(context: cl_context, address: *mut c_void) {
    free(context, MemoryKind::Svm, address, |context, address| {
        next::clSVMFree(context, address);
        CL_SUCCESS
    });
}

type FreeFunction =
    Option<unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void)>;

/// A function of the program's calls `clSVMFree` itself. Without one, ours does.
pub unsafe fn clEnqueueSVMFree(
    queue: cl_command_queue,
    pointers: cl_uint,
    list: *mut *mut c_void,
    function: FreeFunction,
    data: *mut c_void,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    struct Task {
        context: cl_context,
        list: Vec<*mut c_void>,
    }
    unsafe extern "system" fn free_all(
        _: cl_command_queue,
        _: cl_uint,
        _: *mut *mut c_void,
        task: *mut c_void,
    ) {
        let Task { context, list } = *Box::from_raw(task.cast());
        list.into_iter().for_each(|address| clSVMFree(context, address));
    }
    let addresses = driver::slice(list, pointers as usize);
    let known = addresses.iter().find_map(|&it| around(it as usize));
    let (None, Some(known)) = (function, known) else {
        return next::clEnqueueSVMFree(queue, pointers, list, function, data, count, waits, event);
    };
    // NVIDIA reads the list only when the command runs.
    let task = Box::into_raw(Box::new(Task {
        context: known.context_handle as _,
        list: addresses.into(),
    }));
    let list = (*task).list.as_mut_ptr();
    let status = next::clEnqueueSVMFree(
        queue,
        pointers,
        list,
        Some(free_all),
        task.cast(),
        count,
        waits,
        event,
    );
    if status != CL_SUCCESS {
        drop(Box::from_raw(task));
    }
    status
}

pub unsafe fn clEnqueueSVMUnmap(
    queue: cl_command_queue,
    address: *mut c_void,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    if let Some(guard) = around(address as usize).as_ref().and_then(|it| it.guard.as_ref()) {
        guard.state.was_mapped.store(true, SeqCst);
    }
    next::clEnqueueSVMUnmap(queue, address, count, waits, event)
}

pub unsafe fn clHostMemAllocINTEL(
    next: Next<clHostMemAllocINTEL_fn>,
    context: cl_context,
    properties: *const cl_mem_properties_intel,
    size: usize,
    alignment: cl_uint,
    status: *mut cl_int,
) -> *mut c_void {
    Request { context, kind: MemoryKind::Usm, size, alignment, is_host_visible: true }
        .make(|size, _| next(context, properties, size, alignment, status))
}

pub unsafe fn clSharedMemAllocINTEL(
    next: Next<clSharedMemAllocINTEL_fn>,
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_mem_properties_intel,
    size: usize,
    alignment: cl_uint,
    status: *mut cl_int,
) -> *mut c_void {
    Request { context, kind: MemoryKind::Usm, size, alignment, is_host_visible: true }
        .make(|size, _| next(context, device, properties, size, alignment, status))
}

pub unsafe fn clDeviceMemAllocINTEL(
    next: Next<clDeviceMemAllocINTEL_fn>,
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_mem_properties_intel,
    size: usize,
    alignment: cl_uint,
    status: *mut cl_int,
) -> *mut c_void {
    Request { context, kind: MemoryKind::Usm, size, alignment, is_host_visible: false }
        .make(|size, _| next(context, device, properties, size, alignment, status))
}

pub unsafe fn clMemFreeINTEL(
    next: Next<clMemFreeINTEL_fn>,
    context: cl_context,
    address: *mut c_void,
) -> cl_int {
    free(context, MemoryKind::Usm, address, move |context, address| next(context, address))
}

/// The driver waits for every command that uses the memory, and so for our checks.
pub unsafe fn clMemBlockingFreeINTEL(
    next: Next<clMemBlockingFreeINTEL_fn>,
    context: cl_context,
    address: *mut c_void,
) -> cl_int {
    next(context, retire(context, MemoryKind::Usm, address).map_or(address, |it| it.base as _))
}

pub unsafe fn clGetMemAllocInfoINTEL(
    next: Next<clGetMemAllocInfoINTEL_fn>,
    context: cl_context,
    address: *const c_void,
    key: cl_mem_info_intel,
    size: usize,
    value: *mut c_void,
    written: *mut usize,
) -> cl_int {
    static IN_NO_ALLOCATION: u8 = 0;
    let is_own = |it: &Arc<Allocation>| it.context_handle == context as usize;
    let Some(allocation) = around(address as usize).filter(is_own) else {
        return next(context, address, key, size, value, written);
    };
    if !allocation.holds(address as usize, 1) {
        return next(context, (&raw const IN_NO_ALLOCATION).cast(), key, size, value, written);
    }
    let status = next(context, address, key, size, value, written);
    let is_told =
        || status == CL_SUCCESS && !value.is_null() && value.cast::<usize>().read_unaligned() != 0;
    match key {
        CL_MEM_ALLOC_BASE_PTR_INTEL if is_told() => put(value.cast(), allocation.address),
        CL_MEM_ALLOC_SIZE_INTEL if is_told() => put(value.cast(), allocation.size),
        _ => {}
    }
    status
}
