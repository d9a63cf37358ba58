//! Finds out whether an extension is advertised, and in which revisions.

use super::query::{self, Failure, Lister};
use crate::calls::{refusal::require, text, Error};
use crate::headers::*;

/// Whether `device` lists `extension`, by its whole name.
///
/// Some extensions are listed by the platform alone, as `cl_khr_priority_hints` is by PoCL 7.1. For
/// those, see [`platform_supports`].
///
/// # Errors
/// The driver's, or those described at [`LoadError::Query`](super::LoadError::Query). A null
/// device gives `CL_INVALID_DEVICE`.
///
/// # Safety
/// `device` is null or a valid device.
#[inline]
pub unsafe fn supports(device: cl_device_id, extension: &str) -> Result<bool, Error> {
    require(!device.is_null(), CL_INVALID_DEVICE, rule!("the device is null"))?;
    // SAFETY: the caller's promise.
    unsafe { lists(Lister::Device(device), extension) }.map_err(|failure| failure.1)
}

/// Whether `platform` itself lists `extension`, by its whole name.
///
/// A platform need not list what its devices do. For those, see [`supports`].
///
/// # Errors
/// As for [`supports`]. A null platform gives `CL_INVALID_PLATFORM`.
///
/// # Safety
/// `platform` is null or a valid platform.
#[inline]
pub unsafe fn platform_supports(platform: cl_platform_id, extension: &str) -> Result<bool, Error> {
    require(!platform.is_null(), CL_INVALID_PLATFORM, rule!("the platform is null"))?;
    // SAFETY: the caller's promise.
    unsafe { lists(Lister::Platform(platform), extension) }.map_err(|failure| failure.1)
}

/// # Safety
/// The handle is valid.
#[inline]
unsafe fn lists(lister: Lister, extension: &str) -> Result<bool, Failure> {
    // SAFETY: the caller's promise.
    let list = unsafe { lister.extensions() }?;
    let listed = text::names(&list).any(|name| name == extension.as_bytes());
    Ok(listed)
}

/// What a platform and its devices say of one extension.
#[derive(Default)]
pub(super) struct Support {
    pub listed: bool,
    /// The first query that failed. One broken device does not hide the others.
    pub failure: Option<Failure>,
    of_platform: Option<cl_version>,
    /// The oldest and the newest revision that a device gives.
    of_devices: Option<(cl_version, cl_version)>,
    /// Whether a device lists the extension and gives no revision.
    has_silent_device: bool,
}

impl Support {
    /// # Safety
    /// The handles are valid.
    #[inline]
    pub(super) unsafe fn of(listers: &[Result<Lister, Failure>], extension: &str) -> Self {
        let mut support = Self::default();
        for &lister in listers {
            let Some(lister) = support.note(lister) else { continue };
            // SAFETY: the caller's promise.
            if support.note(unsafe { lists(lister, extension) }) == Some(true) {
                // SAFETY: the caller's promise.
                let revision = unsafe { lister.records() }.map(|records| {
                    let record =
                        query::revisions(&records).find(|&(name, _)| name == extension.as_bytes());
                    record.map(|(_, revision)| revision)
                });
                support.add(lister, revision);
            }
        }
        support
    }

    /// Notes that `lister` lists the extension, and what it said of the revision.
    #[inline]
    pub(super) fn add(&mut self, lister: Lister, revision: Result<Option<cl_version>, Failure>) {
        self.listed = true;
        match (lister, self.note(revision).flatten()) {
            (Lister::Platform(_), revision) => self.of_platform = revision,
            (Lister::Device(_), Some(revision)) => self.of_devices = Some(self.and(revision)),
            (Lister::Device(_), None) => self.has_silent_device = true,
        }
    }

    /// The oldest and the newest revision, unless that of some device is not known.
    #[inline]
    pub(super) fn revisions(&self) -> Option<(cl_version, cl_version)> {
        // The platform's revision stands in for a device that gives none, and for having no device.
        let of_devices = self.of_devices.filter(|_| !self.has_silent_device);
        of_devices.or_else(|| Some(self.and(self.of_platform?)))
    }

    /// The oldest and the newest of `revision` and the devices'.
    #[inline]
    fn and(&self, revision: cl_version) -> (cl_version, cl_version) {
        let (oldest, newest) = self.of_devices.unwrap_or((revision, revision));
        (oldest.min(revision), newest.max(revision))
    }

    /// Gives a query's answer, or keeps its failure.
    #[inline]
    fn note<T>(&mut self, outcome: Result<T, Failure>) -> Option<T> {
        outcome.map_err(|failure| self.failure.get_or_insert(failure)).ok()
    }
}
