//! Which commands can have initialized memory that was made without any.

use super::{Id, Region};
use alloc::vec::Vec;
use core::ops::Range;

/// With more parts than this, all that lies between them counts as filled.
const PARTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writer {
    Nothing,
    Only(Id),
    Several,
}

#[derive(Default)]
pub(super) struct Writers(Vec<(Range<usize>, Writer)>);

impl Writers {
    pub(super) fn add(&mut self, region: &Region, id: Id) {
        let (mut start, mut end) = (region.start(), region.end());
        if let Some((merged, Writer::Several)) = self.0.first() {
            if merged.start <= start && end <= merged.end {
                return;
            }
        }
        if self.0.len() < PARTS {
            return self.0.push((start..end, Writer::Only(id)));
        }
        for (part, _) in self.0.drain(..) {
            (start, end) = (start.min(part.start), end.max(part.end));
        }
        self.0.push((start..end, Writer::Several));
    }

    pub(super) fn withdraw(&mut self, id: Id) {
        self.0.retain(|(_, writer)| *writer != Writer::Only(id));
    }

    /// What can have filled any byte of the region.
    pub(super) fn writer(&self, region: &Region) -> Writer {
        let (start, end, mut found) = (region.start(), region.end(), Writer::Nothing);
        for (_, writer) in self.0.iter().filter(|(it, _)| it.start < end && start < it.end) {
            if found != Writer::Nothing && found != *writer {
                return Writer::Several;
            }
            found = *writer;
        }
        found
    }
}
