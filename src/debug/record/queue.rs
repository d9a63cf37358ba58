//! A command queue.

use crate::debug::order::QueueKey;
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(crate) struct Queue {
    pub queue_key: QueueKey,
    /// Whether its device takes the host's own memory where others need an allocation.
    pub has_system_memory: bool,
    /// Whether its way of ordering may have changed since it was made.
    pub has_changed_order: AtomicBool,
    /// Whether its context has had another queue at the same time.
    pub has_sibling: AtomicBool,
    /// Its commands below this number were flushed.
    pub flushed: AtomicU64,
    /// How many commands it has had.
    pub commands: AtomicUsize,
}

impl Queue {
    pub(crate) fn new(is_in_order: bool, has_system_memory: bool) -> Self {
        Self {
            queue_key: new_queue_key(is_in_order),
            has_system_memory,
            has_changed_order: false.into(),
            has_sibling: false.into(),
            flushed: 0.into(),
            commands: 0.into(),
        }
    }

    /// Whether it is in order and its context's only queue, so that no two commands race in it.
    pub(crate) fn is_alone(&self) -> bool {
        self.queue_key.is_in_order && !self.has_sibling.load(Relaxed)
    }
}

pub(crate) fn new_queue_key(is_in_order: bool) -> QueueKey {
    static QUEUE_KEYS: AtomicUsize = AtomicUsize::new(0);
    QueueKey { number: QUEUE_KEYS.fetch_add(1, Relaxed), is_in_order }
}
