//! Memory that is freed at once, by a driver's function or by Rust's allocator.

use super::loans::Loss;
use super::mistakes::Mistake;
use super::tracker::{self, Tracker};
use crate::debug::reports::{Mark, Place};
use crate::debug::system::thread;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

static ARE_WATCHED: AtomicBool = AtomicBool::new(false);

/// Whether the program has the mode's allocator. That shows at the first free after something is
/// lent, and the mode's own frees count.
pub(super) fn are_watched() -> bool {
    ARE_WATCHED.load(Relaxed)
}

/// Rust is about to free or move a block.
#[inline(never)]
pub(crate) fn check_freed(start: usize, size: usize, verb: &'static str) {
    if !are_watched() {
        ARE_WATCHED.store(true, Relaxed);
    }
    let Some(_visit) = thread::enter() else { return };
    let block = start..start + size;
    let is_lent = |it: &mut Tracker| {
        !it.loans.users(&block).is_empty() || !it.loans.backed_by(&block).is_empty()
    };
    if tracker::outside_a_call(is_lent) {
        let loss = Loss { verb, place: Place::here("", Mark::at(&block)) };
        tracker::outside_a_call(|tracker| take_away(tracker, &block, loss));
    }
}

/// Reports a command that may still use the block. A buffer that keeps its values there is reported
/// only at its next use.
pub(super) fn take_away(tracker: &mut Tracker, block: &Range<usize>, loss: Loss) {
    let users = tracker.loans.users(block);
    let latest = users.iter().max().and_then(|&(id, access)| tracker.party(id, access));
    // One report is enough for one free, so a change gets none.
    users.iter().for_each(|&(id, _)| tracker.loans.give_back(id));
    tracker.samples.close(block);
    for space in tracker.loans.backed_by(block) {
        match latest {
            Some(_) => _ = tracker.loans.stop_backing(space),
            None => tracker.loans.lose(space, loss.clone()),
        }
    }
    tracker.found.extend(latest.map(|user| Mistake::EarlyFree(loss, user)));
}
