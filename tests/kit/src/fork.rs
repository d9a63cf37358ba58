//! Work in a copy of this process.

use std::os::unix::process::ExitStatusExt;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::process::ExitStatus;

/// How a copy of this process ends that does `work`. After a panic that unwinds, its code is 101.
pub fn forked<T>(work: impl FnOnce() -> T) -> ExitStatus {
    unsafe {
        let (child, mut status) = (libc::fork(), 0);
        if child == 0 {
            libc::_exit(catch_unwind(AssertUnwindSafe(work)).map_or(101, |_| 0));
        }
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        ExitStatus::from_raw(status)
    }
}
