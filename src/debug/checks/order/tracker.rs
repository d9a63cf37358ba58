//! All that is known of the commands that have not ended, behind one lock.

use super::host_accesses::{HostAccesses, ANYWHERE};
use super::mappings::Mappings;
use super::{accesses, host_samples::Samples};
use super::{hazards::Hazard, messages::CommandAccess};
use crate::debug::functions::{action::Allocation, Class};
use crate::debug::order::{
    AccessMode, Certainty, Dependencies, Id, Model, RemovalCause, Removed, Space,
};
use crate::debug::record::{
    unwatched_functions, Access, AccessTarget, BlindSpot, CommandInfo, CommandType, Event,
    EventState, Object, TrackedCommand, HOST,
};
use crate::debug::reports::collects_suspicions;
use crate::debug::reports::Place;
use crate::debug::system::lock;
use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Mutex;

static TRACKER: Mutex<Tracker> = Mutex::new(Tracker::new());
/// Copies of what the tracker knows, for those who do not take its lock.
static HAS_HOST_ACCESSES: AtomicBool = AtomicBool::new(false);
pub(super) static HAS_BLOCKED: AtomicBool = AtomicBool::new(false);
/// A callback has come at a moment when the mode could not take note of it.
pub(super) static HAS_MISSED: AtomicBool = AtomicBool::new(false);

pub(super) struct Tracker {
    pub model: Model<CommandInfo, AccessTarget>,
    pub host_accesses: HostAccesses,
    pub samples: Samples,
    pub mappings: Mappings,
    /// The command that frees each allocation.
    frees: BTreeMap<Space, Id>,
    /// What the change that is under way has brought to light.
    pub found: Vec<Hazard>,
}

/// What a wait for an event is a wait for.
pub(super) enum Awaited {
    Node(Id),
    Nothing,
    Unknown,
}

/// For what is no watched call, such as a callback. It reports at once.
pub(super) fn outside_a_call<T>(change: impl FnOnce(&mut Tracker) -> T) -> T {
    let mut found = Vec::new();
    let value = with(&mut found, change);
    found.iter().for_each(|hazard| hazard.report(None));
    value
}

/// Changes the tracker, and adds what that brings to light to `found`.
pub(super) fn with<T>(found: &mut Vec<Hazard>, change: impl FnOnce(&mut Tracker) -> T) -> T {
    let mut tracker = lock(&TRACKER);
    if HAS_MISSED.load(Relaxed) && HAS_MISSED.swap(false, Relaxed) {
        tracker.lose_track(BlindSpot::MissedCallback);
    } else if unwatched_functions::may_hide_commands() {
        // The look-up was counted.
        tracker.forget_all();
    }
    let value = change(&mut tracker);
    tracker.retire();
    HAS_HOST_ACCESSES.store(!tracker.host_accesses.is_empty(), Relaxed);
    HAS_BLOCKED.store(tracker.model.graph().has_blocked(), Relaxed);
    found.append(&mut tracker.found);
    value
}

#[inline]
pub(crate) fn has_host_accesses() -> bool {
    HAS_HOST_ACCESSES.load(Relaxed)
}

pub(crate) fn open_mappings() -> Vec<Place> {
    outside_a_call(|tracker| tracker.mappings.never_unmapped())
}

pub(crate) fn clear_order() {
    HAS_HOST_ACCESSES.store(false, Relaxed);
    *lock(&TRACKER) = Tracker::new();
}

impl Tracker {
    const fn new() -> Self {
        Self {
            model: Model::new(),
            host_accesses: HostAccesses::new(),
            samples: Samples::new(),
            mappings: Mappings::new(),
            frees: BTreeMap::new(),
            found: Vec::new(),
        }
    }

    /// Anything may have been waited for, filled or unmapped.
    pub(super) fn lose_track(&mut self, reason: BlindSpot) {
        reason.count();
        self.forget_all();
    }

    /// Anything may have been waited for.
    pub(super) fn lose_sight(&mut self, reason: BlindSpot) {
        reason.count();
        self.model.lose_sight();
    }

    fn forget_all(&mut self) {
        self.model.lose_sight();
        self.model.mark_all_initialized();
        self.mappings.forget();
        self.retire();
    }

