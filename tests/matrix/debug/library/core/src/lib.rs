//! A user's file whose path ends as one of Rust's own does.

use crate::debug::*;

pub unsafe fn a_place_may_be_in_any_folder(_: &Session) {
    listen();
    seen(clFinish(std::ptr::null_mut())).is_failure("clFinish", &[]);
}
