//! This layer's own questions to a driver. They are not watched, and a failure is only "unknown".
//!
//! A handle that is asked must be live in the record, or one that the program itself is passing to
//! the driver. One from an answer may be garbage, so it is never the first argument of a question.

use super::function::Version;
use crate::calls::answer::{self, LIMIT};
use crate::calls::{self, text};
use crate::headers::*;
use alloc::{string::String, vec::Vec};
use core::ffi::c_void;

/// A query function, with all its arguments before the key given.
pub(super) struct Subject<F>(pub F);

impl<F: Fn(cl_uint, usize, *mut c_void, *mut usize) -> cl_int> Subject<F> {
    /// `T` is made of numbers.
    pub(super) fn number<T: Copy + Default>(&self, key: cl_uint) -> Option<T> {
        // SAFETY: any bytes are valid numbers.
        unsafe { answer::fixed(|size, value, written| self.0(key, size, value, written)) }.ok()
    }

    /// As [`Self::number`]. A handle is a `usize`.
    pub(super) fn list<T: Copy + Default>(&self, key: cl_uint) -> Option<Vec<T>> {
        // SAFETY: any bytes are valid numbers.
        unsafe {
            answer::of_any_size(LIMIT, &mut |size, value, written| {
                self.0(key, size, value, written)
            })
        }
        .ok()
    }

    pub(super) fn text(&self, key: cl_uint) -> Option<String> {
        text::to_string(text::before_zero(&self.list(key)?)).ok()
    }
}

/// The [`Subject`] of a query function and of its handles, which are addresses here.
macro_rules! about {
    ($function:ident($($handle:expr),*)) => {
        $crate::debug::questions::Subject(
            // SAFETY: the module's rule for handles, and `value` has `size` bytes.
            move |key, size, value, written| unsafe {
                $crate::calls::$function($($handle as _,)* key, size, value, written)
            },
        )
    };
}
pub(super) use about;

pub(super) fn version_of_platform(platform: usize) -> Option<Version> {
    text::version(&about!(clGetPlatformInfo(platform)).list(CL_PLATFORM_VERSION)?)
}

pub(super) fn version_of_device(device: usize) -> Option<Version> {
    let platform: usize = about!(clGetDeviceInfo(device)).number(CL_DEVICE_PLATFORM)?;
    // SAFETY: any bytes are a valid handle, and `list` has `room` entries.
    let all = unsafe {
        answer::enumeration(&mut |room, list, count| calls::clGetPlatformIDs(room, list, count))
    };
    all.ok()?.contains(&(platform as _)).then(|| version_of_platform(platform))?
}

pub(super) fn image_formats(
    context: usize,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
) -> Option<Vec<cl_image_format>> {
    // SAFETY: any bytes are a valid format, the context is live, and `list` has `room` entries.
    unsafe {
        answer::enumeration(&mut |room, list, count| {
            calls::clGetSupportedImageFormats(context as _, flags, kind, room, list, count)
        })
    }
    .ok()
}
