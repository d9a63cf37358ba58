//! Commands that go into a queue.

use super::tracker::{self, Awaited, Tracker, HAS_BLOCKED};
use super::{accesses, command_buffers, early_frees, waits};
use super::{hazards::Hazard, mappings::MapResult};
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, CommandKind};
use crate::debug::functions::P;
use crate::debug::order::{Dependencies, Id, Space};
use crate::debug::record::{
    Access, BlindSpot, CommandInfo, CommandType, EventState, Memory, MemoryType, Object, Queue,
    SemaphoreState, TrackedCommand, HOST, RECORD,
};
use crate::debug::reports::collects_suspicions;
use crate::debug::reports::Place;
use crate::debug::system::lock;
use crate::headers::CL_MAP_READ;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

/// So many of a queue's first commands have their place in any case. A second queue may yet come.
const FIRST: usize = 256;

/// The command is in the model before the driver has it, since a callback or another thread may tell
/// of its end before the call returns.
pub(super) struct Enqueue {
    command: &'static Command,
    /// A replay has several nodes.
    first: Id,
    pub last: Id,
    blocks: bool,
    /// The space that it maps.
    mapped: Option<Space>,
}

impl Enqueue {
    pub(super) fn record_before(call: &Call<'_>, found: &mut Vec<Hazard>) -> Option<Self> {
        let command = call.function.command().filter(|it| !it.is_recorded())?;
        let queue = match command.kind {
            CommandKind::Replay => command_buffers::queue(call),
            _ => call.object(command.queue?),
        };
        let state = queue.and_then(|it| it.queue());
        let seen =
            accesses::of(call, command).filter(|_| !matches!(command.kind, CommandKind::Opaque));
        let is_blind = count(match (command.kind, state) {
            (CommandKind::Opaque, _) => Some(BlindSpot::OpaqueCommand),
            (CommandKind::Replay, None) if command_buffers::buffer(call).is_some() => {
                Some(BlindSpot::CommandBuffer)
            }
            (_, Some(state)) if state.has_changed_order.load(Relaxed) => {
                Some(BlindSpot::ChangedQueue)
            }
            _ => (seen.is_none() || state.is_none()).then_some(BlindSpot::UnknownObject),
        });
        let mut tracked = seen.unwrap_or_else(|| {
            CommandInfo::new(call.name(), None, CommandType::Plain).without_accesses()
        });
        let blocks = command.blocks.is_some_and(|it| call.is_set(it));
        (tracked.info.queue, tracked.info.blocks) = (queue.cloned(), blocks);
        if state.is_none_or(|state| needs_place(call, command, state, &tracked)) {
            tracked.info.place = Some(call.place().clone());
        }
        let mapped =
            tracked.accesses.first().filter(|_| matches!(command.kind, CommandKind::Map(_)));
        let mapped = mapped.map(|it| it.space);
        let dependencies = Dependencies {
            queue_key: state.map(|it| it.queue_key),
            is_blind,
            ..Dependencies::default()
        };
        let (first, last) =
            tracker::with(found, |it| add(it, call, command, dependencies, tracked));
        Some(Self { command, first, last, blocks, mapped })
    }

    pub(super) fn record_after(self, call: &Call<'_>, outcome: &Outcome, found: &mut Vec<Hazard>) {
        let Self { command, first, last, blocks, mapped } = self;
        if let Err(error) = outcome.status {
            for semaphore in call.handles.iter().filter_map(|it| it.object.semaphore()) {
                *lock(semaphore) = SemaphoreState::Unknown;
            }
            return tracker::with(found, |tracker| {
                (first..=last).for_each(|id| tracker.model.withdraw(id));
                if blocks && !waits::is_refusal(error) {
                    tracker.lose_sight(BlindSpot::FailedCommand);
                }
            });
        }
        if let Some(event) = outcome.made.as_ref().and_then(|it| it.event()) {
            *lock(&event.state) = EventState::Command(last);
        }
        let unmapped = unmapped(call).map(|it| (it, call.place().clone()));
        if blocks || mapped.is_some() || unmapped.is_some() {
            tracker::with(found, |tracker| {
                if let Some(space) = mapped {
                    let pointer =
                        call.pointer(&command.operands[0]).unwrap_or(outcome.result as usize);
                    let region = call.mapped_region(&command.operands[0], pointer);
                    let is_read_only = matches!(command.kind, CommandKind::Map(flags) if call.word(flags) == Some(CL_MAP_READ));
                    tracker.mappings.set_result(
                        last,
                        space,
                        MapResult { pointer, region, is_read_only },
                    );
                }
                if let Some(((object, pointer), place)) = unmapped {
                    tracker.mappings.remember(object, pointer, place);
                }
                if blocks {
                    tracker.model.end(last);
                }
            });
        }
    }
}

/// Says whether there is one.
fn count(blind_spot: Option<BlindSpot>) -> bool {
    if let Some(blind_spot) = blind_spot {
        blind_spot.count();
    }
    blind_spot.is_some()
}

