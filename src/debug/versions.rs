//! Functions that are newer than their object's platform.

use super::function::Version;
use super::questions::{version_of_device, version_of_platform};
use super::report::{report, Kind};
use super::{call::Call, word::read};
use crate::headers::*;
use alloc::{format, vec::Vec};

/// An ICD loader does not check this, and jumps through a slot that the driver does not have.
pub(super) fn check(call: &Call<'_>) {
    let Some(needed @ (major, minor)) = call.function.version.filter(|&it| it > (1, 0)) else {
        return;
    };
    if let Some(found) = known(call).or_else(|| of_platform(call)).filter(|&found| found < needed) {
        let name = call.function.name;
        let headline = format!(
            "{name} needs OpenCL {major}.{minor}, but the platform has {}.{}",
            found.0, found.1
        );
        report(Kind::Version, name, &headline, Vec::new());
    }
}

/// The version that the record has for one of the call's objects.
pub(super) fn known(call: &Call<'_>) -> Option<Version> {
    call.live().find_map(|handle| handle.object.origin.version)
}

/// Platforms are not in the record. The call itself goes to the one that it names.
pub(super) fn of_platform(call: &Call<'_>) -> Option<Version> {
    version_of_platform(call.size("platform").filter(|&platform| platform != 0)?)
}

/// For a call that has made a context, and so has shown that its devices or its platform are valid.
pub(super) fn of_new_context(call: &Call<'_>) -> Option<Version> {
    if let Some(device) = call.target("devices") {
        return version_of_device(device);
    }
    let list = call.word("properties")?;
    // SAFETY: the driver has just read this list.
    let mut keys =
        (0..).map_while(|index| unsafe { read::<isize>(list, 2 * index) }.filter(|&key| key != 0));
    let position = keys.position(|key| key == CL_CONTEXT_PLATFORM);
    // SAFETY: as above. Without a platform, the ICD loader takes the same one for null.
    version_of_platform(position.and_then(|at| unsafe { read(list, 2 * at + 1) }).unwrap_or(0))
}
