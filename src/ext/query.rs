//! Asks a driver for answers of unknown length, and trusts none of the sizes that it reports.

use super::text;
use crate::{calls::*, headers::*};
use alloc::vec::Vec;
use core::ffi::c_void;
use core::ptr::null_mut;

/// The largest answer that is allocated, in bytes.
const LIMIT: usize = 16 << 20;
/// How often an answer is fetched before its growth counts as a failure.
const TRIES: u32 = 4;

/// A query that failed, and its name.
#[derive(Clone, Copy)]
pub(super) struct Failure(pub &'static str, pub Error);

/// A platform or a device: something that lists extensions.
#[derive(Clone, Copy)]
pub(super) enum Lister {
    Platform(cl_platform_id),
    Device(cl_device_id),
}

impl Lister {
    /// The text that lists the extensions.
    ///
    /// # Safety
    /// The handle is valid.
    #[inline]
    pub(super) unsafe fn extensions(self) -> Result<Vec<u8>, Failure> {
        let (key, name) = match self {
            Self::Platform(_) => (CL_PLATFORM_EXTENSIONS, "CL_PLATFORM_EXTENSIONS"),
            Self::Device(_) => (CL_DEVICE_EXTENSIONS, "CL_DEVICE_EXTENSIONS"),
        };
        // SAFETY: the caller's promise.
        unsafe { self.info(key, name) }
    }

    /// The revision listed for `extension`, if any.
    ///
    /// # Safety
    /// The handle is valid.
    #[inline]
    pub(super) unsafe fn revision(self, extension: &[u8]) -> Result<Option<cl_version>, Failure> {
        let (key, name) = match self {
            Self::Platform(_) => {
                (CL_PLATFORM_EXTENSIONS_WITH_VERSION, "CL_PLATFORM_EXTENSIONS_WITH_VERSION")
            }
            Self::Device(_) => {
                (CL_DEVICE_EXTENSIONS_WITH_VERSION, "CL_DEVICE_EXTENSIONS_WITH_VERSION")
            }
        };
        // SAFETY: the caller's promise.
        let answer = match unsafe { self.info(key, name) } {
            // Before OpenCL 3.0, a driver need not know this query.
            Err(Failure(_, Error(CL_INVALID_VALUE))) => return Ok(None),
            answer => answer?,
        };
        for record in answer.chunks_exact(size_of::<cl_name_version>()) {
            match record.split_first_chunk() {
                Some((version, name))
                    if name.starts_with(extension) && text::terminated(name) == extension =>
                {
                    return Ok(Some(cl_version::from_ne_bytes(*version)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// # Safety
    /// The handle is valid.
    #[inline]
    unsafe fn info(self, key: cl_uint, name: &'static str) -> Result<Vec<u8>, Failure> {
        // SAFETY: the caller's promise, and `fetch` passes a buffer of `size` bytes.
        let mut ask = |size, buffer, needed: &mut usize| unsafe {
            match self {
                Self::Platform(platform) => clGetPlatformInfo(platform, key, size, buffer, needed),
                Self::Device(device) => clGetDeviceInfo(device, key, size, buffer, needed),
            }
        };
        fetch(&mut ask).map_err(|error| Failure(name, error))
    }
}

/// The platform's major and minor OpenCL version.
///
/// # Safety
/// `platform` is valid.
#[inline]
pub(super) unsafe fn version(platform: cl_platform_id) -> Result<(u32, u32), Failure> {
    let name = "CL_PLATFORM_VERSION";
    // SAFETY: the caller's promise.
    let answer = unsafe { Lister::Platform(platform).info(CL_PLATFORM_VERSION, name) }?;
    text::version(&answer).ok_or(Failure(name, Error(CL_INVALID_VALUE)))
}

/// # Safety
/// `device` is null or valid.
#[inline]
pub(super) unsafe fn platform_of(device: cl_device_id) -> Result<cl_platform_id, Failure> {
    let mut platform: cl_platform_id = null_mut();
    let (size, target) = (size_of_val(&platform), (&raw mut platform).cast());
    let status = match device.is_null() {
        true => CL_INVALID_DEVICE,
        // SAFETY: the caller's promise, and `target` has `size` bytes.
        false => unsafe { clGetDeviceInfo(device, CL_DEVICE_PLATFORM, size, target, null_mut()) },
    };
    check(status).map(|()| platform).map_err(|error| Failure("CL_DEVICE_PLATFORM", error))
}

/// The platform and each of its devices. A failure stands in for the devices that it hides.
///
/// # Safety
/// `platform` is valid.
#[inline]
pub(super) unsafe fn listers(platform: cl_platform_id) -> Vec<Result<Lister, Failure>> {
    const HANDLE: usize = size_of::<cl_device_id>();
    let mut listers = alloc::vec![Ok(Lister::Platform(platform))];
    // `CL_DEVICE_TYPE_ALL` leaves out custom devices.
    for kind in [CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM] {
        let mut ask = |size: usize, buffer: *mut c_void, needed: &mut usize| {
            let mut count = 0;
            // SAFETY: the caller's promise, and `fetch` passes a buffer of `size` bytes.
            let status = unsafe {
                clGetDeviceIDs(
                    platform,
                    kind,
                    (size / HANDLE) as cl_uint,
                    buffer.cast(),
                    &mut count,
                )
            };
            *needed = (count as usize).saturating_mul(HANDLE);
            status
        };
        match fetch::<usize>(&mut ask) {
            Ok(devices) => {
                let devices = devices.into_iter().filter(|&address| address != 0);
                listers.extend(devices.map(|address| Ok(Lister::Device(address as cl_device_id))));
            }
            Err(Error(CL_DEVICE_NOT_FOUND)) => {}
            // Custom devices came with OpenCL 1.2, and drivers refuse the type in several ways.
            Err(_) if kind == CL_DEVICE_TYPE_CUSTOM => {}
            Err(error) => listers.push(Err(Failure("clGetDeviceIDs", error))),
        }
    }
    listers
}

/// Asks for the size, then for the answer. `ask` takes a size in bytes, a buffer of that size, and
/// the place for the size needed.
#[inline]
fn fetch<T: Copy + Default>(
    ask: &mut dyn FnMut(usize, *mut c_void, &mut usize) -> cl_int,
) -> Result<Vec<T>, Error> {
    let mut answer = Vec::new();
    for _ in 0..TRIES {
        let mut size = 0;
        check(ask(0, null_mut(), &mut size))?;
        let length = size / size_of::<T>();
        answer.clear();
        if size > LIMIT || answer.try_reserve_exact(length).is_err() {
            return Err(Error(CL_OUT_OF_HOST_MEMORY));
        }
        if length == 0 {
            return Ok(answer);
        }
        answer.resize(length, T::default());
        let mut written = size;
        match ask(size, answer.as_mut_ptr().cast(), &mut written) {
            CL_SUCCESS if written <= size => {
                answer.truncate(written / size_of::<T>());
                return Ok(answer);
            }
            // The answer has grown. What fitted may end in half a name, so it cannot be used.
            CL_SUCCESS | CL_INVALID_VALUE => {}
            status => return Err(Error(status)),
        }
    }
    Err(Error(CL_INVALID_VALUE))
}
