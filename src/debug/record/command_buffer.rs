//! A command buffer.

use crate::debug::reports::Place;
use std::sync::{Mutex, OnceLock};

#[derive(Default)]
pub(crate) struct CommandBuffer {
    pub finalized: OnceLock<Place>,
    pub last_replay: Mutex<Option<Place>>,
}
