//! Standard error, without Rust's lock, which another thread may hold for good.

use core::fmt::Arguments;
use std::io::{Cursor, Write};

/// A text up to this size takes no memory, which may have run out or be locked by this very thread.
const SHORT: usize = 2048;

/// Writes the text at once. A failure is ignored, as where nobody listens.
pub(crate) fn write(text: Arguments<'_>) {
    let mut short = Cursor::new([0; SHORT]);
    match short.write_fmt(text) {
        Ok(()) => write_bytes(&short.get_ref()[..short.position() as usize]),
        Err(_) => write_bytes(alloc::fmt::format(text).as_bytes()),
    }
}

#[cfg(unix)]
use unix::write_bytes;
#[cfg(unix)]
pub(crate) use unix::{close, open};

/// A program may close descriptor 2, and its next file then gets that number. So the mode keeps a
/// duplicate, as valgrind does.
#[cfg(unix)]
mod unix {
    use core::mem::{zeroed, ManuallyDrop};
    use core::ptr::null_mut;
    use std::os::fd::{FromRawFd, RawFd};
    use std::{fs::File, io::Write, os::unix::fs::MetadataExt, sync::OnceLock};

    /// Above those that most programs get, so that theirs keep their numbers.
    const LOWEST: RawFd = 512;

    struct Stream {
        duplicate: RawFd,
        /// The device and the inode.
        identity: (u64, u64),
    }

    static STREAM: OnceLock<Option<Stream>> = OnceLock::new();

    fn stream() -> Option<&'static Stream> {
        STREAM.get_or_init(find).as_ref()
    }

    fn find() -> Option<Stream> {
        // SAFETY: neither request changes a descriptor of the program's.
        let ask =
            |request, number: RawFd| unsafe { libc::fcntl(libc::STDERR_FILENO, request, number) };
        // One that would be closed by `exec` was not inherited, and is a file of the program's.
        let identity = identity(libc::STDERR_FILENO).filter(|_| ask(libc::F_GETFD, 0) == 0)?;
        let duplicate = [LOWEST, 3]
            .into_iter()
            .map(|lowest| ask(libc::F_DUPFD_CLOEXEC, lowest))
            .find(|&it| it >= 0);
        Some(Stream { duplicate: duplicate.unwrap_or(libc::STDERR_FILENO), identity })
    }

    fn borrow(descriptor: RawFd) -> ManuallyDrop<File> {
        // SAFETY: it is never closed, and one that is not open only gives errors.
        ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) })
    }

    fn identity(descriptor: RawFd) -> Option<(u64, u64)> {
        borrow(descriptor).metadata().ok().map(|it| (it.dev(), it.ino()))
    }

    pub(crate) fn open() {
        stream();
    }

    /// For a library that is being unloaded, or a forked child. Descriptor 2 then serves while it is the same.
    pub(crate) fn close() {
        if let Some(&Stream { duplicate, identity: own }) = stream() {
            if duplicate != libc::STDERR_FILENO && identity(duplicate) == Some(own) {
                // SAFETY: it is the mode's own.
                unsafe { libc::close(duplicate) };
            }
        }
    }

    pub(super) fn write_bytes(bytes: &[u8]) {
        let Some(stream) = stream() else { return };
        // The program may have closed the duplicate too, with all its other descriptors.
        let is_the_same = |&it: &RawFd| identity(it) == Some(stream.identity);
        if let Some(descriptor) =
            [stream.duplicate, libc::STDERR_FILENO].into_iter().find(is_the_same)
        {
            without_sigpipe(|| _ = borrow(descriptor).write_all(bytes));
        }
    }

    /// A write to a broken pipe must not end the program.
    fn without_sigpipe(write: impl FnOnce()) {
        // SAFETY: each set is valid, and the thread's mask is put back.
        unsafe {
            let is_pending = || {
                let mut pending = zeroed();
                libc::sigpending(&mut pending) == 0
                    && libc::sigismember(&pending, libc::SIGPIPE) == 1
            };
            let (mut pipe, mut before) = (zeroed(), zeroed());
            libc::sigemptyset(&mut pipe);
            libc::sigaddset(&mut pipe, libc::SIGPIPE);
            libc::pthread_sigmask(libc::SIG_BLOCK, &pipe, &mut before);
            let was_pending = is_pending();
            write();
            if !was_pending && is_pending() {
                libc::sigwait(&pipe, &mut 0);
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, null_mut());
        }
    }
}

#[cfg(windows)]
fn write_bytes(bytes: &[u8]) {
    use std::os::windows::io::{AsRawHandle, FromRawHandle};
    let handle = std::io::stderr().as_raw_handle();
    // SAFETY: it is only written to, and never closed.
    _ = core::mem::ManuallyDrop::new(unsafe { std::fs::File::from_raw_handle(handle) })
        .write_all(bytes);
}

#[cfg(not(any(unix, windows)))]
fn write_bytes(bytes: &[u8]) {
    _ = std::io::stderr().write_all(bytes);
}
