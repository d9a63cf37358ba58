//! Fetches a driver's answers, and trusts none of the sizes that it reports.
//!
//! Each `ask` takes a size in bytes, a buffer of that size, and the place for the answer's size.

use super::error::{check, Error};
use super::refusal::{refuse, require};
use super::room::zeroed;
use crate::headers::*;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::null_mut;

pub(crate) type Ask<'a> = &'a mut dyn FnMut(usize, *mut c_void, &mut usize) -> cl_int;
/// As [`Ask`], with counts of `T` in place of sizes.
pub(crate) type AskForCount<'a, T> = &'a mut dyn FnMut(cl_uint, *mut T, &mut cl_uint) -> cl_int;

/// The most bytes that are allocated for a list of names or handles.
pub(crate) const LIMIT: usize = 16 << 20;
/// How often an answer is fetched before its growth counts as a failure.
const TRIES: u32 = 4;
/// A size that no driver would report, which shows that it has reported none.
const UNWRITTEN: usize = usize::MAX - 0xC1;

/// Fetches an answer that has exactly the size of `T`, in one call.
///
/// # Safety
/// Any bytes are a valid `T`.
#[inline]
pub(crate) unsafe fn fixed<T>(
    ask: impl FnOnce(usize, *mut c_void, &mut usize) -> cl_int,
) -> Result<T, Error> {
    let (mut answer, mut written) = (MaybeUninit::<T>::zeroed(), 0);
    check(ask(size_of::<T>(), answer.as_mut_ptr().cast(), &mut written))?;
    require(
        written == size_of::<T>(),
        CL_INVALID_VALUE,
        rule!("the answer has {written} bytes, but its type has {}", size_of::<T>()),
    )?;
    // SAFETY: the caller's promise.
    Ok(unsafe { answer.assume_init() })
}

/// A query function that takes one handle.
type GetInfo<H> = unsafe extern "system" fn(H, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

/// As [`fixed`], for one key of one object.
///
/// # Safety
/// `handle` is null or valid, and `T` is a number or a handle.
#[inline]
pub(crate) unsafe fn info<H, T>(get: GetInfo<H>, handle: H, key: cl_uint) -> Result<T, Error> {
    // SAFETY: the caller's promise.
    unsafe { fixed(|size, value, written| get(handle, key, size, value, written)) }
}

/// Asks for the size, and then for an answer of up to `limit` bytes.
///
/// # Safety
/// Any bytes are a valid `T`, and it has at least one.
#[inline]
pub(crate) unsafe fn of_any_size<T>(limit: usize, ask: Ask<'_>) -> Result<Vec<T>, Error> {
    for _ in 0..TRIES {
        let mut size = UNWRITTEN;
        check(ask(0, null_mut(), &mut size))?;
        match size {
            0 => return Ok(Vec::new()),
            // PoCL says "empty" in this way. If it is true, the answer fits in no bytes.
            UNWRITTEN => size = 0,
            _ if size > limit => {
                return Err(refuse(
                    CL_OUT_OF_HOST_MEMORY,
                    rule!("the answer has {size} bytes, and the limit is {limit}"),
                ))
            }
            _ => {}
        }
        // SAFETY: the caller's promise.
        let mut answer = unsafe { zeroed::<T>(size.div_ceil(size_of::<T>()).max(1)) }?;
        let mut written = size;
        match ask(size, answer.as_mut_ptr().cast(), &mut written) {
            CL_SUCCESS if written <= size && written % size_of::<T>() == 0 => {
                answer.truncate(written / size_of::<T>());
                return Ok(answer);
            }
            CL_SUCCESS if written <= size => {
                return Err(refuse(
                    CL_INVALID_VALUE,
                    rule!(
                        "the answer has {written} bytes, but each element has {}",
                        size_of::<T>()
                    ),
                ))
            }
            // The answer has grown. What fitted may end in half a name, so it cannot be used.
            CL_SUCCESS | CL_INVALID_VALUE => {}
            status => return Err(Error(status)),
        }
    }
    Err(refuse(
        CL_INVALID_VALUE,
        rule!("the answer did not fit the size that the driver gave, {TRIES} times"),
    ))
}

/// As [`of_any_size`], for a function that counts its entries.
///
/// # Safety
/// As for [`of_any_size`].
#[inline]
pub(crate) unsafe fn enumeration<T>(ask: AskForCount<'_, T>) -> Result<Vec<T>, Error> {
    let mut in_bytes = |size: usize, buffer: *mut c_void, needed: &mut usize| {
        let mut count = UNWRITTEN as cl_uint;
        let status = ask((size / size_of::<T>()) as cl_uint, buffer.cast(), &mut count);
        if count != UNWRITTEN as cl_uint {
            *needed = (count as usize).saturating_mul(size_of::<T>());
        }
        status
    };
    // SAFETY: the caller's promise.
    unsafe { of_any_size(LIMIT, &mut in_bytes) }
}

/// Makes "none found" an empty list.
#[inline]
pub(crate) fn or_none<T>(outcome: Result<Vec<T>, Error>) -> Result<Vec<T>, Error> {
    match outcome {
        Err(Error(CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR)) => Ok(Vec::new()),
        outcome => outcome,
    }
}
