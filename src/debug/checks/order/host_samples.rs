//! Samples of the host's memory that must stay as it is: what unfinished transfers read, and what is
//! mapped only for reading.

use crate::debug::order::{Id, Region};
use crate::debug::system::memory;
use alloc::{collections::VecDeque, vec::Vec};
use core::ops::Range;

/// A sample has at most so many pieces, of so many bytes.
const PIECES: usize = 16;
const PIECE: usize = 256;
/// How many of the latest samples are kept.
const KEPT: usize = 256;

pub(super) struct Sample {
    id: Id,
    /// The index of the command's access.
    access: usize,
    range: Range<usize>,
    pieces: Vec<Range<usize>>,
    bytes: Vec<u8>,
}

/// In the order of their commands.
pub(super) struct Samples(VecDeque<Sample>);

impl Samples {
    pub(super) const fn new() -> Self {
        Self(VecDeque::new())
    }

    pub(super) fn take(&mut self, id: Id, access: usize, region: &Region) {
        let pieces = pieces(region);
        let Some(bytes) = memory::copy(&pieces) else { return };
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        let at = self.0.partition_point(|it| it.id < id);
        self.0.insert(at, Sample { id, access, range: region.span(), pieces, bytes });
    }

    /// This memory may change from now on. Gives the commands and accesses whose part has already.
    pub(super) fn close(&mut self, range: &Range<usize>) -> Vec<(Id, usize)> {
        let mut changed = Vec::new();
        self.0.retain(|it| {
            let is_apart = it.range.end <= range.start || range.end <= it.range.start;
            if !is_apart && it.has_changed() {
                changed.push((it.id, it.access));
            }
            is_apart
        });
        changed
    }

    pub(super) fn remove(&mut self, id: Id) -> Option<Sample> {
        let at = self.0.binary_search_by_key(&id, |it| it.id).ok()?;
        self.0.remove(at)
    }
}

impl Sample {
    /// Whether the memory surely differs from it.
    pub(super) fn has_changed(&self) -> bool {
        match memory::copy(&self.pieces) {
            Some(bytes) => bytes != self.bytes,
            None => memory::is_unmapped(self.range.start),
        }
    }
}

/// Spread evenly from the region's first bytes to its last.
fn pieces(region: &Region) -> Vec<Range<usize>> {
    let (start, end) = (region.start(), region.end());
    if end - start == region.size() && region.size() <= PIECES * PIECE {
        return Vec::from([start..end; 1]);
    }
    let dependencies = (end - start).saturating_sub(PIECE) / (PIECES - 1);
    let starts =
        (0..PIECES - 1).map(|it| start + it * dependencies).chain([end.saturating_sub(PIECE)]);
    let piece = |at: usize| {
        let row = region.row_from(at)?;
        let first = at.max(row.start);
        Some(first..row.end.min(first + PIECE))
    };
    starts.filter_map(piece).collect()
}
