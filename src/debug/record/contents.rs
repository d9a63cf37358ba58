//! The type of what the host has put in a buffer.

use crate::debug::rust_types::Type;
use core::ops::Range;

#[derive(Default)]
pub(crate) struct Contents {
    /// The latest values and their bytes in the storage, until anything may have used or changed them.
    elements: Option<(Type, Range<usize>)>,
    /// Whether those have had their report.
    pub is_reported: bool,
    /// Whether they do not suit the argument that is being set, but only its launch can show a mistake.
    pub is_doubted: bool,
    /// Whether a kernel has had it as an argument. New values may then be meant for that kernel.
    pub has_served: bool,
    /// Whether a command buffer has it, which may use it at any replay.
    is_recorded: bool,
}

impl Contents {
    pub(crate) fn put(&mut self, new: Type, mut bytes: Range<usize>) {
        if let Some((old, known)) = self.elements.take() {
            if old.is(new) && known.start <= bytes.end && bytes.start <= known.end {
                bytes = known.start.min(bytes.start)..known.end.max(bytes.end);
            }
        }
        self.elements = (!self.is_recorded).then_some((new, bytes));
        self.is_reported = false;
    }

    pub(crate) fn forget(&mut self) {
        self.elements = None;
    }

    pub(crate) fn forget_for_good(&mut self) {
        (self.elements, self.is_recorded) = (None, true);
    }

    pub(crate) fn is_known(&self) -> bool {
        self.elements.is_some()
    }

    /// The type that all of these bytes have.
    pub(crate) fn of(&self, bytes: Range<usize>) -> Option<Type> {
        let (elements, known) = self.elements.as_ref()?;
        (known.start <= bytes.start && bytes.end <= known.end).then_some(*elements)
    }
}
