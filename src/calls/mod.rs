//! The core functions, and what the layers above share in calling them.

#[macro_use]
pub(crate) mod missing;

mod error;
#[cfg(not(feature = "dynamic"))]
mod link;

#[cfg(feature = "dynamic")]
pub use crate::dynamic::functions::*;
pub use error::*;
#[cfg(not(feature = "dynamic"))]
pub use link::*;
