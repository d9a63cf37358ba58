//! What a command does to memory, and whether two such conflict.

use super::Region;

/// Memory that has no byte in common with another space.
pub(crate) type Space = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AccessMode {
    Reads,
    Writes,
    /// It may do either.
    MayWrite,
    /// It does neither, as far as is known, but the memory must not be freed.
    Needs,
}

impl AccessMode {
    pub(crate) fn may_write(self) -> bool {
        matches!(self, Self::Writes | Self::MayWrite)
    }
}

#[derive(Clone)]
pub(crate) struct Access<L> {
    pub space: Space,
    pub region: Region,
    pub mode: AccessMode,
    /// Whether it touches all of the region, and not an unknown part.
    pub is_exact: bool,
    /// Whatever a report needs.
    pub target: L,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Likely,
    Sure,
}

impl<L> Access<L> {
    /// Whether the two race if nothing orders them.
    pub(super) fn conflict(&self, other: &Self) -> Option<Certainty> {
        let modes = [self.mode, other.mode];
        let are_compatible = modes == [AccessMode::Reads; 2] || modes.contains(&AccessMode::Needs);
        if self.space != other.space || are_compatible || !self.region.overlaps(&other.region) {
            return None;
        }
        let do_overlap = match (self.is_exact, other.is_exact) {
            (true, true) => true,
            (true, false) => self.region.covers(&other.region),
            (false, true) => other.region.covers(&self.region),
            (false, false) => false,
        };
        match do_overlap && (self.mode == AccessMode::Writes || other.mode == AccessMode::Writes) {
            true => Some(Certainty::Sure),
            false => Some(Certainty::Likely),
        }
    }
}
