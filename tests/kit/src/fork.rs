//! Work in a copy of this process.

use std::os::unix::process::ExitStatusExt;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::process::ExitStatus;

/// The signal that ends a copy of this process in `work`. A panic that unwinds gives none.
pub fn fatal_signal<T>(work: impl FnOnce() -> T) -> Option<i32> {
    unsafe {
        let (child, mut status) = (libc::fork(), 0);
        if child == 0 {
            _ = catch_unwind(AssertUnwindSafe(work));
            libc::_exit(0);
        }
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        ExitStatus::from_raw(status).signal()
    }
}
