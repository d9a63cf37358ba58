//! How the host learns that commands have ended, and lets those behind a user event start.

use super::mistakes::Mistake;
use super::replays;
use super::tracker::{self, Awaited, Tracker};
use crate::calls::Error;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::{Id, Lane, Step};
use crate::debug::record::{BlindSpot, Note, Object, Stage, Task};
use crate::debug::reports::collects_suspicions;
use crate::debug::system::{lock, thread};
use crate::headers::*;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;

pub(super) enum Waits {
    /// For the lane's commands below this number.
    Finish(Lane, Id),
    Events,
    Status,
    Times,
    /// The state of a command buffer tells whether its replay has ended.
    Replay(Id),
    /// It may tell the host of the end of anything.
    Unseen(BlindSpot),
    Declared,
}

impl Waits {
    pub(super) fn record_before(call: &Call<'_>, found: &mut Vec<Mistake>) -> Option<Self> {
        let queue = || call.first(Class::CommandQueue)?.queue();
        match call.function.action {
            Action::Flushes if collects_suspicions() => flush(call.first(Class::CommandQueue)?),
            Action::ChangesOrder => {
                if let Some(queue) = queue() {
                    queue.is_unseen.store(true, Relaxed);
                }
                return Some(Self::Unseen(BlindSpot::ChangedQueue));
            }
            Action::SetsUserEvent => set(call, found)?,
            Action::Finishes => {
                let Some(lane) = queue().map(|it| it.lane) else {
                    return Some(Self::Unseen(BlindSpot::UnknownObject));
                };
                return tracker::with(found, |tracker| {
                    if collects_suspicions() {
                        prepare(tracker, &tracker.model.graph().members(lane));
                    }
                    Some(Self::Finish(lane, tracker.model.graph().next()))
                });
            }
            Action::Waits => {
                if collects_suspicions() {
                    tracker::with(found, |tracker| {
                        let awaited = call.objects(P::event_list).map(|it| tracker.awaited(it));
                        let ids = awaited.filter_map(|it| {
                            if let Awaited::Node(id) = it {
                                Some(id)
                            } else {
                                None
                            }
                        });
                        let ids = Vec::from_iter(ids);
                        prepare(tracker, &ids);
                    });
                }
                return Some(Self::Events);
            }
            Action::Asks if !call.is_own_question() && call.is_set(P::param_value) => {
                return question(call)
            }
            Action::Declared => return Some(Self::Declared),
            _ => {}
        }
        None
    }

    pub(super) fn record_after(self, call: &Call<'_>, outcome: &Outcome, found: &mut Vec<Mistake>) {
        let has_failed = match (outcome.status, &self) {
            (Ok(()), _) => false,
            (Err(error), Self::Finish(..) | Self::Events | Self::Declared)
                if !is_refusal(error) =>
            {
                true
            }
            _ => return,
        };
        tracker::with(found, |tracker| {
            if has_failed {
                tracker.lose_sight(BlindSpot::FailedCommand);
            }
            match self {
                Self::Finish(lane, limit) => tracker.model.finish(lane, limit),
                Self::Events => {
                    if Some(call.objects(P::event_list).count()) != call.size(P::num_events) {
                        tracker.lose_sight(BlindSpot::UnknownObject);
                    }
                    call.objects(P::event_list)
                        .for_each(|it| learn(tracker, Some(it), CL_COMPLETE));
                }
                Self::Status => {
                    let status = call.target(P::param_value).unwrap_or(CL_QUEUED);
                    learn(tracker, call.first(Class::Event).map(|it| &**it), status);
                }
                Self::Times => {
                    learn(tracker, call.first(Class::Event).map(|it| &**it), CL_COMPLETE)
                }
                Self::Replay(end) => tracker.model.end(end),
                Self::Unseen(reason) => tracker.lose_sight(reason),
                Self::Declared => pass_unseen(tracker, call),
            }
        });
    }
}

/// Whether the driver has refused the call's arguments, and so has waited for nothing. NVIDIA's
/// queue becomes invalid when a kernel faults.
pub(super) fn is_refusal(error: Option<Error>) -> bool {
    let invalid = CL_INVALID_DEVICE_QUEUE..=CL_INVALID_VALUE;
    error.is_some_and(|Error(code)| invalid.contains(&code) && code != CL_INVALID_COMMAND_QUEUE)
}

