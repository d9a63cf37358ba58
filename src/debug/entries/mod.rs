//! The ways into the mode.

pub(crate) mod allocator;
pub(crate) mod core;
pub(super) mod declared;
pub mod host;
