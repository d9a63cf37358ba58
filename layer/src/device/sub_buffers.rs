//! The program's sub-buffers. Where its buffer is itself one, they are cut from the outer buffer.

use super::buffers::{keep_buffer_for, sub_buffer};
use super::driver::{self, next, own_memory, put};
use super::memory::{Memory, Outer, MEMORY};
use libopencl_sys::*;
use protocol::device::{Gap, MemoryKind};
use std::ffi::c_void;
use std::ptr::null_mut;

pub unsafe fn clCreateSubBuffer(
    buffer: cl_mem,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    info: *const c_void,
    status: *mut cl_int,
) -> cl_mem {
    let Some(parent) = MEMORY.get(buffer) else {
        return next::clCreateSubBuffer(buffer, flags, kind, info, status);
    };
    let region = || {
        (kind == CL_BUFFER_CREATE_TYPE_REGION && !info.is_null())
            .then(|| info.cast::<cl_buffer_region>().read_unaligned())
    };
    let (handle, reported_flags) = match parent.guarded.as_ref().and_then(|it| it.outer.as_ref()) {
        Some(outer) => {
            let cut = Cut { parent: &parent, outer, flags, kind, info }.make(region());
            put(status, cut.err().unwrap_or(CL_SUCCESS));
            cut.unwrap_or((null_mut(), None))
        }
        None => (next::clCreateSubBuffer(buffer, flags, kind, info, status), None),
    };
    MEMORY.insert(handle, || {
        let cl_buffer_region { origin: offset, size } = region()?;
        let gap = (parent.guarded.is_some() && size < parent.size).then_some(Gap::SubBufferEdge);
        let plain = Memory::new(handle, MemoryKind::SubBuffer, flags, size, gap);
        Some(Memory { offset, reported_flags, ..plain }.with_parent(parent))
    })
}

struct Cut<'a> {
    parent: &'a Memory,
    outer: &'a Outer,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    info: *const c_void,
}

impl Cut<'_> {
    /// Also gives the flags that the driver would report.
    unsafe fn make(
        &self,
        region: Option<cl_buffer_region>,
    ) -> Result<(cl_mem, Option<cl_mem_flags>), cl_int> {
        let is_inside = |it: &cl_buffer_region| {
            it.size > 0 && it.origin.checked_add(it.size).is_some_and(|end| end <= self.parent.size)
        };
        let one_byte = cl_buffer_region { origin: 0, size: 1 };
        let in_full = || self.try_on_plain_buffer(self.parent.size, self.info);
        let reported_flags = match region.filter(is_inside) {
            Some(_) => {
                self.try_on_plain_buffer(1, (&raw const one_byte).cast()).or_else(|_| in_full())?
            }
            None => in_full()?,
        };
        let (region, mut status) = (region.ok_or(CL_INVALID_VALUE)?, CL_SUCCESS);
        let (origin, flags) =
            (region.origin.saturating_add(self.outer.offset), self.parent.inherited(self.flags));
        let handle =
            sub_buffer(self.outer.handle as cl_mem, flags, origin, region.size, &mut status);
        if handle.is_null() {
            return Err(status);
        }
        keep_buffer_for(handle, self.parent);
        Ok((handle, reported_flags))
    }

    /// Drivers differ in what they refuse, with which error, and in the flags that they report. So the
    /// driver is asked, with a buffer that has the parent's flags and no zones.
    unsafe fn try_on_plain_buffer(
        &self,
        size: usize,
        info: *const c_void,
    ) -> Result<Option<cl_mem_flags>, cl_int> {
        let ((plain, dropped), mut status) = (self.parent.plain_twin(size)?, CL_SUCCESS);
        let child = next::clCreateSubBuffer(plain.handle, self.flags, self.kind, info, &mut status);
        let child = own_memory(child).ok_or(status)?;
        let reported: Option<cl_mem_flags> =
            driver::info(next::clGetMemObjectInfo, child.handle, CL_MEM_FLAGS);
        Ok(reported.map(|it| it | dropped))
    }
}
