//! The addresses that a driver has: those that unfinished commands use, and those that buffers keep
//! their values at.

use super::work;
use crate::debug::functions::action::Allocation;
use crate::debug::order::{Id, Space, Way};
use crate::debug::record::{Task, Work, HOST};
use crate::debug::reports::Place;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

/// Where a command may change the host's memory without a known address.
const ANYWHERE: Range<usize> = 0..usize::MAX;

pub(super) struct Loans {
    /// By where each starts, its command, and the index of that command's access.
    loans: BTreeMap<(usize, Id, usize), Loan>,
    /// The reverse: by command, index and start.
    commands: BTreeSet<(Id, usize, usize)>,
    backings: BTreeMap<Space, Backing>,
    /// Where each backing starts.
    starts: BTreeSet<(usize, Space)>,
}

struct Loan {
    end: usize,
    may_be_written: bool,
}

/// The memory of a `CL_MEM_USE_HOST_PTR` object.
struct Backing {
    range: Range<usize>,
    loss: Option<Loss>,
}

/// How memory was taken away.
#[derive(Clone)]
pub(super) struct Loss {
    /// "freed" or "moved".
    pub verb: &'static str,
    pub place: Place,
}

impl Loans {
    pub(super) const fn new() -> Self {
        Self {
            loans: BTreeMap::new(),
            commands: BTreeSet::new(),
            backings: BTreeMap::new(),
            starts: BTreeSet::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.loans.is_empty() && self.starts.is_empty()
    }

    /// Gives the ranges that the command may write.
    pub(super) fn lend(&mut self, id: Id, work: &Work) -> Vec<Range<usize>> {
        let mut written = Vec::new();
        let mut lend = |index, range: Range<usize>, may_be_written| {
            self.commands.insert((id, index, range.start));
            self.loans.insert((range.start, id, index), Loan { end: range.end, may_be_written });
            written.extend(may_be_written.then_some(range));
        };
        for (index, access) in work.accesses.iter().enumerate() {
            let is_live = access.label.object.as_ref().is_some_and(|it| it.is_live());
            if access.space == HOST || work::allocation(access).is_some() && is_live {
                lend(index, access.region.span(), access.way != Way::Reads);
            } else if let Some(Backing { range, loss: None }) = self.backings.get(&access.space) {
                // A driver may bring that memory up to date at any use.
                lend(index, range.clone(), true);
            } else if work::is_backed(access) {
                // It is released, but a sub-buffer or a command buffer still has it.
                lend(index, ANYWHERE, true);
            }
        }
        // Shared virtual memory may hold pointers to any other.
        let has_svm =
            || work.accesses.iter().any(|it| work::allocation(it) == Some(Allocation::Svm));
        match work.note.task {
            Task::Map | Task::Unmap => lend(usize::MAX, ANYWHERE, true),
            Task::Launch { is_indirect, .. } if is_indirect || has_svm() => {
                lend(usize::MAX, ANYWHERE, true)
            }
            _ => {}
        }
        written
    }

    pub(super) fn give_back(&mut self, id: Id) {
        while let Some(&(id, index, start)) = self.commands.range((id, 0, 0)..(id + 1, 0, 0)).next()
        {
            self.commands.remove(&(id, index, start));
            self.loans.remove(&(start, id, index));
        }
    }

    /// The driver frees the block in its own time, and its addresses may then be another's. Gives
    /// the commands that had a part of it.
    pub(super) fn write_off(&mut self, block: &Range<usize>) -> Vec<Id> {
        let inside = self.loans.range((block.start, 0, 0)..(block.end, 0, 0));
        let keys = Vec::from_iter(inside.map(|(&key, _)| key));
        for &(start, id, index) in &keys {
            self.commands.remove(&(id, index, start));
            self.loans.remove(&(start, id, index));
        }
        keys.into_iter().map(|(_, id, _)| id).collect()
    }

    /// Whether the addresses of a command's access still stand for the same memory.
    pub(super) fn has(&self, id: Id, index: usize) -> bool {
        self.commands.range((id, index, 0)..=(id, index, usize::MAX)).next().is_some()
    }

    pub(super) fn may_be_written(&self, range: &Range<usize>) -> bool {
        let mut earlier = self.loans.range(..(range.end, 0, 0));
        earlier.any(|(_, loan)| loan.may_be_written && range.start < loan.end)
    }

    /// The commands that use a part of this block, each with the index of its access.
    pub(super) fn users(&self, block: &Range<usize>) -> Vec<(Id, usize)> {
        let inside = self.loans.range((block.start, 0, 0)..(block.end, 0, 0));
        inside.map(|(&(_, id, index), _)| (id, index)).collect()
    }

    pub(super) fn back(&mut self, space: Space, range: Range<usize>) {
        self.starts.insert((range.start, space));
        self.backings.insert(space, Backing { range, loss: None });
    }

    pub(super) fn stop_backing(&mut self, space: Space) -> Option<Loss> {
        let Backing { range, loss } = self.backings.remove(&space)?;
        self.starts.remove(&(range.start, space));
        loss
    }

    /// The spaces that keep their values in this block.
    pub(super) fn backed_by(&self, block: &Range<usize>) -> Vec<Space> {
        self.starts.range((block.start, 0)..(block.end, 0)).map(|&(_, space)| space).collect()
    }

    pub(super) fn lose(&mut self, space: Space, loss: Loss) {
        if let Some(backing) = self.backings.get_mut(&space) {
            self.starts.remove(&(backing.range.start, space));
            backing.loss = Some(loss);
        }
    }

    /// How the space has lost its memory. It says so once.
    pub(super) fn take_loss(&mut self, space: Space) -> Option<Loss> {
        self.backings.get(&space)?.loss.as_ref()?;
        self.stop_backing(space)
    }
}
