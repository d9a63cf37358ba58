//! Libraries and the process, on Windows.

use super::visibility::Visibility;
use core::ffi::{c_void, CStr};
use libloading::os::windows::*;
use std::path::{absolute, Path};
use std::{error::Error, ffi::OsStr, format, string::String, string::ToString};

/// An open library, which dropping closes.
pub(super) struct Handle(Library);

impl Handle {
    /// # Safety
    /// Opening a library runs its code.
    pub(super) unsafe fn open(name: &OsStr, _: Visibility) -> Result<Self, String> {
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
        let opened = unsafe { Library::load_with_flags(path, flags) };
        opened.map(Self).map_err(|error| match error.source() {
            Some(cause) => format!("{error}: {cause}"),
            None => error.to_string(),
        })
    }

    pub(super) fn export(&self, name: &CStr) -> Option<*mut c_void> {
        // SAFETY: the symbol is read as a plain address.
        Some(*unsafe { self.0.get::<*mut c_void>(name.to_bytes_with_nul()) }.ok()?)
    }
}

/// Where the program or library that holds `address` starts.
pub(super) fn base(address: *mut c_void) -> Option<*mut c_void> {
    #[link(name = "kernel32")]
    extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const u16, module: *mut *mut c_void) -> i32;
    }
    const UNCHANGED_REFCOUNT: u32 = 2;
    const FROM_ADDRESS: u32 = 4;
    let (flags, mut module) = (FROM_ADDRESS | UNCHANGED_REFCOUNT, core::ptr::null_mut());
    // SAFETY: with these flags the address is only compared.
    (unsafe { GetModuleHandleExW(flags, address.cast(), &mut module) } != 0).then_some(module)
}

/// Each DLL brings its own C library, so the program's does not matter.
pub(super) fn is_static() -> bool {
    false
}

/// Windows has no set-user-ID programs.
pub(super) fn is_privileged() -> bool {
    false
}
