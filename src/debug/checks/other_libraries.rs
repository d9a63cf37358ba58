//! Notices that another library calls OpenCL too.

use crate::debug::call::{Call, Outcome};
use crate::debug::record::foreign_objects;
use crate::debug::reports::{self, Kind};
use alloc::format;

/// Only a driver that accepts a handle shows that it is no garbage.
pub(super) fn record(call: &Call<'_>, outcome: &Outcome) {
    if outcome.status.is_ok() {
        for &(class, address) in &call.unknown_handles {
            foreign_objects::meet(class, address);
        }
    }
}

pub(super) fn judge(call: &Call<'_>) {
    if foreign_objects::is_to_be_announced() {
        let name = call.name();
        let line = format!(
            "{name} has used an object that the debug mode did not see made, such as another library's. So races, mappings, \
             releases and leaks are only suspicions from now on. The layer, as in `opencl-watch`, sees every library's calls"
        );
        reports::remark(Kind::Suspicion, name, line.into());
    }
}
