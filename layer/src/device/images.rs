//! The program's images and pipes. They have no zones, but an image may be made of a buffer that has.

use super::buffers::keep_buffer_for;
use super::contexts::Layout;
use super::driver::{self, next};
use super::log;
use super::memory::{Memory, Outer, MEMORY};
use libopencl_sys::*;
use protocol::device::{Gap, MemoryKind};
use std::sync::atomic::Ordering::SeqCst;
use std::{ffi::c_void, ptr::null_mut, sync::Arc};

unsafe fn made(
    handle: cl_mem,
    kind: MemoryKind,
    flags: cl_mem_flags,
    parent: Option<Arc<Memory>>,
    host: *mut c_void,
) -> cl_mem {
    MEMORY.insert(handle, || {
        let size = driver::info(next::clGetMemObjectInfo, handle, CL_MEM_SIZE).unwrap_or(0);
        let host_address = (flags & CL_MEM_USE_HOST_PTR != 0).then_some(host as usize);
        let memory = Memory { host_address, ..Memory::new(handle, kind, flags, size, None) };
        Some(match parent {
            Some(parent) => memory.with_parent(parent),
            None => memory,
        })
    })
}

/// `create` makes the program's call with these flags and this description.
unsafe fn image(
    flags: cl_mem_flags,
    description: *const cl_image_desc,
    host: *mut c_void,
    create: impl Fn(cl_mem_flags, *const cl_image_desc) -> cl_mem,
) -> cl_mem {
    let mut image = create(flags, description);
    let parent =
        description.as_ref().and_then(|it| MEMORY.get(it.buffer)).filter(|_| !image.is_null());
    if let Some(parent) = &parent {
        give_up_zones(parent);
    }
    let Some((parent, outer)) = parent.as_ref().and_then(|it| Some((it, outer_at_start(it)?)))
    else {
        return made(image, MemoryKind::Image, flags, parent, host);
    };
    // The driver has accepted the call, but rusticl's image of a sub-buffer shows none of its bytes.
    let of_outer = create(
        parent.inherited(flags),
        &cl_image_desc { buffer: outer.handle as cl_mem, ..*description },
    );
    next::clReleaseMemObject(std::mem::replace(&mut image, of_outer));
    if !image.is_null() {
        keep_buffer_for(image, parent);
    }
    made(image, MemoryKind::Image, flags, Some(parent.clone()), host)
}

/// On NVIDIA, a read of an image of a sub-buffer can fail once a kernel has had the outer buffer.
fn give_up_zones(memory: &Memory) {
    let Some(guarded) = &memory.root().guarded else { return };
    let is_discrete = guarded.context.upgrade().is_some_and(|it| !it.shares_memory);
    if is_discrete && !guarded.guard.state.is_given_up.swap(true, SeqCst) {
        log::count(Gap::Image);
    }
}

fn outer_at_start(memory: &Memory) -> Option<&Outer> {
    let guarded = memory.guarded.as_ref()?;
    guarded.outer.as_ref().filter(|_| {
        guarded.context.upgrade().is_some_and(|it| it.layout == Layout::SubBufferAtStart)
    })
}

pub unsafe fn clCreateImage(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    image(flags, description, host, |flags, description| {
        next::clCreateImage(context, flags, format, description, host, status)
    })
}

pub unsafe fn clCreateImageWithProperties(
    context: cl_context,
    properties: *const cl_mem_properties,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    image(flags, description, host, |flags, description| {
        next::clCreateImageWithProperties(
            context,
            properties,
            flags,
            format,
            description,
            host,
            status,
        )
    })
}

pub unsafe fn clCreateImage2D(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    let image =
        next::clCreateImage2D(context, flags, format, width, height, row_pitch, host, status);
    made(image, MemoryKind::Image, flags, None, host)
}

pub unsafe fn clCreateImage3D(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    let image = next::clCreateImage3D(
        context,
        flags,
        format,
        width,
        height,
        depth,
        row_pitch,
        slice_pitch,
        host,
        status,
    );
    made(image, MemoryKind::Image, flags, None, host)
}

pub unsafe fn clCreatePipe(
    context: cl_context,
    flags: cl_mem_flags,
    packet_size: cl_uint,
    packets: cl_uint,
    properties: *const cl_pipe_properties,
    status: *mut cl_int,
) -> cl_mem {
    let pipe = next::clCreatePipe(context, flags, packet_size, packets, properties, status);
    made(pipe, MemoryKind::Pipe, flags, None, null_mut())
}
