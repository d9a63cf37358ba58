//! How the host learns that commands have ended, and lets those behind a user event start.

use super::command_buffers;
use super::hazards::Hazard;
use super::tracker::{self, Awaited, Tracker};
use crate::calls::Error;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::{Dependencies, Id, QueueKey};
use crate::debug::record::{BlindSpot, CommandInfo, CommandType, EventState, Object};
use crate::debug::reports::collects_suspicions;
use crate::debug::system::{lock, thread};
use crate::headers::*;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;

pub(super) enum Wait {
    /// For the queue's commands below this number.
    Finish(QueueKey, Id),
    Events,
    Status,
    Times,
    /// The state of a command buffer tells whether these replays have ended.
    Replays(Vec<Id>),
    /// It may tell the host of the end of anything.
    Unknown(BlindSpot),
    FromExtensionMacro,
}

impl Wait {
    pub(super) fn record_before(call: &Call<'_>, found: &mut Vec<Hazard>) -> Option<Self> {
        let queue = || call.first(Class::CommandQueue)?.queue();
        match call.function.action {
            Action::Flushes if collects_suspicions() => flush(call.first(Class::CommandQueue)?),
            Action::ChangesOrder => {
                if let Some(queue) = queue() {
                    queue.has_changed_order.store(true, Relaxed);
                }
                return Some(Self::Unknown(BlindSpot::ChangedQueue));
            }
            Action::SetsUserEvent => set(call, found)?,
            Action::Finishes => {
                let Some(queue_key) = queue().map(|it| it.queue_key) else {
                    return Some(Self::Unknown(BlindSpot::UnknownObject));
                };
                return tracker::with(found, |tracker| {
                    if collects_suspicions() {
                        prepare(tracker, &tracker.model.graph().members(queue_key));
                    }
                    Some(Self::Finish(queue_key, tracker.model.graph().next()))
                });
            }
            Action::Waits => {
                if collects_suspicions() {
                    // Also where the event's command has ended.
                    let events = call.objects(P::event_list).filter_map(|it| it.event());
                    events.filter_map(|it| it.queue.as_deref()).for_each(flush);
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
            Action::FromExtensionMacro => return Some(Self::FromExtensionMacro),
            _ => {}
        }
        None
    }

    pub(super) fn record_after(self, call: &Call<'_>, outcome: &Outcome, found: &mut Vec<Hazard>) {
        let has_failed = match (outcome.status, &self) {
            (Ok(()), Self::Replays(_)) if !command_buffers::is_idle(call) => return,
            (Ok(()), _) => false,
            (Err(error), Self::Finish(..) | Self::Events | Self::FromExtensionMacro)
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
                Self::Finish(queue_key, limit) => tracker.model.finish(queue_key, limit),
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
                Self::Replays(ends) => ends.into_iter().for_each(|end| tracker.model.end(end)),
                Self::Unknown(reason) => tracker.lose_sight(reason),
                Self::FromExtensionMacro => record_unknown_function(tracker, call),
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

fn question(call: &Call<'_>) -> Option<Wait> {
    let (key, is_of_event) = (call.word(P::param_name)? as cl_uint, call.is_set(P::event));
    match key {
        CL_EVENT_COMMAND_EXECUTION_STATUS if is_of_event => Some(Wait::Status),
        CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_COMPLETE if is_of_event => {
            Some(Wait::Times)
        }
        CL_COMMAND_BUFFER_STATE_KHR => match command_buffers::buffer(call) {
            Some(buffer) => Some(Wait::Replays(lock(&buffer.ends).clone())),
            None => Some(Wait::Unknown(BlindSpot::UnknownObject)),
        },
        CL_SEMAPHORE_PAYLOAD_KHR => Some(Wait::Unknown(BlindSpot::Semaphore)),
        _ => None,
    }
}

/// The host has learnt that an event has this status. One that is not in the record is `None`.
pub(super) fn learn(tracker: &mut Tracker, event: Option<&Object>, status: cl_int) {
    if status > CL_RUNNING {
        return;
    }
    let event_state =
        event.and_then(Object::event).map_or(EventState::Unknown, |it| *lock(&it.state));
    match event_state {
        _ if status < CL_COMPLETE => tracker.lose_sight(BlindSpot::FailedCommand),
        EventState::Unknown | EventState::Open { .. } => {
            tracker.lose_sight(BlindSpot::UnknownObject)
        }
        EventState::Command(_) | EventState::Set => {}
    }
    match event_state {
        EventState::Command(id) if status == CL_RUNNING => tracker.model.start(id),
        EventState::Command(id) | EventState::Open { user_event: Some(id), .. } => {
            tracker.model.end(id)
        }
        _ => {}
    }
}

/// The commands behind a user event are judged before the driver may start them.
fn set(call: &Call<'_>, found: &mut Vec<Hazard>) -> Option<()> {
    let (event_state, status) =
        (&call.first(Class::Event)?.event()?.state, call.word(P::execution_status)? as cl_int);
    tracker::with(found, |tracker| {
        let mut event_state = lock(event_state);
        let (EventState::Open { user_event, .. }, ..=CL_COMPLETE) = (*event_state, status) else {
            return;
        };
        *event_state = if status == CL_COMPLETE { EventState::Set } else { EventState::Unknown };
        match user_event {
            Some(user_event) if status < CL_COMPLETE => {
                BlindSpot::FailedCommand.count();
                tracker.model.fail_user_event(user_event);
            }
            Some(user_event) => {
                let starts_a_blind_one = tracker.model.graph().blocks_a_blind_one(user_event);
                tracker.model.open(user_event).into_iter().for_each(|id| tracker.judge(id));
                // Its reason was counted when it was enqueued.
                if starts_a_blind_one {
                    tracker.model.lose_sight();
                }
            }
            None => {}
        }
    });
    Some(())
}

/// A function from `extension!` may have done anything, and may have left a command in its queues.
fn record_unknown_function(tracker: &mut Tracker, call: &Call<'_>) {
    tracker.lose_track(BlindSpot::UnknownFunction);
    for queue in call.live().filter_map(|it| it.object.queue()) {
        let dependencies = Dependencies {
            queue_key: Some(queue.queue_key),
            is_barrier: true,
            is_blind: true,
            ..Dependencies::default()
        };
        tracker.enqueue(
            dependencies,
            CommandInfo::new(call.name(), None, CommandType::Plain).without_accesses(),
        );
    }
}

pub(super) fn flush(queue: &Object) {
    if let Some(queue) = queue.queue() {
        queue.flushed.store(tracker::outside_a_call(|it| it.model.graph().next()), Relaxed);
    }
}

/// The host is about to wait for these commands or user events, which flushes their queues. This looks for
/// what may keep it waiting for good.
pub(super) fn prepare(tracker: &mut Tracker, ids: &[Id]) {
    if !collects_suspicions() {
        return;
    }
    let graph = tracker.model.graph();
    let flushed = |id| Some(&graph.info(id)?.info.queue.as_ref()?.queue()?.flushed);
    for flushed in ids.iter().filter_map(|&id| flushed(id)) {
        flushed.store(graph.next(), Relaxed);
    }
    let hazard = |id| match &graph.info(id)?.info {
        info @ CommandInfo { command_type: CommandType::UserEvent(maker), .. }
            if *maker == thread::number() =>
        {
            Some(Hazard::OwnUserEvent(info.clone()))
        }
        info => (id >= flushed(id)?.load(Relaxed)).then(|| Hazard::Unflushed(info.clone())),
    };
    let found = graph.with_ancestors(ids).into_iter().rev().find_map(hazard);
    tracker.found.extend(found);
}
