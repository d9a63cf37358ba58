//! Which commands are before which. It has only those whose end the host has yet to learn, since all
//! others are before whatever starts from now on.

use super::set::{Id, Set};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

/// A command is forgotten when so many have come after it.
pub(crate) const WINDOW: usize = 4096;

/// A queue, or the inside of one replay.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lane {
    pub number: usize,
    pub is_in_order: bool,
}

/// What orders a new command.
#[derive(Clone, Copy, Default)]
pub(crate) struct Step<'a> {
    pub lane: Option<Lane>,
    pub waits: &'a [Id],
    /// Whether it waits for all the earlier commands of its lane.
    pub follows_all: bool,
    /// Whether all the later ones wait for it.
    pub is_barrier: bool,
    /// Whether something that cannot be seen may order it too.
    pub is_blind: bool,
}

/// A note that the graph gives back, since nothing more can be said of its command.
pub(crate) struct Gone<T> {
    pub id: Id,
    pub note: T,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// The host has just learnt that.
    Ended,
    /// It was never enqueued.
    Withdrawn,
    /// It has left the window.
    Forgotten,
    Unknown,
}

struct Node<T> {
    /// It may also have commands that are gone.
    before: Set,
    lane: Option<Lane>,
    /// A blind node has given its note back.
    note: Option<T>,
}

#[derive(Default)]
struct Members {
    all: Set,
    barriers: Set,
    /// Whether a blind one was forgotten.
    is_blind: bool,
}

/// Each node is in one of the four sets.
pub(crate) struct Graph<T> {
    /// The number of the first node.
    first: Id,
    nodes: VecDeque<Option<Node<T>>>,
    lanes: BTreeMap<usize, Members>,
    /// These may start at any time.
    free: Set,
    /// User events that are open.
    gates: Set,
    /// These are behind a gate.
    held: Set,
    /// These may be before or after anything, and so may all that follows them.
    blind: Set,
    /// Below this, a number may be that of a blind node that was forgotten.
    doubt: Id,
    pub gone: Vec<Gone<T>>,
}

impl<T> Graph<T> {
    pub(super) const fn new() -> Self {
        Self {
            first: 0,
            nodes: VecDeque::new(),
            lanes: BTreeMap::new(),
            free: Set::new(),
            gates: Set::new(),
            held: Set::new(),
            blind: Set::new(),
            doubt: 0,
            gone: Vec::new(),
        }
    }

    /// The number that the next command gets.
    pub(crate) fn next(&self) -> Id {
        self.first + self.nodes.len() as Id
    }

    fn node(&self, id: Id) -> Option<&Node<T>> {
        self.nodes.get(id.checked_sub(self.first)? as usize)?.as_ref()
    }

    fn slot(&mut self, id: Id) -> Option<&mut Option<Node<T>>> {
        self.nodes.get_mut(id.checked_sub(self.first)? as usize)
    }

    pub(crate) fn note(&self, id: Id) -> Option<&T> {
        self.node(id)?.note.as_ref()
    }

    pub(super) fn note_mut(&mut self, id: Id) -> Option<&mut T> {
        self.slot(id)?.as_mut()?.note.as_mut()
    }

    pub(crate) fn is_free(&self, id: Id) -> bool {
        self.free.contains(id)
    }

    pub(crate) fn is_held(&self, id: Id) -> bool {
        self.held.contains(id)
    }

    pub(crate) fn holds_any(&self) -> bool {
        !self.held.is_empty()
    }

    /// Whether `later` starts only when `earlier` has ended, or nothing is known of that.
    pub(crate) fn is_before(&self, earlier: Id, later: Id) -> bool {
        self.node(earlier).is_none()
            || self.node(later).is_none_or(|it| it.before.contains(earlier))
    }

    /// Those of `others` that are not before the command.
    pub(super) fn beside(&self, id: Id, others: &Set) -> Vec<Id> {
        self.node(id).map_or(Vec::new(), |node| others.not_in(&node.before))
    }

    /// These commands, and the commands and gates that they wait for, directly or not.
    pub(crate) fn with_ancestors(&self, waits: &[Id]) -> Vec<Id> {
        let mut all = self.before(Step { waits, ..Step::default() }).all();
        all.retain(|&it| self.node(it).is_some());
        all
    }

    pub(crate) fn members(&self, lane: Lane) -> Vec<Id> {
        self.lanes.get(&lane.number).map_or(Vec::new(), |members| members.all.all())
    }

    pub(crate) fn behind(&self, gate: Id) -> Vec<Id> {
        let mut held = self.held.all();
        held.retain(|&id| self.node(id).is_some_and(|it| it.before.contains(gate)));
        held
    }

    pub(crate) fn holds_a_blind_one(&self, gate: Id) -> bool {
        let is_behind = |id| self.node(id).is_some_and(|it| it.before.contains(gate));
        self.blind.all().into_iter().any(is_behind)
    }

    pub(super) fn add(&mut self, step: Step<'_>, note: T) -> Id {
        self.make_room();
        let (id, before) = (self.next(), self.before(step));
        let mut is_blind = step.is_blind || self.blind.meets(&before);
        is_blind |= step.waits.iter().any(|&it| it < self.doubt);
        if let Some(lane) = step.lane {
            let members = self.lanes.entry(lane.number).or_default();
            members.all.insert(id);
            if step.is_barrier {
                members.barriers.insert(id);
            }
            is_blind |= members.is_blind;
        }
        match self.gates.meets(&before) {
            true => self.held.insert(id),
            false => self.free.insert(id),
        }
        self.nodes.push_back(Some(Node { before, lane: step.lane, note: Some(note) }));
        if is_blind {
            self.make_blind(id);
        }
        id
    }