/// Whether a later call's report may need the command's place. Nothing races in a context's only queue, if
/// that is in order and its commands touch only memory objects.
fn needs_place(
    call: &Call<'_>,
    command: &Command,
    queue: &Queue,
    tracked: &TrackedCommand,
) -> bool {
    let is_plain = matches!(
        command.kind,
        CommandKind::Plain | CommandKind::Launch(_) | CommandKind::Marker | CommandKind::Barrier
    );
    let exposes_addresses = tracked.accesses.iter().any(|access| {
        access.space == HOST && !tracked.info.blocks
            || accesses::allocation(access).is_some()
            || accesses::is_backed(access) && early_frees::are_watched()
    });
    let may_be_blocked =
        HAS_BLOCKED.load(Relaxed) || command.waits.is_some_and(|(count, _)| call.is_set(count));
    let is_early = queue.commands.fetch_add(1, Relaxed) < FIRST;
    let is_of_interest =
        !tracked.accesses.is_empty() && (!queue.is_alone() || is_early || exposes_addresses);
    is_of_interest || !is_plain || may_be_blocked || collects_suspicions()
}

/// Gives the numbers of the command's first and last node.
fn add(
    tracker: &mut Tracker,
    call: &Call<'_>,
    command: &Command,
    dependencies: Dependencies<'_>,
    mut tracked: TrackedCommand,
) -> (Id, Id) {
    let (mut waits, mut is_blind) = (Vec::new(), dependencies.is_blind);
    let mut awaited = 0;
    if let Some((length, list)) = command.waits {
        awaited = call.size(length).unwrap_or(0);
        let lacks_one = call.objects(list).count() < awaited && call.is_set(list);
        is_blind |= count(lacks_one.then_some(BlindSpot::UnknownObject));
        for event in call.objects(list) {
            match tracker.awaited(event) {
                Awaited::Node(id) => waits.push(id),
                Awaited::Nothing => {}
                Awaited::Unknown => is_blind |= count(Some(BlindSpot::FailedCommand)),
            }
        }
    }
    let first = tracker.model.graph().next();
    match command.kind {
        CommandKind::Signal(list) => is_blind |= !signal(call, list, first),
        CommandKind::Wait(list) => is_blind |= !take_signals(call, list, &mut waits),
        _ => {}
    }
    if let Some(((object, pointer), place)) = unmapped(call).zip(tracked.info.place.clone()) {
        tracked.accesses.extend(unmap(tracker, (first, place), &object, pointer));
    }
    let is_barrier = matches!(command.kind, CommandKind::Barrier);
    let follows_all = (is_barrier || matches!(command.kind, CommandKind::Marker)) && awaited == 0;
    let dependencies =
        Dependencies { waits: &waits, follows_all, is_barrier, is_blind, ..dependencies };
    let blocks = tracked.info.blocks;
    let last = match command.kind {
        CommandKind::Replay => command_buffers::expand(tracker, call, dependencies, tracked.info),
        _ => tracker.enqueue(dependencies, tracked),
    };
    if blocks {
        waits::prepare(tracker, &[last]);
    }
    (first, last)
}

/// Ends a mapping, and gives the unmap's access.
fn unmap(
    tracker: &mut Tracker,
    unmap: (Id, Place),
    object: &Arc<Object>,
    pointer: usize,
) -> Option<Access> {
    let mapping = tracker.mappings.close(unmap, object, pointer);
    let end = match (object.memory()?, mapping.as_ref().and_then(|it| it.result?.region)) {
        // An allocation keeps its addresses.
        (Memory { memory_type: MemoryType::Allocation(_), .. }, _) => pointer,
        (_, Some(region)) => region.end(),
        (Memory { memory_type: MemoryType::Buffer, size, .. }, None) => {
            pointer.saturating_add(*size)
        }
        // An image's rows may be far apart in the host's memory.
        (_, None) => usize::MAX,
    };
    tracker.host_accesses.invalidate(&(pointer..end));
    let mapping = mapping?;
    let access = mapping.access.clone();
    tracker.found.extend(mapping.is_changed.then_some(Hazard::ChangedMapping(mapping)));
    Some(access)
}

/// Says whether all the semaphores are known.
fn signal(call: &Call<'_>, list: P, id: Id) -> bool {
    each_semaphore(call, list, |signal| match signal {
        SemaphoreState::Unknown => SemaphoreState::Unknown,
        _ => SemaphoreState::SignaledBy(id),
    })
}

/// As [`signal`].
fn take_signals(call: &Call<'_>, list: P, waits: &mut Vec<Id>) -> bool {
    each_semaphore(call, list, |signal| match signal {
        SemaphoreState::SignaledBy(id) => {
            waits.push(id);
            SemaphoreState::Unsignaled
        }
        _ => SemaphoreState::Unknown,
    })
}

fn each_semaphore(
    call: &Call<'_>,
    list: P,
    mut change: impl FnMut(SemaphoreState) -> SemaphoreState,
) -> bool {
    let mut seen = 0;
    for mut signal in call.objects(list).filter_map(|it| it.semaphore()).map(lock) {
        *signal = change(*signal);
        seen += usize::from(!matches!(*signal, SemaphoreState::Unknown));
    }
    !count((call.size(P::num_sema_objects) != Some(seen)).then_some(BlindSpot::Semaphore))
}

/// The object and the pointer, if the call is an unmap.
fn unmapped(call: &Call<'_>) -> Option<(Arc<Object>, usize)> {
    let CommandKind::Unmap(memory, pointer) = call.function.command()?.kind else { return None };
    let address = call.size(pointer)?;
    let object = if memory == pointer {
        RECORD.allocation_at(address)?
    } else {
        call.object(memory)?.clone()
    };
    Some((object, address))
}

/// Where the mapping that the call unmaps was unmapped before.
pub(in crate::debug::checks) fn earlier_unmap(call: &Call<'_>) -> Option<Place> {
    let (object, pointer) = unmapped(call)?;
    tracker::outside_a_call(|tracker| tracker.mappings.earlier_unmap(&object, pointer))
}
