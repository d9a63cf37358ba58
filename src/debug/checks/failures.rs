//! Calls that fail.

use super::causes::{self, FailedCall};
use crate::calls::Error;
use crate::debug::call::scope::{FailedPart, Failure};
use crate::debug::call::{argument_text, Call, Outcome};
use crate::debug::functions::{Action, Role, P};
use crate::debug::order::Certainty;
use crate::debug::reports::{self, Header, Kind};
use crate::headers::*;
use core::ops::Range;

/// The keys that Khronos hands out to extensions. The headers lack many of them.
const EXTENSION_KEYS: Range<u64> = 0x2000..0x6000;

pub(super) fn judge(call: &Call<'_>, outcome: &Outcome) {
    let Err(error) = outcome.status else { return };
    if call.scope.is_some_and(|scope| scope.is_silent) {
        return;
    }
    let certainty = match error {
        Some(error) if is_answered_with_no(call, error) => Certainty::Likely,
        // A machine without a platform or a device is no mistake of the program's.
        Some(Error(CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR)) => return,
        _ => Certainty::Sure,
    };
    let explain = || Failure {
        causes: causes::find(&FailedCall { call, error, result: outcome.result }),
        arguments: (!call.is_own_question()).then(|| argument_text::arguments(call, false)),
        ..Failure::default()
    };
    // A layer below sees neither a missing function nor the crate's own questions.
    let needs_rust = !call.is_provided || call.is_own_question();
    let header = Header { needs_rust, ..call.header(Kind::Failure, certainty) };
    let Some(scope) = call.scope else {
        return reports::report(header, || explain().finding(error));
    };
    // The scope reports it, unless it recovers.
    let failure = if reports::is_wanted(&header) { explain() } else { Failure::default() };
    let Header { place, kernel, .. } = header;
    let call = Some(FailedPart { place: place.clone(), kernel, certainty, needs_rust });
    scope.last_failure.set(Failure { call, ..failure });
}

/// Whether the call is a question that a right program may ask, to learn what a driver has.
fn is_answered_with_no(call: &Call<'_>, Error(code): Error) -> bool {
    match code {
        CL_DEVICE_NOT_FOUND => call.word(P::device_type).is_some_and(|it| it != CL_DEVICE_TYPE_ALL),
        // NVIDIA's driver does not know this type, which came with OpenCL 1.2.
        CL_INVALID_DEVICE_TYPE => call.word(P::device_type) == Some(CL_DEVICE_TYPE_CUSTOM),
        CL_KERNEL_ARG_INFO_NOT_AVAILABLE => true,
        // Drivers give the second for a query of a feature that the device lacks.
        CL_INVALID_VALUE | CL_INVALID_OPERATION
            if matches!(call.function.action, Action::Asks) && call.is_provided =>
        {
            is_key_of_its_function(call)
                && call.ask_for_size().is_some_and(|answer| answer == Err(code))
        }
        _ => false,
    }
}

fn is_key_of_its_function(call: &Call<'_>) -> bool {
    let Some((parameter, key)) = call.parameter(P::param_name).zip(call.word(P::param_name)) else {
        return false;
    };
    EXTENSION_KEYS.contains(&key)
        || matches!(parameter.role, Role::Named(name) if name(key).as_str().is_some())
}
