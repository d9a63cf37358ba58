//! Events and semaphores: what a wait for one of them is a wait for.

use crate::debug::order::Id;
use std::sync::Mutex;

pub(crate) type Event = Mutex<EventState>;

#[derive(Clone, Copy)]
pub(crate) enum EventState {
    Command(Id),
    /// A user event that nobody has set. It has a node in the model once something waits for it.
    Open {
        thread: usize,
        user_event: Option<Id>,
    },
    Set,
    /// It has failed, or what it stands for is not known.
    Unknown,
}

pub(crate) type Semaphore = Mutex<SemaphoreState>;

#[derive(Clone, Copy)]
pub(crate) enum SemaphoreState {
    Unsignaled,
    SignaledBy(Id),
    /// Another API has it too, or a wait has come before its signal.
    Unknown,
}
