//! Allocations whose size a driver or the caller decides. They fail where `Vec` would abort.

use super::error::Error;
use crate::headers::CL_OUT_OF_HOST_MEMORY;
use alloc::{collections::TryReserveError, vec::Vec};

#[inline]
pub(crate) fn no_room(_: TryReserveError) -> Error {
    Error(CL_OUT_OF_HOST_MEMORY)
}

/// Room for `length` elements.
#[inline]
pub(crate) fn room<T>(length: usize) -> Result<Vec<T>, Error> {
    let mut room = Vec::new();
    room.try_reserve_exact(length).map_err(no_room)?;
    Ok(room)
}

/// # Safety
/// Zeros are a valid `T`.
#[inline]
pub(crate) unsafe fn zeroed<T>(length: usize) -> Result<Vec<T>, Error> {
    let mut zeros = room::<T>(length)?;
    // SAFETY: the caller's promise, and there is room.
    unsafe {
        zeros.as_mut_ptr().write_bytes(0, length);
        zeros.set_len(length);
    }
    Ok(zeros)
}

/// All of `items`, or the first error.
#[inline]
pub(crate) fn collect<T>(items: impl Iterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut all = room(items.size_hint().0)?;
    for item in items {
        all.try_reserve(1).map_err(no_room)?;
        all.push(item?);
    }
    Ok(all)
}
