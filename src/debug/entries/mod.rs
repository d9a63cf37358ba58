//! The ways into the mode.

pub(crate) mod allocator;
pub(crate) mod core;
pub(super) mod extension_macro;
pub mod host;
