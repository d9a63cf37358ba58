//! Finds races: it joins the graph of the commands with what each touches.

use super::fills::{Filler, Fills};
use super::graph::{Fate, Gone, Graph, Lane, Step};
use super::set::{Id, Set};
use super::{Access, Certainty, Space, Way};
use alloc::{collections::BTreeMap, vec::Vec};

#[derive(Clone)]
pub(crate) struct Command<N, L> {
    /// Whatever a report needs.
    pub note: N,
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
    all: Set,
    /// Those that may write.
    changing: Set,
}

pub(crate) struct Model<N, L> {
    graph: Graph<Command<N, L>>,
    users: BTreeMap<Space, Users>,
    /// Anything may have filled a space that is not here.
    fills: BTreeMap<Space, Fills>,
}

impl<N, L> Model<N, L> {
    pub(crate) const fn new() -> Self {
        Self { graph: Graph::new(), users: BTreeMap::new(), fills: BTreeMap::new() }
    }

    pub(crate) fn graph(&self) -> &Graph<Command<N, L>> {
        &self.graph
    }

    /// From now on, only the commands that are added put values in the space.
    pub(crate) fn count_as_empty(&mut self, space: Space) {
        self.fills.insert(space, Fills::default());
    }

    pub(crate) fn count_as_filled(&mut self, space: Space) {
        self.fills.remove(&space);
    }

    pub(crate) fn count_all_as_filled(&mut self) {
        self.fills.clear();
    }

    /// If the command is then [free](Graph::is_free), it is to be [judged](Self::judge).
    pub(crate) fn add(&mut self, step: Step<'_>, command: Command<N, L>) -> Id {
        if step.is_blind {
            self.lose_sight();
        }
        let id = self.graph.next();
        for Access { space, region, way, .. } in &command.accesses {
            let users = self.users.entry(*space).or_default();
            users.all.insert(id);
            if *way != Way::Reads {
                users.changing.insert(id);
                if let Some(fills) = self.fills.get_mut(space) {
                    fills.add(region, id);
                }
            }
        }
        self.graph.add(step, command)
    }

    /// A user event that is open, for commands to wait for.
    pub(crate) fn add_gate(&mut self, note: N) -> Id {
        self.graph.add_gate(Command { note, accesses: Vec::new() })
    }

    /// Gives the commands that may now start. Each is to be [judged](Self::judge), in this order.
    pub(crate) fn open(&mut self, gate: Id) -> Vec<Id> {
        self.graph.open(gate)
    }

    /// The user event has failed.
    pub(crate) fn break_gate(&mut self, gate: Id) {
        self.graph.break_gate(gate);
    }

    /// The races of a command that may start from now on, with those that could start before.
    pub(crate) fn judge(&mut self, id: Id, least: Certainty) -> Vec<Race> {
        self.graph.release(id);
        // What nothing else has filled is there to be written.
        for access in self.graph.note_mut(id).into_iter().flat_map(|it| &mut it.accesses) {
            if access.way == Way::Uses && filler(&self.fills, access) == Filler::Only(id) {
                access.way = Way::Writes;
            }
        }
        let mut races = Vec::new();
        for (access, own) in self.accesses(id).iter().enumerate() {
            let Some(users) = self.users.get(&own.space) else { continue };
            let rivals = if own.way == Way::Reads { &users.changing } else { &users.all };
            for other in self.graph.beside(id, rivals) {
                if other == id || !self.graph.is_free(other) {
                    continue;
                }
                for (others_access, theirs) in self.accesses(other).iter().enumerate() {
                    let Some(mut certainty) = own.clash(theirs) else { continue };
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
        self.graph.note(id).map_or(&[], |command| &command.accesses)
    }

    /// Whether it reads what nothing but that command can have filled.
    fn depends_on(&self, access: &Access<L>, id: Id) -> bool {
        access.way == Way::Reads && filler(&self.fills, access) == Filler::Only(id)
    }

    pub(crate) fn reads_nothing_filled(&self, access: &Access<L>) -> bool {
        access.way == Way::Reads && filler(&self.fills, access) == Filler::Nothing
    }

    pub(crate) fn users(&self, space: Space) -> Vec<Id> {
        self.users.get(&space).map_or(Vec::new(), |users| users.all.all())
    }

    /// The host has learnt that the command has started.
    pub(crate) fn start(&mut self, id: Id) {
        self.graph.start(id);
    }

    /// The host has learnt that the command has ended.
    pub(crate) fn end(&mut self, id: Id) {
        self.graph.end(id);
    }

    /// The host has learnt that the lane's commands below `limit` have ended.
    pub(crate) fn finish(&mut self, lane: Lane, limit: Id) {
        self.graph.finish(lane, limit);
    }

    /// The host may have learnt of the end of any command that can have run.
    pub(crate) fn lose_sight(&mut self) {
        self.graph.lose_sight();
    }

    /// The driver has refused the command.
    pub(crate) fn withdraw(&mut self, id: Id) {
        self.graph.remove(id, Fate::Withdrawn);
    }

    /// Gives back the commands of which nothing more can be said. Call it after each change.
    pub(crate) fn take_gone(&mut self) -> Vec<Gone<Command<N, L>>> {
        let gone = core::mem::take(&mut self.graph.gone);
        for Gone { id, note, fate } in &gone {
            for Access { space, .. } in &note.accesses {
                let users = self.users.entry(*space).or_default();
                users.all.remove(*id);
                users.changing.remove(*id);
                if users.all.is_empty() {
                    self.users.remove(space);
                }
                if let (Fate::Withdrawn, Some(fills)) = (fate, self.fills.get_mut(space)) {
                    fills.withdraw(*id);
                }
            }
        }
        gone
    }
}

fn filler<L>(fills: &BTreeMap<Space, Fills>, access: &Access<L>) -> Filler {
    fills.get(&access.space).map_or(Filler::Several, |fills| fills.filler(&access.region))
}
