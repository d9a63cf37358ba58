//! Extension functions: one table for each extension, loaded for one platform.
//!
//! A table has the extension's functions as methods, under their C names and with the signatures
//! of the pinned headers, whichever revision the driver has. It is `Copy`, `Send` and `Sync`: load
//! it once and keep it.
//!
//! ```
//! use libopencl_sys::{ext::KhrCommandBuffer, *};
//! use std::ptr::null_mut;
//!
//! let mut platform = null_mut();
//! check(unsafe { clGetPlatformIDs(1, &mut platform, null_mut()) })?;
//! match unsafe { KhrCommandBuffer::load(platform) } {
//!     Ok(table) => assert!(table.provides("clCreateCommandBufferKHR")),
//!     Err(refusal) => assert!(refusal.to_string().starts_with("cl_khr_command_buffer: ")),
//! }
//! # Ok::<(), Error>(())
//! ```
//!
//! A function that the driver lacks returns `CL_INVALID_OPERATION`, or null with `errcode_ret` set
//! to that; a `void` one does nothing. For an extension that has no table here, declare one with
//! [`extension!`](crate::extension).
//!
//! # Safety
//!
//! Every method is a raw call. Its arguments must be what the extension's specification asks for,
//! and its handles must belong to the platform that the table was loaded for.
//!
//! ```compile_fail,E0133
//! #![forbid(unsafe_code)]
//! fn finalize(table: libopencl_sys::ext::KhrCommandBuffer) {
//!     table.clFinalizeCommandBufferKHR(std::ptr::null_mut());
//! }
//! ```

#[macro_use]
mod methods;
#[macro_use]
mod revision;

mod apple;
mod built_in;
mod custom;
mod error;
mod inspect;
mod loader;
mod query;
mod support;

pub use built_in::*;
pub use error::LoadError;
pub use inspect::{inspect, Report};
pub use support::{platform_supports, supports};

/// What the macros expand to, and what `layer/` needs. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use super::custom::{count, Last, Missing, Other};
    pub use super::loader::{Addresses, Extension};
    pub use super::revision::needs_adapter;
    pub use crate::calls::refusal::unlikely;
}
