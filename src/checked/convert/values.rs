//! Values that the driver copies during the call.

use crate::calls::refusal::require;
use crate::calls::slices::span;
use crate::calls::Error;
use crate::checked::seal::Seal;
use crate::headers::*;
use core::ffi::c_void;
use core::ptr::{self, null};

/// A kernel's argument, a pattern, a constant or a query's input: a `T` or a `[T]`, where `T` is
/// `Copy + 'static`. It is passed by reference, and is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value that OpenCL can copy",
    note = "pass `&value` for a `Copy` type, or a slice, as in `&vector[..]`"
)]
pub trait Value {
    #[doc(hidden)]
    fn seal(_: Seal);
}

impl<T: Copy + 'static> Value for T {
    #[inline]
    fn seal(_: Seal) {}
}

impl<T: Copy + 'static> Value for [T] {
    #[inline]
    fn seal(_: Seal) {}
}

/// An element of a fill colour: `f32`, `i32` or `u32`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "a fill colour has four `f32`, `i32` or `u32`, not `{Self}`"
)]
pub trait Channel: Copy {
    #[doc(hidden)]
    fn seal(_: Seal);
}

impl Channel for f32 {
    #[inline]
    fn seal(_: Seal) {}
}

impl Channel for i32 {
    #[inline]
    fn seal(_: Seal) {}
}

impl Channel for u32 {
    #[inline]
    fn seal(_: Seal) {}
}

/// The colour, repeated to the size of the largest pattern. For a 3D image, NVIDIA's driver reads
/// up to 64 bytes.
#[inline]
pub(crate) fn padded_color<T: Channel>(color: &[T; 4]) -> [[T; 4]; 8] {
    [*color; 8]
}

/// A value's size and address.
#[inline]
pub(crate) fn value<V: Value + ?Sized>(value: &V) -> (usize, *const c_void) {
    match size_of_val(value) {
        0 => (0, null()),
        size => (size, ptr::from_ref(value).cast()),
    }
}

/// Drivers divide by a pattern's size.
#[inline]
pub(crate) fn fill_pattern<V: Value + ?Sized>(
    pattern: &V,
) -> Result<(usize, *const c_void), Error> {
    require(size_of_val(pattern) != 0, CL_INVALID_VALUE, rule!("the pattern is empty"))
        .map(|()| value(pattern))
}

#[inline]
pub(crate) fn whole_patterns(size: usize, pattern: usize) -> Result<(), Error> {
    let rule =
        rule!("the memory has {size} bytes, which is no multiple of the pattern's {pattern}");
    require(size % pattern == 0, CL_INVALID_VALUE, rule)
}

#[inline]
pub(crate) fn sub_region(
    create_type: cl_buffer_create_type,
    region: &cl_buffer_region,
) -> Result<*const c_void, Error> {
    require(
        create_type == CL_BUFFER_CREATE_TYPE_REGION,
        CL_INVALID_VALUE,
        rule!("the only create type is CL_BUFFER_CREATE_TYPE_REGION"),
    )?;
    span(region.origin, region.size)?;
    Ok(ptr::from_ref(region).cast())
}
