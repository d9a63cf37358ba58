//! A mode in which a program explains its own mistakes. It needs feature `debug`.
//!
//! `cargo run --features libopencl-sys/debug` turns it on, with no change to the program. Reports
//! then go to standard error:
//!
//! ```text
//! OpenCL: clSetKernelArg: argument 1 of kernel `scale` is `float by`, but the value is an i32
//!   at src/main.rs:24
//! ```
//!
//! The mode only reports: every call has the outcome that it has without it. The
//! [manual](crate::manual::debugging) leads from a symptom to its report, and
//! [says](crate::manual::feature) what the feature adds. This module is for a program that
//! wants the reports itself.

// `P` has C's names, such as `size`, which are fit for variables too.
#![allow(bindings_with_variant_name)]

// Each module imports only from those in the groups above its own.
pub(crate) mod functions;
mod order;
pub(crate) mod rust_types;
pub(crate) mod system;

mod driver;
mod reports;

mod record;

pub(crate) mod call;

mod checks;

mod process;

pub(crate) mod watch;

pub(crate) mod entries;

pub use checks::leaks;
pub use entries::allocator::Allocator;
pub use reports::{set_reporter, Kind, Report};

/// What the macros expand to, and what a host needs. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use super::entries::extension_macro::{watch_declared, TypedArgument};
    pub use super::entries::host;
}
