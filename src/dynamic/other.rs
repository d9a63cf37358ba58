//! Libraries and the process, on a system that opens no libraries, such as WebAssembly.

use super::visibility::Visibility;
use core::ffi::{c_void, CStr};
use std::{ffi::OsStr, string::String};

/// An open library, of which there is none.
pub(super) enum Handle {}

impl Handle {
    /// # Safety
    /// There is no condition. It is `unsafe` as on the other systems.
    pub(super) unsafe fn open(_: &OsStr, _: Visibility) -> Result<Self, String> {
        Err("this target cannot open libraries".into())
    }

    pub(super) fn export(&self, _: &CStr) -> Option<*mut c_void> {
        match *self {}
    }
}

pub(super) fn base(_: *mut c_void) -> Option<*mut c_void> {
    None
}

pub(super) fn is_static() -> bool {
    false
}

pub(super) fn is_privileged() -> bool {
    false
}
