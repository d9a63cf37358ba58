//! Functions that are newer than their object's platform.

use crate::debug::call::Call;
use crate::debug::driver::about;
use crate::debug::functions::{Class, Version, P};
use crate::debug::{record::RECORD, reports::Kind};
use crate::headers::*;
use alloc::format;

/// An ICD loader does not check this, and jumps through a slot that the driver does not have.
pub(super) fn judge(call: &Call<'_>) {
    let Some(needed @ ((1, 1..) | (2.., _))) = call.function.version else { return };
    if let Some((major, minor)) =
        known(call).or_else(|| of_platform(call)).filter(|&it| it < needed)
    {
        call.report(Kind::Version, || {
            let needs = format!("{} needs OpenCL {}.{}", call.function.name, needed.0, needed.1);
            format!("{needs}, but the platform has {major}.{minor}").into()
        });
    }
}

/// The version that the record has for one of the call's objects.
pub(super) fn known(call: &Call<'_>) -> Option<Version> {
    call.live().find_map(|handle| handle.object.inherited.version)
}

/// Platforms are not in the record. The call itself goes to the one that it names.
pub(super) fn of_platform(call: &Call<'_>) -> Option<Version> {
    call.driver.version_of_platform(call.size(P::platform).filter(|&platform| platform != 0)?)
}

/// For a call that has made `context`, and so has shown that its devices or its platform are valid.
pub(super) fn of_new_context(call: &Call<'_>, context: usize) -> Option<Version> {
    if let Some(device) = call.target(P::devices) {
        return call.driver.version_of_device(device);
    }
    let named = call.properties()?.find(|&(key, _)| key == CL_CONTEXT_PLATFORM as u64);
    if let Some((_, platform @ 1..)) = named {
        return call.driver.version_of_platform(platform as usize);
    }
    // The ICD loader has chosen the platform, and Khronos's refuses a question about null.
    let query = about!(call.driver, clGetContextInfo(context));
    let device = *query.list::<usize>(CL_CONTEXT_DEVICES)?.first()?;
    let known = RECORD.find(Class::Device, device).and_then(|it| it.inherited.version);
    known.or_else(|| call.driver.version_of_platform(call.driver.platform_with(device)?))
}
