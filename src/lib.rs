//! Bindings for OpenCL 1.0 to 3.1 and every extension in the Khronos headers. No SDK is needed.
//!
//! Each function comes in two forms. The **raw** one is at the root, with C's name and signature, as
//! is every type and constant. The **checked** one takes slices and gives a `Result`; it needs
//! `features = ["checked"]` in your `Cargo.toml`. Both are `unsafe`, and neither retains or releases
//! anything for you.
//!
#![cfg_attr(feature = "checked", doc = "```")]
#![cfg_attr(not(feature = "checked"), doc = "```ignore")]
//! use libopencl_sys::{checked as cl, *};
//!
//! let source = "kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }";
//! let mut values: [cl_int; 3] = [1, 2, 3];
//! unsafe {
//!     let device = cl::clGetDeviceIDs(cl::clGetPlatformIDs()?[0], CL_DEVICE_TYPE_ALL)?[0];
//!     let context = cl::clCreateContext(&[], &[device], None)?;
//!     let queue = cl::clCreateCommandQueue(context, device, 0)?;
//!     let program = cl::clCreateProgramWithSource(context, &[source])?;
//!     if cl::clBuildProgram(program, &[], c"").is_err() {
//!         eprintln!("{}", cl::info::<CL_PROGRAM_BUILD_LOG>((program, device))?);
//!     }
//!     let kernel = cl::clCreateKernel(program, c"twice")?;
//!     let buffer = cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &values)?;
//!     cl::clSetKernelArg(kernel, 0, &buffer)?;
//!     cl::clEnqueueNDRangeKernel(queue, kernel, None, &[values.len()], None, &[], None)?;
//!     cl::clEnqueueReadBuffer(queue, buffer, true, 0, &mut values, &[], None)?;
//!
//!     cl::clReleaseMemObject(buffer)?;
//!     cl::clReleaseKernel(kernel)?;
//!     cl::clReleaseProgram(program)?;
//!     cl::clReleaseCommandQueue(queue)?;
//!     cl::clReleaseContext(context)?;
//! }
//! assert_eq!(values, [2, 4, 6]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Constants, types and raw functions | The [reference](mod@reference), with a page for each version, from [OpenCL 1.0](reference::opencl_1_0) on, and for each extension |
//! | Slices, closures and typed queries | [The checked form](manual::checked), and the module `checked` |
//! | Finding out what went wrong | [Feature `debug`](manual::feature), and feature `names`, which prints values by name |
//! | Extension functions | The tables in [`ext`], and [`extension!`] for your own |
//! | Starting on a machine without OpenCL | [Feature `dynamic`](manual::platforms#run-time-loading) |
//! | Threads, OpenGL, drivers' faults, other bindings | The [manual] |

#![no_std]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]
// The signatures are OpenCL's.
#![allow(clippy::too_many_arguments)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks, unsafe_op_in_unsafe_fn)]
#![cfg_attr(docsrs, feature(doc_cfg), doc(auto_cfg(hide(target_pointer_width = "64"))))]
// The generated files are then in the builder's folder, which would show in the links.
#![cfg_attr(feature = "bindgen", doc(html_no_source))]

extern crate alloc;
#[cfg(any(feature = "debug", feature = "dynamic"))]
extern crate std;

/// Includes one of the generator's files, as committed. The path starts at the caller's file, so
/// that rustdoc's source links hold none of the builder's folders. A file that lies deeper says
/// how to get up to a layer's folder.
#[cfg(not(feature = "bindgen"))]
macro_rules! generated {
    ($file:literal $(, $up:literal)?) => {
        include!(concat!($($up,)? "../generated/", $file));
    };
    (@value $file:literal, $up:literal) => {
        include!(concat!($up, "../generated/", $file))
    };
}

/// Includes one of the generator's files, fresh from this build.
#[cfg(feature = "bindgen")]
macro_rules! generated {
    ($file:literal $(, $up:literal)?) => {
        include!(concat!(env!("OUT_DIR"), "/", $file));
    };
    (@value $file:literal, $up:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

// Where the layers call into `debug`. Without the feature, each hook is nothing.
#[macro_use]
#[cfg_attr(feature = "debug", path = "debug/hooks/on.rs")]
#[cfg_attr(not(feature = "debug"), path = "debug/hooks/off.rs")]
mod hooks;

// The layers. Each imports only from those above it here, and none from the root.
mod headers;

#[cfg(feature = "names")]
pub mod names;

#[cfg(feature = "dynamic")]
pub mod dynamic;

#[macro_use]
mod calls;

#[cfg(feature = "debug")]
pub mod debug;

pub mod ext;

#[cfg(feature = "checked")]
pub mod checked;
pub mod queue;
mod sendable;

pub use calls::{check, error_name, Error};
pub use sendable::{Sendable, SendableHandle};
// rustdoc shows these thousands of names in `reference`, and not on the front page.
#[cfg_attr(doc, doc(hidden))]
pub use {headers::*, hooks::functions::*};

/// For the build script of `opencl-watch`, which builds its layer from these sources.
#[cfg(feature = "dynamic")]
#[doc(hidden)]
pub const __SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[cfg(doc)]
#[cfg_attr(docsrs, doc(auto_cfg = false))]
mod pages;
#[cfg(doc)]
pub use pages::*;
