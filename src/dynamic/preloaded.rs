//! OpenCL functions that the process has already, as from `LD_PRELOAD`. A linked program would call
//! them, so one that loads does too.

use super::system::Handle;
use core::mem::ManuallyDrop;

/// Where the dynamic linker finds those functions. It is no library, and so is never closed.
pub(super) type Scope = ManuallyDrop<Handle>;

/// `None` unless there is a core function. A tracer may have just one.
#[cfg(target_os = "linux")]
pub(super) fn find() -> Option<Scope> {
    use super::{library::is_ours, names, system};
    use core::ffi::{c_void, CStr};

    let has = |handle: &Handle, wanted: fn(*mut c_void) -> bool| {
        names().any(|name| handle.export(name).is_some_and(wanted))
    };
    if system::is_static() {
        return None;
    }
    // Not RTLD_DEFAULT, which for a plugin would add the plugin's own dependencies.
    // SAFETY: without a name, nothing is opened.
    let global = Scope::new(unsafe { Handle::dlopen(None, 0) }?);
    if !has(&global, |_| true) {
        return None;
    }
    // The library that holds this crate. A program has none, but is first in the global scope.
    let name = system::holder(find as *mut c_void).map(|holder| holder.dli_fname);
    let ours = name.filter(|name| !name.is_null()).and_then(|name| {
        // SAFETY: the name lasts while we are loaded, and RTLD_NOLOAD runs no code.
        unsafe { Handle::dlopen(Some(CStr::from_ptr(name)), libc::RTLD_NOLOAD) }
    });
    if !has(ours.as_ref().unwrap_or(&global), is_ours) {
        return Some(global);
    }
    // We export core functions too, and whatever is ahead of us may forward to them.
    Some(Scope::new(Handle(libc::RTLD_NEXT))).filter(|next| has(next, |_| true))
}

/// Only Linux's preloading is followed.
#[cfg(not(target_os = "linux"))]
pub(super) fn find() -> Option<Scope> {
    None
}
