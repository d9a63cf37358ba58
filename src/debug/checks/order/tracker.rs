//! All that is known of the commands that have not ended, behind one lock.

use super::loans::Loans;
use super::mappings::Mappings;
use super::{mistakes::Mistake, words::Party};
use super::{samples::Samples, work};
use crate::debug::functions::{action::Allocation, Class};
use crate::debug::order::{Certainty, Fate, Gone, Id, Model, Space, Step, Way};
use crate::debug::record::{
    look_ups, Access, BlindSpot, Note, Object, Stage, Subject, Task, Work, HOST,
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
static IS_ANYTHING_LENT: AtomicBool = AtomicBool::new(false);
pub(super) static HOLDS_ANY: AtomicBool = AtomicBool::new(false);
/// A callback has come at a moment when the mode could not take note of it.
pub(super) static HAS_MISSED: AtomicBool = AtomicBool::new(false);

pub(super) struct Tracker {
    pub model: Model<Note, Subject>,
    pub loans: Loans,
    pub samples: Samples,
    pub mappings: Mappings,
    /// The command that frees each allocation.
    frees: BTreeMap<Space, Id>,
    /// What the change that is under way has brought to light.
    pub found: Vec<Mistake>,
}

/// What a wait for an event is a wait for.
pub(super) enum Awaited {
    Node(Id),
    Nothing,
    Unseen,
}

/// For what is no watched call, such as a callback. It reports at once.
pub(super) fn outside_a_call<T>(change: impl FnOnce(&mut Tracker) -> T) -> T {
    let mut found = Vec::new();
    let value = with(&mut found, change);
    found.iter().for_each(|mistake| mistake.report(None));
    value
}

/// Changes the tracker, and adds what that brings to light to `found`.
pub(super) fn with<T>(found: &mut Vec<Mistake>, change: impl FnOnce(&mut Tracker) -> T) -> T {
    let mut tracker = lock(&TRACKER);
    if HAS_MISSED.load(Relaxed) && HAS_MISSED.swap(false, Relaxed) {
        tracker.lose_track(BlindSpot::MissedCallback);
    } else if is_bypassed() {
        // The look-up was counted.
        tracker.forget_all();
    }
    let value = change(&mut tracker);
    tracker.settle();
    IS_ANYTHING_LENT.store(!tracker.loans.is_empty(), Relaxed);
    HOLDS_ANY.store(tracker.model.graph().holds_any(), Relaxed);
    found.append(&mut tracker.found);
    value
}

/// Whether the program has addresses through which it can enqueue or set arguments unseen.
fn is_bypassed() -> bool {
    look_ups::may_hide(Class::Event) || look_ups::may_hide(Class::Kernel)
}

#[inline]
pub(crate) fn is_anything_lent() -> bool {
    IS_ANYTHING_LENT.load(Relaxed)
}

pub(crate) fn open_mappings() -> Vec<Place> {
    outside_a_call(|tracker| tracker.mappings.never_unmapped())
}

pub(crate) fn clear_order() {
    IS_ANYTHING_LENT.store(false, Relaxed);
    *lock(&TRACKER) = Tracker::new();
}

impl Tracker {
    const fn new() -> Self {
        Self {
            model: Model::new(),
            loans: Loans::new(),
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
        self.model.count_all_as_filled();
        self.mappings.forget();
        self.settle();
    }

    pub(super) fn awaited(&mut self, event: &Object) -> Awaited {
        let Some(stage) = event.event() else { return Awaited::Unseen };
        match &mut *lock(stage) {
            Stage::Command(id) => Awaited::Node(*id),
            Stage::Open { thread, gate } => Awaited::Node(*gate.get_or_insert_with(|| {
                let note = Note::new("clCreateUserEvent", event.made.clone(), Task::Gate(*thread));
                self.model.add_gate(note)
            })),
            Stage::Set => Awaited::Nothing,
            Stage::Unseen => Awaited::Unseen,
        }
    }

    /// Adds a command, and judges it unless a user event holds it.
    pub(super) fn enqueue(&mut self, mut step: Step<'_>, work: Work) -> Id {
        step.is_blind |= is_bypassed();
        if step.is_blind || matches!(work.note.task, Task::Launch { is_indirect: true, .. }) {
            self.model.count_all_as_filled();
        }
        let id = self.model.graph().next();
        let written = self.loans.lend(id, &work);
        for access in &work.accesses {
            match (&work.note.task, &work.note.place) {
                (Task::Map, Some(place)) => self.mappings.open(id, access.clone(), place.clone()),
                (Task::Free, _) => {
                    self.frees.insert(access.space, id);
                    self.loans.write_off(&access.region.span());
                }
                _ => {}
            }
        }
        self.model.add(step, work);
        self.settle();
        written.iter().for_each(|range| self.close_samples(range));
        if self.model.graph().is_free(id) {
            self.judge(id);
        }
        id
    }

    /// A driver may change this memory from now on. A change so far is the host's.
    pub(super) fn close_samples(&mut self, range: &Range<usize>) {
        for (id, access) in self.samples.close(range) {
            self.found.extend(self.party(id, access).map(Mistake::Changed));
        }
    }

    /// The command may start from now on. It gets one report at most, for what is surest.
    pub(super) fn judge(&mut self, id: Id) {
        let least = if collects_suspicions() { Certainty::Likely } else { Certainty::Sure };
        let mut races = self.model.judge(id, least);
        let Some(Work { note, accesses }) = self.model.graph().note(id) else { return };
        races.retain(|it| {
            accesses[it.access].space != HOST
                || self.loans.has(id, it.access) && self.loans.has(it.other, it.others_access)
        });
        let party = |access: &Access| Party { id, note: note.clone(), access: access.clone() };
        let mut found = Vec::new();
        for (index, access) in accesses.iter().enumerate() {
            if let Some(loss) = self.loans.take_loss(access.space) {
                found.push(Mistake::LostBacking(party(access), loss));
            }
            if self.is_freed(id, access) {
                found.push(Mistake::AfterFree(party(access)));
            }
            // To a copy, an allocation that is mapped is the host's memory.
            let is_hosts = accesses.len() > 1 && work::allocation(access).is_some();
            if matches!((&note.task, is_hosts), (Task::Plain, false) | (Task::Launch { .. }, _)) {
                if let Some((certainty, mapping)) =
                    self.mappings.against(self.model.graph(), id, access)
                {
                    found.push(Mistake::Mapped(certainty, party(access), mapping.clone()));
                }
            }
            let is_sent = !note.blocks && is_sent_from_the_host(access);
            if is_sent
                && self.loans.has(id, index)
                && !self.loans.may_be_written(&access.region.span())
            {
                self.samples.take(id, index, &access.region);
            }
        }
        if let Some(race) = races.iter().max_by_key(|it| (it.certainty, it.other)) {
            let other = self.party(race.other, race.others_access);
            found.extend(
                other.map(|it| Mistake::Race(race.certainty, party(&accesses[race.access]), it)),
            );
        }
        if collects_suspicions() && !matches!(note.task, Task::Unmap) {
            let unfilled = accesses.iter().find(|it| self.model.reads_nothing_filled(it));
            found.extend(unfilled.map(|it| Mistake::Unfilled(party(it))));
        }
        let surest = found.into_iter().rev().max_by_key(Mistake::certainty);
        self.found.extend(surest.filter(|it| it.certainty() >= least));
    }

    pub(super) fn party(&self, id: Id, access: usize) -> Option<Party> {
        let Work { note, accesses } = self.model.graph().note(id)?;
        Some(Party { id, note: note.clone(), access: accesses.get(access)?.clone() })
    }

    /// Whether its allocation is surely gone by the time that the command starts.
    fn is_freed(&self, id: Id, access: &Access) -> bool {
        let Some(object) = access.label.object.as_ref().filter(|it| it.class == Class::Allocation)
        else {
            return false;
        };
        match self.frees.get(&access.space) {
            Some(&free) => self.model.graph().is_before(free, id),
            None => object.is_gone(),
        }
    }

    /// Takes back all that is kept for the commands that have left the model. Samples are compared
    /// under the lock, since another thread may change the memory once it has learnt of the end too.
    fn settle(&mut self) {
        for Gone { id, note: Work { note, accesses }, fate } in self.model.take_gone() {
            self.loans.give_back(id);
            if fate == Fate::Forgotten && !accesses.is_empty() && !note.is_in_a_lone_queue() {
                BlindSpot::OldCommand.count();
            }
            for access in accesses {
                match note.task {
                    Task::Map | Task::Unmap => self.mappings.settle(id, access.space, fate),
                    Task::Free => {
                        self.frees.remove(&access.space);
                        if let (Fate::Ended, Some(allocation)) = (fate, &access.label.object) {
                            allocation.count_as_gone();
                        }
                    }
                    _ if !note.blocks && is_sent_from_the_host(&access) => {
                        let sample = self.samples.remove(id).filter(|_| fate == Fate::Ended);
                        if sample.is_some_and(|it| it.has_changed()) {
                            let party = Party { id, note: note.clone(), access };
                            self.found.push(Mistake::Changed(party));
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

fn is_sent_from_the_host(access: &Access) -> bool {
    let is_hosts = access.space == HOST || work::allocation(access) == Some(Allocation::Host);
    is_hosts && access.way == Way::Reads && access.is_exact
}
