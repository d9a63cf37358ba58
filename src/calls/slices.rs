//! Turns slices into the counts, sizes and pointers that C takes.

use super::error::Error;
use crate::headers::*;
use core::ptr::{self, null, null_mut};

/// Refuses a call with `code` unless `condition` holds.
#[inline]
pub(crate) fn require(condition: bool, code: cl_int) -> Result<(), Error> {
    if !condition {
        unlikely();
        return Err(Error(code));
    }
    Ok(())
}

/// Marks a branch as rare, so that the compiler keeps its work off the common path.
#[cold]
#[inline]
pub fn unlikely() {}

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
    require(cl_uint::try_from(slice.len()).is_ok(), CL_INVALID_VALUE)?;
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
    require(length.checked_mul(size_of::<T>()).is_some(), CL_INVALID_VALUE)?;
    Ok(length * size_of::<T>())
}

/// Refuses a range whose end would wrap round in a driver's bounds check.
#[inline]
pub(crate) fn span(offset: usize, size: usize) -> Result<(), Error> {
    require(offset.checked_add(size).is_some(), CL_INVALID_VALUE)
}

/// A kernel's `work_dim`, and its offsets, global sizes and local sizes.
#[inline]
pub(crate) fn work(
    offset: Option<&[usize]>,
    global: &[usize],
    local: Option<&[usize]>,
) -> Result<(cl_uint, *const usize, *const usize, *const usize), Error> {
    let dimensions = global.len();
    require((1..=cl_uint::MAX as usize).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
    let beside_global = |sizes: Option<&[usize]>| match sizes {
        Some(sizes) => {
            require(sizes.len() == dimensions, CL_INVALID_WORK_DIMENSION).map(|()| sizes.as_ptr())
        }
        None => Ok(null()),
    };
    let pointers =
        (dimensions as cl_uint, beside_global(offset)?, global.as_ptr(), beside_global(local)?);
    // PoCL 5.0 and 6.0, and Oclgrind, divide by a local size.
    for &size in local.unwrap_or_default() {
        require(size != 0, CL_INVALID_WORK_GROUP_SIZE)?;
    }
    Ok(pointers)
}
