//! Whether a thread may be inside a driver's callback, where nothing may be built.

use crate::debug::call::Call;
use crate::debug::functions::{command::CommandKind, Action, P};
use core::cell::Cell;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether the program has given a driver a function that may run on a thread of the driver's, and
/// that the checks of order do not wrap.
static HAS_ANY: AtomicBool = AtomicBool::new(false);

std::thread_local! {
    /// Whether this thread has made a call that no callback may make, and so is none of a driver's.
    static IS_THE_PROGRAMS: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn record(call: &Call<'_>) {
    let (gives_one, blocks) = match call.function.action {
        Action::Builds | Action::Compiles | Action::Links => {
            (call.is_set(P::pfn_notify), !call.is_set(P::pfn_notify))
        }
        Action::MakesContext | Action::MakesQueue | Action::Finishes | Action::Waits => {
            (false, true)
        }
        Action::Command(command) => match (command.kind, command.blocks) {
            (_, Some(blocking)) => (false, call.is_set(blocking)),
            (CommandKind::Opaque, _) => (call.is_set(P::user_func), false),
            _ => return,
        },
        _ => return,
    };
    if gives_one {
        HAS_ANY.store(true, Relaxed);
    }
    if blocks {
        _ = IS_THE_PROGRAMS.try_with(|it| it.set(true));
    }
}

pub(super) fn may_be_in_one(call: &Call<'_>) -> bool {
    call.is_nested || HAS_ANY.load(Relaxed) && IS_THE_PROGRAMS.try_with(Cell::get) != Ok(true)
}
