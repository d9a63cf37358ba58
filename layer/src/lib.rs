//! The debug mode as a layer of the ICD loader, which sees the calls of any program. `docs/layer.md`
//! is its manual.

#![allow(non_snake_case)]
// The signatures are OpenCL's.
#![allow(clippy::too_many_arguments)]
// Only Linux has the checks inside kernels.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]
#![warn(clippy::undocumented_unsafe_blocks, unsafe_op_in_unsafe_fn)]

// Each module imports only from those above it.
mod command;

mod handed_over;

mod interface;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod python;
mod slots;

#[cfg_attr(not(target_os = "linux"), path = "device/absent.rs")]
mod device;

mod sink;

mod extensions;
mod functions;

mod dispatch;

mod exports;
