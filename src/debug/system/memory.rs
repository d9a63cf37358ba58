//! Looks at the process's memory in ways that cannot crash.

use alloc::vec::Vec;
use core::hint::black_box;

/// Whether so many bytes can be allocated. Rust aborts where an allocation fails.
pub(crate) fn has_room(bytes: usize) -> bool {
    black_box(Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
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
