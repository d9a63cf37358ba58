//! The checked form: each function with slices, closures and `Result`. It needs feature `checked`.
//!
//! ```
//! use libopencl_sys::{checked::{self as cl, info}, *};
//!
//! unsafe {
//!     for platform in cl::clGetPlatformIDs()? {
//!         for device in cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL)? {
//!             let name: String = info::<CL_DEVICE_NAME>(device)?;
//!             println!("{name}: {} units", info::<CL_DEVICE_MAX_COMPUTE_UNITS>(device)?);
//!         }
//!     }
//! }
//! # Ok::<(), Error>(())
//! ```
//!
//! Functions keep their C names, and the parameters that remain keep C's order, meaning and unit.
//! Extension functions are methods of a [`Table`], and [`info`] knows each key's answer. Nothing is
//! retained, released or cached. The [manual](crate::manual::checked) has the rules.
//!
//! With valid handles, no length, terminator or size that you get wrong makes the driver read or
//! write outside your memory. Such a call is refused, with `CL_INVALID_VALUE` or a more exact code,
//! and never panics.
//!
//! # Safety
//!
//! This is left to the caller of every function, and its own section names anything more:
//!
//! - The handles are valid, and so are addresses that are only passed on, or that lie inside
//!   structs, values and property lists.
//! - A slice pointer is as long as it says. Memory outlives the command or the buffer that uses it,
//!   and nothing else touches it while the driver may.
//! - The bytes that the driver writes are a valid `T`.
//! - A kernel stays within its arguments, and a range within its buffer or image. Only the driver
//!   knows their sizes, and not every driver compares them.
//! - The platform's OpenCL version has the function.

mod answer;
mod convert;
mod extras;
mod functions;
mod irregular;
mod keys;
mod table;

#[cfg(doctest)]
mod misuse;

pub use answer::Answer;
pub use convert::{BufferMemory, Channel, ImageMemory, Origin, Value};
pub use keys::{info, Key, Object, Query};
pub use table::Table;
pub use {extras::*, functions::*};

/// A trait that mentions this type is sealed, since no other crate can name it.
mod seal {
    pub struct Seal;
}
