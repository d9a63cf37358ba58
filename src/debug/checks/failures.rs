//! Calls that fail.

use super::causes::{self, FailedCall};
use crate::debug::call::scope::{is_none_found, Failure};
use crate::debug::call::{argument_text, Call, Outcome};
use crate::debug::order::Certainty;
use crate::debug::reports::{self, Kind};

pub(super) fn judge(call: &Call<'_>, outcome: &Outcome) {
    let Err(error) = outcome.status else { return };
    if is_none_found(error) || call.scope.is_some_and(|scope| scope.is_silent) {
        return;
    }
    let explain = || Failure {
        causes: causes::find(&FailedCall { call, error, result: outcome.result }),
        arguments: (!call.is_own_question()).then(|| argument_text::arguments(call, false)),
        ..Failure::default()
    };
    let Some(scope) = call.scope else {
        return call.report(Kind::Failure, || explain().finding(error));
    };
    // The scope reports it, unless it recovers.
    let header = call.header(Kind::Failure, Certainty::Sure);
    let failure = if reports::is_wanted(&header) { explain() } else { Failure::default() };
    scope.last_failure.set(Failure {
        place: Some(header.place.clone()),
        kernel: header.kernel,
        ..failure
    });
}
