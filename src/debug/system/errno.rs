//! The mode's own code leaves `errno` as the program or the driver has set it.

use core::cell::Cell;

std::thread_local!(static SAVED: Cell<i32> = const { Cell::new(0) });

#[inline]
pub(super) fn save() {
    if let Some(errno) = location() {
        // SAFETY: it is this thread's.
        _ = SAVED.try_with(|saved| saved.set(unsafe { *errno }));
    }
}

#[inline]
pub(super) fn restore() {
    if let Some(errno) = location() {
        // SAFETY: it is this thread's.
        _ = SAVED.try_with(|saved| unsafe { *errno = saved.get() });
    }
}

#[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple", windows))]
fn location() -> Option<*mut i32> {
    unsafe extern "C" {
        #[cfg_attr(target_os = "linux", link_name = "__errno_location")]
        #[cfg_attr(target_os = "android", link_name = "__errno")]
        #[cfg_attr(target_vendor = "apple", link_name = "__error")]
        #[cfg_attr(windows, link_name = "_errno")]
        safe fn errno_location() -> *mut i32;
    }
    Some(errno_location())
}

#[cfg(not(any(target_os = "linux", target_os = "android", target_vendor = "apple", windows)))]
fn location() -> Option<*mut i32> {
    None
}
