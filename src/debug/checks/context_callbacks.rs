//! Keeps the errors of the mode's own questions from a context's callback.

use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{Action, P};
use crate::debug::system::thread;
use core::ffi::{c_char, c_void};
use std::sync::OnceLock;

type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);

/// Drivers lose or swap the program's data, so each of its functions has a wrapper of its own. A
/// program with more functions than these has the others unwrapped.
const WRAPPERS: [Notify; 8] = [
    notify::<0>,
    notify::<1>,
    notify::<2>,
    notify::<3>,
    notify::<4>,
    notify::<5>,
    notify::<6>,
    notify::<7>,
];
static WRAPPED: [OnceLock<u64>; WRAPPERS.len()] = [const { OnceLock::new() }; WRAPPERS.len()];

/// A call that makes a context, and the program's callback for it.
pub(super) struct ContextCallback(u64);

impl ContextCallback {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        let Action::MakesContext = call.function.action else { return None };
        call.word(P::pfn_notify).filter(|&callback| callback != 0).map(Self)
    }

    pub(super) fn intercept_arguments(&self, call: &Call<'_>) {
        if let Some(at) = WRAPPED.iter().position(|it| *it.get_or_init(|| self.0) == self.0) {
            call.replace([P::pfn_notify], [WRAPPERS[at] as usize as u64]);
        }
    }

    pub(super) fn intercept_outcome(&self, call: &Call<'_>, _: &Outcome) {
        call.replace([P::pfn_notify], [self.0]);
    }
}

unsafe extern "system" fn notify<const AT: usize>(
    text: *const c_char,
    bytes: *const c_void,
    size: usize,
    data: *mut c_void,
) {
    if let Some(&callback) = WRAPPED[AT].get().filter(|_| !thread::is_busy()) {
        // SAFETY: the program has given a function of this type, and answers for its data.
        unsafe {
            core::mem::transmute::<usize, Notify>(callback as usize)(text, bytes, size, data)
        };
    }
}
