//! A command, as the checks of order keep it.

use super::{Object, Queue};
use crate::debug::order::{self, Space};
use crate::debug::reports::Place;
use alloc::{sync::Arc, vec::Vec};

/// The space of all memory that is no object's and no allocation's.
pub(crate) const HOST: Space = 0;

pub(crate) type Work = order::Command<Note, Subject>;
/// In [`HOST`] and in an allocation, its region has addresses.
pub(crate) type Access = order::Access<Subject>;

#[derive(Clone)]
pub(crate) struct Note {
    pub function: &'static str,
    /// Nothing where a stack would be taken in vain.
    pub place: Option<Place>,
    pub task: Task,
    pub queue: Option<Arc<Object>>,
    /// Where its command buffer was enqueued.
    pub replay: Option<Arc<Place>>,
    pub blocks: bool,
}

#[derive(Clone)]
pub(crate) enum Task {
    Plain,
    Launch {
        kernel: Arc<Object>,
        /// Whether it may follow pointers to anywhere.
        is_indirect: bool,
    },
    Map,
    Unmap,
    Free,
    /// It stands for a user event that this thread has made.
    Gate(usize),
}

/// What an access is to.
#[derive(Clone)]
pub(crate) struct Subject {
    /// Nothing for the host's memory.
    pub object: Option<Arc<Object>>,
    /// Its index among a kernel's arguments.
    pub argument: Option<u32>,
}

impl Note {
    pub(crate) fn new(function: &'static str, place: Option<Place>, task: Task) -> Self {
        Self { function, place, task, queue: None, replay: None, blocks: false }
    }

    pub(crate) fn is_in_a_lone_queue(&self) -> bool {
        self.queue.as_ref().and_then(|it| it.queue()).is_some_and(Queue::is_alone)
    }

    /// The work of a command that touches nothing.
    pub(crate) fn alone(self) -> Work {
        Work { note: self, accesses: Vec::new() }
    }
}
