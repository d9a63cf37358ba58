//! The core functions, and what the layers above share in calling them.

#[macro_use]
pub(crate) mod missing;

pub(crate) mod answer;
pub(crate) mod devices;
pub(crate) mod slices;
pub(crate) mod text;

mod error;
#[cfg(not(feature = "dynamic"))]
mod link;

#[cfg(feature = "dynamic")]
pub use crate::dynamic::functions::*;
pub use error::*;
#[cfg(not(feature = "dynamic"))]
pub use link::*;
