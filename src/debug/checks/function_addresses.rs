//! Extension functions whose addresses the program asks for.

use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{Action, P};
use crate::debug::record::unwatched_functions;
use crate::headers::cl_platform_id;
use core::ffi::{c_void, CStr};
use std::sync::OnceLock;

/// Gives a function that watches the one at `address`, if the host has one. `platform` may be null.
pub type Substitute =
    unsafe fn(platform: cl_platform_id, name: &CStr, address: *mut c_void) -> Option<*mut c_void>;

/// The host's.
pub(crate) static SUBSTITUTE: OnceLock<Substitute> = OnceLock::new();

pub(super) fn intercept_outcome(call: &Call<'_>, outcome: &mut Outcome) {
    if !matches!(call.function.action, Action::LooksUp) || call.is_own_question() {
        return;
    }
    let (Some(name @ 1..), 1..) = (call.size(P::func_name), outcome.result) else { return };
    // SAFETY: the driver has just found a function of this name.
    let name = unsafe { CStr::from_ptr(name as _) };
    let (platform, address) = (call.size(P::platform).unwrap_or(0), outcome.result as usize);
    // SAFETY: that is the platform's function of that name.
    match SUBSTITUTE.get().and_then(|it| unsafe { it(platform as _, name, address as _) }) {
        Some(watched) => outcome.result = watched as usize as u64,
        None => unwatched_functions::note(&name.to_string_lossy()),
    }
}
