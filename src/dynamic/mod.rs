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
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(any(windows, unix)), path = "other.rs")]
mod system;

pub use error::{Attempt, LoadError};

use core::ffi::{c_void, CStr};
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use library::{Library, WITNESS};
use names::names;
use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;
use std::{boxed::Box, env, format, vec, vec::Vec};

const VARIABLE: &str = "OPENCL_DYLIB_PATH";
// What errors call the two sources that have no path.
const PRELOADED: &str = "a preloaded library";
const RESOLVER: &str = "the resolver given to load_with";

/// Who else sees the exports of a library that we open.
#[derive(Clone, Copy)]
enum Visibility {
    Private,
    /// Every library does, and so a tracer finds them with `RTLD_NEXT`.
    Global,
}

/// Gives the address of a core function.
type Source = Box<dyn Fn(&CStr) -> Option<*mut c_void> + Send + Sync>;

/// The source in use, and its name.
///
/// Nothing is locked while a source is found. The system holds a lock of its own while it runs a
/// library's constructor, and the constructor may call us. So threads search side by side, and the
/// first to finish decides.
static LOADED: OnceLock<(OsString, Source)> = OnceLock::new();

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
    if LOADED.get().is_some() {
        return Ok(());
    }
    let named = env::var_os(VARIABLE).filter(|path| !path.is_empty() && !system::is_privileged());
    let (name, source) = match &named {
        // SAFETY: the library that the user has named as OpenCL is trusted as a linked one is.
        Some(path) => (&**path, unsafe { open(path, &format!(" (named by {VARIABLE})")) }?),
        None => search()?,
    };
    install(name, source);
    Ok(())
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
    if LOADED.get().is_none() {
        // SAFETY: the caller's promise.
        install(requested, unsafe { open(requested, "") }?);
    }
    match loaded_name() {
        loaded if loaded == requested => Ok(()),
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
    if LOADED.get().is_none() {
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

/// Finds the system's library, and puts what is preloaded in front of it.
fn search() -> Result<(&'static OsStr, Source), LoadError> {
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
/// As for [`load_from`].
unsafe fn open(path: &OsStr, note: &str) -> Result<Source, LoadError> {
    // SAFETY: the caller's promise.
    match unsafe { Library::open(path, Visibility::Private) } {
        Ok(library) => Ok(Box::new(move |name| library.address(name))),
        Err(reason) => {
            let attempts = vec![Attempt { candidate: path.into(), reason: reason + note }];
            Err(LoadError::NotFound { attempts })
        }
    }
}

/// Makes `source` the one in use unless another came first, and says whether it did.
fn install(name: &OsStr, source: Source) -> bool {
    LOADED.set((name.into(), source)).is_ok()
}

fn loaded_name() -> &'static OsStr {
    LOADED.get().map_or(OsStr::new(""), |(name, _)| name)
}

fn already_loaded(requested: &OsStr) -> LoadError {
    LoadError::AlreadyLoaded { loaded: loaded_name().into(), requested: requested.into() }
}
