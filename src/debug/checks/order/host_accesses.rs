//! The host's addresses that a driver has: those that unfinished commands use, and those that buffers keep
//! their values at.

use super::accesses;
use crate::debug::functions::action::Allocation;
use crate::debug::order::{AccessMode, Id, Space};
use crate::debug::record::{CommandType, TrackedCommand, HOST};
use crate::debug::reports::Place;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

/// Where a command may change the host's memory without a known address.
const ANYWHERE: Range<usize> = 0..usize::MAX;

pub(super) struct HostAccesses {
    /// By where each starts, its command, and the index of that command's access.
    host_accesses: BTreeMap<(usize, Id, usize), HostAccess>,
    /// The reverse: by command, index and start.
    commands: BTreeSet<(Id, usize, usize)>,
    backings: BTreeMap<Space, Backing>,
    /// Where each backing starts.
    starts: BTreeSet<(usize, Space)>,
}

struct HostAccess {
    end: usize,
    may_be_written: bool,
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
            host_accesses: BTreeMap::new(),
            commands: BTreeSet::new(),
            backings: BTreeMap::new(),
            starts: BTreeSet::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.host_accesses.is_empty() && self.starts.is_empty()
    }

    /// Gives the ranges that the command may write.
    pub(super) fn add(&mut self, id: Id, tracked: &TrackedCommand) -> Vec<Range<usize>> {
        let mut written = Vec::new();
        let mut add = |index, range: Range<usize>, may_be_written| {
            self.commands.insert((id, index, range.start));
            self.host_accesses
                .insert((range.start, id, index), HostAccess { end: range.end, may_be_written });
            written.extend(may_be_written.then_some(range));
        };
        for (index, access) in tracked.accesses.iter().enumerate() {
            let is_live = access.target.object.as_ref().is_some_and(|it| it.is_live());
            if access.space == HOST || accesses::allocation(access).is_some() && is_live {
                add(index, access.region.span(), access.mode != AccessMode::Reads);
            } else if let Some(Backing { range, deallocation: None }) =
                self.backings.get(&access.space)
            {
                // A driver may bring that memory up to date at any use.
                add(index, range.clone(), true);
            } else if accesses::is_backed(access) {
                // It is released, but a sub-buffer or a command buffer still has it.
                add(index, ANYWHERE, true);
            }
        }
        // Shared virtual memory may hold pointers to any other.
        let has_svm =
            || tracked.accesses.iter().any(|it| accesses::allocation(it) == Some(Allocation::Svm));
        match tracked.info.command_type {
            CommandType::Map | CommandType::Unmap => add(usize::MAX, ANYWHERE, true),
            CommandType::Launch { is_indirect, .. } if is_indirect || has_svm() => {
                add(usize::MAX, ANYWHERE, true)
            }
            _ => {}
        }
        written
    }

    pub(super) fn remove(&mut self, id: Id) {
        while let Some(&(id, index, start)) = self.commands.range((id, 0, 0)..(id + 1, 0, 0)).next()
        {
            self.commands.remove(&(id, index, start));
            self.host_accesses.remove(&(start, id, index));
        }
    }

    /// The driver frees the block in its own time, and its addresses may then be another's. Gives
    /// the commands that had a part of it.
    pub(super) fn invalidate(&mut self, block: &Range<usize>) -> Vec<Id> {
        let inside = self.host_accesses.range((block.start, 0, 0)..(block.end, 0, 0));
        let keys = Vec::from_iter(inside.map(|(&key, _)| key));
        for &(start, id, index) in &keys {
            self.commands.remove(&(id, index, start));
            self.host_accesses.remove(&(start, id, index));
        }
        keys.into_iter().map(|(_, id, _)| id).collect()
    }

    /// Whether the addresses of a command's access still stand for the same memory.
    pub(super) fn has(&self, id: Id, index: usize) -> bool {
        self.commands.range((id, index, 0)..=(id, index, usize::MAX)).next().is_some()
    }

    pub(super) fn may_be_written(&self, range: &Range<usize>) -> bool {
        let mut earlier = self.host_accesses.range(..(range.end, 0, 0));
        earlier.any(|(_, host_access)| host_access.may_be_written && range.start < host_access.end)
    }

    /// The commands that use a part of this block, each with the index of its access.
    pub(super) fn users(&self, block: &Range<usize>) -> Vec<(Id, usize)> {
        let inside = self.host_accesses.range((block.start, 0, 0)..(block.end, 0, 0));
        inside.map(|(&(_, id, index), _)| (id, index)).collect()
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