    pub(super) fn awaited(&mut self, event: &Object) -> Awaited {
        let Some(Event { state, .. }) = event.event() else { return Awaited::Unknown };
        match &mut *lock(state) {
            EventState::Command(id) => Awaited::Node(*id),
            EventState::Open { thread, user_event } => {
                Awaited::Node(*user_event.get_or_insert_with(|| {
                    let info = CommandInfo::new(
                        "clCreateUserEvent",
                        event.made.clone(),
                        CommandType::UserEvent(*thread),
                    );
                    self.model.add_user_event(info)
                }))
            }
            EventState::Set => Awaited::Nothing,
            EventState::Unknown => Awaited::Unknown,
        }
    }

    /// Adds a command, and judges it unless a user event blocks it.
    pub(super) fn enqueue(
        &mut self,
        mut dependencies: Dependencies<'_>,
        mut tracked: TrackedCommand,
    ) -> Id {
        dependencies.is_blind |= unwatched_functions::may_hide_commands();
        if dependencies.is_blind
            || matches!(tracked.info.command_type, CommandType::Launch { is_indirect: true, .. })
        {
            self.model.mark_all_initialized();
        }
        let id = self.model.graph().next();
        for access in tracked.accesses.iter_mut().filter(|it| it.target.may_be_reused) {
            match self.frees.get(&access.space).is_some_and(|&it| self.model.graph().is_blocked(it))
            {
                // The free cannot have run.
                true => access.target.may_be_reused = false,
                false => access.mode = AccessMode::Needs,
            }
        }
        let written = self.host_accesses.add(id, &tracked);
        let is_unbounded = self.host_accesses.unbounded.contains(id) || dependencies.is_blind;
        let is_mapping = matches!(tracked.info.command_type, CommandType::Map | CommandType::Unmap);
        for access in &tracked.accesses {
            if access.mode.may_write() || matches!(tracked.info.command_type, CommandType::Map) {
                self.mappings.close_samples_of(access.space);
            }
            match (&tracked.info.command_type, &tracked.info.place) {
                (CommandType::Map, Some(place)) => {
                    self.mappings.open(id, access.clone(), place.clone())
                }
                (CommandType::Free, _) => {
                    self.frees.insert(access.space, id);
                    self.host_accesses.invalidate(&access.region.span());
                }
                _ => {}
            }
        }
        self.model.add(dependencies, tracked);
        self.retire();
        for range in written.iter().chain(is_unbounded.then_some(&ANYWHERE)) {
            self.close_samples(range);
            self.mappings.close_samples(range);
        }
        if is_mapping {
            self.close_samples(&ANYWHERE);
        }
        if self.model.graph().is_ready(id) {
            self.judge(id);
        }
        id
    }

    /// A driver may change this memory from now on. A change so far is the host's.
    pub(super) fn close_samples(&mut self, range: &Range<usize>) {
        for (id, access) in self.samples.close(range) {
            self.found.extend(self.access_of(id, access).map(Hazard::Changed));
        }
    }

    /// The command may start from now on. It gets one report at most, for what is surest.
    pub(super) fn judge(&mut self, id: Id) {
        let least = if collects_suspicions() { Certainty::Likely } else { Certainty::Sure };
        let mut races = self.model.judge(id, least);
        let Some(TrackedCommand { info, accesses }) = self.model.graph().info(id) else { return };
        races.retain(|it| {
            accesses[it.access].space != HOST
                || self.host_accesses.has(id, it.access)
                    && self.host_accesses.has(it.other, it.others_access)
        });
        let access_of =
            |access: &Access| CommandAccess { id, info: info.clone(), access: access.clone() };
        let mut found = Vec::new();
        for (index, access) in accesses.iter().enumerate() {
            if let Some(deallocation) = self.host_accesses.take_deallocation(access.space) {
                found.push(Hazard::FreedBacking(access_of(access), deallocation));
            }
            let is_only_listed = access.mode == AccessMode::Needs && !access.is_exact;
            if !is_only_listed && self.is_freed(id, access) {
                found.push(Hazard::AfterFree(access_of(access)));
            }
            if let Some(most) = certainty_of_a_mapping(info, accesses, access) {
                if let Some((certainty, mapping)) =
                    self.mappings.against(self.model.graph(), id, access)
                {
                    found.push(Hazard::Mapped(
                        certainty.min(most),
                        access_of(access),
                        mapping.clone(),
                    ));
                }
            }
            let is_sent = !info.blocks && is_sent_from_the_host(access);
            if is_sent
                && self.host_accesses.has(id, index)
                && !self.host_accesses.has_mapping_commands()
                && !self.host_accesses.may_be_written(access.region.span())
            {
                self.samples.take(id, index, &access.region);
            }
        }
        if let Some(race) = races.iter().max_by_key(|it| (it.certainty, it.other)) {
            let other = self.access_of(race.other, race.others_access);
            found.extend(
                other.map(|it| Hazard::Race(race.certainty, access_of(&accesses[race.access]), it)),
            );
        }
        if collects_suspicions() && !matches!(info.command_type, CommandType::Unmap) {
            let uninitialized = accesses.iter().find(|it| self.model.reads_uninitialized(it));
            found.extend(uninitialized.map(|it| Hazard::UninitializedRead(access_of(it))));
        }
        let surest = found.into_iter().rev().max_by_key(Hazard::certainty);
        self.found.extend(surest.filter(|it| it.certainty() >= least));
    }