fn question(call: &Call<'_>) -> Option<Waits> {
    let (key, is_of_event) = (call.word(P::param_name)? as cl_uint, call.is_set(P::event));
    match key {
        CL_EVENT_COMMAND_EXECUTION_STATUS if is_of_event => Some(Waits::Status),
        CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_COMPLETE if is_of_event => {
            Some(Waits::Times)
        }
        CL_COMMAND_BUFFER_STATE_KHR => match replays::buffer(call) {
            Some(buffer) => lock(&buffer.end).map(Waits::Replay),
            None => Some(Waits::Unseen(BlindSpot::UnknownObject)),
        },
        CL_SEMAPHORE_PAYLOAD_KHR => Some(Waits::Unseen(BlindSpot::Semaphore)),
        _ => None,
    }
}

/// The host has learnt that an event has this status. One that is not in the record is `None`.
pub(super) fn learn(tracker: &mut Tracker, event: Option<&Object>, status: cl_int) {
    if status > CL_RUNNING {
        return;
    }
    let stage = event.and_then(Object::event).map_or(Stage::Unseen, |it| *lock(it));
    match stage {
        _ if status < CL_COMPLETE => tracker.lose_sight(BlindSpot::FailedCommand),
        Stage::Unseen | Stage::Open { .. } => tracker.lose_sight(BlindSpot::UnknownObject),
        Stage::Command(_) | Stage::Set => {}
    }
    match stage {
        Stage::Command(id) if status == CL_RUNNING => tracker.model.start(id),
        Stage::Command(id) | Stage::Open { gate: Some(id), .. } => tracker.model.end(id),
        _ => {}
    }
}

/// The commands behind a user event are judged before the driver may start them.
fn set(call: &Call<'_>, found: &mut Vec<Mistake>) -> Option<()> {
    let (stage, status) =
        (call.first(Class::Event)?.event()?, call.word(P::execution_status)? as cl_int);
    tracker::with(found, |tracker| {
        let mut stage = lock(stage);
        let (Stage::Open { gate, .. }, ..=CL_COMPLETE) = (*stage, status) else { return };
        *stage = if status == CL_COMPLETE { Stage::Set } else { Stage::Unseen };
        match gate {
            Some(gate) if status < CL_COMPLETE => {
                BlindSpot::FailedCommand.count();
                tracker.model.break_gate(gate);
            }
            Some(gate) => {
                let starts_unseen = tracker.model.graph().holds_a_blind_one(gate);
                tracker.model.open(gate).into_iter().for_each(|id| tracker.judge(id));
                // Its reason was counted when it was enqueued.
                if starts_unseen {
                    tracker.model.lose_sight();
                }
            }
            None => {}
        }
    });
    Some(())
}

/// A function from `extension!` may have done anything, and may have left a command in its queues.
fn pass_unseen(tracker: &mut Tracker, call: &Call<'_>) {
    tracker.lose_track(BlindSpot::UnknownFunction);
    for queue in call.live().filter_map(|it| it.object.queue()) {
        let step =
            Step { lane: Some(queue.lane), is_barrier: true, is_blind: true, ..Step::default() };
        tracker.enqueue(step, Note::new(call.name(), None, Task::Plain).alone());
    }
}

pub(super) fn flush(queue: &Object) {
    if let Some(queue) = queue.queue() {
        queue.flushed.store(tracker::outside_a_call(|it| it.model.graph().next()), Relaxed);
    }
}

/// The host is about to wait for these commands or gates, which flushes their queues. This looks for
/// what may keep it waiting for good.
pub(super) fn prepare(tracker: &mut Tracker, ids: &[Id]) {
    if !collects_suspicions() {
        return;
    }
    let graph = tracker.model.graph();
    let flushed = |id| Some(&graph.note(id)?.note.queue.as_ref()?.queue()?.flushed);
    for flushed in ids.iter().filter_map(|&id| flushed(id)) {
        flushed.store(graph.next(), Relaxed);
    }
    let mistake = |id| match &graph.note(id)?.note {
        note @ Note { task: Task::Gate(maker), .. } if *maker == thread::number() => {
            Some(Mistake::OwnUserEvent(note.clone()))
        }
        note => (id >= flushed(id)?.load(Relaxed)).then(|| Mistake::Unflushed(note.clone())),
    };
    let found = graph.with_ancestors(ids).into_iter().rev().find_map(mistake);
    tracker.found.extend(found);
}
