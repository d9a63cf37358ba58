//! The core functions, and what the layers above share in calling them. Feature `debug` does not
//! watch these: a call that is made for the user goes through `hooks::functions`.

#[macro_use]
pub(crate) mod missing;

pub(crate) mod answer;
pub(crate) mod devices;
#[cfg(any(feature = "checked", feature = "debug"))]
pub(crate) mod rectangles;
pub(crate) mod refusal;
pub(crate) mod registry;
pub(crate) mod room;
pub(crate) mod slices;
pub(crate) mod system;
pub(crate) mod text;

mod error;
#[cfg_attr(feature = "dynamic", path = "loaded.rs")]
#[cfg_attr(not(feature = "dynamic"), path = "linked.rs")]
pub(crate) mod functions;

pub use {error::*, functions::*};
