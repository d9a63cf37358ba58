//! The functions that have no C name.

use super::functions::{clGetDeviceInfo, clGetPlatformInfo};
use crate::calls::{check, refusal::refuse, text, Error};
use crate::headers::*;
use crate::hooks::functions::clSetKernelArg;
use alloc::vec::Vec;

/// Gives a kernel's `local` argument `bytes` of memory for each work-group.
///
/// # Safety
/// `kernel` is valid, the argument is `local`, and no other thread uses the kernel meanwhile.
#[inline]
pub unsafe fn set_local_argument(
    kernel: cl_kernel,
    index: cl_uint,
    bytes: usize,
) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    check(unsafe { clSetKernelArg(kernel, index, bytes, core::ptr::null()) })
}

/// The platform's OpenCL version, to compare with [`CL_MAKE_VERSION`]. It is read from the text of
/// `CL_PLATFORM_VERSION`, which every driver has, so its patch number is 0.
///
/// # Errors
/// `CL_INVALID_VALUE` if the text does not start with `OpenCL x.y`, or the driver's.
///
/// # Safety
/// `platform` is valid.
#[inline]
pub unsafe fn platform_version(platform: cl_platform_id) -> Result<cl_version, Error> {
    scope!(clGetPlatformInfo (platform) [] {
        // SAFETY: the caller's promise.
        packed("OpenCL ", &unsafe { clGetPlatformInfo::<Vec<u8>>(platform, CL_PLATFORM_VERSION) }?)
    })
}

/// As [`platform_version`], from `CL_DEVICE_VERSION`.
///
/// # Safety
/// `device` is valid.
#[inline]
pub unsafe fn device_version(device: cl_device_id) -> Result<cl_version, Error> {
    scope!(clGetDeviceInfo (device) [] {
        // SAFETY: the caller's promise.
        packed("OpenCL ", &unsafe { clGetDeviceInfo::<Vec<u8>>(device, CL_DEVICE_VERSION) }?)
    })
}

/// The version that follows `prefix` in `text`.
#[inline]
pub(super) fn packed(prefix: &str, text: &[u8]) -> Result<cl_version, Error> {
    match text::version_after(prefix, text) {
        Some((major @ ..=CL_VERSION_MAJOR_MASK, minor @ ..=CL_VERSION_MINOR_MASK)) => {
            Ok(CL_MAKE_VERSION(major, minor, 0))
        }
        _ => Err(refuse(
            CL_INVALID_VALUE,
            rule!(
                "the version is {:?}, but needs to start with `{prefix}x.y`",
                alloc::string::String::from_utf8_lossy(text::before_zero(text))
            ),
        )),
    }
}
