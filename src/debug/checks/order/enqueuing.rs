//! Commands that go into a queue.

use super::mistakes::Mistake;
use super::tracker::{self, Awaited, Tracker, HOLDS_ANY};
use super::{frees, replays, waits, work};
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, Kind};
use crate::debug::functions::P;
use crate::debug::order::{Id, Space, Step};
use crate::debug::record::{
    BlindSpot, Form, Note, Object, Queue, Signal, Stage, Task, Work, HOST, RECORD,
};
use crate::debug::reports::collects_suspicions;
use crate::debug::reports::Place;
use crate::debug::system::lock;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

/// So many of a queue's first commands have their place in any case. A second queue may yet come.
const FIRST: usize = 256;

/// The command is in the model before the driver has it, since a callback or another thread may tell
/// of its end before the call returns.
pub(super) struct Enqueuing {
    command: &'static Command,
    /// A replay has several nodes.
    first: Id,
    pub last: Id,
    blocks: bool,
    /// The space that it maps.
    mapped: Option<Space>,
}

impl Enqueuing {
    pub(super) fn record_before(call: &Call<'_>, found: &mut Vec<Mistake>) -> Option<Self> {
        let command = call.function.command().filter(|it| !it.is_recorded())?;
        let queue = match command.kind {
            Kind::Replay => replays::queue(call),
            _ => call.object(command.queue?),
        };
        let state = queue.and_then(|it| it.queue());
        let seen = work::of(call, command).filter(|_| !matches!(command.kind, Kind::Unseen));
        let is_blind = count(match (command.kind, state) {
            (Kind::Unseen, _) => Some(BlindSpot::OpaqueCommand),
            (Kind::Replay, None) if replays::buffer(call).is_some() => {
                Some(BlindSpot::CommandBuffer)
            }
            (_, Some(state)) if state.is_unseen.load(Relaxed) => Some(BlindSpot::ChangedQueue),
            _ => (seen.is_none() || state.is_none()).then_some(BlindSpot::UnknownObject),
        });
        let mut work = seen.unwrap_or_else(|| Note::new(call.name(), None, Task::Plain).alone());
        let blocks = command.blocks.is_some_and(|it| call.is_set(it));
        (work.note.queue, work.note.blocks) = (queue.cloned(), blocks);
        if state.is_none_or(|state| can_be_named(call, command, state, &work)) {
            work.note.place = Some(call.place().clone());
        }
        let mapped = work.accesses.first().filter(|_| matches!(command.kind, Kind::Map(_)));
        let mapped = mapped.map(|it| it.space);
        let step = Step { lane: state.map(|it| it.lane), is_blind, ..Step::default() };
        let (first, last) = tracker::with(found, |it| add(it, call, command, step, work));
        Some(Self { command, first, last, blocks, mapped })
    }

