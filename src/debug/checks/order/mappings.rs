//! The mappings, from their command until the end of their unmap.

use super::{accesses, host_samples::Samples};
use crate::debug::order::{AccessMode, Certainty, HappensBefore, Id, Region, RemovalCause, Space};
use crate::debug::record::{Access, Object, TrackedCommand};
use crate::debug::reports::Place;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

/// How many unmaps are remembered, to explain a second one.
const REMEMBERED: usize = 64;

#[derive(Clone)]
pub(super) struct Mapping {
    pub access: Access,
    pub place: Place,
    map: Id,
    /// Once the driver has given it.
    pub result: Option<MapResult>,
    pub unmap: Option<(Id, Place)>,
    /// Whether the host has changed it, although it is only for reading.
    pub is_changed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct MapResult {
    pub pointer: usize,
    /// Its addresses, if they are known.
    pub region: Option<Region>,
    /// Whether its flags are `CL_MAP_READ` alone.
    pub is_read_only: bool,
}

pub(super) struct Mappings {
    open: BTreeMap<Space, Vec<Mapping>>,
    /// Of those that are only for reading, by their map. In place of an index, each has its space.
    samples: Samples,
    /// Each with its object and its pointer, the oldest first.
    unmaps: VecDeque<(Arc<Object>, usize, Place)>,
}

impl Mappings {
    pub(super) const fn new() -> Self {
        Self { open: BTreeMap::new(), samples: Samples::new(), unmaps: VecDeque::new() }
    }

    pub(super) fn open(&mut self, map: Id, access: Access, place: Place) {
        let mapping = Mapping { access, place, map, result: None, unmap: None, is_changed: false };
        self.open.entry(mapping.access.space).or_default().push(mapping);
    }

    /// The map has succeeded.
    pub(super) fn set_result(&mut self, map: Id, space: Space, result: MapResult) {
        self.unmaps.retain(|it| it.1 != result.pointer);
        if let Some(mapping) = self.of(space).find(|it| it.map == map) {
            mapping.result = Some(result);
        }
    }

    fn of(&mut self, space: Space) -> impl DoubleEndedIterator<Item = &mut Mapping> {
        self.open.get_mut(&space).into_iter().flatten()
    }

    /// The map has ended, and no command writes its space. If it is only for reading, this takes a sample.
    pub(super) fn sample(
        &mut self,
        map: Id,
        space: Space,
        may_be_written: impl Fn(Range<usize>) -> bool,
    ) {
        // The host may write to the SVM under a buffer through its own pointer.
        let is_over_svm = |it: &Mapping| {
            accesses::memory(&it.access).is_some_and(|it| it.storage.allocation.is_some())
        };
        let has_writer = self.of(space).any(|it| it.access.mode.may_write() || is_over_svm(it));
        let result =
            self.of(space).find(|it| it.map == map && it.unmap.is_none()).and_then(|it| it.result);
        if let Some(MapResult { region: Some(region), is_read_only: true, .. }) = result {
            if !has_writer && !may_be_written(region.span()) {
                self.samples.take(map, space, &region);
            }
        }
    }

    /// A driver may change this memory from now on. A change so far is the host's.
    pub(super) fn close_samples(&mut self, range: &Range<usize>) {
        for (map, space) in self.samples.close(range) {
            self.of(space).filter(|it| it.map == map).for_each(|it| it.is_changed = true);
        }
    }

    /// As [`Self::close_samples`], for all that is mapped of a space.
    pub(super) fn close_samples_of(&mut self, space: Space) {
        for mapping in self.open.get_mut(&space).into_iter().flatten() {
            mapping.is_changed |=
                self.samples.remove(mapping.map).is_some_and(|it| it.has_changed());
        }
    }

    /// Gives the mapping that the unmap ends. Of two of one object with one pointer, it is not known
    /// which is meant, so this takes the one that forbids most.
    pub(super) fn close(
        &mut self,
        unmap: (Id, Place),
        object: &Arc<Object>,
        pointer: usize,
    ) -> Option<Mapping> {
        let is_it = |it: &&mut Mapping| {
            it.access.target.object.as_ref().is_some_and(|it| Arc::ptr_eq(it, object))
                && it.result.is_some_and(|it| it.pointer == pointer)
                && it.unmap.is_none()
        };
        let weight =
            |it: &&mut Mapping| (it.access.mode == AccessMode::Writes, it.access.region.size());
        let mapping = self
            .open
            .get_mut(&object.memory()?.space())?
            .iter_mut()
            .filter(is_it)
            .rev()
            .max_by_key(weight)?;
        mapping.unmap = Some(unmap);
        mapping.is_changed |= self.samples.remove(mapping.map).is_some_and(|it| it.has_changed());
        Some(mapping.clone())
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
        (self.open, self.samples) = (BTreeMap::new(), Samples::new());
    }

    /// An allocation may be freed while it is mapped.
    pub(super) fn forget_allocation(&mut self, space: Space) {
        for mapping in self.open.remove(&space).into_iter().flatten() {
            self.samples.remove(mapping.map);
        }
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
        let under_it = accesses::memory(access)?.storage.allocation.as_ref();
        let spaces = [Some(access.space), under_it.and_then(|it| Some(it.memory()?.space()))];
        let open = spaces.into_iter().filter_map(|space| self.open.get(&space?)).flatten();
        open.filter(is_in_force)
            .filter_map(|it| Some((it.forbids(access)?, it)))
            .max_by_key(|it| it.0)
    }

    pub(super) fn never_unmapped(&self) -> Vec<Place> {
        let is_freed = |it: &Mapping| {
            accesses::allocation(&it.access).is_some()
                && it.access.target.object.as_ref().is_some_and(|it| !it.is_live())
        };
        let is_leaked = |it: &&Mapping| it.unmap.is_none() && it.result.is_some() && !is_freed(it);
        self.open.values().flatten().filter(is_leaked).map(|it| it.place.clone()).collect()
    }
}

impl Mapping {
    /// A mapping claims its whole allocation, or each memory object that it has a part of.
    fn forbids(&self, access: &Access) -> Option<Certainty> {
        let is_claimed = accesses::allocation(&self.access).is_some()
            || self.access.region.overlaps(&accesses::extent(access.target.object.as_ref()?)?);
        match (self.access.mode, access.mode) {
            _ if !is_claimed => None,
            (AccessMode::Reads, AccessMode::Reads) | (_, AccessMode::Needs) => None,
            (AccessMode::Writes, _) | (_, AccessMode::Writes) => Some(Certainty::Sure),
            _ => Some(Certainty::Likely),
        }
    }
}
