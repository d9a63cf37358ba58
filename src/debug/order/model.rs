//! Finds races: it joins the graph of the commands with what each touches.

use super::happens_before::{Dependencies, HappensBefore, QueueKey, RemovalCause, Removed};
use super::id_set::{Id, IdSet};
use super::initialization::{Writer, Writers};
use super::{Access, AccessMode, Certainty, RangeIndex, Space};
use alloc::{collections::BTreeMap, vec::Vec};

#[derive(Clone)]
pub(crate) struct CommandNode<N, L> {
    /// Whatever a report needs.
    pub info: N,
    pub accesses: Vec<Access<L>>,
}

/// A command's race with an `other`. Each has the index of its access.
pub(crate) struct Race {
    pub access: usize,
    pub other: Id,
    pub others_access: usize,
    pub certainty: Certainty,
}

/// The commands that touch a space.
#[derive(Default)]
struct Users {
    all: IdSet,
    /// Those that may write.
    changing: IdSet,
    /// The span of each access, by its command and its index. It is made once it is needed.
    spans: Option<RangeIndex<(Id, usize)>>,
}

/// Up to so many unordered commands, a transfer is compared with each.
const FEW: u32 = 4;

pub(crate) struct Model<N, L> {
    graph: HappensBefore<CommandNode<N, L>>,
    users: BTreeMap<Space, Users>,
    /// Anything may have filled a space that is not here.
    writers: BTreeMap<Space, Writers>,
}

impl<N, L> Model<N, L> {
    pub(crate) const fn new() -> Self {
        Self { graph: HappensBefore::new(), users: BTreeMap::new(), writers: BTreeMap::new() }
    }

    pub(crate) fn graph(&self) -> &HappensBefore<CommandNode<N, L>> {
        &self.graph
    }

    /// From now on, only the commands that are added put values in the space.
    pub(crate) fn mark_uninitialized(&mut self, space: Space) {
        self.writers.insert(space, Writers::default());
    }

    pub(crate) fn mark_initialized(&mut self, space: Space) {
        self.writers.remove(&space);
    }

    pub(crate) fn mark_all_initialized(&mut self) {
        self.writers.clear();
    }

    /// If the command is then [ready](HappensBefore::is_ready), it is to be [judged](Self::judge).
    pub(crate) fn add(&mut self, dependencies: Dependencies<'_>, command: CommandNode<N, L>) -> Id {
        if dependencies.is_blind {
            self.lose_sight();
        }
        let id = self.graph.next();
        for (index, Access { space, region, mode, .. }) in command.accesses.iter().enumerate() {
            let users = self.users.entry(*space).or_default();
            users.all.insert(id);
            if let Some(spans) = &mut users.spans {
                spans.insert(region.span(), (id, index));
            }
            if mode.may_write() {
                users.changing.insert(id);
                if let Some(writers) = self.writers.get_mut(space) {
                    writers.add(region, id);
                }
            }
        }
        self.graph.add(dependencies, command)
    }

    /// A user event that is open, for commands to wait for.
    pub(crate) fn add_user_event(&mut self, info: N) -> Id {
        self.graph.add_user_event(CommandNode { info, accesses: Vec::new() })
    }

    /// Gives the commands that may now start. Each is to be [judged](Self::judge), in this order.
    pub(crate) fn open(&mut self, user_event: Id) -> Vec<Id> {
        self.graph.open(user_event)
    }

    /// The user event has failed.
    pub(crate) fn fail_user_event(&mut self, user_event: Id) {
        self.graph.fail_user_event(user_event);
    }

    /// The races of a command that may start from now on, with those that could start before.
    pub(crate) fn judge(&mut self, id: Id, least: Certainty) -> Vec<Race> {
        self.graph.make_ready(id);
        // What nothing else has filled is there to be written.
        for access in self.graph.info_mut(id).into_iter().flat_map(|it| &mut it.accesses) {
            if access.mode == AccessMode::MayWrite
                && writer(&self.writers, access) == Writer::Only(id)
            {
                access.mode = AccessMode::Writes;
            }
        }
        let mut races = Vec::new();
        let Some(ancestors) = self.graph.ancestors(id) else { return races };
        for (access, own) in accesses(&self.graph, id).iter().enumerate() {
            let Some(users) = self.users.get_mut(&own.space) else { continue };
            for other in users.rivals(&self.graph, own, ancestors) {
                if other == id || !self.graph.is_ready(other) {
                    continue;
                }
                for (others_access, theirs) in self.accesses(other).iter().enumerate() {
                    let Some(mut certainty) = own.conflict(theirs) else { continue };
                    if self.depends_on(own, other) || self.depends_on(theirs, id) {
                        certainty = Certainty::Sure;
                    }
                    if certainty >= least {
                        races.push(Race { access, other, others_access, certainty });
                    }
                }
            }
        }
        races
    }

