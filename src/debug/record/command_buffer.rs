//! A command buffer.

use super::{Binding, Object, TrackedCommand};
use crate::debug::{order::Id, reports::Place};
use alloc::{sync::Arc, vec::Vec};
use std::sync::{Mutex, OnceLock};

#[derive(Default)]
pub(crate) struct CommandBuffer {
    pub finalized: OnceLock<Place>,
    pub last_replay: Mutex<Option<Place>>,
    /// Unless it has several, or one that is not in the record.
    pub queue: Option<Arc<Object>>,
    /// Nothing once they may have been changed unseen.
    pub commands: Mutex<Option<Vec<Recorded>>>,
    /// The buffers of each of its commands. Nothing once they may have been changed unseen.
    pub buffer_uses: Mutex<Option<Vec<BufferUse>>>,
    /// The last node of each replay that is not known to have ended.
    pub ends: Mutex<Vec<Id>>,
}

#[derive(Clone)]
pub(crate) struct Recorded {
    pub tracked: TrackedCommand,
    pub is_barrier: bool,
    /// Sync points.
    pub waits: Vec<u32>,
    pub sync_point: Option<u32>,
}

/// The memory objects that a command uses, and its kernel if it is a launch.
#[derive(Clone)]
pub(crate) struct BufferUse {
    pub kernel: Option<Arc<Object>>,
    pub buffers: Vec<Binding>,
}
