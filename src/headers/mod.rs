//! What stands in for the Khronos headers: types, constants and macros. It calls nothing.

#[macro_use]
pub(crate) mod plain;

mod constants;
mod half;
mod pointer_width;
mod retired;
mod types;
mod vector;
mod version;

pub use {constants::*, half::*, pointer_width::*, retired::*, types::*, vector::*, version::*};
