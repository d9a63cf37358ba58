//! The call that each thread is passing on to the driver, for a host that sits below the mode.

use super::Call;
use crate::debug::{reports::Place, system::thread};
use core::{cell::Cell, ptr::null};

std::thread_local!(static CURRENT: Cell<*const Call<'static>> = const { Cell::new(null()) });

/// Passes the call on, and gives its result.
#[inline]
pub(in crate::debug) fn pass_on(call: &Call<'_>) -> u64 {
    let outer = CURRENT.try_with(|it| it.replace(core::ptr::from_ref(call).cast()));
    let result = match thread::is_observed() && call.is_own_question() {
        // The command's layer is not to take it for the program's. No driver calls back from a query.
        true => (call.pass)(call.words),
        false => thread::call_out(|| (call.pass)(call.words)),
    };
    _ = CURRENT.try_with(|it| it.set(outer.unwrap_or(null())));
    result.unwrap_or(0)
}

pub(in crate::debug) fn place() -> Option<Place> {
    let _guard = thread::enter()?;
    // SAFETY: `pass_on` has not returned, so the call is still on this thread's stack.
    let call = unsafe { CURRENT.try_with(Cell::get).ok()?.as_ref() }?;
    Some(call.place().clone())
}
