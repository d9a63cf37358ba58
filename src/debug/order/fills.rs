//! Which commands can have put values in memory that was made without any.

use super::{Id, Region};
use alloc::vec::Vec;
use core::ops::Range;

/// With more parts than this, all that lies between them counts as filled.
const PARTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filler {
    Nothing,
    Only(Id),
    Several,
}

#[derive(Default)]
pub(super) struct Fills(Vec<(Range<usize>, Filler)>);

impl Fills {
    pub(super) fn add(&mut self, region: &Region, id: Id) {
        let (mut start, mut end) = (region.start(), region.end());
        if let Some((merged, Filler::Several)) = self.0.first() {
            if merged.start <= start && end <= merged.end {
                return;
            }
        }
        if self.0.len() < PARTS {
            return self.0.push((start..end, Filler::Only(id)));
        }
        for (part, _) in self.0.drain(..) {
            (start, end) = (start.min(part.start), end.max(part.end));
        }
        self.0.push((start..end, Filler::Several));
    }

    pub(super) fn withdraw(&mut self, id: Id) {
        self.0.retain(|(_, filler)| *filler != Filler::Only(id));
    }

    /// What can have filled any byte of the region.
    pub(super) fn filler(&self, region: &Region) -> Filler {
        let (start, end, mut found) = (region.start(), region.end(), Filler::Nothing);
        for (_, filler) in self.0.iter().filter(|(it, _)| it.start < end && start < it.end) {
            if found != Filler::Nothing && found != *filler {
                return Filler::Several;
            }
            found = *filler;
        }
        found
    }
}
