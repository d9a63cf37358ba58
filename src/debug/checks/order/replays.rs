//! Command buffers: what is recorded in one, and its replay.

use super::{tracker::Tracker, work};
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, Kind};
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::{Id, Step};
use crate::debug::record::{new_lane, BlindSpot, CommandBuffer, Note, Object, Recorded};
use crate::debug::system::{lock, word::read};
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

/// Notes a call that may change what a command buffer does.
pub(super) fn record(call: &Call<'_>, outcome: &Outcome) {
    let command = match call.function.action {
        Action::Command(command) if command.is_recorded() => Some(command),
        Action::UpdatesCommands | Action::Declared => None,
        _ => return,
    };
    let Some(buffer) = buffer(call).filter(|_| outcome.status.is_ok()) else { return };
    let recorded = command.and_then(|command| recorded(call, command));
    let mut commands = lock(&buffer.commands);
    match (&mut *commands, recorded) {
        (Some(commands), Some(recorded)) => commands.push(recorded),
        _ => *commands = None,
    }
}

pub(super) fn buffer<'a>(call: &'a Call<'_>) -> Option<&'a CommandBuffer> {
    call.first(Class::CommandBuffer)?.command_buffer()
}

fn recorded(call: &Call<'_>, command: &Command) -> Option<Recorded> {
    let mut work = work::of(call, command)?;
    work.note.place = Some(call.place().clone());
    let (count, list) = command.waits?;
    let (count, list) = (call.size(count)?, call.word(list)?);
    // SAFETY: the driver has just read so many sync points.
    let waits = (0..count).map(|at| unsafe { read(list, at) }).collect::<Option<_>>()?;
    let is_barrier = matches!(command.kind, Kind::Barrier);
    Some(Recorded { work, is_barrier, waits, sync_point: call.target(command.end?) })
}

/// The queue of a replay, if it has only one.
pub(super) fn queue<'a>(call: &'a Call<'_>) -> Option<&'a Arc<Object>> {
    match call.word(P::num_queues)? {
        0 => buffer(call)?.queue.as_ref(),
        1 => call.first(Class::CommandQueue),
        _ => None,
    }
}

/// Adds each recorded command, between a start and an end that are in the queue. Gives the end.
pub(super) fn expand(tracker: &mut Tracker, call: &Call<'_>, step: Step<'_>, note: Note) -> Id {
    let mark = || note.clone().alone();
    let Some((buffer, commands)) = buffer(call).map(|it| (it, lock(&it.commands))) else {
        BlindSpot::UnknownObject.count();
        return tracker.enqueue(Step { is_blind: true, ..step }, mark());
    };
    if commands.is_none() && !step.is_blind {
        BlindSpot::CommandBuffer.count();
    }
    let start =
        tracker.enqueue(Step { is_blind: step.is_blind || commands.is_none(), ..step }, mark());
    let recorded_in = buffer.queue.as_ref().and_then(|it| it.queue()).map(|it| it.lane);
    let is_in_order = [step.lane, recorded_in].iter().flatten().any(|lane| lane.is_in_order);
    let inside = Step { lane: Some(new_lane(is_in_order)), ..Step::default() };
    tracker.enqueue(Step { waits: &[start], is_barrier: true, ..inside }, mark());

    let (replay, mut ids) = (note.place.clone().map(Arc::new), BTreeMap::new());
    for Recorded { work, is_barrier, waits: points, sync_point } in commands.iter().flatten() {
        let waits = Vec::from_iter(points.iter().filter_map(|point| ids.get(point).copied()));
        let (is_blind, follows_all) =
            (waits.len() < points.len(), *is_barrier && points.is_empty());
        if is_blind {
            BlindSpot::CommandBuffer.count();
        }
        let step = Step { waits: &waits, follows_all, is_barrier: *is_barrier, is_blind, ..inside };
        let mut work = work.clone();
        (work.note.queue, work.note.replay) = (note.queue.clone(), replay.clone());
        let id = tracker.enqueue(step, work);
        ids.extend(sync_point.map(|point| (point, id)));
    }

    let last = tracker.enqueue(Step { follows_all: true, ..inside }, mark());
    let end = tracker.enqueue(Step { lane: step.lane, waits: &[last], ..Step::default() }, mark());
    *lock(&buffer.end) = Some(end);
    end
}
