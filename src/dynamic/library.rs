//! Opens one candidate, and decides whether it is OpenCL.

use super::system::{self, Handle};
use super::visibility::Visibility;
use core::ffi::{c_char, c_void, CStr};
use core::mem::{transmute, ManuallyDrop};
use std::{ffi::OsStr, string::String};

/// The function that every OpenCL has.
pub(super) const WITNESS: &CStr = c"clGetPlatformIDs";

pub(super) const STATIC_PROGRAM: &str = "the program is linked statically, and a driver needs the \
    shared C library. Build with -C target-feature=-crt-static";

type LookUp = unsafe extern "C" fn(name: *const c_char) -> *mut c_void;

/// An OpenCL library. Dropping it closes it, unless it has been called.
pub(super) enum Library {
    /// It exports the functions.
    Plain(Handle),
    /// It hands them out by name, as `libOpenCL-pixel.so` does.
    Indirect(LookUp),
}

impl Library {
    /// # Safety
    /// Opening a library runs its code. If it has OpenCL's names, they are OpenCL's functions.
    pub(super) unsafe fn open(name: &OsStr, visibility: Visibility) -> Result<Self, String> {
        // To dlopen, the empty name means the program itself.
        if name.is_empty() {
            return Err("the path is empty".into());
        }
        // glibc would open the library, which then crashes in its first call.
        if system::is_static() {
            return Err(STATIC_PROGRAM.into());
        }
        // No check that the file exists: macOS's framework is not on the disk.
        // SAFETY: the caller's promise.
        let opened = unsafe { Handle::open(name, visibility) }?;
        let library = match opened.export(WITNESS) {
            Some(_) => Self::Plain(opened),
            // SAFETY: the caller's promise.
            None => unsafe { Self::enable(opened) }.ok_or("it does not export clGetPlatformIDs")?,
        };
        match library.address(WITNESS) {
            None => Err("its loadOpenCLPointer does not give clGetPlatformIDs".into()),
            Some(address) if is_ours(address) => {
                Err("it is the library that is asking, which would call itself".into())
            }
            Some(_) => Ok(library),
        }
    }

    /// # Safety
    /// If `library` exports these two names, they are the functions that Pixel phones have.
    unsafe fn enable(library: Handle) -> Option<Self> {
        let enable = library.export(c"enableOpenCL")?;
        let look_up = library.export(c"loadOpenCLPointer")?;
        // Never closed once called: drivers leave threads and exit handlers behind.
        let _open = ManuallyDrop::new(library);
        // SAFETY: the caller's promise.
        unsafe {
            transmute::<*mut c_void, unsafe extern "C" fn()>(enable)();
            Some(Self::Indirect(transmute::<*mut c_void, LookUp>(look_up)))
        }
    }

    pub(super) fn address(&self, name: &CStr) -> Option<*mut c_void> {
        match self {
            Self::Plain(library) => library.export(name),
            // SAFETY: the function takes any name, and its library stays open.
            Self::Indirect(look_up) => Some(unsafe { look_up(name.as_ptr()) }),
        }
        .filter(|address| !address.is_null())
    }
}

/// Whether `address` is in the program or library that holds this crate.
pub(super) fn is_ours(address: *mut c_void) -> bool {
    let base = system::base(address);
    base.is_some() && base == system::base(is_ours as *mut c_void)
}
