//! The types that a query can answer in.

use super::seal::Seal;
use crate::calls::refusal::require;
use crate::calls::{answer, text, Error};
use crate::headers::{plain::Plain, *};
use alloc::{string::String, vec::Vec};
use core::ffi::c_void;

/// The most bytes that are allocated for an answer. A program's source, log or binary can be large.
pub(super) const LIMIT: usize = 1 << 30;

/// One call of a query function: a key, a size in bytes, a buffer of that size, and the place for
/// the answer's size.
pub trait Ask: FnMut(cl_uint, usize, *mut c_void, &mut usize) -> cl_int {}

impl<F: FnMut(cl_uint, usize, *mut c_void, &mut usize) -> cl_int> Ask for F {}

/// What a query can answer in, as in `clGetDeviceInfo::<cl_uint>(device, key)`. It is sealed.
///
/// | Type | Driver's answer |
/// |---|---|
/// | A number, a handle, a `cl_…` struct, or an array of those that is not empty | Exactly that size. It takes one call and no allocation |
/// | A `Vec` of one of those | A whole number of elements |
/// | `bool` | A `cl_bool` |
/// | `String` | Text, up to its first zero. Bytes that are not UTF-8 are replaced |
///
/// An answer of another size gives `CL_INVALID_VALUE`, and one above 1 GiB `CL_OUT_OF_HOST_MEMORY`.
/// `CL_PROGRAM_BINARIES` is refused: use [`info`](super::info), which also knows each key's type.
#[diagnostic::on_unimplemented(
    message = "a query cannot answer in `{Self}`",
    note = "use a number, a handle, a `cl_…` struct, an array or `Vec` of those, `bool` or `String`"
)]
pub trait Answer: Sized {
    /// Whether this type provides the memory that `CL_PROGRAM_BINARIES` is written to.
    #[doc(hidden)]
    const HOLDS_BINARIES: bool = false;

    #[doc(hidden)]
    fn read(key: cl_uint, ask: impl Ask, _: Seal) -> Result<Self, Error>;
}

#[inline]
pub(super) fn query<T: Answer>(
    key: cl_uint,
    ask: impl FnMut(cl_uint, usize, *mut c_void, &mut usize) -> cl_int,
) -> Result<T, Error> {
    // For this key the driver writes through the pointers that it finds in the buffer.
    require(
        key != CL_PROGRAM_BINARIES || T::HOLDS_BINARIES,
        CL_INVALID_VALUE,
        rule!("CL_PROGRAM_BINARIES needs memory for each binary. Ask with `info`"),
    )?;
    T::read(key, ask, Seal)
}

impl<T: Plain> Answer for T {
    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        const { assert!(size_of::<T>() > 0, "an answer cannot be an empty array") };
        // SAFETY: any bytes are a valid `T`.
        unsafe { answer::fixed(|size, value, written| ask(key, size, value, written)) }
    }
}

impl<T: Plain> Answer for Vec<T> {
    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        const { assert!(size_of::<T>() > 0, "an answer's element cannot be an empty array") };
        // SAFETY: any bytes are a valid `T`, and it has some.
        unsafe {
            answer::of_any_size(LIMIT, &mut |size, value, written| ask(key, size, value, written))
        }
    }
}

impl Answer for bool {
    #[inline]
    fn read(key: cl_uint, ask: impl Ask, _: Seal) -> Result<Self, Error> {
        Ok(cl_bool::read(key, ask, Seal)? != CL_FALSE)
    }
}

impl Answer for String {
    #[inline]
    fn read(key: cl_uint, ask: impl Ask, _: Seal) -> Result<Self, Error> {
        text::into_string(Vec::read(key, ask, Seal)?)
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        // SAFETY: any bytes are a valid number.
        unsafe impl Plain for $number {}
    )*};
}

numbers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

// SAFETY: any bytes are a valid thin pointer.
unsafe impl<T> Plain for *mut T {}
// SAFETY: as above.
unsafe impl<T> Plain for *const T {}
// SAFETY: an array is only its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}