    pub(crate) fn accesses(&self, id: Id) -> &[Access<L>] {
        accesses(&self.graph, id)
    }

    /// Whether it reads what nothing but that command can have filled.
    fn depends_on(&self, access: &Access<L>, id: Id) -> bool {
        access.mode == AccessMode::Reads && writer(&self.writers, access) == Writer::Only(id)
    }

    pub(crate) fn reads_uninitialized(&self, access: &Access<L>) -> bool {
        access.mode == AccessMode::Reads && writer(&self.writers, access) == Writer::Nothing
    }

    pub(crate) fn users(&self, space: Space) -> Vec<Id> {
        self.users.get(&space).map_or(Vec::new(), |users| users.all.all())
    }

    /// Whether a command that has not ended may write the space.
    pub(crate) fn has_writer(&self, space: Space) -> bool {
        self.users.get(&space).is_some_and(|users| !users.changing.is_empty())
    }

    /// The host has learnt that the command has started.
    pub(crate) fn start(&mut self, id: Id) {
        self.graph.start(id);
    }

    /// The host has learnt that the command has ended.
    pub(crate) fn end(&mut self, id: Id) {
        self.graph.end(id);
    }

    /// The host has learnt that the queue's commands below `limit` have ended.
    pub(crate) fn finish(&mut self, queue_key: QueueKey, limit: Id) {
        self.graph.finish(queue_key, limit);
    }

    /// The host may have learnt of the end of any command that can have run.
    pub(crate) fn lose_sight(&mut self) {
        self.graph.lose_sight();
    }

    /// The driver has refused the command.
    pub(crate) fn withdraw(&mut self, id: Id) {
        self.graph.remove(id, RemovalCause::Withdrawn);
    }

    /// Gives back the commands of which nothing more can be said. Call it after each change.
    pub(crate) fn take_removed(&mut self) -> Vec<Removed<CommandNode<N, L>>> {
        let removed = core::mem::take(&mut self.graph.removed);
        for Removed { id, info, cause } in &removed {
            for (index, Access { space, region, .. }) in info.accesses.iter().enumerate() {
                let users = self.users.entry(*space).or_default();
                if let Some(spans) = &mut users.spans {
                    spans.remove(region.span(), (*id, index));
                }
                users.all.remove(*id);
                users.changing.remove(*id);
                if users.all.is_empty() {
                    self.users.remove(space);
                }
                if let (RemovalCause::Withdrawn, Some(writers)) =
                    (cause, self.writers.get_mut(space))
                {
                    writers.withdraw(*id);
                }
            }
        }
        removed
    }
}

impl Users {
    /// Those that may conflict with `own`, less its command's ancestors.
    fn rivals<N, L>(
        &mut self,
        graph: &HappensBefore<CommandNode<N, L>>,
        own: &Access<L>,
        ancestors: &IdSet,
    ) -> Vec<Id> {
        let rivals = if own.mode.may_write() { &self.all } else { &self.changing };
        if !own.is_exact || rivals.count_not_in(ancestors) <= FEW {
            return rivals.not_in(ancestors);
        }
        let spans = self.spans.get_or_insert_with(|| {
            let mut spans = RangeIndex::new();
            for id in self.all.all() {
                let all = accesses(graph, id).iter().enumerate();
                for (index, access) in all.filter(|(_, it)| it.space == own.space) {
                    spans.insert(access.region.span(), (id, index));
                }
            }
            spans
        });
        let near = spans.overlapping(own.region.span()).map(|(id, _)| id);
        let mut found =
            Vec::from_iter(near.filter(|&id| rivals.contains(id) && !ancestors.contains(id)));
        found.sort_unstable();
        found.dedup();
        found
    }
}

fn accesses<N, L>(graph: &HappensBefore<CommandNode<N, L>>, id: Id) -> &[Access<L>] {
    graph.info(id).map_or(&[], |command| &command.accesses)
}

fn writer<L>(writers: &BTreeMap<Space, Writers>, access: &Access<L>) -> Writer {
    writers.get(&access.space).map_or(Writer::Several, |writers| writers.writer(&access.region))
}
