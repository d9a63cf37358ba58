//! Events and semaphores: what a wait for one of them is a wait for.

use super::Object;
use crate::debug::order::Id;
use alloc::sync::Arc;
use std::sync::Mutex;

pub(crate) struct Event {
    pub state: Mutex<EventState>,
    /// Its command's, which a wait flushes.
    pub queue: Option<Arc<Object>>,
}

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
