//! Whether a thread may be inside a driver's callback, where nothing may be built.

use super::Check;
use crate::debug::call::Call;
use crate::debug::functions::{command::Kind, Action, P};
use crate::debug::system::thread;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether the program has given a driver a function that may run on a thread of the driver's.
static HAS_ANY: AtomicBool = AtomicBool::new(false);

pub(super) struct Callbacks;

impl Check for Callbacks {
    fn validate(call: &Call<'_>) -> Option<Self> {
        let gives_one = match call.function.action {
            Action::CallsBackAtStatus | Action::CallsBackAtRelease => true,
            Action::Builds | Action::Compiles | Action::Links => call.is_set(P::pfn_notify),
            Action::Command(command) => match command.kind {
                Kind::Free(_, callback, _) => call.is_set(callback),
                Kind::Unseen => call.is_set(P::user_func),
                _ => false,
            },
            _ => false,
        };
        if gives_one {
            HAS_ANY.store(true, Relaxed);
        }
        None
    }
}

/// `builder` is a thread that has built a program, and so is none of a driver's.
pub(super) fn may_be_in_one(call: &Call<'_>, builder: usize) -> bool {
    call.is_nested || HAS_ANY.load(Relaxed) && thread::number() != builder
}
