//! Standard error, without Rust's lock, which another thread may hold for good.

use core::fmt::Arguments;
use std::io::{Cursor, Write};

/// A text up to this size takes no memory, which may have run out or be locked by this very thread.
const SHORT: usize = 2048;

/// Writes the text at once. A failure is ignored, as where nobody listens.
pub(crate) fn write(text: Arguments<'_>) {
    let mut short = Cursor::new([0; SHORT]);
    _ = match short.write_fmt(text) {
        Ok(()) => stream().write_all(&short.get_ref()[..short.position() as usize]),
        Err(_) => stream().write_all(alloc::fmt::format(text).as_bytes()),
    };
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
