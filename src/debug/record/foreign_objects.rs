//! Objects that the mode did not see made. One shows that other code calls OpenCL too, which may also
//! wait for, fill, unmap, retain or release the program's own.

use super::BlindSpot;
use crate::debug::functions::Class;
use crate::debug::{order::Certainty, system::lock};
use alloc::collections::BTreeSet;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Mutex;

/// How many addresses of objects that are not judged are remembered.
const REMEMBERED: usize = 1 << 16;

static HAS_MET_ONE: AtomicBool = AtomicBool::new(false);
static IS_ANNOUNCED: AtomicBool = AtomicBool::new(false);
/// Objects that the mode saw made, but does not judge.
static UNJUDGED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
static HAS_UNJUDGED_PROGRAMS: AtomicBool = AtomicBool::new(false);

/// A driver has accepted this handle, which is not in the record.
pub(crate) fn meet(class: Class, address: usize) {
    let is_expected = class == Class::Program && HAS_UNJUDGED_PROGRAMS.load(Relaxed);
    if !is_expected && !lock(&UNJUDGED).contains(&address) {
        HAS_MET_ONE.store(true, Relaxed);
        BlindSpot::ForeignObject.count();
    }
}

pub(super) fn expect(address: usize) {
    let mut unjudged = lock(&UNJUDGED);
    if unjudged.len() == REMEMBERED {
        unjudged.clear();
    }
    unjudged.insert(address);
}

/// For programs whose address is not known yet.
pub(crate) fn expect_programs() {
    HAS_UNJUDGED_PROGRAMS.store(true, Relaxed);
}

/// How sure a report can be that holds only if the mode has seen every call.
#[inline]
pub(crate) fn certainty() -> Certainty {
    if HAS_MET_ONE.load(Relaxed) {
        Certainty::Likely
    } else {
        Certainty::Sure
    }
}

/// What such a report says, if it is not sure for that reason.
pub(crate) fn doubt() -> Option<&'static str> {
    HAS_MET_ONE.load(Relaxed).then_some(
        "that is not sure, since another library has made calls that the mode did not see",
    )
}

/// Says yes once, when one was met.
#[inline]
pub(crate) fn is_to_be_announced() -> bool {
    HAS_MET_ONE.load(Relaxed) && !IS_ANNOUNCED.swap(true, Relaxed)
}

/// A host has a summary of its own for that.
pub(crate) fn announce_none() {
    IS_ANNOUNCED.store(true, Relaxed);
}

pub(super) fn clear() {
    lock(&UNJUDGED).clear();
}
