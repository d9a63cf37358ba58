//! Retaining and releasing any kind of handle.

use super::seal::Seal;
use crate::calls::{check, Error};
use crate::headers::*;
use crate::hooks::functions as raw;

/// A core handle that has a reference count: a device, context, queue, memory object, program,
/// kernel, event or sampler. It is sealed.
///
/// The crate owns nothing. With [`retain`] and [`release`], one guard of your own serves all eight:
///
/// ```
/// use libopencl_sys::checked::{self as cl, Counted};
///
/// /// Holds one reference to a valid object.
/// struct Owned<H: Counted>(H);
///
/// impl<H: Counted> Clone for Owned<H> {
///     fn clone(&self) -> Self { unsafe { cl::retain(self.0) }.map(|()| Self(self.0)).unwrap() }
/// }
///
/// impl<H: Counted> Drop for Owned<H> {
///     fn drop(&mut self) { _ = unsafe { cl::release(self.0) } }
/// }
/// # unsafe {
/// #     let devices = cl::clGetDeviceIDs(cl::clGetPlatformIDs()?[0], libopencl_sys::CL_DEVICE_TYPE_ALL)?;
/// #     let context = Owned(cl::clCreateContext(&[], &devices, None)?);
/// #     let count = || cl::info::<{ libopencl_sys::CL_CONTEXT_REFERENCE_COUNT }>(context.0);
/// #     let (before, copy) = (count()?, context.clone());
/// #     assert_eq!(count()?, before + 1);
/// #     drop(copy);
/// #     assert_eq!(count()?, before);
/// # }
/// # Ok::<(), libopencl_sys::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a core handle that has a reference count",
    note = "a platform has none, and an extension's object is released through its table"
)]
pub trait Counted: Copy {
    #[doc(hidden)]
    unsafe fn retain(handle: Self, _: Seal) -> cl_int;
    #[doc(hidden)]
    unsafe fn release(handle: Self, _: Seal) -> cl_int;
}

macro_rules! counted {
    ($($handle:ty: $retain:ident, $release:ident;)*) => {$(
        impl Counted for $handle {
            #[inline]
            unsafe fn retain(handle: Self, _: Seal) -> cl_int {
                // SAFETY: the caller's promise.
                unsafe { raw::$retain(handle) }
            }

            #[inline]
            unsafe fn release(handle: Self, _: Seal) -> cl_int {
                // SAFETY: the caller's promise.
                unsafe { raw::$release(handle) }
            }
        }
    )*};
}

counted! {
    cl_device_id: clRetainDevice, clReleaseDevice;
    cl_context: clRetainContext, clReleaseContext;
    cl_command_queue: clRetainCommandQueue, clReleaseCommandQueue;
    cl_mem: clRetainMemObject, clReleaseMemObject;
    cl_program: clRetainProgram, clReleaseProgram;
    cl_kernel: clRetainKernel, clReleaseKernel;
    cl_event: clRetainEvent, clReleaseEvent;
    cl_sampler: clRetainSampler, clReleaseSampler;
}

/// Adds a reference to any kind of object, as `clRetainMemObject` does to a buffer. [`Counted`]
/// shows a guard that is built on it.
///
/// # Safety
/// `handle` is valid. For a device, its platform has OpenCL 1.2.
#[inline]
pub unsafe fn retain<H: Counted>(handle: H) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    check(unsafe { H::retain(handle, Seal) })
}

/// Gives up a reference to any kind of object, as `clReleaseMemObject` does to a buffer.
/// [`Counted`] shows a guard that is built on it.
///
/// # Safety
/// As for [`retain`], and the reference is the caller's to give up.
#[inline]
pub unsafe fn release<H: Counted>(handle: H) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    check(unsafe { H::release(handle, Seal) })
}
