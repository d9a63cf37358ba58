//! Looks at the process's memory in ways that cannot crash.

use alloc::vec::Vec;
use core::{hint::black_box, ops::Range};
use std::alloc::{GlobalAlloc, Layout, System};

/// Whether so many bytes can be allocated. Rust aborts where an allocation fails.
pub(crate) fn has_room(bytes: usize) -> bool {
    black_box(Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

/// Whether the system has so many bytes to give. The program's own allocator, which may count, is not asked.
pub(crate) fn system_has_room(bytes: usize) -> bool {
    let Ok(layout) = Layout::array::<u8>(bytes.max(1)) else { return false };
    // SAFETY: the block is not empty, and is freed as it was allocated.
    unsafe {
        let block = black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
        !block.is_null()
    }
}

/// Whether it is sure that the process has no memory at `address`.
#[cfg(unix)]
pub(crate) fn is_unmapped(address: usize) -> bool {
    // SAFETY: neither call reads or changes memory.
    let status = unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::msync((address - address % page) as _, 1, libc::MS_ASYNC)
    };
    status != 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
}

#[cfg(not(unix))]
pub(crate) fn is_unmapped(_: usize) -> bool {
    false
}

/// The bytes of all the pieces, unless one of them cannot be read.
#[cfg(target_os = "linux")]
pub(crate) fn copy(pieces: &[Range<usize>]) -> Option<Vec<u8>> {
    let part = |start, iov_len| libc::iovec { iov_base: start as _, iov_len };
    let from = Vec::from_iter(pieces.iter().map(|it| part(it.start, it.len())));
    let mut bytes = alloc::vec![0; pieces.iter().map(Range::len).sum()];
    let to = part(bytes.as_mut_ptr() as usize, bytes.len());
    // SAFETY: it writes only to `bytes`, and the system tests what it reads.
    let count = unsafe {
        libc::process_vm_readv(libc::getpid(), &to, 1, from.as_ptr(), from.len() as _, 0)
    };
    (count as usize == bytes.len()).then_some(bytes)
}

#[cfg(windows)]
pub(crate) fn copy(pieces: &[Range<usize>]) -> Option<Vec<u8>> {
    const THIS_PROCESS: isize = -1;
    unsafe extern "system" {
        fn ReadProcessMemory(
            process: isize,
            from: usize,
            to: *mut u8,
            size: usize,
            _: usize,
        ) -> i32;
    }
    let piece = |piece: &Range<usize>| {
        let mut bytes = alloc::vec![0; piece.len()];
        // SAFETY: it writes only to `bytes`, and the system tests what it reads.
        let is_read = unsafe {
            ReadProcessMemory(THIS_PROCESS, piece.start, bytes.as_mut_ptr(), bytes.len(), 0)
        };
        (is_read != 0).then_some(bytes)
    };
    Some(pieces.iter().map(piece).collect::<Option<Vec<_>>>()?.concat())
}

#[cfg(not(any(target_os = "linux", windows)))]
pub(crate) fn copy(_: &[Range<usize>]) -> Option<Vec<u8>> {
    None
}
