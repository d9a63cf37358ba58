//! Turns slices into the counts, sizes and pointers that C takes.

use super::{error::Error, refusal::require};
use crate::headers::*;
use core::ptr::{self, null, null_mut};

/// Drivers demand null for an empty list.
#[inline]
pub(crate) fn pointer<T>(slice: &[T]) -> *const T {
    if slice.is_empty() {
        null()
    } else {
        slice.as_ptr()
    }
}

/// A list's count and pointer.
#[inline]
pub(crate) fn count_and_pointer<T>(slice: &[T]) -> Result<(cl_uint, *const T), Error> {
    require(
        cl_uint::try_from(slice.len()).is_ok(),
        CL_INVALID_VALUE,
        rule!("a list has {} entries, but OpenCL counts in 32 bits", slice.len()),
    )?;
    Ok((slice.len() as cl_uint, pointer(slice)))
}

#[inline]
pub(crate) fn wait_list(events: &[cl_event]) -> Result<(cl_uint, *const cl_event), Error> {
    count_and_pointer(events).or(Err(Error(CL_INVALID_EVENT_WAIT_LIST)))
}

/// The place for a result that the caller may not want.
#[inline]
pub(crate) fn optional<T>(place: Option<&mut T>) -> *mut T {
    place.map_or(null_mut(), ptr::from_mut)
}

/// The size of `length` elements.
#[inline]
pub(crate) fn size_in_bytes<T>(length: usize) -> Result<usize, Error> {
    require(
        length.checked_mul(size_of::<T>()).is_some(),
        CL_INVALID_VALUE,
        rule!("{length} elements of {} bytes are more than a usize counts", size_of::<T>()),
    )?;
    Ok(length * size_of::<T>())
}

/// Refuses a range whose end would wrap round in a driver's bounds check.
#[inline]
pub(crate) fn span(offset: usize, size: usize) -> Result<(), Error> {
    require(
        offset.checked_add(size).is_some(),
        CL_INVALID_VALUE,
        rule!("the offset {offset} and the size {size} add up to more than a usize counts"),
    )
}

/// A kernel's `work_dim`, and its offsets, global sizes and local sizes.
#[inline]
pub(crate) fn work(
    offset: Option<&[usize]>,
    global: &[usize],
    local: Option<&[usize]>,
) -> Result<(cl_uint, *const usize, *const usize, *const usize), Error> {
    let dimensions = global.len();
    require(
        (1..=cl_uint::MAX as usize).contains(&dimensions),
        CL_INVALID_WORK_DIMENSION,
        rule!("the global size has {dimensions} dimensions, but needs 1 to 3"),
    )?;
    let beside_global = |sizes: Option<&[usize]>| {
        let Some(sizes) = sizes else { return Ok(null()) };
        let given = sizes.len();
        let rule = rule!("the offset or local size has {given} entries, but needs {dimensions}");
        require(given == dimensions, CL_INVALID_WORK_DIMENSION, rule).map(|()| sizes.as_ptr())
    };
    let pointers =
        (dimensions as cl_uint, beside_global(offset)?, global.as_ptr(), beside_global(local)?);
    // PoCL 5.0 and 6.0, and Oclgrind, divide by a local size.
    for &size in local.unwrap_or_default() {
        require(
            size != 0,
            CL_INVALID_WORK_GROUP_SIZE,
            rule!("a local size is 0. Pass None to let the driver choose"),
        )?;
    }
    Ok(pointers)
}