    pub(super) fn record_after(self, call: &Call<'_>, outcome: &Outcome, found: &mut Vec<Mistake>) {
        let Self { command, first, last, blocks, mapped } = self;
        if let Err(error) = outcome.status {
            for semaphore in call.handles.iter().filter_map(|it| it.object.semaphore()) {
                *lock(semaphore) = Signal::Unseen;
            }
            return tracker::with(found, |tracker| {
                (first..=last).for_each(|id| tracker.model.withdraw(id));
                if blocks && !waits::is_refusal(error) {
                    tracker.lose_sight(BlindSpot::FailedCommand);
                }
            });
        }
        if let Some(event) = outcome.made.as_ref().and_then(|it| it.event()) {
            *lock(event) = Stage::Command(last);
        }
        let unmapped = unmapped(call).map(|it| (it, call.place().clone()));
        if blocks || mapped.is_some() || unmapped.is_some() {
            tracker::with(found, |tracker| {
                if let Some(space) = mapped {
                    let pointer =
                        call.pointer(&command.touches[0]).unwrap_or(outcome.result as usize);
                    tracker.mappings.point(last, space, pointer);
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

/// Whether a later call's report can name the command. Nothing races in a context's only queue, if
/// that is in order and its commands touch only memory objects.
fn can_be_named(call: &Call<'_>, command: &Command, queue: &Queue, work: &Work) -> bool {
    let is_plain =
        matches!(command.kind, Kind::Plain | Kind::Launch(_) | Kind::Marker | Kind::Barrier);
    let lends = work.accesses.iter().any(|access| {
        access.space == HOST && !work.note.blocks
            || work::allocation(access).is_some()
            || work::is_backed(access) && frees::are_watched()
    });
    let may_be_held =
        HOLDS_ANY.load(Relaxed) || command.waits.is_some_and(|(count, _)| call.is_set(count));
    let is_early = queue.commands.fetch_add(1, Relaxed) < FIRST;
    let is_of_interest = !work.accesses.is_empty() && (!queue.is_alone() || is_early || lends);
    is_of_interest || !is_plain || may_be_held || collects_suspicions()
}

/// Gives the numbers of the command's first and last node.
fn add(
    tracker: &mut Tracker,
    call: &Call<'_>,
    command: &Command,
    step: Step<'_>,
    mut work: Work,
) -> (Id, Id) {
    let (mut waits, mut is_blind) = (Vec::new(), step.is_blind);
    let mut awaited = 0;
    if let Some((length, list)) = command.waits {
        awaited = call.size(length).unwrap_or(0);
        let lacks_one = call.objects(list).count() < awaited && call.is_set(list);
        is_blind |= count(lacks_one.then_some(BlindSpot::UnknownObject));
        for event in call.objects(list) {
            match tracker.awaited(event) {
                Awaited::Node(id) => waits.push(id),
                Awaited::Nothing => {}
                Awaited::Unseen => is_blind |= count(Some(BlindSpot::FailedCommand)),
            }
        }
    }
    let first = tracker.model.graph().next();
    match command.kind {
        Kind::Signal(list) => is_blind |= !signal(call, list, first),
        Kind::Wait(list) => is_blind |= !take_signals(call, list, &mut waits),
        _ => {}
    }
    if let Some(((object, pointer), place)) = unmapped(call).zip(work.note.place.clone()) {
        work.accesses.extend(tracker.mappings.close((first, place), &object, pointer));
        match object.memory().map(|it| (it.form, it.size)) {
            Some((Form::Allocation(_), _)) => {}
            Some((Form::Buffer, size)) => {
                _ = tracker.loans.write_off(&(pointer..pointer.saturating_add(size)))
            }
            // An image's rows may be far apart in the host's memory.
            _ => _ = tracker.loans.write_off(&(pointer..usize::MAX)),
        }
    }
    // A queue that is out of order may or may not hold to these for a semaphore.
    let follows_all = match command.kind {
        Kind::Marker | Kind::Barrier => awaited == 0,
        kind => matches!(kind, Kind::Signal(_)),
    };
    let is_barrier = matches!(command.kind, Kind::Barrier | Kind::Wait(_));
    let step = Step { waits: &waits, follows_all, is_barrier, is_blind, ..step };
    let blocks = work.note.blocks;
    let last = match command.kind {
        Kind::Replay => replays::expand(tracker, call, step, work.note),
        _ => tracker.enqueue(step, work),
    };
    if blocks {
        waits::prepare(tracker, &[last]);
    }
    (first, last)
}

/// Says whether all the semaphores are in sight.
fn signal(call: &Call<'_>, list: P, id: Id) -> bool {
    each_semaphore(call, list, |signal| match signal {
        Signal::Unseen => Signal::Unseen,
        _ => Signal::By(id),
    })
}

/// As [`signal`].
fn take_signals(call: &Call<'_>, list: P, waits: &mut Vec<Id>) -> bool {
    each_semaphore(call, list, |signal| match signal {
        Signal::By(id) => {
            waits.push(id);
            Signal::Nothing
        }
        _ => Signal::Unseen,
    })
}

fn each_semaphore(call: &Call<'_>, list: P, mut change: impl FnMut(Signal) -> Signal) -> bool {
    let mut seen = 0;
    for mut signal in call.objects(list).filter_map(|it| it.semaphore()).map(lock) {
        *signal = change(*signal);
        seen += usize::from(!matches!(*signal, Signal::Unseen));
    }
    !count((call.size(P::num_sema_objects) != Some(seen)).then_some(BlindSpot::Semaphore))
}

/// The object and the pointer, if the call is an unmap.
fn unmapped(call: &Call<'_>) -> Option<(Arc<Object>, usize)> {
    let Kind::Unmap(memory, pointer) = call.function.command()?.kind else { return None };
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
