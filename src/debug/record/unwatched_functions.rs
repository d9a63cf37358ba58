//! Functions that the program calls through addresses of its own, and so behind the mode.

use super::BlindSpot;
use crate::debug::functions::guess::{bit, Guess};
use crate::debug::functions::Class;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A bit for each class.
static HIDDEN: AtomicU32 = AtomicU32::new(0);

/// The program now has the address of this function.
pub(crate) fn note(function: &str) {
    if let classes @ 1.. = Guess::of(function).classes {
        HIDDEN.fetch_or(classes, Relaxed);
        BlindSpot::LookedUpFunction.count();
    }
}

/// Whether the program may make or change objects of this class unseen.
pub(crate) fn may_hide(class: Class) -> bool {
    HIDDEN.load(Relaxed) & bit(class) != 0
}

/// Whether the program may enqueue or set arguments unseen.
pub(crate) fn may_hide_commands() -> bool {
    may_hide(Class::Event) || may_hide(Class::Kernel)
}
