//! What stands in for the Khronos headers: types, constants and macros. It calls nothing.

#[macro_use]
mod types;

mod constants;
mod half;
mod pointer_width;
mod retired;
mod vector;
mod version;

pub use {constants::*, half::*, pointer_width::*, retired::*, types::*, vector::*, version::*};