    fn before(&self, step: Step<'_>) -> Set {
        let mut before = Set::new();
        let mut follow = |id| {
            if let Some(node) = self.node(id).filter(|_| !before.contains(id)) {
                before.add_from(&node.before, self.first);
                before.insert(id);
            }
        };
        if let Some((lane, members)) =
            step.lane.and_then(|it| Some((it, self.lanes.get(&it.number)?)))
        {
            if step.follows_all && !lane.is_in_order {
                members.all.all().into_iter().rev().for_each(&mut follow);
            }
            let chain = if lane.is_in_order { &members.all } else { &members.barriers };
            if let Some(last) = chain.last() {
                follow(last);
            }
        }
        step.waits.iter().rev().copied().for_each(follow);
        before
    }

    pub(super) fn add_gate(&mut self, note: T) -> Id {
        self.make_room();
        let id = self.next();
        self.gates.insert(id);
        self.nodes.push_back(Some(Node { before: Set::new(), lane: None, note: Some(note) }));
        id
    }

    /// Gives the commands that no other gate holds. Each is to be [released](Self::release) in turn.
    pub(super) fn open(&mut self, gate: Id) -> Vec<Id> {
        if !self.gates.contains(gate) {
            return Vec::new();
        }
        let mut behind = self.behind(gate);
        self.remove(gate, Fate::Ended);
        behind.retain(|&id| self.node(id).is_some_and(|it| !self.gates.meets(&it.before)));
        behind
    }

    pub(super) fn release(&mut self, id: Id) {
        self.held.remove(id);
        self.free.insert(id);
    }

    /// What is behind the gate may run at any time, or never.
    pub(super) fn break_gate(&mut self, gate: Id) {
        if self.gates.contains(gate) {
            self.behind(gate).into_iter().chain([gate]).for_each(|id| self.make_blind(id));
        }
    }

    fn make_blind(&mut self, id: Id) {
        self.leave_sets(id);
        self.blind.insert(id);
        if let Some(note) = self.slot(id).and_then(|it| it.as_mut()?.note.take()) {
            self.gone.push(Gone { id, note, fate: Fate::Unknown });
        }
    }

    /// The host has learnt that the command has started, and so that all before it have ended.
    pub(super) fn start(&mut self, id: Id) {
        if id < self.doubt || self.node(id).is_some() && !self.is_free(id) {
            self.lose_sight();
        }
        let Some(node) = self.node(id) else { return };
        let lane = node.lane;
        for id in node.before.all_from(self.first) {
            self.break_gate(id);
            self.remove(id, Fate::Ended);
        }
        if let Some(lane) = lane.filter(|lane| lane.is_in_order) {
            self.trust(lane);
        }
    }

    /// The host has learnt that the command has ended.
    pub(super) fn end(&mut self, id: Id) {
        self.start(id);
        self.break_gate(id);
        self.remove(id, Fate::Ended);
    }

    /// The host has learnt that all of the lane's commands below `limit` have ended.
    pub(super) fn finish(&mut self, lane: Lane, limit: Id) {
        if self.trust(lane) {
            self.lose_sight();
        }
        for id in self.members(lane).into_iter().rev().filter(|&id| id < limit) {
            if self.node(id).is_some() {
                self.end(id);
            }
        }
    }

    /// The lane's forgotten commands have ended. Says whether one of them was blind.
    fn trust(&mut self, lane: Lane) -> bool {
        let Some(members) = self.lanes.get_mut(&lane.number) else { return false };
        let was_blind = core::mem::take(&mut members.is_blind);
        if members.all.is_empty() {
            self.lanes.remove(&lane.number);
        }
        was_blind
    }

    /// The host may have learnt of the end of anything that can have run.
    pub(super) fn lose_sight(&mut self) {
        self.free.all().into_iter().for_each(|id| self.remove(id, Fate::Unknown));
    }

    fn make_room(&mut self) {
        if self.nodes.len() < WINDOW {
            return;
        }
        let oldest = self.first;
        self.break_gate(oldest);
        if self.blind.contains(oldest) {
            self.doubt = oldest + 1;
            let lane = self.node(oldest).and_then(|node| node.lane);
            if let Some(members) = lane.and_then(|it| self.lanes.get_mut(&it.number)) {
                members.is_blind = true;
            }
        }
        self.remove(oldest, Fate::Forgotten);
    }

    pub(super) fn remove(&mut self, id: Id, fate: Fate) {
        let Some(node) = self.slot(id).and_then(Option::take) else { return };
        while let Some(None) = self.nodes.front() {
            self.nodes.pop_front();
            self.first += 1;
        }
        self.leave_sets(id);
        if let Some(Lane { number, .. }) = node.lane {
            let members = self.lanes.entry(number).or_default();
            members.all.remove(id);
            members.barriers.remove(id);
            if members.all.is_empty() && !members.is_blind {
                self.lanes.remove(&number);
            }
        }
        if let Some(note) = node.note {
            self.gone.push(Gone { id, note, fate });
        }
    }

    fn leave_sets(&mut self, id: Id) {
        for set in [&mut self.free, &mut self.gates, &mut self.held, &mut self.blind] {
            set.remove(id);
        }
    }
}
