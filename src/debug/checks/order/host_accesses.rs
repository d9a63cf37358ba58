//! The host's addresses that a driver has: those that unfinished commands use, and those that buffers keep
//! their values at.

use super::accesses;
use crate::debug::functions::action::Allocation;
use crate::debug::order::{Id, IdSet, RangeIndex, Space};
use crate::debug::record::{CommandType, TrackedCommand, HOST};
use crate::debug::reports::Place;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

/// Where a command may change the host's memory without a known address.
pub(super) const ANYWHERE: Range<usize> = 0..usize::MAX;

pub(super) struct HostAccesses {
    /// By their command and the index of its access.
    ranges: BTreeMap<(Id, usize), Range<usize>>,
    /// The same by where each starts.
    by_start: BTreeSet<(usize, Id, usize)>,
    /// Those of them that may be written.
    written: RangeIndex<(Id, usize)>,
    /// The commands that may write [`ANYWHERE`].
    pub unbounded: IdSet,
    /// The maps and unmaps, whose driver fills memory that is not known yet.
    mapping: IdSet,
    backings: BTreeMap<Space, Backing>,
    /// Where each backing starts.
    starts: BTreeSet<(usize, Space)>,
}

/// The memory of a `CL_MEM_USE_HOST_PTR` object.
struct Backing {
    range: Range<usize>,
    deallocation: Option<Deallocation>,
}

/// Where and how memory was freed.
#[derive(Clone)]
pub(super) struct Deallocation {
    /// "freed" or "moved".
    pub verb: &'static str,
    pub place: Place,
}

impl HostAccesses {
    pub(super) const fn new() -> Self {
        Self {
            ranges: BTreeMap::new(),
            by_start: BTreeSet::new(),
            written: RangeIndex::new(),
            unbounded: IdSet::new(),
            mapping: IdSet::new(),
            backings: BTreeMap::new(),
            starts: BTreeSet::new(),
        }
    }

    /// Whether no address is known.
    pub(super) fn is_empty(&self) -> bool {
        self.ranges.is_empty() && self.starts.is_empty()
    }

    /// Gives the known ranges that the command may write.
    pub(super) fn add(
        &mut self,
        id: Id,
        TrackedCommand { info, accesses }: &TrackedCommand,
    ) -> Vec<Range<usize>> {
        let mut written = Vec::new();
        for (index, access) in accesses.iter().enumerate() {
            let is_live = access.target.object.as_ref().is_some_and(|it| it.is_live());
            let (range, may_write) =
                if access.space == HOST || accesses::allocation(access).is_some() && is_live {
                    (access.region.span(), access.mode.may_write())
                } else if let Some(Backing { range, deallocation: None }) =
                    self.backings.get(&access.space)
                {
                    // A driver may bring that memory up to date at any use.
                    (range.clone(), true)
                } else {
                    // A backed object is released, but a sub-buffer or a command buffer still has it.
                    if accesses::is_backed(access) || access.target.may_be_reused {
                        self.unbounded.insert(id);
                    }
                    continue;
                };
            if may_write {
                self.written.insert(range.clone(), (id, index));
                written.push(range.clone());
            }
            self.by_start.insert((range.start, id, index));
            self.ranges.insert((id, index), range);
        }
        // Shared virtual memory may hold pointers to any other.
        let has_svm =
            || accesses.iter().any(|it| accesses::allocation(it) == Some(Allocation::Svm));
        match info.command_type {
            CommandType::Map | CommandType::Unmap => self.mapping.insert(id),
            CommandType::Launch { is_indirect, .. }
                if is_indirect || info.has_system_memory() || has_svm() =>
            {
                self.unbounded.insert(id)
            }
            _ => {}
        }
        written
    }

    pub(super) fn remove(&mut self, id: Id) {
        self.unbounded.remove(id);
        self.mapping.remove(id);
        while let Some((&key, _)) = self.ranges.range((id, 0)..(id + 1, 0)).next() {
            self.remove_access(key);
        }
    }

    fn remove_access(&mut self, (id, index): (Id, usize)) {
        if let Some(range) = self.ranges.remove(&(id, index)) {
            self.by_start.remove(&(range.start, id, index));
            self.written.remove(range, (id, index));
        }
    }

    /// The driver frees the block in its own time, and its addresses may then be another's. Gives
    /// the commands that had a part of it.
    pub(super) fn invalidate(&mut self, block: &Range<usize>) -> Vec<Id> {
        let users = self.users(block);
        users.iter().for_each(|&key| self.remove_access(key));
        users.into_iter().map(|(id, _)| id).collect()
    }

    /// Whether the addresses of a command's access still stand for the same memory.
    pub(super) fn has(&self, id: Id, index: usize) -> bool {
        self.ranges.contains_key(&(id, index))
    }

    /// By any command but a map or an unmap.
    pub(super) fn may_be_written(&self, range: Range<usize>) -> bool {
        !self.unbounded.is_empty() || self.written.overlapping(range).next().is_some()
    }

    pub(super) fn has_mapping_commands(&self) -> bool {
        !self.mapping.is_empty()
    }

    /// The commands that use a part of this block, each with the index of its access.
    pub(super) fn users(&self, block: &Range<usize>) -> Vec<(Id, usize)> {
        let inside = self.by_start.range((block.start, 0, 0)..(block.end, 0, 0));
        inside.map(|&(_, id, index)| (id, index)).collect()
    }

    pub(super) fn back(&mut self, space: Space, range: Range<usize>) {
        self.starts.insert((range.start, space));
        self.backings.insert(space, Backing { range, deallocation: None });
    }

    pub(super) fn stop_backing(&mut self, space: Space) -> Option<Deallocation> {
        let Backing { range, deallocation } = self.backings.remove(&space)?;
        self.starts.remove(&(range.start, space));
        deallocation
    }

    /// The spaces that keep their values in this block.
    pub(super) fn backed_by(&self, block: &Range<usize>) -> Vec<Space> {
        self.starts.range((block.start, 0)..(block.end, 0)).map(|&(_, space)| space).collect()
    }

    pub(super) fn deallocate(&mut self, space: Space, deallocation: Deallocation) {
        if let Some(backing) = self.backings.get_mut(&space) {
            self.starts.remove(&(backing.range.start, space));
            backing.deallocation = Some(deallocation);
        }
    }

    /// How the space has lost its memory. It says so once.
    pub(super) fn take_deallocation(&mut self, space: Space) -> Option<Deallocation> {
        self.backings.get(&space)?.deallocation.as_ref()?;
        self.stop_backing(space)
    }
}
