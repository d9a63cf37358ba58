//! Libraries and the process, on Unix.

use super::visibility::Visibility;
use core::ffi::{c_int, c_void, CStr};
use std::ffi::{CString, OsStr};
use std::{os::unix::ffi::OsStrExt, string::String};

/// What `dlsym` searches: an open library, which dropping closes, or one of the linker's scopes.
pub(super) struct Handle(pub(super) *mut c_void);

// SAFETY: the dynamic linker's functions are thread-safe.
unsafe impl Send for Handle {}
// SAFETY: the same.
unsafe impl Sync for Handle {}

impl Handle {
    /// # Safety
    /// Opening a library runs its code.
    pub(super) unsafe fn open(name: &OsStr, visibility: Visibility) -> Result<Self, String> {
        let name = CString::new(name.as_bytes()).map_err(|_| "the path holds a zero byte")?;
        let flag = match visibility {
            Visibility::Private => libc::RTLD_LOCAL,
            Visibility::Global => libc::RTLD_GLOBAL,
        };
        // SAFETY: the caller's promise.
        unsafe { Self::dlopen(Some(&name), flag) }.ok_or_else(last_error)
    }

    /// Without a name, this gives the global scope.
    ///
    /// # Safety
    /// Opening a library runs its code.
    pub(super) unsafe fn dlopen(name: Option<&CStr>, flag: c_int) -> Option<Self> {
        let name = name.map_or(core::ptr::null(), CStr::as_ptr);
        // SAFETY: the caller's promise.
        let handle = unsafe { libc::dlopen(name, libc::RTLD_LAZY | flag) };
        (!handle.is_null()).then(|| Self(handle))
    }

    pub(super) fn export(&self, name: &CStr) -> Option<*mut c_void> {
        // SAFETY: the handle is open, and the symbol is read as a plain address.
        let address = unsafe { libc::dlsym(self.0, name.as_ptr()) };
        if address.is_null() {
            // Or the program's next `dlerror` would report our miss.
            // SAFETY: the message is this thread's, and is not read.
            unsafe { libc::dlerror() };
            return None;
        }
        Some(address)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: a handle is dropped only before any function from it is in use.
        unsafe { libc::dlclose(self.0) };
    }
}

/// Why this thread's last `dlopen` failed.
fn last_error() -> String {
    // SAFETY: the message is null or a string, which lasts until this thread's next such call.
    unsafe {
        let message = libc::dlerror();
        let message = if message.is_null() { c"dlopen failed" } else { CStr::from_ptr(message) };
        message.to_string_lossy().into()
    }
}

/// The program or library that holds `address`.
pub(super) fn holder(address: *mut c_void) -> Option<libc::Dl_info> {
    // SAFETY: the struct holds only pointers, and dladdr only compares the address.
    unsafe {
        let mut holder = core::mem::zeroed();
        (libc::dladdr(address, &mut holder) != 0).then_some(holder)
    }
}

/// Where the program or library that holds `address` starts.
pub(super) fn base(address: *mut c_void) -> Option<*mut c_void> {
    holder(address).map(|holder| holder.dli_fbase)
}

/// Whether the program has its own copy of the C library. `cfg!(target_feature)` would tell only
/// how this crate was compiled.
pub(super) fn is_static() -> bool {
    #[cfg(target_os = "linux")]
    // SAFETY: this only looks a name up.
    return unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"malloc".as_ptr()) }.is_null();
    #[cfg(not(target_os = "linux"))]
    return false;
}

/// Whether the process has more rights than whoever set its environment.
pub(super) fn is_privileged() -> bool {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    // SAFETY: this only reads the process's auxiliary vector.
    return unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    // SAFETY: these only read the process's IDs.
    return unsafe { libc::getuid() != libc::geteuid() || libc::getgid() != libc::getegid() };
}
