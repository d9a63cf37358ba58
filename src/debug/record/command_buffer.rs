//! A command buffer.

use super::{Object, TrackedCommand};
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
    /// The end of its last replay.
    pub end: Mutex<Option<Id>>,
}

#[derive(Clone)]
pub(crate) struct Recorded {
    pub tracked: TrackedCommand,
    pub is_barrier: bool,
    /// Sync points.
    pub waits: Vec<u32>,
    pub sync_point: Option<u32>,
}
