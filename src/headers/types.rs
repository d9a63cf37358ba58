//! The headers' types.

// Fields keep their C names and have no docs of their own.
#![allow(missing_docs)]

#[cfg(doc)]
use super::constants::*;
use super::plain::Handle;
use core::ffi::{c_char, c_int, c_uchar, c_uint, c_void};

/// The body of a type that only a driver knows. A pointer to it is a handle.
type Opaque = [u8; 0];

generated!("types.rs");
