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
//! [manual](crate::manual::debugging) shows each kind of report, and says what the mode cannot see.
//! This module is for a program that wants the reports itself.

// Each module imports only from those in the groups above its own.
mod function;
mod sync;
mod types;
pub(crate) mod word;

mod known;
mod look_ups;
mod place;
mod questions;

mod objects;
mod report;
pub(crate) mod signatures;

mod call;
mod leaks;
pub(crate) mod scope;

mod declaration;
pub(crate) mod text;

mod causes;
mod lifetimes;
mod versions;

mod arguments;
mod making;

pub(crate) mod watch;

mod declared;
pub(crate) mod functions;

pub use leaks::leaks;
pub use report::{set_reporter, Kind, Report};

/// What the macros expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use super::declared::{watch_declared, Probe};
}
