//! What differs between systems: where the library lives, and how it is opened.

use core::ffi::c_void;
use core::mem::ManuallyDrop;
use std::error::Error;
use std::{ffi::OsStr, format, string::String, string::ToString};

/// The names to try, in order.
pub(super) const CANDIDATES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_os = "macos") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(all(target_os = "android", target_pointer_width = "64")) {
    android!("/system/vendor/lib64/")
} else if cfg!(target_os = "android") {
    android!("/system/vendor/lib/")
} else {
    // The plain name comes only with a development package.
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// Each of Android's names alone, and then in the vendor's folder.
macro_rules! android {
    ($folder:literal) => {
        android!($folder: "libOpenCL.so", "libGLES_mali.so", "libmali.so", "libPVROCL.so")
    };
    ($folder:literal: $($name:literal),*) => {
        &[$($name,)* $(concat!($folder, $name)),*]
    };
}
use android;

/// An open library. It is never closed: drivers leave threads and exit handlers behind.
pub(super) struct Library(ManuallyDrop<libloading::Library>);

impl Library {
    /// # Safety
    /// Opening a library runs its code.
    pub(super) unsafe fn open(name: &OsStr) -> Result<Self, String> {
        // To dlopen, the empty name means the program itself.
        if name.is_empty() {
            return Err("the path is empty".into());
        }
        // SAFETY: the caller's promise.
        match unsafe { open(name) } {
            Ok(library) => Ok(Self(ManuallyDrop::new(library))),
            Err(error) => Err(match error.source() {
                Some(cause) => format!("{error}: {cause}"),
                None => error.to_string(),
            }),
        }
    }

    /// The address of the export `name`, which ends in a zero.
    pub(super) fn address(&self, name: &str) -> Option<*mut c_void> {
        // SAFETY: the symbol is read as a plain address.
        let address = *unsafe { self.0.get::<*mut c_void>(name.as_bytes()) }.ok()?;
        (!address.is_null()).then_some(address)
    }
}

/// # Safety
/// Opening a library runs its code.
#[cfg(unix)]
unsafe fn open(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL};
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(name), RTLD_LAZY | RTLD_LOCAL) }.map(Into::into)
}

/// # Safety
/// Opening a library runs its code.
#[cfg(windows)]
unsafe fn open(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::windows::*;
    use std::path::{absolute, Path};
    // Never the current folder, where anyone may have left a DLL.
    let trusted = LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_APPLICATION_DIR;
    let (path, flags) = match absolute(name) {
        // These flags need a full path. A library may keep its dependencies beside it.
        Ok(path) if Path::new(name).file_name() != Some(name) => {
            (path, trusted | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)
        }
        _ => (name.into(), trusted),
    };
    // SAFETY: the caller's promise.
    unsafe { Library::load_with_flags(path, flags) }.map(Into::into)
}

/// Whether the process has more rights than whoever set its environment.
pub(super) fn is_privileged() -> bool {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    // SAFETY: this only reads the process's auxiliary vector.
    return unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    #[cfg(all(unix, not(any(target_os = "linux", target_os = "android"))))]
    // SAFETY: these only read the process's IDs.
    return unsafe { libc::getuid() != libc::geteuid() || libc::getgid() != libc::getegid() };
    #[cfg(not(unix))]
    return false;
}
