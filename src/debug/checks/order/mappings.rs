//! The mappings, from their command until the end of their unmap.

use super::accesses;
use crate::debug::order::{AccessMode, Certainty, HappensBefore, Id, RemovalCause, Space};
use crate::debug::record::{Access, Object, TrackedCommand};
use crate::debug::reports::Place;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{sync::Arc, vec::Vec};

/// How many unmaps are remembered, to explain a second one.
const REMEMBERED: usize = 64;

#[derive(Clone)]
pub(super) struct Mapping {
    pub access: Access,
    pub place: Place,
    map: Id,
    /// Once the driver has told it.
    pointer: Option<usize>,
    pub unmap: Option<(Id, Place)>,
}

pub(super) struct Mappings {
    open: BTreeMap<Space, Vec<Mapping>>,
    /// Each with its object and its pointer, the oldest first.
    unmaps: VecDeque<(Arc<Object>, usize, Place)>,
}

impl Mappings {
    pub(super) const fn new() -> Self {
        Self { open: BTreeMap::new(), unmaps: VecDeque::new() }
    }

    pub(super) fn open(&mut self, map: Id, access: Access, place: Place) {
        let mapping = Mapping { access, place, map, pointer: None, unmap: None };
        self.open.entry(mapping.access.space).or_default().push(mapping);
    }

    /// The map has succeeded.
    pub(super) fn point(&mut self, map: Id, space: Space, pointer: usize) {
        self.unmaps.retain(|it| it.1 != pointer);
        if let Some(mapping) = self.of(space).find(|it| it.map == map) {
            mapping.pointer = Some(pointer);
        }
    }

    fn of(&mut self, space: Space) -> impl DoubleEndedIterator<Item = &mut Mapping> {
        self.open.get_mut(&space).into_iter().flatten()
    }

    /// Gives the unmap's access. Of two mappings with one pointer, it is not known which is meant,
    /// so this takes the one that forbids most.
    pub(super) fn close(
        &mut self,
        unmap: (Id, Place),
        object: &Object,
        pointer: usize,
    ) -> Option<Access> {
        let is_it = |it: &&mut Mapping| it.pointer == Some(pointer) && it.unmap.is_none();
        let weight =
            |it: &&mut Mapping| (it.access.mode == AccessMode::Writes, it.access.region.size());
        let mapping = self.of(object.memory()?.space()).filter(is_it).rev().max_by_key(weight)?;
        mapping.unmap = Some(unmap);
        Some(mapping.access.clone())
    }

    /// The unmap has succeeded.
    pub(super) fn remember(&mut self, object: Arc<Object>, pointer: usize, place: Place) {
        if self.unmaps.len() == REMEMBERED {
            self.unmaps.pop_front();
        }
        self.unmaps.push_back((object, pointer, place));
    }

    pub(super) fn earlier_unmap(&self, object: &Arc<Object>, pointer: usize) -> Option<Place> {
        let found = self.unmaps.iter().rfind(|it| Arc::ptr_eq(&it.0, object) && it.1 == pointer);
        found.map(|(.., place)| place.clone())
    }

    /// Nothing more can be said of a map or an unmap.
    pub(super) fn retire(&mut self, id: Id, space: Space, cause: RemovalCause) {
        let Some(mappings) = self.open.get_mut(&space) else { return };
        mappings.retain_mut(|it| {
            let is_its_unmap = it.unmap.as_ref().is_some_and(|unmap| unmap.0 == id);
            if is_its_unmap && cause == RemovalCause::Withdrawn {
                it.unmap = None;
                return true;
            }
            !is_its_unmap && (it.map != id || cause == RemovalCause::Ended)
        });
        if mappings.is_empty() {
            self.open.remove(&space);
        }
    }

    /// They may have been unmapped unseen.
    pub(super) fn forget(&mut self) {
        self.open.clear();
    }

    /// The mapping that most surely forbids this access of a command that may start.
    pub(super) fn against(
        &self,
        graph: &HappensBefore<TrackedCommand>,
        id: Id,
        access: &Access,
    ) -> Option<(Certainty, &Mapping)> {
        let is_in_force = |it: &&Mapping| {
            !graph.is_blocked(it.map)
                && it.unmap.as_ref().is_none_or(|it| !graph.is_before(it.0, id))
        };
        let in_force = self.open.get(&access.space)?.iter().filter(is_in_force);
        in_force.filter_map(|it| Some((it.forbids(access)?, it))).max_by_key(|it| it.0)
    }

    pub(super) fn never_unmapped(&self) -> Vec<Place> {
        let open =
            self.open.values().flatten().filter(|it| it.unmap.is_none() && it.pointer.is_some());
        open.map(|it| it.place.clone()).collect()
    }
}

impl Mapping {
    /// A mapping claims its whole object, but only its own part of an allocation.
    fn forbids(&self, access: &Access) -> Option<Certainty> {
        let (mapped, is_allocation) = (&self.access.region, accesses::allocation(access).is_some());
        let used = if is_allocation {
            access.region
        } else {
            accesses::extent(access.target.object.as_ref()?)?
        };
        let is_used = !is_allocation || access.is_exact || mapped.covers(&used);
        match (self.access.mode, access.mode) {
            _ if !mapped.overlaps(&used) => None,
            (AccessMode::Reads, AccessMode::Reads) => None,
            (AccessMode::Writes, _) | (_, AccessMode::Writes) if is_used => Some(Certainty::Sure),
            _ => Some(Certainty::Likely),
        }
    }
}
