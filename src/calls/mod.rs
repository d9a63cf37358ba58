//! The core functions, and what the layers above share in calling them.

#[macro_use]
pub(crate) mod missing;

pub(crate) mod answer;
pub(crate) mod devices;
pub(crate) mod registry;
pub(crate) mod room;
pub(crate) mod slices;
pub(crate) mod text;

mod error;
#[cfg_attr(feature = "dynamic", path = "loaded.rs")]
#[cfg_attr(not(feature = "dynamic"), path = "linked.rs")]
pub(crate) mod functions;
mod system;

pub use {error::*, functions::*};
