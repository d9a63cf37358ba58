//! What stands in for the Khronos headers: types, constants and macros. It calls nothing.

#[macro_use]
pub(crate) mod plain;

mod constants;
mod half;
mod pointer_width;
pub(crate) mod retired;
mod types;
pub(crate) mod vector;
mod version;

// Or rustdoc would list them at the root, hidden though that glob is.
#[cfg_attr(doc, doc(hidden))]
pub use {constants::*, half::*, pointer_width::*, retired::*, types::*, vector::*, version::*};
