//! The one source of core functions that a process has.

use super::error::LoadError;
use super::search::{self, Source};
use core::ffi::{c_void, CStr};
use core::sync::atomic::{AtomicBool, Ordering};
use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;

/// The source in use, and its name.
///
/// Nothing is locked while a source is found. The system holds a lock of its own while it runs a
/// library's constructor, and the constructor may call us. So threads search side by side, and the
/// first to finish decides.
static LOADED: OnceLock<(OsString, Source)> = OnceLock::new();

/// Searches, unless there is a source already.
pub(super) fn load() -> Result<(), LoadError> {
    if LOADED.get().is_none() {
        let (name, source) = search::find()?;
        install(&name, source);
    }
    Ok(())
}

pub(crate) fn address(name: &CStr) -> Option<*mut c_void> {
    // Or a program without OpenCL would search the disk in every call. It is set after the search,
    // so that no call takes a search that is under way for one that has failed.
    static SEARCHED: AtomicBool = AtomicBool::new(false);
    if !SEARCHED.load(Ordering::Acquire) {
        drop(load());
        SEARCHED.store(true, Ordering::Release);
    }
    LOADED.get()?.1(name)
}

/// Makes `source` the one in use unless another came first, and says whether it did.
pub(super) fn install(name: &OsStr, source: Source) -> bool {
    LOADED.set((name.into(), source)).is_ok()
}

pub(super) fn loaded_name() -> Option<&'static OsStr> {
    LOADED.get().map(|(name, _)| &**name)
}
