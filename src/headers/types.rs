//! The headers' types.

// Fields keep their C names and have no docs of their own.
#![allow(missing_docs)]

use core::ffi::{c_char, c_int, c_uchar, c_uint, c_void};

/// The body of a type that only a driver knows. A pointer to it is a handle.
type Opaque = [u8; 0];

#[cfg(feature = "checked")]
pub(crate) mod plain {
    /// A number, a handle, a `cl_…` struct, or an array of those.
    ///
    /// # Safety
    /// Any bytes are a valid value.
    pub unsafe trait Plain: Copy {}
}

/// Makes a C struct `Copy`, with the default that `= {0}` gives it in C.
macro_rules! plain_data {
    ($name:ident) => {
        impl Copy for $name {}

        impl Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        // SAFETY: the fields are numbers, raw pointers and optional functions.
        #[cfg(feature = "checked")]
        unsafe impl $crate::headers::plain::Plain for $name {}

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: the fields are numbers, raw pointers and optional functions.
                unsafe { core::mem::zeroed() }
            }
        }
    };
}

generated!("types.rs");
