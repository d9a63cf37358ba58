//! A command, as the checks of order keep it.

use super::{Object, Queue};
use crate::debug::order::{self, Space};
use crate::debug::reports::Place;
use alloc::{sync::Arc, vec::Vec};

/// The space of all memory that is no object's and no allocation's.
pub(crate) const HOST: Space = 0;

pub(crate) type TrackedCommand = order::CommandNode<CommandInfo, AccessTarget>;
/// In [`HOST`] and in an allocation, its region has addresses.
pub(crate) type Access = order::Access<AccessTarget>;

#[derive(Clone)]
pub(crate) struct CommandInfo {
    pub function: &'static str,
    /// Nothing where a stack would be taken in vain.
    pub place: Option<Place>,
    pub command_type: CommandType,
    pub queue: Option<Arc<Object>>,
    /// Where its command buffer was enqueued.
    pub replay: Option<Arc<Place>>,
    pub blocks: bool,
}

#[derive(Clone)]
pub(crate) enum CommandType {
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
    UserEvent(usize),
}

/// What an access is to.
#[derive(Clone)]
pub(crate) struct AccessTarget {
    /// Nothing for the host's memory.
    pub object: Option<Arc<Object>>,
    /// Its index among a kernel's arguments.
    pub argument: Option<u32>,
    /// Whether its allocation is being freed, and the address may be the host's own memory by now.
    pub may_be_reused: bool,
}

impl CommandInfo {
    pub(crate) fn new(
        function: &'static str,
        place: Option<Place>,
        command_type: CommandType,
    ) -> Self {
        Self { function, place, command_type, queue: None, replay: None, blocks: false }
    }

    pub(crate) fn is_in_a_lone_queue(&self) -> bool {
        self.queue.as_ref().and_then(|it| it.queue()).is_some_and(Queue::is_alone)
    }

    /// Whether a kernel in its queue may follow a pointer to any of the host's memory.
    pub(crate) fn has_system_memory(&self) -> bool {
        self.queue.as_ref().and_then(|it| it.queue()).is_some_and(|it| it.has_system_memory)
    }

    /// A command that accesses no memory.
    pub(crate) fn without_accesses(self) -> TrackedCommand {
        TrackedCommand { info: self, accesses: Vec::new() }
    }
}
