//! Finds a source of the core functions.

use super::error::{Attempt, LoadError};
use super::library::{Library, WITNESS};
use super::{candidates, preloaded, system, visibility::Visibility};
use core::ffi::{c_void, CStr};
use std::ffi::{OsStr, OsString};
use std::{boxed::Box, env, format, vec, vec::Vec};

const VARIABLE: &str = "OPENCL_DYLIB_PATH";
/// What errors call a source that is only preloaded.
const PRELOADED: &str = "a preloaded library";

/// Gives the address of a core function.
pub(super) type Source = Box<dyn Fn(&CStr) -> Option<*mut c_void> + Send + Sync>;

/// The library that the variable names or else the system's, and its name.
pub(super) fn find() -> Result<(OsString, Source), LoadError> {
    match env::var_os(VARIABLE).filter(|path| !path.is_empty() && !system::is_privileged()) {
        Some(path) => {
            // SAFETY: the library that the user has named as OpenCL is trusted as a linked one is.
            let source = unsafe { open(&path, &format!(" (named by {VARIABLE})")) }?;
            Ok((path, source))
        }
        None => of_system().map(|(name, source)| (name.into(), source)),
    }
}

/// Finds the system's library, and puts what is preloaded in front of it.
fn of_system() -> Result<(&'static OsStr, Source), LoadError> {
    let preloaded = preloaded::find();
    let visibility = if preloaded.is_some() { Visibility::Global } else { Visibility::Private };
    let mut attempts = Vec::new();
    let found = candidates::CANDIDATES.iter().map(OsStr::new).find_map(|name| {
        // SAFETY: the system's OpenCL library is trusted as a linked one is.
        let library = unsafe { Library::open(name, visibility) };
        let note = |reason| attempts.push(Attempt { candidate: name.into(), reason });
        Some((name, library.map_err(note).ok()?))
    });
    let (name, library) = found.unzip();
    let is_complete = preloaded.as_ref().is_some_and(|scope| scope.export(WITNESS).is_some());
    // A simulator needs no library behind it.
    let name = name.or(is_complete.then_some(PRELOADED.as_ref()));
    let source = move |name: &CStr| {
        let first = preloaded.as_ref().and_then(|scope| scope.export(name));
        first.or_else(|| library.as_ref()?.address(name))
    };
    Ok((name.ok_or(LoadError::NotFound { attempts })?, Box::new(source)))
}

/// Opens `path` as the only source. `note` follows the reason for a failure.
///
/// # Safety
/// As for [`load_from`](super::load_from).
pub(super) unsafe fn open(path: &OsStr, note: &str) -> Result<Source, LoadError> {
    // SAFETY: the caller's promise.
    match unsafe { Library::open(path, Visibility::Private) } {
        Ok(library) => Ok(Box::new(move |name| library.address(name))),
        Err(reason) => {
            let attempts = vec![Attempt { candidate: path.into(), reason: reason + note }];
            Err(LoadError::NotFound { attempts })
        }
    }
}
