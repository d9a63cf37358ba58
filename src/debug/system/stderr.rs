//! Standard error, without Rust's lock, which another thread may hold for good.

use core::fmt::Arguments;
use std::io::Write;

/// A failure is ignored, as where nobody listens. A text in one piece is written at once.
pub(crate) fn write(text: Arguments<'_>) {
    _ = stream().write_fmt(text);
}

#[cfg(unix)]
fn stream() -> core::mem::ManuallyDrop<std::fs::File> {
    use std::os::fd::FromRawFd;
    // SAFETY: it is only written to, and never closed.
    core::mem::ManuallyDrop::new(unsafe { std::fs::File::from_raw_fd(libc::STDERR_FILENO) })
}

#[cfg(windows)]
fn stream() -> core::mem::ManuallyDrop<std::fs::File> {
    use std::os::windows::io::{AsRawHandle, FromRawHandle};
    let handle = std::io::stderr().as_raw_handle();
    // SAFETY: it is only written to, and never closed.
    core::mem::ManuallyDrop::new(unsafe { std::fs::File::from_raw_handle(handle) })
}

#[cfg(not(any(unix, windows)))]
use std::io::stderr as stream;
