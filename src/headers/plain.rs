//! The traits that the headers' structs and vectors get.

use alloc::{borrow::Cow, string::String};
use core::ffi::c_char;

/// A number, a handle, a `cl_…` struct, or an array of those.
///
/// # Safety
/// Any bytes are a valid value.
#[cfg(feature = "checked")]
pub unsafe trait Plain: Copy {}

/// One of OpenCL's handles, such as `cl_mem`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an OpenCL handle, such as `cl_mem`")]
pub trait Handle: Copy {}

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

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: the fields are numbers, raw pointers and optional functions.
                unsafe { core::mem::zeroed() }
            }
        }

        // SAFETY: as above.
        #[cfg(feature = "checked")]
        unsafe impl super::plain::Plain for $name {}

        // SAFETY: as above.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Zeroable for $name {}
    };
}

/// For a struct whose fields, of these types, are numbers with no padding between them.
macro_rules! unpadded {
    ($name:ident: $($field:ty),*) => {
        #[cfg(feature = "bytemuck")]
        const _: () = assert!(size_of::<$name>() == 0 $(+ size_of::<$field>())*);

        // SAFETY: any bytes are valid numbers, and the assertion rules out padding.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Pod for $name {}
    };
}

/// For a struct that has these numbers and then a `name`.
macro_rules! named {
    ($record:ident: $($field:ident),*) => {
        impl $record {
            /// The name as text, up to its first zero. Bytes that are not UTF-8 are replaced.
            #[inline]
            pub fn name(&self) -> alloc::borrow::Cow<'_, str> {
                super::plain::text(&self.name)
            }
        }

        /// Drivers leave anything after the name's zero, so that does not count.
        impl PartialEq for $record {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $(self.$field == other.$field &&)* super::plain::bytes(&self.name) == super::plain::bytes(&other.name)
            }
        }

        impl Eq for $record {}

        impl core::fmt::Debug for $record {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($record))$(.field(stringify!($field), &self.$field))*
                    .field("name", &self.name())
                    .finish()
            }
        }
    };
}

/// A name up to its first zero, if it has one.
#[inline]
pub(super) fn bytes(name: &[c_char]) -> &[u8] {
    let length = name.iter().take_while(|&&byte| byte != 0).count();
    // SAFETY: `c_char` is a byte, and `name` has at least `length`.
    unsafe { core::slice::from_raw_parts(name.as_ptr().cast(), length) }
}

#[inline]
pub(super) fn text(name: &[c_char]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes(name))
}
