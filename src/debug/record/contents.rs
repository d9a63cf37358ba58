//! The type of what the host has put in a buffer.

use crate::debug::rust_types::Type;
use core::ops::Range;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// It grows whenever any buffer may have been used unseen.
static EPOCH: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
pub(crate) struct Contents {
    /// The latest values and their bytes in the storage, until anything may have used or changed them.
    elements: Option<(Type, Range<usize>)>,
    epoch: u64,
    /// How often the host has put values in.
    fills: u64,
}

impl Contents {
    pub(crate) fn put(&mut self, new: Type, mut bytes: Range<usize>) {
        if let Some((old, known)) = self.elements() {
            if old.is(new) && known.start <= bytes.end && bytes.start <= known.end {
                bytes = known.start.min(bytes.start)..known.end.max(bytes.end);
            }
        }
        (self.elements, self.epoch) = (Some((new, bytes)), EPOCH.load(Relaxed));
        self.fills += 1;
    }

    pub(crate) fn forget(&mut self) {
        self.elements = None;
    }

    /// For every buffer.
    pub(crate) fn forget_all() {
        EPOCH.fetch_add(1, Relaxed);
    }

    fn elements(&self) -> Option<&(Type, Range<usize>)> {
        self.elements.as_ref().filter(|_| self.epoch == EPOCH.load(Relaxed))
    }

    /// The number of the latest fill, while its type is known.
    pub(crate) fn known_fill(&self) -> Option<u64> {
        self.elements().map(|_| self.fills)
    }

    /// The type that all of these bytes have.
    pub(crate) fn of(&self, bytes: Range<usize>) -> Option<Type> {
        let (elements, known) = self.elements()?;
        (known.start <= bytes.start && bytes.end <= known.end).then_some(*elements)
    }
}
