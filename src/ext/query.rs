//! The questions that loading a table asks of a platform and its devices.

use crate::calls::{answer, devices, text, *};
use crate::headers::*;
use alloc::vec::Vec;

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

    /// The `cl_name_version` records, as bytes for [`revisions`].
    ///
    /// # Safety
    /// The handle is valid.
    #[inline]
    pub(super) unsafe fn records(self) -> Result<Vec<u8>, Failure> {
        let (key, name) = match self {
            Self::Platform(_) => {
                (CL_PLATFORM_EXTENSIONS_WITH_VERSION, "CL_PLATFORM_EXTENSIONS_WITH_VERSION")
            }
            Self::Device(_) => {
                (CL_DEVICE_EXTENSIONS_WITH_VERSION, "CL_DEVICE_EXTENSIONS_WITH_VERSION")
            }
        };
        // SAFETY: the caller's promise.
        match unsafe { self.info(key, name) } {
            // Before OpenCL 3.0, a driver need not know this query.
            Err(Failure(_, Error(CL_INVALID_VALUE))) => Ok(Vec::new()),
            answer => answer,
        }
    }

    /// # Safety
    /// The handle is valid.
    #[inline]
    unsafe fn info(self, key: cl_uint, name: &'static str) -> Result<Vec<u8>, Failure> {
        // SAFETY: the caller's promise, and it is given a buffer of `size` bytes.
        let answer = unsafe {
            answer::of_any_size(answer::LIMIT, &mut |size, buffer, needed| match self {
                Self::Platform(platform) => clGetPlatformInfo(platform, key, size, buffer, needed),
                Self::Device(device) => clGetDeviceInfo(device, key, size, buffer, needed),
            })
        };
        answer.map_err(|error| Failure(name, error))
    }
}

/// The name and revision in each whole record.
#[inline]
pub(super) fn revisions(records: &[u8]) -> impl Iterator<Item = (&[u8], cl_version)> {
    let records = records.chunks_exact(size_of::<cl_name_version>());
    records
        .filter_map(<[u8]>::split_first_chunk)
        .map(|(version, name)| (text::before_zero(name), cl_version::from_ne_bytes(*version)))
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
    let platform = match device.is_null() {
        true => Err(Error(CL_INVALID_DEVICE)),
        // SAFETY: the caller's promise.
        false => unsafe { answer::info(clGetDeviceInfo, device, CL_DEVICE_PLATFORM) },
    };
    platform.map_err(|error| Failure("CL_DEVICE_PLATFORM", error))
}

/// The platform and each of its devices. A failure stands in for the devices that it hides.
///
/// # Safety
/// `platform` is valid.
#[inline]
pub(super) unsafe fn listers(platform: cl_platform_id) -> Vec<Result<Lister, Failure>> {
    let ask = |kind| {
        // SAFETY: the caller's promise, and `list` has `room` entries.
        move |room, list, count: &mut _| unsafe {
            clGetDeviceIDs(platform, kind, room, list, count)
        }
    };
    let all = devices::device_list(platform, &mut ask(CL_DEVICE_TYPE_ALL));
    // "All" leaves out custom devices. They came with OpenCL 1.2, and drivers refuse the type in
    // several ways.
    // SAFETY: any bytes are a valid handle.
    let custom =
        unsafe { answer::enumeration(&mut ask(CL_DEVICE_TYPE_CUSTOM)) }.unwrap_or_default();

    let first = [Ok(Lister::Platform(platform))];
    let failed = |error| Err(Failure("clGetDeviceIDs", error));
    let devices = all.iter().flatten().chain(&custom).filter(|device| !device.is_null());
    let others = all.as_ref().err().map(|&error| failed(error)).into_iter();
    let others = others.chain(devices.map(|&device| Ok(Lister::Device(device))));
    room::collect(first.into_iter().chain(others).map(Ok))
        .unwrap_or_else(|error| alloc::vec![first[0], failed(error)])
}
