//! Lists that share another's count, and text.

use crate::calls::refusal::require;
use crate::calls::slices::{count_and_pointer, pointer};
use crate::calls::{room::room, Error};
use crate::headers::*;
use alloc::vec::Vec;
use core::ffi::{c_char, CStr};
use core::ptr::{null, null_mut};

/// A list that must have `count` entries.
#[inline]
pub(crate) fn beside<T>(count: cl_uint, slice: &[T]) -> Result<*const T, Error> {
    require(
        slice.len() == count as usize,
        CL_INVALID_VALUE,
        rule!("a list has {} entries, but needs {count}, as the first one has", slice.len()),
    )
    .map(|()| pointer(slice))
}

/// As [`beside`], for a list that C lets be null.
#[inline]
pub(crate) fn empty_or_beside<T>(count: cl_uint, slice: &[T]) -> Result<*const T, Error> {
    if slice.is_empty() {
        return Ok(null());
    }
    beside(count, slice)
}

/// As [`beside`], for a list that the driver fills.
#[inline]
pub(crate) fn results_beside<T>(count: cl_uint, slice: &mut [T]) -> Result<*mut T, Error> {
    beside(count, slice)?;
    Ok(if slice.is_empty() { null_mut() } else { slice.as_mut_ptr() })
}

#[inline]
pub(crate) fn names_beside(count: cl_uint, names: &[&CStr]) -> Result<Vec<*const c_char>, Error> {
    beside(count, names)?;
    let mut pointers = room(names.len())?;
    pointers.extend(names.iter().map(|name| name.as_ptr()));
    Ok(pointers)
}

/// A copy with room for `more` entries.
#[inline]
pub(crate) fn copied<T: Copy>(slice: &[T], more: usize) -> Result<Vec<T>, Error> {
    let mut copy = room(slice.len() + more)?;
    copy.extend_from_slice(slice);
    Ok(copy)
}

#[inline]
pub(crate) fn text_or_null(text: &CStr) -> *const c_char {
    if text.is_empty() {
        null()
    } else {
        text.as_ptr()
    }
}

/// Sources or binaries, as C's list of pointers and list of lengths.
pub(crate) struct Texts {
    pub count: cl_uint,
    pointers: Vec<*const u8>,
    lengths: Vec<usize>,
}

impl Texts {
    /// A driver that joins the pieces would stop at the first one's final zero.
    #[inline]
    pub(crate) fn sources(pieces: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        Self::new(pieces, |piece| piece.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1))
    }

    #[inline]
    pub(crate) fn binaries(binaries: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        Self::new(binaries, <[u8]>::len)
    }

    #[inline]
    fn new(texts: &[impl AsRef<[u8]>], length: impl Fn(&[u8]) -> usize) -> Result<Self, Error> {
        let (count, _) = count_and_pointer(texts)?;
        let (mut pointers, mut lengths) = (room(texts.len())?, room(texts.len())?);
        for text in texts.iter().map(AsRef::as_ref) {
            let length = length(text);
            // To C, a length of 0 means "up to the zero".
            pointers.push(if length == 0 { c"".as_ptr().cast() } else { text.as_ptr() });
            lengths.push(length);
        }
        Ok(Self { count, pointers, lengths })
    }

    /// The headers lack a `const` here.
    #[inline]
    pub(crate) fn pointers(&self) -> *mut *const u8 {
        pointer(&self.pointers).cast_mut()
    }

    #[inline]
    pub(crate) fn lengths(&self) -> *const usize {
        pointer(&self.lengths)
    }
}

/// The place for a suggested local size.
#[inline]
pub(crate) fn suggestion(global: &[usize], place: &mut [usize]) -> Result<*mut usize, Error> {
    let (needed, given) = (global.len(), place.len());
    let rule = rule!("the global size has {needed} dimensions, but there is room for {given}");
    require(needed == given, CL_INVALID_WORK_DIMENSION, rule).map(|()| place.as_mut_ptr())
}
