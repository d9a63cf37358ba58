//! Turns slices into the counts, sizes and pointers that C takes.

use super::error::Error;
use crate::headers::*;
use core::ptr::{self, null, null_mut};

/// Refuses a call with `code` unless `condition` holds.
#[inline]
pub(crate) fn require(condition: bool, code: cl_int) -> Result<(), Error> {
    if condition {
        Ok(())
    } else {
        Err(Error(code))
    }
}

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
pub(crate) fn list<T>(slice: &[T]) -> Result<(cl_uint, *const T), Error> {
    Ok((slice.len().try_into().or(Err(Error(CL_INVALID_VALUE)))?, pointer(slice)))
}

#[inline]
pub(crate) fn wait_list(events: &[cl_event]) -> Result<(cl_uint, *const cl_event), Error> {
    list(events).or(Err(Error(CL_INVALID_EVENT_WAIT_LIST)))
}

/// The place for a result that the caller may not want.
#[inline]
pub(crate) fn optional<T>(place: Option<&mut T>) -> *mut T {
    place.map_or(null_mut(), ptr::from_mut)
}

/// The size of `length` elements.
#[inline]
pub(crate) fn size_in_bytes<T>(length: usize) -> Result<usize, Error> {
    length.checked_mul(size_of::<T>()).ok_or(Error(CL_INVALID_VALUE))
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
    let beside_global = |sizes: Option<&[usize]>| match sizes {
        None => Ok(null()),
        Some(sizes) if sizes.len() == global.len() => Ok(sizes.as_ptr()),
        Some(_) => Err(Error(CL_INVALID_WORK_DIMENSION)),
    };
    let Ok((dimensions @ 1.., global)) = list(global) else {
        return Err(Error(CL_INVALID_WORK_DIMENSION));
    };
    let pointers = (dimensions, beside_global(offset)?, global, beside_global(local)?);
    // PoCL 5.0 and 6.0, and Oclgrind, divide by a local size.
    require(
        local.is_none_or(|sizes| sizes.iter().all(|&size| size != 0)),
        CL_INVALID_WORK_GROUP_SIZE,
    )?;
    Ok(pointers)
}
