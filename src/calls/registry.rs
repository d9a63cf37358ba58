//! A map that only grows. It takes no lock, so it serves callbacks, constructors and forked children.

use super::{error::Error, room::room};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering};

/// A `T` for each of a few addresses.
pub(crate) struct Registry<T>(AtomicPtr<Node<T>>);

struct Node<T> {
    address: usize,
    value: T,
    next: *mut Node<T>,
}

impl<T: Default + Sync + 'static> Registry<T> {
    #[inline]
    pub(crate) const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    #[inline]
    pub(crate) fn get(&self, address: usize) -> Option<&'static T> {
        let mut next = self.0.load(Ordering::Acquire);
        // SAFETY: a node in the list is never changed or freed.
        while let Some(node) = unsafe { next.as_ref() } {
            if node.address == address {
                return Some(&node.value);
            }
            next = node.next;
        }
        None
    }

    /// As [`Self::get`], but adds a missing entry.
    #[inline]
    pub(crate) fn entry(&self, address: usize) -> Result<&'static T, Error> {
        loop {
            let next = self.0.load(Ordering::Acquire);
            if let Some(value) = self.get(address) {
                return Ok(value);
            }
            let mut node = room(1)?;
            node.push(Node { address, value: T::default(), next });
            let (first, order) = (node.as_mut_ptr(), Ordering::AcqRel);
            if self.0.compare_exchange(next, first, order, Ordering::Acquire).is_ok() {
                core::mem::forget(node);
            }
        }
    }
}
