//! Which commands are before which. It has only those whose end the host has yet to learn, since all
//! others are before whatever starts from now on.

use super::id_set::{Id, IdSet};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

/// A command is forgotten when so many have come after it.
pub(crate) const WINDOW: usize = 4096;

/// A queue, or the inside of one replay.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct QueueKey {
    pub number: usize,
    pub is_in_order: bool,
}

/// What orders a new command.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dependencies<'a> {
    pub queue_key: Option<QueueKey>,
    pub waits: &'a [Id],
    /// Whether it waits for all the earlier commands of its queue.
    pub follows_all: bool,
    /// Whether all the later ones wait for it.
    pub is_barrier: bool,
    /// Whether something that cannot be seen may order it too.
    pub is_blind: bool,
}

/// A command that has left the graph, since nothing more can be said of it.
pub(crate) struct Removed<T> {
    pub id: Id,
    pub info: T,
    pub cause: RemovalCause,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RemovalCause {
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
    before: IdSet,
    queue_key: Option<QueueKey>,
    /// A blind node has none.
    info: Option<T>,
}

#[derive(Default)]
struct Members {
    all: IdSet,
    barriers: IdSet,
    /// Whether a blind one was forgotten.
    is_blind: bool,
}

/// Each node is in one of the four sets.
pub(crate) struct HappensBefore<T> {
    /// The number of the first node.
    first: Id,
    nodes: VecDeque<Option<Node<T>>>,
    queue_keys: BTreeMap<usize, Members>,
    /// These may start at any time.
    ready: IdSet,
    /// User events that are open.
    user_events: IdSet,
    /// These are behind a user event.
    blocked: IdSet,
    /// These may be before or after anything, and so may all that follows them.
    blind: IdSet,
    /// Below this, a number may be that of a blind node that was forgotten.
    forgotten_blind_below: Id,
    pub removed: Vec<Removed<T>>,
}

impl<T> HappensBefore<T> {
    pub(super) const fn new() -> Self {
        Self {
            first: 0,
            nodes: VecDeque::new(),
            queue_keys: BTreeMap::new(),
            ready: IdSet::new(),
            user_events: IdSet::new(),
            blocked: IdSet::new(),
            blind: IdSet::new(),
            forgotten_blind_below: 0,
            removed: Vec::new(),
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

    pub(crate) fn info(&self, id: Id) -> Option<&T> {
        self.node(id)?.info.as_ref()
    }

    pub(super) fn info_mut(&mut self, id: Id) -> Option<&mut T> {
        self.slot(id)?.as_mut()?.info.as_mut()
    }

    pub(crate) fn is_ready(&self, id: Id) -> bool {
        self.ready.contains(id)
    }

    pub(crate) fn is_blocked(&self, id: Id) -> bool {
        self.blocked.contains(id)
    }

    pub(crate) fn has_blocked(&self) -> bool {
        !self.blocked.is_empty()
    }

    /// Whether `later` starts only when `earlier` has ended, or nothing is known of that.
    pub(crate) fn is_before(&self, earlier: Id, later: Id) -> bool {
        self.node(earlier).is_none()
            || self.node(later).is_none_or(|it| it.before.contains(earlier))
    }

    /// The commands that are before this one. Some may have been removed.
    pub(super) fn ancestors(&self, id: Id) -> Option<&IdSet> {
        Some(&self.node(id)?.before)
    }

    /// These commands, and the commands and user events that they wait for, directly or not.
    pub(crate) fn with_ancestors(&self, waits: &[Id]) -> Vec<Id> {
        let mut all = self.before(Dependencies { waits, ..Dependencies::default() }).all();
        all.retain(|&it| self.node(it).is_some());
        all
    }

    pub(crate) fn members(&self, queue_key: QueueKey) -> Vec<Id> {
        self.queue_keys.get(&queue_key.number).map_or(Vec::new(), |members| members.all.all())
    }

    pub(crate) fn behind(&self, user_event: Id) -> Vec<Id> {
        let mut blocked = self.blocked.all();
        blocked.retain(|&id| self.node(id).is_some_and(|it| it.before.contains(user_event)));
        blocked
    }

    pub(crate) fn blocks_a_blind_one(&self, user_event: Id) -> bool {
        let is_behind = |id| self.node(id).is_some_and(|it| it.before.contains(user_event));
        self.blind.all().into_iter().any(is_behind)
    }

    pub(super) fn add(&mut self, dependencies: Dependencies<'_>, info: T) -> Id {
        self.make_room();
        let (id, before) = (self.next(), self.before(dependencies));
        let mut is_blind = dependencies.is_blind || self.blind.meets(&before);
        is_blind |= dependencies.waits.iter().any(|&it| it < self.forgotten_blind_below);
        if let Some(queue_key) = dependencies.queue_key {
            let members = self.queue_keys.entry(queue_key.number).or_default();
            members.all.insert(id);
            if dependencies.is_barrier {
                members.barriers.insert(id);
            }
            is_blind |= members.is_blind;
        }
        match self.user_events.meets(&before) {
            true => self.blocked.insert(id),
            false => self.ready.insert(id),
        }
        self.nodes.push_back(Some(Node {
            before,
            queue_key: dependencies.queue_key,
            info: Some(info),
        }));
        if is_blind {
            self.make_blind(id);
        }
        id
    }

    fn before(&self, dependencies: Dependencies<'_>) -> IdSet {
        let mut before = IdSet::new();
        let mut follow = |id| {
            if let Some(node) = self.node(id).filter(|_| !before.contains(id)) {
                before.add_from(&node.before, self.first);
                before.insert(id);
            }
        };
        if let Some((queue_key, members)) =
            dependencies.queue_key.and_then(|it| Some((it, self.queue_keys.get(&it.number)?)))
        {
            if dependencies.follows_all && !queue_key.is_in_order {
                members.all.all().into_iter().rev().for_each(&mut follow);
            }
            let chain = if queue_key.is_in_order { &members.all } else { &members.barriers };
            if let Some(last) = chain.last() {
                follow(last);
            }
        }
        dependencies.waits.iter().rev().copied().for_each(follow);
        before
    }

    pub(super) fn add_user_event(&mut self, info: T) -> Id {
        self.make_room();
        let id = self.next();
        self.user_events.insert(id);
        self.nodes.push_back(Some(Node {
            before: IdSet::new(),
            queue_key: None,
            info: Some(info),
        }));
        id
    }

    /// Gives the commands that no other user event blocks. Each is to be [made ready](Self::make_ready) in turn.
    pub(super) fn open(&mut self, user_event: Id) -> Vec<Id> {
        if !self.user_events.contains(user_event) {
            return Vec::new();
        }
        let mut behind = self.behind(user_event);
        self.remove(user_event, RemovalCause::Ended);
        behind.retain(|&id| self.node(id).is_some_and(|it| !self.user_events.meets(&it.before)));
        behind
    }

    pub(super) fn make_ready(&mut self, id: Id) {
        self.blocked.remove(id);
        self.ready.insert(id);
    }

    /// What is behind the user event may run at any time, or never.
    pub(super) fn fail_user_event(&mut self, user_event: Id) {
        if self.user_events.contains(user_event) {
            self.behind(user_event)
                .into_iter()
                .chain([user_event])
                .for_each(|id| self.make_blind(id));
        }
    }

    fn make_blind(&mut self, id: Id) {
        self.leave_sets(id);
        self.blind.insert(id);
        if let Some(info) = self.slot(id).and_then(|it| it.as_mut()?.info.take()) {
            self.removed.push(Removed { id, info, cause: RemovalCause::Unknown });
        }
    }

    /// The host has learnt that the command has started, and so that all before it have ended.
    pub(super) fn start(&mut self, id: Id) {
        if id < self.forgotten_blind_below || self.node(id).is_some() && !self.is_ready(id) {
            self.lose_sight();
        }
        let Some(node) = self.node(id) else { return };
        let queue_key = node.queue_key;
        for id in node.before.all_from(self.first) {
            self.fail_user_event(id);
            self.remove(id, RemovalCause::Ended);
        }
        if let Some(queue_key) = queue_key.filter(|queue_key| queue_key.is_in_order) {
            self.clear_blindness(queue_key);
        }
    }

    /// The host has learnt that the command has ended.
    pub(super) fn end(&mut self, id: Id) {
        self.start(id);
        self.fail_user_event(id);
        self.remove(id, RemovalCause::Ended);
    }

    /// The host has learnt that all of the queue's commands below `limit` have ended.
    pub(super) fn finish(&mut self, queue_key: QueueKey, limit: Id) {
        if self.clear_blindness(queue_key) {
            self.lose_sight();
        }
        for id in self.members(queue_key).into_iter().rev().filter(|&id| id < limit) {
            if self.node(id).is_some() {
                self.end(id);
            }
        }
    }

    /// The queue's forgotten commands have ended. Says whether one of them was blind.
    fn clear_blindness(&mut self, queue_key: QueueKey) -> bool {
        let Some(members) = self.queue_keys.get_mut(&queue_key.number) else { return false };
        let was_blind = core::mem::take(&mut members.is_blind);
        if members.all.is_empty() {
            self.queue_keys.remove(&queue_key.number);
        }
        was_blind
    }

    /// The host may have learnt of the end of anything that can have run.
    pub(super) fn lose_sight(&mut self) {
        self.ready.all().into_iter().for_each(|id| self.remove(id, RemovalCause::Unknown));
    }

    fn make_room(&mut self) {
        if self.nodes.len() < WINDOW {
            return;
        }
        let oldest = self.first;
        self.fail_user_event(oldest);
        if self.blind.contains(oldest) {
            self.forgotten_blind_below = oldest + 1;
            let queue_key = self.node(oldest).and_then(|node| node.queue_key);
            if let Some(members) = queue_key.and_then(|it| self.queue_keys.get_mut(&it.number)) {
                members.is_blind = true;
            }
        }
        self.remove(oldest, RemovalCause::Forgotten);
    }

    pub(super) fn remove(&mut self, id: Id, cause: RemovalCause) {
        let Some(node) = self.slot(id).and_then(Option::take) else { return };
        while let Some(None) = self.nodes.front() {
            self.nodes.pop_front();
            self.first += 1;
        }
        self.leave_sets(id);
        if let Some(QueueKey { number, .. }) = node.queue_key {
            let members = self.queue_keys.entry(number).or_default();
            members.all.remove(id);
            members.barriers.remove(id);
            if members.all.is_empty() && !members.is_blind {
                self.queue_keys.remove(&number);
            }
        }
        if let Some(info) = node.info {
            self.removed.push(Removed { id, info, cause });
        }
    }

    fn leave_sets(&mut self, id: Id) {
        for set in [&mut self.ready, &mut self.user_events, &mut self.blocked, &mut self.blind] {
            set.remove(id);
        }
    }
}
