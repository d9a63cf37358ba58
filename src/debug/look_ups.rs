//! Functions that the program calls through addresses of its own, and so behind this layer.

use super::function::{Class, ALLOCATION, EVENT, KERNEL};
use super::sync::lock;
use std::sync::Mutex;

/// A word in a function's name, and the class of what it makes or changes. `None` is any class.
const EFFECTS: [(&str, Option<Class>); 6] = [
    ("Enqueue", Some(EVENT)),
    ("Alloc", Some(ALLOCATION)),
    ("SetKernelArg", Some(KERNEL)),
    ("Create", None),
    ("Import", None),
    ("Remap", None),
];

static IS_LOOKED_UP: Mutex<[bool; EFFECTS.len()]> = Mutex::new([false; EFFECTS.len()]);

/// The program now has the address of this function.
pub(super) fn note(function: &str) {
    for (is_looked_up, (word, _)) in lock(&IS_LOOKED_UP).iter_mut().zip(EFFECTS) {
        *is_looked_up |= function.contains(word);
    }
}

/// Whether the program may make or change objects of this class unseen.
pub(super) fn may_hide(class: Class) -> bool {
    let mut effects = lock(&IS_LOOKED_UP).into_iter().zip(EFFECTS);
    effects.any(|(is_looked_up, (_, touched))| is_looked_up && touched.is_none_or(|it| it == class))
}
