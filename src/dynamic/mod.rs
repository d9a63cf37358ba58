//! Run-time loading, with feature `dynamic`.
//!
//! The functions at the crate's root are the same as when linked, but nothing is linked: the first
//! call opens the library, from whichever thread. The library is never closed.
//!
//! A program keeps running without OpenCL. `clGetPlatformIDs` then finds no platform and returns
//! `CL_PLATFORM_NOT_FOUND_KHR`. Any other function that is missing returns `CL_INVALID_OPERATION`,
//! or null with `errcode_ret` set to that; a `void` one does nothing. Call [`load`] to learn why.
//!
//! ```
//! use libopencl_sys::dynamic;
//!
//! match dynamic::load() {
//!     Ok(()) => assert!(dynamic::provides("clGetPlatformIDs")),
//!     Err(error) => eprintln!("continuing without OpenCL: {error}"),
//! }
//! ```

mod error;
pub(crate) mod functions;
mod system;

pub use error::{Attempt, LoadError};

use core::ffi::c_void;
use std::ffi::{OsStr, OsString};
use std::sync::{Mutex, Once, OnceLock, PoisonError};
use std::{env, format, vec::Vec};
use system::Library;

const VARIABLE: &str = "OPENCL_DYLIB_PATH";

/// The library, and the name by which it was opened.
static LOADED: OnceLock<(OsString, Library)> = OnceLock::new();

/// Opens the OpenCL library, unless one is open already.
///
/// This is optional, since the first call of any function does it too. But that happens only once
/// and cannot say what went wrong, while `load` searches anew each time until it succeeds.
///
/// If `OPENCL_DYLIB_PATH` is set and not empty, it is the only candidate. A set-user-ID or
/// set-group-ID process ignores it. Otherwise the system's usual names are tried in order.
///
/// # Errors
/// [`LoadError::NotFound`], with each candidate and why it failed.
pub fn load() -> Result<(), LoadError> {
    let named = env::var_os(VARIABLE).filter(|path| !path.is_empty() && !system::is_privileged());
    // SAFETY: the system's OpenCL library, or the one that the user has named as such, is trusted
    // as a linked one is.
    let outcome = unsafe {
        match &named {
            Some(path) => open_first(&[path], &format!(" (named by {VARIABLE})")),
            None => open_first(&Vec::from_iter(system::CANDIDATES.iter().map(OsStr::new)), ""),
        }
    };
    outcome.map(drop)
}

/// Opens `path` as the OpenCL library. Call it before any OpenCL function.
///
/// A failure changes nothing, so another path can be tried. Giving the same path again succeeds.
///
/// # Errors
/// [`LoadError::NotFound`] if `path` does not open or is not OpenCL, and
/// [`LoadError::AlreadyLoaded`] if a library was opened by another name.
///
/// # Safety
/// Opening a library runs its code. If it exports OpenCL's names, they must be OpenCL's functions.
pub unsafe fn load_from(path: impl AsRef<OsStr>) -> Result<(), LoadError> {
    let requested = path.as_ref();
    // SAFETY: the caller's promise.
    match unsafe { open_first(&[requested], "") }? {
        loaded if loaded == requested => Ok(()),
        loaded => {
            Err(LoadError::AlreadyLoaded { loaded: loaded.into(), requested: requested.into() })
        }
    }
}

/// Whether the library exports the core function of this C name. Like a call, this loads the library.
///
/// An ICD loader exports functions that a driver behind it may lack, so check the platform's
/// version too.
pub fn provides(function: &str) -> bool {
    let mut names = functions::NAMES.split_inclusive('\0');
    names.find(|name| name.strip_suffix('\0') == Some(function)).and_then(address).is_some()
}

/// The address of the export `name`, which ends in a zero.
fn address(name: &str) -> Option<*mut c_void> {
    // Once only, or a program without OpenCL would search the disk in every call.
    static SEARCH: Once = Once::new();
    SEARCH.call_once(|| drop(load()));
    LOADED.get()?.1.address(name)
}

/// Opens the first candidate that is OpenCL, unless a library is open, and gives the open one's
/// name. `note` follows the reason for each failure.
///
/// # Safety
/// As for [`load_from`].
unsafe fn open_first(candidates: &[&OsStr], note: &str) -> Result<&'static OsStr, LoadError> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _turn = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((name, _)) = LOADED.get() {
        return Ok(name);
    }
    let mut attempts = Vec::new();
    for &candidate in candidates {
        // No check that the file exists: macOS's framework is not on the disk.
        // SAFETY: the caller's promise.
        let reason = match unsafe { Library::open(candidate) } {
            Ok(library) if library.address("clGetPlatformIDs\0").is_some() => {
                return Ok(&LOADED.get_or_init(|| (candidate.into(), library)).0);
            }
            Ok(_) => "it does not export clGetPlatformIDs".into(),
            Err(reason) => reason,
        };
        attempts.push(Attempt { candidate: candidate.into(), reason: reason + note });
    }
    Err(LoadError::NotFound { attempts })
}
