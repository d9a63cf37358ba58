//! The checks at a release and at the exit. They find what the host has written, or a kernel that did
//! not have the memory as an argument.

use super::contexts::Context;
use super::driver::next;
use super::log;
use super::pending;
use super::zones::{Guard, Target};
use protocol::device::{Occasion, ZONES_OF_A_CHECK};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

/// How long a release waits for a check that nothing should hold up.
pub const PATIENCE: Duration = Duration::from_millis(200);

/// On a busy device, a check would delay the return of the memory. More than this goes at once.
const LARGE: usize = 16 << 20;

/// From then on, the drivers may be gone.
pub static IS_EXITING: AtomicBool = AtomicBool::new(false);

pub fn is_unused(guard: &Guard) -> bool {
    guard.state.unfinished_checks.load(SeqCst) == 0
}

pub unsafe fn at_release(context: &Context, guard: &Guard) {
    if IS_EXITING.load(SeqCst) || log::existing().is_none() {
        return;
    }
    pending::collect_all();
    let is_idle = pending::is_empty();
    // Otherwise its last launch's check is still to come.
    if is_unused(guard) && (is_idle || guard.size <= LARGE) {
        enqueue(context, &[guard], Occasion::Release);
        if is_idle {
            pending::collect_until(PATIENCE, || is_unused(guard));
        }
    }
    for checker in context.ready_checkers() {
        checker.forget(guard.id);
    }
}

/// Checks nothing before the context's first launch.
pub unsafe fn enqueue(context: &Context, guards: &[&Guard], occasion: Occasion) {
    let checker = context.ready_checkers().pop().filter(|it| !it.has_faulted.load(SeqCst));
    let (Some(checker), Some(log), false) = (checker, log::existing(), context.is_spread()) else {
        return;
    };
    let filled =
        guards.iter().filter(|guard| guard.state.is_filled.load(SeqCst) && checker.reaches(guard));
    let targets: Vec<Target> = filled.flat_map(|guard| guard.targets(log, None, true)).collect();
    for targets in targets.chunks(ZONES_OF_A_CHECK) {
        let position = checker.own_position();
        let Some(slot) = pending::add(&checker, log, &position, occasion.clone(), targets) else {
            break;
        };
        if checker.run(checker.own_queue.handle, &slot, targets, &[], false).is_err() {
            pending::withdraw(position.queue, &slot, false);
        }
    }
    next::clFlush(checker.own_queue.handle);
}
