//! Samples of the host's memory that unfinished transfers read, which must stay as they are.

use crate::debug::order::{Id, Region};
use crate::debug::system::memory;
use alloc::{collections::VecDeque, vec::Vec};
use core::ops::Range;

/// A sample has at most so many pieces, of so many bytes.
const PIECES: usize = 16;
const PIECE: usize = 256;
/// How many of the latest samples are kept.
const KEPT: usize = 256;

struct Sample {
    id: Id,
    range: Range<usize>,
    pieces: Vec<Range<usize>>,
    bytes: Vec<u8>,
}

pub(super) struct Samples(VecDeque<Sample>);

impl Samples {
    pub(super) const fn new() -> Self {
        Self(VecDeque::new())
    }

    pub(super) fn take(&mut self, id: Id, region: &Region) {
        let pieces = pieces(region);
        let Some(bytes) = memory::copy(&pieces) else { return };
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Sample { id, range: region.start()..region.end(), pieces, bytes });
    }

    /// A command may change this memory, and has the right to.
    pub(super) fn spoil(&mut self, range: &Range<usize>) {
        self.0.retain(|it| it.range.end <= range.start || range.end <= it.range.start);
    }

    pub(super) fn discard(&mut self, id: Id) {
        self.0.retain(|it| it.id != id);
    }

    /// Whether the command's memory surely differs from its sample.
    pub(super) fn has_changed(&self, id: Id) -> bool {
        let Some(sample) = self.0.iter().find(|it| it.id == id) else { return false };
        match memory::copy(&sample.pieces) {
            Some(bytes) => bytes != sample.bytes,
            None => memory::is_unmapped(sample.range.start),
        }
    }
}

/// Spread evenly from the region's first bytes to its last.
fn pieces(region: &Region) -> Vec<Range<usize>> {
    let (start, end) = (region.start(), region.end());
    if end - start == region.size() && region.size() <= PIECES * PIECE {
        return Vec::from([start..end; 1]);
    }
    let step = (end - start).saturating_sub(PIECE) / (PIECES - 1);
    let starts = (0..PIECES - 1).map(|it| start + it * step).chain([end.saturating_sub(PIECE)]);
    let piece = |at: usize| {
        let row = region.row_from(at)?;
        let first = at.max(row.start);
        Some(first..row.end.min(first + PIECE))
    };
    starts.filter_map(piece).collect()
}
