//! Memory that is freed at once, by a driver's function or by Rust's allocator.

use super::hazards::Hazard;
use super::host_accesses::Deallocation;
use super::tracker::{self, Tracker};
use crate::debug::reports::{Place, StackMarker};
use crate::debug::system::thread;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

static ARE_WATCHED: AtomicBool = AtomicBool::new(false);

/// Whether the program has the mode's allocator. That shows at the first free once a driver has
/// an address, and the mode's own frees count.
pub(super) fn are_watched() -> bool {
    ARE_WATCHED.load(Relaxed)
}

/// Rust is about to free or move a block.
#[inline(never)]
pub(crate) fn check_freed(start: usize, size: usize, verb: &'static str) {
    if !are_watched() {
        ARE_WATCHED.store(true, Relaxed);
    }
    let Some(_guard) = thread::enter() else { return };
    let block = start..start + size;
    let is_in_use = |it: &mut Tracker| {
        !it.host_accesses.users(&block).is_empty() || !it.host_accesses.backed_by(&block).is_empty()
    };
    if tracker::outside_a_call(is_in_use) {
        let deallocation = Deallocation { verb, place: Place::here("", StackMarker::at(&block)) };
        tracker::outside_a_call(|tracker| deallocate(tracker, &block, deallocation));
    }
}

/// Reports a command that may still use the block. A buffer that keeps its values there is reported
/// only at its next use.
pub(super) fn deallocate(tracker: &mut Tracker, block: &Range<usize>, deallocation: Deallocation) {
    let users = tracker.host_accesses.users(block);
    let latest = users.iter().max().and_then(|&(id, access)| tracker.access_of(id, access));
    // One report is enough for one free, so a change gets none.
    users.iter().for_each(|&(id, _)| tracker.host_accesses.remove(id));
    tracker.samples.close(block);
    for space in tracker.host_accesses.backed_by(block) {
        match latest {
            Some(_) => _ = tracker.host_accesses.stop_backing(space),
            None => tracker.host_accesses.deallocate(space, deallocation.clone()),
        }
    }
    tracker.found.extend(latest.map(|user| Hazard::EarlyFree(deallocation, user)));
}
