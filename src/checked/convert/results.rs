//! What functions return.

use crate::calls::{check, refusal::require, Error};
use crate::headers::*;
use crate::hooks::functions::clReleaseProgram;
use core::ffi::c_void;
use core::ptr::{null_mut, slice_from_raw_parts_mut};

/// The memory of a call that has succeeded. Some allocators then give null for a size of 0.
#[inline]
pub(crate) fn mapped(address: *mut c_void, size: usize) -> Result<*mut [u8], Error> {
    require(
        !address.is_null() || size == 0,
        CL_MEM_OBJECT_ALLOCATION_FAILURE,
        rule!("the driver gave null for {size} bytes"),
    )?;
    Ok(slice_from_raw_parts_mut(address.cast(), size))
}

/// The memory of an allocator that fails by giving null.
#[inline]
pub(crate) fn allocated(address: *mut c_void, size: usize) -> Result<*mut [u8], Error> {
    if address.is_null() {
        return Err(Error(CL_MEM_OBJECT_ALLOCATION_FAILURE));
    }
    mapped(address, size)
}

/// Sets the place for a failed link's program to null, before anything can fail.
#[inline]
pub(crate) fn cleared(mut failed: Option<&mut cl_program>) -> Option<&mut cl_program> {
    if let Some(failed) = &mut failed {
        **failed = null_mut();
    }
    failed
}

/// As [`create`](super::create), for `clLinkProgram`, which may give a program along with an error.
///
/// # Safety
/// `call` gives null, or a program with a reference for the caller.
#[inline]
pub(crate) unsafe fn link(
    failed: Option<&mut cl_program>,
    call: impl FnOnce(&mut cl_int) -> cl_program,
) -> Result<cl_program, Error> {
    let mut status = CL_SUCCESS;
    let program = call(&mut status);
    check(status).map(|()| program).inspect_err(|_| match failed {
        Some(failed) => *failed = program,
        None if program.is_null() => {}
        // SAFETY: the caller's promise.
        None => _ = unsafe { clReleaseProgram(program) },
    })
}
