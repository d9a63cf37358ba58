//! Raw bindings for OpenCL 1.0 to 3.1 and every extension in the Khronos headers. No SDK is needed.
//!
//! Every type, constant and core function is at the root under its C name. Constants have the type
//! that they are used as, and callbacks are `Option<unsafe extern "system" fn>`.
//!
//! ```
//! use libopencl_sys::*;
//! use std::ptr::{null, null_mut};
//!
//! let (mut platform, mut device, mut status) = (null_mut(), null_mut(), CL_SUCCESS);
//! let mut values: [cl_int; 3] = [1, 2, 3];
//! let source = c"kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }";
//! unsafe {
//!     check(clGetPlatformIDs(1, &mut platform, null_mut()))?;
//!     check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))?;
//!     let context = clCreateContext(null(), 1, &device, None, null_mut(), &mut status);
//!     check(status)?;
//!     let program = clCreateProgramWithSource(context, 1, &mut source.as_ptr(), null(), &mut status);
//!     check(status)?;
//!     check(clBuildProgram(program, 1, &device, null(), None, null_mut()))?;
//!     let kernel = clCreateKernel(program, c"twice".as_ptr(), &mut status);
//!     check(status)?;
//!     let buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size_of_val(&values), null_mut(), &mut status);
//!     check(status)?;
//!     check(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
//!
//!     let queue = queue::create(context, device, false)?;
//!     queue::write(queue, buffer, &values)?;
//!     queue::enqueue_kernel(queue, kernel, &[values.len()], None, &[], None)?;
//!     queue::read(queue, buffer, &mut values)?;
//!     // Nothing is released for you: call `clReleaseMemObject` and its kin, as in C.
//! }
//! assert_eq!(values, [2, 4, 6]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Extension functions, in any driver's revision | a table from [`ext`], such as [`ext::KhrCommandBuffer`] |
//! | Queues, kernels and transfers with slices | [`queue`] |
//! | Status codes as `Result` | [`check`], [`Error`], [`error_name`] |
//! | Starting on a machine without OpenCL | feature `dynamic`, and its module `dynamic` |
//! | Handles from `opencl3`, `ocl` or another binding | `.cast()` |
//!
//! Each kind of handle is its own pointer type, so this does not compile:
//!
//! ```compile_fail,E0308
//! unsafe fn finish(context: libopencl_sys::cl_context) {
//!     libopencl_sys::clFinish(context);
//! }
//! ```
//!
//! The crate is `no_std` with `alloc`, unless feature `dynamic` is on.

#![no_std]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]
// The signatures are OpenCL's.
#![allow(clippy::too_many_arguments)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks, unsafe_op_in_unsafe_fn)]

extern crate alloc;
#[cfg(feature = "dynamic")]
extern crate std;

/// Includes one of the generator's files, as committed.
#[cfg(not(feature = "bindgen"))]
macro_rules! generated {
    ($file:literal) => {
        include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/generated/", $file));
    };
}

/// Includes one of the generator's files, fresh from this build.
#[cfg(feature = "bindgen")]
macro_rules! generated {
    ($file:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $file));
    };
}

// The layers. Each imports only from those above it here, and none from the root.
mod headers;

#[macro_use]
mod calls;
#[cfg(feature = "dynamic")]
pub mod dynamic;

pub mod ext;

#[cfg(feature = "checked")]
pub mod checked;
pub mod queue;
mod sendable;

pub use {calls::*, headers::*, sendable::Sendable};

/// Runs the Rust in the manual as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/bindings.md")]
#[doc = include_str!("../docs/extensions.md")]
#[doc = include_str!("../docs/migrating.md")]
struct Manual;
