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
//! # Safety
//!
//! Lengths, terminators and sizes are checked. The caller of every function keeps to
//! [the manual's list](crate::manual::checked#what-is-checked): above all, handles are valid, and
//! memory outlives the command that uses it. A function's own section names anything more.

mod answer;
mod convert;
mod counted;
#[cfg(feature = "names")]
mod describe;
mod extras;
mod functions;
mod irregular;
mod keys;
mod table;

#[cfg(doctest)]
mod misuse;

pub use answer::Answer;
pub use convert::{BufferMemory, Channel, ImageMemory, Origin, Value};
pub use counted::{release, retain, Counted};
#[cfg(feature = "names")]
pub use describe::{describe_device, describe_platform};
pub use keys::{info, Key, Object, Query};
pub use table::Table;
pub use {extras::*, functions::*};

/// A trait with a method that takes this type is sealed: no other crate can name it, and nothing
/// public gives one.
mod seal {
    pub struct Seal;
}
