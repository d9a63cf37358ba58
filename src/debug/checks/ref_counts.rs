//! Counts retains and releases.

use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{Role, P};
use crate::debug::record::{Object, Release, RECORD};
use alloc::{sync::Arc, vec::Vec};

/// The objects whose release was counted.
pub(super) struct RefCounts(Vec<Arc<Object>>);

impl RefCounts {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        let counts =
            |role| matches!(role, Role::Retained(_) | Role::Released(_) | Role::FreedList(_));
        call.handles.iter().any(|handle| counts(handle.role)).then(|| Self(Vec::new()))
    }

    /// After the driver's call, another thread may have a new object at the same address.
    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        for handle in call.live() {
            let is_pending = match handle.role {
                Role::Released(_) => call.frees_after_use(),
                // Otherwise the callback frees them.
                Role::FreedList(_) if !call.is_set(P::pfn_free_func) => true,
                _ => continue,
            };
            if handle.object.release(|| Release { place: call.place().clone(), is_pending }) {
                self.0.push(handle.object.clone());
            }
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        if outcome.status.is_err() {
            return self.0.iter().for_each(|object| object.retain());
        }
        if call.frees_after_use() {
            self.0.iter().for_each(|allocation| allocation.mark_destroyed());
        }
        self.0
            .drain(..)
            .filter(|object| !object.is_live())
            .for_each(|it| RECORD.remember_released(it));
        // A released object stays released.
        for handle in call.live().filter(|handle| matches!(handle.role, Role::Retained(_))) {
            handle.object.retain();
        }
    }
}
