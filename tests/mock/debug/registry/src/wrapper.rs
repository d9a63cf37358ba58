//! Stands for a crate that Cargo has fetched, which the mode knows by its folder.

use libopencl_sys::{checked as cl, *};

pub struct Buffer(pub cl_mem);

impl Buffer {
    pub unsafe fn new(context: cl_context) -> Self {
        Self::with_flags(context, CL_MEM_READ_WRITE)
    }

    unsafe fn with_flags(context: cl_context, flags: cl_mem_flags) -> Self {
        Self(cl::clCreateBuffer(context, flags, 4).unwrap())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        unsafe { clReleaseMemObject(self.0) };
    }
}