    pub(super) fn access_of(&self, id: Id, access: usize) -> Option<CommandAccess> {
        let TrackedCommand { info, accesses } = self.model.graph().info(id)?;
        Some(CommandAccess { id, info: info.clone(), access: accesses.get(access)?.clone() })
    }

    /// Whether its allocation is surely gone by the time that the command starts.
    fn is_freed(&self, id: Id, access: &Access) -> bool {
        let Some(object) = access.target.object.as_ref().filter(|it| it.class == Class::Allocation)
        else {
            return false;
        };
        match self.frees.get(&access.space) {
            Some(&free) => self.model.graph().is_before(free, id),
            None => object.is_destroyed(),
        }
    }

    /// Takes back all that is kept for the commands that have left the model. Samples are compared
    /// under the lock, since another thread may change the memory once it has learnt of the end too.
    fn retire(&mut self) {
        for Removed { id, info: TrackedCommand { info, accesses }, cause } in
            self.model.take_removed()
        {
            self.host_accesses.remove(id);
            if cause == RemovalCause::Forgotten
                && !accesses.is_empty()
                && !info.is_in_a_lone_queue()
            {
                BlindSpot::OldCommand.count();
            }
            for access in accesses {
                match info.command_type {
                    CommandType::Map | CommandType::Unmap => {
                        self.mappings.retire(id, access.space, cause);
                        if cause == RemovalCause::Ended && !self.model.has_writer(access.space) {
                            self.mappings.sample(id, access.space, |it| {
                                self.host_accesses.may_be_written(it)
                            });
                        }
                    }
                    CommandType::Free => {
                        self.frees.remove(&access.space);
                        if let (RemovalCause::Ended, Some(allocation)) =
                            (cause, &access.target.object)
                        {
                            allocation.mark_destroyed();
                            self.mappings.forget_allocation(access.space);
                        }
                    }
                    _ if !info.blocks && is_sent_from_the_host(&access) => {
                        let sample =
                            self.samples.remove(id).filter(|_| cause == RemovalCause::Ended);
                        if sample.is_some_and(|it| it.has_changed()) {
                            let changed = CommandAccess { id, info: info.clone(), access };
                            self.found.push(Hazard::Changed(changed));
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

/// How sure a mistake it is at most, if the memory of this one of a command's accesses is mapped.
fn certainty_of_a_mapping(
    info: &CommandInfo,
    all: &[Access],
    access: &Access,
) -> Option<Certainty> {
    let is_of_a_memory_object =
        |it: &Access| it.space != HOST && accesses::allocation(it).is_none();
    match info.command_type {
        CommandType::Launch { .. } => Some(Certainty::Sure),
        CommandType::Plain if accesses::allocation(access).is_none() => Some(Certainty::Sure),
        // To a buffer's transfer, an allocation that is mapped is the host's memory.
        CommandType::Plain if all.iter().any(is_of_a_memory_object) => None,
        // It may be that to a copy from it, too.
        CommandType::Plain if access.mode == AccessMode::Reads => Some(Certainty::Likely),
        CommandType::Plain => Some(Certainty::Sure),
        _ => None,
    }
}

fn is_sent_from_the_host(access: &Access) -> bool {
    let is_hosts = access.space == HOST || accesses::allocation(access) == Some(Allocation::Host);
    is_hosts && access.mode == AccessMode::Reads && access.is_exact
}
