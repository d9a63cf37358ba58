//! Run-time loading, with feature `dynamic`.
//!
//! The functions at the crate's root are the same as when linked, but nothing is linked: the first
//! call opens the library, from whichever thread. The library is never closed. On Linux,
//! functions that are preloaded come first, as they do in a linked program.
//!
//! A program keeps running without OpenCL. `clGetPlatformIDs` then returns
//! `CL_PLATFORM_NOT_FOUND_KHR`, or in the checked form an empty list. Any other function that is
//! missing returns `CL_INVALID_OPERATION`, or null with `errcode_ret` set to that; a `void` one does
//! nothing. Call [`load`] to learn why.
//!
//! ```
//! use libopencl_sys::dynamic;
//!
//! match dynamic::load() {
//!     Ok(()) => assert!(dynamic::provides("clGetPlatformIDs")),
//!     Err(error) => eprintln!("continuing without OpenCL: {error}"),
//! }
//! ```

mod candidates;
mod error;
mod library;
mod names;
mod preloaded;
mod search;
mod state;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(any(windows, unix)), path = "other.rs")]
mod system;
mod visibility;

pub use error::{Attempt, LoadError};

pub(crate) use state::address;

use core::ffi::{c_void, CStr};
use core::sync::atomic::{AtomicPtr, Ordering};
use library::WITNESS;
use names::names;
use state::{install, loaded_name};
use std::{boxed::Box, ffi::OsStr, vec, vec::Vec};

/// What errors call the source that `load_with` makes.
const RESOLVER: &str = "the resolver given to load_with";

/// Opens the OpenCL library, unless one is open already.
///
/// This is optional, since the first call of any function does it too. But that happens only once
/// and cannot say what went wrong, while `load` searches anew each time until it succeeds.
///
/// If `OPENCL_DYLIB_PATH` is set and not empty, it is the only candidate. A set-user-ID or
/// set-group-ID process ignores it. Otherwise the system's usual names are tried in order, and on
/// Linux a function that is preloaded replaces that library's.
///
/// # Errors
/// [`LoadError::NotFound`], with each candidate and why it failed.
pub fn load() -> Result<(), LoadError> {
    state::load()
}

/// Opens `path` as the OpenCL library. Call it before any OpenCL function.
///
/// After a failure another path can be tried: a library that is not OpenCL is closed again, though
/// its constructors have run. Giving the same path again succeeds.
///
/// # Errors
/// [`LoadError::NotFound`] if `path` does not open or is not OpenCL, and
/// [`LoadError::AlreadyLoaded`] if a library was opened by another name.
///
/// # Safety
/// Opening a library runs its code. If it exports OpenCL's names, they must be OpenCL's functions.
pub unsafe fn load_from(path: impl AsRef<OsStr>) -> Result<(), LoadError> {
    let requested = path.as_ref();
    if loaded_name().is_none() {
        // SAFETY: the caller's promise.
        install(requested, unsafe { search::open(requested, "") }?);
    }
    match loaded_name() {
        Some(loaded) if loaded == requested => Ok(()),
        _ => Err(already_loaded(requested)),
    }
}

/// Takes the core functions from `resolve`, and opens nothing. Call it before any OpenCL function.
///
/// `resolve` is asked for each core function before this returns, and gives null for one that it
/// lacks. After a failure, another way to load can be tried.
///
/// ```
/// use libopencl_sys::*;
/// use std::ptr::null_mut;
///
/// unsafe extern "system" fn no_platforms(_: cl_uint, _: *mut cl_platform_id, _: *mut cl_uint) -> cl_int {
///     CL_PLATFORM_NOT_FOUND_KHR
/// }
///
/// unsafe {
///     dynamic::load_with(|name| if name == c"clGetPlatformIDs" { no_platforms as _ } else { null_mut() })?;
/// }
/// assert!(dynamic::provides("clGetPlatformIDs") && !dynamic::provides("clFinish"));
/// # Ok::<(), dynamic::LoadError>(())
/// ```
///
/// # Errors
/// [`LoadError::NotFound`] if `resolve` lacks `clGetPlatformIDs`, and [`LoadError::AlreadyLoaded`]
/// if anything was loaded before, also by this function.
///
/// # Safety
/// For each name, `resolve` gives null or that OpenCL function, which stays loaded for the rest of
/// the process. It does not give this crate's function of that name, which would call itself.
pub unsafe fn load_with(mut resolve: impl FnMut(&CStr) -> *mut c_void) -> Result<(), LoadError> {
    if loaded_name().is_none() {
        // Atomic only so that threads may share the addresses.
        let table = Vec::from_iter(names().map(|name| (name, AtomicPtr::new(resolve(name)))));
        let source = move |wanted: &CStr| {
            let (_, address) = table.iter().find(|(name, _)| *name == wanted)?;
            Some(address.load(Ordering::Relaxed)).filter(|address| !address.is_null())
        };
        if source(WITNESS).is_none() {
            let reason = "it does not give clGetPlatformIDs".into();
            let attempts = vec![Attempt { candidate: RESOLVER.into(), reason }];
            return Err(LoadError::NotFound { attempts });
        }
        if install(RESOLVER.as_ref(), Box::new(source)) {
            return Ok(());
        }
    }
    Err(already_loaded(RESOLVER.as_ref()))
}

/// Whether the library exports the core function of this C name. Like a call, this loads the library.
///
/// An ICD loader exports functions that a driver behind it may lack, so check the platform's
/// version too.
pub fn provides(function: &str) -> bool {
    names().find(|name| name.to_bytes() == function.as_bytes()).and_then(address).is_some()
}

fn already_loaded(requested: &OsStr) -> LoadError {
    let loaded = loaded_name().unwrap_or_default().into();
    LoadError::AlreadyLoaded { loaded, requested: requested.into() }
}
