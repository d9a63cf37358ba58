//! Finds out whether an extension is advertised, and in which revisions.

use super::query::{Failure, Lister};
use super::text;
use crate::{cl_device_id, cl_version, Error, CL_INVALID_DEVICE};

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
    /// The oldest and the newest revision given.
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
        for &lister in listers {
            // SAFETY: the caller's promise.
            let outcome = lister.and_then(|lister| unsafe { support.ask(lister, extension) });
            support.failure = support.failure.or(outcome.err());
        }
        support
    }

    /// # Safety
    /// The handle is valid.
    #[inline]
    unsafe fn ask(&mut self, lister: Lister, extension: &[u8]) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        if unsafe { lists(lister, extension) }? {
            self.listed = true;
            // SAFETY: the caller's promise.
            if let Some(revision) = unsafe { lister.revision(extension) }? {
                let (oldest, newest) = self.revisions.unwrap_or((revision, revision));
                self.revisions = Some((oldest.min(revision), newest.max(revision)));
            }
        }
        Ok(())
    }
}
