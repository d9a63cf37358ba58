//! Calls that fail.

use super::causes::{self, Case};
use super::Check;
use crate::debug::call::scope::{is_none_found, Failure};
use crate::debug::call::{text, Call, Outcome};
use crate::debug::order::Certainty;
use crate::debug::reports::{self, Kind};

pub(super) struct Failures;

impl Check for Failures {
    fn validate(call: &Call<'_>) -> Option<Self> {
        match call.scope {
            Some(scope) if scope.is_silent => None,
            _ => Some(Self),
        }
    }

    fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
        let Err(error) = outcome.status else { return };
        if is_none_found(error) {
            return;
        }
        let explain = || Failure {
            causes: causes::find(&Case { call, error, result: outcome.result }),
            arguments: (!call.is_own_question()).then(|| text::arguments(call, false)),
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
}
