//! A command queue.

use crate::debug::order::Lane;
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(crate) struct Queue {
    pub lane: Lane,
    /// Whether its way of ordering may have changed since it was made.
    pub is_unseen: AtomicBool,
    /// Whether its context has had another queue at the same time.
    pub has_company: AtomicBool,
    /// Its commands below this number were flushed.
    pub flushed: AtomicU64,
    /// How many commands it has had.
    pub commands: AtomicUsize,
}

impl Queue {
    pub(crate) fn new(is_in_order: bool) -> Self {
        Self {
            lane: new_lane(is_in_order),
            is_unseen: false.into(),
            has_company: false.into(),
            flushed: 0.into(),
            commands: 0.into(),
        }
    }

    /// Whether it is in order and its context's only queue, so that no two commands race in it.
    pub(crate) fn is_alone(&self) -> bool {
        self.lane.is_in_order && !self.has_company.load(Relaxed)
    }
}

pub(crate) fn new_lane(is_in_order: bool) -> Lane {
    static LANES: AtomicUsize = AtomicUsize::new(0);
    Lane { number: LANES.fetch_add(1, Relaxed), is_in_order }
}
