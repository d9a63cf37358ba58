//! Races, early frees and open mappings. These checks tell the [`tracker`] what each call does, and
//! that holds it against the model in [`order`](crate::debug::order).

// What calls do to the tracker.
mod accesses;
mod callback_wrappers;
mod command_buffers;
mod early_frees;
mod enqueue;
mod object_lifetimes;
mod waits;

// What is kept beside the model.
mod host_accesses;
mod host_samples;
mod mappings;
mod tracker;

// What is said.
mod hazards;
mod messages;

pub(crate) use early_frees::check_freed;
pub(crate) use tracker::{clear_order, has_host_accesses};
pub(super) use {
    callback_wrappers::CallbackWrapper, enqueue::earlier_unmap, tracker::open_mappings,
};

use crate::debug::call::{Call, Outcome};
use crate::debug::order::Id;
use alloc::vec::Vec;
use {enqueue::Enqueue, hazards::Hazard, object_lifetimes::LifetimeEvent, waits::Wait};

/// What one call does to the tracker. That finds hazards while it records, under its lock, and they
/// are kept here for the phases that judge.
#[derive(Default)]
pub(super) struct Order {
    lifetime: Option<LifetimeEvent>,
    wait: Option<Wait>,
    enqueue: Option<Enqueue>,
    found: Vec<Hazard>,
}

impl Order {
    pub(super) fn select(_: &Call<'_>) -> Option<Self> {
        Some(Self::default())
    }

    /// The command that the call enqueues.
    pub(super) fn command(&self) -> Option<Id> {
        self.enqueue.as_ref().map(|enqueue| enqueue.last)
    }

    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        self.lifetime = LifetimeEvent::record_before(call, &mut self.found);
        self.wait = Wait::record_before(call, &mut self.found);
        self.enqueue = Enqueue::record_before(call, &mut self.found);
    }

    pub(super) fn judge_record(&mut self, call: &Call<'_>) {
        if !self.found.is_empty() {
            self.found.drain(..).for_each(|hazard| hazard.report(Some(call)));
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        if let Some(lifetime) = self.lifetime.take() {
            lifetime.record_after(call, outcome, &mut self.found);
        }
        if let Some(wait) = self.wait.take() {
            wait.record_after(call, outcome, &mut self.found);
        }
        command_buffers::record(call, outcome);
        if let Some(enqueue) = self.enqueue.take() {
            enqueue.record_after(call, outcome, &mut self.found);
        }
    }

    pub(super) fn judge_outcome(&mut self, call: &Call<'_>, _: &Outcome) {
        self.judge_record(call);
    }
}
