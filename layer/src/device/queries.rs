//! Gives the answers about a memory object that the driver would give without the zones.

use super::allocations;
use super::driver::{self, next, put};
use super::memory::{Memory, Outer, HOST_POINTER, MEMORY};
use libopencl_sys::*;
use protocol::device::MemoryKind;
use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

pub unsafe fn clGetMemObjectInfo(
    handle: cl_mem,
    key: cl_mem_info,
    size: usize,
    value: *mut c_void,
    written: *mut usize,
) -> cl_int {
    let ask = |handle| next::clGetMemObjectInfo(handle, key, size, value, written);
    let Some(memory) = MEMORY.get(handle) else { return ask(handle) };
    let Some(guarded) = &memory.root().guarded else {
        let status = ask(handle);
        if status == CL_SUCCESS && !value.is_null() {
            hide_padding(&memory, key, value);
        }
        return status;
    };
    let status = match &guarded.outer {
        Some(outer) if key == CL_MEM_PROPERTIES && memory.kind == MemoryKind::Buffer => {
            ask(outer.handle as cl_mem)
        }
        _ => ask(handle),
    };
    if status == CL_SUCCESS && !value.is_null() {
        match &guarded.outer {
            Some(outer) => hide_outer_buffer(&memory, outer, key, value),
            None => hide_host_memory(&memory, key, value),
        }
    }
    status
}

pub unsafe fn clGetImageInfo(
    image: cl_mem,
    key: cl_image_info,
    size: usize,
    value: *mut c_void,
    written: *mut usize,
) -> cl_int {
    let status = next::clGetImageInfo(image, key, size, value, written);
    if status == CL_SUCCESS && key == CL_IMAGE_BUFFER && !value.is_null() {
        let memory = MEMORY.get(image);
        if let Some((memory, outer)) =
            memory.as_ref().and_then(|it| Some((it, it.root().guarded.as_ref()?.outer.as_ref()?)))
        {
            hide_outer_buffer(memory, outer, CL_MEM_ASSOCIATED_MEMOBJECT, value);
        }
    }
    status
}

/// For a buffer that uses SVM or USM as its host memory.
unsafe fn hide_padding(memory: &Memory, key: cl_mem_info, value: *mut c_void) {
    let Some((allocation, address)) = allocations::under(memory).zip(memory.root().host_address)
    else {
        return;
    };
    let offset = address - allocation.address + memory.offset_in_root();
    match key {
        // Intel's driver takes it for a part of the whole allocation.
        CL_MEM_OFFSET
            if value.cast::<usize>().read_unaligned() == offset + allocation.padding() =>
        {
            put(value.cast(), offset)
        }
        // PoCL 3.1 knows an allocation only by its start.
        CL_MEM_USES_SVM_POINTER
            if (memory.kind, allocation.kind, offset)
                == (MemoryKind::Buffer, MemoryKind::Svm, 0) =>
        {
            put(value.cast(), CL_TRUE)
        }
        _ => {}
    }
}

unsafe fn hide_host_memory(memory: &Memory, key: cl_mem_info, value: *mut c_void) {
    match key {
        CL_MEM_HOST_PTR => put(value.cast(), 0_usize),
        CL_MEM_FLAGS => {
            let flags = value.cast::<cl_mem_flags>().read_unaligned();
            // Otherwise this object has not inherited them.
            if flags & CL_MEM_USE_HOST_PTR != 0 {
                put(value.cast(), flags & !HOST_POINTER | memory.root().flags & HOST_POINTER);
            }
        }
        _ => {}
    }
}

unsafe fn hide_outer_buffer(memory: &Memory, outer: &Outer, key: cl_mem_info, value: *mut c_void) {
    match (memory.kind, key) {
        (_, CL_MEM_ASSOCIATED_MEMOBJECT)
            if value.cast::<usize>().read_unaligned() == outer.handle =>
        {
            put(value.cast(), memory.parent.as_ref().map_or(0, |it| it.handle))
        }
        (MemoryKind::SubBuffer, CL_MEM_FLAGS) => {
            put(value.cast(), memory.reported_flags.unwrap_or(memory.flags))
        }
        (MemoryKind::Buffer, CL_MEM_FLAGS) => {
            let twin = memory.plain_twin(1).ok();
            let flags =
                twin.and_then(|(it, _)| driver::info(next::clGetMemObjectInfo, it.handle, key));
            put(value.cast(), flags.unwrap_or(memory.flags));
        }
        // It should be null. But the FPGA emulator gives the memory that it has copied.
        (MemoryKind::Buffer, CL_MEM_HOST_PTR) => {
            let outers: Option<usize> =
                driver::info(next::clGetMemObjectInfo, outer.handle as cl_mem, key);
            put(value.cast(), if outers == Some(0) { 0 } else { outer.copied_from });
        }
        // Oclgrind gives the offset for both.
        (_, CL_MEM_OFFSET | CL_MEM_HOST_PTR) => {
            put(value.cast(), value.cast::<usize>().read_unaligned().saturating_sub(outer.offset))
        }
        (MemoryKind::Buffer, CL_MEM_REFERENCE_COUNT) if !outer.counts_children => {
            let all = MEMORY.references(memory.handle as cl_mem);
            put(value.cast(), all.saturating_sub(memory.children.load(Relaxed)));
        }
        _ => {}
    }
}
