//! Events and semaphores: what a wait for one of them is a wait for.

use crate::debug::order::Id;
use std::sync::Mutex;

pub(crate) type Event = Mutex<Stage>;

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Command(Id),
    /// A user event that nobody has set. It has a gate once something waits for it.
    Open {
        thread: usize,
        gate: Option<Id>,
    },
    Set,
    /// It has failed, or what it stands for is not known.
    Unseen,
}

pub(crate) type Semaphore = Mutex<Signal>;

#[derive(Clone, Copy)]
pub(crate) enum Signal {
    Nothing,
    By(Id),
    /// Another API has it too, or a wait has come before its signal.
    Unseen,
}
