//! A device that has faulted, as a GPU does after a wild write. Its events cannot tell which launch
//! it was, but the last outcome that has reached the host can.

use super::checker::Checker;
use super::log::{self, Log};
use super::pending;
use crate::command;
use libopencl_sys::debug::__private::host;
use libopencl_sys::*;
use protocol::device::reports;
use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::Arc;

/// NVIDIA's status for an illegal address.
const ILLEGAL_ADDRESS: cl_int = -9999;

const SYMPTOMS: [cl_int; 4] = [
    CL_OUT_OF_RESOURCES,
    CL_INVALID_COMMAND_QUEUE,
    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
    ILLEGAL_ADDRESS,
];

thread_local! {
    static FOLLOWS_FROM_FAULT: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread's last failed call has failed because of a fault that has been reported.
pub fn failure_follows_from_fault() -> bool {
    FOLLOWS_FROM_FAULT.get()
}

pub unsafe fn after_failure(status: cl_int) {
    let Some(log) = log::existing().filter(|_| !host::is_own_question()) else { return };
    if SYMPTOMS.contains(&status) {
        look_for_fault(log, Some(status));
    }
    let has_faulted = log.header().has_faulted.load(SeqCst) != 0;
    // After a fault, NVIDIA has no memory to give either.
    let is_symptom = SYMPTOMS.contains(&status) || status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    FOLLOWS_FROM_FAULT.set(has_faulted && is_symptom);
}

/// `status` is that of the program's call, if one has just failed.
pub unsafe fn look_for_fault(log: &'static Log, status: Option<cl_int>) {
    pending::collect_all();
    for checker in pending::busy_checkers() {
        if checker.is_dead(log) {
            report(&checker, log, status);
        }
    }
}

fn report(checker: &Arc<Checker>, log: &Log, status: Option<cl_int>) {
    checker.has_faulted.store(true, SeqCst);
    pending::collect_all();
    let unfinished = pending::abandon(Some(checker), None);
    let failure = status.zip(host::current_place()).map(|(status, place)| {
        let name = error_name(status).map_or(format!("the status {status}"), String::from);
        format!("the first call to fail, with {name}, was {}", place.describe())
    });
    let notes = Vec::from_iter(failure.into_iter().chain([
        "the failures that follow from this are not shown. The usual cause is an index far outside its memory".into(),
    ]));
    let running = reports::running(&unfinished);
    if let Some(report) =
        log.with_texts(|it| reports::crash(&running, "made the device fault", &notes, it))
    {
        log.header().has_faulted.store(1, SeqCst);
        command::link().map(|link| link.report(report));
    }
}
