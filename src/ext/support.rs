//! Finds out whether an extension is advertised, and in which revisions.

use super::query::{self, Failure, Lister};
use crate::calls::{text, Error};
use crate::headers::{cl_device_id, cl_version, CL_INVALID_DEVICE};
use alloc::vec::Vec;

/// Whether `device` lists `extension`, by its whole name.
///
/// # Errors
/// The driver's, or those described at [`LoadError::Query`](super::LoadError::Query). A null
/// device gives `CL_INVALID_DEVICE`.
///
/// # Safety
/// `device` is null or a valid device.
#[inline]
pub unsafe fn supports(device: cl_device_id, extension: &str) -> Result<bool, Error> {
    if device.is_null() {
        return Err(Error(CL_INVALID_DEVICE));
    }
    // SAFETY: the caller's promise.
    unsafe { lists(Lister::Device(device), extension.as_bytes()) }.map_err(|failure| failure.1)
}

/// # Safety
/// The handle is valid.
#[inline]
unsafe fn lists(lister: Lister, extension: &[u8]) -> Result<bool, Failure> {
    // SAFETY: the caller's promise.
    let list = unsafe { lister.extensions() }?;
    let listed = text::names(&list).any(|name| name == extension);
    Ok(listed)
}

/// What a platform and its devices say of one extension.
pub(super) struct Support {
    pub listed: bool,
    /// The oldest and the newest revision, unless that of some device is not known.
    pub revisions: Option<(cl_version, cl_version)>,
    /// The first query that failed. One broken device does not hide the others.
    pub failure: Option<Failure>,
}

impl Support {
    /// # Safety
    /// The handles are valid.
    #[inline]
    pub(super) unsafe fn of(listers: &[Result<Lister, Failure>], extension: &[u8]) -> Self {
        let mut support = Self { listed: false, revisions: None, failure: None };
        let (mut of_platform, mut of_devices) = (None, Vec::new());
        for &lister in listers {
            let Some(lister) = support.note(lister) else { continue };
            // SAFETY: the caller's promise.
            if support.note(unsafe { lists(lister, extension) }) != Some(true) {
                continue;
            }
            support.listed = true;
            // SAFETY: the caller's promise.
            let records = support.note(unsafe { lister.records() }).unwrap_or_default();
            let record = query::revisions(&records).find(|&(name, _)| name == extension);
            let revision = record.map(|(_, revision)| revision);
            match lister {
                Lister::Platform(_) => of_platform = revision,
                Lister::Device(_) => of_devices.push(revision),
            }
        }
        // The platform's revision stands in for a device that gives none, and for having no device.
        let revisions = || of_devices.iter().map(|revision| revision.or(of_platform));
        // `None` is the least, so one unknown revision leaves the pair unknown.
        let (oldest, newest) = (revisions().min(), revisions().max());
        support.revisions = oldest.unwrap_or(of_platform).zip(newest.unwrap_or(of_platform));
        support
    }

    /// Gives a query's answer, or keeps its failure.
    #[inline]
    fn note<T>(&mut self, outcome: Result<T, Failure>) -> Option<T> {
        outcome.map_err(|failure| self.failure.get_or_insert(failure)).ok()
    }
}
