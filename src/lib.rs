//! Raw bindings for OpenCL.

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

#[macro_use]
mod missing;
#[macro_use]
mod types;

mod constants;
mod error;
mod half;
#[cfg(not(feature = "dynamic"))]
mod link;
mod pointer_width;
mod retired;
mod vector;
mod version;

#[cfg(feature = "dynamic")]
pub mod dynamic;
pub mod ext;
pub mod queue;

#[cfg(feature = "dynamic")]
pub use dynamic::functions::*;
#[cfg(not(feature = "dynamic"))]
pub use link::*;
pub use {constants::*, error::*, half::*, pointer_width::*, retired::*};
pub use {types::*, vector::*, version::*};
