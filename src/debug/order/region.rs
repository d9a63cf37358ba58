//! Sets of bytes: rows at equal distances, in slices at equal distances.

use core::ops::Range;

/// How many rows a comparison looks at before it gives up.
const STEPS: usize = 1 << 14;

/// It has at least one byte, and its rows do not overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    start: usize,
    width: usize,
    rows: Repeat,
    slices: Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Repeat {
    count: usize,
    pitch: usize,
}

impl Region {
    pub(crate) fn bytes(start: usize, size: usize) -> Option<Self> {
        let once = Repeat { count: 1, pitch: size };
        let is_valid = size > 0 && start.checked_add(size).is_some();
        is_valid.then_some(Self { start, width: size, rows: once, slices: once })
    }

    /// `size` is the width in bytes, the rows and the slices. Each pitch is at least what it steps
    /// over, and the end fits a `usize`.
    pub(crate) fn rectangle(start: usize, size: [usize; 3], row: usize, slice: usize) -> Self {
        let [mut width, mut rows, slices] = size;
        // Rows without gaps are one row.
        if row == width {
            (width, rows) = (width * rows, 1);
        }
        let row = row.max(width);
        let (rows, slices) =
            (Repeat { count: rows, pitch: row }, Repeat { count: slices, pitch: slice });
        let region = Self { start, width, rows, slices };
        let size = region.end() - start;
        Self::bytes(start, size).filter(|_| size == region.size()).unwrap_or(region)
    }

    pub(crate) fn start(&self) -> usize {
        self.start
    }

    pub(crate) fn end(&self) -> usize {
        let Self { start, width, rows, slices } = *self;
        start + (slices.count - 1) * slices.pitch + (rows.count - 1) * rows.pitch + width
    }

    /// From its first byte to its last, with the gaps.
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// How many bytes it has.
    pub(crate) fn size(&self) -> usize {
        self.width * self.rows.count * self.slices.count
    }

    pub(crate) fn moved(self, by: usize) -> Option<Self> {
        self.end().checked_add(by).map(|_| Self { start: self.start + by, ..self })
    }

    /// The first row that ends after `at`.
    pub(crate) fn row_from(&self, at: usize) -> Option<Range<usize>> {
        let Self { start, width, rows, slices } = *self;
        if at >= self.end() {
            return None;
        }
        let offset = at.saturating_sub(start);
        let slice = (offset / slices.pitch).min(slices.count - 1);
        let within = offset - slice * slices.pitch;
        let row = (within / rows.pitch).min(rows.count - 1);
        let (slice, row) = match within - row * rows.pitch < width {
            true => (slice, row),
            false if row + 1 < rows.count => (slice, row + 1),
            false => (slice + 1, 0),
        };
        let first = start + slice * slices.pitch + row * rows.pitch;
        Some(first..first + width)
    }

    /// Whether the two surely have a byte in common.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        if self.is_beside(other) {
            return false;
        }
        let mut at = self.start.max(other.start);
        for _ in 0..STEPS {
            let Some((one, two)) = self.row_from(at).zip(other.row_from(at)) else { break };
            at = one.start.max(two.start);
            if at < one.end.min(two.end) {
                return true;
            }
        }
        false
    }

    /// Whether the two have different columns of one grid. That spares a walk through their rows.
    fn is_beside(&self, other: &Self) -> bool {
        let pitch = self.rows.pitch;
        let is_on_grid = |it: &Self| {
            it.rows.pitch == pitch && (it.slices.count == 1 || it.slices.pitch % pitch == 0)
        };
        let (first, second) = if self.start < other.start { (self, other) } else { (other, self) };
        let column = (second.start - first.start) % pitch;
        is_on_grid(self)
            && is_on_grid(other)
            && first.width <= column
            && second.width <= pitch - column
    }

    /// Whether this surely has every byte of `other`.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let has = |row: Range<usize>| row.start <= other.start && other.end() <= row.end;
        self == other || self.row_from(other.start).is_some_and(has)
    }
}
