//! Command buffers: what is recorded in one, and its replay.

use super::{accesses, tracker::Tracker};
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, CommandKind};
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::{Dependencies, Id};
use crate::debug::record::{
    new_queue_key, BlindSpot, CommandBuffer, CommandInfo, Object, Recorded,
};
use crate::debug::system::{lock, word::read};
use crate::headers::*;
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

/// Notes a call that may change what a command buffer does.
pub(super) fn record(call: &Call<'_>, outcome: &Outcome) {
    let command = match call.function.action {
        Action::Command(command) if command.is_recorded() => Some(command),
        Action::UpdatesCommands | Action::FromExtensionMacro => None,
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
    let mut tracked = accesses::of(call, command)?;
    tracked.info.place = Some(call.place().clone());
    let (count, list) = command.waits?;
    let (count, list) = (call.size(count)?, call.word(list)?);
    // SAFETY: the driver has just read so many sync points.
    let waits = (0..count).map(|at| unsafe { read(list, at) }).collect::<Option<_>>()?;
    let is_barrier = matches!(command.kind, CommandKind::Barrier);
    Some(Recorded { tracked, is_barrier, waits, sync_point: call.target(command.end?) })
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
pub(super) fn expand(
    tracker: &mut Tracker,
    call: &Call<'_>,
    dependencies: Dependencies<'_>,
    info: CommandInfo,
) -> Id {
    let mark = || info.clone().without_accesses();
    let Some((buffer, commands)) = buffer(call).map(|it| (it, lock(&it.commands))) else {
        BlindSpot::UnknownObject.count();
        return tracker.enqueue(Dependencies { is_blind: true, ..dependencies }, mark());
    };
    if commands.is_none() && !dependencies.is_blind {
        BlindSpot::CommandBuffer.count();
    }
    let start = tracker.enqueue(
        Dependencies { is_blind: dependencies.is_blind || commands.is_none(), ..dependencies },
        mark(),
    );
    // The queue of the replay has no say in this.
    let recorded_in = buffer.queue.as_ref().and_then(|it| it.queue());
    let is_in_order = recorded_in.is_none_or(|it| it.queue_key.is_in_order);
    let inside =
        Dependencies { queue_key: Some(new_queue_key(is_in_order)), ..Dependencies::default() };
    tracker.enqueue(Dependencies { waits: &[start], is_barrier: true, ..inside }, mark());

    let (replay, mut ids) = (info.place.clone().map(Arc::new), BTreeMap::new());
    for Recorded { tracked, is_barrier, waits: points, sync_point } in commands.iter().flatten() {
        let waits = Vec::from_iter(points.iter().filter_map(|point| ids.get(point).copied()));
        let (is_blind, follows_all) =
            (waits.len() < points.len(), *is_barrier && points.is_empty());
        if is_blind {
            BlindSpot::CommandBuffer.count();
        }
        let dependencies = Dependencies {
            waits: &waits,
            follows_all,
            is_barrier: *is_barrier,
            is_blind,
            ..inside
        };
        let mut tracked = tracked.clone();
        (tracked.info.queue, tracked.info.replay) = (info.queue.clone(), replay.clone());
        let id = tracker.enqueue(dependencies, tracked);
        ids.extend(sync_point.map(|point| (point, id)));
    }

    let last = tracker.enqueue(Dependencies { follows_all: true, ..inside }, mark());
    let end = tracker.enqueue(
        Dependencies {
            queue_key: dependencies.queue_key,
            waits: &[last],
            ..Dependencies::default()
        },
        mark(),
    );
    let mut ends = lock(&buffer.ends);
    ends.retain(|&earlier| !tracker.model.graph().is_before(earlier, end));
    ends.push(end);
    end
}

/// Whether the answer to a question about a command buffer's state says that no replay is pending.
pub(super) fn is_idle(call: &Call<'_>) -> bool {
    /// From this revision on, there is no state "pending".
    const WITHOUT_PENDING: cl_version = CL_MAKE_VERSION(0, 9, 8);
    let device = || buffer(call)?.queue.as_ref()?.device();
    let revision = || call.driver.revision(device()?, "cl_khr_command_buffer");
    call.target(P::param_value) == Some(CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
        && revision() < Some(WITHOUT_PENDING)
}
